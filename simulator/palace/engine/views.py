"""Shows the game to a seat, by filling in its view."""

from simulator.core.jit import kernel, rarely
from simulator.palace.engine.legal import may_pass, may_pick_up, may_take_a_chance
from simulator.palace.engine.pile import known_to
from simulator.palace.model.cards import cards_of
from simulator.palace.model.rule_keys import BURNER_LEADS
from simulator.palace.model.rule_schema import Rules
from simulator.palace.model.state import COMPLETE, MATCH, PLAY, State, open_cards
from simulator.palace.view.table_queries import View


def write_view_rules(view: View, rules: Rules) -> None:
    """Fill in the part of a view that never changes."""
    view.players, view.table_size = rules.players, rules.face_up
    view.wilds, view.burns, view.resets = rules.wild, rules.burn, rules.reset
    view.transparents, view.lowers, view.skips = rules.transparent, rules.lower, rules.skip
    view.reverses, view.plays_again = rules.reverse, rules.plays_again
    view.no_finish, view.four_burns = rules.no_finish_on, bool(rules.four_burns)
    view.mirrors, view.gifts, view.plain_ranks = rules.mirror, rules.give_pile, rules.plain
    view.any_ranks, view.choose_orders = rules.any_rank, rules.choose_order
    view.draws_up_to, view.most_cards = rules.hand_size, rules.most_cards
    view.no_lead, view.burner_leads = rules.no_lead, rules.after_burn == BURNER_LEADS
    view._failed_face_up = rules.failed_face_up
    view._deck = sum(cards_of(int(rank), 1) for rank in rules.deck[: rules.deck_size])
    view._legal_on[:] = rules.legal_on
    view._going_up[:], view._going_down[:] = rules.going_up, rules.going_down


@kernel(inline=True)
def fill_view(view: View, state: State, rules: Rules) -> None:
    """Show the game to the seat that is asked."""
    show_seats(view, state, rules)
    show_question(view, state, rules)


@kernel
def show_to_onlooker(view: View, state: State, seat: int) -> None:
    """Turn a filled view into that of a seat that is not asked, and so knows of no offer."""
    view.seat, view._to_turn = seat, state.turn - seat
    view.hand, view.face_up = open_cards(state.seats[seat]), state.seats[seat].face_up
    view.playable = view.offer_rank = view.offer_count = 0
    view.can_pick_up = view.can_take_chance = view.can_pass = False
    view.out_of_turn = view._plays_again = False
    view._phase = min(state.phase, PLAY)
    for index in range(view.players):
        view._seats[index].known = known_to(state, seat, index)


@kernel
def show_seats(view: View, state: State, rules: Rules) -> None:
    for index in range(rules.players):
        show_seat(view, state, index)


@kernel(inline=True)
def show_seat(view: View, state: State, index: int) -> None:
    seat, shown = state.seats[index], view._seats[index]
    shown.face_up = seat.face_up
    shown.known = seat.seen
    shown.hand_size = seat.hand_size
    shown.face_down_size = seat.face_down_size
    shown.last_action = seat.last_action


@kernel(inline=True)
def show_question(view: View, state: State, rules: Rules) -> None:
    """Finish a view whose seats are up to date."""
    _show_choice(view, state, rules)
    _show_middle(view, state)
    if rarely(state.memories.forgetful):
        for index in range(rules.players):
            view._seats[index].known = known_to(state, state.asked, index)


@kernel(inline=True)
def _show_choice(view: View, state: State, rules: Rules) -> None:
    seat = state.seats[state.asked]
    in_turn = state.phase == PLAY
    view.seat = state.asked
    view.hand = open_cards(seat)
    view.face_up = seat.face_up
    view.playable = state.playable
    view.can_pick_up = in_turn & may_pick_up(state, rules, seat)
    if rarely(rules.chance_or_pass):
        view.can_take_chance = in_turn & may_take_a_chance(state, rules)
        view.can_pass = in_turn & may_pass(state, rules)
    if rarely(not in_turn or view._phase != PLAY):
        _show_phase(view, state)


@kernel(inline=True)
def _show_phase(view: View, state: State) -> None:
    """The part of a view that is the same in every turn."""
    in_offer = (state.phase == MATCH) | (state.phase == COMPLETE)
    # A past offer must not show: that it was made would tell what somebody holds.
    view.offer_rank = state.offer_rank * in_offer
    view.offer_count = state.offer_count * in_offer
    view.out_of_turn = state.phase == COMPLETE
    view._phase = state.phase
    view._to_turn = state.turn - state.asked
    view._plays_again = state.plays_again & (state.phase != PLAY)


@kernel(inline=True)
def _show_middle(view: View, state: State) -> None:
    view.pile = state.pile
    view.pile_size = state.pile_size
    view.top = state.top
    view.counts_as = state.counts_as
    view.to_follow = state.to_follow
    view.allowed = state.allowed
    view.streaks = state.streaks
    view.burnt = state.burnt
    view.stock_size = state.stock_size
    view.direction = state.direction
    view.players_left = state.players_left
    view.moves = state.moves
    view._skips = state.skips
