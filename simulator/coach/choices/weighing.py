"""What playing on showed of some choices: their figures, with intervals."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulator.analysis.display.figures import change_heading, figure
from simulator.analysis.statistics.intervals import Estimate
from simulator.coach.choices.objective import Objective
from simulator.coach.choices.rollouts import Rollouts
from simulator.core.contract.decision import Columns
from simulator.core.notation.errors import counted
from simulator.runs.matches.match import Counts
from simulator.runs.matches.totals import Floats

_OFTEN = 10
_FEW_GAMES = 200


class Sums(NamedTuple):
    games: int
    total: float
    squares: float
    different: int


class Weighing:
    def __init__(self, task: Rollouts, sums: Columns, earlier: Floats | None = None) -> None:
        """`sums` are those of `against_baseline`. After Ctrl-C they cover the first positions.

        `earlier` is an order in which the choices were picked before, which then stands.
        """
        played = slice(len(sums["games"]))
        self.task, self.objective, self.sums = task, task.objective, sums
        self._owners = task.choice_set.owners[played]
        self.baselines = task.choice_set.entrants["is_baseline"][played]
        self.merits: Counts = task.choice_set.entrants["merit"][played]
        self.order: Counts = sums["order"]
        if earlier is not None:
            self.order = _ordered(self._owners, earlier[played], self.order)

    @cached_property
    def figures(self) -> Columns:
        """By choice: the columns of `Evaluation.summary`."""
        sums, owners, objective = self.sums, self._owners, self.objective
        is_named, alone = self.baselines.any(), np.ones(len(owners))
        # The best is picked on these very samples, so its intervals allow for all its rivals.
        rivals = alone if is_named else np.bincount(owners)[owners].clip(2) - 1
        own, paired = ([sums[start + name] for name in Sums._fields] for start in ("", "paired_"))
        value, half = objective.means(own, alone)
        gap, gap_half = objective.means(paired, rivals)
        gap_half[self.baselines if is_named else self.order == 1] = 0
        return {
            "games": sums["games"],
            "value": value,
            "value_low": np.clip(value - half, *objective.limits),
            "value_high": np.clip(value + half, *objective.limits),
            "difference": gap,
            "difference_low": np.maximum(gap - gap_half, -objective.span),
            "difference_high": np.minimum(gap + gap_half, objective.span),
            "order": self.order,
            "tied": ~(abs(gap) > gap_half) & self._is_proved_alike,
            "unfinished": sums["unfinished"],
        }

    @property
    def _is_proved_alike(self) -> NDArray[np.bool_]:
        """By choice: whether no proof sets it apart from its baseline, or from the best."""
        kinds = np.sign(self.merits)
        references = kinds[self.baselines if self.baselines.any() else self.order == 1]
        return np.asarray(kinds == references[self._owners])

    def estimate(self, name: str, row: int) -> Estimate:
        """The `value` or the `difference` of a choice."""
        return Estimate(*(float(self.figures[name + end][row]) for end in ("", "_low", "_high")))

    def gain(self, row: int) -> Sums:
        """How much better than its baseline a choice did."""
        found = Sums(*(self.sums[f"paired_{name}"][row].item() for name in Sums._fields))
        return found._replace(total=self.objective.better * found.total)

    @property
    def unfinished(self) -> int | None:
        """Of all the choices' games. None if a stored run did not record them."""
        total = self.sums["unfinished"].sum()
        return None if np.isnan(total) else int(total)

    def on_unfinished(self, were_charged: bool = True) -> list[str]:
        if self.unfinished is None:
            return ["This run did not record how many of its games were unfinished."]
        if not self.unfinished:
            return []
        text = (
            f"Unfinished: {self.unfinished:,} of {counted(int(self.sums['games'].sum()), 'game')}."
        )
        worth = "coming last" if self.objective.metric.lower_is_better else "not winning"
        charge = f" Each counts as {worth}, so stalling gains nothing."
        return [text + charge if were_charged else text]

    def on_repeats(self) -> list[str]:
        different, games = self.sums["different"], self.sums["games"]
        repeated = different[(different > 0) & (different * _OFTEN < games)]
        if not len(repeated) or repeated.min() > _FEW_GAMES:
            return []
        fewest = int(repeated.min())
        few = (
            "the same game, over and over"
            if fewest == 1
            else f"only about {fewest:,} different games"
        )
        return [
            f"Little is left to luck here: a choice led to {few}. Other play might end otherwise, "
            "so the intervals are widened."
        ]

    def cells(self, row: int) -> list[str]:
        rate, gap = self.objective.metric.is_rate, self.estimate("difference", row)
        change = figure(gap, percent=rate, change=True) if gap.half_width else ""
        unfinished = [f"{self.sums['unfinished'][row]:,}"] if self.unfinished else []
        return [figure(self.estimate("value", row), percent=rate), change, *unfinished]

    def cell_names(self, difference: str) -> list[str]:
        metric = self.objective.metric
        names = [metric.label, change_heading(difference, metric.is_rate)]
        return [*names, "Unfinished"] if self.unfinished else names

    def to_dict(self, header: Mapping[str, Any], decision: str) -> dict[str, Any]:
        match = self.objective.match
        return {
            "game": match.game.name,
            "rules": match.rules.to_dict(),
            **header,
            "players": match.players,
            "lineup": [strategy.label for strategy in match.lineup],
            "decision": decision,
            "metric": self.objective.name,
            "games": self.task.samples,
            "unfinished": self.unfinished,
        }


def gain_estimate(objective: Objective, gain: Sums, among: int = 1) -> Estimate:
    """Its interval is widened so that `among` of them all hold at once."""
    value, half = (float(each[0]) for each in objective.means(np.array([gain]).T, among))
    return Estimate(value + 0.0, value - half, value + half).within(-objective.span, objective.span)


def _ordered(owners: Counts, earlier: Floats, found: Counts) -> Counts:
    """Each position's choices keep any earlier order, and newcomers follow as they were found."""
    order = np.empty_like(found)
    order[np.lexsort((found, earlier, owners))] = np.arange(len(owners)) - owners.searchsorted(
        owners
    )
    return order + 1
