"""Turns plain functions into machine code with Numba, together with all that they call.

Each function is compiled as a copy whose outside names lead to compiled copies too. The originals
stay untouched, so the same process can also run them as Python.
"""

import threading
from collections.abc import Callable
from functools import cache as once
from types import CellType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core.errors import TypingError
from numba.core.registry import CPUDispatcher

from simulator.core import cache, intrinsics
from simulator.core.dependencies import MISSING, closure_of, fingerprint, source_function, uses
from simulator.core.kernel import Kind, kind_of
from simulator.core.linking import linkable, whole_program
from simulator.core.notices import notice_once

_CALLEE = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
_ENGINE = {"_nrt": False, "error_model": "numpy"}
_POLICY = {"boundscheck": True}

_lock = threading.RLock()
_kernels: dict[FunctionType, Any] = {}
_helpers: dict[str, Any] = {}
_results: dict[str, Any] = {}


@once
def entry_point(function: FunctionType) -> Callable[..., Any]:
    """A callable that runs a kernel as machine code, compiled for the arguments that it gets."""
    by_types: dict[object, Callable[..., Any]] = {}

    def call(*arguments: Any) -> Any:
        key = tuple(map(_type_key, arguments))
        if key not in by_types:
            options = {"nogil": True, "no_cfunc_wrapper": True, **_ENGINE}
            by_types[key] = _compiled(function, arguments, None, options).entry_point
        return by_types[key](*arguments)

    return call


def policy_address(function: Callable[..., Any], view: Any, data: Any) -> int:
    """Where the machine code of `function(view, data) -> int` starts, for records like these."""
    options = _CALLEE | (_ENGINE if kind_of(function) else _POLICY)
    result = _compiled(function, (view, data), numba.int64, options)
    return int(result.library.get_pointer_to_function(result.fndesc.llvm_func_name))


def _type_key(value: Any) -> object:
    if isinstance(value, np.ndarray):
        return value.dtype, value.ndim, value.flags.c_contiguous, value.flags.writeable
    return value.dtype if isinstance(value, np.generic) else type(value)


def _compiled(function: Any, arguments: tuple[Any, ...], returns: Any, options: Any) -> Any:
    key = repr((fingerprint(function), [_type_key(value) for value in arguments], options))
    with _lock:
        if key not in _results:
            _results[key] = cache.load(key)
        if _results[key] is None:
            notice_once("Compiling. The result is kept, so later runs start at once.")
            twin = _copy(function)
            _link(twin, function)
            types = tuple(map(numba.typeof, arguments))
            result = whole_program(twin, types, returns, options)
            _refuse_rounding(result)
            cache.save(key, result)
            _results[key] = result
        return _results[key]


def _refuse_rounding(result: Any) -> None:
    """Numba would quietly turn a policy's 0.7 into the action 0."""
    typed = result.type_annotation
    casts = [cast for block in typed.blocks.values() for cast in block.find_exprs("cast")]
    if result.signature.return_type == numba.int64:
        for cast in casts:
            if isinstance(typed.typemap[cast.value.name], numba.types.Float):
                raise TypingError("it returns a fraction, which is not an action", cast.loc)


def _copy(function: FunctionType) -> FunctionType:
    """The function with empty surroundings, which `_link` then fills."""
    closure = tuple(CellType() for _ in function.__code__.co_freevars)
    twin = FunctionType(
        function.__code__, {"__name__": __name__}, None, function.__defaults__, closure
    )
    # The name becomes a linker symbol, which two versions of one function must not share.
    twin.__qualname__ = f"{function.__name__}_{fingerprint(function)[:12]}"
    return twin


def _link(twin: FunctionType, function: FunctionType) -> None:
    """Give the copy the compiled form of every outside name that the original uses."""
    names = ModuleType("names")
    for use in uses(function):
        if use.value is not MISSING:
            holder = names
            for module in use.path[:-1]:
                holder = vars(holder).setdefault(module, ModuleType(module))
            setattr(holder, use.path[-1], _compiled_value(use.value))
    twin.__globals__.update(vars(names), __name__=__name__)
    for (name, value), cell in zip(
        closure_of(function).items(), twin.__closure__ or (), strict=True
    ):
        cell.cell_contents = getattr(names, name, value)


def _compiled_value(value: Any) -> Any:
    function = source_function(value)
    if function is None:
        # Numba takes a tuple as a constant, but not the list that people are likelier to write.
        return tuple(map(_compiled_value, value)) if isinstance(value, list) else value
    kind = kind_of(function)
    if kind is Kind.PRIMITIVE:
        return getattr(intrinsics, function.__name__)
    return _compiled_kernel(function, kind) if kind else _compiled_helper(function)


def _compiled_kernel(function: FunctionType, kind: Kind) -> Any:
    if function not in _kernels:
        twin = _copy(function)
        options = _CALLEE | _ENGINE | {"forceinline": kind is Kind.INLINE_KERNEL}
        _kernels[function] = linkable(twin, options)
        _link(twin, function)
    return _kernels[function]


def _compiled_helper(function: FunctionType) -> Any:
    """A helper is known by its fingerprint, as a notebook can change what it refers to."""
    key = f"{function.__code__.co_filename} {fingerprint(function)}"
    if key not in _helpers:
        twin = _copy(function)
        _helpers[key] = CPUDispatcher(twin, targetoptions={"nopython": True, **_CALLEE, **_POLICY})
        _link(twin, function)
    return _helpers[key]
