"""What a function uses from outside itself, and a hash that covers all of it."""

import builtins
import dis
import hashlib
import sys
from collections.abc import Callable, Iterator
from enum import Enum
from functools import lru_cache
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np

_KNOWN_TO_NUMBA = {"numpy", "numba", *sys.stdlib_module_names} - {"__main__"}

MISSING = object()
"""The value of a name that is not defined."""


class Use(NamedTuple):
    """One use of an outside name. `palace.lowest` has the path ("palace", "lowest")."""

    path: tuple[str, ...]
    value: Any
    line: int


@lru_cache(maxsize=4096)
def _instructions(code: CodeType, _file: str) -> tuple[dis.Instruction, ...]:
    found = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            found += instructions(constant)
    return tuple(found)


def instructions(code: CodeType) -> tuple[dis.Instruction, ...]:
    """The bytecode of a function, followed by that of the functions inside it."""
    return _instructions(code, code.co_filename)


def line_of(step: dis.Instruction) -> int:
    return (step.positions and step.positions.lineno) or 0


def reads_attribute(step: dis.Instruction) -> bool:
    return step.opname in ("LOAD_ATTR", "LOAD_METHOD")


def closure_of(function: FunctionType) -> dict[str, Any]:
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    return {name: cell.cell_contents for name, cell in cells}


def uses(function: FunctionType) -> Iterator[Use]:
    """Each global or enclosed name that a function reads, followed through modules."""
    steps = instructions(function.__code__)
    enclosed = closure_of(function)
    for index, step in enumerate(steps):
        name = step.argval
        if step.opname == "LOAD_GLOBAL":
            value = function.__globals__.get(name, vars(builtins).get(name, MISSING))
        elif step.opname == "LOAD_DEREF" and name in enclosed:
            value = enclosed[name]
        else:
            continue
        path = [name]
        while isinstance(value, ModuleType) and reads_attribute(steps[index + len(path)]):
            path.append(steps[index + len(path)].argval)
            value = getattr(value, path[-1], MISSING)
        yield Use(tuple(path), value, line_of(step))


def source_function(value: Any) -> FunctionType | None:
    """The Python function that we must compile for this value, if it is one."""
    if type(value).__module__.startswith("numba."):
        value = getattr(value, "py_func", None)
    if not isinstance(value, FunctionType):
        return None
    return None if (value.__module__ or "").partition(".")[0] in _KNOWN_TO_NUMBA else value


def reachable(root: Callable[..., Any]) -> dict[FunctionType, list[Use]]:
    """A function and all that it calls, at any depth, each with what it uses."""
    found: dict[FunctionType, list[Use]] = {}
    waiting: list[Any] = [root]
    while waiting:
        function = source_function(waiting.pop())
        if function and function not in found:
            found[function] = list(uses(function))
            waiting += [use.value for use in found[function]]
    return found


def fingerprint(root: Callable[..., Any]) -> str:
    """A hash of a function's code, with every helper and constant that it uses.

    Comments, layout, docstrings and file names do not count.
    """
    functions = reachable(root)
    order = {function: index for index, function in enumerate(functions)}
    digest = hashlib.sha256()
    for function, used in functions.items():
        parts = [
            _describe(function.__code__),
            _describe(function.__defaults__),
            str(getattr(function, "kernel_kind", "")),
        ]
        for use in used:
            callee = source_function(use.value)
            parts.append(f"function {order[callee]}" if callee else _describe(use.value))
        digest.update("\0".join(parts).encode(errors="backslashreplace"))
    return digest.hexdigest()[:32]


@lru_cache(maxsize=4096)
def _describe_code(code: CodeType) -> str:
    steps = (
        f"{step.opname} {_describe(step.argval)}"
        for step in instructions(code)
        if not isinstance(step.argval, CodeType)
    )
    return f"{code.co_argcount} {code.co_varnames} {';'.join(steps)}"


def _describe(value: Any) -> str:
    """Text that changes whenever a constant does, and is the same in every process."""
    if isinstance(value, CodeType):
        return _describe_code(value)
    if value is None or isinstance(value, int | float | complex | str | bytes | range | np.generic):
        return repr(value)
    if isinstance(value, np.ndarray):
        return f"{value.dtype} {value.shape} {hashlib.sha256(value.tobytes()).hexdigest()}"
    if isinstance(value, tuple | list):
        return f"{getattr(value, '_fields', '')}({','.join(map(_describe, value))})"
    if isinstance(value, set | frozenset):
        return f"{{{','.join(sorted(map(_describe, value)))}}}"
    if isinstance(value, dict):
        return _describe(list(value.items()))
    if isinstance(value, type) and issubclass(value, Enum):
        return _describe([(member.name, member.value) for member in value])
    if isinstance(value, Enum):
        return _describe(value.value)
    return f"{getattr(value, '__name__', type(value).__name__)}{getattr(value, '_fields', '')}"
