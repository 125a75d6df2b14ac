"""Plays by a network: describes a view, has each action scored, and takes the best.

It is called as any policy is, with a view and nothing else of the real game, so it cannot peek.
"""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

from simulator.core.compiler.native import bound_kernel
from simulator.core.contract.game import Game
from simulator.core.engine.base_view import BaseView, own_stream
from simulator.core.engine.policy_calls import Binding, Decider, ask
from simulator.core.engine.random_streams import below
from simulator.core.jit.kernel import kernel
from simulator.core.jit.records import new
from simulator.core.network.layers import SCORE_UNIT, VALUE_UNIT, Network, Sheet, evaluate
from simulator.core.network.layout import rule_inputs
from simulator.core.network.weights import Weights
from simulator.core.policies.named_files import NamedFile
from simulator.core.policies.policy import Setting

_FILES_KEPT = 8
_MOST_RULE_INPUTS = 48


@cache
def _chooser(game: Game) -> Callable[[Any, Any], int]:
    kit = game.facets.network
    list_actions, see_position, see_actions = kit.list_actions, kit.see_position, kit.see_actions

    @kernel
    def choose(view: BaseView, sheet: Sheet) -> int:
        sheet.choices = 0
        list_actions(view, sheet)
        if sheet.choices == 1:
            return sheet.actions[0]
        sheet.position.count = sheet.rule_inputs
        see_position(view, sheet)
        for index in range(sheet.choices):
            sheet.described[index].count = 0
        see_actions(view, sheet)
        best = ask(sheet.network, sheet)
        return sheet.actions[_best_with_luck(view, sheet) if sheet.restlessness > 0 else best]

    return choose


@kernel
def _best_with_luck(view: BaseView, sheet: Sheet) -> int:
    """Players who always do the same can go round in circles for ever."""
    best, most = 0, 0
    for index in range(sheet.choices):
        score = sheet.scores[index] + below(own_stream(view), SCORE_UNIT) * sheet.restlessness
        if index == 0 or score > most:
            best, most = index, score
    return best


@cache
def _valuer(game: Game) -> Callable[[Any, Any], int]:
    see_position = game.facets.network.see_position

    @kernel
    def value(view: BaseView, sheet: Sheet) -> int:
        sheet.choices, sheet.position.count = 0, sheet.rule_inputs
        see_position(view, sheet)
        ask(sheet.network, sheet)
        return sheet.view_value

    return value


@kernel
def value_of_view(valuer: Decider, view: BaseView) -> float:
    """The network's guess at `SEARCH_GOAL` for a seat that is being asked, to end a rollout with.

    That is the share of the other sides that the seat will finish ahead of. The decider must come
    from `bind_valuer`.
    """
    return min(max(ask(valuer, view) / VALUE_UNIT, 0.0), 1.0)


def bind_player(network: Network, setting: Setting) -> Binding:
    """For any decision. The binding's `argument` is its sheet."""
    return _bind(_chooser(setting.game), network, setting)


def bind_valuer(network: Network, setting: Setting) -> Binding:
    return _bind(_valuer(setting.game), network, setting)


def _bind(function: Callable[[Any, Any], int], network: Network, setting: Setting) -> Binding:
    sheet, rules = new(Sheet), rule_inputs(setting.game, setting.rules)[:_MOST_RULE_INPUTS]
    sheet.position.items[: len(rules)], sheet.rule_inputs = rules, len(rules)
    evaluator = bound_kernel(evaluate, sheet, network, setting.jit)
    evaluator.install(sheet.network)
    return bound_kernel(function, new(setting.game.view), sheet, setting.jit, evaluator)


@lru_cache(_FILES_KEPT)
def network_in(game: Game, file: NamedFile) -> Network:
    return Weights.from_bytes(game, file.content).network()
