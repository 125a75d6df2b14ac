"""The legal actions of any decision, one by one, from a view alone."""

from simulator.core.engine.base_table import NO_ACTION
from simulator.core.jit import each, kernel
from simulator.rummy.melds.play_counting import list_plays, play_at, play_count, take_listed
from simulator.rummy.melds.takes import may_take, without_taking
from simulator.rummy.melds.wild_swaps import swap_at, swap_count
from simulator.rummy.model.actions import DECLINE, KEEP, NO_SWAP, STOP, call, discard, take
from simulator.rummy.model.cards import size
from simulator.rummy.model.meld_records import PLAYS_A_WALK
from simulator.rummy.model.state import DISCARD, DRAW, HAND_OVER, MELD, SWAP, Board, may_keep
from simulator.rummy.view.table_queries import View


@kernel
def legal_count(view: View) -> int:
    """How many legal actions this decision has."""
    board = view._board
    if board.phase == MELD:
        plays = play_count(board.tableau) if board.playable else 0
        return plays + int(not board.tableau.must_play)
    if board.phase == DISCARD:
        return size(board.discardable) + int(may_keep(board))
    if board.phase == SWAP:
        return 1 + swap_count(board)
    if board.phase >= HAND_OVER:
        return 0
    takes = 0
    for depth in range(1, board.pile.length + 1):
        takes += int(may_take(board, depth))
    return 1 + takes


@kernel
def legal_action(view: View, index: int) -> int:
    """One of the legal actions of this decision, counting from 0."""
    board, action = view._board, NO_ACTION
    if index >= 0:
        if board.phase == MELD:
            action = _play(board, index)
        elif board.phase == DISCARD:
            action = _discard(board, index)
        elif board.phase == SWAP:
            action = swap_at(board, index - 1) if index else NO_SWAP
        else:
            action = _take(board, index)
    if action == NO_ACTION:
        raise IndexError("there is no such action: they run from 0 to legal_count(view) - 1")
    return action


@kernel
def _play(board: Board, index: int) -> int:
    index -= int(not board.tableau.must_play)
    return STOP if index < 0 else play_at(board.tableau, index)


@kernel
def _discard(board: Board, index: int) -> int:
    for card in each(board.discardable):
        if index == 0:
            return discard(card)
        index -= 1
    return KEEP if index == 0 and may_keep(board) else NO_ACTION


@kernel
def _take(board: Board, index: int) -> int:
    if index == 0:
        return without_taking(board) if board.phase == DRAW else DECLINE
    for depth in range(1, board.pile.length + 1):
        index -= int(may_take(board, depth))
        if index == 0:
            return take(depth) if board.phase == DRAW else call(depth)
    return NO_ACTION


@kernel
def list_actions(view: View, listed: list[int]) -> None:
    """Plays are listed many to a walk."""
    tableau, first_play = view._board.tableau, len(listed)
    if view._board.phase == MELD:
        first_play = min(int(not tableau.must_play), len(listed))
    for index in range(first_play):
        listed[index] = legal_action(view, index)
    for start in range(first_play, len(listed), PLAYS_A_WALK):
        list_plays(tableau, start - first_play, min(len(listed) - start, PLAYS_A_WALK))
        for index in range(tableau.walk.listed):
            listed[start + index] = take_listed(tableau, index)
