"""Plays candidates on fresh deals, and keeps what is known of each."""

import itertools
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from simulator.analysis.design.gauges import gauges_of, measures_of, sums_of_each
from simulator.analysis.design.goals import Goal
from simulator.analysis.design.space import Step, all_candidates
from simulator.analysis.shared.metrics import COMEBACK
from simulator.analysis.shared.paired import deals_for, fresh_deals
from simulator.analysis.variants.findings import Variant
from simulator.analysis.variants.measures import STALEMATES
from simulator.analysis.variants.study import VariantsStudy
from simulator.core.notation.errors import InputError
from simulator.core.rules.schema import RuleSet
from simulator.runs.execution.runner import Runner

TODAY = 0
"""The candidate that changes nothing."""
_FIRST_STRETCH = 10  # Those before it are for the confirmation.
_FEWEST_DEALS = 4


@dataclass(frozen=True)
class DesignSettings:
    table: VariantsStudy
    """Today's rules, and how they are measured."""
    goals: tuple[Goal, ...]
    steps: tuple[Step, ...]
    most: int
    games: int
    """For each answer's last measurement. All other effort is in proportion."""
    changes: tuple[str, ...] = ()
    """As they were asked for, if they were."""

    @property
    def rules(self) -> RuleSet:
        return self.table.variants[0].rules

    @property
    def stalls(self) -> list[str]:
        """The measures that must not grow much, unless a goal speaks of them."""
        names = [STALEMATES, *(f"{name}_share" for name in self.table.game.stalls)]
        return [name for name in names if all(goal.measure != name for goal in self.goals)]


class Trials:
    def __init__(self, plan: DesignSettings, runner: Runner, wanted: Collection[str]) -> None:
        """Only the tables of the `wanted` measures are played."""
        self._plan, self._runner = plan, runner
        known = measures_of(plan.table)
        self.measures = {name: known[name][1] for name in wanted}
        self._gauges = {
            name: each
            for name, each in gauges_of(plan.table).items()
            if any(known[own][0] == name for own in wanted)
        }
        self.candidates = all_candidates(plan.steps, plan.most, alone=not plan.goals)
        self.found: dict[int, dict[str, tuple[float, float]]] = {}
        """By candidate that was tried and then by measure, its value and standard error."""
        self._games: dict[tuple[str, int], int] = {}
        self._sums: dict[tuple[str, int], Any] = {}
        self._stretches = itertools.count(_FIRST_STRETCH)
        self._playable: dict[int, bool] = {TODAY: True}

    @property
    def games(self) -> int:
        return sum(self._games.values())

    @property
    def tables(self) -> Collection[str]:
        return self._gauges.keys()

    def steps_of(self, candidate: int) -> list[int]:
        return [at for at in self.candidates[candidate].tolist() if at < len(self._plan.steps)]

    def variant(self, candidate: int) -> Variant:
        plan = self._plan
        changes = [
            each for at in self.steps_of(candidate) for each in plan.steps[at].settings.items()
        ]
        return plan.table.variants[0]._replace(
            rules=plan.table.game.schema.change(plan.rules, *changes)
        )

    def is_playable(self, candidate: int) -> bool:
        if candidate not in self._playable:
            self._playable[candidate] = self._is_playable(self.variant(candidate).rules)
        return self._playable[candidate]

    def _is_playable(self, rules: RuleSet) -> bool:
        """It can be dealt, each of its changes does something, and the goals mean the same."""
        plan, game = self._plan, self._plan.table.game
        try:
            game.schema.check(rules, plan.table.players)
        except InputError:
            return False
        is_idle = dict(game.schema.idle_keys(rules)).keys() & rules.changes_from(plan.rules)
        on_comebacks = any(goal.measure.startswith(COMEBACK) for goal in plan.goals)
        is_unlike = on_comebacks and len({*map(game.comebacks.half_way, (rules, plan.rules))}) > 1
        return not (
            is_idle or is_unlike or game.has_partners(rules) != game.has_partners(plan.rules)
        )

    def play(self, candidates: Sequence[int], games: float) -> None:
        variants = [self.variant(each) for each in candidates]
        for name, gauge in self._gauges.items() if candidates else ():
            matches = [gauge.match(each) for each in variants]
            count = max(deals_for(int(games * gauge.share), matches[0].games_a_deal), _FEWEST_DEALS)
            deals = fresh_deals(count, next(self._stretches))
            played = self._runner.total(matches, deals, partial(sums_of_each, gauge.sums, matches))
            for candidate, sums in zip(candidates, played, strict=True):
                earlier = self._sums.get((name, candidate))
                self._sums[name, candidate] = earlier + sums if earlier else sums
                (seating,), means = gauge.read(self._sums[name, candidate])
                figures = zip(means.values.tolist(), means.errors.tolist(), strict=True)
                own = zip((each.name for each in seating.measures), figures, strict=True)
                self.found.setdefault(candidate, {}).update(own)
                self._games[name, candidate] = seating.games
