"""A policy's snapshot: a read-only copy of its function and of all that it reaches, and a hash.

Only the snapshot is compiled, interpreted or sent to workers, so what runs is what was hashed.
The hash vouches for the kinds of value that `Copier.value` lists. Anything else is copied as well
as may be, and is a blind spot: such a policy is compiled afresh each time, and resumes no run.
"""

import copy
import hashlib
import io
from collections import defaultdict, namedtuple
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, Flag, IntEnum, IntFlag
from functools import partial
from types import (
    BuiltinMethodType,
    CellType,
    FunctionType,
    GetSetDescriptorType,
    MappingProxyType,
    MemberDescriptorType,
    MethodType,
    MethodWrapperType,
    ModuleType,
)
from typing import Any

import numpy as np

from simulator.compiler.snapshot.origins import (
    MISSING,
    Declared,
    Use,
    declared,
    home_of,
    is_installed,
    is_library,
    is_pure,
    is_upcards,
    library_name,
    meaning_of,
    undecorated,
    uses,
)
from simulator.compiler.snapshot.read_only import Elementwise, Namespace, Typed, refuse_change
from simulator.core.engine.base_table import DEFER
from simulator.core.notation.errors import InputError

_SCALARS = (type(None), type(...), bool, int, float, complex, str, bytes, range)
_CONTAINERS = (tuple, list, set, frozenset, dict, MappingProxyType)
_METHODS = (MethodType, BuiltinMethodType, MethodWrapperType)
_ENUMS = (IntFlag, IntEnum, Flag, Enum)
_DIGITS = 32
_HOME = "snapshot"  # the module that copies claim to be from


@dataclass(frozen=True, eq=False)
class Snapshot:
    function: FunctionType
    digest: str
    blind_spot: str
    """What the digest cannot vouch for, as in `MODEL, which is a Pipeline`; or nothing."""

    defers: bool
    """Whether DEFER is among the values that it reaches."""
    kernel_modules: frozenset[str]
    """Upcard's code is in the digest by name alone, so that it is free to change. It lies here."""

    foreign_modules: frozenset[str]
    """Where the classes of the values of a blind spot were defined."""


class Copier:
    """Copies functions and values. Subclasses turn a snapshot into its compiled or Python form."""

    def __init__(self) -> None:
        self.originals: list[FunctionType] = []
        """The plain functions that were copied, in order."""

        self._hash = hashlib.sha256()
        self._blind_spot = self._name = ""
        self._within_doubt = 0
        self._defers = False
        self._kernel_modules: set[str] = set()
        self._foreign_modules: set[str] = set()
        self._copies: dict[int, tuple[int, Any, Any]] = {}  # by id: number, original and copy
        self._deep_copies: dict[int, Any] = {}

    def snapshot(self, function: Any) -> Snapshot:
        twin, digest = self.function(function), self._hash.hexdigest()[:_DIGITS]
        modules = map(frozenset, (self._kernel_modules, self._foreign_modules))
        return Snapshot(twin, digest, self._blind_spot, self._defers, *modules)

    def borrowed(self, value: Any) -> Any:
        """What stands for a function or a class of Upcard's or of a library's."""
        return value

    def wrapped(self, twin: FunctionType) -> Any:
        """What stands for a copied function. Its outside names are filled in afterwards."""
        return twin

    def namespace(self, holder: Any, names: dict[str, Any]) -> Any:
        """What stands for a module, class or object of which only these attributes are read."""
        return Namespace(holder.__name__ if is_upcards(holder) else _module_of(holder), names)

    def elementwise(self, function: Any, options: Declared | None) -> Any:
        return Elementwise(function, options)

    def typed(self, original: Any, function: Any, options: Declared) -> Any:
        """It is kept before its function is copied, which may call it."""
        twin = self._keep(original, Typed(None, options))
        twin.function = self.value(function)
        return twin

    def value(self, value: Any) -> Any:
        kind = type(value)
        if kind in _SCALARS or isinstance(value, np.dtype):
            self._note(kind.__name__, hex(value) if kind is int else value)
            self._defers |= kind is int and value == DEFER
            return value
        if _is_array(value):
            return self._array(value)
        if kind in _CONTAINERS or _is_plain_record(kind):
            return self._container(value)
        if _is_plain_enum(kind):
            self._note("member", value.name)
            return self.value(kind)(value.value)
        if id(value) in self._copies:
            number, _, twin = self._copies[id(value)]
            self._note("again", number)
            return twin
        return self._code(value)

    def _code(self, value: Any) -> Any:
        if is_upcards(value) and not isinstance(value, ModuleType):
            self._kernel_modules.add(home_of(value))
            self._note("upcard", home_of(value).split(".")[1], value.__name__)
            return self.borrowed(value)
        if name := library_name(value):
            self._note(name)
            self._blind_spot = self._blind_spot or (
                "" if is_pure(name) else name.removeprefix("builtins.")
            )
            return self.borrowed(value)
        if _is_users_function(value):
            return self.function(value)
        if isinstance(value, Elementwise | Typed):
            return self._decorated(value, value.function, value.declared)
        if inner := undecorated(value):
            return self._decorated(value, inner, declared(value))
        if type(value) is partial:
            function, given, named = self.value((value.func, value.args, value.keywords))
            return partial(function, *given, **named)
        if isinstance(value, MethodType):
            return MethodType(*self.value((value.__func__, value.__self__)))
        if isinstance(value, _METHODS) and not isinstance(value.__self__, ModuleType | None):
            self._note("method", value.__name__)
            return getattr(self.value(value.__self__), value.__name__, refuse_change)
        if _is_plain_record(value) or _is_plain_enum(value):
            return self._keep(value, self._plain_class(value))
        return self._in_doubt(value)

    def _decorated(self, value: Any, inner: Any, options: Declared | None) -> Any:
        if options:
            if dict(options.options).get("forceobj"):
                raise InputError(
                    f"{self._name} has forceobj=True, which does not compile; use python=True"
                )
            self._note("declared", options)
        if type(value).__name__ == "DUFunc" or isinstance(value, Elementwise):
            self._note("elementwise")
            return self.elementwise(self.value(inner), options)
        return self.typed(value, inner, options) if options else self.value(inner)

    def function(self, function: Any) -> Any:
        code = function.__code__
        self._note("function", meaning_of(code))
        self.originals += [] if self._within_doubt else [function]
        cells = tuple(CellType() for _ in code.co_freevars)
        defaults, named = self.value((function.__defaults__, function.__kwdefaults__))
        twin = FunctionType(code, {"__name__": _HOME}, function.__name__, defaults, cells)
        twin.__kwdefaults__ = named and dict(named)
        result = self._keep(function, self.wrapped(twin))
        attributes = {key: each for key, each in vars(function).items() if key[0] != "_"}
        vars(twin).update(self.value(attributes))
        twin.__globals__.update(self._outside(uses(function, follows, enclosed=False)))
        enclosed = self._outside(uses(function, follows, enclosed=True))
        for name, cell in zip(code.co_freevars, cells, strict=True):
            if name in enclosed:
                cell.cell_contents = enclosed[name]
        return result

    def _outside(self, used: Iterable[Use], depth: int = 0) -> dict[str, Any]:
        """By name, copies of what these paths lead to. Of a holder, only what is read is kept."""
        by_name, found = defaultdict(list), {}
        for use in used:
            by_name[use.path[depth]].append(use)
        for name, group in by_name.items():
            self._note("name", depth, name)
            self._name, value = ".".join(group[0].path[: depth + 1]), group[0].values[depth]
            if value is MISSING:
                continue
            if any(len(use.path) == depth + 1 for use in group):
                found[name] = self.value(value)
            else:
                found[name] = self.namespace(value, self._outside(group, depth + 1))
        return found

    def _array(self, value: Any) -> Any:
        content = value.tobytes()
        self._note("array", isinstance(value, np.generic), value.dtype.descr, value.shape)
        self._hash.update(content)
        self._defers |= value.dtype.kind == "i" and bool((value == DEFER).any())
        if isinstance(value, np.number | np.bool_):
            return value
        frozen = np.ndarray(value.shape, value.dtype, content)  # Bytes cannot be made writable.
        return frozen[()] if isinstance(value, np.generic) else frozen

    def _container(self, value: Any) -> Any:
        if isinstance(value, dict | MappingProxyType):
            self._note("dict")
            return MappingProxyType(dict(self.value(tuple(value.items()))))
        if isinstance(value, set | frozenset):
            self._note("set")
            return frozenset(self.value(sorted(value, key=repr)))
        self._note("tuple", len(value))
        items = tuple(map(self.value, value))
        return items if type(value) in _CONTAINERS else self.value(type(value))(*items)

    def _plain_class(self, kind: Any) -> Any:
        """A named tuple's or an enum's, made anew so that it needs no file of the user's."""
        if issubclass(kind, tuple):
            named: Any = kind
            self._note("record", named._fields)
            defaults = self.value(list(named._field_defaults.values()))
            return namedtuple(kind.__name__, named._fields, defaults=defaults, module=_HOME)
        base: Any = next(base for base in _ENUMS if issubclass(kind, base))
        self._note(base.__name__)
        members = self.value([(name, each.value) for name, each in kind.__members__.items()])
        return base(kind.__name__, members, module=_HOME)

    def _in_doubt(self, value: Any) -> Any:
        kind = "class" if isinstance(value, type) else type(value).__name__
        self._blind_spot = self._blind_spot or f"{self._name} (of type {kind})"
        self._note("unknown", kind)
        self._within_doubt += 1
        try:
            return self._keep(value, self._own_copy(value))
        finally:
            self._within_doubt -= 1

    def _own_copy(self, value: Any) -> Any:
        """One whose changes touch nothing else. Installed code and open files are shared."""
        home = home_of(value)
        if isinstance(value, ModuleType):
            return value if is_installed(home) or is_upcards(value) else self._module(value)
        if type(value) is type and not is_installed(home) and not is_upcards(value):
            return self._class(value)
        self._foreign_modules.add(home)
        if type(type(value)) is type and not is_installed(home) and not isinstance(value, type):
            self._deep_copies[id(type(value))] = self.value(type(value))
        try:
            return copy.deepcopy(value, self._deep_copies)
        except (TypeError, ValueError, copy.Error):
            if isinstance(value, Iterator) and not isinstance(value, io.IOBase):
                raise InputError(
                    f"{self._name} would carry its place from game to game; use a tuple"
                ) from None
            return value

    def _module(self, module: ModuleType) -> ModuleType:
        twin: ModuleType = self._keep(module, ModuleType(_HOME))
        vars(twin).update(self._members(module))
        return twin

    def _class(self, kind: type) -> type:
        blank = type(kind.__name__, self.value(kind.__bases__), {"__module__": _HOME})
        twin: type = self._keep(kind, blank)
        for name, member in self._members(kind).items():
            setattr(twin, name, member)
        return twin

    def _members(self, holder: Any) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for name, member in vars(holder).items():
            if isinstance(member, staticmethod | classmethod):
                found[name] = type(member)(self.value(member.__func__))
            elif isinstance(member, property):
                found[name] = property(*self.value((member.fget, member.fset)))
            elif isinstance(member, GetSetDescriptorType | MemberDescriptorType):
                continue
            elif not name.startswith("__") or isinstance(member, FunctionType):
                found[name] = self.value(member)
        return found

    def _keep(self, original: Any, twin: Any) -> Any:
        return self._copies.setdefault(id(original), (len(self._copies), original, twin))[-1]

    def _note(self, *facts: object) -> None:
        self._hash.update(ascii(facts).encode())


def follows(holder: Any, attribute: str) -> bool:
    """Whether `holder.attribute` is looked up as the snapshot is taken, and not in play."""
    if isinstance(holder, ModuleType | Namespace):
        return True
    kind = holder if isinstance(holder, type) else type(holder)
    is_understood = kind in (*_SCALARS, *_CONTAINERS, FunctionType) or _is_array(holder)
    if is_understood or _is_plain_record(kind) or _is_plain_enum(kind) or library_name(holder):
        return False
    return not isinstance(getattr(holder, attribute, None), _METHODS)


def _module_of(holder: Any) -> str:
    return holder._module if isinstance(holder, Namespace) else ""


def _is_array(value: Any) -> bool:
    return (
        type(value) is np.ndarray or isinstance(value, np.generic)
    ) and not value.dtype.hasobject


def _adds_nothing(kind: type, fields: Collection[str]) -> bool:
    """Whether a class has only these, and what the standard library made for it."""
    return all(
        name in fields or (name[0] == "_" and not _is_users_function(member))
        for name, member in vars(kind).items()
    )


def _is_users_function(value: Any) -> bool:
    return isinstance(value, FunctionType) and not is_library(home_of(value))


def _is_plain_record(kind: Any) -> bool:
    """A named tuple with no methods of its own."""
    is_named = isinstance(kind, type) and kind.__bases__ == (tuple,) and hasattr(kind, "_fields")
    return is_named and _adds_nothing(kind, kind._fields)


def _is_plain_enum(kind: Any) -> bool:
    is_enum = isinstance(kind, type) and any(kind.__bases__ == (base,) for base in _ENUMS)
    return is_enum and not is_library(kind.__module__) and _adds_nothing(kind, kind.__members__)
