"""`review`: costs each decision. The best choice is picked on some rollouts, and costed on others.

A seat's effort and intervals depend only on its own decisions, since even the number of the
others' choices would tell of cards that it could not see.
"""

import os
import secrets
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, Unpack

from simulator.analysis.shared.paired import round_effort
from simulator.analysis.shared.result import Source, as_options
from simulator.analysis.statistics.intervals import Estimate
from simulator.analysis.study import (
    FRESH_SEEDS,
    SEEDS,
    RunOptions,
    begin,
    execute,
    refuse_storing,
    whole_option,
)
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
from simulator.coach.review.levels import shares_by_level
from simulator.coach.review.many import GameSummary, Reviews
from simulator.coach.review.result import Review, Reviewed
from simulator.core.engine.base_view import MAX_SEATS
from simulator.core.notation.errors import InputError
from simulator.interactive.game import UNNAMED, GameInPlay
from simulator.interactive.saved_games import Saved, load_game
from simulator.interactive.session import Redeal
from simulator.runs.execution.runner import Runner

# As shares of `games`.
PICKING = 1 / 3
_VALUING = 1 / 4
_SUSPECTED = 4

_BATCH = 32  # decisions, of which so many are suspected of being the worst:
_SUSPECTS = 4
_OPENING = _BATCH // _SUSPECTS  # These go ahead, with one suspect, so that there is soon a result.

_EFFORT = 2  # times that of `advise`
_USUAL_GAMES = range(200, 4000)
MOST_GAMES_REVIEWED = 10_000


def review(
    game: Saved | list[Saved] | tuple[Saved, ...],
    *,
    seat: int | str | Iterable[int | str] | None = None,
    coach: str | None = None,
    metric: str | None = None,
    games: int | float | str | None = None,
    **options: Unpack[RunOptions],
) -> Review | Reviews:
    """Cost each real decision of a game against the best choice, by what its seat knew.

    The game is a file, a replay or its JSON, or one from `new_game`, finished or not. A list of
    them gives each player's mean cost over all. `seat` names those to review: by default, all.
    `coach` plays on in every seat. `games` is the effort for each choice that is costed. The other
    keywords, such as `seed`, are those of `simulate`.
    """
    begin(options, review)
    refuse_storing(options, "review")
    typed = seat if isinstance(seat, Iterable) and not isinstance(seat, str) else [seat]
    asked = partial(
        Reviewer, seats=[*typed], coach=coach, metric=metric, games=games, options=options
    )
    if not isinstance(game, list | tuple):
        return asked(game).run()
    if not 1 <= len(game) <= MOST_GAMES_REVIEWED:
        raise InputError(f"give 1 to {MOST_GAMES_REVIEWED:,} games to review, not {len(game):,}")
    options["seed"] = seed = whole_option(
        "seed", options.get("seed"), SEEDS, secrets.randbelow(FRESH_SEEDS)
    )
    for each in game:  # A bad file is refused before any time is spent.
        asked(each)
    found: list[GameSummary] = []
    try:
        for index, each in enumerate(game):
            if (reviewed := asked(each).run()).partial:
                break
            found.append(reviewed._in_brief()._replace(file=_file_of(each) or f"game {index}"))
    except KeyboardInterrupt:
        if not found:
            raise
    return Reviews(found, seed, partial=len(found) < len(game))


def _file_of(game: Saved) -> str | None:
    return os.fspath(game) if isinstance(game, str | os.PathLike) else None


class Reviewer:
    """One game's review, checked and ready to be run."""

    def __init__(
        self,
        game: Saved,
        *,
        seats: Sequence[Any],
        coach: str | None,
        metric: str | None,
        games: Any,
        options: RunOptions,
    ) -> None:
        self._effort, self._options = parse_effort(games, options), options
        played = self._played = load_game(game, jit=options.get("jit", True))
        self._objective = coaching(played, coach, metric)
        named = sorted({played._seat(each) for each in seats if each is not None})
        reviewed = named or list(range(played.players))
        reading = reading_of(played, self._objective, options)
        words = as_options(seat=list(map(str, named)), coach=coach, metric=metric)
        file = _file_of(game) or "FILE"
        source = Source("review", played._setup.game, [played.rules], words, self._effort, file)
        people = named or [each for each in reviewed if played.labels[each] == UNNAMED] or reviewed
        self._about = Reviewed(played.copy(), reviewed, people, source, reading)

    def run(self, on_the_way: Callable[[Review], object] | None = None) -> Review:
        """`on_the_way` is given what has been found so far, now and then."""
        objective, about = self._objective, self._about
        decisions = list(_real_decisions(self._played, about.seats, about.reading))

        def report(found: Findings) -> None:
            if on_the_way:
                on_the_way(Review(objective, found, about))

        study = ReviewStudy(objective, decisions, self._effort, report)
        with coach_compiling_aside(objective.match.game, self._options.get("jit", True)):
            return Review(objective, execute(study, **self._options), about)


def _real_decisions(
    game: GameInPlay, seats: Sequence[int], reading: Reading
) -> Iterator[RealDecision]:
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
    report: Callable[[Findings], object]

    def run(self, runner: Runner) -> Findings:
        evaluator, judged = Evaluator(runner, self.objective), []
        seats = sorted({each.seat for each in self.decisions})
        by_seat = {seat: [each for each in self.decisions if each.seat == seat] for seat in seats}
        games = {seat: self.games or self._effort(own) for seat, own in by_seat.items()}
        evaluator.expect(round(sum(games[seat] * _work(own) for seat, own in by_seat.items())))
        try:
            for seat, own in by_seat.items():
                for batch, suspects in _batches(own):
                    judged += _judge(evaluator, batch, suspects, games[seat], len(own))
                    self.report(
                        Findings(judged.copy(), games, evaluator.unfinished, runner.seed, True)
                    )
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


def _batches(own: Sequence[RealDecision]) -> Iterator[tuple[Sequence[RealDecision], int]]:
    """Each with its number of suspects."""
    yield own[:_OPENING], 1 if own[_OPENING:] else _SUSPECTS
    if own[_OPENING:]:
        yield own[_OPENING:_BATCH], _SUSPECTS - 1
    for start in range(_BATCH, len(own), _BATCH):
        yield own[start : start + _BATCH], _SUSPECTS


def _judge(
    evaluator: Evaluator, batch: Sequence[RealDecision], suspects: int, games: int, real: int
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
    found = gains(evaluator, *some(differing[:suspects]), games * _SUSPECTED)
    found += gains(evaluator, *some(differing[suspects:]), games)
    gaps, among = dict(zip(differing, found, strict=True)), real * objective.match.players
    costs = {at: gain_estimate(objective, gap, among) for at, gap in gaps.items()}
    wrong = [at for at, cost in costs.items() if cost.low > 0]
    reasons = dict(zip(wrong, evaluator.whole(evaluator.reasons(*some(wrong), games)), strict=True))
    metrics = objective.name, objective.match.game.rollouts.chance
    values = {name: _values(evaluator.by(name), batch, games) for name in dict.fromkeys(metrics)}
    shares = shares_by_level(evaluator, questions, [each.action for each in batch])
    return [
        Judgement(
            made,
            tried=picked[at].gains,
            best=pairs[at][0],
            grade=grade_of(objective, gaps.get(at), among),
            cost=costs.get(at, NOTHING),
            part=part_of_sum(objective, gaps.get(at), real),
            reason=reasons.get(at, ""),
            value=values[metrics[0]][at],
            chance=values[metrics[1]][at],
            shares=shares[at],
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
