"""The task of gathering positions from real games, with what each action there is worth."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.recfunctions import structured_to_unstructured
from numpy.typing import NDArray

from simulator.coach.choices.kernels import choice_lister
from simulator.coach.choices.objective import Objective
from simulator.coach.choices.rollouts import ChoiceSet, Rollouts, UsualActions
from simulator.coach.choices.styles import REAL, Reading
from simulator.compiler.native import native
from simulator.core.contract.decision import Columns
from simulator.core.jit import Rows, new_rows
from simulator.explanation.lines import Vocabulary
from simulator.observations.observation import written
from simulator.policies.feature import OwnColumns, failure
from simulator.policies.policy import Policy, Strategy
from simulator.policies.user_code import defined_at
from simulator.runs.matches.match import Counts, Match
from simulator.runs.matches.totals import Floats
from simulator.runs.tasks.sampling import PackedRows, Sampler, Sampling

MOST_CHOICES = 64
"""A position with more is passed over."""
_GAME_BITS, _STEP_BITS = 40, 20


class Cases(NamedTuple):
    """Positions, and their actions: those of each position in a row."""

    game_numbers: Counts
    sizes: Counts
    of_positions: NDArray[np.float64]
    """By position, the first columns of the vocabulary."""
    taught: Counts
    """By position, which of its actions the teacher takes."""
    usual: Counts
    """The same for the base."""
    actions: Counts
    of_actions: NDArray[Any]
    """By action, the other columns."""
    values: Floats
    """By action, the mean result of playing on from the real cards. More is better."""

    @property
    def starts(self) -> Counts:
        return np.cumsum(self.sizes) - self.sizes

    def first(self, count: int) -> "Cases":
        by_action, end = self._fields.index("actions"), self.sizes[:count].sum()
        return Cases(*(each[: count if at < by_action else end] for at, each in enumerate(self)))


def joined_cases(parts: Iterable[Cases]) -> Cases:
    return Cases(*map(np.concatenate, zip(*parts, strict=True)))


@dataclass(frozen=True)
class Gathering(Sampling):
    """Its items are games, and its columns are the Cases of the first entry."""

    vocabulary: Vocabulary
    teacher: Strategy
    base: Strategy
    objective: Objective
    """Its line-up plays on."""
    samples: int
    horizon: int
    keeps_views: bool = False
    """It also gives each position's view, as bytes."""

    def chunk_player(self, seed: int, jit: bool) -> "_Gatherer":
        return _Gatherer(self, seed, jit)

    def policies(self) -> list[Policy]:
        tables = (self.match, self.table_of(self.base), self.objective.match)
        own = (each for table in tables for each in table.policies())
        return [*dict.fromkeys(own), *self.vocabulary.features]

    def table_of(self, strategy: Strategy) -> Match:
        return replace(self.match, lineup=(strategy,) * self.match.players)


class _Gatherer(Sampler):
    def __init__(self, task: Gathering, seed: int, jit: bool) -> None:
        super().__init__(task, seed, jit)
        self._gathering, self._jit, game = task, jit, task.game
        self._own_columns = OwnColumns(game, jit, task.vocabulary.features)
        self._list_choices = native(choice_lister(game))
        blank = new_rows(game.facets.positions.position, 0)
        empty = np.zeros(0, np.int64)
        none = ChoiceSet.of(PackedRows.of(blank), empty, empty, empty, False)
        none = none._replace(reading=Reading(REAL))
        self._teacher, self._base = (
            UsualActions(task.table_of(each), none).chunk_player(seed, jit)
            for each in (task.teacher, task.base)
        )
        objective = task.objective
        rollouts = Rollouts(objective.match, none, objective, task.samples, 0, 0, 0, task.horizon)
        self._weigher = rollouts.chunk_player(seed, jit)
        self._none, self._no_views = self._cases(blank)

    def stop(self) -> None:
        super().stop()
        for table in (self._teacher, self._base, self._weigher):
            table.stop()

    def play(self, items: range) -> Columns:
        parts = [self._cases(rows) for rows in self.positions(items)]
        cases, views = zip((self._none, self._no_views), *parts, strict=True)
        return {**joined_cases(cases)._asdict(), "views": np.concatenate(views)}

    def _cases(self, sampled: Rows) -> tuple[Cases, NDArray[np.uint8]]:
        task = self._gathering
        self._list_choices(sampled, np.zeros(0, np.int64))
        rows = sampled[(sampled["entry"] == 0) & (sampled["choices"] <= MOST_CHOICES)]
        rows["number"] += rows["game"] % (1 << _GAME_BITS) << _STEP_BITS
        sizes = rows["choices"].copy()
        actions, owners = np.zeros(sizes.sum(), np.int64), np.arange(len(rows)).repeat(sizes)
        self._list_choices(rows, actions)
        views = np.ascontiguousarray(rows["seat_view"])
        taught, usual = (
            _places(table.actions(rows), actions, owners) for table in (self._teacher, self._base)
        )
        of_positions, of_actions = self._described(views, owners, actions)
        values = self._weigher.totals(rows, actions) * task.objective.better / max(task.samples, 1)
        cases = Cases(
            rows["game"].copy(), sizes, of_positions, taught, usual, actions, of_actions, values
        )
        kept = views if task.keeps_views else views[:0]
        return cases, kept.view(np.uint8).reshape(-1, views.itemsize).copy()

    def _described(self, views: Rows, owners: Counts, actions: Counts) -> tuple[Any, Any]:
        vocabulary = self._gathering.vocabulary
        asked, each = vocabulary.game.decisions[vocabulary.decision], np.arange(len(views))
        of_positions = written(asked.position_features, views, each, each, self._jit)
        of_actions = written(asked.action_features, views, owners, actions, self._jit)
        own = self._own_columns(vocabulary.decision, views, owners, actions)
        for feature in vocabulary.features:
            if len(odd := own[feature.name][~np.isfinite(own[feature.name])]):
                deed = f"gave {odd[0]}, and a line needs a finite number"
                raise failure(feature, deed, defined_at(feature.function))
        built_in = structured_to_unstructured(of_actions, np.int32, casting="unsafe")
        # Whole numbers take half the room, unless the user's features are among them.
        numbers = np.column_stack([built_in, *own.values()])
        return structured_to_unstructured(of_positions, np.float64, copy=True), numbers


def _places(chosen: Counts, actions: Counts, owners: Counts) -> Counts:
    """By position, where its chosen action is among its own."""
    places, found = np.zeros(len(chosen), np.int64), np.flatnonzero(actions == chosen[owners])
    places[owners[found]] = found - owners.searchsorted(owners[found])
    return places
