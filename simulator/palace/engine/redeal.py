"""Deals afresh, in a game under way, the cards that one seat cannot know."""

from simulator.core.engine.base_table import NO_ACTION, NOBODY
from simulator.core.engine.random_streams import DEAL, below, start_stream
from simulator.core.jit.kernel import kernel
from simulator.palace.engine.deal import resume_play
from simulator.palace.engine.gifts import ask_victim
from simulator.palace.engine.hidden_cards import imagine_state
from simulator.palace.engine.legal import barred_finish
from simulator.palace.engine.offers import most_at_once
from simulator.palace.engine.records import Table
from simulator.palace.engine.steps import forced, observe, to_move
from simulator.palace.model.cards import cards_of, lowest, lowest_cards, size
from simulator.palace.model.rule_keys import ANY_MATCH
from simulator.palace.model.state import COMPLETE, GIFT, MATCH, PLAY, SWAP, State

_DECLINE = 0


@kernel
def redeal(table: Table, spare: Table, seat: int) -> int:
    state = table.state
    forgetful, state.memories.forgetful = state.memories.forgetful, 0
    observe(table, seat, spare.seat_view)  # What has been forgotten could still have been known.
    state.memories.forgetful = forgetful
    start_stream(table.shuffler, table.run.key, DEAL, 0)
    imagine_state(spare.state, spare.seat_view, table.shuffler)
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
