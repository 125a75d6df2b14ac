"""What a game supplies so that a position can be played on from one seat's view.

Search, positions in bulk and advice are all built on this, and know no more of the game.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Final, NamedTuple

from simulator.core.contract.dealing import DealingKit
from simulator.core.engine.base_table import BaseTable, Run, Standing, mean_place, share
from simulator.core.engine.base_view import BaseView, Notes, reset_private
from simulator.core.engine.policy_calls import Decider, ask
from simulator.core.jit import Record, array, copy_record, kernel
from simulator.core.rules.schema import RuleSet

SEARCH_GOAL: Final = 0
"""The `RolloutMetric.code` of the value that search makes as high as it can."""

WIN: Final = 1
LOSS: Final = 2
PLACE: Final = 3
OWN_METRICS: Final = 4
"""A game's own codes start here."""

WINNING: Final = "win_rate"
"""The metric that every game has, and that advice is for."""


GOOD, BAD = 1, -1


MOST_CANDIDATES: Final = 64


class Race(Record):
    # Set by the caller. The margin and the head start are in the units of a rollout's value.
    budget: int
    margin: float
    head_start: float

    left: int
    running: int  # the first so many of the candidates
    actions: list[int] = array(MOST_CANDIDATES)
    totals: list[float] = array(MOST_CANDIDATES)


class BaseScratch(BaseTable):
    """A table for imagined games. A game's own also has all the fields of that game's table,
    and a `dealing`.

    It is set up as a table is, by `Game.set_rules` and a `Seating`. The line-up's first entry plays
    for the seat whose view it is, and the others follow clockwise.
    """

    metric: int  # the `RolloutMetric.code` of what `play_on` returns
    unfinished: bool  # whether the last `play_on` stopped short of the result that it values
    signature: int  # of the last `play_on`: it is the same if the same game was played again
    standing: Standing
    race: Race

    # A rollout is cut short when the seat's turn has come round so many times, unless that is 0.
    horizon: int
    judge: Decider  # given this table, it writes the `verdict` on the seat that is asked
    judged: int  # which of the critic's values that comes from
    verdict: float
    was_cut: bool


class RolloutMetric(NamedTuple):
    code: int
    label: str
    is_rate: bool = False
    lower_is_better: bool = False
    is_place: bool = False
    once_over: int | None = None
    """WIN, LOSS or PLACE, if that is what it comes to once the game is over."""


STANDING_METRICS: Final = {
    WINNING: RolloutMetric(WIN, "Wins", is_rate=True, once_over=WIN),
    "loss_rate": RolloutMetric(LOSS, "Loses", is_rate=True, lower_is_better=True, once_over=LOSS),
    "mean_place": RolloutMetric(
        PLACE, "Mean place", lower_is_better=True, is_place=True, once_over=PLACE
    ),
}


class Consequence(NamedTuple):
    """Something that may follow a choice, and that a player cares about."""

    words: str
    """Such as `{they} pick up {often}`, for a rate, or `you meld {amount} points`."""

    sign: int
    """GOOD or BAD, for the seat that chooses."""

    notable: float
    """A difference of this size is worth telling. The largest multiples of it are told first."""

    @property
    def is_rate(self) -> bool:
        return "{often}" in self.words


class Consequences(NamedTuple):
    """With these, rollouts can say why one choice is better than another."""

    record: type[Record]
    meanings: Mapping[str, Consequence]
    """By field of the record."""
    follow: Callable[[Any, int, Any], None]
    """The kernel (scratch, action, a blank record): as `RolloutKit.play_on`, but it takes notes."""


@dataclass(frozen=True, eq=False)
class RolloutKit:
    scratch: type[BaseScratch]

    dealing: DealingKit
    imagine: Callable[[Any, Any, Any, int], None]
    """The kernel (scratch, view, hidden cards, key): set up that game, and shuffle the rest.

    The stock, and every random stream, must depend on nothing else. The view is only read.
    """
    restart: Callable[[Any], None]
    """The kernel (scratch): have its table stand at the imagined position."""
    usual_action: Callable[[Any], int]
    """The kernel (scratch): what the seat's own policy does there, spelled as by `legal_action`."""

    play_on: Callable[[Any, int], float]
    """The kernel (scratch, action): the value to the seat of a legal action in the imagined game.

    This and `usual_action` may be called any number of times after one `imagine`, and start from
    the same point each time.
    """

    spread: float
    """The standard deviation of the search's goal over rollouts, roughly."""

    metrics: Mapping[str, RolloutMetric]
    """The first is what `evaluate` measures by default."""

    advice_games: Callable[[str], int]
    """Given a metric, how many games `advise` plays on at two players: about two seconds' worth."""
    chance: str = WINNING
    """The metric for the chance of winning. In a game of many hands it is a guess, made as this
    hand ends, which leaves out the luck of the later ones."""
    swing: Callable[[RuleSet], float] = lambda _: 1.0
    """How far one turn of luck can move a metric that is neither a rate nor a place."""
    stake: float = 1.0
    """How far other play could move a game with no luck left in it, as a share of that swing."""


@kernel
def standing_value(standing: Standing, metric: int) -> float:
    """By one of STANDING_METRICS."""
    tied = int(standing.tied)
    if metric == PLACE:
        return float(mean_place(int(standing.place), tied))
    return float(share(int(standing.lost if metric == LOSS else standing.won), tied))


@kernel
def cut_short(scratch: BaseScratch) -> float:
    """The value of a rollout that has reached its horizon."""
    ask(scratch.judge, scratch)
    scratch.unfinished, scratch.was_cut = False, True
    return scratch.verdict


@kernel
def seat_from(run: Run, seat: int) -> None:
    """Put the first entry of the line-up in this seat, and the others clockwise from it."""
    for entry in range(run.players):
        run.entry_at[seat] = entry
        seat = 0 if seat + 1 == run.players else seat + 1


@kernel
def read_notes(notes: Notes, view: BaseView) -> None:
    """Copy out the notes of the seat whose view it is. The others' are not its to know."""
    copy_record(notes, view._private[view.seat].notes)


@kernel
def restart_private(view: BaseView, key: int, seat: int, notes: Notes) -> None:
    """Begin a rollout: every stream starts afresh, and only this seat has notes."""
    reset_private(view, key)
    copy_record(view._private[seat].notes, notes)
