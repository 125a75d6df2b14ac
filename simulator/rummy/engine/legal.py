"""Checks a policy's answer. Each check gives the action spelled out, or NO_ACTION."""

from simulator.core.engine.base_table import NO_ACTION
from simulator.core.jit import kernel, usually
from simulator.rummy.melds.single_play import gather, is_legal_play
from simulator.rummy.melds.takes import (
    has_free_take,
    is_whole_pile,
    may_take,
    plays_at_once,
    without_taking,
)
from simulator.rummy.melds.wild_swaps import NO_WILD, wild_taken_by
from simulator.rummy.model.actions import (
    CALL_FOR,
    DECLINE,
    DISCARD_CARD,
    KEEP,
    NEXT_HAND,
    NO_SWAP,
    STOCK,
    STOP,
    TAKE,
    argument_of,
    discard,
    kind_of,
)
from simulator.rummy.model.cards import SUIT_BITS, SUITS, has, highest
from simulator.rummy.model.state import CALL, DISCARD, DRAW, MELD, SCORED, SWAP, Board, may_keep


@kernel
def accepted_action(board: Board, action: int) -> int:
    if board.phase == DRAW:
        return accepted_draw(board, action)
    if board.phase == MELD:
        return accepted_play(board, action)
    if board.phase == DISCARD:
        return accepted_discard(board, action)
    if board.phase == CALL:
        return accepted_call(board, action)
    if board.phase == SWAP:
        return accepted_swap(board, action)
    return action if action == forced_action(board) else NO_ACTION


@kernel
def forced_action(board: Board) -> int:
    """The action for which nobody is asked, or NO_ACTION."""
    if board.phase == DRAW and has_one_draw(board):
        return without_taking(board)
    if board.phase == MELD and board.playable == 0:
        return STOP
    if board.phase == DISCARD and has_one_discard(board):
        return discard(highest(board.discardable))
    if board.phase == SWAP and board.swappable == 0:  # Only in a game that was dealt afresh.
        return NO_SWAP
    return NEXT_HAND if board.phase == SCORED else NO_ACTION


@kernel
def has_one_draw(board: Board) -> bool:
    return board.deepest_take == 0 and not (
        has_free_take(board) or is_whole_pile(board, board.pile.length)
    )


@kernel
def has_one_discard(board: Board) -> bool:
    return board.discardable & board.discardable - 1 == 0 and not may_keep(board)


@kernel(inline=True)
def accepted_draw(board: Board, action: int) -> int:
    if action == STOCK or action == without_taking(board):
        return without_taking(board)
    return action if kind_of(action) == TAKE and may_take(board, argument_of(action)) else NO_ACTION


@kernel(inline=True)
def accepted_play(board: Board, action: int) -> int:
    if action == STOP:
        return NO_ACTION if board.tableau.must_play else STOP
    if usually(action == board.tableau.vetted):
        gather(board.tableau, action)
        return action
    return _checked_play(board, action)


@kernel
def _checked_play(board: Board, action: int) -> int:
    return action if is_legal_play(board.tableau, action) else NO_ACTION


@kernel(inline=True)
def accepted_discard(board: Board, action: int) -> int:
    card = action - DISCARD_CARD
    if 0 <= card < SUITS * SUIT_BITS and has(board.discardable, card):
        return action
    return KEEP if action == KEEP and may_keep(board) else NO_ACTION


@kernel
def accepted_call(board: Board, action: int) -> int:
    is_call = kind_of(action) == CALL_FOR and plays_at_once(board, argument_of(action))
    return action if is_call or action == DECLINE else NO_ACTION


@kernel
def accepted_swap(board: Board, action: int) -> int:
    return action if action == NO_SWAP or wild_taken_by(board, action) != NO_WILD else NO_ACTION
