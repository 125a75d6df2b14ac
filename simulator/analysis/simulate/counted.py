"""What `counts=` and `by=` keep of the games, and the estimates, tables and pictures of it.

Everything here is by entry. An entry has one seat in each game, and games are independent, so its
seats are independent too. The seats of two entries are not, and are never pooled.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulator.analysis.display import charts
from simulator.analysis.display.blocks import Axes, Block, Picture, Table
from simulator.analysis.display.figures import bin_width, figure, sparkline
from simulator.analysis.shared.metrics import STANDINGS, Metric
from simulator.analysis.shared.outcomes import Figures, Outcomes, histogram_mean, quantiles
from simulator.analysis.shared.result import frame_columns, json_fields
from simulator.analysis.statistics.intervals import UNKNOWN
from simulator.core.contract.game import Game
from simulator.core.notation.errors import InputError, match_name
from simulator.runs.matches.match import Batch, added
from simulator.runs.matches.totals import Histogram, Standings

MOST_VALUES = 10_000
"""That the results are split into."""

_MOST_DENSE_CELLS = 1 << 20
_MOST_GROUPS = 12
"""People are shown at most about so many values. Beyond that, neighbours are grouped."""

_TAIL = 0.01


def find_column(game: Game, typed: object, counters: Iterable[str]) -> str:
    """One of those of `run.games` by which the results can be split."""
    names = list(typed) if isinstance(typed, list | tuple) else str(typed).split(",")
    if len(names) != 1:
        raise InputError(
            f"the results are split by one column, not {len(names)}; for several, use "
            "simulator.mean_by(run.games, 'win', by=[...]) in Python"
        )
    own = ["seat", *game.seat_columns, "finished", *game.game_columns]
    return match_name(str(names[0]), [*counters, *own], "column to split by")


@dataclass(frozen=True)
class Split:
    column: str
    seats: Counter[tuple[int, int, int]]
    """By the column's value, the entry, and the standing's place in `Standings.every`."""

    @classmethod
    def of(cls, batch: Batch, column: str) -> "Split":
        players = batch.seats.shape[1]
        kinds = len(Standings.every(players).place)
        values = _values(batch, column).astype(np.int64)
        low = int(values.min(initial=0))
        cells = ((values - low) * players + batch.seats["entry"]) * kinds
        cells = (cells + Standings.of(batch.seats).position(players)).ravel()
        if cells.max(initial=0) < _MOST_DENSE_CELLS:
            dense = np.bincount(cells)
            found, seats = dense.nonzero()[0], dense[dense > 0]
        else:
            found, seats = np.unique(cells, return_counts=True)
        parts = found // (players * kinds) + low, found // kinds % players, found % kinds
        keys = zip(*(part.tolist() for part in parts), strict=True)
        return cls(column, Counter(dict(zip(keys, seats.tolist(), strict=True))))

    @property
    def values(self) -> list[int]:
        return sorted({value for value, _, _ in self.seats})

    def __add__(self, other: "Split") -> "Split":
        total = Split(self.column, self.seats + other.seats)
        if len(total.values) > MOST_VALUES:
            raise InputError(
                f"{self.column} has more than {MOST_VALUES:,} values, which is the limit for "
                "splitting results; count something coarser, as by dividing it by 10"
            )
        return total


def _values(batch: Batch, column: str) -> NDArray[Any]:
    """By game and seat, or what broadcasts to that."""
    if column in batch.counts:
        return batch.counts[column]
    if column == "seat":
        return np.arange(batch.seats.shape[1])
    if column in (batch.seats.dtype.names or ()):
        return batch.seats[column]
    return batch.games[column][:, None]


@dataclass(frozen=True)
class Counted:
    counts: Mapping[str, Sequence[Histogram]]
    """For each counter, a histogram an entry."""

    split: Split | None

    @classmethod
    def of(cls, batch: Batch, by: str | None) -> "Counted":
        counts = {
            name: _by_entry(each, batch.seats["entry"]) for name, each in batch.counts.items()
        }
        return cls(counts, Split.of(batch, by) if by else None)

    def __add__(self, other: "Counted") -> "Counted":
        split = self.split and other.split and self.split + other.split
        return Counted(added(self.counts, other.counts), split)


def _by_entry(values: NDArray[Any], entries: NDArray[Any]) -> list[Histogram]:
    players = entries.shape[1]
    if not values.size:
        return [Histogram.of(values.ravel())] * players
    low, high = int(values.min()), int(values.max())
    cells = ((values - low) * players + entries).ravel()
    counts = np.bincount(cells, minlength=(high - low + 1) * players)
    return [Histogram(low, counts[entry::players]) for entry in range(players)]


class Cell(NamedTuple):
    """An entry's seats that had some value."""

    entry: int
    value: int
    seats: int
    figures: Figures


class CountFindings(NamedTuple):
    found: Outcomes
    counted: Counted
    names: Sequence[str]
    """Of the entries, each different."""

    note: str

    def count_rows(self, fields: Callable[[Figures], Any] = frame_columns) -> list[dict[str, Any]]:
        return [
            {"counter": name, **self._entry(entry), **fields({"mean": histogram_mean(part)})}
            | quantiles(part)
            for name, parts in self.counted.counts.items()
            for entry, part in enumerate(parts)
        ]

    def split_rows(
        self, split: Split, fields: Callable[[Figures], Any] = frame_columns
    ) -> list[dict[str, Any]]:
        return [
            {**self._entry(entry), "value": value, "seats": seats, **fields(figures)}
            for entry, value, seats, figures in self._cells(split, int)
        ]

    def to_dict(self) -> dict[str, Any]:
        data: dict[str, Any] = {}
        if self.counted.counts:
            data["counts"] = self.count_rows(json_fields)
        if notes := self._blind_spots():
            data["count_notes"] = notes
        if split := self.counted.split:
            data |= {"by_column": split.column, "by": self.split_rows(split, json_fields)}
        return data

    def blocks(self) -> Iterator[Block]:
        if self.counted.counts:
            yield self._counts_table()
            yield from self._blind_spots().values()
        if (split := self.counted.split) and split.seats:
            cells, labels = self._grouped(split)
            rows = [
                [self.names[entry], labels[value], f"{seats:,}"]
                + [figure(figures[each.name], percent=each.is_rate) for each in STANDINGS]
                for entry, value, seats, figures in cells
            ]
            header = ["Strategy", split.column, "Seats", *(each.label for each in STANDINGS)]
            yield Table(f"By {split.column}", header, rows, labels=2)

    def pictures(self) -> Iterator[Picture]:
        if split := self.counted.split:
            yield Picture(f"Win rate by {split.column}", partial(self.plot_split, split=split))
        for name in self.counted.counts:
            yield Picture(f"The spread of {name}", partial(self.plot_count, counter=name))

    def plot_split(self, ax: "Axes | None", split: Split, metric: str = "win_rate") -> "Axes":
        by_name = {each.name: each for each in STANDINGS}
        chosen: Metric = by_name[match_name(metric, by_name, "metric")]
        cells, labels = self._grouped(split)
        known = {(cell.entry, cell.value): cell.figures[chosen.name] for cell in cells}
        lines = {
            name: [known.get((entry, value), UNKNOWN) for value in labels]
            for entry, name in enumerate(self.names)
            if labels
        }
        title, note = f"{chosen.label} by {split.column}", f"{self.note}, 95% intervals"
        fair, places = self.found.even_share(chosen), list(labels.values()) or [""]
        return charts.curves(ax, title, note, split.column, places, lines, chosen.scale, fair)

    def plot_count(self, ax: "Axes | None", counter: str | None) -> "Axes":
        counts = self.counted.counts
        name = match_name(counter or next(iter(counts), ""), counts, "counter")
        parts = dict(zip(self.names, counts[name], strict=True))
        title = f"{name}, for one seat in one game"
        return charts.distributions(ax, title, self.note, name, parts)

    def _counts_table(self) -> Table:
        rows = []
        for name, parts in self.counted.counts.items():
            pooled = sum(parts[1:], parts[0])
            ends = pooled.quantile(0), pooled.quantile(0.999)
            for label, part in zip(self.names, parts, strict=True):
                spread = [f"{value:,.0f}".replace("nan", "–") for value in quantiles(part).values()]
                mean = figure(histogram_mean(part))
                rows.append([name, label, mean, *spread[:3], sparkline(part, *ends)])
        header = ["Counter", "Strategy", "Mean", "5%", "Median", "95%", "Spread"]
        return Table("Counters, for one seat in one game", header, rows, labels=2)

    def _blind_spots(self) -> dict[str, str]:
        """By counter that never counted anything, what it was not shown."""
        match, notes = self.found.match, {}
        game, idle = match.game, match.game.idle_decisions(match.rules)
        for each in match.counters if self.found.totals.games else ():
            parts = self.counted.counts[each.name]
            is_zero = not any(part.values[part.counts > 0].any() for part in parts)
            is_asked = each.decision in game.decisions and each.decision not in idle
            step = game.decisions[each.decision].forced_step if is_asked else ""
            if is_zero and step and not each.forced:
                notes[each.name] = (
                    f"{each.name} is always 0, but it did not see forced steps, such as "
                    f"{step}. To count those too, write "
                    f'@{game.name}.counter("{each.decision}", forced=True).'
                )
        return notes

    def _entry(self, entry: int) -> dict[str, Any]:
        return {"entry": entry, "strategy": self.found.labels[entry]}

    def _cells(self, split: Split, group: Callable[[int], int]) -> list[Cell]:
        kinds = len(Standings.every(self.found.match.players).place)
        standings: dict[tuple[int, int], Any] = defaultdict(lambda: np.zeros(kinds, np.int64))
        for (value, entry, standing), seats in split.seats.items():
            standings[entry, group(value)][standing] += seats
        return [
            Cell(*key, int(standings[key].sum()), self.found.figures_of(standings[key]))
            for key in sorted(standings)
        ]

    def _grouped(self, split: Split) -> tuple[list[Cell], dict[int, str]]:
        """Few enough cells to show, and a label for each of their values, in order."""
        if len(split.values) <= _MOST_GROUPS:
            return self._cells(split, int), {value: f"{value:,}" for value in split.values}
        values, seats = [value for value, _, _ in split.seats], list(split.seats.values())
        low, high = np.quantile(values, [_TAIL, 1 - _TAIL], weights=seats, method="inverted_cdf")
        width = bin_width(high - low + 1, _MOST_GROUPS)

        def group(value: int) -> int:
            return int(min(max(value, low), high)) // width

        members = defaultdict(list)
        for value in split.values:
            members[group(value)].append(value)
        labels = {
            key: f"{each[0]:,}" + (f" to {each[-1]:,}" if len(each) > 1 else "")
            for key, each in members.items()
        }
        return self._cells(split, group), labels
