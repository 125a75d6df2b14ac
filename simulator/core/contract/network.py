"""What the network sees: inputs that are on or off, each with a name. Few are on at once.

    POSITION = Inputs()
    STOCK = POSITION.amount("stock", most=100)     # declared once
    see_amount(seen, STOCK, view.stock_size)       # in a kernel, at each decision

Weights are stored under these names. So an input may be added at any time, and starts with no
effect, but a name must never change its meaning.

A *group* is the inputs for one quantity, as one number: where they begin, and how many they are.
A group may be declared for several things at once, such as seats, and `row` picks one of them.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Final, NamedTuple

import numpy as np

from simulator.core.jit import Int16, Record, array, highest_bit, kernel

_SIZE_SHIFT = 16
_FIRST = (1 << _SIZE_SHIFT) - 1
_STEP_BITS = 2  # from 8 up, there are four steps to each doubling

_EXACT = 2 << _STEP_BITS
_LARGEST = 255

LONG_LIST: Final = 175
SHORT_LIST: Final = 47


TOP_LEVEL: Final = 10
VALUES: Final = 3
"""The critic's: what training makes as high as it can, and two that the coach values choices by."""


class InputList(Record):
    """The inputs that are on. A short list must have room for all that may be on at once."""

    count: int  # a narrower one would have to be widened at each input
    items: list[Int16] = array(SHORT_LIST)


class LongInputList(InputList):
    """Any that do not fit go unseen."""

    items: list[Int16] = array(LONG_LIST)


class Inputs:
    """The names of one layer's inputs, in the order of its rows."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self.follows: list[bool] = []
        """Whether each is the next step after the one before, and so should act much like it."""

    def flag(self, name: str, rows: Sequence[object] = ()) -> int:
        return self._add(name, [""], rows, is_scale=False)

    def kinds(self, name: str, kinds: Iterable[object], rows: Sequence[object] = ()) -> int:
        """For `see`: one of some things that have no order."""
        return self._add(name, kinds, rows, is_scale=False)

    def scale(self, name: str, steps: Iterable[object], rows: Sequence[object] = ()) -> int:
        """For `see`: one of some things in order."""
        return self._add(name, steps, rows, is_scale=True)

    def amount(self, name: str, most: int, rows: Sequence[object] = ()) -> int:
        """For `see_amount`."""
        return self.scale(name, _least_of_each_step(most), rows)

    def difference(self, name: str, most: int, rows: Sequence[object] = ()) -> int:
        """For `see_difference`."""
        above = _least_of_each_step(most)
        return self.scale(name, [*(-each for each in reversed(above)), 0, *above], rows)

    def _add(
        self, name: str, labels: Iterable[object], rows: Sequence[object], *, is_scale: bool
    ) -> int:
        first, labels = len(self.names), list(labels)
        for row in rows or [""]:
            for index, label in enumerate(labels):
                self.names.append(": ".join(filter(None, [name, str(row), str(label)])))
                self.follows.append(is_scale and index > 0)
        return len(labels) << _SIZE_SHIFT | first


def _least_of_each_step(most: int) -> list[int]:
    return [number for number in range(1, most + 1) if step(number) > step(number - 1)]


@kernel
def step(number: int) -> int:
    """A number up to 8 itself, and then ever wider steps: 9 for 10 or 11, 12 for 16 to 19."""
    dropped = max(highest_bit(number) - _STEP_BITS, 0)
    return (dropped << _STEP_BITS) + (number >> dropped)


_STEPS = np.array([step(number) for number in range(_LARGEST + 1)], np.int8)


@kernel
def row(group: int, index: int) -> int:
    return group + index * (group >> _SIZE_SHIFT)


@kernel
def see_if(seen: InputList, group: int, index: int, condition: bool) -> None:
    """The first and the last of the group also stand for all that lies beyond them."""
    _add_if(seen, (group & _FIRST) + max(min(index, (group >> _SIZE_SHIFT) - 1), 0), condition)


@kernel
def _add_if(seen: InputList, number: int, condition: bool) -> None:
    count = int(seen.count)
    seen.items[count], count = number, count + int(condition)
    seen.count = count if len(seen.items) == SHORT_LIST else min(count, LONG_LIST - 1)


@kernel
def see(seen: InputList, group: int, index: int) -> None:
    see_if(seen, group, index, True)


@kernel
def see_flag(seen: InputList, flag: int, condition: bool) -> None:
    see_if(seen, flag, 0, condition)


@kernel
def see_amount(seen: InputList, group: int, amount: int) -> None:
    """For 0 or less, no input is on."""
    size = group >> _SIZE_SHIFT
    steps = amount if size <= _EXACT else int(_STEPS[max(min(amount, _LARGEST), 0)])
    _add_if(seen, (group & _FIRST) + min(steps, size) - 1, amount > 0)


@kernel
def see_difference(seen: InputList, group: int, difference: int) -> None:
    steps = int(_STEPS[min(abs(difference), _LARGEST)])
    see(seen, group, (group >> _SIZE_SHIFT) // 2 + (steps if difference > 0 else -steps))


class Cutting(NamedTuple):
    """How the coach cuts its rollouts short with the critic's values, and what that costs."""

    judged: Mapping[str, int]
    """By metric, the index of the value from which `in_metric` can tell it."""
    in_metric: Callable[[Any, float], float]
    """The kernel (a table for rollouts, that value)."""
    horizon: int
    """How many of the seat's turns are played."""
    games: int
    """With more rollouts than these, the critic's error would be more than luck's."""
    doubts: Mapping[str, tuple[float, float]]
    """By metric, that error in a value and in a difference, as shares of the swing.
    `python -m benchmarks.cuts` checks them."""


class LookAhead(NamedTuple):
    """Finds a short forced win, which the network might miss."""

    record: type[Record]
    """It has a `table`, which is given the rules, and the `level` of play."""
    is_worth_it: Callable[[Any], bool]
    """The kernel (view): a quick test."""
    find_win: Callable[[Any, Any], int]
    """The kernel (view, record): an action, or NO_ACTION."""


@dataclass(frozen=True, eq=False)
class NetworkKit:
    """The callables are kernels, but for `prepare`. Those that play are given only a view."""

    workspace: type[Any]
    prepare: Callable[[Any, Any], None]
    """(a table with its rules, work): see what the rules do, and work out what they settle."""
    look_ahead: LookAhead
    temperatures: Sequence[int]
    """By level, from 1."""

    list_actions: Callable[[Any, Any], None]
    """(view, work): `add_action` for each legal action or, of very many, for the likely ones."""

    see_position: Callable[[Any, Any], None]
    """(view, work): fill `work.position`, and add to `work.temperature`."""

    see_actions: Callable[[Any, Any], None]
    """(view, work): fill `work.described` for each listed action."""

    see_secrets: Callable[[Any, Any], None]
    """(table, input list): what the seat to move cannot see, for the critic."""

    position_inputs: Inputs
    action_inputs: Inputs
    secret_inputs: Inputs

    is_settled: Callable[[Any], bool]
    """(table): whether the last step ended a deal. Credit for an action goes no further."""

    values: Callable[[Any, int], tuple[float, float, float]]
    """(table, seat): each of VALUES, once a deal is settled.

    Before that, they are any rough forecasts, and the critic learns only the rest.
    """
    cutting: Cutting

    opponents: Sequence[str]
    """The built-in strategies to train and to be tried against, the strongest first."""

    self_play: float
    """The share of training that is against itself and its past selves, and not against those."""

    variations: Mapping[str, Sequence[object]]
    """For rule keys whose whole range is not worth training on, the values that are."""
    drills: Sequence[str]
    """Changes that make it another game, and so need more practice than their share of households
    would give. Each is spelt as after the colon of `--rules`."""


class Trait(NamedTuple):
    """Something that a hand may have, in words that follow `they probably`."""

    has: str
    lacks: str


@dataclass(frozen=True, eq=False)
class ReadingKit:
    """What the reader of hidden cards sees, and what the coach can say of them.

    All but `card_name` are kernels. A set of cards has the bit of each one's number as an option.
    """

    see_holder: Callable[[Any, Any], None]
    """(dealing, work): fill `work.position`, for the seat that gets the next card."""
    see_options: Callable[[Any, Any], None]
    """(dealing, work): fill `work.described` for each option."""
    holder_inputs: Inputs
    option_inputs: Inputs
    most_options: int
    forget_past: Callable[[Any], None]
    """(view): leave no more of the play so far than a stated position has."""
    traits: Sequence[Trait]
    traits_of: Callable[[Any, int], int]
    """(a whole dealing, seat): a bit for each of `traits` that its hand has."""
    dealt_to: Callable[[Any, int], int]
    """(a whole dealing, seat): its hidden cards."""
    ruled_out: Callable[[Any, int], int]
    """(a whole dealing, seat): the unseen cards that it cannot hold."""
    card_name: Callable[[int], str]
