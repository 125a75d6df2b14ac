"""Optimises an entry point and all its kernels as one program.

Before AVX-512, x86 has no instruction for `a if flag else b` on floats, nor for `float(flag)`, so
LLVM jumps. It has one for whole numbers, so we choose between the floats' bits. The optimiser would
undo that, so it comes last, and on the text, as llvmlite cannot edit a module's instructions.

Numba alone would optimise, unroll and emit each small function, and then do it all again in each
caller. Here a kernel stays as plain LLVM IR until it is linked into an entry point, where it is
private. That compiles several times faster, and lets LLVM inline across the whole engine.
"""

import gc
import inspect
import itertools
import re
import time
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any, NamedTuple

import llvmlite.binding as llvm
from numba import types
from numba.core import compiler, config
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_lock import global_compiler_lock
from numba.core.errors import NumbaExperimentalFeatureWarning
from numba.core.registry import cpu_target
from numba.extending import intrinsic

from simulator.compiler.kernel_pipeline import KernelPipeline
from simulator.compiler.policy_guards import PolicyPipeline, Sealed
from simulator.compiler.stubs import NOTHING_KNOWN, PREFIX, Known, replace_stubs

_FLAG_AS_FLOAT = re.compile(r"= uitofp (?:nneg )?i1 (%[\w.]+) to double$", re.MULTILINE)
_SELECT = re.compile(
    r"(%[\w.]+) = select i1 (%[\w.]+), double ([^,\s]+), double ([^,\s]+)$", re.MULTILINE
)
_ON_BITS = """\
{bits}.yes = bitcast double {yes} to i64
{bits}.no = bitcast double {no} to i64
{bits} = select i1 {flag}, i64 {bits}.yes, i64 {bits}.no
{result} = bitcast i64 {bits} to double"""

# Branches on shuffled cards are often mispredicted, so keep conditional moves and make no jump
# tables. By option, our value and LLVM's own. It exits on an option that it lacks.
_X86_TUNING = {"x86-cmov-converter": ("false", "true"), "min-jump-table-entries": ("16", "4")}
_TUNING = _X86_TUNING if llvm.get_process_triple().startswith("x86_64") else {}
# Specialised code is all hinted, so that its constants reach into a policy's helpers.
_TUNING |= {"inlinehint-threshold": ("2000", "325")}


def without_float_branches(module: Any) -> Any:
    """An optimised module, or a copy of it that does the same."""
    text = _FLAG_AS_FLOAT.sub(r"= select i1 \1, double 1.0, double 0.0", str(module))
    numbers = itertools.count()

    def on_bits(select: re.Match[str]) -> str:
        result, flag, yes, no = select.groups()
        function = text.rfind("\ndefine ", 0, select.start())
        if f"{flag} = fcmp " in text[function : select.start()]:  # That gives a mask to choose by.
            return select[0]
        bits = f"%float_bits.{next(numbers)}"
        return _ON_BITS.format(result=result, flag=flag, yes=yes, no=no, bits=bits)

    changed = _SELECT.sub(on_bits, text)
    return module if changed == text else llvm.parse_assembly(changed)


class Program(NamedTuple):
    """An entry point with all its kernels, before it is optimised, and with its stubs."""

    key: str
    symbol: str
    bitcode: bytes
    seconds: float
    """How long LLVM took to make machine code of it."""


class _Part(JITCodeLibrary):  # type: ignore[misc]
    """Code that is only ever linked into other code."""

    _shared_module: Any

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        self._finalized = True

    def _get_module_for_linking(self) -> Any:
        """For one of Numba's own libraries, such as that of a policy's helper."""
        if self._shared_module is None:
            self._shared_module = _with_callees(self, "linkonce_odr")
            for function in _exported(self._shared_module):
                function.linkage = "linkonce_odr"
        return self._shared_module


def _with_callees(library: Any, linkage: str) -> Any:
    """A library's module with all that it calls, each linked in once, and given this linkage."""
    found, waiting = {}, list(library._linking_libraries)
    while waiting:
        if (callee := waiting.pop()) not in found:
            found[callee] = isinstance(callee, _Part)
            waiting += callee._linking_libraries if found[callee] else []
    module = library._final_module.clone()
    own = {each.name for each in _exported(module) if each.linkage == llvm.Linkage.external}
    _link([module, *(each._final_module.clone() for each in found if found[each])])
    for callee in (each for each in found if not found[each]):
        module.link_in(callee._get_module_for_linking(), preserve=True)
    for function in _exported(module):
        if function.name not in own and not function.name.startswith(PREFIX):
            function.linkage = linkage
    return module


def _link(modules: list[Any]) -> None:
    """Into the first. Each link walks all of its target, so go by pairs."""
    while len(modules) > 1:
        for target, source in zip(modules[::2], modules[1::2], strict=False):
            target.link_in(source)
        modules = modules[::2]


def _exported(module: Any) -> list[Any]:
    shared = llvm.Linkage.external, llvm.Linkage.linkonce_odr
    return [each for each in module.functions if not each.is_declaration and each.linkage in shared]


class _Whole(JITCodeLibrary):  # type: ignore[misc]
    _optimize_functions = _Part._optimize_functions
    speed_level = 3

    def finalize(self) -> None:
        module = _with_callees(self, "internal")
        # A `rarely` counts only if it feeds its branch directly, so variables must go first.
        first = llvm.create_new_module_pass_manager()
        first.add_sroa_pass()
        first.run(module, self._pass_builder())
        self.bitcode = b"" if _calls_python(module) else module.as_bitcode()
        self.emit(module, NOTHING_KNOWN)

    def emit(self, module: Any, known: Known, only: str = "") -> None:
        """Make machine code of the module's entry points, or of only one."""
        started = time.thread_time()
        replace_stubs(module, known)
        for function in module.functions if only else ():
            if not function.is_declaration and function.name != only:
                # Even an internal symbol would hide the general code of the same name.
                function.name, function.linkage = f"{function.name}.specialised", "internal"
                function.add_function_attribute("inlinehint")
        builder = self._pass_builder(is_specialised=bool(known.records))
        passes = builder.getModulePassManager()
        passes.add_refprune_pass()
        passes.run(module, builder)
        self._final_module = without_float_branches(module) if known.records else module
        self._finalize_final_module()
        self.seconds = time.thread_time() - started

    def _pass_builder(self, *, is_specialised: bool = False) -> Any:
        tuning = llvm.create_pipeline_tuning_options(self.speed_level)
        # Our loops run over a few seats or cards: these would only bloat those of unknown length.
        tuning.loop_vectorization = tuning.loop_unrolling = is_specialised
        # A vector that is loaded from fields that were just stored one by one has to wait for them.
        tuning.slp_vectorization = not is_specialised
        return llvm.create_pass_builder(self._codegen._tm, tuning)


class _Cold(_Whole):
    speed_level = 1

    def emit(self, module: Any, known: Known, only: str = "") -> None:
        super().emit(
            llvm.parse_assembly(str(module).replace("alwaysinline", "nounwind")), known, only
        )


def _calls_python(module: Any) -> bool:
    """As `print` does. Such code needs objects that Numba keeps beside it."""
    return any(each.name == "numba_gil_ensure" for each in module.functions)


def relinked(symbol: str, engine: Program, policies: Sequence[Program], known: Known) -> Any:
    """A library in which `symbol` is the engine, with its stubs replaced by what is known."""
    with _own_settings():
        module, *others = (llvm.parse_bitcode(each.bitcode) for each in (engine, *policies))
        _link([module, *others])
        module.get_function(engine.symbol).name = symbol
        library = _Whole(cpu_target.target_context.codegen(), symbol)
        library.enable_object_caching()
        library.emit(module, known, only=symbol)
        return library


def _compile(
    function: Any, arguments: Any, returns: Any, options: Mapping[str, Any], library: Any
) -> Any:
    flags = compiler.Flags()
    cpu_target.options.parse_as_flags(flags, {"nopython": True, **options})
    flags.no_compile = library is _Part
    code = library(cpu_target.target_context.codegen(), function.__qualname__)
    code.enable_object_caching()
    contexts = cpu_target.typing_context, cpu_target.target_context
    pipeline = PolicyPipeline if flags.boundscheck else KernelPipeline
    return compiler.compile_extra(
        *contexts, function, arguments, returns, flags, {}, code, pipeline
    )


@contextmanager
def _own_settings() -> Iterator[None]:
    """These hold for the whole process, so they are set only while Numba compiles nothing else."""
    quiet = warnings.catch_warnings(action="ignore", category=NumbaExperimentalFeatureWarning)
    with global_compiler_lock, quiet:
        config.reload_config()
        users_checks, config.BOUNDSCHECK = config.BOUNDSCHECK, None
        for option, (ours, _) in _TUNING.items():
            llvm.set_option("upcard", f"-{option}={ours}")
        was_collecting = gc.isenabled()
        gc.disable()  # Compiling makes millions of small objects, and little garbage.
        try:
            yield
        finally:
            if was_collecting:
                gc.enable()
            config.BOUNDSCHECK = users_checks
            for option, (_, usual) in _TUNING.items():
                llvm.set_option("upcard", f"-{option}={usual}")


def whole_program(
    function: Any,
    arguments: Any,
    returns: Any,
    options: Mapping[str, Any],
    *,
    is_cold: bool = False,
) -> Any:
    """Compile an entry point for these argument types."""
    with _own_settings():
        return _compile(function, arguments, returns, options, _Cold if is_cold else _Whole)


def linkable(function: Callable[..., Any], options: Mapping[str, Any]) -> Any:
    """A stand-in for a kernel, which compiled code can call. Every integer arrives as 64 bits."""

    @cache
    def typed(_context: Any, *given: Any) -> Any:
        widened = tuple(map(_widened, given))
        if widened != given:
            return typed(_context, *widened)
        part = _compile(function, given, None, options, _Part)

        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            context.add_linking_libs([part.library])
            return context.call_internal(builder, part.fndesc, signature, values)

        return part.signature, emit

    signature = inspect.signature(function)

    def definition(context: Any, *given: Any, **named: Any) -> Any:
        bound = signature.bind(*given, **named)
        bound.apply_defaults()
        return typed(context, *map(_as_type, bound.args))

    context = inspect.Parameter("_context", inspect.Parameter.POSITIONAL_OR_KEYWORD)
    parameters = [context, *signature.parameters.values()]
    vars(definition)["__signature__"] = signature.replace(parameters=parameters)
    definition.__name__ = function.__name__
    return intrinsic(definition)


def _as_type(argument: Any) -> Any:
    """Numba passes a type for each argument, but a default comes as its value."""
    if isinstance(argument, types.Type):
        return argument
    return cpu_target.typing_context.resolve_value_type(argument)


def _widened(argument: Any) -> Any:
    if isinstance(argument, Sealed):
        return argument.record
    return types.int64 if isinstance(argument, types.Integer) else types.unliteral(argument)
