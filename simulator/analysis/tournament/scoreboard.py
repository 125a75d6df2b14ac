"""Who sits with whom in a tournament, and what is kept of its games."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from simulator.analysis.shared.metrics import Metric, still_playing
from simulator.analysis.shared.paired import count_unfinished, stacked
from simulator.analysis.statistics.intervals import ALPHA, UNKNOWN, Estimate
from simulator.analysis.statistics.moments import Integers, Means, Moments, by_deal
from simulator.core.jit import Rows
from simulator.core.notation.errors import InputError
from simulator.runs.matches.match import Batch, Summable
from simulator.runs.matches.totals import Floats

MOST_ENTRANTS = 60
MOST_TABLES = 2000
_AHEAD = 2  # points for finishing ahead of another, so that a tie's one point is whole


@dataclass(frozen=True)
class Schedule:
    """Tables at which every entrant plays equally often, and meets every other equally often."""

    entrants: int
    players: int
    partners: bool

    def __post_init__(self) -> None:
        if not 2 <= self.entrants <= MOST_ENTRANTS:
            raise InputError(
                f"a tournament takes 2 to {MOST_ENTRANTS} strategies, not {self.entrants}"
            )
        count = math.comb(self.entrants, 2 if self.partners else self.players % self.entrants)
        if count > MOST_TABLES:
            raise InputError(
                f"{self.entrants} strategies make {count:,} tables of {self.players}, and the most "
                f"is {MOST_TABLES:,}; enter fewer, or seat fewer at a table"
            )

    @cached_property
    def tables(self) -> list[tuple[int, ...]]:
        """By table, the entrant that each entry is. Too few entrants take several seats each."""
        everyone = range(self.entrants)
        if self.partners:
            return [pair + pair for pair in combinations(everyone, 2)]
        rounds, rest = divmod(self.players, self.entrants)
        return [tuple(everyone) * rounds + others for others in combinations(everyone, rest)]

    @property
    def games_a_deal(self) -> int:
        """That each entrant plays in."""
        return self.players * sum(0 in table for table in self.tables)

    @cached_property
    def games_a_pair(self) -> int:
        """That any two entrants play together on a deal."""
        return self.players * sum(0 in table and 1 in table for table in self.tables)

    @cached_property
    def chairs(self) -> Integers:
        """By entrant, its entries, numbered through all the tables."""
        return np.argsort(self.tables, axis=None, kind="stable").reshape(self.entrants, -1)

    @cached_property
    def pairs(self) -> list[tuple[int, int]]:
        return list(combinations(range(self.entrants), 2))

    @cached_property
    def meetings(self) -> Integers:
        """By pair, and then by meeting, the two chairs."""
        met: dict[tuple[int, int], list[tuple[int, int]]] = {pair: [] for pair in self.pairs}
        for index, table in enumerate(self.tables):
            seated = sorted((who, chair) for chair, who in enumerate(table, index * self.players))
            for (one, chair), (other, other_chair) in combinations(seated, 2):
                if one != other:
                    met[one, other].append((chair, other_chair))
        return np.array(list(met.values()))


@dataclass(frozen=True)
class Scoreboard(Summable):
    fixed = ("schedule",)

    schedule: Schedule
    points: Moments
    """Of each entrant's points against all the others."""

    earned: Moments
    """As `points`, with none for a meeting that an unfinished game left open."""

    metrics: Sequence[Moments]
    by_pair: Integers
    """The sum over deals of the first one's points, and that of their squares."""

    open_by_pair: Integers
    """As `by_pair`, of the meetings that were left open."""

    unfinished: Integers
    """By table."""

    @classmethod
    def of(
        cls, schedule: Schedule, metrics: Sequence[Metric], batches: Sequence[Batch]
    ) -> "Scoreboard":
        rows, players = _by_chair(batches), schedule.players
        places = np.ascontiguousarray(rows["place"])
        gaps = places[schedule.meetings[..., 1]] - places[schedule.meetings[..., 0]]
        ahead = np.sign(gaps) + 1
        won = _by_pair_and_deal(ahead, players)
        lost = _AHEAD * players * schedule.meetings.shape[1] - won
        points = earned = _by_entrant(schedule, won, lost)
        unfinished, left_open = count_unfinished(batches), np.zeros_like(won)
        if unfinished.any():
            playing = np.concatenate([still_playing(batch).T for batch in batches])
            is_open = playing[schedule.meetings[..., 0]] & playing[schedule.meetings[..., 1]]
            left_open = _by_pair_and_deal(is_open, players)
            unearned = _by_pair_and_deal(ahead * is_open, players)
            earned = _by_entrant(schedule, won - unearned, lost - (_AHEAD * left_open - unearned))
        totals = (by_deal(metric.whole(rows, players), players) for metric in metrics)
        return cls(
            schedule,
            points,
            earned,
            [Moments.of(each[schedule.chairs].sum(axis=1)) for each in totals],
            _sums_and_squares(won),
            _sums_and_squares(left_open),
            unfinished,
        )

    @property
    def deals(self) -> int:
        return self.points.deals

    @property
    def _meetings_a_deal(self) -> int:
        return self.schedule.players * int(self.schedule.meetings.shape[1])

    def scores(self, points: Moments) -> Means:
        """The share of the others that each entrant finishes ahead of, by `points` or `earned`."""
        meetings = self._meetings_a_deal * (self.schedule.entrants - 1)
        return points.means(_AHEAD * meetings, 1 / self.schedule.games_a_deal)

    def means(self, metric: Metric, moments: Moments) -> Means:
        seats = self.schedule.players * self.schedule.chairs.shape[1]
        return moments.means(metric.unit(self.schedule.players) * seats, 1 / seats)

    def matrix(self, alpha: float = ALPHA) -> list[list[Estimate]]:
        """How often each entrant finishes ahead of each other one. A tie counts half."""
        everyone, meetings = range(self.schedule.entrants), self._meetings_a_deal
        cells = [[UNKNOWN for _ in everyone] for _ in everyone]
        for (one, other), (total, squares) in zip(self.schedule.pairs, self.by_pair.T, strict=True):
            step = 1 / self.schedule.games_a_pair
            means = self._moments(total, squares).means(_AHEAD * meetings, step)
            found = means.each(alpha)[0].within(0, 1)
            cells[one][other] = found
            cells[other][one] = Estimate(1 - found.value, 1 - found.high, 1 - found.low)
        return cells

    def most_left_open(self, alpha: float) -> Floats:
        """By entrant and opponent, the upper end for the share of their meetings left open."""
        shares = np.zeros((self.schedule.entrants,) * 2)
        for (one, other), sums in zip(self.schedule.pairs, self.open_by_pair.T, strict=True):
            if sums.any():
                (share,) = self._moments(*sums).means(self._meetings_a_deal, 0).each(alpha)
                shares[one, other] = shares[other, one] = share.high
        return shares

    def unfinished_with(self, *entrants: int) -> int:
        """The unfinished games at which all of these sat."""
        stalled = np.flatnonzero(self.unfinished).tolist()
        tables = self.schedule.tables
        return sum(int(self.unfinished[at]) for at in stalled if set(entrants) <= set(tables[at]))

    def _moments(self, total: int, squares: int) -> Moments:
        return Moments(self.deals, np.array([total]), np.array([[squares]]))


def _by_pair_and_deal(values: Integers, players: int) -> Integers:
    """Add up values that are by pair, meeting and game."""
    return by_deal(values.sum(axis=1, dtype=np.int32), players)


def _by_entrant(schedule: Schedule, firsts: Integers, seconds: Integers) -> Moments:
    """Each entrant's points, from those of the first and the second of each pair on each deal."""
    points = np.zeros((schedule.entrants, firsts.shape[1]), np.int64)
    cuts = np.arange(schedule.entrants - 1, 1, -1).cumsum()
    for one, (own, others) in enumerate(
        zip(np.split(firsts, cuts), np.split(seconds, cuts), strict=True)
    ):
        points[one] += own.sum(axis=0)
        points[one + 1 :] += others
    return Moments.of(points)


def _sums_and_squares(values: Integers) -> Integers:
    return np.array([values.sum(axis=1), np.einsum("pd,pd->p", values, values)])


def _by_chair(batches: Sequence[Batch]) -> Rows:
    """The seats' rows by table and entry, and then by game."""
    seats = stacked([batch.seats for batch in batches])
    tables, games, players = seats.shape
    sources = np.empty((tables * players, games), np.intp)
    chairs = seats["entry"] + players * np.arange(tables)[:, None, None]
    sources[chairs, np.arange(games)[:, None]] = np.arange(seats.size).reshape(seats.shape)
    return seats.take(sources)
