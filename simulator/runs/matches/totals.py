"""What is kept of a match's games: whole-number counts, in memory that does not grow with them.

Counts add up exactly, so totals do not depend on chunks, threads or machines.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulator.core.engine.base_table import Standing, mean_place, share
from simulator.core.jit import Rows
from simulator.runs.matches.match import Batch, Counts, Summable

Floats = NDArray[np.float64]

_FLAGS = 2
_STANDING_FIELDS = tuple(Standing.__annotations__)


@dataclass(frozen=True)
class Histogram:
    """How often each whole number came up: `counts[i]` is for `low + i`."""

    low: int
    counts: Counts

    @classmethod
    def of(cls, values: NDArray[Any]) -> "Histogram":
        wide = values.astype(np.intp)
        low = int(wide.min()) if len(wide) else 0
        wide -= low
        return cls(low, np.bincount(wide))

    @property
    def values(self) -> Counts:
        return np.arange(self.low, self.low + len(self.counts))

    def __add__(self, other: "Histogram") -> "Histogram":
        parts = [part for part in (self, other) if len(part.counts)] or [self]
        low = min(part.low for part in parts)
        counts = np.zeros(max(part.low + len(part.counts) for part in parts) - low, np.int64)
        for part in parts:
            counts[part.low - low :][: len(part.counts)] += part.counts
        return Histogram(low, counts)

    def quantile(self, share: float) -> float:
        """The least value that at least this share of the counts do not exceed."""
        if not len(self.counts):
            return math.nan
        running = self.counts.cumsum()
        return self.low + int(np.searchsorted(running, share * running[-1]))


class Standings(NamedTuple):
    """How seats ended, as arrays of one shape. Sides that tie share what they tie for."""

    place: NDArray[Any]
    tied: NDArray[Any]
    won: NDArray[Any]
    lost: NDArray[Any]

    @classmethod
    def of(cls, seats: Rows) -> "Standings":
        return cls(*(seats[name] for name in cls._fields))

    @classmethod
    def every(cls, players: int) -> "Standings":
        """Each possible standing, in the order of the last axis of `Totals.standings`."""
        place, tied, won, lost = np.indices((players, players, _FLAGS, _FLAGS)).reshape(4, -1)
        return cls(place + 1, tied + 1, won, lost)

    def position(self, players: int) -> NDArray[Any]:
        """Where each of these lies in `every`."""
        ranking = (self.place.astype(np.int16) - 1) * players + self.tied - 1
        index: NDArray[Any] = (ranking * _FLAGS + self.won) * _FLAGS + self.lost
        return index

    @property
    def win(self) -> Floats:
        return np.asarray(share(self.won.astype(float), self.tied))

    @property
    def loss(self) -> Floats:
        return np.asarray(share(self.lost.astype(float), self.tied))

    @property
    def mean_place(self) -> Floats:
        return np.asarray(mean_place(self.place.astype(float), self.tied))

    def share_of_place(self, place: int) -> Floats:
        shares_it = (self.place <= place) & (place < self.place + self.tied)
        return np.asarray(share(shares_it.astype(float), self.tied))


@dataclass(frozen=True)
class Totals(Summable):
    games: int
    standings: Counts
    """By entry, then by seat, then as `Standings.every`."""

    by_game: Mapping[str, Histogram]
    """For each game column, and for `finished`."""

    by_entry: Mapping[str, Sequence[Histogram]]
    """For each seat column, a histogram an entry."""

    by_seat: Mapping[str, Sequence[Histogram]]
    tallies: Mapping[str, Counts]

    @classmethod
    def of(cls, batch: Batch) -> "Totals":
        games, seats = batch.games, batch.seats
        everyone = range(seats.shape[1])
        columns = [name for name in seats.dtype.names or () if name not in _STANDING_FIELDS]
        return cls(
            len(games),
            _count_standings(seats),
            {name: Histogram.of(games[name]) for name in games.dtype.names or ()},
            {
                name: [Histogram.of(seats[name][seats["entry"] == entry]) for entry in everyone]
                for name in columns
            },
            {name: [Histogram.of(seats[name][:, seat]) for seat in everyone] for name in columns},
            batch.tallies,
        )

    @property
    def unfinished(self) -> int:
        finished = self.by_game["finished"]
        return self.games - int(finished.counts @ finished.values)


def _count_standings(seats: Rows) -> Counts:
    players = seats.shape[1]
    kinds = players * players * _FLAGS * _FLAGS
    cells = Standings.of(seats).position(players) + seats["entry"].astype(np.int16) * kinds
    by_seat = [np.bincount(cells[:, seat], minlength=players * kinds) for seat in range(players)]
    return np.stack([counts.reshape(players, kinds) for counts in by_seat], axis=1)
