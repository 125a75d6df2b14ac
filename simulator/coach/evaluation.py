"""What playing on showed of each choice of each position, and the study that finds it.

A position's own record is left out of those, since its layout is the engine's and may change.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, partial
from typing import Any, ClassVar, NamedTuple, NoReturn, Protocol, Unpack

import numpy as np

from simulator.analysis.display.blocks import Block, DataFrame, Table
from simulator.analysis.shared.result import Result
from simulator.analysis.statistics.intervals import Z
from simulator.analysis.study import RunOptions, begin, whole_option
from simulator.coach.choices.evaluator import Evaluator, usual_actions
from simulator.coach.choices.objective import Objective, critical_values, unseen_error
from simulator.coach.choices.rollouts import ChoiceSet, UsualActions
from simulator.coach.choices.styles import REAL, Reading
from simulator.coach.choices.weighing import Weighing
from simulator.core.contract.decision import Columns
from simulator.core.contract.game import Game
from simulator.core.jit import new_rows
from simulator.core.notation.errors import InputError, counted
from simulator.core.notation.value_types import Whole, parse_games
from simulator.policies.policy import Param, parse_param
from simulator.runs.execution.runner import Runner
from simulator.runs.matches.match import Counts, Match
from simulator.runs.tasks.sampling import PackedRows

_ROWS_SHOWN = 12
_DEALT_AS_OF_OLD = "The hidden cards were dealt as Upcard 0.2 did, with little read into the play."
_TOP = Whole(1, 10**6)
TABLES = ROSTER, CHOICES, FEATURES = ("roster", "choice_features", "position_features")
_DROP = Param(3.0, low=1.0, high=10.0)


@dataclass(frozen=True)
class EvaluationSettings:
    """Who plays the choices on, how often, and by what they are measured."""

    match: Match
    decision: str
    metric: str
    games: int
    stage: int = 0
    drop: float = 0.0
    positions: str = ""
    """The digest of the set of choices."""
    charges_unfinished: bool = False
    """Whether an unfinished game counted as the worst result, as it does since release 0.2."""
    reading: Reading | None = None
    """A run of release 0.1 or 0.2 has none."""
    horizon: int = 0


class Evaluated(Protocol):
    """The positions of an evaluation, or what a stored run has of them."""

    @property
    def choices(self) -> "DataFrame": ...

    @property
    def features(self) -> "DataFrame": ...

    def _confirm(
        self, plan: EvaluationSettings, picked: Columns, top: int, choices: Any, options: RunOptions
    ) -> "Evaluation":
        """`picked` has the `row` in `choices`, and the `order`, of each choice that was played."""


class Evaluation(Result):
    def __init__(
        self,
        plan: EvaluationSettings,
        positions: Evaluated,
        rows: Counts,
        weighing: Weighing,
        runner: Runner,
    ) -> None:
        """`rows` are those of `positions.choices` that were to be played."""
        super().__init__(runner.seed, runner.interrupted)
        self._positions, self._plan, self._weighing = positions, plan, weighing
        self._played, self._marked = rows[: len(weighing.order)], weighing.baselines
        self._objective = weighing.objective

    @property
    def assumptions(self) -> list[str]:
        """How the hidden cards were dealt, and whose play was read as another's."""
        reading = self._plan.reading
        return reading.remarks(self._plan.match.game) if reading else [_DEALT_AS_OF_OLD]

    def summary(self) -> "DataFrame":
        """A row for each choice that was played, as in `positions.choices`, with its figures."""
        table = self._positions.choices.loc[self._played].assign(**self._weighing.figures)
        return table.drop(columns=["order", "tied"]) if self._is_real else table

    @property
    def _is_real(self) -> bool:
        return bool(self._plan.reading and self._plan.reading.hidden == REAL)

    @property
    def best(self) -> "DataFrame":
        """A row for each position: its best choice, and the margin over the runner-up.

        A position in which no game was finished has no best, and no row.
        """
        self._refuse_real_cards("one position's best")
        if self._marked.any() and not self._plan.stage:
            raise InputError("margins are measured from the best; evaluate without a baseline")
        table = self.summary().set_index("position")
        finished = table["games"] - table["unfinished"].fillna(0)
        table = table[finished.groupby("position").transform("sum") > 0]
        first, second = table[table["order"] == 1], table[table["order"] == 2]
        ends = second[["difference_low", "difference_high"]] * -self._objective.better + 0.0
        return first[["choice", "value", "value_low", "value_high"]].assign(
            runner_up=second["choice"],
            margin=second["difference"] * -self._objective.better + 0.0,
            margin_low=ends.min(axis=1),
            margin_high=ends.max(axis=1),
            ties=table["tied"].groupby("position").sum() - 1,
            unfinished=first["unfinished"],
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
        self._refuse_real_cards("the top choices")
        games = self._plan.games if games is None else parse_games(games)
        plan = replace(self._plan, games=games, stage=self._plan.stage + 1, drop=0.0)
        if options.get("seed") is None:
            options["seed"] = self.seed
        picked, top = (
            {"row": self._played, "order": self._weighing.order},
            whole_option("top", top, _TOP, top),
        )
        return self._positions._confirm(plan, picked, top, choices, options)

    def _refuse_real_cards(self, what: str) -> None:
        if self._is_real:
            raise seeing_through(what, 'use average(), or leave out hidden="real"')

    def average(self, by: Any = None) -> "DataFrame":
        """The mean difference from the baseline, over all the other choices or in groups of them.

        `by` is whatever pandas can group by, given the features of choices and of positions. The
        intervals cover both the luck of the samples and which positions came up, with those from
        one game counted as one.
        """
        if not self._marked.any():
            raise InputError(
                "the best was partly picked by luck, so differences from it are too large; "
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
        spread = np.maximum(
            np.sqrt(variance + slack), unseen_error(groups["games"].sum(), self._objective.swing)
        )
        half = critical_values(clusters, np.ones(len(found))) * spread
        ends = {
            "difference_low": (found["difference"] - half).clip(lower=-self._objective.span),
            "difference_high": (found["difference"] + half).clip(upper=self._objective.span),
            "unfinished": groups["unfinished"].sum(min_count=1),
        }
        averages: DataFrame = found.assign(**ends).reset_index(drop=by is None)
        return averages

    def to_dict(self) -> dict[str, Any]:
        return {
            **self._weighing.to_dict(self._header(), self._plan.decision),
            "hidden": self._plan.reading and self._plan.reading.hidden,
            "assumptions": self.assumptions,
            "choices": self.summary().to_dict("records"),
        }

    def _blocks(self) -> Sequence[Block]:
        table = self.summary()
        effort = (
            f"{counted(len(table), 'choice')} in {counted(table['position'].nunique(), 'position')}"
            f", {counted(int(table['games'].sum()), 'game')}"
        )
        first = np.lexsort((table.get("order", table.index), table["position"]))[:_ROWS_SHOWN]
        rows = [
            [
                str(table["position"].iloc[row]),
                table["choice"].iloc[row],
                *self._weighing.cells(row),
            ]
            for row in first
        ]
        header = ["Position", "Choice", *self._weighing.cell_names("Difference")]
        return [
            self._heading(self._plan.match, effort),
            Table("The first choices", header, rows, labels=2),
            *self._weighing.on_unfinished(self._plan.charges_unfinished),
            *self._weighing.on_repeats(),
            " ".join([*self.assumptions, "summary() has every choice. Intervals are 95%."]),
        ]


def seeing_through(what: str, way_out: str) -> InputError:
    return InputError(f"to name {what} from the real cards would be to see through them; {way_out}")


class StoredFrames:
    """What a stored run has of its positions: the rows of their frames that were played on."""

    def __init__(self, tables: Mapping[str, Columns]) -> None:
        self._tables = tables

    @cached_property
    def choices(self) -> "DataFrame":
        import pandas as pd

        return pd.DataFrame(self._tables[CHOICES], self._tables[ROSTER]["row"])

    @cached_property
    def features(self) -> "DataFrame":
        import pandas as pd

        return pd.DataFrame(self._tables[FEATURES]).set_index("position")

    def _confirm(self, *_: object) -> NoReturn:
        raise InputError(
            "a stored run keeps the figures of its positions, but cannot play them on; "
            "make the same call to evaluate, with the same out=, and confirm what that gives"
        )


class Entries(NamedTuple):
    positions: Evaluated
    choice_set: ChoiceSet
    roster: Columns
    """By choice: its `row` in `positions.choices`, its `position`, whether it `is_baseline`, and
    the order in which it was `picked` earlier, or infinity."""

    table: Callable[[str], Columns]
    """Gives one of the TABLES, for a run to store."""

    @classmethod
    def from_tables(cls, game: Game, tables: Mapping[str, Columns]) -> "Entries":
        """Their set of choices has the right shape, and cannot be played."""
        roster = tables[ROSTER]
        numbers, sizes = np.unique(roster["position"], return_counts=True)
        nothing = PackedRows.of(new_rows(game.facets.positions.position, 0))
        choice_set = ChoiceSet.of(nothing, numbers, sizes, roster["row"], roster["is_baseline"])
        return cls(StoredFrames(tables), choice_set, roster, tables.__getitem__)


def parse_drop(drop: object) -> float:
    """In standard errors, or 0 for never."""
    if drop is None or isinstance(drop, bool):
        return _DROP.default if drop else 0.0
    return parse_param(_DROP, "drop", drop)


def horizon_for(objective: Objective) -> int:
    if not objective.can_cut:
        game = objective.match.game
        raise InputError(
            f"to cut games short needs {game.baselines.strong} in every seat, no lower limit on "
            f"their length, and the metric {' or '.join(game.facets.network.cutting.judged)}"
        )
    return objective.horizon


@dataclass(frozen=True)
class EvaluateStudy(EvaluationSettings):
    kind: ClassVar[str] = "evaluate"
    grows: ClassVar[tuple[str, ...]] = ()

    entries: Entries | None = field(default=None, compare=False)
    """A study that was loaded has none."""

    def run(self, runner: Runner) -> Evaluation:
        names = TABLES if runner.stores else ()
        tables = {name: runner.given(name, partial(self._table, name)) for name in names}
        entries = self.entries or Entries.from_tables(self.match.game, tables)
        evaluator = Evaluator(runner, Objective(self.match, self.metric), self.horizon)
        effort = self.games, self.stage, self.drop
        choice_set = entries.choice_set._replace(reading=self.reading or Reading())
        weighing = evaluator.weigh(choice_set, *effort, entries.roster["picked"])
        plan = EvaluationSettings(
            **{each.name: getattr(self, each.name) for each in fields(EvaluationSettings)}
        )
        return Evaluation(plan, entries.positions, entries.roster["row"], weighing, runner)

    def _table(self, name: str) -> Columns:
        assert self.entries  # Loading makes no table.
        return self.entries.table(name)


@dataclass(frozen=True)
class AskStudy:
    kind: ClassVar[str] = "chosen_by"

    match: Match
    choice_set: ChoiceSet

    def run(self, runner: Runner) -> Counts:
        runner.expect(len(self.choice_set.numbers) * UsualActions.games_an_item)
        return usual_actions(runner, self.match, self.choice_set)
