"""Turns the decisions of a game into samples to learn from, as it is played."""

import math
from typing import Annotated, Final

import numpy as np

from simulator.core.contract.network import InputList, LongInputList
from simulator.core.engine.base_view import MAX_SEATS
from simulator.core.engine.random_streams import Stream, uniform
from simulator.core.jit.kernel import kernel
from simulator.core.jit.primitives import copy_record
from simulator.core.jit.records import Record, array
from simulator.core.network.layers import MOST_ACTIONS, SCORE_UNIT, VALUE_UNIT, Sheet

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
    log_chance: Float32  # of the action taken, among those compared
    advantage: Float32
    critic: Float32
    view_value: Float32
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
    forecast: float  # the kit's earnings so far
    critic: float  # what the critic adds to that
    view_value: float


class Outlook(Record):
    """What a seat's later decisions, and the end of the deal, say of its earlier ones."""

    earnings: float
    prospects: float


class Diary(Record):
    """The deal in progress."""

    stream: Stream
    samples: int  # how many are written, in all deals
    length: int
    outlooks: list[Outlook] = array(MAX_SEATS)
    chances: list[float] = array(MOST_ACTIONS)
    priorities: list[float] = array(MOST_ACTIONS)
    others: list[int] = array(COMPARED)
    turns: list[Turn] = array(_MOST_TURNS)


@kernel
def explore(diary: Diary, sheet: Sheet) -> int:
    """The index of an action, drawn by the softmax of the scores."""
    best, total = sheet.scores[0], 0.0
    for index in range(sheet.choices):
        best = max(best, sheet.scores[index])
    for index in range(sheet.choices):
        diary.chances[index] = math.exp((sheet.scores[index] - best) / SCORE_UNIT) + _TINY
        total += diary.chances[index]
    left, drawn = uniform(diary.stream), 0
    for index in range(sheet.choices):
        diary.chances[index] /= total
        drawn = index if left >= 0 else drawn
        left -= diary.chances[index]
    return drawn


@kernel
def note_turn(
    diary: Diary, samples: list[Sample], sheet: Sheet, taken: int, seat: int, forecast: float
) -> None:
    if diary.length == _MOST_TURNS:
        return
    turn = diary.turns[diary.length]
    diary.length += 1
    turn.seat, turn.sample, turn.forecast = seat, _NO_SAMPLE, forecast
    turn.critic, turn.view_value = sheet.critic_value / VALUE_UNIT, sheet.view_value / VALUE_UNIT
    kept = min(max((1 - diary.chances[taken]) / _SURE_ENOUGH, _LEAST_KEPT), 1.0)
    if uniform(diary.stream) < kept and diary.samples < len(samples):
        turn.sample, sample = diary.samples, samples[diary.samples]
        diary.samples += 1
        sample.targets.weight = 1 / kept
        copy_record(sample.position, sheet.position)
        copy_record(sample.secrets, sheet.secrets)
        _write_actions(sample, diary, sheet, taken)


@kernel
def _write_actions(sample: Sample, diary: Diary, sheet: Sheet, taken: int) -> None:
    """The others are drawn by priority sampling, so that their boosted chances sum rightly."""
    threshold, targets = _draw_others(diary, sheet.choices, taken), sample.targets
    copy_record(sample.compared[0], sheet.described[taken])
    targets.boosts[0], total = 0.0, diary.chances[taken]
    for place in range(1, COMPARED):
        sample.compared[place].count, targets.boosts[place] = 0, ABSENT
        if place < sheet.choices:
            other = diary.others[place - 1]
            boosted = max(diary.chances[other], threshold)
            copy_record(sample.compared[place], sheet.described[other])
            targets.boosts[place] = math.log(boosted / diary.chances[other])
            total += boosted
    targets.log_chance = math.log(diary.chances[taken] / total)


@kernel
def _draw_others(diary: Diary, choices: int, taken: int) -> float:
    """List those of the highest priority, and return that of the first that does not fit."""
    for index in range(choices):
        diary.priorities[index] = diary.chances[index] / (1 - uniform(diary.stream))
    diary.priorities[taken], highest = 0.0, 0.0
    for place in range(COMPARED):
        best = 0
        for index in range(choices):
            best = index if diary.priorities[index] > diary.priorities[best] else best
        diary.others[place], highest = best, diary.priorities[best]
        diary.priorities[best] = 0.0
    return highest


@kernel
def give_credit(diary: Diary, samples: list[Sample]) -> None:
    """Once `outlooks` holds how the deal ended: work back to each decision's λ-return."""
    for index in range(diary.length - 1, -1, -1):
        turn = diary.turns[index]
        outlook, expected = diary.outlooks[turn.seat], turn.forecast + turn.critic
        if turn.sample != _NO_SAMPLE:
            targets = samples[turn.sample].targets
            targets.advantage = outlook.earnings - expected
            targets.critic = outlook.earnings - turn.forecast
            targets.view_value = outlook.prospects
        outlook.earnings = expected + TRACE_DECAY * (outlook.earnings - expected)
        outlook.prospects = turn.view_value + TRACE_DECAY * (outlook.prospects - turn.view_value)
    diary.length = 0
