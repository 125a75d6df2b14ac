"""The network itself, which scores each action of a decision. It knows nothing of any game.

    position ─ summed rows ─ trunk ─┬─ context ─ + an action's summed rows ─┐
                                    ├─ gate ─────────────────────────────── · ─ the action's score
                                    ├─ critic ── + the secrets' summed rows ─── the critic's value
                                    └─────────────────────────────────────────── the view's value

Negative numbers are cut off after each sum of rows. The gate lets the position say how much each
trait of an action matters. The critic sees hidden cards, and serves only in training.
`learning.model` is the same network in floating point.
"""

from typing import Final

from simulator.core.contract.network import InputList, LongInputList
from simulator.core.engine.policy_calls import Decider
from simulator.core.jit.kernel import kernel
from simulator.core.jit.records import Int16, Record, array
from simulator.core.network.vectors import LANES, dot, rectify, sum_rows, weigh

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


class Sheet(Record):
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
    restlessness: int  # when a game drags on: the most that chance adds to a score, in its units

    scores: list[int] = array(MOST_ACTIONS)
    view_value: int
    critic_value: int  # only if there are secrets

    # Set once.
    rule_inputs: int  # so many at the head of `position` stand for the rules, and stay
    network: Decider  # it calls `evaluate`


@kernel
def add_action(sheet: Sheet, action: int) -> None:
    """List an action, unless it is there already or there is no room."""
    for index in range(sheet.choices):
        if sheet.actions[index] == action:
            return
    if sheet.choices < MOST_ACTIONS:
        sheet.actions[sheet.choices] = action
        sheet.choices += 1


@kernel
def evaluate(sheet: Sheet, network: Network) -> int:
    """Write the scores and the values, and return the index of the best action."""
    position, secrets = sheet.position, sheet.secrets
    sum_rows(sheet.trunk, network.trunk_bias, network.position, position.items, position.count)
    rectify(sheet.trunk)
    sheet.view_value = dot(sheet.trunk, network.view_value)
    if secrets.count:
        weigh(sheet.context, sheet.trunk, network.critic, FACTOR_BITS)
        sum_rows(sheet.traits, sheet.context, network.secret, secrets.items, secrets.count)
        rectify(sheet.traits)
        sheet.critic_value = dot(sheet.traits, network.critic_value)
    return _score_actions(sheet, network) if sheet.choices else 0


@kernel
def _score_actions(sheet: Sheet, network: Network) -> int:
    weigh(sheet.context, sheet.trunk, network.context, FACTOR_BITS)
    weigh(sheet.gate, sheet.trunk, network.gate, FACTOR_BITS)
    best = 0
    for index in range(sheet.choices):
        action = sheet.described[index]
        sum_rows(sheet.traits, sheet.context, network.action, action.items, action.count)
        rectify(sheet.traits)
        sheet.scores[index] = dot(sheet.traits, sheet.gate) + dot(sheet.traits, network.gate_bias)
        best = index if sheet.scores[index] > sheet.scores[best] else best
    return best
