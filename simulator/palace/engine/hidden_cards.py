"""Sets up a game from one seat's view, and from the hidden cards that were dealt for it."""

from simulator.core.contract.dealing import dealer
from simulator.core.engine.base_table import NO_ACTION, NOBODY
from simulator.core.engine.random_streams import DEAL, Stream, below, start_stream
from simulator.core.jit import kernel
from simulator.palace.engine.deal import resume_play
from simulator.palace.engine.dealing import DEALING, Dealing, Hidden
from simulator.palace.engine.evidence import keep_own_claim
from simulator.palace.engine.legal import barred_finish
from simulator.palace.engine.pile import cut_stock, draw_card
from simulator.palace.engine.special_plays import ask_victim, most_at_once
from simulator.palace.engine.steps import Table, forced, observe, to_move
from simulator.palace.model.cards import Cards, cards_of, lowest, lowest_cards, ranks_of, size
from simulator.palace.model.rule_keys import ANY_MATCH
from simulator.palace.model.state import COMPLETE, GIFT, MATCH, PLAY, SWAP, State, is_out
from simulator.palace.view.table_queries import View, known, unseen

_DECLINE = 0
_deal_hidden = dealer(DEALING)


@kernel
def imagine_state(state: State, view: View, hidden: Hidden, stream: Stream) -> None:
    """All that `hidden` leaves open is dealt at random."""
    lay_out_view(state, view)
    rest = unseen(view)
    for index in range(view.players):
        seat = state.seats[index]
        rest -= hidden.hands[index] - seat.hand + hidden.face_down[index]
        seat.hand = hidden.hands[index]
        if hidden.face_down[index]:
            _shuffle_into(seat.face_down, hidden.face_down[index], stream)
    _shuffle_into(state.stock, rest, stream)
    state.stock_size = size(rest)
    for index in range(view.players):
        seat = state.seats[index]
        for slot in range(0 if hidden.face_down[index] else seat.face_down_size):
            seat.face_down[slot] = draw_card(state)
    cut_stock(state, view.stock_size)


@kernel
def lay_out_view(state: State, view: View) -> None:
    """All but the stock, the face-down cards and the part of each hand that is not known."""
    _copy_turn(state, view)
    _copy_middle(state, view)
    _copy_seats(state, view)


@kernel
def _copy_turn(state: State, view: View) -> None:
    state.phase, state.asked, state.turn = view._phase, view.seat, view.seat + view._to_turn
    state.direction, state.skips = view.direction, view._skips
    state.plays_again = view._plays_again or view.can_pass
    state.playable = view.playable
    state.offer_rank, state.offer_count = view.offer_rank, view.offer_count
    state.players_left, state.moves = view.players_left, view.moves
    state.pickups = state.decisions = 0
    state.reached_table, state.trailing = True, NOBODY


@kernel
def _copy_middle(state: State, view: View) -> None:
    state.pile, state.pile_size, state.burnt = view.pile, view.pile_size, view.burnt
    state.top, state.counts_as = view.top, view.counts_as
    state.to_follow, state.allowed = view.to_follow, view.allowed
    state.streaks, state.streak_ranks = view.streaks, ranks_of(view.streaks)


@kernel
def _copy_seats(state: State, view: View) -> None:
    """Each hand gets its known cards. Those who are out get the first places, in any order."""
    places_taken = state.gone = 0
    for index in range(view.players):
        seat, shown = state.seats[index], view._seats[index]
        seat.hand, seat.seen, seat.face_up = known(view, index), shown.known, shown.face_up
        seat.hand_size, seat.face_down_size = shown.hand_size, shown.face_down_size
        seat.last_action = shown.last_action
        gone = seat.hand_size == 0 and is_out(seat)
        places_taken += gone
        state.gone |= int(gone) << index
        seat.place = places_taken if gone else 0


@kernel
def _shuffle_into(places: list[int], cards: Cards, stream: Stream) -> None:
    for index in range(size(cards)):
        rank, other = lowest(cards), below(stream, index + 1)
        cards -= cards_of(rank, 1)
        places[index] = places[other]
        places[other] = rank


@kernel
def redeal(table: Table, spare: Table, dealing: Dealing, seat: int) -> int:
    state = table.state
    forgetful, state.memories.forgetful = state.memories.forgetful, 0
    observe(table, seat, spare.seat_view)  # What has been forgotten could still have been known.
    state.memories.forgetful = forgetful
    start_stream(table.shuffler, table.run.key, DEAL, 0)
    _deal_hidden(dealing, spare.seat_view, table.run.key)
    imagine_state(spare.state, spare.seat_view, dealing.hidden, table.shuffler)
    keep_own_claim(table.seat_view._opening, seat)
    _copy_hidden_cards(state, spare.state, table.rules.players)
    if state.phase == SWAP:
        for earlier in range(state.asked):
            state.swaps[earlier] = (
                state.swaps[seat] if earlier == seat else _any_swap(table, earlier)
            )
    elif to_move(table) != seat and to_move(table) != NOBODY:
        return _ask_again(table)
    return NO_ACTION


@kernel
def _copy_hidden_cards(state: State, dealt: State, players: int) -> None:
    for index in range(len(state.stock)):
        state.stock[index] = dealt.stock[index]
    state.set_aside = dealt.set_aside
    for index in range(players):
        seat = state.seats[index]
        seat.hand = dealt.seats[index].hand
        for slot in range(seat.face_down_size):
            seat.face_down[slot] = dealt.seats[index].face_down[slot]


@kernel
def _any_swap(table: Table, index: int) -> int:
    """A swap that was chosen in secret is as unknown as the cards."""
    seat = table.state.seats[index]
    left, face_up = seat.hand + seat.face_up, 0
    for _ in range(size(seat.face_up)):
        above = left - lowest_cards(left, below(table.shuffler, size(left)))
        face_up += cards_of(lowest(above), 1)
        left -= cards_of(lowest(above), 1)
    return face_up


@kernel
def _ask_again(table: Table) -> int:
    state, rules = table.state, table.rules
    seat = state.seats[state.asked]
    if state.phase == PLAY:
        resume_play(state, rules)
    elif state.phase == GIFT:
        ask_victim(state, rules, state.asked)
    if state.phase != MATCH and state.phase != COMPLETE:
        return forced(table)
    held = most_at_once(rules, seat, state.offer_rank)
    if state.phase == MATCH:
        state.offer_count = min(state.offer_count, held)
    elif rules.out_of_turn == ANY_MATCH:
        state.offer_count = held
    has_them = 0 < state.offer_count <= held
    if has_them and not barred_finish(state, rules, seat, state.offer_rank, state.offer_count):
        return NO_ACTION
    return _DECLINE
