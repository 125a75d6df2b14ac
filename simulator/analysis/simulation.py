"""The result of `simulate`."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from simulator.analysis.display.blocks import Block, Table, figure, sparkline
from simulator.analysis.result import Result, frame_columns, json_fields
from simulator.analysis.statistics.intervals import Estimate, mean_of, rate_of, wilson
from simulator.core.errors import InputError
from simulator.core.wording import counted, ordinal
from simulator.runs.match import Batch, Counts, Match
from simulator.runs.totals import Histogram, Standings, Totals

if TYPE_CHECKING:
    import pandas as pd

MOST_ROWS_KEPT = 20_000_000
"""Games times seats. So many take about 1 GB as a DataFrame."""

QUANTILES = {"p5": 0.05, "median": 0.5, "p95": 0.95, "p99": 0.99}
_SIDES = 2


class Simulation(Result):
    def __init__(
        self, match: Match, seed: int, totals: Totals, rows: Sequence[Batch] | None, partial: bool
    ) -> None:
        self.seed = seed
        self.partial = partial
        self._match = match
        self._totals = totals
        self._rows = rows
        self._standings = Standings.every(match.players)

    def summary(self) -> "pd.DataFrame":
        """One row for each entry of the line-up."""
        from simulator.analysis.frames import tidy

        counts = {"games": self._totals.games, "unfinished": self._totals.unfinished}
        return tidy(
            {"entry": entry, "strategy": strategy.label, **frame_columns(estimates), **counts}
            for entry, (strategy, estimates) in enumerate(
                zip(self._match.lineup, self._by_entry(), strict=True)
            )
        )

    def seats(self) -> "pd.DataFrame":
        """One row for each seat at the table, whoever sat in it."""
        from simulator.analysis.frames import tidy

        return tidy(
            {"seat": seat, **frame_columns(row)} for seat, row in enumerate(self._by_seat())
        )

    @cached_property
    def games(self) -> "pd.DataFrame":
        """One row for each game and seat."""
        from simulator.analysis.frames import games_frame

        if self._rows is None:
            raise InputError(
                f"this run kept only its totals: single games are kept up to {MOST_ROWS_KEPT:,} "
                "rows (games times seats), and not with keep_games=False"
            )
        return games_frame(self._match, self._rows)

    def _estimates(
        self, standings: Counts, columns: Mapping[str, Histogram]
    ) -> dict[str, Estimate]:
        return {
            "win_rate": rate_of(self._standings.win, standings),
            "loss_rate": rate_of(self._standings.loss, standings),
            "mean_place": mean_of(self._standings.mean_place, standings),
        } | {f"mean_{name}": mean_of(each.values, each.counts) for name, each in columns.items()}

    def _by_entry(self) -> list[dict[str, Estimate]]:
        return self._each(self._totals.standings.sum(axis=1), self._totals.by_entry)

    def _by_seat(self) -> list[dict[str, Estimate]]:
        return self._each(self._totals.standings.sum(axis=0), self._totals.by_seat)

    def _each(
        self, standings: Counts, columns: Mapping[str, Sequence[Histogram]]
    ) -> list[dict[str, Estimate]]:
        return [
            self._estimates(counts, {name: parts[index] for name, parts in columns.items()})
            for index, counts in enumerate(standings)
        ]

    def _places(self, entry: int) -> list[Estimate]:
        counts = self._totals.standings[entry].sum(axis=0)
        places = range(1, (_SIDES if self._match.partners else self._match.players) + 1)
        return [rate_of(self._standings.share_of_place(place), counts) for place in places]

    def _means(self) -> dict[str, Estimate]:
        columns = {name: self._totals.by_game[name] for name in self._match.game.game_columns}
        return {name: mean_of(each.values, each.counts) for name, each in columns.items()}

    def _sides(self) -> list[list[int]]:
        """The entries of each partnership. Partners have the same results."""
        entries = list(range(self._match.players))
        return [entries[side::_SIDES] for side in range(_SIDES)] if self._match.partners else []

    def to_dict(self) -> dict[str, Any]:
        match, totals, means, by_entry = self._match, self._totals, self._means(), self._by_entry()
        found = {
            "game": match.game.name,
            "rules": match.rules.to_dict(),
            "seed": self.seed,
            "games": totals.games,
            "unfinished": totals.unfinished,
            "partial": self.partial,
            "fixed_seats": match.fixed_seats,
            "players": [self._entry_fields(entry, row) for entry, row in enumerate(by_entry)],
            "seats": [
                {"seat": seat, **json_fields(row)} for seat, row in enumerate(self._by_seat())
            ],
            "means": {name: estimate.value for name, estimate in means.items()},
            "means_ci": {name: [estimate.low, estimate.high] for name, estimate in means.items()},
            "quantiles": {
                name: _quantiles(totals.by_game[name])
                for name, column in match.game.game_columns.items()
                if column.distribution
            },
        }
        if sides := self._sides():
            found["sides"] = [{"entries": side, **json_fields(by_entry[side[0]])} for side in sides]
        return found

    def _entry_fields(self, entry: int, estimates: dict[str, Estimate]) -> dict[str, Any]:
        places = self._places(entry)
        fields = {
            "strategy": self._match.lineup[entry].label,
            **json_fields(estimates),
            "places": [place.value for place in places],
            "places_ci": [[place.low, place.high] for place in places],
        }
        for name, parts in self._totals.by_entry.items():
            fields[f"{name}_quantiles"] = _quantiles(parts[entry])
        for name, tally in self._match.game.tallies.items():
            counts = self._totals.tallies[name][entry].tolist()
            fields[name] = {"low": tally.low, "width": tally.width, "counts": counts}
        return fields

    def _blocks(self) -> Sequence[Block]:
        match, totals = self._match, self._totals
        labels = [strategy.label for strategy in match.lineup]
        unfinished = figure(wilson(totals.unfinished, totals.games), percent=True)
        blocks: list[Block] = [
            f"{match.game.title}, {match.rules.label} rules, {match.players} players: "
            f"{counted(totals.games, 'game')}{' (PARTIAL)' * self.partial}, seed {self.seed}",
            self._results_table("Strategies", "Strategy", labels, self._by_entry()),
        ]
        if sides := self._sides():
            names = [" & ".join(labels[entry] for entry in side) for side in sides]
            blocks.append(self._results_table("Sides", "Side", names, self._by_entry()[:_SIDES]))
        elif match.players > _SIDES:
            blocks.append(self._places_table(labels))
        seats = [str(seat) for seat in range(match.players)]
        blocks.append(self._results_table("Seats", "Seat", seats, self._by_seat()))
        blocks += self._distribution_tables(labels)
        blocks += [
            self._games_table(),
            f"Unfinished games: {totals.unfinished:,}, or {unfinished}. Intervals are 95%.",
        ]
        return blocks

    def _results_table(
        self, title: str, heading: str, names: Sequence[str], rows: Sequence[dict[str, Estimate]]
    ) -> Table:
        extra = [
            f"Mean {column.label.lower()}" for column in self._match.game.seat_columns.values()
        ]
        cells = [
            [name, *(figure(each, percent=key.endswith("_rate")) for key, each in row.items())]
            for name, row in zip(names, rows, strict=True)
        ]
        return Table(title, [heading, "Wins", "Loses", "Mean place", *extra], cells)

    def _places_table(self, labels: Sequence[str]) -> Table:
        places = [self._places(entry) for entry in range(len(labels))]
        widest = max((each.high - each.low) / 2 for row in places for each in row)
        rows = [
            [label, *(f"{each.value:.1%}" for each in row)]
            for label, row in zip(labels, places, strict=True)
        ]
        header = ["Strategy", *(ordinal(place + 1) for place in range(len(labels)))]
        return Table(f"Places (each within ± {100 * widest:.2g} points)", header, rows)

    def _distribution_tables(self, labels: Sequence[str]) -> Iterator[Table]:
        game = self._match.game
        for name, column in game.seat_columns.items():
            yield _spread_table(column.label, labels, self._totals.by_entry[name], 0, 1)
        for name, tally in game.tallies.items():
            parts = [Histogram(0, counts) for counts in self._totals.tallies[name]]
            yield _spread_table(tally.label, labels, parts, tally.low, tally.width)

    def _games_table(self) -> Table:
        rows = []
        for name, mean in self._means().items():
            column, each = self._match.game.game_columns[name], self._totals.by_game[name]
            spread = [f"{value:,.0f}" for value in _quantiles(each).values()]
            spread.append(sparkline(each, each.quantile(0), each.quantile(QUANTILES["p99"])))
            shown = spread if column.distribution else [""] * len(spread)
            rows.append([column.label, figure(mean), *shown])
        return Table("In a game", ["", "Mean", "5%", "Median", "95%", "99%", "Spread"], rows)


def _quantiles(histogram: Histogram) -> dict[str, float]:
    return {name: histogram.quantile(share) for name, share in QUANTILES.items()}


def _spread_table(
    title: str, labels: Sequence[str], parts: Sequence[Histogram], low: int, width: int
) -> Table:
    """Quantiles and small histograms on one scale. Value `i` stands for `low + i * width`."""
    pooled = sum(parts[1:], parts[0])
    first, last = pooled.quantile(0.001), pooled.quantile(0.999)
    rows = [
        [label, *(f"{low + value * width:,.0f}" for value in _quantiles(part).values())]
        + [sparkline(part, first, last)]
        for label, part in zip(labels, parts, strict=True)
    ]
    scale = f"{low + first * width:,.0f} to {low + last * width:,.0f}"
    title = title if width == 1 else f"{title} (rounded down to {width}s)"
    return Table(title, ["Strategy", "5%", "Median", "95%", "99%", scale], rows)
