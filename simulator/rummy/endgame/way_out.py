"""Looks for a way to end the hand in this turn, and with it to win the game.

The table must hold the hidden cards that are worst for the seat. Only its own moves are searched.
"""

from typing import Final

from simulator.core.contract.network import LookAhead
from simulator.core.engine.base_table import NO_ACTION
from simulator.core.engine.random_streams import scramble
from simulator.core.jit import Record, array, copy_record, each, kernel, lowest_bit, unsigned_shift
from simulator.rummy.engine.legal import forced_action
from simulator.rummy.engine.moves import apply_action
from simulator.rummy.engine.records import Table
from simulator.rummy.engine.scoring import is_finished, score_hand, standing
from simulator.rummy.engine.steps import check, show
from simulator.rummy.melds.playable_cards import playable
from simulator.rummy.model.actions import argument_of
from simulator.rummy.model.cards import Bunch, add, count, fill, joined, just, remove, size
from simulator.rummy.model.rule_keys import NO_CALL
from simulator.rummy.model.state import CALL, DISCARD, DRAW, HAND_OVER, MELD, SWAP, WENT_OUT, Board
from simulator.rummy.view.legal_actions import legal_action, legal_count
from simulator.rummy.view.move_queries import take_cards
from simulator.rummy.view.table_queries import (
    View,
    hand_size,
    is_opponent,
    known,
    pile_cards,
    played,
    points,
    total,
    value,
    write_unseen,
)

NO_WAY: Final = -1
MOST_POSITIONS: Final = 1 << 14
_FEW_POSITIONS = 200  # for a player, at each decision
_DEAD_ENDS = 1 << 14
_FAR = 1 << 30
_LEAST_CAUGHT = 15  # what a card in hand may cost, as far as is sure
_GENEROUS = 4  # times the points played, where the rules add to them
_MOST_STEPS = 40  # in one turn


class Frame(Record):
    board: Board
    hand: Bunch
    tried: int  # so many of its legal actions


class WayOut(Record):
    table: Table
    level: int
    seat: int
    positions: int  # that may yet be tried
    search: int  # its number, which is added to each hash, so that the table needs no clearing
    first: int  # the first action of the way that was found
    dead_ends: list[int] = array(_DEAD_ENDS)  # a hash table of their hashes
    frames: list[Frame] = array(_MOST_STEPS)


@kernel
def take_with_forced(table: Table, seat: int, action: int) -> int:
    """Take an action, and the seat's forced steps after it. Returns how many that makes."""
    board, steps = table.seat_view._board, 0
    while action != NO_ACTION:
        apply_action(table.state, board, check(table, action))
        steps += 1
        action = forced_action(board) if _is_still_its_turn(board, seat) else NO_ACTION
    return steps


@kernel
def _is_still_its_turn(board: Board, seat: int) -> bool:
    return board.asked == seat and board.phase in (MELD, DISCARD, SWAP)


@kernel
def final_place(table: Table, seat: int) -> int:
    """The seat's own, if the hand has ended the game beyond doubt and with no tie. Otherwise 0."""
    board = table.seat_view._board
    if board.phase != HAND_OVER or (board.ending != WENT_OUT and board.rules.call != NO_CALL):
        return 0  # Other hidden cards might have made a call.
    score_hand(table.state, board)
    above, level = standing(board, seat)
    return above + 1 if is_finished(board) and level == 1 else 0


@kernel
def _hash(table: Table, seat: int) -> int:
    board, hand = table.seat_view._board, table.state.hands[seat]
    mixed = scramble(scramble(scramble(hand.once) ^ hand.twice) ^ board.tableau.melded.once)
    mixed = scramble(scramble(mixed ^ board.tableau.above_runs) ^ board.tableau.below_runs)
    return scramble(mixed ^ (board.seats[seat].played * (SWAP + 1) + board.phase)) | 1


@kernel
def _dead_end_place(way: WayOut, mixed: int) -> int:
    return unsigned_shift(mixed, 32) % len(way.dead_ends)


@kernel
def steps_to_win(way: WayOut) -> int:
    """From where the table stands, or NO_WAY if none is found. It leaves the table changed."""
    table, seat, depth = way.table, way.seat, -1
    board, hand = table.seat_view._board, table.state.hands[seat]
    while way.positions > 0:
        if final_place(table, seat) == 1:
            return depth + 1
        mixed = _hash(table, seat)
        is_new = way.dead_ends[_dead_end_place(way, mixed)] != mixed ^ way.search
        if _is_still_its_turn(board, seat) and is_new and depth + 1 < _MOST_STEPS:
            depth += 1
            copy_record(way.frames[depth].board, board)
            copy_record(way.frames[depth].hand, hand)
            way.frames[depth].tried = 0
        action = NO_ACTION
        while action == NO_ACTION and depth >= 0:
            action = _next_action(way, table, way.frames[depth])
            depth -= int(action == NO_ACTION)
        if action == NO_ACTION:
            break
        way.positions, way.first = way.positions - 1, way.first if depth else action
        take_with_forced(table, seat, action)
    return NO_WAY


@kernel
def _next_action(way: WayOut, table: Table, frame: Frame) -> int:
    """Go back to a position. The last legal actions come first, so that STOP is last."""
    view = table.seat_view
    copy_record(view._board, frame.board)
    copy_record(table.state.hands[way.seat], frame.hand)
    show(table)
    could_end = view._board.phase != DISCARD or view.hand_size == 1 or view.stock_size == 0
    left = legal_count(view) - frame.tried if could_end else 0
    if left == 0:
        mixed = _hash(table, way.seat)
        way.dead_ends[_dead_end_place(way, mixed)] = mixed ^ way.search
        return NO_ACTION
    frame.tried += 1
    return legal_action(view, left - 1)


@kernel
def lay_out(table: Table, view: View, is_lucky: bool) -> None:
    """With the hidden cards that are worst for the seat or, if it is lucky, best.

    Each hand gets them as if the others had none, which can only overstate it.
    """
    state, board = table.state, table.seat_view._board
    copy_record(board, view._board)
    board.rules.keeps_evidence, state.forgetful, state.unasked, state.callers = False, 0, 0, 0
    for seat in range(view.players):
        hand, pool = state.hands[seat], table.seat_view._trial.spent
        copy_record(hand, view._known[seat])
        if seat == view.seat:
            fill(hand, view.hand, view.doubles)
        write_unseen(pool, view)
        sign = 1 if is_opponent(view, seat) == is_lucky else -1
        for _ in range(hand_size(view, seat) - count(hand)):
            best = lowest_bit(pool.once)
            for card in each(pool.once):
                best = card if sign * (value(view, card) - value(view, best)) > 0 else best
            remove(pool, just(best))
            add(hand, just(best))


@kernel
def begin_search(way: WayOut, view: View, positions: int) -> None:
    way.seat, way.positions, way.search = view.seat, positions, way.search + 1


@kernel
def is_worth_it(view: View) -> bool:
    """Whether the seat might go out, and end the game ahead, by a generous count."""
    board, pile = view._board, pile_cards(view) if view._board.phase in (DRAW, CALL) else 0
    cards, doubles = joined(view.hand, view.doubles, pile)
    playable_cards = playable(board.tableau, cards, doubles, True)
    if size(view.hand & ~playable_cards & ~view.swappable) > 1 + int(view.swappable != 0):
        return False
    own, others = (
        board.rules.out_bonus + points(view, playable_cards) + points(view, doubles),
        -_FAR,
    )
    for seat in range(view.players):
        own += 0 if is_opponent(view, seat) else played(view, seat)
        if is_opponent(view, seat):
            caught = points(view, known(view, seat)) + _LEAST_CAUGHT * hand_size(view, seat)
            others = max(others, total(view, seat) + played(view, seat) - caught)
    is_dear = view.rummy_doubles or view.leftovers_to_winner or board.rules.four_doubles
    own = total(view, view.seat) + own * (_GENEROUS if is_dear else 1)
    if view.hands:
        return view.hand_number + 1 == view.hands and own > others
    return own >= view.target and (own > others or view.out_wins)


@kernel(cold=True)
def find_win(view: View, way: WayOut) -> int:
    """With no luck from the stock, and no call that another might make first."""
    board = view._board
    begin_search(way, view, _FEW_POSITIONS)
    if board.phase not in (DRAW, CALL):
        lay_out(way.table, view, False)
        return way.first if steps_to_win(way) != NO_WAY else NO_ACTION
    for index in range(1, legal_count(view) if board.phase == DRAW or view.players == 2 else 0):
        action = legal_action(view, index)
        if _leaves_little(view, argument_of(action)):
            lay_out(way.table, view, False)
            take_with_forced(way.table, view.seat, action)
            if steps_to_win(way) != NO_WAY:
                return action
    return NO_ACTION


@kernel
def _leaves_little(view: View, depth: int) -> bool:
    cards, doubles = joined(view.hand, view.doubles, take_cards(view, depth))
    loose = cards & ~playable(view._board.tableau, cards, doubles, True)
    return size(loose) <= 1 + 2 * int(view.swaps)


LOOK_AHEAD = LookAhead(WayOut, is_worth_it, find_win)
