"""The pieces from which findings are shown, in a terminal, a notebook or a page."""

import re
import textwrap
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from matplotlib.axes import Axes as Axes
    from pandas import DataFrame as DataFrame
else:
    Axes = DataFrame = Any

NO_GAMES = "No games were played, so there is no conclusion."


class Table(NamedTuple):
    """Text ready to show. The first `labels` columns name things, and the rest hold figures."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    labels: int = 1


class Verdict(str):
    """A paragraph that answers the question, and is made to stand out."""


class Code(str):
    """A line to paste, which is never broken."""


class Picture(NamedTuple):
    about: str
    """What it shows, for those who cannot see it."""

    draw: Callable[["Axes"], "Axes"]
    rows: Sequence[str] = ()
    """The names down its side, if it has any: they settle its height."""
    legend: Sequence[str] = ()
    """The names beneath it, which add to its height."""


class Board(NamedTuple):
    """A game at the card table, to step through. Only a page or a notebook shows it."""

    data: Mapping[str, Any]
    """A `Showing`, as `table/types.d.ts` has it."""


Block = Table | Picture | Board | str
"""A table, a paragraph, or a picture, which only a page shows, and then in place of all others.

A result's first block is a line that says what was played.
"""


class Scale(NamedTuple):
    """What a picture measures. A change in a percentage is shown in points."""

    label: str
    percent: bool = False
    change: bool = False


class Side(NamedTuple):
    """The names along one edge of a picture."""

    label: str
    names: Sequence[str]


def listed(parts: Sequence[str], last: str = "and") -> str:
    """`a`, `a and b` or `a, b and c`."""
    return f" {last} ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def distinct(labels: Iterable[str]) -> list[str]:
    """The labels, with a number after each that has come before."""
    seen: Counter[str] = Counter()
    names = []
    for label in labels:
        seen[label] += 1
        names.append(label if seen[label] == 1 else f"{label} ({seen[label]})")
    return names


def broken(text: str, width: int) -> list[str]:
    """Lines that end after a space or a mark, as a spec or a path has few spaces."""
    lines = [""]
    for piece in re.split(r"(?<=[ ,:/])", text):
        if len((lines[-1] + piece).rstrip()) <= width:
            lines[-1] += piece
        else:
            lines += textwrap.wrap(piece, width, drop_whitespace=False)
    return [line.strip() for line in lines if line.strip()]
