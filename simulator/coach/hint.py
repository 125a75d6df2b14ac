"""`hint`: the best choice, picked on some samples and measured on others, as a review does too."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Unpack

import numpy as np

from simulator.analysis.display.figures import figure
from simulator.analysis.shared.paired import round_effort
from simulator.analysis.statistics.intervals import Interval
from simulator.analysis.study import RunOptions, begin, execute, refuse_storing
from simulator.coach.choices.evaluator import Evaluator, Question, choices_of
from simulator.coach.choices.objective import FEWEST_GAMES, Objective
from simulator.coach.choices.reasons import NO_REASON
from simulator.coach.choices.weighing import Sums, Weighing, gain_estimate
from simulator.coach.judgements import total
from simulator.core.contract.values import Action
from simulator.core.notation.errors import InputError, quoted
from simulator.core.notation.value_types import parse_games
from simulator.interactive.game import GameInPlay
from simulator.runs.execution.runner import Runner
from simulator.runs.matches.match import Match, line_up

_PICKING, _COSTING, VALUING = range(3)
_DROP = 2.5  # standard errors
_EFFORT = 1 / 12  # of that of `advise`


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


class Hint(NamedTuple):
    action: Action
    runner_up: Action | None
    lead: Interval | None
    """Over the runner-up, by the metric that a review would use."""

    reason: str
    sentence: str

    def __repr__(self) -> str:
        return self.sentence


def hint(
    game: GameInPlay,
    *,
    coach: str | None = None,
    games: int | float | str | None = None,
    **options: Unpack[RunOptions],
) -> Hint:
    """The best action for the seat that is asked, from what it knows, and why."""
    begin(options, hint)
    refuse_storing(options, "hint")
    if not isinstance(game, GameInPlay):
        raise InputError(f"a hint is for a game from new_game or load_game, not {quoted(game)}")
    if game.over:
        raise InputError("the game is over, so there is no hint; review it")
    question, effort = Question.of(game.observe(), game._session.seat), parse_effort(games, options)
    return execute(HintStudy(question, coaching(game, coach, None), effort), **options)


@dataclass(frozen=True)
class HintStudy:
    kind: ClassVar[str] = "hint"

    question: Question
    objective: Objective
    games: int | None

    def run(self, runner: Runner) -> Hint:
        objective, questions, said = self.objective, [self.question], self.question.quoted
        evaluator, budget = Evaluator(runner, objective), _EFFORT * objective.budget
        actions = evaluator.shortlist(self.question)
        if len(actions) == 1:
            only, reason = self.question.action(actions[0]), "There is no other choice."
            return Hint(only, None, None, reason, f"Best: {said(only)}. {reason}")
        games = self.games or round_effort(max(budget / 6, FEWEST_GAMES))
        picking = self.games or round_effort(max(budget / 2 / len(actions), FEWEST_GAMES))
        pair = picks(evaluator, questions, [actions], picking)[0][:2]
        lead = gain_estimate(objective, gains(evaluator, questions, [pair], games)[0])
        if lead.high < 0:
            pair, lead = pair[::-1], total([lead], -1)
        (reason,) = evaluator.whole(evaluator.reasons(questions, [pair], games // 2))
        best, other = map(self.question.action, pair)
        verdict = f"It is too close to {said(other)} to be sure."
        if lead.low > 0:
            size = figure(lead, percent=objective.metric.is_rate).replace("%", "")
            verdict = f"It beats {said(other)} by {size} {objective.unit}."
        told = "" if reason == NO_REASON else f" {reason}"
        return Hint(best, other, Interval(*lead), reason, f"Best: {said(best)}. {verdict}{told}")
