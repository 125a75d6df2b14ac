"""How often the network in whole numbers chooses as the one in floating point does."""

import itertools

import numpy as np

from simulator.compiler.native import native
from simulator.core.engine.policy_calls import Decider, ask
from simulator.core.jit import new, new_rows
from simulator.learning.model import forward
from simulator.learning.samples import Layers
from simulator.network.layers import MOST_ACTIONS, Workspace
from simulator.network.player import weights_of
from simulator.network.scoring import bind_player
from simulator.network.weights import Weights
from simulator.policies.policy import Setting
from simulator.policies.strategy_specs import parse_strategy
from simulator.runs.matches.match_player import MatchPlayer
from tests.games.cases import match_of


def agreement(game, floats, decisions):
    """The share, of so many real decisions in games of the rounded network against itself."""
    sheets = _real_sheets(game, Weights.rounded(game, floats), decisions)

    def summed(table, seen):
        return floats[table][seen.items[: seen.count]].sum(axis=0)

    actions = np.zeros((MOST_ACTIONS, decisions, floats["action"].shape[1]), np.float32)
    for number, work in enumerate(sheets):
        described = work.described[: work.choices]
        actions[: work.choices, number] = [summed("action", each) for each in described]
    positions = np.array([summed("position", work.position) for work in sheets])
    scores = np.asarray(forward(floats, Layers(positions, actions, actions[0])).scores).T
    listed = [
        (own[: s.choices], s.scores[: s.choices]) for own, s in zip(scores, sheets, strict=True)
    ]
    return np.mean([own[whole.argmax()] == own.max() for own, whole in listed])


def _real_sheets(game, weights, decisions):
    rules, steps, decider = game.schema.preset(), game.steps, new(Decider)
    table = MatchPlayer(match_of(game, rules, ["random"], 2), seed=1, jit=False).table
    binding = bind_player(weights.network(), Setting(game, rules, 2, True))
    binding.install(decider)
    sheets, kept, compiled_ask = new_rows(Workspace, decisions), 0, native(ask)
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
