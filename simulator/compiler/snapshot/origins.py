"""What a function's code says, which names it reads from outside, and whose code those are."""

import builtins
import dis
import sys
import sysconfig
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, lru_cache
from operator import attrgetter
from pathlib import Path
from types import BuiltinFunctionType, CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np

MISSING = object()
"""The value of a name that is not defined."""

_READS_GLOBAL = ("LOAD_GLOBAL", "LOAD_NAME")
_NESTED = 0x10  # the flag of a function that was defined inside another, which changes nothing
PACKAGE = __name__.partition(".")[0]

_PACKAGE_FOLDERS = ("site-packages", "dist-packages")
_NUMERIC = ("numpy", "numba")
_PURE_MODULES = {*_NUMERIC, "builtins", "math", "cmath", "operator", "itertools", "functools"}
_PURE_MODULES |= {"heapq", "bisect", "statistics"}
_REACH_OUT = {"open", "input", "eval", "exec", "globals", "locals", "vars", "id", "hash"}
_REACH_OUT |= {"getattr", "setattr", "delattr", "__import__"}
_REACH_OUT |= {"load", "loadtxt", "genfromtxt", "fromfile", "fromregex", "memmap"}
_TELLING_OPTIONS = ("error_model", "fastmath", "locals", "forceobj")
_WRAPPED = {
    "CPUDispatcher": "py_func",
    "CFunc": "_pyfunc",
    "DUFunc": "_dispatcher.py_func",
    "_lru_cache_wrapper": "__wrapped__",
}


class Use(NamedTuple):
    """One use of an outside name. `palace.lowest` has the path ("palace", "lowest")."""

    path: tuple[str, ...]
    values: tuple[Any, ...]
    """What each part of the path leads to."""

    line: int


@lru_cache(maxsize=4096)
def _instructions(code: CodeType, _file: str) -> tuple[dis.Instruction, ...]:
    return tuple(step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG")


def instructions(code: CodeType) -> list[dis.Instruction]:
    """The bytecode of a function, followed by that of the functions inside it."""
    inner = [each for each in code.co_consts if isinstance(each, CodeType)]
    return [*_instructions(code, code.co_filename), *(s for c in inner for s in instructions(c))]


def line_of(step: dis.Instruction) -> int:
    return (step.positions and step.positions.lineno) or 0


def reads_attribute(step: dis.Instruction) -> bool:
    return step.opname in ("LOAD_ATTR", "LOAD_METHOD")


def closure_of(function: FunctionType) -> dict[str, Any]:
    found = dict.fromkeys(function.__code__.co_freevars, MISSING)
    for name, cell in zip(found, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # The cell is empty.
            found[name] = cell.cell_contents
    return found


def uses(
    function: FunctionType, follows: Callable[[Any, str], bool], *, enclosed: bool
) -> Iterator[Use]:
    """Each global or each enclosed name that a function reads, with the attributes taken of it.

    The path goes on for as long as `follows(holder, attribute)`.
    """
    steps = instructions(function.__code__)
    cells = closure_of(function)
    for index, step in enumerate(steps):
        name = step.argval
        if enclosed and step.opname == "LOAD_DEREF" and name in cells:
            values = [cells[name]]
        elif not enclosed and step.opname in _READS_GLOBAL:
            values = [function.__globals__.get(name, vars(builtins).get(name, MISSING))]
        else:
            continue
        path = [name]
        while reads_attribute(after := steps[index + len(path)]):
            if values[-1] is MISSING or not follows(values[-1], after.argval):
                break
            path.append(after.argval)
            values.append(getattr(values[-1], after.argval, MISSING))
        yield Use(tuple(path), tuple(values), line_of(step))


def meaning_of(code: CodeType) -> tuple[object, ...]:
    """All that settles what the code does. Its name, file, lines and docstring do not."""
    counts = code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount
    names = code.co_varnames, code.co_cellvars, code.co_freevars, code.co_names
    steps = tuple(
        (step.opname, _constant(code.co_consts[step.arg or 0]))
        if step.opcode in dis.hasconst
        else (step.opname, step.arg)
        for step in _instructions(code, code.co_filename)
    )
    return counts, code.co_flags & ~_NESTED, names, steps, code.co_exceptiontable


def _constant(value: object) -> object:
    if isinstance(value, frozenset):  # Its order varies from process to process.
        return sorted(map(repr, value))
    return meaning_of(value) if isinstance(value, CodeType) else value


def home_of(value: Any) -> str:
    """The name of the module that a value is, or was defined in."""
    if isinstance(value, ModuleType):
        return value.__name__
    if isinstance(value, FunctionType):  # A decorator can make `__module__` say anything.
        return str(value.__globals__.get("__name__"))
    if isinstance(value, np.ufunc) and getattr(np, value.__name__, None) is value:
        return "numpy"
    return str(getattr(value, "__module__", None) or type(value).__module__)


def is_upcards(value: Any) -> bool:
    """Whether this is a module, function or class of ours, as opposed to a copy or an instance."""
    is_code = isinstance(value, ModuleType | FunctionType | type)
    return is_code and home_of(value).partition(".")[0] == PACKAGE


@cache
def is_library(module: str) -> bool:
    """NumPy, Numba or the standard library, and not a user's file that has such a name."""
    package = module.partition(".")[0]
    file = getattr(sys.modules.get(package), "__file__", None)
    is_standard = file is None or any(
        map(Path(str(file)).resolve().is_relative_to, _standard_folders())
    )
    return package in _NUMERIC or (package in sys.stdlib_module_names and is_standard)


def _standard_folders() -> list[Path]:
    """Homebrew reaches them through links, and Windows keeps the compiled modules apart."""
    homes = {"platbase": sys.base_exec_prefix}
    folders = [sysconfig.get_path(name, vars=homes) for name in ("stdlib", "platstdlib")]
    return [Path(str(each)).resolve() for each in (*folders, Path(sys.base_exec_prefix, "DLLs"))]


def is_installed(module: str) -> bool:
    file = str(getattr(sys.modules.get(module), "__file__", None))
    return is_library(module) or any(folder in file for folder in _PACKAGE_FOLDERS)


def library_name(value: Any) -> str | None:
    """The name by which a library offers this function, class or Numba type, if one does."""
    home, name = home_of(value), getattr(value, "__name__", None)
    if not callable(value) or not is_library(home):
        return None
    if home.startswith("numba.core.types."):
        return f"numba.{value}"
    if isinstance(value, BuiltinFunctionType) and not isinstance(value.__self__, ModuleType | None):
        return None
    is_offered = getattr(sys.modules.get(home), str(name), None) is value
    return f"{home.partition('.')[0].lstrip('_')}.{name}" if is_offered else None


def is_pure(name: str) -> bool:
    """Whether what a library's function gives depends on its arguments alone."""
    package, _, function = name.partition(".")
    return package in _PURE_MODULES and function not in _REACH_OUT


def undecorated(value: Any) -> FunctionType | None:
    """The plain function inside one of Numba's decorators, or `functools.cache`.

    Those hold on to what the function saw when it was first called, so they are never used.
    """
    path = _WRAPPED.get(type(value).__name__)
    return attrgetter(path)(value) if path and is_library(type(value).__module__) else None


class Declared(NamedTuple):
    """Those of a Numba decorator's options that can change what a function gives."""

    signatures: tuple[Any, ...]
    options: tuple[tuple[str, Any], ...]


def declared(value: Any) -> Declared | None:
    """For a value that `undecorated` opens. It is None if the function would do as well."""
    kind, signatures = type(value).__name__, []
    if kind == "CFunc":
        signatures, options = [value._sig], value._compiler.targetoptions
    elif kind == "DUFunc":
        options = value._dispatcher.targetoptions
        signatures = list(value._dispatcher.overloads) if value._frozen else []
    elif kind == "CPUDispatcher":
        options = value.targetoptions | {"locals": value.locals}
        signatures = [] if value._can_compile else value.nopython_signatures
    else:
        return None
    kept = tuple((name, options[name]) for name in _TELLING_OPTIONS if options.get(name))
    return Declared(tuple(signatures), kept) if signatures or kept else None
