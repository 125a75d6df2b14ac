"""What engine code is written with: the `kernel` decorator, records, and a few primitives.

A kernel stays a plain Python function: called from Python, it runs as written, under `print` and
`pdb`. `native(function)` gives its compiled twin, with everything that it calls compiled in.
Numba is imported only then.

    class Seat(Record):
        hand: int
        face_down: list[Int8] = array(6)

The class is never instantiated: it gives the layout to NumPy and the field types to mypy.
A record does not keep its memory alive in compiled code, so records are allocated in Python.

Every integer in a kernel is a signed 64-bit one. These are the Python forms; `intrinsics` has the
compiled ones.
"""

import math
import time
from collections.abc import Callable, Iterator
from enum import Enum, auto
from functools import cache
from typing import Annotated, Any, TypeVar, cast, get_args, get_origin, get_type_hints, overload

import numpy as np
from numpy.typing import NDArray

from simulator.core.notation.ranks import Meaning

F = TypeVar("F", bound=Callable[..., Any])

IMPORTED_AT = time.time()
"""No kernel was read from its file before this."""
# Narrow fields save space. Wrap a read in int() before shifting or adding to it: without
# compilation, NumPy would keep the narrow type and overflow.
Int8 = Annotated[int, np.int8]
Int16 = Annotated[int, np.int16]
Int32 = Annotated[int, np.int32]

Rows = NDArray[Any]
"""An array of records."""

_CACHE_LINE = 64
_SCALARS = {int: np.int64, float: np.float64, bool: np.bool_}
_WORD = 1 << 64


class KernelKind(Enum):
    KERNEL = auto()
    INLINE_KERNEL = auto()
    COLD_KERNEL = auto()
    PRIMITIVE = auto()


@overload
def kernel(function: F, /) -> F: ...
@overload
def kernel(*, inline: bool = False, cold: bool = False) -> Callable[[F], F]: ...
def kernel(function: Any = None, /, *, inline: bool = False, cold: bool = False) -> Any:
    """Mark engine code: it compiles without bounds checks, and cannot allocate.

    The compiler inlines small kernels by itself. `inline=True` is for a larger one on a hot path,
    or on a rare branch of one, where a call would make the usual path spill its registers.
    `cold=True` is for an entry point that takes little of any run's time. It is optimised less.
    """

    def mark(function: F) -> F:
        usual = KernelKind.COLD_KERNEL if cold else KernelKind.KERNEL
        vars(function)["kernel_kind"] = KernelKind.INLINE_KERNEL if inline else usual
        return function

    return mark if function is None else mark(function)


def primitive(function: F) -> F:
    """Mark a function whose compiled form is written by hand, under its name in `intrinsics`."""
    vars(function)["kernel_kind"] = KernelKind.PRIMITIVE
    return function


def kind_of(function: Callable[..., Any]) -> KernelKind | None:
    """How a function was marked. Policies and their helpers are not marked."""
    return cast(KernelKind | None, getattr(function, "kernel_kind", None))


class Record:
    """The base of every record layout."""


class Shown(Record):
    """Its public fields are written for policies, so a specialised engine skips the unread ones."""


_shown: set[tuple[str, ...] | None] = set()


def is_shown(layout: np.dtype[Any]) -> bool:
    return layout.names in _shown


R = TypeVar("R", bound=Record)


def array(*shape: int) -> Any:
    """Declare the length of a `list[...]` field, with one number for each level of nesting."""
    return shape


@cache
def dtype_of(layout: type) -> np.dtype[Any]:
    """The layout as a dtype whose fields, at every depth, can be read as attributes."""
    return np.dtype((np.record, _struct(layout)))


@cache
def _struct(layout: type) -> np.dtype[Any]:
    fields = []
    for name, hint in get_type_hints(layout, include_extras=True).items():
        if hasattr(np.record, name):
            raise TypeError(f"{layout.__name__}.{name} would be hidden by NumPy's own attribute")
        shape = getattr(layout, name, ())  # or else a rule key
        fields.append((name, _element_type(hint), shape if isinstance(shape, tuple) else ()))
    struct = np.dtype(fields, align=True)
    if issubclass(layout, Shown):
        _shown.add(struct.names)
    return struct


def _element_type(hint: Any) -> Any:
    if get_origin(hint) is list:
        return _element_type(get_args(hint)[0])
    if get_origin(hint) is Annotated:
        kind, note = get_args(hint)
        return _element_type(kind) if isinstance(note, Meaning) else note
    return _SCALARS.get(hint) or _struct(hint)


def new_rows(layout: type, *shape: int) -> Rows:
    """An array of zeroed records."""
    return np.zeros(shape, dtype_of(layout))


def new(layout: type[R]) -> R:
    """One zeroed record."""
    return cast(R, new_rows(layout, 1)[0])


def aligned_zeros(shape: tuple[int, ...], kind: np.dtype[Any]) -> NDArray[Any]:
    """An array that begins where a line of the processor's cache does."""
    memory = np.zeros(math.prod(shape) * kind.itemsize + _CACHE_LINE, np.uint8)
    return np.ndarray(shape, kind, memory.data, -memory.ctypes.data % _CACHE_LINE)


def as_word(value: int) -> int:
    """The signed 64-bit number with the same low bits."""
    return (value + _WORD // 2) % _WORD - _WORD // 2


@primitive
def wrapping_add(a: int, b: int) -> int:
    return as_word(int(a) + int(b))


@primitive
def wrapping_multiply(a: int, b: int) -> int:
    return as_word(int(a) * int(b))


@primitive
def unsigned_shift(word: int, places: int) -> int:
    """Shift right by 1 to 63 places, filling with zeros."""
    return (int(word) % _WORD) >> int(places)


@primitive
def bit_count(word: int) -> int:
    return (int(word) % _WORD).bit_count()


@primitive
def lowest_bit(word: int) -> int:
    """The index of the lowest set bit, or 64 if there is none."""
    return (int(word) & -int(word)).bit_length() - 1 if word else 64


@primitive
def highest_bit(word: int) -> int:
    """The index of the highest set bit, or -1 if there is none."""
    return (int(word) % _WORD).bit_length() - 1


@primitive
def each(members: int) -> Iterator[int]:
    """The members of a set, lowest first, for a `for` loop: `for card in each(view.hand)`."""
    word = int(members) % _WORD
    while word:
        yield lowest_bit(word)
        word &= word - 1


@primitive
def rarely(condition: object) -> bool:
    """The condition itself, and a hint to move what it guards out of the straight path."""
    return bool(condition)


@primitive
def usually(condition: object) -> bool:
    """The opposite hint to `rarely`."""
    return bool(condition)


@primitive
def copy_record(target: R, source: R) -> None:
    fields: Any = target
    for name in fields.dtype.names:
        fields[name] = getattr(source, name)


@primitive
def clear_record(record: R) -> None:
    fields: Any = record
    for name in fields.dtype.names:
        fields[name] = 0


@primitive
def fill_record(record: Any, values: Any) -> None:
    """Each field of a named tuple goes to the record's field of that name."""
    for name, value in values._asdict().items():
        record[name] = value


@primitive
def fill_array(numbers: list[float], start: int, values: Any) -> int:
    """A tuple's numbers go to the array from `start` on. Returns where they end."""
    numbers[start : start + len(values)] = values
    return start + len(values)


@primitive
def float_of(bits: int) -> float:
    return float(np.int64(bits).view(np.float64))
