"""A line-up under some rules, and the rows of results that playing it gives."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any, ClassVar, NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from simulator.core.contract.game import Game
from simulator.core.jit import Rows, dtype_of, new_rows
from simulator.core.notation.errors import InputError
from simulator.core.notation.value_types import whole_number
from simulator.core.rules.schema import STANDARD, RuleSet
from simulator.policies.policy import Policy, Strategy
from simulator.policies.strategy_specs import parse_strategies

_SAFE_TO_ADD = 1 << 62
Counts = NDArray[np.int64]
PARTNERSHIPS = 2
T = TypeVar("T")


class Summable:
    """A dataclass that adds up field by field, but for those that are `fixed`."""

    fixed: ClassVar[tuple[str, ...]] = ()

    def __add__(self, other: Self) -> Self:
        counts = {name: own for name, own in vars(self).items() if name not in self.fixed}
        return type(self)(**vars(self) | added(counts, vars(other)))


def added(left: Any, right: Any) -> Any:
    """Dicts and lists add up item by item. Arrays turn to Python's integers before overflowing."""
    if isinstance(left, Mapping):
        return {name: added(own, right[name]) for name, own in left.items()}
    if isinstance(left, list):
        return [added(*pair) for pair in zip(left, right, strict=True)]
    if isinstance(left, np.ndarray):
        fits = max(abs(left).max(initial=0), abs(right).max(initial=0)) < _SAFE_TO_ADD
        return left + right if fits else left.astype(object) + right.astype(object)
    return left + right


@dataclass(frozen=True, eq=False)
class Match:
    """With a seed, this settles every game: game N is the same wherever and whenever it is played.

    Matches with the same seed, rules and table size meet the same deals.
    """

    game: Game
    rules: RuleSet
    lineup: tuple[Strategy, ...]

    fixed_seats: bool = False
    """Entry i sits in seat i. Otherwise each deal's seating is drawn at random."""

    rotate: bool = False
    """Each deal is played once for each seat, with everyone moved on by one seat each time."""

    counters: tuple[Policy, ...] = ()
    """They watch the games, and change none."""
    features: tuple[Policy, ...] = ()
    """The user's own, of the decision that is recorded."""

    def __post_init__(self) -> None:
        self.game.schema.check(self.rules, self.players)
        for policy in self.policies():
            policy.check(self.game)

    @property
    def players(self) -> int:
        return len(self.lineup)

    @property
    def games_a_deal(self) -> int:
        return self.players if self.rotate else 1

    def games_of(self, deals: range) -> range:
        """The numbers of the games that are played on these deals."""
        return range(deals.start * self.games_a_deal, deals.stop * self.games_a_deal)

    @property
    def partners(self) -> bool:
        return self.game.has_partners(self.rules)

    @property
    def sides(self) -> int:
        return PARTNERSHIPS if self.partners else self.players

    @property
    def opponents(self) -> tuple[Strategy, ...]:
        """Of the first entry."""
        return self.lineup[1 :: PARTNERSHIPS if self.partners else 1]

    def blank_batch(self, games: range = range(0)) -> "Batch":
        """Zeroed rows for these games."""
        tallies = {
            name: np.zeros((self.players, tally_bins(self.game, name)), np.int64)
            for name in self.game.tallies
        }
        game_rows = new_rows(self.game.game_row, len(games))
        seat_rows = new_rows(self.game.seat_row, len(games), self.players)
        counts = {each.name: np.zeros(seat_rows.shape, np.int32) for each in self.counters}
        return Batch(games.start, game_rows, seat_rows, tallies, counts)

    def policies(self) -> list[Policy]:
        """Each policy that plays, once, with those of searchers' rollouts; then the watchers."""
        return [*dict.fromkeys(_policies(self.lineup)), *self.counters, *self.features]

    def options(self) -> list[str]:
        """The command-line options that name this match."""
        rules = self.game.schema.spec(self.rules)
        words = [] if rules == STANDARD else ["--rules", rules]
        for strategy in self.lineup:
            words += ["--seat", strategy.label]
        return (
            words
            + (["--fixed-seats"] if self.fixed_seats else [])
            + (["--rotate"] if self.rotate else [])
        )


def tally_bins(game: Game, name: str) -> int:
    table: type = game.table
    return int(dtype_of(table)["tallies"][name].shape[1])


def _policies(strategies: Sequence[Strategy]) -> Iterator[Policy]:
    for strategy in strategies:
        for choice in strategy.all_choices():
            yield choice.policy
            yield from _policies(list(choice.strategies.values()))


def table_size(game: Game, rules: RuleSet, players: object, entries: int) -> int:
    """The size that was asked for or else, where the rules allow, a seat for each entry."""
    if players is None:
        return max(entries, game.table_sizes(rules)[0])
    size = whole_number(players)
    if size is None:
        raise InputError(f"players must be a whole number, not {players!r}")
    game.schema.check(rules, size)
    if size < entries:
        raise InputError(f"{entries} strategies do not fit a table of {size} players")
    return size


def line_up(
    game: Game, rules: RuleSet, seats: str | Sequence[str] | None, players: int | None
) -> tuple[Strategy, ...]:
    strategies = parse_strategies(game, seats or game.default_lineup)
    return filled(strategies, table_size(game, rules, players, len(strategies)))


def filled(strategies: Sequence[T], players: int) -> tuple[T, ...]:
    """A line-up in which the last one fills the rest of the table."""
    return (*strategies, *[*strategies[-1:]] * (players - len(strategies)))


class Batch(NamedTuple):
    """The results of consecutive games of one match."""

    first: int
    games: Rows
    seats: Rows
    """By game, then by seat."""

    tallies: Mapping[str, Counts]
    """Each by entry, then by bin."""

    counts: Mapping[str, NDArray[np.int32]] = {}
    """For each counter, by game and then by seat."""


def joined_batches(parts: Sequence[Batch]) -> Batch:
    """Those of consecutive games, as one."""
    if len(parts) == 1:
        return parts[0]
    return Batch(
        parts[0].first,
        np.concatenate([each.games for each in parts]),
        np.concatenate([each.seats for each in parts]),
        reduce(added, [each.tallies for each in parts]),
        {name: np.concatenate([each.counts[name] for each in parts]) for name in parts[0].counts},
    )
