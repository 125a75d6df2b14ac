"""`review`: costs each decision. The best choice is picked on some rollouts, and costed on others.

A seat's effort and intervals depend only on its own decisions, since even the number of the
others' choices would tell of cards that it could not see.
"""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar, Unpack

from simulator.analysis.shared.paired import round_effort
from simulator.analysis.shared.result import Source, as_options
from simulator.analysis.statistics.intervals import Estimate
from simulator.analysis.study import RunOptions, begin, execute, refuse_storing
from simulator.coach.choices.evaluator import MOST_TRIED, Evaluator, Question
from simulator.coach.choices.objective import FEWEST_GAMES, OF_A_NETWORK, Objective
from simulator.coach.choices.styles import Reading
from simulator.coach.choices.weighing import gain_estimate
from simulator.coach.early_coach import coach_compiling_aside
from simulator.coach.hint import VALUING, Pick, coaching, gains, parse_effort, picks, reading_of
from simulator.coach.judgements import (
    NOTHING,
    Findings,
    Judgement,
    RealDecision,
    grade_of,
    part_of_sum,
)
from simulator.coach.levels import leads_over_levels
from simulator.coach.review_result import Review, Reviewed
from simulator.core.engine.base_view import MAX_SEATS
from simulator.interactive.game import UNNAMED, GameInPlay
from simulator.interactive.saved_games import Saved, load_game
from simulator.interactive.session import Redeal
from simulator.runs.execution.runner import Runner

# As shares of `games`.
PICKING = 1 / 2
_VALUING = 1 / 4
_SUSPECTED = 4

_BATCH = 32  # decisions, of which so many are suspected of being the worst:
_SUSPECTS = 4

_EFFORT = 2  # times that of `advise`
_USUAL_GAMES = range(200, 4000)


def review(
    game: Saved,
    *,
    seat: int | str | Iterable[int | str] | None = None,
    coach: str | None = None,
    metric: str | None = None,
    games: int | float | str | None = None,
    **options: Unpack[RunOptions],
) -> Review:
    """Cost each real decision of a game against the best choice, by what its seat knew.

    The game is a file, a replay or its JSON, or one from `new_game`, finished or not. `seat` names
    those to review: by default, all. `coach` plays on in every seat. `games` is the effort for
    each choice that is costed. The other keywords, such as `seed`, are those of `simulate`.
    """
    begin(options, review)
    refuse_storing(options, "review")
    effort = parse_effort(games, options)
    played = load_game(game, jit=options.get("jit", True))
    objective = coaching(played, coach, metric)
    typed = seat if isinstance(seat, Iterable) and not isinstance(seat, str) else [seat]
    named = sorted({played._seat(each) for each in typed if each is not None})
    seats = named or list(range(played.players))
    reading = reading_of(played, objective, options)
    study = ReviewStudy(objective, list(_real_decisions(played, seats, reading)), effort)
    words = as_options(seat=list(map(str, named)), coach=coach, metric=metric)
    file = os.fspath(game) if isinstance(game, str | os.PathLike) else "FILE"
    source = Source("review", objective.match.game, [played.rules], words, effort, file)
    people = named or [each for each in seats if played.labels[each] == UNNAMED] or seats
    about = Reviewed(
        list(played.labels), seats, people, len(played.history), played.result, source, reading
    )
    with coach_compiling_aside(objective.match.game, options.get("jit", True)):
        return Review(objective, execute(study, **options), about)


def _real_decisions(game: GameInPlay, seats: list[int], reading: Reading) -> Iterator[RealDecision]:
    """Each seat remembers all that it saw."""
    session, place, counts = game._session.restarted(), 0, Counter[int]()
    for event in game._session.history:
        if isinstance(event, Redeal):
            session.redeal(*event)
            continue
        if event.seat in seats and session.choices > 1:
            number = counts[event.seat] * MAX_SEATS + event.seat
            yield RealDecision(
                Question.of(session.observe(event.seat), reading, number), place, event.action
            )
            counts[event.seat] += 1
        session.advance(event.action)
        place += 1


@dataclass(frozen=True)
class ReviewStudy:
    kind: ClassVar[str] = "review"

    objective: Objective
    decisions: Sequence[RealDecision]
    games: int | None

    def run(self, runner: Runner) -> Findings:
        evaluator, judged = Evaluator(runner, self.objective), []
        seats = sorted({each.seat for each in self.decisions})
        by_seat = {seat: [each for each in self.decisions if each.seat == seat] for seat in seats}
        games = {seat: self.games or self._effort(own) for seat, own in by_seat.items()}
        evaluator.expect(round(sum(games[seat] * _work(own) for seat, own in by_seat.items())))
        try:
            for seat, own in by_seat.items():
                for start in range(0, len(own), _BATCH):
                    judged += _judge(evaluator, own[start : start + _BATCH], games[seat], len(own))
        except KeyboardInterrupt:
            if not (runner.interrupted and judged):
                raise
        judged.sort(key=lambda each: each.made.place)
        return Findings(judged, games, evaluator.unfinished, runner.seed, runner.interrupted)

    def _effort(self, own: Sequence[RealDecision]) -> int:
        objective = self.objective
        games = _EFFORT * objective.budget / objective.match.players / _work(own)
        fewest = max(_USUAL_GAMES.start * min(OF_A_NETWORK / objective.slowness, 1), FEWEST_GAMES)
        return round_effort(min(max(games, fewest), _USUAL_GAMES.stop))


def _judge(
    evaluator: Evaluator, batch: Sequence[RealDecision], games: int, real: int
) -> list[Judgement]:
    """`real` counts all the seat's real decisions."""
    batch = [each._replace(question=evaluator.proved(each.question)) for each in batch]
    objective, questions = evaluator.objective, [each.question for each in batch]
    lists = [[*evaluator.shortlist(each.question), each.action] for each in batch]
    picked = picks(evaluator, questions, lists, _share(games, PICKING))
    pairs = [(_best(each, pick), each.action) for pick, each in zip(picked, batch, strict=True)]

    def some(indexes: list[int]) -> tuple[list[Question], list[tuple[int, int]]]:
        return [questions[at] for at in indexes], [pairs[at] for at in indexes]

    differing = [at for at, (best, taken) in enumerate(pairs) if best != taken]
    differing.sort(key=lambda at: picked[at].values[pairs[at][1]] - picked[at].values[pairs[at][0]])
    # Those that seemed worst get more games. The samples that they seemed so on are not reused.
    found = gains(evaluator, *some(differing[:_SUSPECTS]), games * _SUSPECTED)
    found += gains(evaluator, *some(differing[_SUSPECTS:]), games)
    gaps, among = dict(zip(differing, found, strict=True)), real * objective.match.players
    costs = {at: gain_estimate(objective, gap, among) for at, gap in gaps.items()}
    wrong = [at for at, cost in costs.items() if cost.low > 0]
    reasons = dict(zip(wrong, evaluator.whole(evaluator.reasons(*some(wrong), games)), strict=True))
    metrics = objective.name, objective.match.game.rollouts.chance
    values = {name: _values(evaluator.by(name), batch, games) for name in dict.fromkeys(metrics)}
    leads = leads_over_levels(evaluator, questions, picked, [each.action for each in batch])
    return [
        Judgement(
            made,
            tried=len(picked[at].values),
            best=pairs[at][0],
            grade=grade_of(objective, gaps.get(at), among),
            cost=costs.get(at, NOTHING),
            part=part_of_sum(objective, gaps.get(at), real),
            reason=reasons.get(at, ""),
            value=values[metrics[0]][at],
            chance=values[metrics[1]][at],
            leads=leads[at],
        )
        for at, made in enumerate(batch)
    ]


def _best(made: RealDecision, pick: Pick) -> int:
    """Of choices that are proved just as good, the one that was made."""
    own, picked = (made.question.proofs.get(each) for each in (made.action, pick.best))
    is_as_good = own and picked and (own.outcome, own.merit) == (picked.outcome, picked.merit)
    return made.action if is_as_good else pick.best


def _values(evaluator: Evaluator, batch: Sequence[RealDecision], games: int) -> list[Estimate]:
    """Of the actions that were taken."""
    choice_set = evaluator.choices(
        [each.question for each in batch], [[each.action] for each in batch]
    )
    weighing = evaluator.whole(evaluator.weigh(choice_set, _share(games, _VALUING), VALUING))
    return [weighing.estimate("value", row) for row in range(len(batch))]


def _work(own: Sequence[RealDecision]) -> float:
    """Roughly how many rollouts they take, for each of `games`."""
    suspects = min(len(own), _SUSPECTS * -(-len(own) // _BATCH))
    choices = sum(min(len(each.question.seen.legal_actions), MOST_TRIED) for each in own)
    return PICKING * choices + (1 + _VALUING) * len(own) + 2 * (_SUSPECTED - 1) * suspects


def _share(games: int, share: float) -> int:
    return max(round(games * share), min(games, FEWEST_GAMES))
