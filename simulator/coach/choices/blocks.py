"""Plays the choices of a few positions in blocks of samples, which many threads can share."""

from copy import deepcopy
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulator.coach.choices.kernels import SKETCH_WORDS
from simulator.coach.choices.rollouts import SEEN, Rollouts, against_baseline
from simulator.coach.choices.weighing import Weighing
from simulator.core.contract.decision import Columns
from simulator.runs.execution.runner import Runner

_LOOKS = (1 / 32, 1 / 16, 1 / 8, 1 / 4, 1 / 2)  # as shares of all the samples
_FEWEST_TO_DROP = 48  # games
_FAR_BEHIND = 1.2  # times the margin of its gap to the best


class _Totals:
    """Blocks are added one by one, so that even the rounding is the same on any threads."""

    def __init__(self, task: Rollouts) -> None:
        self._task, entrants = task, len(task.choice_set.entrants)
        self._size = int(task.choice_set.sizes @ task.choice_set.sizes)
        self._pairs = {"total": np.zeros(self._size), "squares": np.zeros(self._size)}
        self._games, self._unfinished = np.zeros((2, entrants), np.int64)
        self._seen = np.zeros((entrants, SKETCH_WORDS), np.int64)
        self._blocks = 0

    def after(self, runner: Runner, blocks: range, is_out: NDArray[np.bool_]) -> "_Totals":
        """A copy, with these blocks played too."""
        task, entrants = self._task, self._task.choice_set.entrants.copy()
        entrants["is_dropped"], later = is_out, deepcopy(self, {id(task): task})
        playing = replace(task, choice_set=task.choice_set._replace(entrants=entrants))
        for columns in runner.tabulate("pairs", playing, blocks):
            later._add(columns, ~is_out)
        return later

    def _add(self, columns: Columns, is_running: NDArray[np.bool_]) -> None:
        task, size, entrants = self._task, self._size, len(self._games)
        for word, name in enumerate(SEEN if SEEN[0] in columns else ()):
            self._seen[:, word] |= np.bitwise_or.reduce(columns[name].reshape(-1, size))[:entrants]
        self._blocks += len(columns["total"]) // size
        self._games[is_running] = min(self._blocks * task.block, task.samples)
        self._unfinished = (
            self._unfinished + unfinished_in(columns).reshape(-1, size).sum(0)[:entrants]
        )
        for name, sums in self._pairs.items():
            for block in columns[name].reshape(-1, size):
                sums += block

    def sums(self) -> Columns:
        counts = self._games, self._unfinished, self._seen
        return against_baseline(self._task, self._task.choice_set, *counts, self._pairs)


def by_samples(runner: Runner, task: Rollouts, races: bool) -> Columns:
    """A race plays in stages, and after each it drops the choices that are far behind.

    If the lead changes, one that was dropped may not be clearly behind the new leader. The race
    then goes back to where it left, and keeps it in for longer.
    """
    count = len(task.choice_set.entrants)
    looks = [round(share * len(task.items)) for share in _LOOKS if races and count > 2]
    stops = [0, *(each for each in looks if each * task.block >= _FEWEST_TO_DROP), len(task.items)]
    stages = [range(start, stop) for start, stop in pairwise(stops)]
    leaves_at, stays_until = np.full(count, len(stages)), np.zeros(count, int)
    totals = [_Totals(task)]  # at the start of each stage so far
    while (stage := len(totals) - 1) < len(stages):
        is_out = leaves_at <= stage
        totals.append(totals[-1].after(runner, stages[stage], is_out))
        if runner.interrupted or len(stages) == 1:
            break
        weighing = Weighing(task, totals[-1].sums())
        if (returns := is_out & weighing.figures["tied"]).any():
            again = leaves_at[returns].min()
            del totals[again + 1 :]
            leaves_at[returns | (leaves_at > again)], stays_until[returns] = len(stages), stage
        else:
            leaves_at[~is_out & (stays_until <= stage) & _is_far_behind(weighing)] = stage + 1
    return totals[-1].sums()


def _is_far_behind(weighing: Weighing) -> NDArray[np.bool_]:
    """The runner-up never is, since its gap is the answer. Nor is what is proved, which is free."""
    figures = weighing.figures
    margins = (figures["difference_high"] - figures["difference_low"]) / 2
    is_open = (weighing.order <= 2) | weighing.task.choice_set.entrants["is_proved"]
    found: NDArray[np.bool_] = ~is_open & (abs(figures["difference"]) > _FAR_BEHIND * margins)
    return found


def unfinished_in(columns: Columns) -> NDArray[Any]:
    """NaN where a stored run did not record them."""
    return columns.get("unfinished", np.full(len(columns["total"]), np.nan))
