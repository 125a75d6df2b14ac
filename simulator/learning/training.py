"""PPO's outer loop: play a batch of scenarios, pass over it once, and save now and then."""

import importlib.util
import random
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Final, NamedTuple

import numpy as np

from simulator.core.jit import Rows, new_rows
from simulator.core.notation.errors import InputError
from simulator.learning.curriculum import Curriculum
from simulator.learning.samples import Sample
from simulator.learning.self_play import SelfPlay
from simulator.network.weights import Tensors, Weights
from simulator.runs.execution.runner import Runner
from simulator.runs.execution.workers import in_background

SCENARIOS_A_BATCH: Final = 4
DECISIONS: Final = 4096
"""A scenario ends with the game in which the learner has made so many."""
MINIBATCH: Final = 1024
DOUBLING_BATCHES: Final = (200, 2000)
"""At each, batches and minibatches double: small steps learn sooner, and large ones cost less."""
CURVE_POINTS: Final = 10

_WARM_UP_STEPS = 60
_BATCHES_THAT_COMPILE = 2  # their time does not count
_LAST_EXPLORATION = 0.15  # as a share of the first
_BATCHES_A_PAST_SELF = 60
_LEAST_PATIENCE, _MOST_PATIENCE = 2.0, 30.0  # seconds between saves
_SHARE_AT_RISK = 0.1
_LEAST_SPREAD = 0.02


def check_extra() -> None:
    if not all(map(importlib.util.find_spec, ("jax", "optax"))):
        raise InputError(
            "learning needs JAX and Optax; in your clone of Upcard, run: pip install '.[learn]'"
        )


class Schedule(NamedTuple):
    """One of the first two is 0."""

    games: int
    minutes: float
    learning_rate: float
    exploration: float


@dataclass
class Log:
    """How far training has come."""

    games: int = 0
    decisions: int = 0
    seconds: float = 0.0
    batches: int = 0
    steps: int = 0
    curve: list[dict[str, Any]] = field(default_factory=list)
    """For each stretch: the `games` by its end, and of those `measured`, the `wins`."""

    def share_done(self, schedule: Schedule) -> float:
        if schedule.games:
            return self.games / schedule.games
        return self.seconds / 60 / schedule.minutes


class Training:
    def __init__(
        self, curriculum: Curriculum, schedule: Schedule, state: Tensors, log: Log, runner: Runner
    ) -> None:
        """`runner` must be one that stores nothing."""
        from simulator.learning.model import Trainer

        self.trainer = Trainer(curriculum.game, state)
        self.log = log
        self._curriculum, self._schedule, self._runner = curriculum, schedule, runner
        self._stretch_ends = 0.0

    def run(self, save: Callable[[], None], on_stretch: Callable[[], None]) -> None:
        """Each batch is played while the one before is learned from, whatever the workers."""
        log, runner = self.log, self._runner
        samples, saved, first_batch = new_rows(Sample, 0), log.seconds, log.batches
        while log.share_done(self._schedule) < 1 and not runner.interrupted:
            started = time.monotonic()
            weights = Weights.rounded(self._curriculum.game, self.trainer.floats())
            learning = self._start_learning(samples)
            try:
                played = self._play(weights)
            finally:
                learning.result()
            if log.batches > first_batch + _BATCHES_THAT_COMPILE:
                log.seconds += time.monotonic() - started
            samples = played
            if self._stretch_ends <= log.share_done(self._schedule) < 1:
                on_stretch()
            patience = min(max(log.seconds * _SHARE_AT_RISK, _LEAST_PATIENCE), _MOST_PATIENCE)
            if log.seconds - saved >= patience:
                save()
                saved = log.seconds
        self._learn_from(samples, log.batches, log.share_done(self._schedule))
        save()

    def _start_learning(self, samples: Rows) -> Future[None]:
        done = self.log.share_done(self._schedule)
        learning = in_background(partial(self._learn_from, samples, self.log.batches, done))
        if self._runner.workers.width == 1:
            learning.result()
        return learning

    def _play(self, weights: Weights) -> Rows:
        log, curriculum, runner = self.log, self._curriculum, self._runner
        chance = random.Random(f"{runner.seed} {log.batches}")
        if log.batches % _BATCHES_A_PAST_SELF == 0 or not curriculum.past_selves:
            curriculum.remember(weights, chance)
        first, decisions = log.batches * SCENARIOS_A_BATCH, _grown(DECISIONS, log.batches)
        scenarios = dict(enumerate((curriculum.scenario(chance, n) for n in self._quotas()), first))
        task = SelfPlay(weights, curriculum.opponents[-1], scenarios, decisions)
        self._open_stretch()
        parts, point = [], log.curve[-1]
        results = runner.tabulate("scenarios", task, range(first, first + len(scenarios)))
        for result, scenario in zip(results, scenarios.values(), strict=False):
            log.games += int(result["games"][0])
            log.decisions += int(result["decisions"][0])
            if curriculum.is_measured(scenario):
                point["measured"] += int(result["games"][0])
                point["wins"] += float(result["wins"][0])
            parts.append(_standardised(result["samples"]))
        point["games"] = log.games
        log.batches += 1
        return _joined(parts)

    def _quotas(self) -> list[int]:
        """The most games for each scenario. A short run still gets a batch for each stretch."""
        games = self._schedule.games
        left = min(games - self.log.games, -(-games // CURVE_POINTS)) if games else 1 << 30
        quotas = ((left + index) // SCENARIOS_A_BATCH for index in range(SCENARIOS_A_BATCH))
        return [each for each in quotas if each]

    def _open_stretch(self) -> None:
        log, done = self.log, self.log.share_done(self._schedule)
        if done >= self._stretch_ends:
            self._stretch_ends = (int(done * CURVE_POINTS + 1e-9) + 1) / CURVE_POINTS
            log.curve.append({"games": log.games, "measured": 0, "wins": 0.0})
        if done or self._schedule.games:
            to_come = self._schedule.games or int(log.games / done)
            self._runner.expect(self._runner.progress.games + to_come - log.games)

    def _learn_from(self, samples: Rows, batch: int, done: float) -> None:
        """The learning rate and the bonus for entropy both fall in a straight line."""
        if not len(samples):
            return
        left = max(1 - done, 1 / (batch + 1))
        exploration = self._schedule.exploration * max(left, _LAST_EXPLORATION)
        order = np.random.default_rng([self._runner.seed, batch]).permutation(len(samples))
        size = _grown(MINIBATCH, batch)
        for chosen in np.resize(order, (max(round(len(order) / size), 1), size)):
            self.log.steps += 1
            rate = self._schedule.learning_rate * min(left, self.log.steps / _WARM_UP_STEPS)
            self.trainer.step(samples, np.sort(chosen), rate, exploration)


def _grown(size: int, batch: int) -> int:
    return size << sum(batch >= each for each in DOUBLING_BATCHES)


def _standardised(samples: Rows) -> Rows:
    """Advantages in units of their own spread, so that each table has the same say."""
    if len(samples):
        advantages, weights = samples["targets"]["advantage"], samples["targets"]["weight"]
        advantages -= np.average(advantages, weights=weights)
        advantages /= max(np.sqrt(np.average(advantages**2, weights=weights)), _LEAST_SPREAD)
    return samples


def _joined(parts: Sequence[Rows]) -> Rows:
    """As bytes, since NumPy copies records field by field."""
    blank = new_rows(Sample, 0)
    return np.concatenate([each.view(np.uint8) for each in (blank, *parts)]).view(blank.dtype)
