"""`hint`: the best choice, picked on some samples and measured on others, as a review does too."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Unpack

import numpy as np

from simulator.analysis.display.figures import figure
from simulator.analysis.shared.paired import round_effort
from simulator.analysis.statistics.intervals import Estimate, Interval
from simulator.analysis.study import RunOptions, begin, execute, refuse_storing
from simulator.coach.choices.evaluator import Evaluator, Question
from simulator.coach.choices.objective import FEWEST_GAMES, Objective
from simulator.coach.choices.reasons import NO_REASON
from simulator.coach.choices.styles import Reading
from simulator.coach.choices.weighing import Sums, Weighing, gain_estimate
from simulator.coach.inferences import infer
from simulator.coach.judgements import NOTHING, total
from simulator.core.contract.proofs import LOST, WON
from simulator.core.contract.values import Action
from simulator.core.notation.errors import InputError, quoted
from simulator.core.notation.value_types import parse_games
from simulator.interactive.game import GameInPlay
from simulator.runs.execution.runner import Runner
from simulator.runs.matches.match import Match, line_up

_PICKING, _COSTING, VALUING = range(3)
_INFERENCES_SHOWN = 2
_DROP = 2.5  # standard errors
_EFFORT = 1 / 12  # of that of `advise`


class Pick(NamedTuple):
    best: int
    runner_up: int
    gains: dict[int, Estimate]
    """By choice, how much better than the coach's own, which is the first, it seemed."""

    @property
    def values(self) -> dict[int, float]:
        return {action: gain.value for action, gain in self.gains.items()}


def picks(
    evaluator: Evaluator, questions: Sequence[Question], lists: Sequence[list[int]], games: int
) -> list[Pick]:
    """The coach's own choice, unless another of the list does clearly better."""
    usual = evaluator.usual(questions)
    lists = [list(dict.fromkeys([own, *each])) for own, each in zip(usual, lists, strict=True)]
    choice_set = evaluator.choices(questions, lists)
    weighing = evaluator.whole(evaluator.rough(games).weigh(choice_set, games, _PICKING, _DROP))
    starts = zip(lists, choice_set.starts.tolist(), strict=False)
    return [_pick(weighing, actions, start) for actions, start in starts]


def _pick(weighing: Weighing, actions: list[int], start: int) -> Pick:
    rows = range(start, start + len(actions))
    found = [gain_estimate(weighing.objective, weighing.gain(row)) for row in rows]
    order = np.argsort(weighing.order[rows]).tolist()
    first, own = weighing.task.choice_set.entrants[[start + order[0], start]]
    is_sure = first.merit > own.merit or (first.is_proved and own.is_proved)
    best = order[0] if is_sure or found[order[0]].low > 0 else 0
    runner_up = next(index for index in order if index != best)
    gains = dict(zip(actions, [NOTHING, *found[1:]], strict=True))
    return Pick(actions[best], actions[runner_up], gains)


def gains(
    evaluator: Evaluator,
    questions: Sequence[Question],
    pairs: Sequence[tuple[int, int]],
    games: int,
) -> list[Sums]:
    """How much better the first of each pair is than the second."""
    if not questions:
        return []
    choice_set = evaluator.choices(questions, [pair[::-1] for pair in pairs])
    weighing = evaluator.whole(evaluator.weigh(choice_set, games, _COSTING))
    return [weighing.gain(row) for row in range(1, 2 * len(pairs), 2)]


def coaching(game: GameInPlay, coach: str | None, metric: str | None) -> Objective:
    found, rules = game._setup.game, game.rules
    spec = found.baselines.strong if coach is None else coach
    match = Match(found, rules, line_up(found, rules, [spec], game.players))
    return Objective.of_coach(match, metric)


def reading_of(game: GameInPlay, coach: Objective, options: RunOptions) -> Reading:
    return Reading.of_labels(game.labels, coach.match, options.get("jit", True))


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
    proved: str | None = None
    """The action's outcome: `win`, `loss` or `draw`."""
    inferences: Sequence[str] = ()
    """What the play so far suggests of the hidden cards."""

    def __repr__(self) -> str:
        return " ".join([self.sentence, *self.inferences[:_INFERENCES_SHOWN]])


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
    objective, effort = coaching(game, coach, None), parse_effort(games, options)
    question = Question.of(game.observe(), reading_of(game, objective, options), game._session.seat)
    return execute(HintStudy(question, objective, effort), **options)


@dataclass(frozen=True)
class HintStudy:
    kind: ClassVar[str] = "hint"

    question: Question
    objective: Objective
    games: int | None

    def run(self, runner: Runner) -> Hint:
        evaluator, budget = Evaluator(runner, self.objective), _EFFORT * self.objective.budget
        question = evaluator.proved(self.question)
        actions = evaluator.shortlist(question)
        if len(actions) == 1:
            only, reason = question.action(actions[0]), "There is no other choice."
            sentence = f"Best: {question.quoted(only)}. {reason}"
            return Hint(only, None, None, reason, sentence, question.outcome(only))
        games = self.games or round_effort(max(budget / 6, FEWEST_GAMES), digits=2)
        picking = self.games or round_effort(max(budget / 2 / len(actions), FEWEST_GAMES))
        questions = [question := evaluator.with_hopes(question, picking)]
        pair = picks(evaluator, questions, [actions], picking)[0][:2]
        lead = gain_estimate(self.objective, gains(evaluator, questions, [pair], games)[0])
        if lead.high < 0:
            pair, lead = pair[::-1], total([lead], -1)
        (reason,) = evaluator.whole(evaluator.reasons(questions, [pair], games // 2))
        best, other = map(question.action, pair)
        sentence = f"Best: {question.quoted(best)}. {self._verdict(question, pair, lead, reason)}"
        inferences = infer(question, self.objective.match, runner.seed)
        return Hint(
            best, other, Interval(*lead), reason, sentence, question.outcome(best), inferences
        )

    def _verdict(self, question: Question, pair: Sequence[int], lead: Estimate, reason: str) -> str:
        (best, other), said = pair, question.quoted(pair[1])
        if question.outcome(best) == LOST:
            return "Every choice is proved to lose against the best play, but this has most hope."
        if {best, other} <= question.proofs.keys():
            return f"It is {question.proof_in_words(best)}."
        verdict = f"It is too close to {said} to be sure."
        if question.outcome(best) == WON:
            verdict = f"It is {question.proof_in_words(best)}."
        elif question.outcome(other) == LOST:
            verdict = "Every other choice is proved to lose."
        elif lead.low > 0:
            size = figure(lead, percent=self.objective.metric.is_rate).replace("%", "")
            verdict = f"It beats {said} by {size} {self.objective.unit}."
        return verdict if reason == NO_REASON else f"{verdict} {reason}"
