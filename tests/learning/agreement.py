"""The network in floating point, and how often the one in whole numbers chooses as it does."""

import itertools

import numpy as np

from simulator.compiler.native import native
from simulator.core.engine.policy_calls import Decider, ask
from simulator.core.jit import new, new_rows
from simulator.learning.backward import Outputs
from simulator.network.player import weights_of
from simulator.network.scoring import bind_player
from simulator.network.weights import Weights
from simulator.policies.policy import Setting
from simulator.policies.strategy_specs import parse_strategy
from simulator.runs.matches.match_player import MatchPlayer
from tests.games.cases import match_of


def in_floats(floats, position, actions, secrets, rounded=lambda sums: sums):
    """Given lists of inputs: the actions' are by sample, and then by action."""

    def summed(table, seen):
        is_on = np.arange(seen["items"].shape[-1]) < seen["count"][..., None]
        return (floats[table][seen["items"] * is_on] * is_on[..., None]).sum(axis=-2)

    def rectified(numbers):
        return numbers * (numbers > 0)

    trunk = rectified(summed("position", position) + floats["trunk_bias"])
    traits = rectified(summed("action", actions) + rounded(trunk @ floats["context"])[:, None])
    gate = trunk @ floats["gate"] + floats["gate_bias"]
    critic = rectified(summed("secret", secrets) + rounded(trunk @ floats["critic"]))
    return Outputs((traits * gate[:, None]).sum(axis=-1), critic @ floats["values"].T)


def agreement(game, floats, decisions):
    """The share, of so many real decisions in games of the rounded network against itself."""
    sheets, agreed = _real_sheets(game, Weights.rounded(game, floats), decisions), 0
    for sheet in sheets[:, None]:
        described = sheet["described"][:, : sheet[0].choices]
        (scores,) = in_floats(floats, sheet["position"], described, sheet["secrets"]).scores
        agreed += scores[sheet[0].scores[: len(scores)].argmax()] == scores.max()
    return agreed / decisions


def _real_sheets(game, weights, decisions):
    rules, steps, decider = game.schema.preset(), game.steps, new(Decider)
    table = MatchPlayer(match_of(game, rules, ["random"], 2), seed=1, jit=False).table
    binding = bind_player(weights.network(), Setting(game, rules, 2, True))
    binding.install(decider)
    sheets, kept, compiled_ask = new_rows(game.facets.network.workspace, decisions), 0, native(ask)
    for number in itertools.count():
        steps.start(table, number)
        while steps.to_move(table) >= 0:
            if (action := steps.forced(table)) < 0:
                steps.show(table)
                action = steps.check(table, compiled_ask(decider, table.seat_view))
                sheets[kept] = binding.argument
                if (kept := kept + (binding.argument.choices > 1)) == decisions:
                    return sheets
            steps.apply(table, action)
    return None


def master_weights(game):
    return Weights.from_bytes(game, weights_of(parse_strategy(game, "master")).content)
