"""From the shuffle to the first lead: the deal, the swap and the start."""

from typing import Final

from simulator.core.engine.base_table import NOBODY
from simulator.core.engine.random_streams import Stream, shuffle_into
from simulator.core.jit import kernel
from simulator.core.notation.ranks import JOKER
from simulator.palace.engine.pile import (
    add_to_pile,
    burn_pile,
    burns_pile,
    clear_pile,
    close_streaks,
    cut_stock,
    draw_card,
    see_taken,
)
from simulator.palace.engine.turns import begin_turn
from simulator.palace.model.cards import Cards, cards_of, just, less, lowest, without
from simulator.palace.model.rule_keys import START_FACE_UP, START_FIRST_SEAT, START_TABLE
from simulator.palace.model.rule_schema import Rules
from simulator.palace.model.state import SWAP, SeatState, State

NO_CLAIM: Final = 4 * (JOKER + 1)


@kernel
def deal(state: State, rules: Rules, stream: Stream) -> None:
    shuffle_into(stream, state.stock, rules.deck, rules.deck_size)
    state.stock_size = rules.deck_size
    for seat in range(rules.players):
        _deal_to(state, rules, state.seats[seat])
    cut_stock(state, rules.stock)
    open_game(state, rules)


@kernel
def _deal_to(state: State, rules: Rules, seat: SeatState) -> None:
    hand = face_up = 0
    for index in range(max(rules.face_down, rules.face_up)):
        if index < rules.face_down:
            seat.face_down[index] = draw_card(state)
        if index < rules.face_up:
            face_up += cards_of(draw_card(state), 1)
    for _ in range(rules.hand_size):
        hand += cards_of(draw_card(state), 1)
    seat.hand, seat.face_up = hand, face_up
    seat.hand_size, seat.face_down_size = rules.hand_size, rules.face_down
    seat.seen = seat.last_action = seat.place = 0


@kernel
def open_game(state: State, rules: Rules) -> None:
    """With the cards dealt, wait for the first swap or, if there is none, for the first lead."""
    clear_pile(state)
    state.burnt = state.playable = state.skips = 0
    state.moves = state.pickups = state.decisions = 0
    state.offer_rank = state.offer_count = 0
    state.direction = 1
    state.players_left, state.gone = rules.players, 0
    state.plays_again = state.reached_table = False
    state.trailing = NOBODY
    state.phase = SWAP
    state.asked = state.turn = 0
    if not rules.swap:
        for seat in range(rules.players):
            state.swaps[seat] = state.seats[seat].face_up
        _start_play(state, rules)


@kernel
def choose_swap(state: State, rules: Rules, face_up: Cards) -> None:
    state.swaps[state.asked] = face_up
    state.asked += 1
    if state.asked == rules.players:
        _start_play(state, rules)


@kernel
def _start_play(state: State, rules: Rules) -> None:
    """Make everyone's swap at once, and give the lead to the lowest card."""
    best = NO_CLAIM
    for index in range(rules.players):
        dealt_face_up = state.seats[index].face_up
        _swap(state, index)
        claim = claim_to_start(rules, state.seats[index], dealt_face_up)
        state.turn = index if claim < best else state.turn
        best = min(best, claim)
    if rules.start_card and state.stock_size:
        _turn_start_card(state, rules)
    resume_play(state, rules)


@kernel
def _turn_start_card(state: State, rules: Rules) -> None:
    rank = draw_card(state)
    add_to_pile(state, rules, rank, 1)
    if burns_pile(state, rules, rank):
        burn_pile(state)
    close_streaks(state, rules)


@kernel
def resume_play(state: State, rules: Rules) -> None:
    """Begin a turn that may be the first of the game."""
    begin_turn(state, rules)
    if rules.lead_lowest and state.moves == 0:
        state.playable &= just(_starting_rank(rules, state.playable))


@kernel
def _swap(state: State, index: int) -> None:
    seat, face_up = state.seats[index], state.swaps[index]
    if face_up != seat.face_up:
        see_taken(state, index, less(seat.face_up, face_up))
        seat.hand += seat.face_up - face_up
        seat.face_up = face_up


@kernel
def claim_to_start(rules: Rules, seat: SeatState, dealt_face_up: Cards) -> int:
    """The lowest claim leads."""
    if rules.start == START_FIRST_SEAT:
        return 0
    if rules.start == START_TABLE:
        return _starting_order(rules, seat.face_up)
    return min(claim_in_hand(rules, seat.hand), claim_face_up(rules, dealt_face_up))


@kernel
def claim_in_hand(rules: Rules, cards: Cards) -> int:
    return 2 * _starting_order(rules, cards) + 1 if cards else NO_CLAIM


@kernel
def claim_face_up(rules: Rules, cards: Cards) -> int:
    """At equal rank, a card dealt face up beats one in hand."""
    return 2 * _starting_order(rules, cards) if cards and rules.start == START_FACE_UP else NO_CLAIM


@kernel
def _starting_rank(rules: Rules, cards: Cards) -> int:
    plain = without(cards, rules.wild)
    return lowest(plain if plain else cards)


@kernel
def _starting_order(rules: Rules, cards: Cards) -> int:
    """Plain ranks come first, and the wild ones after them."""
    return _starting_rank(rules, cards) + (0 if without(cards, rules.wild) else JOKER)
