"""What a game supplies so that a position can be played on from one seat's view.

Search, positions in bulk and advice are all built on this, and know no more of the game.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Final, NamedTuple

from numpy.typing import NDArray

from simulator.core.kernel import kernel
from simulator.core.race import Race
from simulator.core.records import Record, Rows
from simulator.core.schema import RuleSet
from simulator.core.table import BaseTable, Run

SEARCH_GOAL: Final = 0
"""The `Metric.code` of the value that search makes as high as it can."""

Columns = dict[str, NDArray[Any]]


class BaseScratch(BaseTable):
    """A table for imagined games. A game's own also has the fields of its table, and `gaps`."""

    metric: int  # the `Metric.code` of what `play_on` returns
    race: Race


class BasePosition(Record):
    """A game's own adds `seat_view`, and `gaps`: what the seat would see, but nobody has stated.

    Positions from real games have all their gaps zero.
    """

    number: int
    game: int  # the game that it was sampled from


class Metric(NamedTuple):
    code: int
    label: str
    is_rate: bool = False
    lower_is_better: bool = False


class Statement(NamedTuple):
    """A position as someone described it, checked and read."""

    decision: str
    text: str
    assumptions: list[str]


@dataclass(frozen=True, eq=False)
class Lookahead:
    scratch: type[BaseScratch]
    position: type[BasePosition]

    legal_count: Callable[[Any], int]
    legal_action: Callable[[Any, int], int]
    """The kernels (view) and (view, index)."""

    imagine: Callable[[Any, Any, int], None]
    """The kernel (scratch, view, key): deal a game that agrees with the view and `scratch.gaps`.

    The deal, and every random stream in it, must depend on nothing else.
    """

    usual_action: Callable[[Any], int]
    """The kernel (scratch): what the seat's own policy does there, spelled as by `legal_action`."""

    play_on: Callable[[Any, int], float]
    """The kernel (scratch, action): the value to the seat of that action in the imagined game.

    It is called many times after one `imagine`, and starts from the same point each time.
    """

    spread: float
    """The standard deviation of the search's goal over rollouts, roughly."""

    metrics: Mapping[str, Metric]
    """The first is the default."""

    advice_rollouts: int
    """How many rollouts `advise` can afford at two players: about a second's worth."""

    keys: Mapping[str, str]
    """What a description of a position can say, with the meaning of each key."""

    players_in: Callable[[Mapping[str, object]], int | None]
    """The size of the table, if a description gives it away."""

    read: Callable[[Mapping[str, object], RuleSet, Any, Any], Statement]
    """Given (description, rules, a scratch with those rules, a blank position), fill in the last.

    An impossible position is an InputError.
    """

    features: Callable[[Rows], Columns]
    choice_features: Callable[[Rows, NDArray[Any], NDArray[Any]], Columns]
    """Given (positions, the index of each choice's position, its action), columns by choice.

    The first is `choice`: the action in words, which no other choice of that position shares.
    """


@kernel
def seat_from(run: Run, seat: int) -> None:
    """Put the first entry of the line-up in this seat, and the others clockwise from it."""
    for entry in range(run.players):
        run.entry_at[seat] = entry
        seat = 0 if seat + 1 == run.players else seat + 1
