"""Picks the best choice on some samples, and measures its lead on others."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from simulator.coach.evaluator import Evaluator, Question, choices_of
from simulator.coach.objective import FEWEST_GAMES, Objective
from simulator.coach.weighing import Sums, Weighing, gain_estimate
from simulator.core.notation.errors import InputError
from simulator.core.notation.value_types import parse_games
from simulator.interactive.game import GameInPlay
from simulator.runs.matches.match import Match, line_up
from simulator.runs.study import RunOptions

_PICKING, _COSTING, VALUING = range(3)
_DROP = 2.5  # standard errors


class Pick(NamedTuple):
    best: int
    runner_up: int
    values: dict[int, float]
    """By choice, how much better than the coach's own it seemed."""


def picks(
    evaluator: Evaluator, questions: Sequence[Question], lists: Sequence[list[int]], games: int
) -> list[Pick]:
    """The coach's own choice, unless another of the list does clearly better."""
    usual = evaluator.usual(questions)
    lists = [list(dict.fromkeys([own, *each])) for own, each in zip(usual, lists, strict=True)]
    choice_set = choices_of(questions, lists)
    weighing = evaluator.whole(evaluator.weigh(choice_set, games, _PICKING, _DROP))
    starts = zip(lists, choice_set.starts.tolist(), strict=False)
    return [_pick(weighing, actions, start) for actions, start in starts]


def _pick(weighing: Weighing, actions: list[int], start: int) -> Pick:
    rows = range(start, start + len(actions))
    found = [gain_estimate(weighing.objective, weighing.gain(row)) for row in rows]
    order = np.argsort(weighing.order[rows]).tolist()
    best = order[0] if found[order[0]].low > 0 else 0
    runner_up = next(index for index in order if index != best)
    values = {action: gain.value for action, gain in zip(actions, found, strict=True)}
    return Pick(actions[best], actions[runner_up], values)


def gains(
    evaluator: Evaluator,
    questions: Sequence[Question],
    pairs: Sequence[tuple[int, int]],
    games: int,
) -> list[Sums]:
    """How much better the first of each pair is than the second."""
    if not questions:
        return []
    choice_set = choices_of(questions, [pair[::-1] for pair in pairs])
    weighing = evaluator.whole(evaluator.weigh(choice_set, games, _COSTING))
    return [weighing.gain(row) for row in range(1, 2 * len(pairs), 2)]


def coaching(game: GameInPlay, coach: str | None, metric: str | None) -> Objective:
    found, rules = game._setup.game, game.rules
    spec = found.baselines.strong if coach is None else coach
    match = Match(found, rules, line_up(found, rules, [spec], game.players))
    return Objective.of_coach(match, metric)


def parse_effort(games: int | float | str | None, options: RunOptions) -> int | None:
    if games is None:
        return None if options.get("jit", True) else FEWEST_GAMES
    if (count := parse_games(games)) < FEWEST_GAMES:
        raise InputError(f"games must be at least {FEWEST_GAMES}, as fewer tell nothing apart")
    return count
