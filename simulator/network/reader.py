"""Reads hidden cards: a network weighs each card's options, given the cards dealt before it.

This is the learned belief of Hu and others (arXiv 2106.09086). All of it is whole numbers, so a
seed gives the same deals on every processor.
"""

import math
from collections.abc import Callable
from functools import cache
from typing import Any

from simulator.core.contract.dealing import (
    STRONG,
    BaseDealing,
    draw_option,
    start_dealing,
    total_weight,
)
from simulator.core.contract.game import Game
from simulator.core.engine.policy_calls import Binding, ask
from simulator.core.jit import Record, kernel
from simulator.network.layers import Workspace
from simulator.network.scoring import bind, network_of, workspace_for
from simulator.network.softmax import LIKELIEST, odds
from simulator.network.weights import READER, STYLES, Weights
from simulator.policies.catalog import catalog
from simulator.policies.policy import Setting

_LEAST_LIKELY = LIKELIEST >> 10
"""A person may do anything, so no option is given up."""


@cache
def option_describer(game: Game) -> Callable[[Any, Workspace], None]:
    kit = game.facets.reading
    see_holder, see_options = kit.see_holder, kit.see_options
    first_style = len(kit.holder_inputs.names)
    first_level = first_style + 2 * len(STYLES)

    @kernel
    def describe(dealing: BaseDealing, work: Workspace) -> None:
        style, seen = int(dealing.styles[dealing.seat]), work.position
        setting = len(STYLES) * int(dealing.is_stated)
        seen.items[work.rule_inputs] = first_style + setting + min(style, STRONG)
        seen.items[work.rule_inputs + 1] = first_level + style - STRONG - 1
        seen.count, work.choices = work.rule_inputs + 1 + int(style > STRONG), dealing.options
        see_holder(dealing, work)
        for index in range(work.choices):
            work.described[index].count = 0
        see_options(dealing, work)

    return describe


@cache
def _weigher(game: Game) -> Callable[[Any, Any], int]:
    describe = option_describer(game)

    @kernel
    def weigh_options(dealing: BaseDealing, work: Workspace) -> int:
        if dealing.options > 1:
            describe(dealing, work)
            best = work.scores[ask(work.network, work)]
            for index in range(dealing.options):
                dealing.weights[index] *= max(odds(best - work.scores[index]), _LEAST_LIKELY)
        return 0

    return weigh_options


@cache
def real_drawer(game: Game) -> Callable[[Any, Any], int]:
    yet_to_deal, list_options = (
        game.rollouts.dealing.yet_to_deal,
        game.rollouts.dealing.list_options,
    )

    @kernel
    def draw_real(dealing: BaseDealing, real: Any) -> int:
        """The index of an option that the seat really holds, or -1. The weights stay as listed."""
        for index in range(dealing.options):
            dealing.weights[index] = yet_to_deal(dealing, real, int(dealing.cards[index]))
        drawn = draw_option(dealing) if total_weight(dealing) else -1
        list_options(dealing)
        return drawn

    return draw_real


class Surprise(Record):
    """How much less surprising some real cards are to the reader than to an even deal."""

    cards: int
    bits: float


@cache
def surprise_meter(game: Game) -> Callable[[Any, Any, Surprise], None]:
    kit, draw_real = game.rollouts.dealing, real_drawer(game)
    begin, list_options, give = kit.begin, kit.list_options, kit.give

    @kernel
    def measure(dealing: BaseDealing, positions: list[Any], surprise: Surprise) -> None:
        for position in positions:
            start_dealing(dealing, position.seat_view, surprise.cards)
            begin(dealing)
            while list_options(dealing):
                index = draw_real(dealing, position.real_cards)
                if index < 0:
                    break
                even = dealing.weights[index] / total_weight(dealing)
                ask(dealing.reader, dealing)
                surprise.bits += math.log2(dealing.weights[index] / total_weight(dealing) / even)
                surprise.cards += 1
                give(dealing, int(dealing.cards[index]))

    return measure


@cache
def shipped_reader(game: Game) -> Weights:
    built_ins = catalog(game.name).built_ins
    assert built_ins
    return Weights.from_bytes(game, built_ins.READER.read_bytes(), READER)


def bind_reader(setting: Setting, weights: Weights | None = None) -> Binding:
    """For a dealing's `reader`."""
    game, network = setting.game, network_of(weights or shipped_reader(setting.game))
    work = workspace_for(setting, READER)
    return bind(_weigher(game), game.rollouts.dealing.record, network, work, setting.jit)
