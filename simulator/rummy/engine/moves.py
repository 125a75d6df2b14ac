"""The one state machine of 500 Rummy: each action takes a hand to its next question.

Every action must come from `legal`, which also leaves a play's cards gathered.
"""

from simulator.core.jit import kernel, rarely
from simulator.rummy.engine.evidence import note_discard, note_draw, note_leaving
from simulator.rummy.engine.seen_cards import pick_up_shown, see_enter, see_leave, see_taken
from simulator.rummy.engine.turns import (
    ask_floating_player,
    ask_for_discard,
    ask_for_play,
    ask_next_caller,
    begin_turn,
    demand_play,
    draw_card,
    end_hand,
    end_turn,
    turn_to,
)
from simulator.rummy.melds.single_play import put_down
from simulator.rummy.melds.takes import is_free, is_whole_pile, ready_first_play
from simulator.rummy.melds.wild_swaps import (
    exchange,
    note_wilds,
    points_change,
    strike_off,
    wild_taken_by,
)
from simulator.rummy.model.actions import (
    DECLINE,
    KEEP,
    NO_SWAP,
    PASS,
    STOCK,
    STOP,
    argument_of,
    meld_of,
    play_size,
    swap_gives,
)
from simulator.rummy.model.cards import (
    Cards,
    add,
    add_all,
    any_of,
    count,
    fill,
    just,
    remove,
    remove_all,
)
from simulator.rummy.model.meld_records import set_limits
from simulator.rummy.model.pile import card_at, drop, lift, list_take
from simulator.rummy.model.rule_keys import CARD_CALL, FLOATING, RUMMY_CALL, STOP_CALL
from simulator.rummy.model.state import (
    CALL,
    DISCARD,
    DRAW,
    MELD,
    STOCK_OUT,
    WENT_OUT,
    Board,
    State,
    left_of,
)


@kernel
def apply_action(state: State, board: Board, action: int) -> None:
    if board.phase == DRAW:
        apply_draw(state, board, action)
    elif board.phase == MELD:
        apply_play(state, board, action)
    elif board.phase == DISCARD:
        apply_discard(state, board, action)
    elif board.phase == CALL:
        apply_call(state, board, action)
    else:
        apply_swap(state, board, action)


@kernel(inline=True)
def apply_draw(state: State, board: Board, action: int) -> None:
    if rarely(action == PASS):
        end_hand(board, STOCK_OUT)
        return
    _count_turn(state, board)
    if action == STOCK:
        _draw_from_stock(state, board)
    else:
        _take_from_pile(state, board, argument_of(action))


@kernel(inline=True)
def _count_turn(state: State, board: Board) -> None:
    board.turns += 1
    board.deepest_take = board.takeable = 0
    if rarely(state.forgetful):
        pick_up_shown(state, board.turn)


@kernel(inline=True)
def _draw_from_stock(state: State, board: Board) -> None:
    seat, card = board.seats[board.turn], draw_card(state, board)
    floating = seat.hand_size == 0
    if board.pile.length and not floating:
        seat.passed_over |= just(card_at(board.pile, 1))
    if rarely(board.rules.keeps_evidence):
        note_draw(board, True)
    seat.last_take = 0
    seat.hand_size += 1
    add(state.hands[board.turn], just(card) & board.rules.pack.once)
    if rarely(board.stock_is_known):
        see_enter(state, board.turn, card)
    if rarely(floating):
        ask_floating_player(state, board)
    else:
        ask_for_play(state, board)


@kernel(inline=True)
def _take_from_pile(state: State, board: Board, depth: int) -> None:
    """Begin a turn with a take or a call."""
    tableau, seat, taken = board.tableau, board.seats[board.turn], board.tableau.spent
    chosen, free = card_at(board.pile, depth), is_free(board, depth)
    is_pile = is_whole_pile(board, depth)
    list_take(taken, board, depth)
    lift(board, depth, taken)
    if rarely(board.rules.keeps_evidence):
        note_draw(board, False)
    add_all(state.hands[board.turn], taken)
    see_taken(state, board.rules, board.turn, taken)
    seat.last_take = count(taken)
    seat.hand_size += seat.last_take
    if rarely(is_pile):
        board.owes_meld = True
        seat.penalty += board.rules.pile_penalty
        ask_for_play(state, board)
    elif rarely(free):
        tableau.chosen = chosen
        ask_for_play(state, board)
    else:
        set_limits(tableau, seat.has_melded, seat.hand_size)
        ready_first_play(tableau, board, chosen, taken, False)
        demand_play(board, chosen)


@kernel(inline=True)
def apply_play(state: State, board: Board, action: int) -> None:
    if action == STOP:
        ask_for_discard(state, board)
        return
    tableau, seat = board.tableau, board.seats[board.turn]
    seat.hand_size -= play_size(action)
    seat.has_melded |= meld_of(action) == 0
    if rarely(board.owes_meld) and meld_of(action) == 0:
        board.owes_meld = False
        seat.penalty -= board.rules.pile_penalty
    seat.first_play = seat.first_play if seat.first_play else board.turns
    remove_all(state.hands[board.turn], tableau.spent)
    _leave(state, board, tableau.spent.once, tableau.spent.twice)
    seat.played += put_down(tableau, action, board.turn)
    if rarely(board.rules.wild_swap):
        note_wilds(board, action, board.turn)
    if rarely(seat.hand_size == 0 or board.called >= STOP_CALL):
        _play_no_more(state, board)
    else:
        ask_for_play(state, board)


@kernel(inline=True)
def _leave(state: State, board: Board, once: Cards, twice: Cards) -> None:
    if rarely(board.rules.keeps_evidence):
        note_leaving(state, board, once, twice)
    see_leave(state, board.turn, once, twice)


@kernel
def _play_no_more(state: State, board: Board) -> None:
    hand = state.hands[board.turn]
    if hand.once == 0 and board.rules.go_out != FLOATING:
        end_hand(board, WENT_OUT)
    elif hand.once == 0 or board.called == CARD_CALL:
        end_turn(state, board, False)
    else:
        board.playable = 0
        fill(board.tableau.usable, hand.once, hand.twice)
        ask_for_discard(state, board)


@kernel
def apply_swap(state: State, board: Board, action: int) -> None:
    if action == NO_SWAP:
        board.phase, board.swappable = MELD, 0
        return
    tableau, index, natural = board.tableau, wild_taken_by(board, action), swap_gives(action)
    wild = board.melded_wilds[index]
    state.wild_of = wild.owner
    board.seats[wild.owner].played += points_change(tableau, wild, natural)
    exchange(tableau, wild, natural)
    fill(state.hands[board.turn], tableau.usable.once, tableau.usable.twice)
    _leave(state, board, just(natural), 0)
    see_enter(state, board.turn, wild.card)
    strike_off(board, index)
    ask_for_play(state, board)


@kernel(inline=True)
def apply_discard(state: State, board: Board, action: int) -> None:
    seat, card = board.seats[board.turn], argument_of(action)
    if action != KEEP:
        seat.hand_size -= 1
        seat.discarded |= just(card)
        if rarely(board.rules.keeps_evidence):
            note_discard(seat, card)
        remove(state.hands[board.turn], just(card) & board.rules.pack.once)
        _leave(state, board, just(card) & board.rules.pack.once, 0)
        drop(board, card, state.chance)
    if rarely(seat.hand_size == 0):
        end_hand(board, WENT_OUT)
    else:
        end_turn(state, board, action != KEEP)


@kernel
def apply_call(state: State, board: Board, action: int) -> None:
    state.callers |= int(action != DECLINE) << board.asked
    state.call_depths[board.asked] = argument_of(action)
    if ask_next_caller(state, board):
        return
    if state.callers == 0:
        begin_turn(state, board, board.next_turn)
    else:
        _begin_call(state, board, any_of(state.callers, state.chance))


@kernel
def _begin_call(state: State, board: Board, seat: int) -> None:
    turn_to(state, board, CALL, seat)
    board.turn, board.called = seat, board.rules.call
    if board.called == RUMMY_CALL:
        board.next_turn = left_of(board.rules, seat)
    _count_turn(state, board)
    _take_from_pile(state, board, state.call_depths[seat])
