"""Puts the question of a stated position, or says why it does not arise."""

from simulator.core.contract.positions import Statement
from simulator.core.notation.cards import parse_cards
from simulator.core.notation.errors import InputError, about
from simulator.rummy.engine.records import Table
from simulator.rummy.engine.steps import STEPS
from simulator.rummy.engine.turns import (
    ask_next_caller,
    begin_turn,
    begin_turn_after_draw,
    demand_play,
)
from simulator.rummy.melds.limited_plays import legal_cards
from simulator.rummy.model.actions import NO_SWAP, STOP
from simulator.rummy.model.cards import add, has, just
from simulator.rummy.model.rule_keys import FLOATING, FREE_TOP, NEW_MELD, NO_CALL, WITH_HAND
from simulator.rummy.model.state import DRAW, SWAP, left_of
from simulator.rummy.positions.meld_reader import as_cards, spelt


def last_discarder(statement: Statement, decision: str) -> int:
    last = statement.players - 1
    if "whose_turn" in statement and decision != "call":
        raise InputError("whose_turn is for decision=call; leave it out")
    stated = statement.number("whose_turn", last, 1)
    if stated is None and decision == "call" and last > 1:
        statement.assume("The player before you has just discarded.")
    return stated or last


def ask(statement: Statement, table: Table, decision: str) -> None:
    state, board = table.state, table.seat_view._board
    is_before_draw = decision in ("draw", "call")
    if not board.seats[0].hand_size and not (is_before_draw and board.rules.go_out == FLOATING):
        raise InputError("with no cards in hand, you have nothing to decide")
    if is_before_draw and "taken" in statement:
        raise InputError("taken is for after the draw; give the decision")
    if decision == "call":
        _offer_call(table, last_discarder(statement, decision))
        return
    if decision == "draw":
        begin_turn(state, board, 0)
        if board.phase != DRAW:
            raise InputError("with no stock to draw from, the hand is over by these rules")
        return
    begin_turn_after_draw(state, board, 0)
    if "taken" in statement:
        _note_taken(statement, table, decision)
    if decision == "swap" and board.phase != SWAP:
        raise InputError(
            "you have no swap: it takes wild_swap=true, a card that a melded wild names, and no "
            "card that must be played first"
        )
    if decision != "swap" and board.phase == SWAP:
        STEPS.apply(table, NO_SWAP)
    if decision == "discard":
        STEPS.apply(table, STOP)


def _note_taken(statement: Statement, table: Table, decision: str) -> None:
    board = table.seat_view._board
    with about("taken"):
        written = parse_cards(statement.text("taken"))
    taken = as_cards("taken", written)
    if len(taken) != 1 or not has(table.state.hands[0].once, taken[0]):
        raise InputError("taken: name one card, which must be in your hand too")
    add(table.state.seen[0], just(taken[0]))
    board.tableau.chosen = taken[0]
    if board.rules.top_discard != FREE_TOP:
        if decision == "discard" or not has(board.playable, taken[0]):
            raise InputError(f"taken: by these rules the {spelt(taken)} must be played at once")
        board.tableau.may_lay_off &= board.rules.take_for != NEW_MELD
        if board.rules.take_with == WITH_HAND:
            statement.assume(f"No other card came with the {spelt(taken)}.")
        if not has(legal_cards(board.tableau), taken[0]):
            raise InputError(f"taken: by these rules the {spelt(taken)} must go in a new meld")
        board.swappable = 0
        demand_play(board, taken[0])


def _offer_call(table: Table, discarder: int) -> None:
    state, board = table.state, table.seat_view._board
    if board.rules.call == NO_CALL:
        raise InputError("these rules have no calls; give some, as in --set call=rummy")
    board.turn, board.next_turn = discarder, left_of(board.rules, discarder)
    state.unasked, state.callers = 1, 0  # Only seat 0.
    if not (board.pile.length and ask_next_caller(state, board)):
        raise InputError(
            "by these rules you can call no card of that pile; give all the melds, and the pile "
            "with the discard that was just made"
        )
