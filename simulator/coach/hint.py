"""`hint`: one decision, weighed as a review weighs it but in a second or two."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Unpack

from simulator.analysis.display.figures import figure
from simulator.analysis.shared.effort import round_effort
from simulator.analysis.statistics.intervals import Interval
from simulator.coach.evaluator import Evaluator, Question
from simulator.coach.judgements import total
from simulator.coach.objective import FEWEST_GAMES, Objective
from simulator.coach.picking import coaching, gains, parse_effort, picks
from simulator.coach.positions import refuse_storing
from simulator.coach.reasons import NO_REASON
from simulator.coach.weighing import gain_estimate
from simulator.core.contract.values import Action
from simulator.core.notation.errors import InputError, quoted
from simulator.interactive.game import GameInPlay
from simulator.runs.execution.runner import Runner
from simulator.runs.study import RunOptions, begin, execute

_EFFORT = 1 / 12  # of that of `advise`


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
