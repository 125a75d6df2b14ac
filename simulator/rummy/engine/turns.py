"""Who is asked what next: the deal, the ends of a turn, and the calls between turns."""

from simulator.core.engine.base_table import NOBODY
from simulator.core.engine.random_streams import (
    DEAL,
    TABLE_CHANCE,
    shuffle,
    shuffle_into,
    start_stream,
)
from simulator.core.jit import clear_record, kernel, lowest_bit, rarely
from simulator.core.notation.ranks import ACE, JOKER
from simulator.rummy.engine.seen_cards import forget_all, see_enter
from simulator.rummy.melds.play_counting import legal_cards
from simulator.rummy.melds.run_arithmetic import open_only
from simulator.rummy.melds.takes import calls_lay_offs, find_calls, find_takes
from simulator.rummy.melds.wild_swaps import swappable
from simulator.rummy.model.actions import STOP
from simulator.rummy.model.cards import (
    JOKER_CARD,
    JOKERS,
    NO_CARD,
    Card,
    add,
    fill,
    joined,
    just,
    rank_of,
    remove_all,
)
from simulator.rummy.model.meld_records import clear_melds, make_wild, set_limits
from simulator.rummy.model.pile import card_at, clear_pile, drop, keep_only_newest
from simulator.rummy.model.rule_keys import (
    BY_DEALER,
    BY_UPCARD,
    END_HAND,
    MOST_DEALT,
    NO_CALL,
    NO_RANK,
    NO_UPCARD,
    OWN_MELD,
    PLAY_ON,
    TURN_OVER,
)
from simulator.rummy.model.state import (
    CALL,
    CAPPED,
    DISCARD,
    DRAW,
    HAND_OVER,
    MELD,
    STOCK_OUT,
    SWAP,
    TO_PARTNER,
    WENT_OUT,
    Board,
    State,
    copy_cards,
    left_of,
)

_MOST_PIPS = 10


@kernel
def draw_card(state: State, board: Board) -> Card:
    board.stock_size -= 1
    return int(state.stock[board.stock_size])


@kernel
def end_hand(board: Board, ending: int) -> None:
    board.phase, board.ending, board.owes_meld = HAND_OVER, ending, False
    board.out = board.turn if ending == WENT_OUT else NOBODY


@kernel(inline=True)
def turn_to(state: State, board: Board, phase: int, seat: int) -> None:
    """Turn to a seat, and leave nothing on the board that came from another's hand."""
    tableau, hand = board.tableau, state.hands[seat]
    board.phase, board.asked, board.floating = phase, seat, False
    board.playable = board.discardable = board.swappable = board.takeable = 0
    copy_cards(tableau.usable, hand, board.rules)
    tableau.chosen, tableau.must_play = NO_CARD, False
    set_limits(tableau, board.seats[seat].has_melded, board.seats[seat].hand_size)
    if rarely(board.rules.lay_off == OWN_MELD):
        open_only(tableau, 1 << seat | (1 << (seat ^ TO_PARTNER) if board.rules.partners else 0))


@kernel
def hide_choices(state: State, board: Board, seat: int) -> None:
    """Make a copy of the board fit for a seat that is not asked, and so has no choices."""
    turn_to(state, board, MELD if board.phase == SWAP else board.phase, seat)
    board.deepest_take, board.tableau.vetted = 0, STOP
    clear_record(board.tableau.spent)
    clear_record(board.tableau.walk)


@kernel(inline=True)
def begin_turn(state: State, board: Board, seat: int) -> None:
    board.turn, board.next_turn, board.called = seat, left_of(board.rules, seat), NO_CALL
    if rarely(board.stock_size == 0) and not _goes_on_without_stock(state, board):
        end_hand(board, STOCK_OUT)
    else:
        turn_to(state, board, DRAW, seat)
        find_takes(board)


@kernel
def begin_turn_after_draw(state: State, board: Board, seat: int) -> None:
    board.turn, board.next_turn, board.called = seat, left_of(board.rules, seat), NO_CALL
    board.turns, board.deepest_take = board.turns + 1, 0
    turn_to(state, board, MELD, seat)
    ask_for_play(state, board)


@kernel
def _goes_on_without_stock(state: State, board: Board) -> bool:
    pile = board.pile
    if board.rules.stock_out == PLAY_ON:
        return board.seats[board.turn].hand_size > 0
    if board.rules.stock_out == END_HAND or pile.length <= 1:
        return False
    board.stock_size, board.stock_is_known = pile.length - 1, board.rules.stock_out == TURN_OVER
    for index in range(board.stock_size):
        if board.stock_is_known:
            state.stock[index] = board.turned_stock[index] = card_at(pile, index + 2)
        else:
            state.stock[index] = pile.cards[index]
    if not board.stock_is_known:
        shuffle(state.shuffler, state.stock, board.stock_size)
    fill(board.stock_from, pile.held.once, pile.held.twice)
    keep_only_newest(pile)
    remove_all(board.stock_from, pile.held)
    for seat in range(board.rules.players):
        board.seats[seat].reshuffled = 0
    return True


@kernel(inline=True)
def ask_for_play(state: State, board: Board) -> None:
    """The seat whose turn it is may play what it likes, or stop, once it has declined any swap."""
    tableau, hand, seat = board.tableau, state.hands[board.turn], board.seats[board.turn]
    board.phase, tableau.vetted = MELD, STOP
    copy_cards(tableau.usable, hand, board.rules)
    set_limits(tableau, seat.has_melded, seat.hand_size)
    board.playable = legal_cards(tableau)
    if rarely(board.rules.wild_swap):
        board.swappable = swappable(board)
        board.phase = SWAP if board.swappable else MELD


@kernel
def ask_floating_player(state: State, board: Board) -> None:
    """The card just drawn must be laid off if it can be, and may not be swapped."""
    board.tableau.chosen, board.tableau.must_play = NO_CARD, False
    ask_for_play(state, board)
    board.phase, board.swappable, board.floating = MELD, 0, True
    if board.playable:
        demand_play(board, lowest_bit(board.playable))


@kernel
def demand_play(board: Board, card: Card) -> None:
    """The next play, from the usable cards, must hold this one."""
    board.phase, board.playable, board.tableau.vetted = MELD, just(card), STOP
    board.tableau.chosen, board.tableau.must_play = card, True


@kernel(inline=True)
def ask_for_discard(state: State, board: Board) -> None:
    cards = state.hands[board.turn].once & board.rules.pack.once & ~(JOKERS & ~just(JOKER_CARD))
    others = cards if board.rules.discard_taken else cards & ~just(board.tableau.chosen)
    board.phase, board.discardable = DISCARD, others if others else cards


@kernel(inline=True)
def end_turn(state: State, board: Board, discarded: bool) -> None:
    rules, board.owes_meld = board.rules, False
    if rarely(board.turns >= rules.max_turns):
        end_hand(board, CAPPED)
        return
    if rarely(discarded and rules.call != NO_CALL):
        open_calls(state, board)
        if ask_next_caller(state, board):
            return
    begin_turn(state, board, board.next_turn)


@kernel
def open_calls(state: State, board: Board) -> None:
    state.unasked = (1 << board.rules.players) - 1 & ~(1 << board.turn)
    state.callers = 0


@kernel
def ask_next_caller(state: State, board: Board) -> bool:
    """Ask the next seat that has a call, clockwise from the discarder. Returns whether one has."""
    seat = board.turn
    while state.unasked:
        seat = left_of(board.rules, seat)
        if state.unasked >> seat & 1:
            state.unasked &= ~(1 << seat)
            turn_to(state, board, CALL, seat)
            find_calls(board)
            if board.deepest_take:
                return True
            if calls_lay_offs(board, seat) and board.rules.lay_off != OWN_MELD:
                break  # What it cannot call, nobody can.
    return False


@kernel
def deal(state: State, board: Board, key: int) -> None:
    """Deal the hand whose number is on the board. Each has its own streams."""
    rules = board.rules
    start_stream(state.shuffler, key, DEAL, board.hand_number)
    shuffle_into(state.shuffler, state.stock, rules.deck, rules.deck_size)
    board.stock_size = rules.deck_size
    clear_table(state, board, key)
    for seat in range(rules.players):
        _deal_to(state, board, seat)
    leader = board.hand_number % rules.players
    if rules.wild_rank == BY_DEALER:
        rank = rank_of(state.face_up[(leader + rules.players - 1) % rules.players])
        make_wild(board.tableau.rules, NO_RANK if rank == JOKER else rank)
    card = draw_card(state, board)
    if rarely(rules.upcard == NO_UPCARD):
        add(state.hands[leader], just(card))
        board.seats[leader].hand_size += 1
        begin_turn_after_draw(state, board, leader)
    else:
        drop(board, card, state.chance)
        begin_turn(state, board, leader)


@kernel
def clear_table(state: State, board: Board, key: int) -> None:
    """Leave nothing of the last hand but the totals."""
    start_stream(state.chance, key, TABLE_CHANCE, board.hand_number)
    forget_all(state, key, board.hand_number, board.rules.players)
    clear_melds(board.tableau)
    clear_pile(board.pile)
    board.turns, board.wild_count, board.stock_is_known, board.out = 0, 0, False, NOBODY
    fill(board.stock_from, board.rules.pack.once, board.rules.pack.twice)
    for index in range(board.rules.players):
        seat = board.seats[index]
        total = seat.total
        clear_record(seat)
        seat.total = total
        fill(state.hands[index], 0, 0)


@kernel
def _deal_to(state: State, board: Board, seat: int) -> None:
    hand, number = state.hands[seat], board.rules.hand_size
    if number == BY_UPCARD:
        card = state.face_up[seat] = draw_card(state, board)
        add(hand, just(card))
        see_enter(state, seat, card)
        number = _cards_for(card)
        board.seats[seat].hand_size = 1
    once, twice, left = hand.once, hand.twice, board.stock_size - number
    for index in range(left, board.stock_size):
        once, twice = joined(once, twice, just(int(state.stock[index])) & board.rules.pack.once)
    fill(hand, once, twice & board.rules.pack.twice)
    board.stock_size = left
    board.seats[seat].hand_size += number


@kernel
def _cards_for(face_up: Card) -> int:
    return MOST_DEALT - 1 if rank_of(face_up) >= ACE else min(rank_of(face_up), _MOST_PIPS)
