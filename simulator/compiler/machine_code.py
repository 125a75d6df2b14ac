"""Turns plain functions into machine code with Numba, together with all that they call.

Each function is compiled as a copy whose outside names lead to compiled copies too. The originals
stay untouched, so the same process can also run them as Python.
"""

import hashlib
import secrets
import threading
from collections.abc import Callable, Iterator
from functools import cache as once
from types import FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core.errors import TypingError
from numba.core.registry import CPUDispatcher

from simulator.compiler import disk_cache as cache
from simulator.compiler import intrinsics
from simulator.compiler.policy_guards import PolicyPipeline, Sealed
from simulator.compiler.snapshot.copier import Copier, Snapshot
from simulator.compiler.snapshot.origins import Declared, closure_of, is_upcards
from simulator.compiler.source_digest import source_digest
from simulator.compiler.whole_program import Program, linkable, whole_program
from simulator.core.jit import KernelKind, kernel, kind_of
from simulator.core.notation.errors import InputError, notice_once

_CALLEE = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
_ENGINE = {"_nrt": False, "error_model": "numpy"}
_ENTRY = {"nogil": True, "no_cfunc_wrapper": True, **_ENGINE}
_POLICY = {"boundscheck": True}
_HELPER = {"nopython": True, **_CALLEE, **_POLICY}
_NAME_DIGITS = 12

_lock = threading.RLock()
_kernels: dict[FunctionType, Any] = {}
_results: dict[object, Any] = {}
_callees: dict[int, tuple[Any, int | None]] = {}
"""By address, what a decider may point to and, for a policy, the size of its parameters."""
_copiers: list["_Compiled"] = []
"""Machine code reads a large array where it lies, so its copy must stay."""


@once
def entry_point(function: FunctionType) -> Callable[..., Any]:
    """A callable that runs a kernel as machine code, compiled for the arguments that it gets."""
    by_types: dict[object, Callable[..., Any]] = {}

    def call(*arguments: Any) -> Any:
        key = tuple(map(_type_key, arguments))
        if key not in by_types:
            by_types[key] = _compiled_kernel(function, arguments, None, _ENTRY).entry_point
        return by_types[key](*arguments)

    return call


def kernel_address(function: Any, view: Any, data: Any) -> int:
    """Where the machine code of the kernel `function(view, data) -> int` starts."""
    result = _compiled_kernel(function, (view, data), numba.int64, _CALLEE | _ENGINE)
    _callees[address := _address(result)] = result, None
    return address


def policy_address(
    snapshot: Snapshot, view: Any, params: Any, *, quiet: bool = False, fractions: bool = False
) -> int:
    """The same for a policy, or for a counter if `params` is a number, which stands for its action.

    If `quiet`, what it prints is left out. With `fractions`, it answers with the bits of a float.
    """
    facts = snapshot.digest, view.dtype, _type_key(params), quiet, fractions

    def build(copier: _Compiled) -> Any:
        second = numba.int64 if isinstance(params, int) else Sealed("params", numba.typeof(params))
        types = Sealed("view", numba.typeof(view)), second
        twin = copier.root(snapshot.function)
        if fractions:
            return whole_program(twin, types, numba.float64, _CALLEE | _POLICY)
        return _whole_actions(whole_program(twin, types, numba.int64, _CALLEE | _POLICY))

    key = (snapshot, quiet) if snapshot.blind_spot else facts
    if (result := _results.get(key)) is None:  # Spelling out the disk's key takes milliseconds.
        sources = (
            None if snapshot.blind_spot else source_digest([__name__, *snapshot.kernel_modules])
        )
        result = _kept(key, sources and repr((sources, facts)), build, quiet)
    _callees[_address(result)] = result, None if isinstance(params, int) else params.dtype.itemsize
    return _address(result)


def kernel_program(function: Any, arguments: tuple[Any, ...]) -> Program | None:
    """What `entry_point` compiles, if it can be linked again."""
    return _program(_compiled_kernel(function, arguments, None, _ENTRY))


def awaits_compiling(function: Any, arguments: tuple[Any, ...]) -> bool:
    key = _kernel_key(function, arguments, _ENTRY)
    disk_key = None if key in _results else _kernel_disk_key(*key)
    return bool(disk_key and cache.could_gain(disk_key))


def callee_program(address: int) -> tuple[Program, int | None] | None:
    """The same for the code at an address, with the size of its parameters if it is a policy."""
    result, size = _callees.get(address, (None, None))
    return (program, size) if result and (program := _program(result)) else None


def _program(result: Any) -> Program | None:
    library = result.library
    if not (library.key and library.bitcode):
        return None
    return Program(library.key, result.fndesc.llvm_func_name, library.bitcode, library.seconds)


def _address(result: Any) -> int:
    return _pointer(result.library, result.fndesc.llvm_func_name)


@once
def _pointer(library: Any, name: str) -> int:
    return int(library.get_pointer_to_function(name))


def _type_key(value: Any) -> object:
    if isinstance(value, np.ndarray):
        return value.dtype, value.ndim, value.flags.c_contiguous, value.flags.writeable
    return value.dtype if isinstance(value, np.generic) else type(value)


def _compiled_kernel(function: Any, arguments: tuple[Any, ...], returns: Any, options: Any) -> Any:
    def build(copier: _Compiled) -> Any:
        types = tuple(map(numba.typeof, arguments))
        is_cold = kind_of(function) is KernelKind.COLD_KERNEL
        return whole_program(copier.root(function), types, returns, options, is_cold=is_cold)

    key = _kernel_key(function, arguments, options)
    return _results.get(key) or _kept(key, _kernel_disk_key(*key), build)


def _kernel_key(function: Any, arguments: tuple[Any, ...], options: Any) -> tuple[Any, object]:
    return function, (*map(_type_key, arguments), *options.items())


def _kernel_disk_key(function: Any, facts: object) -> str | None:
    parts = list(_with_enclosed(function))
    sources = source_digest([__name__, *(each.__module__ for each in parts if callable(each))])
    names = [(each.__module__, each.__qualname__) if callable(each) else each for each in parts]
    return sources and repr((sources, names, facts))


def _with_enclosed(value: Any) -> Iterator[Any]:
    """A kernel that a function made is settled by the kernels and numbers that it was given."""
    yield value
    for each in closure_of(value).values() if callable(value) else ():
        yield from _with_enclosed(each)


def check_settings() -> None:
    numba.config.reload_config()
    if numba.config.DISABLE_JIT:
        raise InputError("NUMBA_DISABLE_JIT is set; unset it, and use --no-jit or jit=False")


def _kept(
    key: object, disk_key: str | None, build: Callable[["_Compiled"], Any], quiet: bool = False
) -> Any:
    """What `build` compiles, from memory or from disk if it is there."""
    with _lock:
        if key not in _results:
            check_settings()
            result = cache.load(disk_key) if disk_key else None
            if result is None:
                kept = " The result is kept, so later runs start at once." if disk_key else ""
                notice_once(f"Compiling.{kept}")
                result = _built(disk_key, build, quiet)
            result.library.key = disk_key
            _results[key] = result
        return _results[key]


def _built(disk_key: str | None, build: Callable[["_Compiled"], Any], quiet: bool) -> Any:
    _copiers.append(copier := _Compiled(disk_key or secrets.token_hex(), quiet))
    if not disk_key:
        return build(copier)
    with cache.one_at_a_time(disk_key):
        if (result := cache.load(disk_key)) is None:
            cache.save(disk_key, result := build(copier))
    return result


def _whole_actions(result: Any) -> Any:
    """Numba would quietly turn a policy's 0.7 into the action 0."""
    typed = result.type_annotation
    for cast in (cast for block in typed.blocks.values() for cast in block.find_exprs("cast")):
        if isinstance(typed.typemap[cast.value.name], numba.types.Float):
            raise TypingError("it returns a fraction, and not a whole number", cast.loc)
    return result


@kernel
def _silence(a: Any = 0, b: Any = 0) -> tuple[()]:
    return ()


def _print(*_: Any) -> None:
    pass


# Numba's forms of these give a writable view of a read-only array.
_ALIASING = {
    np.ascontiguousarray: lambda array: np.asarray(array).copy(),
    np.asfortranarray: lambda array: np.asarray(array).T.copy().T,
}


class _DeclaredDispatcher(CPUDispatcher):  # type: ignore[misc]
    """It compiles its signatures at its first call, when all that it reaches has been copied."""

    def __init__(self, function: FunctionType, declared: Declared) -> None:
        options = dict(declared.options)
        self._waiting = declared.signatures
        super().__init__(function, options.pop("locals", {}), _HELPER | options, PolicyPipeline)

    def take(self, twin: FunctionType) -> None:
        self.py_func = self._compiler.py_func = twin

    def get_call_template(self, *call: Any) -> Any:
        if signatures := self._waiting:
            self._waiting = ()
            for signature in signatures:
                self.compile(signature)
            self.disable_compile()
        return super().get_call_template(*call)


class _Compiled(Copier):
    """Copies a function for Numba, with a compiled form in place of each that it calls."""

    def __init__(self, key: str, quiet: bool = False) -> None:
        super().__init__()
        self._suffix = hashlib.sha256(key.encode()).hexdigest()[:_NAME_DIGITS]
        self._quiet = quiet

    def root(self, function: FunctionType) -> FunctionType:
        twin: FunctionType = self.function(function).py_func
        return twin

    def wrapped(self, twin: FunctionType) -> Any:
        # The name becomes a linker symbol, which two versions of one function must not share.
        twin.__qualname__ = f"{twin.__name__}_{self._suffix}"
        twin.__module__ = twin.__globals__["__name__"] = __name__
        return CPUDispatcher(twin, targetoptions=dict(_HELPER), pipeline_class=PolicyPipeline)

    def namespace(self, holder: Any, names: dict[str, Any]) -> ModuleType:
        module = ModuleType("names")
        vars(module).update(names)
        return module

    def elementwise(self, function: Any, options: Declared | None) -> Any:
        signatures, named = options or ((), ())
        return numba.vectorize(list(signatures), **dict(named))(function.py_func)

    def typed(self, original: Any, function: Any, options: Declared) -> Any:
        twin = self._keep(original, _DeclaredDispatcher(function, options))
        twin.take(self.value(function).py_func)
        return twin

    def borrowed(self, value: Any) -> Any:
        kind = kind_of(value)
        if kind is KernelKind.PRIMITIVE:
            return getattr(intrinsics, value.__name__)
        if kind:
            return _linked(value, kind)
        if value in _ALIASING:
            return self.function(_ALIASING[value])
        if self._quiet and value is print:
            return self.function(_print)
        return _linked(_silence, KernelKind.KERNEL) if self._quiet and _is_show(value) else value


def _is_show(value: Any) -> bool:
    return is_upcards(value) and isinstance(value, FunctionType)


def _linked(function: Any, kind: KernelKind) -> Any:
    if function not in _kernels:
        options = _CALLEE | _ENGINE | {"forceinline": kind is KernelKind.INLINE_KERNEL}
        _kernels[function] = linkable(_Compiled(function.__module__).root(function), options)
    return _kernels[function]
