"""What the coach teaches: positions from its games, and the tips that play them as it does."""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from simulator.analysis.guide.plan import Chosen, Fit, Plan, without
from simulator.analysis.statistics.moments import Integers
from simulator.core.compiler.native import native
from simulator.core.engine.policy_calls import Decider, ask
from simulator.core.jit.kernel import kernel
from simulator.core.jit.records import Rows, new, new_rows
from simulator.core.observations.observer import Observer
from simulator.core.policies.policy import Setting, Strategy
from simulator.core.policies.tip_book import Tip
from simulator.runs.execution.runner import Runner
from simulator.runs.tasks.sampling import Sampling

_MOST_POSITIONS = 2000  # of each decision
_MOST_GAMES = 400
_SHARE = 0.5  # of the decisions that are kept
_UNPACKED = 500  # positions at a time, as each holds a whole view
_FITS_TRIED = 1  # of each tip beside its usual one, until it has been picked
_EXAMPLES_READ = 60


class Candidate(NamedTuple):
    tip: Tip
    fits: list[Fit]
    """Its usual settings, and those that are most like the coach."""


@kernel
def _answer_each(positions: Any, decider: Decider, answers: list[int]) -> None:
    for index in range(len(answers)):
        answers[index] = ask(decider, positions[index].seat_view)


class Sample:
    """Positions in which a strategy had a real choice, at one decision of its games."""

    def __init__(self, plan: Plan, runner: Runner, strategy: Strategy, decision: str) -> None:
        self._plan, self.decision = plan, decision
        self._observer = Observer(plan.game, plan.tables[0].rules, jit=False)
        kept = [new_rows(plan.game.facets.positions.position, 0)]
        for rows in self._gather(runner, strategy):
            kept.append(rows)
            if sum(map(len, kept)) >= _MOST_POSITIONS:
                break
        self._positions = new_rows(plan.game.facets.positions.position, sum(map(len, kept)))
        self._positions = np.concatenate(kept, out=self._positions)[:_MOST_POSITIONS]

    def _gather(self, runner: Runner, strategy: Strategy) -> Iterator[Rows]:
        match = replace(self._plan.matches(strategy)[-1], rotate=False)
        games = range(min(_MOST_GAMES, self._plan.games))
        for columns in runner.tabulate("positions", Sampling(match, self.decision, _SHARE), games):
            for packed in columns["packed"]:
                for start in range(0, len(packed), _UNPACKED):
                    rows = packed[start : start + _UNPACKED].unpack()
                    yield rows[rows["entry"] == 0]

    def __len__(self) -> int:
        return len(self._positions)

    def answers(self, strategy: Strategy) -> Integers:
        """What a strategy does in each position."""
        table, jit = self._plan.tables[0], self._plan.jit
        choice, decider = strategy.choices[self.decision], new(Decider)
        binding = choice.policy.bind(
            choice, Setting(table.game, table.rules, table.players, jit, {})
        )
        binding.install(decider)
        answers = np.zeros(len(self), np.int64)
        rows = self._positions if jit else self._positions.view(np.recarray)
        native(_answer_each, jit=jit)(rows, decider, answers)  # type: ignore[arg-type]
        return answers

    def seen(self, index: int) -> Any:
        return self._observer.of_view(self._positions[index]["seat_view"], self.decision)

    def candidates(self) -> Iterator[Candidate]:
        """The tips that somewhere turn the baseline's choice into the coach's.

        A fit ranks by how many such choices it explains, times the share of its changes that are
        such choices.
        """
        plan = self._plan
        usual, coached = self.answers(plan.baseline), self.answers(plan.coach)
        for tip in (each for each in plan.book.tips if each.decision == self.decision):
            merits = {}
            for fit in itertools.product(*tip.settings.values()):
                answers = self.answers(plan.follower({tip.name: fit}))
                changed = answers != usual
                if explained := np.count_nonzero(changed & (answers == coached)):
                    merits[fit] = explained**2 / np.count_nonzero(changed)
            if merits:
                usual_fit = tuple(values[0] for values in tip.settings.values())
                best = sorted(merits, key=lambda fit: -merits[fit])[:_FITS_TRIED]
                yield Candidate(tip, list(dict.fromkeys([usual_fit, *best])))

    def example(self, chosen: Chosen, name: str) -> str:
        """A short position that the tip changes, if possible to the coach's choice; or nothing."""
        plan = self._plan
        better = self.answers(plan.follower(chosen))
        usual = self.answers(plan.follower(without(chosen, name)))
        changed = better != usual
        agreed = changed & (better == self.answers(plan.coach))
        texts = [
            plan.book.example(self.seen(at), self._action(better[at]), self._action(usual[at]))
            for at in np.flatnonzero(agreed if agreed.any() else changed)[:_EXAMPLES_READ]
        ]
        return min(texts, key=len, default="")

    def _action(self, number: int) -> Any:
        return self._plan.game.decisions[self.decision].action(number)
