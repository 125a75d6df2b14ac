"""The network itself, which scores each action of a decision. It knows nothing of any game.

These are the Python forms; `vector_intrinsics` has the compiled ones. Whole numbers have 16 bits,
sums of their products have 32, and both wrap round, so every processor gets the same answer. The
length of a row is a multiple of LANES.

    position ─ summed rows ─ trunk ─┬─ context ─ + an action's summed rows ─┐
                                    ├─ gate ─────────────────────────────── · ─ the action's score
                                    ├─ critic ── + the secrets' summed rows ─── the critic's value
                                    └─────────────────────────────────────────── the view's value

Negative numbers are cut off after each sum of rows. The gate lets the position say how much each
trait of an action matters. The critic sees hidden cards, and serves only in training.
`learning.model` is the same network in floating point.
"""

from typing import Any, Final

import numpy as np

from simulator.core.contract.network import InputList, LongInputList
from simulator.core.engine.policy_calls import Decider
from simulator.core.jit import Int16, Record, array, kernel, primitive

LANES: Final = 64
TRUNK: Final = 128
HEAD: Final = LANES
MOST_INPUTS: Final = 4096
MOST_ACTIONS: Final = 64

# Binary places: of all that is summed, and of the weights that multiply such sums.
SUM_BITS: Final = 9
FACTOR_BITS: Final = 12
SCORE_UNIT: Final = 1 << 2 * SUM_BITS
"""An action that scores this much more is e times as likely to be tried in training."""

VALUE_UNIT: Final = 1 << SUM_BITS + FACTOR_BITS


@primitive
def sum_rows(total: Any, start: Any, table: Any, rows: Any, count: int) -> None:
    """Make `total` the sum of `start` and of the first `count` of these rows of the table."""
    total[:] = start + table[rows[:count]].sum(axis=0, dtype=table.dtype)


@primitive
def add_to_rows(table: Any, rows: Any, count: int, numbers: Any) -> None:
    """Add the same numbers to the first `count` of these rows of the table."""
    np.add.at(table, rows[:count], numbers)


@primitive
def rectify(numbers: Any) -> None:
    """Put 0 in the place of each whole number below it."""
    np.maximum(numbers, 0, out=numbers)


@primitive
def dot(left: Any, right: Any) -> int:
    return int(left.astype(np.int32) @ right.astype(np.int32))


@primitive
def weigh(outputs: Any, inputs: Any, weights: Any, shift: int) -> None:
    """Multiply a row by a matrix of LANES columns, and drop `shift` bits from each result.

    The matrix is laid out as `in_pairs` gives it.
    """
    matrix = weights.reshape(-1, LANES, 2).swapaxes(1, 2).reshape(-1, LANES)
    outputs[:] = (inputs.astype(np.int32) @ matrix.astype(np.int32) >> int(shift)).astype(np.int16)


def in_pairs(matrix: Any) -> Any:
    """Each two rows woven into one, since processors multiply and add neighbours in one step."""
    return matrix.reshape(-1, 2, LANES).swapaxes(1, 2).reshape(-1, 2 * LANES)


class Network(Record):
    """It is only read, so all seats and threads share one."""

    position: list[list[Int16]] = array(MOST_INPUTS, TRUNK)
    action: list[list[Int16]] = array(MOST_INPUTS, HEAD)
    secret: list[list[Int16]] = array(MOST_INPUTS, HEAD)
    context: list[list[Int16]] = array(TRUNK // 2, 2 * HEAD)  # these three are `in_pairs`
    gate: list[list[Int16]] = array(TRUNK // 2, 2 * HEAD)
    critic: list[list[Int16]] = array(TRUNK // 2, 2 * HEAD)
    trunk_bias: list[Int16] = array(TRUNK)
    gate_bias: list[Int16] = array(HEAD)
    critic_value: list[Int16] = array(HEAD)
    view_value: list[Int16] = array(TRUNK)


class Workspace(Record):
    """One decision as the network sees it, and what it makes of it."""

    trunk: list[Int16] = array(TRUNK)
    context: list[Int16] = array(HEAD)
    gate: list[Int16] = array(HEAD)
    traits: list[Int16] = array(HEAD)

    position: LongInputList
    secrets: InputList
    described: list[InputList] = array(MOST_ACTIONS)
    actions: list[int] = array(MOST_ACTIONS)
    choices: int  # how many actions are listed
    temperature: int  # when a game drags on: the most that chance adds to a score, in its units

    scores: list[int] = array(MOST_ACTIONS)
    view_value: int
    critic_value: int  # only if there are secrets

    # Set once.
    least_temperature: int  # where the cards no longer vary a game
    rule_inputs: int  # so many at the head of `position` stand for the rules, and stay
    network: Decider  # it calls `evaluate`


@kernel
def add_action(work: Workspace, action: int) -> None:
    """List an action, unless it is there already or there is no room."""
    for index in range(work.choices):
        if work.actions[index] == action:
            return
    if work.choices < MOST_ACTIONS:
        work.actions[work.choices] = action
        work.choices += 1


@kernel
def evaluate(work: Workspace, network: Network) -> int:
    """Write the scores and the values, and return the index of the best action."""
    position, secrets = work.position, work.secrets
    sum_rows(work.trunk, network.trunk_bias, network.position, position.items, position.count)
    rectify(work.trunk)
    work.view_value = dot(work.trunk, network.view_value)
    if secrets.count:
        weigh(work.context, work.trunk, network.critic, FACTOR_BITS)
        sum_rows(work.traits, work.context, network.secret, secrets.items, secrets.count)
        rectify(work.traits)
        work.critic_value = dot(work.traits, network.critic_value)
    return _score_actions(work, network) if work.choices else 0


@kernel
def _score_actions(work: Workspace, network: Network) -> int:
    weigh(work.context, work.trunk, network.context, FACTOR_BITS)
    weigh(work.gate, work.trunk, network.gate, FACTOR_BITS)
    best = 0
    for index in range(work.choices):
        action = work.described[index]
        sum_rows(work.traits, work.context, network.action, action.items, action.count)
        rectify(work.traits)
        work.scores[index] = dot(work.traits, work.gate) + dot(work.traits, network.gate_bias)
        best = index if work.scores[index] > work.scores[best] else best
    return best
