"""Proves that a choice of 500 Rummy wins the game in this turn, or loses it at once."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from simulator.compiler.native import native
from simulator.core.contract.proofs import LOST, WON, Proof
from simulator.core.jit import each, kernel, new
from simulator.rummy.endgame.way_out import (
    MOST_POSITIONS,
    NO_WAY,
    WayOut,
    begin_search,
    final_place,
    lay_out,
    steps_to_win,
    take_with_forced,
)
from simulator.rummy.engine.records import Table
from simulator.rummy.engine.scoring import best_total, sides
from simulator.rummy.model.actions import STOCK
from simulator.rummy.model.cards import NO_CARD, SUITS, Card, Cards, just, plain
from simulator.rummy.model.meld_records import bunch_worth
from simulator.rummy.model.state import CALL
from simulator.rummy.positions.reader import Position
from simulator.rummy.view.table_queries import View, stock_card, unseen


@kernel
def _start(table: Table, view: View, action: int, drawn: Card, is_lucky: bool) -> int:
    lay_out(table, view, is_lucky)
    table.state.stock[max(view.stock_size - 1, 0)] = drawn
    return take_with_forced(table, view.seat, action)


@kernel
def _draws(view: View, action: int) -> Cards:
    """The cards that an action may bring from the stock, or just NO_CARD."""
    if action != STOCK or view.stock_size == 0:
        return just(NO_CARD)
    return just(stock_card(view, 1)) if view._board.stock_is_known else unseen(view)


@kernel(cold=True)
def _try(way: WayOut, view: View, actions: Any, steps: Any) -> None:
    """By action: the steps to a win, less than 0 for those to a loss, or 0 for no proof."""
    table = way.table
    begin_search(way, view, MOST_POSITIONS)
    for index, action in enumerate(actions):
        for card in each(_draws(view, action)):
            taken = _start(table, view, action, plain(card), False)
            more = steps_to_win(way)
            steps[index] = 0 if more == NO_WAY else max(steps[index], taken + more)
            if more == NO_WAY:
                break
        if steps[index] == 0 and action != STOCK and sides(view._board) == 2:
            taken = _start(table, view, action, NO_CARD, True)
            steps[index] = -taken if final_place(table, view.seat) == 2 else 0


def _could_end(view: View) -> bool:
    """Whether this hand could be the last. Otherwise a search is not worth compiling."""
    board, rules = view._board, view._board.rules
    most = bunch_worth(board.tableau.rules, rules.pack) + rules.out_bonus
    most += SUITS * rules.packs * rules.low_ace_value
    most <<= int(rules.rummy_doubles) + int(rules.four_doubles)
    is_last = view.hands == view.hand_number + 1
    return bool(is_last if view.hands else best_total(board) + most >= view.target)


def prove(
    table: Table, position: Position, actions: Sequence[int], jit: bool
) -> list[Proof | None]:
    view, steps = position.seat_view, np.zeros(len(actions), np.int64)
    is_alone = view._board.phase != CALL or view.players == 2  # Otherwise another may call too.
    if is_alone and _could_end(view):
        way: Any = new(WayOut)
        way["table"] = table
        native(_try, jit=jit)(way, view, np.array(actions, np.int64), steps)
    return [
        Proof(WON, each, 1.0) if each > 0 else Proof(LOST, -each, 2.0) if each else None
        for each in steps.tolist()
    ]
