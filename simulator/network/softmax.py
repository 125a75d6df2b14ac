"""Turns scores into chances, in whole numbers, so that every processor draws the same."""

import math
from typing import Final

from simulator.core.engine.random_streams import Stream, below
from simulator.core.jit import kernel
from simulator.network.layers import DEGREES, SCORE_UNIT, Workspace

LIKELIEST: Final = 1 << 20

# A gap between scores, in parts of a halving; and 2 to the minus such a part, as a parabola.
_PART_BITS = 8
_PARTS = 1 << _PART_BITS
_PARTS_A_UNIT = round(_PARTS / math.log(2))
_SLOPE, _BEND = round(0.6716 * _PARTS), round(0.1716 * _PARTS)


@kernel
def odds(gap: int) -> int:
    """Of what scores so much less than the best: e to the minus that, of LIKELIEST."""
    halvings, part = divmod(gap * _PARTS_A_UNIT // SCORE_UNIT, _PARTS)
    fraction = _PARTS * _PARTS - part * (_SLOPE - (part * _BEND >> _PART_BITS))
    return LIKELIEST * fraction >> 2 * _PART_BITS + min(halvings, 32)


@kernel
def draw_action(work: Workspace, best: int, stream: Stream) -> int:
    """The index of one, at the workspace's temperature. The nearer the best, the likelier."""
    drawn, total = best, 0
    for index in range(work.choices):
        weight = odds((work.scores[best] - work.scores[index]) * DEGREES // work.temperature)
        total += weight
        if weight and below(stream, total) < weight:
            drawn = index
    return drawn
