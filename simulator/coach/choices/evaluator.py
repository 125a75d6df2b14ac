"""The one evaluator of choices: it plays each of them on, in the same imagined games."""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

import numpy as np

from simulator.coach.choices.blocks import by_samples, unfinished_in
from simulator.coach.choices.kernels import SKETCH_WORDS
from simulator.coach.choices.objective import Objective
from simulator.coach.choices.reasons import NO_REASON, find_reasons
from simulator.coach.choices.rollouts import ChoiceSet, Rollouts, UsualActions, against_baseline
from simulator.coach.choices.styles import Reading
from simulator.coach.choices.weighing import Weighing
from simulator.core.contract.decision import Columns
from simulator.core.contract.proofs import DRAWN, LOST, WON, Proof
from simulator.core.contract.values import Action
from simulator.core.contract.words import Actions
from simulator.core.engine.base_table import NO_ACTION
from simulator.core.engine.base_view import MAX_SEATS
from simulator.core.jit import new_rows
from simulator.network.scoring import blank_table
from simulator.observations.observation import Observation, numbers_of
from simulator.runs.execution.runner import Runner
from simulator.runs.matches.match import Counts, Match
from simulator.runs.matches.totals import Floats
from simulator.runs.tasks.sampling import PackedRows

T = TypeVar("T")

MOST_TRIED = 64
"""Of more legal actions than this, a shortlist is tried."""
_MOST_RACED = 1024
_SHORTLISTING = 1 << 21  # the first of some stages that nothing else uses
_HOPING = _SHORTLISTING - 1
_A_ROUND = 1 / 16  # of the budget
_FORCED = {WON: "wins by force", DRAWN: "holds a draw", LOST: "loses by force"}
_FEW_POSITIONS = 64
_FEW_PAIRS = 100_000
_BLOCKS = 64
_LARGEST_BLOCK = 4096


class Question(NamedTuple):
    """One decision, as its seat sees it."""

    seen: Observation
    position: Any
    reading: Reading
    number: int = 0
    """It settles the samples, and so depends on nothing that the seat cannot know."""
    proofs: Mapping[int, Proof] = {}
    """By action. See `Evaluator.proved`."""
    hopes: Mapping[int, float] = {}

    @classmethod
    def of(cls, seen: Observation, reading: Reading, number: int = 0) -> "Question":
        position = new_rows(seen._observer.game.facets.positions.position, 1)[0]
        position["seat_view"], position["entries"] = seen.view, range(MAX_SEATS)
        return cls(seen, position, reading, number)

    @property
    def prompt(self) -> str:
        return self.seen._asked.question(self.seen)

    def action(self, number: int) -> Action:
        return self.seen._asked.action(number)

    def label(self, action: int) -> str:
        """What a person types to make it, such as `pick up` or `take 7♥`."""
        moves = self.seen._observer.game.facets.typed_moves
        return moves.label(self.seen, self.action(action), bool(self.position.has_gaps))

    def outcome(self, action: int) -> str | None:
        """If it is proved."""
        return self.proofs[action].outcome if action in self.proofs else None

    def proof_in_words(self, action: int) -> str:
        """Such as `proved to win at once`, for an action that is proved."""
        proof = self.proofs[action]
        if proof.outcome == DRAWN:
            return "proved to draw: with the best play, the game never ends"
        when = "at once" if proof.moves == 1 else f"within {proof.moves:,} moves"
        return f"proved to win {when}" if proof.outcome == WON else "proved to lose"

    def quoted(self, action: int) -> str:
        """For a sentence, in which `stop` or `no` would not stand out."""
        return f"‘{self.label(action)}’"


def choices_of(
    questions: Sequence[Question], lists: Sequence[Sequence[int]], *, has_baselines: bool = True
) -> ChoiceSet:
    """The baseline of each list is its first action."""
    rows = np.array([each.position for each in questions], questions[0].position.dtype)
    actions = [action for each in lists for action in each]
    baselines = [has_baselines and not index for each in lists for index in range(len(each))]
    numbers = np.array([each.number for each in questions], np.int64)
    found = ChoiceSet.of(PackedRows.of(rows), numbers, map(len, lists), actions, baselines)
    return found._replace(reading=questions[0].reading)


class Evaluator:
    def __init__(self, runner: Runner, objective: Objective, horizon: int = 0) -> None:
        self.runner, self.objective, self._horizon = runner, objective, horizon
        self._unfinished: list[int] = []
        self._is_planned = False

    @property
    def unfinished(self) -> int:
        """Of all the games that it has played."""
        return sum(self._unfinished)

    def by(self, metric: str) -> "Evaluator":
        """One with another metric, whose games count as this one's."""
        other = copy.copy(self)
        other.objective = replace(self.objective, name=metric)
        return other

    def rough(self, games: int) -> "Evaluator":
        """One that cuts its games short, if so few would have more luck than the critic has error.

        That error does not shrink with more games, so a figure that settles an answer comes from
        whole ones.
        """
        other = copy.copy(self)
        if (
            self.objective.can_cut
            and games <= self.objective.match.game.facets.network.cutting.games
        ):
            other._horizon = self.objective.horizon
        return other

    def expect(self, games: int) -> None:
        """Have one progress bar for all that is to come."""
        self.runner.expect(games)
        self._is_planned = True

    def proved(self, question: Question) -> Question:
        """With all that can be proved of its choices, unless the metric counts points."""
        match, actions = self.objective.match, numbers_of(question.seen.legal_actions)
        if self.objective.metric.once_over is None:
            return question
        table = blank_table(match.game, match.rules, match.players)
        tried = _entrants(question, actions).tolist()
        found = match.game.facets.prover(table, question.position, tried, True)
        proofs = zip(tried, found, strict=True)
        return question._replace(proofs={action: proof for action, proof in proofs if proof})

    def with_hopes(self, question: Question, games: int) -> Question:
        """Where none is proved to win, play on those that are proved alike, as others may err."""
        outcomes = [proof.outcome for proof in question.proofs.values()]
        is_lost = outcomes.count(LOST) == len(question.seen.legal_actions)
        alike = [each for each in question.proofs if is_lost or question.outcome(each) == DRAWN]
        if WON in outcomes or len(alike) < 2:
            return question
        choice_set = choices_of([question], [alike], has_baselines=False)
        values = self.whole(self.weigh(choice_set, games, _HOPING)).figures["value"]
        return question._replace(hopes=dict(zip(alike, values.tolist(), strict=True)))

    def choices(
        self,
        questions: Sequence[Question],
        lists: Sequence[Sequence[int]],
        *,
        has_baselines: bool = True,
    ) -> ChoiceSet:
        """As `choices_of`, but what is proved is not played on."""
        found = choices_of(questions, lists, has_baselines=has_baselines)
        metric, sides = self.objective.metric.once_over, self.objective.match.sides
        for entrant, owner in zip(found.entrants, found.owners, strict=True):
            question, action = questions[owner], int(entrant.action)
            if metric is not None and (proof := question.proofs.get(action)):
                entrant.is_proved, entrant.latest = True, proof.worth(metric, sides)
                entrant.merit, entrant.hope = proof.merit, question.hopes.get(action, 0.0)
        return found

    def weigh(
        self,
        choice_set: ChoiceSet,
        games: int,
        stage: int = 0,
        drop: float = 0.0,
        earlier: Floats | None = None,
        *,
        races: bool = False,
    ) -> Weighing:
        """Stages share no samples. After Ctrl-C it gives what was played.

        If it `races`, the choices of one position get no more games once they are far behind.
        """
        is_few = (
            0 < len(choice_set.numbers) <= _FEW_POSITIONS
            and choice_set.sizes @ choice_set.sizes <= _FEW_PAIRS
        )
        block = min(-(-games // _BLOCKS), _LARGEST_BLOCK) if is_few and not drop else 0
        effort = games, stage, drop, block, self._horizon
        task = Rollouts(self.objective.match, choice_set, self.objective, *effort)
        if not self._is_planned:
            self.runner.expect(self.runner.progress.games + len(task.items) * task.games_an_item)
        sums = by_samples(self.runner, task, races) if block else self._by_positions(task)
        weighing = Weighing(task, sums, earlier)
        self._unfinished.append(weighing.unfinished or 0)
        return weighing

    def _by_positions(self, task: Rollouts) -> Columns:
        none, nothing = np.arange(0), {"total": np.zeros(0), "squares": np.zeros(0)}
        seen = np.zeros((0, SKETCH_WORDS), np.int64)
        parts = [against_baseline(task, task.choice_set.part(range(0)), none, none, seen, nothing)]
        done = 0
        for columns in self.runner.tabulate("choices", task, task.items):
            # A run of release 0.2 or before did not count its different games.
            assumed = {"different": columns["games"], "paired_different": columns["paired_games"]}
            parts.append({**assumed, **columns, "unfinished": unfinished_in(columns)})
            done += len(columns["games"])
            if not self._is_planned:
                self.runner.expect(
                    self.runner.progress.games * len(task.choice_set.entrants) // done
                )
        return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}

    def usual(self, questions: Sequence[Question]) -> list[int]:
        """What the coach itself would do."""
        choice_set = choices_of(questions, [[NO_ACTION]] * len(questions))
        actions: list[int] = usual_actions(self.runner, self.objective.match, choice_set).tolist()
        return actions

    def shortlist(self, question: Question) -> list[int]:
        """The legal actions or, of very many, the coach's own and those that do best in a race.

        Each round plays twice as many games as the last, and keeps the better half.
        """
        actions = numbers_of(question.seen.legal_actions)
        if len(actions) <= MOST_TRIED:
            return list(actions.tolist())
        actions, stage = _entrants(question, actions), _SHORTLISTING
        while len(actions) > MOST_TRIED:
            games = max(round(_A_ROUND * self.objective.budget / len(actions)), 2)
            choice_set = self.choices([question], [actions.tolist()], has_baselines=False)
            order = self.whole(self.rough(games).weigh(choice_set, games, stage)).order
            actions, stage = actions[order <= max(len(actions) // 2, MOST_TRIED)], stage + 1
        return list(dict.fromkeys([*actions.tolist(), *self.usual([question])]))

    def reasons(
        self, questions: Sequence[Question], lists: Sequence[Sequence[int]], games: int
    ) -> list[str]:
        """For each action but a list's first, why the first is better. None after Ctrl-C."""
        if not questions:
            return []
        pairs = list(zip(questions, lists, strict=True))
        rivals = [(asked, first, each) for asked, (first, *rest) in pairs for each in rest]
        proved = [_proved_reason(*each) for each in rivals]
        are_sure = [{first, each} <= asked.proofs.keys() for asked, first, each in rivals]
        if all(are_sure):
            return proved
        names = [question.quoted(action) for question, actions in pairs for action in actions]
        choice_set = choices_of(questions, lists)
        found = find_reasons(self.runner, self.objective.match, choice_set, names, games)
        return [
            by_proof if by_proof and (is_sure or likely == NO_REASON) else likely
            for by_proof, is_sure, likely in zip(proved, are_sure, found, strict=False)
        ]

    def whole(self, found: T) -> T:
        """For what is of no use if Ctrl-C has cut it short."""
        if self.runner.interrupted:
            raise KeyboardInterrupt
        return found


def _proved_reason(question: Question, better: int, worse: int) -> str:
    """If either is proved."""
    proofs = [question.proofs.get(each) for each in (better, worse)]
    if proofs[0] and proofs[1] and proofs[0].outcome == proofs[1].outcome:
        if proofs[0].merit == proofs[1].merit:
            return NO_REASON
        return f"Both win, but {question.quoted(better)} does so sooner."
    told = [
        f"{question.quoted(action)} {_FORCED[proof.outcome]}"
        for action, proof in zip((better, worse), proofs, strict=True)
        if proof
    ]
    return f"Against the best play, {', and '.join(told)}." if told else ""


def _entrants(question: Question, actions: Actions) -> Actions:
    """Of too many to race: the most promising, and an even spread of the rest."""
    if len(actions) <= _MOST_RACED:
        return actions
    decision, chosen = question.seen._asked, np.arange(0)
    if decision.promise:
        promise = question.seen._written(decision.action_features)[decision.promise]
        chosen = np.argsort(-promise, kind="stable")[: _MOST_RACED // 2]
    spread = np.linspace(0, len(actions) - 1, _MOST_RACED - len(chosen)).astype(np.int64)
    return actions[np.union1d(chosen, spread)]


def usual_actions(runner: Runner, match: Match, choice_set: ChoiceSet) -> Counts:
    task, items = UsualActions(match, choice_set), range(len(choice_set.numbers))
    parts = [columns["action"] for columns in runner.tabulate("actions", task, items)]
    if runner.interrupted:  # Some of them are of no use.
        raise KeyboardInterrupt
    return np.concatenate([np.arange(0), *parts])
