"""Plays by a network: describes a view, has each action scored, and takes the best.

It is called as any policy is, with a view and nothing else of the real game, so it cannot peek.
"""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

import numpy as np

from simulator.compiler.native import bound_kernel
from simulator.core.contract.game import Game
from simulator.core.contract.network import TOP_LEVEL
from simulator.core.engine.base_table import NO_ACTION
from simulator.core.engine.base_view import BaseView, own_stream
from simulator.core.engine.policy_calls import Binding, ask
from simulator.core.jit import Record, Rows, aligned_zeros, kernel, new, new_rows, rarely
from simulator.core.rules.schema import RuleSet
from simulator.network.layers import Network, Workspace, evaluate, sum_rows
from simulator.network.softmax import draw_action
from simulator.network.weights import ITSELF, PLAYER, Weights, opponent_input, rule_inputs
from simulator.policies.policy import NamedFile, Setting

_FILES_KEPT = 8
_NETWORKS_KEPT = 12
_TABLES_KEPT = 16
_MOST_RULE_INPUTS = 64


@cache
def _chooser(game: Game) -> Callable[[Any, Any], int]:
    kit = game.facets.network
    list_actions, see_position, see_actions = kit.list_actions, kit.see_position, kit.see_actions
    could_win = kit.look_ahead.is_worth_it

    @kernel
    def choose(view: BaseView, work: Workspace) -> int:
        work.choices = 0
        list_actions(view, work)
        if work.choices == 1:
            return work.actions[0]
        win = ask(work.look_ahead, view) if rarely(could_win(view)) else NO_ACTION
        if win != NO_ACTION:
            work.choices, work.actions[0] = 1, win
            return win
        work.position.count, work.temperature = work.rule_inputs, work.least_temperature
        see_position(view, work)
        for index in range(work.choices):
            work.described[index].count = 0
        see_actions(view, work)
        best = ask(work.network, work)
        return work.actions[draw_action(work, best, own_stream(view)) if work.temperature else best]

    return choose


@cache
def _judge(game: Game) -> Callable[[Any, Any], int]:
    kit, show = game.facets.network, game.steps.show
    see_position, see_secrets, values = kit.see_position, kit.see_secrets, kit.values
    in_metric, itself = kit.cutting.in_metric, opponent_input(game, ITSELF)

    @kernel(cold=True)
    def judge(scratch: Any, work: Workspace) -> int:
        show(scratch)
        work.choices, work.position.count = 0, work.rule_inputs
        work.secrets.items[0], work.secrets.count = itself, 1
        see_position(scratch.seat_view, work)
        see_secrets(scratch, work.secrets)
        ask(work.network, work)
        forecast = values(scratch, scratch.seat_view.seat)[scratch.judged]
        scratch.verdict = in_metric(scratch, forecast + work.values[scratch.judged])
        return 0

    return judge


def bind_player(network: Network, setting: Setting, level: int = TOP_LEVEL) -> Binding:
    """For any decision. The binding's `argument` is its workspace."""
    game, kit, work = setting.game, setting.game.facets.network, workspace_for(setting, PLAYER)
    work.least_temperature = kit.temperatures[level - 1]
    ahead: Any = new(kit.look_ahead.record)
    ahead["table"], ahead.level = blank_table(game, setting.rules, setting.players), level
    finder = bound_kernel(kit.look_ahead.find_win, new(game.view), ahead, setting.jit)
    finder.install(work.look_ahead)
    return bind(_chooser(game), game.view, network, work, setting.jit, finder)


def bind_judge(network: Network, setting: Setting) -> Binding:
    """For a rollout's `judge`, among players who all play by that network."""
    game, work = setting.game, workspace_for(setting, PLAYER)
    return bind(_judge(game), game.rollouts.scratch, network, work, setting.jit)


def bind(
    function: Callable[[Any, Any], int],
    given: type[Record],
    network: Network,
    work: Workspace,
    jit: bool,
    *needs: object,
) -> Binding:
    """The kernel `function(a record of the given kind, work)`."""
    rules = work.position.items[: work.rule_inputs]
    sum_rows(work.start, network.trunk_bias, network.position, rules, len(rules))
    evaluator = bound_kernel(evaluate, new(Workspace), network, jit)
    evaluator.install(work.network)
    return bound_kernel(function, new(given), work, jit, evaluator, *needs)


def workspace_for(setting: Setting, role: str) -> Workspace:
    work: Workspace = _copied(_prepared(setting.game, setting.rules, setting.players, role))
    work.varies, work.reads_evidence = setting.varies, setting.recall == 1
    return work


@lru_cache(_TABLES_KEPT)
def _prepared(game: Game, rules: RuleSet, players: int, role: str) -> Rows:
    kit, keys = game.facets.network, rule_inputs(game, rules, role)[:_MOST_RULE_INPUTS]
    rows = new_rows(kit.workspace if role == PLAYER else Workspace, 1)
    work = rows[0]
    work.position.items[: len(keys)], work.position.count = keys, len(keys)
    if role == PLAYER:
        kit.prepare(blank_table(game, rules, players), work)
    work.rule_inputs = min(work.position.count, _MOST_RULE_INPUTS)
    return rows


def blank_table(game: Game, rules: RuleSet, players: int, kind: type | None = None) -> Any:
    """With its rules. Writing them takes milliseconds, and copying them does not."""
    return _copied(_table_for(game, rules, players, kind or game.table))


@lru_cache(_TABLES_KEPT)
def _table_for(game: Game, rules: RuleSet, players: int, kind: type) -> Rows:
    rows = new_rows(kind, 1)
    game.set_rules(rows[0], rules, players)
    rows[0].run.players = players
    return rows


def _copied(rows: Rows) -> Any:
    copy = aligned_zeros((1,), rows.dtype)
    copy.view(np.uint8)[:] = rows.view(np.uint8)
    return copy[0]


@lru_cache(_FILES_KEPT)
def network_in(game: Game, file: NamedFile) -> Network:
    return Weights.from_bytes(game, file.content).network()


@lru_cache(_NETWORKS_KEPT)
def network_of(weights: Weights) -> Network:
    return weights.network()
