"""The study behind `evaluate`, and the tables in which a stored run keeps its choices.

A position's own record is left out of those, since its layout is the engine's and may change.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property, partial
from typing import ClassVar, NamedTuple, NoReturn

import numpy as np

from simulator.analysis.display.hints import DataFrame
from simulator.coach.evaluation import Evaluated, Evaluation, Plan
from simulator.coach.evaluator import Evaluator, usual_actions
from simulator.coach.objective import Objective
from simulator.coach.rollouts import ChoiceSet, UsualActions
from simulator.core.contract.features import Columns
from simulator.core.contract.game import Game
from simulator.core.jit.records import new_rows
from simulator.core.notation.errors import InputError
from simulator.core.policies.policy import Param, parse_param
from simulator.core.search.packed_rows import PackedRows
from simulator.runs.execution.runner import Runner
from simulator.runs.matches.match import Counts, Match

TABLES = ROSTER, CHOICES, FEATURES = ("roster", "choice_features", "position_features")
_DROP = Param(3.0, low=1.0, high=10.0)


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


@dataclass(frozen=True)
class EvaluateStudy(Plan):
    kind: ClassVar[str] = "evaluate"
    grows: ClassVar[tuple[str, ...]] = ()

    entries: Entries | None = field(default=None, compare=False)
    """A study that was loaded has none."""

    def run(self, runner: Runner) -> Evaluation:
        names = TABLES if runner.stores else ()
        tables = {name: runner.given(name, partial(self._table, name)) for name in names}
        entries = self.entries or Entries.from_tables(self.match.game, tables)
        evaluator = Evaluator(runner, Objective(self.match, self.metric), self.charges_unfinished)
        effort = self.games, self.stage, self.drop
        weighing = evaluator.weigh(entries.choice_set, *effort, entries.roster["picked"])
        plan = Plan(**{each.name: getattr(self, each.name) for each in fields(Plan)})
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
