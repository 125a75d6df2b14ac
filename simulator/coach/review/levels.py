"""The level at which someone played: that of `master` whose choices would have cost as much."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from simulator.analysis.statistics.intervals import critical_value
from simulator.coach.choices.evaluator import Evaluator, Question, choices_of, usual_actions
from simulator.coach.choices.styles import Reading
from simulator.coach.hint import Pick
from simulator.core.contract.network import TOP_LEVEL
from simulator.core.engine.base_table import NO_ACTION
from simulator.network.player import level_of
from simulator.policies.policy import LEVEL
from simulator.policies.strategy_specs import change_strategy

_TRIES = 6  # of each level, in each position
_FEWEST_DECISIONS = 5


class Level(NamedTuple):
    about: int
    lowest: int
    """This and `highest` bound the levels that the play cannot be told from."""
    highest: int

    def __str__(self) -> str:
        span = f" ({self.lowest} to {self.highest})" if self.lowest < self.highest else ""
        return f"{self.about}{span}"


def leads_over_levels(
    evaluator: Evaluator,
    questions: Sequence[Question],
    picked: Sequence[Pick],
    taken: Sequence[int],
) -> list[tuple[float, ...]]:
    """By decision and then by level: how much better the action was than that level's would be.

    There are none unless the coach is a learned player, whose own levels these are.
    """
    match, leads = evaluator.objective.match, []
    tries = [
        each._replace(number=each.number * _TRIES + n) for each in questions for n in range(_TRIES)
    ]
    choice_set = choices_of(tries, [[NO_ACTION]] * len(tries))._replace(reading=Reading())
    for level in range(1, TOP_LEVEL + 1) if level_of(match.lineup[0]) else ():
        strategy = change_strategy(match.game, match.lineup[0], [(LEVEL, level)])
        table = replace(match, lineup=(strategy,) * match.players)
        actions = usual_actions(evaluator.runner, table, choice_set).reshape(-1, _TRIES).tolist()
        leads.append([_lead(*each) for each in zip(picked, taken, actions, strict=True)])
    return list(zip(*leads, strict=True)) or [()] * len(questions)


def _lead(pick: Pick, taken: int, others: list[int]) -> float:
    """An action that was not even shortlisted counts as the worst that was."""
    worst = min(pick.values.values())
    return pick.values[taken] - sum(pick.values.get(each, worst) for each in others) / len(others)


def level_from(leads: Sequence[tuple[float, ...]]) -> Level | None:
    table = np.array([each for each in leads if each])
    if len(table) < _FEWEST_DECISIONS:
        return None
    found = table.mean(axis=0)  # It should fall from level to level, so make it.
    means = (np.minimum.accumulate(found) + np.maximum.accumulate(found[::-1])[::-1]) / 2
    margins = critical_value(len(table) - 1) * table.std(axis=0, ddof=1) / np.sqrt(len(table))
    about = TOP_LEVEL - int(np.abs(means)[::-1].argmin())
    alike = [about, *(np.flatnonzero(np.abs(means) <= margins) + 1).tolist()]
    return Level(about, min(alike), max(alike))
