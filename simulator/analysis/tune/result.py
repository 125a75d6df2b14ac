"""The result of `tune`."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from simulator.analysis.display import charts
from simulator.analysis.display.blocks import (
    Axes,
    Block,
    Code,
    DataFrame,
    Picture,
    Scale,
    Table,
    Verdict,
    distinct,
    listed,
)
from simulator.analysis.display.figures import change_heading, change_unit, figure
from simulator.analysis.shared.metrics import Metric, find_metric, how_charged
from simulator.analysis.shared.paired import Scores
from simulator.analysis.shared.result import (
    Result,
    Source,
    as_options,
    frame_columns,
    json_fields,
    tidy,
)
from simulator.analysis.statistics.intervals import Estimate, Interval
from simulator.analysis.tune.space import Axis
from simulator.core.notation.errors import counted
from simulator.policies.policy import Strategy
from simulator.policies.strategy_specs import change_strategy
from simulator.runs.matches.match import Match

WHOLE_FIELD = "the whole field"


Values = tuple[float, ...]


@dataclass(frozen=True)
class TuneSettings:
    """What is tuned, against whom, and with how much effort."""

    tables: tuple[Match, ...]
    """The strategy as it starts, against each opponent."""

    axes: tuple[Axis, ...]
    metric: str
    games: int
    generations: int
    population: int
    spread: float

    @property
    def start(self) -> Values:
        return tuple(axis.start for axis in self.axes)

    @property
    def measure(self) -> Metric:
        return find_metric(self.tables[0].game, self.metric, leads=True)

    def strategy(self, values: Values) -> Strategy:
        moved = [(axis.key, value) for axis, value in zip(self.axes, values, strict=True)]
        start = self.tables[0].lineup[0]
        if values == self.start:
            return start
        return change_strategy(self.tables[0].game, start, moved)


class Generation(NamedTuple):
    average: Estimate
    """Of its candidates."""

    centre: Values
    """Where the search stood afterwards."""

    def line(self, number: int, plan: TuneSettings) -> str:
        metric = plan.measure
        return (
            f"Generation {number} of {plan.generations}: {metric.label.lower()} "
            f"{figure(self.average, percent=metric.is_rate)}; {plan.strategy(self.centre).label}"
        )


class Tuning(Result):
    def __init__(
        self,
        plan: TuneSettings,
        history: Sequence[Generation],
        winner: Values,
        scores: Scores,
        seed: int,
        partial: bool,
    ) -> None:
        super().__init__(seed, partial)
        self._plan = plan
        self._history = history
        self._scores = scores
        self._metric = plan.measure
        self._match = plan.tables[0]
        self._opponents = distinct(table.lineup[1].label for table in plan.tables)

        self.spec: str = plan.strategy(winner).label
        """The tuned strategy, as `--seat` takes it."""

        self.values: dict[str, float] = {
            axis.key: value for axis, value in zip(plan.axes, winner, strict=True)
        }
        """The tuned parameters, by key."""
        self.at_bound = [
            axis.key
            for axis, value in zip(plan.axes, winner, strict=True)
            if axis.is_at_bound(value)
        ]
        """The keys of those that ended at an end of their range, beyond which may lie better."""

        self._gain = self._overall()["gain"]
        self.gain = Interval(*self._gain)
        """The tuned strategy's figure less that of the start, on fresh deals."""

        self.verdict: str = {1: "better", -1: "worse", 0: "undecided"}[
            self._gain.sign * self._metric.better
        ]
        """How the tuned strategy compares with the start: `better`, `worse` or `undecided`."""

    def summary(self) -> "DataFrame":
        """A row for each parameter: its range, and its value at the start and once tuned."""
        unfinished = int(self._scores.unfinished.sum())
        return tidy(row | {"unfinished": unfinished} for row in self._parameters())

    def confirmation(self) -> "DataFrame":
        """A row for each opponent: the figures at the start and once tuned, on fresh deals."""
        return tidy(
            {"against": name, **frame_columns(row), **self._unfinished(name)}
            for name, row in self._rows().items()
        )

    def history(self) -> "DataFrame":
        """A row for each generation: its candidates' average, and where the search then stood."""
        return tidy(
            {"generation": number, **frame_columns({"average": each.average}), **self._keyed(each)}
            for number, each in enumerate(self._history, 1)
        )

    def to_dict(self) -> dict[str, Any]:
        return {
            **self._header(),
            "players": self._match.players,
            "strategy": self._match.lineup[0].label,
            "spec": self.spec,
            "metric": self._metric.name,
            **json_fields(self._overall()),
            "verdict": self.verdict,
            "games": self._games(),
            "unfinished": int(self._scores.unfinished.sum()),
            "parameters": self._parameters(),
            "at_bound": self.at_bound,
            "against": [
                {"strategy": name, **json_fields(row), **self._unfinished(name)}
                for name, row in self._rows().items()
            ],
            "history": [
                {**json_fields({"average": each.average}), "centre": self._keyed(each)}
                for each in self._history
            ],
        }

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """How each generation's candidates did on average, against the figure at the start."""
        return charts.curves(
            ax,
            "How the search went",
            "Each generation's average, 95% intervals; the dashed line is the start",
            "Generation",
            range(1, len(self._history) + 1),
            {"Candidates": [each.average for each in self._history]},
            Scale(self._metric.label, self._metric.is_rate),
            self._overall()["start"].value,
        )

    def plot_gain(self, ax: "Axes | None" = None) -> "Axes":
        """What tuning changed against each opponent, on fresh deals."""
        rows = [(name, row["gain"]) for name, row in self._rows().items()]
        label = f"Change in {self._metric.label.lower()}"
        scale = Scale(label, self._metric.is_rate, change=True)
        return charts.intervals(
            ax, "What tuning gained", "Fresh deals, 95% intervals", rows, scale, 0
        )

    def _pictures(self) -> Sequence[Picture]:
        search = Picture("The candidates' average, generation by generation", self.plot)
        gain = Picture("The gain against each opponent", self.plot_gain, self._opponents)
        return ([search] if self._history else []) + [gain]

    def _keyed(self, generation: Generation) -> dict[str, float]:
        return dict(zip(self.values, generation.centre, strict=True))

    def _games(self) -> int:
        return self._scores.games * len(self._opponents)

    def _unfinished(self, opponent: str) -> dict[str, int]:
        counts = self._scores.unfinished[self._opponents.index(opponent) :: len(self._opponents)]
        return {"unfinished_start": int(counts[0]), "unfinished_tuned": int(counts[-1])}

    def _parameters(self) -> list[dict[str, Any]]:
        return [
            {"parameter": key, "low": low, "high": high, "start": start, "tuned": self.values[key]}
            for key, low, high, _, start in self._plan.axes
        ]

    def _estimates(self, shares: Any) -> dict[str, Estimate]:
        """Over the opponents in these shares. The scores have the start first, or alone."""
        means = self._scores.means()
        start, tuned = np.zeros((2, len(means.values)))
        start[: len(shares)] = tuned[-len(shares) :] = shares
        before, after, gain = means.combined([start, tuned, tuned - start]).each()
        bounds = self._metric.bounds(self._match.sides)
        gain = gain.within(*self._metric.difference_bounds(self._match.sides))
        return {"start": before.within(*bounds), "tuned": after.within(*bounds), "gain": gain}

    def _overall(self) -> dict[str, Estimate]:
        return self._estimates(np.full(len(self._opponents), 1 / len(self._opponents)))

    def _rows(self) -> dict[str, dict[str, Estimate]]:
        each = np.eye(len(self._opponents))
        return dict(zip(self._opponents, map(self._estimates, each), strict=True))

    def _sentence(self) -> str:
        if not self._scores.deals:
            return "Not confirmed: these values are where the search stood when it was stopped."
        if self.spec == self._match.lineup[0].label:
            return "Nothing that was tried did better than the values at the start."
        rate = self._metric.is_rate
        change = figure(self._gain, percent=rate, change=True) + change_unit(rate)
        found = f"on fresh deals its {self._metric.label.lower()} changes by {change}."
        if self.verdict == "undecided":
            return f"The tuned strategy cannot be told apart from the original: {found}"
        return f"The tuned strategy is {self.verdict}: {found}"

    def _on_bounds(self) -> list[str]:
        if not self.at_bound:
            return []
        ends = listed([f"{key}={self.values[key]:g}" for key in self.at_bound])
        return [
            f"At or near the end of its range: {ends}. If the range can be wider, a better value "
            "may lie beyond."
        ]

    def _blocks(self) -> Sequence[Block]:
        plan, rate = self._plan, self._metric.is_rate
        effort = (
            f"{counted(len(self._history), 'generation')} of {plan.population} candidates, "
            f"{counted(plan.games, 'game')} each"
        )
        values = [
            [key, f"{low:g} to {high:g}", f"{start:g}", f"{self.values[key]:g}"]
            for key, low, high, _, start in plan.axes
        ]
        rows = self._rows() | ({WHOLE_FIELD: self._overall()} if len(self._opponents) > 1 else {})
        figures = [
            [name, *(figure(each, percent=rate, change=key == "gain") for key, each in row.items())]
            for name, row in rows.items()
        ]
        title = f"{self._metric.label} in {counted(self._games(), 'fresh game')} each"
        unfinished = self._scores.unfinished.sum()
        charge = f" {how_charged(self._metric)}" if unfinished else ""
        return [
            self._heading(self._match, effort),
            Verdict(self._sentence()),
            Table("Parameters", ["Key", "Range", "Start", "Tuned"], values),
            *self._on_bounds(),
            Table(title, ["Against", "Start", "Tuned", change_heading("Change", rate)], figures),
            f"Unfinished games: {unfinished:,}.{charge} Intervals are 95%.",
            Code(f"--seat {shlex.quote(self.spec)}"),
        ]

    def _source(self) -> Source:
        plan, match = self._plan, self._match
        params = [axis.text for axis in plan.axes]
        against = [table.lineup[1].label for table in plan.tables]
        words = [match.lineup[0].label, *as_options(param=params, against=against)]
        words += as_options(players=match.players, metric=plan.metric)
        words += as_options(
            generations=plan.generations, population=plan.population, spread=plan.spread
        )
        return Source("tune", match.game, [match.rules], words, plan.games)
