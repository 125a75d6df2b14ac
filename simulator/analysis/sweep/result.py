"""The result of `sweep`."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from simulator.analysis.display import charts
from simulator.analysis.display.blocks import (
    NO_GAMES,
    Axes,
    Block,
    DataFrame,
    Picture,
    Side,
    Table,
    Verdict,
    listed,
)
from simulator.analysis.display.figures import change_heading, common_margin, figure
from simulator.analysis.shared.metrics import Metric, how_charged
from simulator.analysis.shared.paired import Scores, side_labels
from simulator.analysis.shared.result import (
    Result,
    Source,
    as_options,
    frame_columns,
    json_fields,
    tidy,
)
from simulator.analysis.statistics.intervals import ALPHA, Estimate
from simulator.analysis.statistics.moments import Integers, Means
from simulator.analysis.sweep.grid import PLAYERS, RULE, Grid
from simulator.core.notation.errors import counted

_MOST_NAMED = 4
_MOST_CURVES = 6


class Best(NamedTuple):
    point: int
    again: Scores
    """On fresh deals, since luck helped to pick it."""


class Sweep(Result):
    def __init__(
        self,
        grid: Grid,
        metric: Metric,
        means: Means,
        unfinished: Integers,
        best: Best | None,
        seed: int,
        partial: bool,
    ) -> None:
        super().__init__(seed, partial)
        self._grid = grid
        self._metric = metric
        self._is_judged = grid.has_best(metric)
        self._means = means
        self._unfinished = unfinished
        self._best = best
        self._keys = [axis.key for axis in grid.axes]
        self._points = list(product(*(axis.values for axis in grid.axes)))
        self._figures = [
            each.within(*metric.bounds(match.sides))
            for each, match in zip(means.each(), grid.matches, strict=True)
        ]
        widest = metric.difference_bounds(max(match.sides for match in grid.matches))
        changes = [each.within(*widest) for each in means.less(0).together()]
        self._changes = [Estimate(0.0, 0.0, 0.0), *changes]
        self._games = [
            int(deals) * match.players
            for deals, match in zip(means.deals, grid.matches, strict=True)
        ]

    @property
    def best(self) -> dict[str, float | str] | None:
        """The values that did best, if all that was varied is the first entry's to choose."""
        return None if self._best is None else self._setting(self._best.point)

    def summary(self) -> "DataFrame":
        """One row for each point: its values, the metric, and its difference from the first."""
        return tidy(
            self._setting(point) | frame_columns(self._estimates(point)) | self._counts(point)
            for point in range(len(self._points))
        )

    def to_dict(self) -> dict[str, Any]:
        best = None
        if self._best:
            best = {
                "values": self.best,
                "strategy": self._grid.matches[self._best.point].lineup[0].label,
                **json_fields({self._metric.name: self._fresh_figure(self._best)}),
                "games": self._best.again.games,
                "unfinished": int(self._best.again.unfinished.sum()),
                "not_separated": [self._setting(each) for each in self._rivals(self._best)],
            }
        return {
            **self._header(),
            "lineup": [strategy.label for strategy in self._grid.seats],
            "vary": {axis.key: list(axis.values) for axis in self._grid.axes},
            "metric": self._metric.name,
            "points": [
                {"values": self._setting(point), "players": match.players}
                | json_fields(self._estimates(point))
                | self._counts(point)
                for point, match in enumerate(self._grid.matches)
            ],
            "best": best,
            "sentence": self._sentence(),
        }

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """The metric along the first key, with its band: a curve for each value of the second."""
        first, *others = self._grid.axes
        scale, title, note = self._metric.scale, self._subject(), self._note()
        if self._is_list():
            rows = list(zip(first.texts, self._figures, strict=True))
            return charts.intervals(ax, title, note, rows, scale, self._fair_share(), first.key)
        names = [f"{axis.key}={text}" for axis in others for text in axis.texts] or [""]
        lines = {name: self._figures[index :: len(names)] for index, name in enumerate(names)}
        return charts.curves(
            ax, title, note, first.key, first.values, lines, scale, self._fair_share()
        )

    def plot_heat_map(self, ax: "Axes | None" = None) -> "Axes":
        """The metric in colour, with the first key across and the second down."""
        across, *others = self._grid.axes
        rows = Side(others[0].key, others[0].texts) if others else Side("", [""])
        cells = [self._figures[index :: len(rows.names)] for index in range(len(rows.names))]
        columns = Side(across.key, across.texts)
        fair = self._fair_share()
        note = self._effort()
        if all(each.is_known for each in self._figures):
            note += f", each within ± {common_margin(self._figures, self._metric.is_rate)}"
        return charts.heat_map(
            ax, self._subject(), note, rows, columns, cells, self._metric.scale, fair
        )

    def _pictures(self) -> Sequence[Picture]:
        first, *others = self._grid.axes
        about = f"{self._subject()}, by {listed(self._keys)}"
        curve = Picture(about, self.plot, first.texts if self._is_list() else ())
        if not others:
            return [curve]
        heat_map = Picture(f"{about}, as a heat map", self.plot_heat_map, others[0].texts)
        return [heat_map, curve] if len(others[0].texts) <= _MOST_CURVES else [heat_map]

    def _is_list(self) -> bool:
        """Whether the points are just names, with no order for a curve to follow."""
        return len(self._keys) == 1 and isinstance(self._points[0][0], str)

    def _fair_share(self) -> float | None:
        shares = {self._metric.fair_share(match.sides) for match in self._grid.matches}
        return shares.pop() if len(shares) == 1 else None

    def _first_entry(self) -> str:
        """Its label, without what the sweep sets."""
        first = self._grid.seats[0]
        kept = {key: text for key, text in first.changes.items() if key not in self._keys}
        return replace(first, changes=kept).label

    def _subject(self) -> str:
        whose = f" of {self._first_entry()}" if self._metric.better else ""
        return f"{self._metric.label}{whose}"

    def _effort(self) -> str:
        least, most = min(self._games), max(self._games)
        return f"{f'{least:,} to ' if least < most else ''}{counted(most, 'game')} for each setting"

    def _note(self) -> str:
        return f"{self._effort()}, 95% intervals"

    def _setting(self, point: int) -> dict[str, Any]:
        return dict(zip(self._keys, self._points[point], strict=True))

    def _name(self, point: int) -> str:
        return ",".join(f"{key}={value}" for key, value in self._setting(point).items())

    def _estimates(self, point: int) -> dict[str, Estimate]:
        return {self._metric.name: self._figures[point], "difference": self._changes[point]}

    def _counts(self, point: int) -> dict[str, int]:
        return {"games": self._games[point], "unfinished": int(self._unfinished[point])}

    def _fresh_figure(self, best: Best) -> Estimate:
        bounds = self._metric.bounds(self._grid.matches[best.point].sides)
        return best.again.means().each()[0].within(*bounds)

    def _rivals(self, best: Best) -> list[int]:
        """The points that may truly be the best. That one could have lost to any of the others."""
        others = [point for point in range(len(self._points)) if point != best.point]
        gaps = self._means.less(best.point).each(ALPHA / len(others))
        # Where the table shows the difference, from the first point, that interval decides.
        shown = self._changes[1:] if best.point == 0 else [self._changes[best.point]]
        gaps[: len(shown)] = shown
        return [point for point, gap in zip(others, gaps, strict=True) if not gap.sign]

    def _sentence(self) -> str:
        unfinished = int(self._unfinished.sum())
        count = f" Unfinished games: {unfinished:,} of {sum(self._games):,}."
        return self._finding() + count if unfinished else self._finding()

    def _finding(self) -> str:
        if not any(self._games):
            return NO_GAMES
        if not self.partial and not all(each.is_known for each in self._figures):
            return "There are too few games for a conclusion."
        if self._is_judged and not self._best and not self.partial:
            return "No setting is best: none did better than one that finished no game."
        if len(self._points) > 1 and not self.partial and not np.ptp(self._means.values):
            return (
                f"{self._subject()}: exactly the same at every setting, "
                f"so {listed(self._keys)} may do nothing here."
            )
        if self._best:
            return self._about_best(self._best)
        if self.partial:
            return "The run was cut short, so no conclusion is drawn."
        if len(self._points) == 1:
            return f"{self._subject()}: {self._at(0)}."
        low, high = int(np.argmin(self._means.values)), int(np.argmax(self._means.values))
        pairs = len(self._points) * (len(self._points) - 1) / 2
        spread = self._means.chosen([low, high]).less(0).each(ALPHA / pairs)[0]
        if not any(each.sign for each in [spread, *self._changes]):
            return f"{self._subject()}: these games show no difference by {listed(self._keys)}."
        return f"{self._subject()}: from {self._at(low)} to {self._at(high)}."

    def _at(self, point: int) -> str:
        shown = figure(self._figures[point], percent=self._metric.is_rate)
        return f"{shown} at {self._name(point)}"

    def _about_best(self, best: Best) -> str:
        fresh = figure(self._fresh_figure(best), percent=self._metric.is_rate)
        rivals = self._rivals(best)
        if len(rivals) > _MOST_NAMED:
            doubt = f"It cannot be told apart from {len(rivals):,} of the other settings."
        elif rivals:
            doubt = f"It cannot be told apart from {listed([*map(self._name, rivals)])}."
        else:
            doubt = "It is better than every other setting."
        again = f"and on fresh deals its {self._metric.label.lower()} is {fresh}"
        if not best.again.deals:
            again = "but this run holds no fresh deals for it: repeat the command to play them"
        return f"{self._name(best.point)} did best, {again}. {doubt}"

    def _fixed_size(self) -> int | None:
        varied = any(axis.target == PLAYERS for axis in self._grid.axes)
        return None if varied else self._grid.matches[0].players

    def _who(self) -> str:
        first, *others = (strategy.label for strategy in self._grid.seats)
        if all(match.partners for match in self._grid.matches):
            others = [strategy.label for strategy in self._grid.matches[0].lineup[1:]]
            return " against ".join(side_labels([self._first_entry(), *others], partners=True))
        return f"{self._first_entry()} against {listed(others or [first])}"

    def _blocks(self) -> Sequence[Block]:
        grid, rate, size = self._grid, self._metric.is_rate, self._fixed_size()
        rows = [
            [
                *map(str, values),
                figure(self._figures[point], percent=rate),
                figure(self._changes[point], percent=rate, change=True) if point else "",
                f"{self._unfinished[point]:,}",
            ]
            for point, values in enumerate(self._points)
        ]
        header = [*self._keys, self._metric.label, change_heading("Change from first row", rate)]
        varied = [axis.key for axis in grid.axes if axis.target == RULE]
        table = (f" but for {listed(varied)}" if varied else "") + (
            f", {size} players" if size else ""
        )
        return [
            f"{grid.matches[0].game.title}, {grid.rules.label} rules{table}: "
            + self._with_seed(self._effort()),
            Verdict(self._sentence()),
            Table(self._who(), [*header, "Unfinished"], rows, len(self._keys)),
            (f"{how_charged(self._metric)} " if self._is_judged and self._unfinished.any() else "")
            + "Intervals are 95%. Those of the changes are widened for their number.",
        ]

    def _source(self) -> Source:
        grid, size = self._grid, self._fixed_size()
        seats, vary = [each.label for each in grid.seats], [axis.written for axis in grid.axes]
        words = as_options(seat=seats, vary=vary, players=size, metric=self._metric.name)
        return Source("sweep", grid.matches[0].game, [grid.rules], words, min(self._games))
