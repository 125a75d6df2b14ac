"""The level at which someone played: that of `master` which is likeliest to make their choices."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from simulator.coach.choices.evaluator import Evaluator, Question, choices_of, usual_actions
from simulator.coach.choices.styles import Reading
from simulator.core.contract.network import TOP_LEVEL
from simulator.core.engine.base_table import NO_ACTION
from simulator.network.player import level_of
from simulator.policies.policy import LEVEL
from simulator.policies.strategy_specs import change_strategy

_TRIES = 32  # of each level, in each position
_WHIM = 0.03  # A person may do anything, so every action has this much more chance at any level.
_ALIKE = 3.5  # in log likelihood. Levels within it hold the true one about 19 times in 20.
_FEWEST_DECISIONS = 5


class Level(NamedTuple):
    about: int
    lowest: int
    """This and `highest` bound the levels that the play cannot be told from."""
    highest: int

    def __str__(self) -> str:
        span = f" ({self.lowest} to {self.highest})" if self.lowest < self.highest else ""
        return f"{self.about}{span}"


def shares_by_level(
    evaluator: Evaluator, questions: Sequence[Question], taken: Sequence[int]
) -> list[tuple[float, ...]]:
    """By decision and then by level: how often that level takes the same action.

    There are none unless the coach is a learned player, whose own levels these are.
    """
    match, shares = evaluator.objective.match, []
    tries = [
        each._replace(number=each.number * _TRIES + n) for each in questions for n in range(_TRIES)
    ]
    choice_set = choices_of(tries, [[NO_ACTION]] * len(tries))._replace(reading=Reading())
    for level in range(1, TOP_LEVEL + 1) if level_of(match.lineup[0]) else ():
        strategy = change_strategy(match.game, match.lineup[0], [(LEVEL, level)])
        table = replace(match, lineup=(strategy,) * match.players)
        actions = usual_actions(evaluator.runner, table, choice_set).reshape(-1, _TRIES)
        shares.append((np.array(taken) == actions.T).mean(axis=0).tolist())
    return list(zip(*shares, strict=True)) or [()] * len(questions)


def level_from(shares: Sequence[tuple[float, ...]]) -> Level | None:
    table = np.array([each for each in shares if each])
    if len(table) < _FEWEST_DECISIONS:
        return None
    fits = np.log(table + _WHIM).sum(axis=0)
    alike = np.flatnonzero(fits >= fits.max() - _ALIKE) + 1
    return Level(TOP_LEVEL - int(fits[::-1].argmax()), int(alike[0]), int(alike[-1]))
