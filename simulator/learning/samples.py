"""Turns the decisions of a game into samples to learn from."""

import math
from typing import Annotated, Final

import numpy as np

from simulator.core.contract.network import VALUES, InputList, LongInputList
from simulator.core.engine.base_view import MAX_SEATS
from simulator.core.engine.random_streams import Stream, uniform
from simulator.core.jit import Record, array, copy_record, kernel
from simulator.network.layers import DEGREES, MOST_ACTIONS, SCORE_UNIT, Workspace

Float32 = Annotated[float, np.float32]

COMPARED: Final = 4
"""A sample holds the action that was taken, and a few others that stand for all the rest."""

ABSENT: Final = -1e4
"""The boost of a place that holds no action."""

TRACE_DECAY: Final = 0.8
"""GAE's λ: how much of the credit for what happens next passes back over each decision."""

_SURE_ENOUGH = 0.25  # a choice with less doubt than this teaches little, and may be left out
_LEAST_KEPT = 0.2
_MOST_TURNS = 1 << 14
_NO_SAMPLE = -1
_TINY = 1e-30


class Targets(Record):
    boosts: list[Float32] = array(COMPARED)  # added to a score, for the actions that it stands for
    heat: Float32  # what the scores were divided by
    log_chance: Float32  # of the action taken, among those compared
    advantage: Float32
    values: list[Float32] = array(VALUES)  # beyond their forecasts
    weight: Float32  # 1 over the chance that the sample had of being kept


class Sample(Record):
    position: LongInputList
    secrets: InputList
    compared: list[InputList] = array(COMPARED)  # the first was taken
    targets: Targets


class Turn(Record):
    """One decision of a learner, whether or not it became a sample."""

    seat: int
    sample: int
    forecasts: list[float] = array(VALUES)  # the kit's
    expected: list[float] = array(VALUES)  # with what the critic adds


class Trajectory(Record):
    """The deal in progress."""

    stream: Stream
    samples: int  # how many are written, in all deals
    length: int
    # By seat: what its later decisions, and the end of the deal, say of its earlier ones.
    outlooks: list[list[float]] = array(MAX_SEATS, VALUES)
    chances: list[float] = array(MOST_ACTIONS)
    priorities: list[float] = array(MOST_ACTIONS)
    others: list[int] = array(COMPARED)
    turns: list[Turn] = array(_MOST_TURNS)


@kernel
def _heat(work: Workspace) -> float:
    """In a stand-off it varies as much as it will in play, or it would learn to outwait a rival."""
    return max(work.temperature, DEGREES) / DEGREES


@kernel
def explore(trajectory: Trajectory, work: Workspace) -> int:
    """The index of an action, drawn by the softmax of the scores."""
    best, total, unit = work.scores[0], 0.0, SCORE_UNIT * _heat(work)
    for index in range(work.choices):
        best = max(best, work.scores[index])
    for index in range(work.choices):
        trajectory.chances[index] = math.exp((work.scores[index] - best) / unit) + _TINY
        total += trajectory.chances[index]
    left, drawn = uniform(trajectory.stream), 0
    for index in range(work.choices):
        trajectory.chances[index] /= total
        drawn = index if left >= 0 else drawn
        left -= trajectory.chances[index]
    return drawn


@kernel
def note_turn(
    trajectory: Trajectory,
    samples: list[Sample],
    work: Workspace,
    taken: int,
    seat: int,
    forecasts: tuple[float, ...],
) -> None:
    if trajectory.length == _MOST_TURNS:
        return
    turn = trajectory.turns[trajectory.length]
    trajectory.length += 1
    turn.seat, turn.sample = seat, _NO_SAMPLE
    for index, forecast in enumerate(forecasts):
        turn.forecasts[index], turn.expected[index] = forecast, forecast + work.values[index]
    kept = min(max((1 - trajectory.chances[taken]) / _SURE_ENOUGH, _LEAST_KEPT), 1.0)
    if uniform(trajectory.stream) < kept and trajectory.samples < len(samples):
        turn.sample, sample = trajectory.samples, samples[trajectory.samples]
        trajectory.samples += 1
        sample.targets.weight, sample.targets.heat = 1 / kept, _heat(work)
        copy_record(sample.position, work.position)
        copy_record(sample.secrets, work.secrets)
        _write_actions(sample, trajectory, work, taken)


@kernel
def _write_actions(sample: Sample, trajectory: Trajectory, work: Workspace, taken: int) -> None:
    """The others are drawn by priority sampling, so that their boosted chances sum rightly."""
    threshold, targets = _draw_others(trajectory, work.choices, taken), sample.targets
    copy_record(sample.compared[0], work.described[taken])
    targets.boosts[0], total = 0.0, trajectory.chances[taken]
    for place in range(1, COMPARED):
        sample.compared[place].count, targets.boosts[place] = 0, ABSENT
        if place < work.choices:
            other = trajectory.others[place - 1]
            boosted = max(trajectory.chances[other], threshold)
            copy_record(sample.compared[place], work.described[other])
            targets.boosts[place] = math.log(boosted / trajectory.chances[other])
            total += boosted
    targets.log_chance = math.log(trajectory.chances[taken] / total)


@kernel
def _draw_others(trajectory: Trajectory, choices: int, taken: int) -> float:
    """List those of the highest priority, and return that of the first that does not fit."""
    for index in range(choices):
        trajectory.priorities[index] = trajectory.chances[index] / (1 - uniform(trajectory.stream))
    trajectory.priorities[taken], highest = 0.0, 0.0
    for place in range(COMPARED):
        best = 0
        for index in range(choices):
            best = index if trajectory.priorities[index] > trajectory.priorities[best] else best
        trajectory.others[place], highest = best, trajectory.priorities[best]
        trajectory.priorities[best] = 0.0
    return highest


@kernel
def give_credit(trajectory: Trajectory, samples: list[Sample]) -> None:
    """Once `outlooks` holds how the deal ended: work back to each decision's λ-return."""
    for index in range(trajectory.length - 1, -1, -1):
        turn = trajectory.turns[index]
        outlook, expected = trajectory.outlooks[turn.seat], turn.expected
        if turn.sample != _NO_SAMPLE:
            targets = samples[turn.sample].targets
            targets.advantage = outlook[0] - expected[0]
            for value in range(VALUES):
                targets.values[value] = outlook[value] - turn.forecasts[value]
        for value in range(VALUES):
            outlook[value] = expected[value] + TRACE_DECAY * (outlook[value] - expected[value])
    trajectory.length = 0
