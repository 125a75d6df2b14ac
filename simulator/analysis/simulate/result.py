"""The result of `simulate`."""

import operator
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from functools import cached_property, partial, reduce
from typing import TYPE_CHECKING, Any, TypeVar

from simulator.analysis.display import charts
from simulator.analysis.display.blocks import Axes, Block, DataFrame, Picture, Side, distinct
from simulator.analysis.shared.metrics import find_metric
from simulator.analysis.shared.outcomes import (
    Figures,
    Outcomes,
    histogram_rows,
    quantiles,
    simulation_blocks,
)
from simulator.analysis.shared.result import (
    Result,
    Source,
    as_options,
    frame_columns,
    json_fields,
    tidy,
)
from simulator.core.notation.errors import InputError, counted, match_name, ordinal
from simulator.runs.matches.match import PARTNERSHIPS, Batch, Match
from simulator.runs.matches.totals import Histogram, Totals

if TYPE_CHECKING:  # A run imports these only if it counts or records.
    from simulator.analysis.simulate.counted import Counted, CountFindings, Split
    from simulator.analysis.simulate.recorded import Recorded

MOST_ROWS_KEPT = 20_000_000
"""Games times seats. So many take about 1 GB as a DataFrame."""

_SCORE = "score"

T = TypeVar("T")


class CountsAndRecords(Result):
    _found: Outcomes
    _counted: "Counted | None"
    _recorded: "Recorded | None"

    def counts(self) -> "DataFrame":
        """One row for each counter and entry, with the mean and quantiles of a seat in a game."""
        return tidy(self._with_counters().count_rows())

    def by(self, column: str | None = None) -> "DataFrame":
        """One row for each entry and each value of the run's `by`, or of another column."""
        return tidy(self._findings().split_rows(self._split(column)))

    def plot_by(
        self, ax: "Axes | None" = None, *, column: str | None = None, metric: str = "win_rate"
    ) -> "Axes":
        """Each entry's win rate, or another metric, along the values of a column."""
        return self._findings().plot_split(ax, self._split(column), metric)

    def plot_count(self, ax: "Axes | None" = None, *, counter: str | None = None) -> "Axes":
        """Each entry's spread in a counter: by default, the first."""
        return self._with_counters().plot_count(ax, counter)

    @cached_property
    def decisions(self) -> "DataFrame":
        """One row for each time that a policy made the decision that `record` names."""
        return self._with_table("decisions", "a decision").frame("decisions")

    @cached_property
    def hands(self) -> "DataFrame":
        """With `record="hands"`, one row for each game, hand and seat."""
        return self._with_table("hands", '"hands", in a game that has any').frame("hands")

    @property
    def features(self) -> list[str]:
        """The columns of `decisions` that describe the position and the action."""
        return self._with_table("decisions", "a decision").features

    @abstractmethod
    def _batches(self) -> Iterable[Batch]:
        """The single games, if they were kept."""

    def _note(self) -> str:
        return counted(self._found.totals.games, "game")

    def _main_table(self) -> "DataFrame":
        return self.by() if self._counted and self._counted.split else self.summary()

    def _findings(self) -> "CountFindings":
        from simulator.analysis.simulate.counted import Counted, CountFindings

        found, kept = self._found, self._counted or Counted({}, None)
        return CountFindings(found, kept, distinct(found.labels), self._note())

    def _with_counters(self) -> "CountFindings":
        if not self._found.match.counters:
            raise InputError("this run has no counters; name some with counts=[...]")
        return self._findings()

    def _with_table(self, table: str, what: str) -> "Recorded":
        if not self._recorded or table not in self._recorded.tables:
            raise InputError(f"this run recorded no {table}; with record=, name {what}")
        return self._recorded

    def _split(self, typed: str | None) -> "Split":
        from simulator.analysis.simulate.counted import Split, find_column

        match, own = self._found.match, self._counted and self._counted.split
        if own and typed in (None, own.column):
            return own
        if typed is None:
            raise InputError("name a column to split the results by, here or with by=")
        column = find_column(match.game, typed, [each.name for each in match.counters])
        return reduce(operator.add, (Split.of(batch, column) for batch in self._batches()))


class Simulation(CountsAndRecords):
    def __init__(
        self,
        match: Match,
        seed: int,
        totals: Totals,
        rows: Iterable[Batch] | None,
        partial: bool,
        counted: "Counted | None" = None,
        recorded: "Recorded | None" = None,
    ) -> None:
        super().__init__(seed, partial)
        self._match = match
        self._totals = totals
        self._rows = rows
        self._found = Outcomes(match, totals)
        self._counted = counted
        self._recorded = recorded

    def summary(self) -> "DataFrame":
        """One row for each entry of the line-up."""
        return tidy(
            self._entry(entry) | frame_columns(figures) | self._counts()
            for entry, figures in enumerate(self._found.by_entry())
        )

    def sides(self) -> "DataFrame":
        """One row for each side: a pair of partners, or else an entry."""
        return tidy(
            {"side": side, "strategy": label, **frame_columns(figures), **self._counts()}
            for side, (label, figures) in enumerate(self._by_side(self._found.by_entry()))
        )

    def seats(self) -> "DataFrame":
        """One row for each seat at the table, whoever sat in it."""
        return tidy(
            {"seat": seat, **frame_columns(figures), **self._counts()}
            for seat, figures in enumerate(self._found.by_seat())
        )

    def places(self) -> "DataFrame":
        """One row for each entry and place, with the share of the games in which it came there."""
        return tidy(
            self._entry(entry) | {"place": place} | frame_columns({"share": share})
            for entry, shares in enumerate(self._found.places())
            for place, share in enumerate(shares, 1)
        )

    def means(self) -> "DataFrame":
        """One row for each thing that is counted of a whole game, with its mean and quantiles."""
        return tidy(
            {"measure": name}
            | frame_columns({"mean": mean})
            | quantiles(self._totals.by_game[name])
            for name, mean in self._found.means().items()
        )

    def lengths(self) -> "DataFrame":
        """One row for each measure of length and each value, with how many games had it."""
        return tidy(
            {"measure": name, **row}
            for name, histogram in self._found.lengths().items()
            for row in histogram_rows(histogram, "games")
        )

    def scores(self) -> "DataFrame":
        """One row for each entry and final score, with how many games it ended on that."""
        return tidy(
            self._entry(entry) | row
            for entry, histogram in enumerate(self._scores())
            for row in histogram_rows(histogram, "games")
        )

    def tallies(self) -> "DataFrame":
        """One row for each tally, entry and bin, of what happens many times in a game."""
        self._tally_name(None)
        return tidy(
            {"tally": name} | self._entry(entry) | row
            for name, tally in self._match.game.tallies.items()
            for entry, histogram in enumerate(self._found.tally(name))
            for row in histogram_rows(histogram, "times", tally.low, tally.width)
        )

    @cached_property
    def games(self) -> "DataFrame":
        """One row for each game and seat."""
        from simulator.analysis.simulate.single_games import games_frame

        return games_frame(self._match, self._batches())

    def _batches(self) -> Iterable[Batch]:
        if self._rows is None:
            raise InputError(
                f"this run kept only its totals: single games are kept up to {MOST_ROWS_KEPT:,} "
                "rows (games times seats), and not with keep_games=False; store the run with "
                "out=DIR, and read DIR/games with Polars or DuckDB"
            )
        return self._rows

    def to_dict(self) -> dict[str, Any]:
        found, means, by_entry = self._found, self._found.means(), self._found.by_entry()
        data = {
            **self._header(),
            "games": self._totals.games,
            "unfinished": self._totals.unfinished,
            "fixed_seats": self._match.fixed_seats,
            "players": [self._entry_fields(entry, row) for entry, row in enumerate(by_entry)],
            "seats": [
                {"seat": seat, **json_fields(row)} for seat, row in enumerate(found.by_seat())
            ],
            "means": {name: estimate.value for name, estimate in means.items()},
            "means_ci": {name: [estimate.low, estimate.high] for name, estimate in means.items()},
            "quantiles": {name: quantiles(each) for name, each in found.lengths().items()},
        }
        if pairs := found.partnerships():
            data["sides"] = [{"entries": side, **json_fields(by_entry[side[0]])} for side in pairs]
        return data | (self._findings().to_dict() if self._counted else {})

    def plot(self, ax: "Axes | None" = None, *, metric: str = "win_rate") -> "Axes":
        """Each side's win rate, or another metric, with its interval."""
        by = "side" if self._match.partners else "strategy"
        return self._plot_figures(ax, by, self._names(), self._found.by_entry(), metric)

    def plot_seats(self, ax: "Axes | None" = None, *, metric: str = "win_rate") -> "Axes":
        """Each seat's win rate, or another metric, with its interval."""
        return self._plot_figures(ax, "seat", self._seat_names(), self._found.by_seat(), metric)

    def plot_places(self, ax: "Axes | None" = None) -> "Axes":
        """How often each entry came in each place."""
        shares = [[share.value for share in row] for _, row in self._by_side(self._found.places())]
        places = [ordinal(place + 1) for place in range(self._match.sides)]
        rows, parts = Side("", self._names()), Side("Share of games", places)
        return charts.shares(ax, "Places", self._note(), rows, parts, shares)

    def plot_lengths(self, ax: "Axes | None" = None, *, measure: str | None = None) -> "Axes":
        """How long the games were, or the spread of another `measure` from `means()`."""
        game = self._match.game
        name = match_name(measure or game.length, game.game_columns, "measure")
        label, lengths = game.game_columns[name].label, {"": self._totals.by_game[name]}
        return charts.distributions(ax, f"{label} in a game", self._note(), label, lengths)

    def plot_scores(self, ax: "Axes | None" = None) -> "Axes":
        """The spread of each strategy's final scores."""
        scores = _pooled(self._by_side(self._scores()))
        return charts.distributions(ax, "Final scores", self._note(), "Score", scores)

    def plot_tally(self, ax: "Axes | None" = None, *, tally: str | None = None) -> "Axes":
        """Each strategy's spread in one of the `tallies()`: by default, the first."""
        name = self._tally_name(tally)
        about = self._match.game.tallies[name]
        parts = _pooled(zip(self._entry_names(), self._found.tally(name), strict=True))
        label = about.label
        return charts.distributions(ax, label, self._note(), label, parts, about.low, about.width)

    def _plot_figures(
        self, ax: "Axes | None", by: str, names: Sequence[str], rows: Sequence[Figures], metric: str
    ) -> "Axes":
        chosen = find_metric(self._match.game, metric)
        named = [(name, row[chosen.name]) for name, row in zip(names, rows, strict=False)]
        note, fair = f"{self._note()}, 95% intervals", self._found.even_share(chosen)
        return charts.intervals(ax, f"{chosen.label} by {by}", note, named, chosen.scale, fair)

    def _pictures(self) -> Sequence[Picture]:
        game = self._match.game
        pictures = [
            Picture("Each strategy's win rate", self.plot, self._names()),
            Picture("Each seat's win rate", self.plot_seats, self._seat_names()),
        ]
        if self._match.sides > 2:
            pictures.append(Picture("Each strategy's places", self.plot_places, self._names()))
        pictures.append(Picture("How long the games were", self.plot_lengths))
        if _SCORE in game.seat_columns:
            pictures.append(Picture("The spread of the final scores", self.plot_scores))
        for name, tally in game.tallies.items():
            pictures.append(Picture(tally.label, partial(self.plot_tally, tally=name)))
        return [*self._findings().pictures(), *pictures] if self._counted else pictures

    def _scores(self) -> Sequence[Histogram]:
        if _SCORE not in self._match.game.seat_columns:
            raise InputError(f"{self._match.game.title} has no scores; see places() instead")
        return self._totals.by_entry[_SCORE]

    def _tally_name(self, typed: str | None) -> str:
        game = self._match.game
        if not game.tallies:
            raise InputError(f"{game.title} keeps no tallies; see means() instead")
        return match_name(typed or next(iter(game.tallies)), game.tallies, "tally")

    def _by_side(self, by_entry: Iterable[T]) -> Iterable[tuple[str, T]]:
        return zip(self._found.side_labels, by_entry, strict=False)

    def _entry_names(self) -> list[str]:
        """Those of partners say whom they play with."""
        labels = self._found.labels
        if not self._match.partners:
            return labels
        return [f"{own}, with {labels[at - PARTNERSHIPS]}" for at, own in enumerate(labels)]

    def _counts(self) -> dict[str, int]:
        return {"games": self._totals.games, "unfinished": self._totals.unfinished}

    def _entry(self, entry: int) -> dict[str, Any]:
        return {"entry": entry, "strategy": self._match.lineup[entry].label}

    def _names(self) -> list[str]:
        return distinct(self._found.side_labels)

    def _seat_names(self) -> list[str]:
        return [f"Seat {seat}" for seat in range(self._match.players)]

    def _entry_fields(self, entry: int, figures: Figures) -> dict[str, Any]:
        places = self._found.places()[entry]
        fields = {
            "strategy": self._match.lineup[entry].label,
            **json_fields(figures),
            "places": [place.value for place in places],
            "places_ci": [[place.low, place.high] for place in places],
        }
        for name, parts in self._totals.by_entry.items():
            fields[f"{name}_quantiles"] = quantiles(parts[entry])
        for name, tally in self._match.game.tallies.items():
            counts = self._totals.tallies[name][entry].tolist()
            fields[name] = {"low": tally.low, "width": tally.width, "counts": counts}
        return fields

    def _blocks(self) -> Sequence[Block]:
        *tables, last = simulation_blocks(self._found)
        tables += self._findings().blocks() if self._counted else ()
        return [self._heading(self._match, self._note()), *tables, last]

    def _source(self) -> Source:
        match = self._match
        words = as_options(seat=self._found.labels, fixed_seats=match.fixed_seats)
        split = self._counted and self._counted.split
        words += as_options(count=[each.name for each in match.counters], by=split and split.column)
        return Source("simulate", match.game, [match.rules], words, self._totals.games)


def _pooled(named: Iterable[tuple[str, Histogram]]) -> dict[str, Histogram]:
    """Those that have the same name make one outline."""
    pooled: dict[str, Histogram] = {}
    for name, part in named:
        pooled[name] = pooled[name] + part if name in pooled else part
    return pooled
