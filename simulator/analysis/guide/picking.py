"""What a guide is asked for, and how its tips are found, picked and fitted."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from simulator.analysis.shared.contests import Contests, in_place_of_first
from simulator.analysis.shared.metrics import Metric
from simulator.analysis.statistics.moments import Integers
from simulator.compiler.native import native
from simulator.core.contract.game import Game
from simulator.core.engine.policy_calls import Decider, ask
from simulator.core.jit import Rows, kernel, new, new_rows
from simulator.observations.observation import Observer
from simulator.policies.deferring import bind_choice
from simulator.policies.policy import Setting, Strategy
from simulator.policies.strategy_specs import change_strategy
from simulator.policies.tip_book import Tip, TipBook
from simulator.runs.execution.runner import Runner
from simulator.runs.matches.match import Match
from simulator.runs.tasks.sampling import Sampling

MOST_TIPS = 7

Fit = tuple[int, ...]
"""A value for each of a tip's settings."""

Chosen = Mapping[str, Fit]
"""The tips that are on, by name."""
_ROUNDS = 3  # of a race
_SURVIVORS = 3  # one in so many goes on to the next round
_ROUND_EFFORT = 0.4  # of the plan's games, shared among those who are still in the race
_TRIES = MOST_TIPS + 2  # at adding a tip

PICKING_EFFORT = (2 * _TRIES + MOST_TIPS) * _ROUNDS * _ROUND_EFFORT
"""Roughly, in units of the plan's games."""
_MOST_POSITIONS = 2000  # of each decision
_MOST_GAMES = 400
_SHARE = 0.5  # of the decisions that are kept
_UNPACKED = 500  # positions at a time, as each holds a whole view
_FITS_TRIED = 1  # of each tip beside its usual one, until it has been picked
_EXAMPLES_READ = 60


def without(chosen: Chosen, name: str) -> Chosen:
    return {other: fit for other, fit in chosen.items() if other != name}


class Candidate(NamedTuple):
    tip: Tip
    fits: list[Fit]
    """Its usual settings, and those that are most like the coach."""


@dataclass(frozen=True)
class GuideSettings:
    book: TipBook
    tables: tuple[Match, ...]
    """The baseline against each opponent of the field."""

    coach: Strategy
    metric: Metric
    games: int
    """For each strategy in the last measurement. All other effort is in proportion."""

    jit: bool

    @property
    def game(self) -> Game:
        return self.tables[0].game

    @property
    def baseline(self) -> Strategy:
        return self.tables[0].lineup[0]

    def tips_of(self, chosen: Chosen) -> list[Tip]:
        """In the order in which they apply."""
        return [tip for tip in self.book.tips if tip.name in chosen]

    def follower(self, chosen: Chosen) -> Strategy:
        settings = [
            (f"{tip.decision}.{setting}", value)
            for tip in self.tips_of(chosen)
            for setting, value in zip(tip.settings, chosen[tip.name], strict=True)
            if value
        ]
        return change_strategy(self.game, self.baseline, settings)


class Picker:
    def __init__(self, plan: GuideSettings, contests: Contests) -> None:
        self._plan, self._referee = plan, contests

    def pick(self, candidates: Sequence[Candidate]) -> Chosen:
        """Add the tip that gains most, until there is one too many. Refit, and drop the weakest."""
        chosen: Chosen = {}
        for _ in range(_TRIES):
            unused = [each for each in candidates if each.tip.name not in chosen]
            options = [{**chosen, tip.name: fit} for tip, fits in unused for fit in fits]
            if options and len(chosen) <= MOST_TIPS:
                best, is_better = self._race(chosen, options)
                if is_better:
                    (added,) = (each.tip for each in unused if each.tip.name in best)
                    chosen = self._refit(best, added)
        for tip in self._plan.tips_of(chosen):
            chosen = self._refit(chosen, tip)
        if len(chosen) > MOST_TIPS:
            chosen, _ = self._race(chosen, [without(chosen, name) for name in chosen])
        return chosen

    def _refit(self, chosen: Chosen, tip: Tip) -> Chosen:
        """Change whichever one of the tip's settings gains most, if any does."""
        fit = chosen[tip.name]
        options = [
            {**chosen, tip.name: (*fit[:index], value, *fit[index + 1 :])}
            for index, values in enumerate(tip.settings.values())
            for value in values
            if value != fit[index]
        ]
        best, is_better = self._race(chosen, options) if options else (chosen, False)
        return best if is_better else chosen

    def _race(self, holder: Chosen, options: Sequence[Chosen]) -> tuple[Chosen, bool]:
        """The best option, by successive halving, and whether it seems to beat the holder."""
        plan, running = self._plan, np.arange(len(options))
        gains, variances = np.zeros(len(options)), np.zeros(len(options))
        for _ in range(_ROUNDS):
            field = [holder, *(options[index] for index in running.tolist())]
            games = _ROUND_EFFORT * plan.games / len(field)
            found = self._referee.merits([plan.follower(each) for each in field], games).less(0)
            gains[running] += games * found.values
            variances[running] += (games * found.errors) ** 2
            running = running[np.argsort(-gains[running], kind="stable")]
            running = running[: -(-len(running) // _SURVIVORS)]
        best = int(running[0])
        return options[best], bool(gains[best] > np.sqrt(variances[best]))


@kernel
def _answer_each(positions: Any, decider: Decider, answers: list[int]) -> None:
    for index in range(len(answers)):
        answers[index] = ask(decider, positions[index].seat_view)


class Sample:
    """Positions in which a strategy had a real choice, at one decision of its games."""

    def __init__(
        self, plan: GuideSettings, runner: Runner, strategy: Strategy, decision: str
    ) -> None:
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
        match = replace(in_place_of_first(self._plan.tables[-1], strategy), rotate=False)
        games = range(min(_MOST_GAMES, self._plan.games))
        for columns in runner.tabulate(
            "positions", Sampling(match, (self.decision,), _SHARE), games
        ):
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
        binding = bind_choice(choice, Setting(table.game, table.rules, table.players, jit, {}))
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
