"""Takes samples through the network, and the gradient of the loss back through it.

Few inputs are on, and few units are awake, so these kernels are many times faster than products of
matrices. The way forward is the player's own, in whole numbers.
"""

from typing import Any, NamedTuple

import numpy as np

from simulator.core.contract.network import VALUES, InputList
from simulator.core.jit import Record, Rows, array, clear_record, copy_record, each, kernel
from simulator.learning.samples import Float32
from simulator.network.layers import (
    HEAD,
    LANES,
    SCORE_UNIT,
    SUM_BITS,
    TRUNK,
    Network,
    Workspace,
    add_scaled,
    add_to_rows,
    evaluate,
    float_dot,
    score_action,
    weigh_heads,
)

_SUM_UNIT = np.float32(1 / (1 << SUM_BITS))
_MOST = np.float32(np.iinfo(np.int16).max)
_CONTEXT, _GATE, _CRITIC = 0, HEAD, 2 * HEAD


class Outputs(NamedTuple):
    """By sample. The gradient of the loss has the same form."""

    scores: Any  # and then by compared action
    values: Any


class Layers(NamedTuple):
    """The weights, or their gradients."""

    position: Any
    action: Any
    secret: Any
    heads: Any  # by unit of the trunk: the context, the gate and the critic, side by side
    trunk_bias: Any
    gate_bias: Any
    values: Any


class Slopes(Record):
    """Of one sample: the gradient with respect to each sum."""

    trunk: list[Float32] = array(TRUNK)
    heads: list[Float32] = array(3 * HEAD)
    traits: list[Float32] = array(HEAD)


@kernel
def round_into(wholes: Any, floats: Any, unit: int) -> None:
    for index in range(len(floats)):
        wholes[index] = np.rint(min(max(floats[index] * np.float32(unit), -_MOST), _MOST))


@kernel
def _show_position(work: Workspace, sample: Any) -> None:
    copy_record(work.position, sample.position)
    copy_record(work.secrets, sample.secrets)


@kernel
def forward(outputs: Outputs, work: Workspace, network: Network, samples: Rows, order: Any) -> None:
    for index in range(len(order)):
        sample = samples[order[index]]
        _show_position(work, sample)
        work.choices = len(sample.compared)
        for place in range(work.choices):
            copy_record(work.described[place], sample.compared[place])
        evaluate(work, network)
        for place in range(work.choices):
            outputs.scores[index, place] = work.scores[place] / SCORE_UNIT
        for value in range(VALUES):
            outputs.values[index, value] = work.values[value]


@kernel
def backward(
    gradients: Layers,
    weights: Layers,
    slopes: Slopes,
    given: Outputs,
    work: Workspace,
    network: Network,
    samples: Rows,
    order: Any,
) -> None:
    """Add to `gradients`, given those with respect to the outputs."""
    for index in range(len(order)):
        sample, work.choices = samples[order[index]], 0
        _show_position(work, sample)
        evaluate(work, network)
        clear_record(slopes)
        if sample.secrets.count:
            _through_critic(gradients, weights, slopes, work, given.values[index])
        weigh_heads(work, network)
        for place in range(len(sample.compared)):
            if given.scores[index, place]:
                score_action(work, network, sample.compared[place])
                _through_action(
                    gradients, slopes, work, sample.compared[place], given.scores[index, place]
                )
        for unit in range(HEAD):
            gradients.gate_bias[unit] += slopes.heads[_GATE + unit]
        _through_trunk(gradients, weights, slopes, work)


@kernel
def _through_critic(
    gradients: Layers, weights: Layers, slopes: Slopes, work: Workspace, given: Any
) -> None:
    for unit in range(HEAD):
        slopes.traits[unit] = work.traits[unit] / (1 << SUM_BITS)
    for value in range(VALUES):
        add_scaled(gradients.values[value], slopes.traits, given[value])
    for unit in range(HEAD):
        slope = 0.0
        for value in range(VALUES):
            slope += given[value] * weights.values[value, unit]
        slope *= work.traits[unit] > 0
        slopes.traits[unit] = slopes.heads[_CRITIC + unit] = slope
    add_to_rows(gradients.secret, work.secrets.items, work.secrets.count, slopes.traits)


@kernel
def _through_action(
    gradients: Layers, slopes: Slopes, work: Workspace, action: InputList, slope: Any
) -> None:
    slope *= _SUM_UNIT
    for unit in range(HEAD):
        trait, gate = work.traits[unit], work.context_and_gate[_GATE + unit]
        slopes.traits[unit] = slope * np.float32(gate) * np.float32(trait > 0)
        slopes.heads[_CONTEXT + unit] += slopes.traits[unit]
        slopes.heads[_GATE + unit] += slope * np.float32(trait)
    add_to_rows(gradients.action, action.items, action.count, slopes.traits)


@kernel
def _through_trunk(gradients: Layers, weights: Layers, slopes: Slopes, work: Workspace) -> None:
    for first in range(0, TRUNK, LANES):
        awake = 0
        for unit in range(LANES):
            awake |= int(work.trunk[first + unit] > 0) << unit
        for bit in each(awake):
            unit, level = first + bit, np.float32(work.trunk[first + bit]) * _SUM_UNIT
            add_scaled(gradients.heads[unit], slopes.heads, level)
            slopes.trunk[unit] = float_dot(slopes.heads, weights.heads[unit])
            gradients.trunk_bias[unit] += slopes.trunk[unit]
    add_to_rows(gradients.position, work.position.items, work.position.count, slopes.trunk)
