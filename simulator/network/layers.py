"""The network itself, which scores each action of a decision. It knows nothing of any game.

These are the Python forms; `intrinsics` has the compiled ones. Whole numbers have 16 bits,
sums of their products have 32, and both wrap round, so every processor gets the same answer. The
length of a row is a multiple of LANES.

    position ─ summed rows ─ trunk ─┬─ context ─ + an action's summed rows ─┐
                                    ├─ gate ─────────────────────────────── · ─ the action's score
                                    └─ critic ── + the secrets' summed rows ─── the values

Negative numbers are cut off after each sum of rows. The gate lets the position say how much each
trait of an action matters. The critic sees hidden cards. Its values serve in training, and
to cut an imagined game short.
`learning.backward` finds its gradients.
"""

from typing import Any, Final

import numpy as np

from simulator.core.contract.network import VALUES, InputList, LongInputList
from simulator.core.engine.policy_calls import Decider
from simulator.core.jit import Int16, Record, array, kernel, primitive

LANES: Final = 64
TRUNK: Final = 256
HEAD: Final = 64
MOST_INPUTS: Final = 4096
MOST_ACTIONS: Final = 64

# Binary places: of all that is summed, and of the weights that multiply such sums.
SUM_BITS: Final = 9
FACTOR_BITS: Final = 12
SCORE_UNIT: Final = 1 << 2 * SUM_BITS
"""An action that scores this much more is e times as likely to be tried in training."""

DEGREES: Final = 16
"""The temperature at which it chooses as it does in training. At 0 it takes the best."""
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
def add_scaled(total: Any, numbers: Any, factor: Any) -> None:
    """Add so many times `numbers` to `total`, which may be a slice."""
    total += numbers * total.dtype.type(factor)


@primitive
def rectify(numbers: Any) -> None:
    """Put 0 in the place of each whole number below it."""
    np.maximum(numbers, 0, out=numbers)


@primitive
def dot(left: Any, right: Any) -> int:
    return int(left.astype(np.int32) @ right.astype(np.int32))


@primitive
def float_dot(left: Any, right: Any) -> float:
    """In any order of adding, so it is only for training."""
    return float(left @ right)


@primitive
def weigh(outputs: Any, inputs: Any, weights: Any, shift: int) -> None:
    """Multiply a row by a matrix, and drop `shift` bits from each result.

    The matrix is laid out as `in_pairs` gives it. Most inputs are 0, and cost nothing.
    """
    matrix = weights.reshape(-1, len(outputs), 2).swapaxes(1, 2).reshape(-1, len(outputs))
    outputs[:] = (inputs.astype(np.int32) @ matrix.astype(np.int32) >> int(shift)).astype(np.int16)


def in_pairs(matrix: Any) -> Any:
    """Each two rows woven into one, since processors multiply and add neighbours in one step."""
    width = matrix.shape[1]
    return matrix.reshape(-1, 2, width).swapaxes(1, 2).reshape(-1, 2 * width)


class Network(Record):
    """It is only read, so all seats and threads share one."""

    position: list[list[Int16]] = array(MOST_INPUTS, TRUNK)
    action: list[list[Int16]] = array(MOST_INPUTS, HEAD)
    secret: list[list[Int16]] = array(MOST_INPUTS, HEAD)
    # These two are `in_pairs`. The first has the context and the gate, side by side.
    context_and_gate: list[list[Int16]] = array(TRUNK // 2, 4 * HEAD)
    critic: list[list[Int16]] = array(TRUNK // 2, 2 * HEAD)
    trunk_bias: list[Int16] = array(TRUNK)
    gate_bias: list[Int16] = array(HEAD)
    values: list[list[Int16]] = array(VALUES, HEAD)


class Workspace(Record):
    """One decision as the network sees it, and what it makes of it. A game may add to it."""

    start: list[Int16] = array(TRUNK)  # the bias, and the rows of the rules
    trunk: list[Int16] = array(TRUNK)
    context_and_gate: list[Int16] = array(2 * HEAD)
    traits: list[Int16] = array(HEAD)
    position: LongInputList
    secrets: InputList
    described: list[InputList] = array(MOST_ACTIONS)
    actions: list[int] = array(MOST_ACTIONS)
    choices: int  # how many actions are listed
    temperature: int  # how much say chance has, in DEGREES
    scores: list[int] = array(MOST_ACTIONS)
    values: list[float] = array(VALUES)  # only if there are secrets

    # Set once.
    least_temperature: int  # that of its level
    varies: bool  # whether to vary its play where the cards no longer vary a game
    reads_evidence: bool  # only a perfect memory does
    rule_inputs: int  # so many at the head of `position` stand for the rules, and stay
    network: Decider  # it calls `evaluate`
    look_ahead: Decider


@kernel
def add_action(work: Workspace, action: int) -> None:
    """List an action, unless there is no room."""
    if work.choices < MOST_ACTIONS:
        work.actions[work.choices] = action
        work.choices += 1


@kernel
def add_new_action(work: Workspace, action: int) -> None:
    for index in range(work.choices):
        if work.actions[index] == action:
            return
    add_action(work, action)


@kernel
def evaluate(work: Workspace, network: Network) -> int:
    """Write the scores and the values, and return the index of the best action."""
    position, secrets, rules = work.position, work.secrets, work.rule_inputs
    sum_rows(
        work.trunk, work.start, network.position, position.items[rules:], position.count - rules
    )
    rectify(work.trunk)
    if secrets.count:
        weigh(work.traits, work.trunk, network.critic, FACTOR_BITS)
        sum_rows(work.traits, work.traits, network.secret, secrets.items, secrets.count)
        rectify(work.traits)
        for index in range(VALUES):
            work.values[index] = dot(work.traits, network.values[index]) / VALUE_UNIT
    return _score_actions(work, network) if work.choices else 0


@kernel
def _score_actions(work: Workspace, network: Network) -> int:
    weigh_heads(work, network)
    best = 0
    for index in range(work.choices):
        work.scores[index] = score_action(work, network, work.described[index])
        best = index if work.scores[index] > work.scores[best] else best
    return best


@kernel(inline=True)
def weigh_heads(work: Workspace, network: Network) -> None:
    weigh(work.context_and_gate, work.trunk, network.context_and_gate, FACTOR_BITS)
    add_scaled(work.context_and_gate[HEAD:], network.gate_bias, 1)


@kernel(inline=True)
def score_action(work: Workspace, network: Network, action: InputList) -> int:
    sum_rows(work.traits, work.context_and_gate[:HEAD], network.action, action.items, action.count)
    rectify(work.traits)
    return dot(work.traits, work.context_and_gate[HEAD:])
