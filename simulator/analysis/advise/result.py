"""The result of `advise`."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from simulator.analysis.display.blocks import Block, Scale, Table, Verdict, amount, heading, listed
from simulator.analysis.positions.result import Evaluation
from simulator.analysis.result import (
    Picture,
    Result,
    Source,
    frame_columns,
    json_fields,
    repeated,
    tidy,
)
from simulator.analysis.statistics.intervals import Estimate
from simulator.core.statements import as_written
from simulator.core.wording import counted

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

_MOST_TIES_NAMED = 4
_MOST_ROWS_SHOWN = 30


class Advice(Result):
    def __init__(
        self,
        evaluation: Evaluation,
        names: list[str],
        stated: Mapping[str, object],
        position: Sequence[str],
        assumptions: Sequence[str],
    ) -> None:
        self.seed = evaluation.seed
        self.partial = evaluation.partial
        self._evaluation = evaluation
        self._match = evaluation._study.match
        self._metric = evaluation._metric
        self._stated = stated
        self._position = position
        self._names = names
        self._tied = evaluation._figures["tied"].tolist()
        self._order = np.argsort(evaluation._order)[: len(self._tied)].tolist()

        self.best: str = self._names[self._order[0]] if self._order else ""
        """The choice that did best."""

        self.ties: list[str] = [self._names[row] for row in self._order[1:] if self._tied[row]]
        """The other choices that cannot be told from it."""

        self.assumptions: list[str] = [*assumptions, self._who_plays_on()]

    def summary(self) -> "pd.DataFrame":
        """A row for each choice, best first: its value, and its difference from the best."""
        return tidy(self._rows(frame_columns))

    def to_dict(self) -> dict[str, Any]:
        return {
            **self._evaluation._terms(),
            "games": self._games(),
            "position": list(self._position),
            "assumptions": self.assumptions,
            "best": self.best,
            "ties": self.ties,
            "sentence": self._sentence(),
            "choices": self._rows(json_fields),
        }

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Each choice's difference from the best, with its interval."""
        from simulator.analysis.display import charts

        rows = [(self._names[row], self._estimates(row)["difference"]) for row in self._shown()]
        scale = Scale(f"{self._metric.label}, less the best", self._metric.is_rate, change=True)
        note = f"{counted(self._games(), 'game')} each, 95% intervals"
        return charts.intervals(ax, "What each choice gives up", note, rows, scale, 0)

    def _pictures(self) -> Sequence[Picture]:
        names = [self._names[row] for row in self._shown()]
        return [Picture("What each choice gives up against the best", self.plot, names)]

    def _shown(self) -> list[int]:
        shown: list[int] = self._order[:_MOST_ROWS_SHOWN]
        return shown

    def _games(self) -> int:
        return int(self._evaluation._figures["games"].max(initial=0))

    def _estimates(self, row: int) -> dict[str, Estimate]:
        return {name: self._evaluation._estimate(name, row) for name in ("value", "difference")}

    def _rows(self, fields: Any) -> list[dict[str, Any]]:
        return [
            {"choice": self._names[row], **fields(self._estimates(row)), "tied": self._tied[row]}
            for row in self._order
        ]

    def _who_plays_on(self) -> str:
        own, *others = (strategy.label for strategy in self._match.lineup)
        if set(others) == {own}:
            return f"From here on everyone, you too, plays as {own}."
        theirs = others[0] if len(set(others)) == 1 else f"{listed(others)}, in playing order"
        return f"From here on you play as {own}, against {theirs}."

    def _sentence(self) -> str:
        if len(self._names) == 1:
            return f"There is only one legal choice: {self._names[0]}."
        if self._games() < 2:
            return "There are too few games to tell the choices apart."
        if self.ties:
            named = self.ties if len(self.ties) <= _MOST_TIES_NAMED else []
            rivals = listed(named) or f"the {len(self.ties)} others marked ="
            return f"Best in these games: {self.best}. It cannot be told apart from {rivals}."
        second, rate = self._order[1], self._metric.is_rate
        gap = self._estimates(second)["difference"]
        least, most = (amount(end, gap, rate) for end in sorted([abs(gap.low), abs(gap.high)]))
        return (
            f"Best: {self.best}. It is ahead of {self._names[second]} by "
            f"{amount(abs(gap.value), gap, rate)}{' points' * rate} "
            f"(95% interval {least} to {most})."
        )

    def _blocks(self) -> Sequence[Block]:
        marks = ["=" * (self._tied[row] and bool(self.ties)) for row in self._order]
        rows = [
            [self._names[row], *self._evaluation._cells(row), mark]
            for row, mark in zip(self._shown(), marks, strict=False)
        ]
        header = [
            "Choice",
            self._metric.label,
            "Less the best" + ", in points" * self._metric.is_rate,
            "",
        ]
        remarks = ["Intervals are 95%. Those of the differences allow for the number of choices."]
        if self.ties:
            remarks.append("Choices marked = cannot be told apart; more --games may part them.")
        if hidden := len(self._order) - len(rows):
            remarks.append(f"--format csv has the other {counted(hidden, 'choice')}.")
        return [
            heading(self, self._match, f"{counted(self._games(), 'game')} for each choice"),
            "\n".join(self._position),
            Verdict(self._sentence()),
            Table("Choices", header, rows),
            "\n".join(["Assumed:", *(f"- {each}" for each in self.assumptions)]),
            " ".join(remarks),
        ]

    def _source(self) -> Source:
        match, study = self._match, self._evaluation._study
        words = [
            f"--{key.replace('_', '-')}={as_written(key, value)}"
            for key, value in self._stated.items()
        ]
        words += repeated("--seat", (strategy.label for strategy in match.lineup))
        words += ["--players", str(match.players), "--metric", study.metric]
        return Source("advise", match.game, [match.rules], words, study.games)
