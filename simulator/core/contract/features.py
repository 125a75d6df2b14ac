"""Features: numbers that describe a position and an action, for `record=` and for positions."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from simulator.core.compiler.native import native
from simulator.core.jit.kernel import kernel
from simulator.core.jit.records import Record, Rows, dtype_of, new_rows

Columns = dict[str, NDArray[Any]]


@dataclass(frozen=True, eq=False)
class RowWriter:
    """Some columns of numbers, and the kernel (view, legal action, blank row) that writes them."""

    layout: type[Record]
    write: Callable[[Any, int, Any], None]
    cards: Callable[[Rows, Any, Any], Columns] = lambda *_: {}
    """Given what `written` is given, columns of cards as text. Only positions have them."""
    unrecorded: tuple[str, ...] = ()
    in_positions: tuple[str, ...] | None = None
    """The columns of numbers that positions have, if not all."""

    @property
    def names(self) -> list[str]:
        """The columns of a recording."""
        layout: type = self.layout
        return [name for name in dtype_of(layout).names or () if name not in self.unrecorded]


@kernel
def _write_nothing(view: Any, action: int, row: Any) -> None:
    pass


NO_FEATURES: Final = RowWriter(Record, _write_nothing)


@cache
def side_by_side(first: RowWriter, second: RowWriter) -> RowWriter:
    write_first, write_second = first.write, second.write

    @kernel
    def write(view: Any, action: int, row: Any) -> None:
        write_first(view, action, row)
        write_second(view, action, row)

    bases = (first.layout,) if second is NO_FEATURES else (second.layout, first.layout)
    unrecorded = first.unrecorded + second.unrecorded
    return RowWriter(type("Features", bases, {}), write, unrecorded=unrecorded)


def written(writer: RowWriter, views: Rows, owners: Any, actions: Any, jit: bool = True) -> Rows:
    """A row for each action. `owners` says in which of the views each is legal."""
    rows = new_rows(writer.layout, len(actions))
    if writer is not NO_FEATURES:
        native(_for_each_action(writer.write), jit=jit)(views, owners, actions, rows)
    return rows


@cache
def _for_each_action(write: Callable[[Any, int, Any], None]) -> Callable[..., None]:
    @kernel
    def write_each(views: Any, owners: list[int], actions: list[int], rows: Any) -> None:
        for index in range(len(actions)):
            write(views[owners[index]], int(actions[index]), rows[index])

    return write_each


def each_distinct(text: Callable[[int], str], numbers: NDArray[Any]) -> NDArray[Any]:
    """The text of each number, where many are alike."""
    distinct, which = np.unique(numbers, return_inverse=True)
    return np.array([text(each) for each in distinct.tolist()], object)[which]
