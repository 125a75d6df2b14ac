"""A hash of a plain-Python function and of all that it reaches, models included.

Such a policy is never compiled or cached, so it runs as it is and needs no copy. The hash says
whether a stored run was played by the same one, and whether it changes anything as it plays.
"""

import hashlib
import pickle
import sys
from collections.abc import Iterator
from types import (
    BuiltinFunctionType,
    FunctionType,
    MappingProxyType,
    MethodType,
    ModuleType,
    SimpleNamespace,
)
from typing import Any, NamedTuple

import numpy as np

from simulator.compiler.snapshot.origins import (
    MISSING,
    PACKAGE,
    declared,
    home_of,
    instructions,
    is_installed,
    is_pure,
    meaning_of,
    undecorated,
    uses,
)

_DIGITS = 32
_SELF_CONTAINED = {"abc", "collections", "copy", "copyreg", "dataclasses", "decimal", "enum"}
_SELF_CONTAINED |= {"fractions", "re", "types", "typing", "pandas", "scipy", "sklearn", PACKAGE}
"""Beside those of `is_pure`: packages whose work depends only on what they are given."""

_WRITERS = {"open", "io", "pathlib", "csv", "json", "logging", "sys"}
"""A policy that only keeps a log by these is not played a second time, which would add to it."""

_UNSEEDED = ("numpy.random", "pandas", "scipy", "sklearn")
_READERS = ("read", "load", "fetch", "open")
_CODE = (FunctionType, BuiltinFunctionType, type, ModuleType, np.ufunc)
_NOT_ITS_MEANING = ("__dict__", "__weakref__", "__module__", "__doc__", "__firstlineno__")
_MADE_FOR_A_CLASS = ("_abc_", "__dataclass_", "__slotnames__", "__annotations__")


class Fingerprint(NamedTuple):
    digest: str
    blind_spot: str
    """What the digest cannot vouch for, as in `pathlib.Path`; or nothing."""

    parts: dict[str, str]
    """A digest for each name that the function reads from outside itself."""

    own_modules: frozenset[str]
    """Those of the user's from which it takes code."""

    may_stray: bool
    """Whether it reaches anything by which its games could fail to follow the seed."""


def fingerprint(function: Any) -> Fingerprint:
    parts, blind_spots, modules = {}, _imports(function), {home_of(function)}
    may_stray = _makes_sets(function)
    for name, value in [("its code", _code_of(function)), *dict(_outside(function)).items()]:
        hasher = _Hasher()
        try:
            hasher.dump(value)
        except Exception:  # Any object may refuse to be pickled, in its own way.
            hasher.blind_spots.append(f"{name} (of type {type(value).__name__})")
        parts[name] = hasher.hash.hexdigest()
        blind_spots, modules = blind_spots + hasher.blind_spots, modules | hasher.own_modules
        may_stray |= hasher.may_stray
    digest = hashlib.sha256(repr(parts).encode()).hexdigest()[:_DIGITS]
    may_stray |= any(each.partition(".")[0] not in _WRITERS for each in blind_spots)
    return Fingerprint(digest, next(iter(blind_spots), ""), parts, frozenset(modules), may_stray)


def is_users(module: str) -> bool:
    return module.partition(".")[0] != PACKAGE and not is_installed(module)


def _code_of(function: FunctionType) -> tuple[Any, ...]:
    own = {name: each for name, each in vars(function).items() if name[0] != "_"}
    return repr(meaning_of(function.__code__)), function.__defaults__, function.__kwdefaults__, own


def _outside(function: FunctionType) -> Iterator[tuple[str, Any]]:
    for enclosed in (False, True):
        for use in uses(function, lambda held, _: isinstance(held, ModuleType), enclosed=enclosed):
            yield ".".join(use.path), None if use.values[-1] is MISSING else use.values[-1]


def _imports(function: FunctionType) -> list[str]:
    steps = instructions(function.__code__)
    return [f"`import {step.argval}`" for step in steps if step.opname == "IMPORT_NAME"]


def _makes_sets(function: FunctionType) -> bool:
    """The order of a set of text differs from process to process."""
    return any(step.opname == "BUILD_SET" for step in instructions(function.__code__))


class _Hasher(pickle.Pickler):
    """Pickles into a hash: the user's code by what it says, and a library's by name and version."""

    def __init__(self) -> None:
        self.hash = hashlib.sha256()
        self.blind_spots: list[str] = []
        self.own_modules: set[str] = set()
        self.may_stray = False
        super().__init__(SimpleNamespace(write=self.hash.update), pickle.DEFAULT_PROTOCOL)

    def persistent_id(self, value: Any) -> Any:
        """For values whose pickles vary from process to process."""
        kind = type(value)
        if kind is str:
            return value.encode(errors="surrogatepass")  # Else it would matter which are shared.
        self.may_stray |= kind in (set, frozenset) or value is set or value is frozenset
        if kind in (set, frozenset):
            return ["set", *sorted(value, key=repr)]
        if kind is np.ndarray and value.dtype.names:  # The padding between fields holds anything.
            return [(name, value[name].copy()) for name in value.dtype.names]
        return None

    def reducer_override(self, value: Any) -> Any:
        if value is list:
            return NotImplemented
        self.may_stray |= home_of(value).startswith(_UNSEEDED)
        if isinstance(value, MethodType):
            return _holding(value.__func__, value.__self__)
        if inner := undecorated(value):
            self.may_stray |= hasattr(value, "cache_info")
            options = declared(value)
            return _holding(inner, repr(options)) if options else _holding(inner)
        if isinstance(value, MappingProxyType):
            return _holding(dict(value))
        if isinstance(value, staticmethod | classmethod):
            return _holding(value.__func__)
        if isinstance(value, property):
            return _holding(value.fget, value.fset)
        owner = getattr(value, "__self__", None) if isinstance(value, BuiltinFunctionType) else None
        if not isinstance(owner, ModuleType | None):
            return _holding(value.__name__, owner)
        if not isinstance(value, _CODE):
            return NotImplemented
        return self._users(value) if is_users(home_of(value)) else self._borrowed(value)

    def _users(self, code: Any) -> Any:
        self.own_modules.add(home_of(code))
        if isinstance(code, FunctionType):
            self.blind_spots += _imports(code)
            self.may_stray |= _makes_sets(code)
            return _holding(*_code_of(code), *_outside(code))
        members = [
            (name, member)
            for name, member in vars(code).items()
            if name not in _NOT_ITS_MEANING
            and not name.startswith(_MADE_FOR_A_CLASS if isinstance(code, type) else "__")
            and not type(member).__name__.endswith(("_descriptor", "_tuplegetter"))
        ]
        return _holding(*getattr(code, "__bases__", ()), *members)

    def _borrowed(self, code: Any) -> Any:
        package, name = home_of(code).partition(".")[0].lstrip("_"), code.__name__
        is_closed = is_pure(f"{package}.{name}") or package in _SELF_CONTAINED
        is_whole = isinstance(code, ModuleType) and package != PACKAGE
        if is_whole or not is_closed or (package != PACKAGE and name.startswith(_READERS)):
            self.blind_spots.append(f"{package}.{name}".removeprefix("builtins."))
        version = "" if package == PACKAGE else getattr(sys.modules.get(package), "__version__", "")
        cells = getattr(code, "__closure__", None) or ()
        wrapped = [cell.cell_contents for cell in cells if _is_users_function(cell.cell_contents)]
        return _holding(package, name, version, *wrapped)


def _is_users_function(value: Any) -> bool:
    return isinstance(value, FunctionType) and is_users(home_of(value))


def _holding(*parts: Any) -> Any:
    """A reduction whose parts may lead back to the value itself."""
    return list, (), None, iter(parts)
