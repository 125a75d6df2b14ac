"""Picks the few candidates to confirm: each step alone, then likely sums of them, then a race."""

import itertools
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from simulator.analysis.design.forecast import Guess, forecast
from simulator.analysis.design.trials import TODAY, DesignSettings, Trials
from simulator.analysis.variants.levels import SKILL
from simulator.analysis.variants.measures import Measure
from simulator.runs.execution.runner import Runner

MOST_ANSWERS = 4
MORE_STALLS = 0.01
"""Of the games, or of the hands: rules under which so many more stall than today are shunned."""
PRICE = 0.003
"""Of each key, as a share of a measure that is to be as high or as low as can be."""
MOST_EFFORT = 26.0
"""In units of the plan's games."""
_EFFORT_A_CANDIDATE, _LEAST_EFFORT = 0.08, 2.0
_ON_STEPS, _ON_SUMS, _ON_RACE, _ON_TODAY = 0.25, 0.25, 0.42, 0.08  # shares of the effort
_ROUNDS, _MOST_A_ROUND = 3, 40
_RACE = (32, 16, 8)
_BOLD, _SAFE = 1.3, -2.0  # standard errors that are given to a candidate, or held against it
_MOST_CHECKED = 20_000
_NEAR_ZERO = 0.01
_SAFE_ANSWERS = 2
_EACH_WAY = 2


def search_effort(candidates: int) -> float:
    return min(max(_EFFORT_A_CANDIDATE * candidates, _LEAST_EFFORT), MOST_EFFORT)


def is_signed(measure: Measure) -> bool:
    return measure.scale.change or measure.name == SKILL


def relative(measure: Measure, values: Any, today: float) -> Any:
    """On a scale on which effects add up, and 0.1 is a tenth of today's value."""
    if is_signed(measure):
        return (values - today) / max(abs(today), _NEAR_ZERO)
    return np.log((np.maximum(values, 0) + _NEAR_ZERO) / (today + _NEAR_ZERO))


def cost_of(keys: Any, boldness: Any, moved: Any) -> Any:
    """Fewer keys always cost less. Then the milder do, and those that change the game less."""
    return keys + 0.45 * boldness + 0.45 * np.minimum(moved, 1)


class Search:
    def __init__(self, plan: DesignSettings, runner: Runner, trials: Trials) -> None:
        self._plan, self._runner, self._trials = plan, runner, trials
        rows = trials.candidates
        self._keys = np.array([*(len(step.settings) for step in plan.steps), 0])[rows].sum(axis=1)
        self._boldness = np.array([*(step.boldness for step in plan.steps), 0])[rows].max(axis=1)
        self._effort = search_effort(len(rows)) * plan.games

    def answers(self) -> list[int]:
        self._try_each_step(_ON_STEPS)
        size = min(max(len(self._trials.candidates) // (2 * _ROUNDS), 1), _MOST_A_ROUND)
        for _ in range(_ROUNDS):
            untried = (each for each in self._ranked(_BOLD) if each not in self._trials.found)
            self._play(self._playable(untried, size), _ON_SUMS / _ROUNDS)
        for field in _RACE:
            both = zip(self._tried(_BOLD), self._tried(_SAFE), strict=True)
            running = dict.fromkeys(each for pair in both for each in pair if each != TODAY)
            self._play(list(running)[:field], _ON_RACE / len(_RACE))
        safe = self._least(self._tried(_SAFE), [], _SAFE_ANSWERS)
        return self._runner.pinned(self._least(self._tried(0), safe, MOST_ANSWERS))

    def most_telling(self, room: int) -> list[int]:
        """Of single steps, all or else those that move each measure furthest, up and down."""
        singles = self._singles()
        if len(singles) <= room:
            return self._runner.pinned(singles)
        self._try_each_step(1 - _ON_TODAY)
        guesses = [self._guess(name).values for name in self._trials.measures]
        orders = [
            sorted(singles, key=lambda at: way * each[at]) for each in guesses for way in (1, -1)
        ]
        picked = (each[place] for place in range(_EACH_WAY) for each in orders)
        return self._runner.pinned(list(dict.fromkeys(picked))[:room])

    def _singles(self) -> list[int]:
        is_single = (self._trials.candidates < len(self._plan.steps)).sum(axis=1) == 1
        return self._playable(np.flatnonzero(is_single).tolist(), len(self._plan.steps))

    def _try_each_step(self, share: float) -> None:
        self._play([TODAY], _ON_TODAY)
        self._play(self._singles(), share)

    def _play(self, candidates: list[int], share: float) -> None:
        candidates = self._runner.pinned(candidates)
        games = min(share * self._effort / max(len(candidates), 1), self._plan.games)
        self._trials.play(candidates, games)

    def _playable(self, candidates: Iterable[int], count: int) -> list[int]:
        checked = itertools.islice(candidates, _MOST_CHECKED)
        return list(itertools.islice(filter(self._trials.is_playable, checked), count))

    def _least(self, ranked: Iterable[int], picked: list[int], count: int) -> list[int]:
        """The best, but for any that only add to a better one."""
        for candidate in ranked:
            own = set(self._trials.steps_of(candidate))
            if len(picked) < count and not any(
                own >= set(self._trials.steps_of(each)) for each in picked
            ):
                picked = [*picked, candidate]
        return picked

    def _guess(self, name: str) -> Guess:
        trials, measure = self._trials, self._trials.measures[name]
        values, errors = np.array([each[name] for each in trials.found.values()]).T
        scaled = relative(measure, values, values[0])
        spread = relative(measure, values + errors, values[0]) - scaled
        found = Guess(np.nan_to_num(scaled), np.nan_to_num(spread, nan=1).clip(1e-4, 10))
        return forecast(trials.candidates, len(self._plan.steps), np.array([*trials.found]), found)

    def _tried(self, leeway: float) -> list[int]:
        return list(self._ranked(leeway, np.array([*self._trials.found])))

    def _ranked(self, leeway: float, among: Any = slice(None)) -> Iterator[int]:
        """First those that meet the goals with so much leeway, best first; then the nearest."""
        numbers = np.arange(len(self._keys))[among]
        short, gain, moved = np.zeros((3, len(numbers)))
        for goal in self._plan.goals:
            measure, today = self._trials.measures[goal.measure], self._today(goal.measure)
            values, errors = (each[among] for each in self._guess(goal.measure))
            hoped, moved = (
                goal.way * values + leeway * errors,
                moved + abs(values) / len(self._plan.goals),
            )
            if goal.bound is None:
                gain += hoped if leeway > 0 else goal.way * values
            else:
                hoped = np.where(numbers == TODAY, 0, hoped) if goal.is_multiple else hoped
                short += (goal.way * relative(measure, goal.threshold(today), today) - hoped).clip(
                    0
                )
        for name in self._plan.stalls:
            today = self._today(name)
            most = relative(self._trials.measures[name], today + MORE_STALLS, today)
            short += (self._guess(name).values[among] - most).clip(0)
        cost = cost_of(self._keys[among], self._boldness[among], moved)
        order = np.lexsort((PRICE * cost - gain, short + PRICE * cost * (short > 0)))
        return map(int, numbers[order])

    def _today(self, name: str) -> float:
        return self._trials.found[TODAY][name][0]
