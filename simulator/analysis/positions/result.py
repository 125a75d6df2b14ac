"""What playing on showed of each choice of each position."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from simulator.analysis.display.blocks import Block, Table, figure, heading
from simulator.analysis.positions.entries import Entries, StoredFrames
from simulator.analysis.result import Result
from simulator.analysis.statistics.intervals import ALPHA, Estimate, Z, critical_value
from simulator.core.errors import InputError
from simulator.core.positions import Columns
from simulator.core.values import Whole
from simulator.core.wording import counted
from simulator.runs.counts import parse_games
from simulator.runs.match import Counts
from simulator.runs.study import RunOptions, begin, whole_option
from simulator.runs.totals import Floats

if TYPE_CHECKING:
    import pandas as pd

    from simulator.analysis.positions.study import EvaluateStudy

_ROWS_SHOWN = 12
_TOP = Whole(1, 10**6)


class Evaluation(Result):
    def __init__(
        self, study: "EvaluateStudy", entries: Entries, sums: Columns, seed: int, partial: bool
    ) -> None:
        """`sums` are those of `against_baseline`. After Ctrl-C they cover the first positions."""
        roster = {name: column[: len(sums["games"])] for name, column in entries.roster.items()}
        self.seed = seed
        self.partial = partial
        self._positions = entries.positions
        self._study = study
        self._sums = sums
        self._played = roster["row"]
        self._owners = np.unique(roster["position"], return_inverse=True)[1]
        self._metric = study.match.game.lookahead.metrics[study.metric]
        self._order = _ordered(self._owners, roster["picked"], sums["order"])
        self._marked = roster["is_baseline"]

    def summary(self) -> "pd.DataFrame":
        """A row for each choice that was played, as in `positions.choices`, with its figures."""
        return self._positions.choices.loc[self._played].assign(**self._figures)

    @property
    def best(self) -> "pd.DataFrame":
        """A row for each position: its best choice, and the margin over the runner-up."""
        if self._marked.any() and not self._study.stage:
            raise InputError("margins are measured from the best; evaluate without a baseline")
        table = self.summary().set_index("position")
        first, second = table[table["order"] == 1], table[table["order"] == 2]
        ends = second[["difference_low", "difference_high"]] * -self._better + 0.0
        return first[["choice", "value", "value_low", "value_high"]].assign(
            runner_up=second["choice"],
            margin=second["difference"] * -self._better + 0.0,
            margin_low=ends.min(axis=1),
            margin_high=ends.max(axis=1),
            ties=table["tied"].groupby("position").sum() - 1,
        )

    def confirm(
        self,
        games: int | float | str | None = None,
        *,
        top: int = 2,
        choices: Any = None,
        **options: Unpack[RunOptions],
    ) -> "Evaluation":
        """Play the `top` choices of each position again on fresh samples, with any more `choices`.

        The order that was picked here stands, and differences are from the pick. So the new
        figures are free of the luck that made it look best.
        """
        begin(options, self.confirm)
        positions, study = self._positions, self._study
        if isinstance(positions, StoredFrames):
            raise InputError(
                "a stored run keeps the figures of its positions, but cannot play them on; "
                "make the same call to evaluate, with the same out=, and confirm what that gives"
            )
        picked = np.full(len(positions._listed[1]), np.inf)
        picked[self._played] = self._order
        played = picked <= whole_option("top", top, _TOP, top)
        if choices is not None:
            owners = positions._owners()
            played |= positions._among(choices) & np.isin(owners, owners[self._played])
        effort = study.games if games is None else parse_games(games), study.stage + 1, 0.0
        if options.get("seed") is None:
            options["seed"] = self.seed
        entries = positions._entries(played, picked == 1, picked)
        return positions._evaluate(study.match, study.metric, effort, entries, options)

    def average(self, by: Any = None) -> "pd.DataFrame":
        """The mean difference from the baseline, over all the other choices or in groups of them.

        `by` is whatever pandas can group by, given the features of choices and of positions. The
        intervals cover both the luck of the samples and which positions came up, with those from
        one game counted as one.
        """
        if not self._marked.any():
            raise InputError(
                "differences from the best are flattered by picking it; "
                "evaluate with a baseline, or confirm first"
            )
        features, named = self._positions.features, by if isinstance(by, list) else [by]
        wanted = ["game", *(getattr(each, "key", each) for each in named)]
        needed = features.filter([each for each in wanted if isinstance(each, str)])
        table = self.summary()[~self._marked].join(needed, on="position")
        keys = np.zeros(len(table), int) if by is None else by
        try:
            groups = table.groupby(keys, observed=True)
        except KeyError as error:
            names = ", ".join(dict.fromkeys([*table.columns, *features.columns]))
            raise InputError(f"cannot group by {error}; there are {names}") from None
        found: Any = groups["difference"].agg(choices="size", difference="mean")
        residuals = table["difference"] - groups["difference"].transform("mean")
        cluster = table["game" if "game" in table else "position"]
        sums = residuals.groupby([groups.ngroup(), cluster]).sum()
        scatter, clusters = (sums**2).groupby(level=0).agg(["sum", "size"]).to_numpy().T
        variance = scatter * clusters / np.maximum(clusters - 1, 1) / found["choices"] ** 2
        slack = (Z / groups["games"].sum()) ** 2
        half = _critical_values(clusters, np.ones(len(found))) * np.sqrt(variance + slack)
        ends = {
            "difference_low": found["difference"] - half,
            "difference_high": found["difference"] + half,
        }
        averages: pd.DataFrame = found.assign(**ends).reset_index(drop=by is None)
        return averages

    def to_dict(self) -> dict[str, Any]:
        return {**self._terms(), "choices": self.summary().to_dict("records")}

    def _terms(self) -> dict[str, Any]:
        match = self._study.match
        return {
            "game": match.game.name,
            "rules": match.rules.to_dict(),
            **self._header(),
            "players": match.players,
            "lineup": [strategy.label for strategy in match.lineup],
            "decision": self._study.decision,
            "metric": self._study.metric,
            "games": self._study.games,
        }

    @property
    def _better(self) -> int:
        return -1 if self._metric.lower_is_better else 1

    @cached_property
    def _figures(self) -> Columns:
        sums, owners = self._sums, self._owners
        is_named = self._marked.any()
        # The best is picked on these very samples, so its intervals allow for all its rivals.
        rivals = np.ones(len(owners)) if is_named else np.bincount(owners)[owners].clip(2) - 1
        value, half = _means(sums["games"], sums["total"], sums["squares"], np.ones(len(owners)))
        paired = sums["paired_games"], sums["paired_total"], sums["paired_squares"]
        gap, gap_half = _means(*paired, rivals)
        gap_half[self._marked if is_named else self._order == 1] = 0
        bounds = (0, 1) if self._metric.is_rate else (None, None)
        return {
            "games": sums["games"],
            "value": value,
            "value_low": np.clip(value - half, *bounds),
            "value_high": np.clip(value + half, *bounds),
            "difference": gap,
            "difference_low": gap - gap_half,
            "difference_high": gap + gap_half,
            "order": self._order,
            "tied": ~(abs(gap) > gap_half),
        }

    def _estimate(self, name: str, row: int) -> Estimate:
        return Estimate(*(float(self._figures[name + end][row]) for end in ("", "_low", "_high")))

    def _cells(self, row: int) -> list[str]:
        rate, gap = self._metric.is_rate, self._estimate("difference", row)
        change = figure(gap, percent=rate, change=True) if gap.half_width else ""
        return [figure(self._estimate("value", row), percent=rate), change]

    def _blocks(self) -> Sequence[Block]:
        table = self.summary()
        effort = (
            f"{counted(len(table), 'choice')} in {counted(table['position'].nunique(), 'position')}"
            f", {counted(int(table['games'].sum()), 'game')}"
        )
        first = np.lexsort((table["order"], table["position"]))[:_ROWS_SHOWN]
        rows = [
            [str(table["position"].iloc[row]), table["choice"].iloc[row], *self._cells(row)]
            for row in first
        ]
        header = ["Position", "Choice", self._metric.label, "Difference"]
        return [
            heading(self, self._study.match, effort),
            Table("The first choices", header, rows, labels=2),
            "summary() has them all. Intervals are 95%.",
        ]


def _ordered(owners: Counts, earlier: Floats, found: Counts) -> Counts:
    """Each position's choices keep any earlier order, and newcomers follow as they were found."""
    order = np.empty_like(found)
    order[np.lexsort((found, earlier, owners))] = np.arange(len(owners)) - owners.searchsorted(
        owners
    )
    return order + 1


def _means(games: Counts, total: Floats, squares: Floats, rivals: Any) -> tuple[Floats, Floats]:
    """Means and half-widths. As in Wilson's interval, there is room for what is yet to be seen."""
    count = np.where(games > 0, games, np.nan)
    variance = (squares - total**2 / count).clip(0) / np.maximum(count - 1, 1)
    slack = (Z * np.sqrt(variance).clip(1) / count) ** 2
    return total / count, _critical_values(games, rivals) * np.sqrt(variance / count + slack)


def _critical_values(counts: Any, rivals: Any) -> Floats:
    cases, which = np.unique(counts + 1j * rivals, return_inverse=True)
    values = [
        critical_value(case.real - 1, ALPHA / case.imag) if case.real > 1 else np.nan
        for case in cases.tolist()
    ]
    found: Floats = np.array(values)[which]
    return found
