"""Plays by a network: describes a view, has each action scored, and takes the best.

It is called as any policy is, with a view and nothing else of the real game, so it cannot peek.
"""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

from simulator.compiler.native import bound_kernel
from simulator.core.contract.game import Game
from simulator.core.engine.base_view import BaseView, own_stream
from simulator.core.engine.policy_calls import Binding, Decider, ask
from simulator.core.engine.random_streams import below
from simulator.core.jit import Record, kernel, new
from simulator.network.layers import SCORE_UNIT, VALUE_UNIT, Network, Workspace, evaluate
from simulator.network.weights import PLAYER, Weights, rule_inputs
from simulator.policies.policy import NamedFile, Setting

_FILES_KEPT = 8
_NETWORKS_KEPT = 12
_MOST_RULE_INPUTS = 48


@cache
def _chooser(game: Game) -> Callable[[Any, Any], int]:
    kit = game.facets.network
    list_actions, see_position, see_actions = kit.list_actions, kit.see_position, kit.see_actions

    @kernel
    def choose(view: BaseView, work: Workspace) -> int:
        work.choices = 0
        list_actions(view, work)
        if work.choices == 1:
            return work.actions[0]
        work.position.count = work.rule_inputs
        see_position(view, work)
        for index in range(work.choices):
            work.described[index].count = 0
        see_actions(view, work)
        best = ask(work.network, work)
        return work.actions[_best_with_luck(view, work) if work.temperature > 0 else best]

    return choose


@kernel
def _best_with_luck(view: BaseView, work: Workspace) -> int:
    """Players who always do the same can go round in circles for ever."""
    best, most = 0, 0
    for index in range(work.choices):
        score = work.scores[index] + below(own_stream(view), SCORE_UNIT) * work.temperature
        if index == 0 or score > most:
            best, most = index, score
    return best


@cache
def _valuer(game: Game) -> Callable[[Any, Any], int]:
    see_position = game.facets.network.see_position

    @kernel
    def value(view: BaseView, work: Workspace) -> int:
        work.choices, work.position.count = 0, work.rule_inputs
        see_position(view, work)
        ask(work.network, work)
        return work.view_value

    return value


@kernel
def value_of_view(valuer: Decider, view: BaseView) -> float:
    """The network's guess at `SEARCH_GOAL` for a seat that is being asked, to end a rollout with.

    That is the share of the other sides that the seat will finish ahead of. The decider must come
    from `bind_valuer`.
    """
    return min(max(ask(valuer, view) / VALUE_UNIT, 0.0), 1.0)


def bind_player(network: Network, setting: Setting) -> Binding:
    """For any decision. The binding's `argument` is its workspace."""
    return bind(_chooser(setting.game), setting.game.view, network, setting)


def bind_valuer(network: Network, setting: Setting) -> Binding:
    return bind(_valuer(setting.game), setting.game.view, network, setting)


def bind(
    function: Callable[[Any, Any], int],
    given: type[Record],
    network: Network,
    setting: Setting,
    role: str = PLAYER,
) -> Binding:
    """The kernel `function(a record of the given kind, work)`."""
    work = workspace_for(setting, role)
    evaluator = bound_kernel(evaluate, work, network, setting.jit)
    evaluator.install(work.network)
    return bound_kernel(function, new(given), work, setting.jit, evaluator)


def workspace_for(setting: Setting, role: str) -> Workspace:
    work, rules = new(Workspace), rule_inputs(setting.game, setting.rules, role)[:_MOST_RULE_INPUTS]
    work.position.items[: len(rules)], work.rule_inputs = rules, len(rules)
    work.least_temperature = int(setting.varies)
    return work


@lru_cache(_FILES_KEPT)
def network_in(game: Game, file: NamedFile) -> Network:
    return Weights.from_bytes(game, file.content).network()


@lru_cache(_NETWORKS_KEPT)
def network_of(weights: Weights) -> Network:
    return weights.network()
