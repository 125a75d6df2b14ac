"""What tables of players did under some rule sets, as whole numbers that each deal gives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from simulator.analysis.shared.metrics import COMEBACK, WIN_RATE, Metric
from simulator.analysis.statistics.intervals import Estimate, Z
from simulator.analysis.statistics.moments import Integers, Means, Moments, by_deal
from simulator.analysis.variants.measures import (
    LONGEST,
    MINUTES,
    SEAT_ADVANTAGE,
    SEAT_RATES,
    STALEMATES,
    TAIL,
    Measure,
    shares_of_hands,
    table_measures,
)
from simulator.core.contract.game import Game, Pace
from simulator.core.jit import Rows
from simulator.runs.matches.match import Batch, Match, Summable
from simulator.runs.matches.totals import Floats, Histogram, Totals

_TICKS_A_SECOND = 10


def edge(
    batch: Batch, sides: int, rate: Metric = WIN_RATE, chosen: Integers | None = None
) -> Integers:
    """How far seat 0, or the chosen seats, did better than the table's average, in `edge_unit`s.

    In an unfinished game, those who stand first share the win, and those who stand last the loss.
    """
    players, seats = batch.seats.shape[1], batch.seats
    if not batch.games["finished"].all():
        seats = seats.copy()
        seats["won"], seats["lost"] = seats["place"] == 1, seats["place"] + seats["tied"] > sides
    values = rate.whole(seats, players)
    own = values[:, 0] if chosen is None else values.take(chosen)
    edges: Integers = rate.better * (players * own - by_deal(values.ravel(), players))
    return edges


def has_winner(batch: Batch) -> Integers:
    if (finished := batch.games["finished"]).all():
        return np.asarray(finished)
    return np.asarray(batch.seats["won"].any(axis=1))


def edge_unit(players: int) -> int:
    return WIN_RATE.unit(players) * players


def lengths_of(column: str, batches: Sequence[Batch]) -> list[Histogram]:
    """Of the finished games: the length of any other is just the cap."""
    return [Histogram.of(batch.games[column][batch.games["finished"]]) for batch in batches]


class Reckoning(NamedTuple):
    """What settles a table's measures, beside its games."""

    game: Game
    pace: Pace
    seats: tuple[str, ...] = ()
    """The labels of a table of one's own, as they were given: the last one fills it."""

    @property
    def measures(self) -> list[Measure]:
        return table_measures(self.game, self.seats)

    def ticks(self, columns: Mapping[str, Any] | Rows) -> Any:
        """How long games take, given their columns."""
        turn, deal = (np.int64(round(each * _TICKS_A_SECOND)) for each in self.pace)
        deals = columns[self.game.deals] if self.game.deals else 1
        return turn * columns[self.game.length] + deal * deals

    def of_seats(self, batch: Batch) -> dict[str, tuple[Integers, Integers]]:
        """As `_ratios`. Those that fill the table count as one."""
        players, found = batch.seats.shape[1], {}
        given = batch.seats["entry"].clip(max=len(self.seats) - 1)
        for rate in SEAT_RATES if self.seats else ():
            values = rate.whole(batch.seats, players)
            for index in range(len(self.seats)):
                own = given == index
                found[f"{rate.name}[{index}]"] = (values * own).sum(axis=1), own.sum(axis=1)
        return found


def _ratios(
    reckoning: Reckoning, match: Match, tail_start: int, batch: Batch
) -> dict[str, tuple[Integers, Integers]]:
    """By measure and game: what is counted, and out of what.

    Counts are of the finished games, as those of any other grow with the limit. The tail's error
    is that of the lengths' excess over any point near its start.
    """
    game, games, won = match.game, batch.games, has_winner(batch)
    finished = games["finished"]
    ratios = {name: (games[name] * finished, finished) for name in game.game_columns}
    for name, column in shares_of_hands(game).items():
        ratios[f"{name}_share"] = ratios[name][0], ratios[column.share_of][0]
    every = np.ones_like(finished)
    counts = every & bool(game.comebacks.half_way(match.rules))
    for flag in game.comebacks.reached.keys() & (games.dtype.names or ()):
        counts &= games[flag] > 0
    return {
        **ratios,
        **reckoning.of_seats(batch),
        MINUTES: (reckoning.ticks(games) * finished, finished),
        LONGEST: ((ratios[game.length][0] - tail_start).clip(0), finished),
        SEAT_ADVANTAGE: (edge(batch, match.sides) * won, every),
        COMEBACK: (games[COMEBACK] * counts, counts),
    }


def tail_mean(lengths: Histogram) -> float:
    """The mean length of the longest games."""
    if not lengths.counts.any():
        return 0.0
    start = lengths.quantile(1 - TAIL)
    beyond = (lengths.values - start).clip(0) @ lengths.counts
    return float(start + beyond / (TAIL * lengths.counts.sum()))


@dataclass(frozen=True)
class Tables(Summable):
    """What tables of equals did under each rule set, on the same deals."""

    totals: Sequence[Totals]
    lengths: Mapping[str, Sequence[Histogram]]
    """For each measure of length, that of the finished games under each rule set."""

    moments: Moments
    """What is counted, by measure and then by rule set; then, likewise, what it is out of."""

    undecided: Integers
    """By rule set, the games that nobody won."""

    @classmethod
    def of(
        cls,
        reckoning: Reckoning,
        matches: Sequence[Match],
        tail_starts: Sequence[int],
        own_limits: Sequence[int],
        batches: Sequence[Batch],
    ) -> "Tables":
        """`own_limits` says, by rule set, which batch was played to that rule set's own limit."""
        game, played = matches[0].game, batches[: len(tail_starts)]
        ratios = list(map(partial(_ratios, reckoning), matches, tail_starts, played))
        for own, index in zip(ratios, own_limits, strict=True):
            stopped = ~batches[index].games["finished"]
            own[STALEMATES] = stopped, np.ones_like(stopped)
        names = [measure.name for measure in reckoning.measures]
        rows = [own[name][side] for side in (0, 1) for name in names for own in ratios]
        columns = game.game_columns.items()
        return cls(
            [Totals.of(batch) for batch in played],
            {name: lengths_of(name, played) for name, each in columns if each.distribution},
            Moments.of(np.array(rows, np.int64)),
            np.array([np.count_nonzero(~has_winner(batch)) for batch in played]),
        )

    def means(self, reckoning: Reckoning, players: int) -> Means:
        game, measures = reckoning.game, [each for each in reckoning.measures for _ in self.totals]
        names = np.array([each.name for each in measures])
        in_tail, is_count = names == LONGEST, [not each.scale.percent for each in measures]
        kinds = [in_tail, names == SEAT_ADVANTAGE, names == MINUTES, np.char.endswith(names, "]")]
        units = [TAIL, edge_unit(players), 60 * _TICKS_A_SECOND, WIN_RATE.unit(players)]
        means = self._divided(np.select(kinds, units, 1))
        lengths = self.lengths[game.length]
        means.values[in_tail] = [tail_mean(each) for each in lengths]
        # A game that went otherwise would move a count by about as much as counts vary.
        steps = np.where(is_count, means.errors * np.sqrt(means.deals), 1).clip(1)
        beyond = means.values[in_tail] - [each.quantile(1 - TAIL) for each in lengths]
        steps[in_tail] = np.fmax(beyond, 1) / TAIL
        slack = (Z * steps / means.deals.clip(1)) ** 2
        # Only the longest games tell how the tail varies, so they alone are degrees of freedom.
        means.deals[in_tail] = np.ceil(TAIL * means.deals[in_tail])
        return replace(means, slack=slack)

    def _divided(self, units: Floats) -> Means:
        """Each count over what it is out of, by the delta method."""
        means = self.moments.means(np.append(units, np.ones_like(units)), 0)
        out_of = np.split(self.moments.sums, 2)[1].astype(float)
        shares = out_of.clip(1) / max(self.moments.deals, 1)
        ratios = np.split(means.values, 2)[0] / shares
        found = means.combined(np.hstack([np.diag(1 / shares), np.diag(-ratios / shares)]))
        found.values[:], found.deals[:] = ratios, out_of.clip(max=self.moments.deals)
        return found

    def stand_as_first(self) -> list[bool]:
        """By rule set, whether every game was as long as under the first."""
        squares = self.moments.products
        return [
            bool(self.moments.deals and squares[0, 0] + squares[at, at] == 2 * squares[0, at])
            for at in range(len(self.totals))
        ]

    def leeways(self, reckoning: Reckoning) -> dict[str, "Leeway"]:
        """By measure, what the unfinished games leave open."""
        game = reckoning.game
        none, deals = np.zeros(len(self.totals)), max(self.moments.deals, 1)
        stopped: dict[str, list[Any]] = {
            name: [each.by_game[name].counts @ each.by_game[name].values for each in self.totals]
            for name, column in game.game_columns.items()
            if not column.share_of
        }
        stopped[LONGEST] = [tail_mean(each.by_game[game.length]) for each in self.totals]
        stopped[MINUTES] = reckoning.ticks({name: np.array(each) for name, each in stopped.items()})
        is_cut = [each.unfinished > 0 for each in self.totals]
        found = {name: Leeway(none, np.array(each), is_cut) for name, each in stopped.items()}
        of_seats = [each.name for each in reckoning.measures if each.name.endswith("]")]
        rates = (COMEBACK, SEAT_ADVANTAGE, *of_seats)
        return found | dict.fromkeys(rates, Leeway(self.undecided / deals))


class Leeway(NamedTuple):
    """What the games that reached the limit do to a measure. Each field is by rule set."""

    open_share: Floats
    """Of a rate, the share of the games in which it was not settled."""

    as_stopped: Floats | None = None
    """Of a count, what it comes to with the unfinished games as they stood."""

    is_cut: Sequence[bool] = ()

    def may_explain(self, change: Estimate, index: int) -> bool:
        """Whether a clear change from the first rule set could come from the limit alone."""
        if self.as_stopped is not None and (self.is_cut[0] or self.is_cut[index]):
            return bool(np.sign(self.as_stopped[index] - self.as_stopped[0]) != change.sign)
        return bool(min(abs(change.low), abs(change.high)) < self.open_share[[0, index]].max())
