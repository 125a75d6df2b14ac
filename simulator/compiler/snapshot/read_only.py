"""What a user's policy gets, as plain Python, in place of records, modules and narrow numbers.

Nothing here can be changed, so no state can pass through it from one game to the next.
"""

import sys
from collections.abc import Callable, Mapping
from typing import Any, NoReturn

import numpy as np

from simulator.compiler.snapshot.origins import Declared
from simulator.core.jit import as_word

NO_ASSIGNING = "a policy may not assign to that; keep numbers with set_note()"


def refuse_change(*_: object) -> NoReturn:
    raise TypeError(NO_ASSIGNING)


class _ReadOnly:
    __slots__ = ()
    __setattr__ = __delattr__ = __setitem__ = refuse_change


class Namespace(_ReadOnly):
    """The attributes that a policy reads of a module, a class or an object."""

    __slots__ = ("_convert", "_module", "_names")
    _module: str
    _names: Mapping[str, Any]
    _convert: Callable[[Any], Any] | None

    def __init__(self, module: str, names: Mapping[str, Any], convert: Any = None) -> None:
        """With `convert`, the rest of one of Upcard's modules is there too, for use in `pdb`."""
        for slot, value in (("_module", module), ("_names", names), ("_convert", convert)):
            object.__setattr__(self, slot, value)

    def __getattr__(self, name: str) -> Any:
        if name in self._names:
            return self._names[name]
        if self._module and self._convert:
            return self._convert(getattr(sys.modules[self._module], name))
        raise AttributeError(name)

    def __reduce__(self) -> tuple[Any, ...]:
        return Namespace, (self._module, self._names)


class Elementwise:
    """A helper that was under `numba.vectorize`."""

    def __init__(self, function: Callable[..., Any], declared: Declared | None) -> None:
        self.function, self.declared = function, declared

    def __call__(self, *arguments: Any) -> Any:
        return plain(np.vectorize(Typed(self.function, self.declared))(*arguments)[()])


class Typed:
    """A helper whose decorator gave it signatures, or options that bear on its results."""

    def __init__(self, function: Any, declared: Declared | None) -> None:
        self.function, self.declared = function, declared

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        """As Python, only one signature's whole numbers are followed. The compiled form decides."""
        if not self.declared or len(self.declared.signatures) != 1:
            return self.function(*arguments, **named)
        (signature,) = self.declared.signatures
        given = map(_cast, signature.args, arguments)
        return _cast(signature.return_type, self.function(*given, **named))


def _cast(kind: Any, value: Any) -> Any:
    return plain(np.array(value).astype(kind.name)[()]) if hasattr(kind, "signed") else value


class Fields(_ReadOnly):
    """The public fields of a view, or a policy's parameters."""

    __slots__ = ("_record",)
    _record: Any

    def __init__(self, record: Any) -> None:
        object.__setattr__(self, "_record", record)

    def __dir__(self) -> list[str]:
        return [name for name in self._record.dtype.names if name[0] != "_"]

    def __getattr__(self, name: str) -> Any:
        if name[0] == "_" or name not in self._record.dtype.fields:
            raise AttributeError(f"there is no field {name!r}")
        return plain(self._record[name])

    __getitem__ = __getattr__

    def __repr__(self) -> str:
        return ", ".join(f"{name}={self[name]}" for name in dir(self))


class Word(int):
    """A whole number whose arithmetic wraps at 64 bits, as it does when compiled."""


def _wrapping(name: str) -> Callable[..., Any]:
    return lambda *operands: plain(getattr(int, name)(*operands))


for _name in ("add", "sub", "mul", "floordiv", "mod", "lshift", "rshift", "and", "or", "xor"):
    for _method in (f"__{_name}__", f"__r{_name}__"):
        setattr(Word, _method, _wrapping(_method))


def plain(value: Any) -> Any:
    """A number of NumPy's as Python's own, so that `True + True` is 2, as it is when compiled."""
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, int | np.integer):
        return Word(as_word(int(value)))
    if isinstance(value, tuple):
        return getattr(value, "_make", tuple)(map(plain, value))
    return float(value) if isinstance(value, np.floating) else value


def unsealed(value: Any) -> Any:
    """An argument as Upcard's own helpers take it."""
    if isinstance(value, Fields):
        return value._record
    return int(value) if isinstance(value, Word | np.integer) else value
