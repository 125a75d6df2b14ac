"""The one state machine of Palace: `apply_action` takes a game to its next question."""

from simulator.core.jit import kernel, rarely, usually
from simulator.palace.engine.deal import choose_swap
from simulator.palace.engine.legal import barred_finish
from simulator.palace.engine.pile import (
    add_to_pile,
    burn_pile,
    burns_pile,
    close_streaks,
    draw_card,
    flip_card,
    refill_hand,
    remove_cards,
    take_pile,
)
from simulator.palace.engine.special_plays import (
    ask_victim,
    give_pile,
    is_gift,
    offer_again,
    offer_drawn,
    offer_out_of_turn,
)
from simulator.palace.engine.turns import begin_turn, ends_game, next_in, next_turn, put_question
from simulator.palace.model.actions import (
    FLIP,
    LOWER,
    PASS,
    PICK_UP,
    PLAY_CARDS,
    action_count,
    action_kind,
    action_rank,
    make_action,
)
from simulator.palace.model.cards import NO_RANK, cards_of, count, has
from simulator.palace.model.rule_keys import BURNER_LEADS, NEXT_LEADS, PREVIOUS_LEADS, SAME_LEADS
from simulator.palace.model.rule_schema import Rules
from simulator.palace.model.state import GIFT, MATCH, NAME, ORDER, PLAY, SWAP, VICTIM, State


@kernel(inline=True)
def apply_action(state: State, rules: Rules, action: int) -> None:
    """The action must come from `forced_action` or `accepted_action`."""
    if state.phase == PLAY and action_kind(action) == PLAY_CARDS:
        apply_play(state, rules, action)
    elif state.phase == PLAY:
        _turn_without_a_play(state, rules, action)
    elif state.phase == SWAP:
        choose_swap(state, rules, action)
    elif rarely(state.phase >= NAME):
        _settle_special_card(state, rules, action)
    elif action:
        _accept_offer(state, rules)
    else:
        _decline_offer(state, rules)


@kernel(inline=True)
def apply_play(state: State, rules: Rules, action: int) -> None:
    """`apply_action`, for an action of which `is_legal_play` holds."""
    state.moves += 1
    remove_cards(state, rules, action_rank(action), action_count(action))
    _play_cards(state, rules, action_rank(action), action_count(action))


@kernel(inline=True)
def _turn_without_a_play(state: State, rules: Rules, action: int) -> None:
    kind, rank = action_kind(action), action_rank(action)
    state.moves += 1
    if kind == PICK_UP:
        number = max(action_count(action), int(rank != NO_RANK))
        state.seats[state.turn].face_up -= cards_of(rank, number)
        _pick_up(state, rules, rank, number, rules.after_pickup)
    elif kind == PASS:
        state.seats[state.turn].last_action = PASS
        state.plays_again = False
        next_turn(state, rules)
    else:
        blind = flip_card(state.seats[state.turn]) if kind == FLIP else draw_card(state)
        _play_blind(state, rules, blind)


@kernel
def _play_blind(state: State, rules: Rules, rank: int) -> None:
    fits = has(state.allowed, rank)
    if fits and not barred_finish(state, rules, state.seats[state.turn], rank, 0):
        _play_cards(state, rules, rank, 1)
    else:
        _pick_up(state, rules, rank, 1, rules.after_pickup)


@kernel(inline=True)
def _pick_up(state: State, rules: Rules, extra_rank: int, extra: int, who_leads: int) -> None:
    state.seats[state.turn].last_action = make_action(PICK_UP, state.to_follow, state.pile_size)
    take_pile(state, extra_rank, extra)
    state.pickups += 1
    state.skips = 0
    if usually(who_leads != SAME_LEADS):
        direction = -state.direction if who_leads == PREVIOUS_LEADS else state.direction
        state.turn = next_in(state, rules, state.turn, direction)
    begin_turn(state, rules)


@kernel
def _settle_special_card(state: State, rules: Rules, action: int) -> None:
    if state.phase == VICTIM:
        ask_victim(state, rules, action)
    elif state.phase == GIFT:
        _reply_to_gift(state, rules, action)
    else:
        if state.phase == NAME:
            state.to_follow = action
        is_down = state.phase == ORDER and action == LOWER
        rank = state.to_follow
        state.allowed = rules.going_down[rank] if is_down else rules.going_up[rank]
        _offer_or_go_on(state, rules)


@kernel
def _reply_to_gift(state: State, rules: Rules, rank: int) -> None:
    state.moves += 1
    if rank == NO_RANK:
        _pick_up(state, rules, NO_RANK, 0, NEXT_LEADS)
    else:
        remove_cards(state, rules, rank, 1)
        give_pile(state, rules, rank, 1)


@kernel
def _accept_offer(state: State, rules: Rules) -> None:
    state.moves += 1
    state.turn = state.asked
    remove_cards(state, rules, state.offer_rank, state.offer_count)
    _play_cards(state, rules, state.offer_rank, state.offer_count)


@kernel
def _decline_offer(state: State, rules: Rules) -> None:
    if state.phase == MATCH:
        _end_play(state, rules)
    elif not offer_again(state, rules):
        next_turn(state, rules)


@kernel(inline=True)
def _play_cards(state: State, rules: Rules, rank: int, number: int) -> None:
    """Put down cards that the seat whose turn it is has parted with, and see what follows."""
    if rarely(rules.give_pile) and is_gift(state, rules, rank, number):
        give_pile(state, rules, rank, number)
        return
    seat = state.seats[state.turn]
    seat.last_action = make_action(PLAY_CARDS, rank, number)
    add_to_pile(state, rules, rank, number)
    matches = count(refill_hand(state, rules, seat), rank)
    if burns_pile(state, rules, rank):
        burn_pile(state)
        state.skips = 0
        state.plays_again = rules.after_burn == BURNER_LEADS
    else:
        state.plays_again = has(rules.plays_again, state.counts_as)
        if rarely(has(rules.skip | rules.reverse, state.counts_as)):
            _skip_and_reverse(state, rules, state.counts_as, number)
        close_streaks(state, rules)
    if ends_game(state, rules):
        return
    if not (rarely(matches) and offer_drawn(state, rules, rank, matches)):
        _end_play(state, rules)


@kernel(inline=True)
def _skip_and_reverse(state: State, rules: Rules, rank: int, number: int) -> None:
    if has(rules.skip, rank):
        state.skips = state.skips + number if rules.skip_stacks else 1
    if has(rules.reverse, rank) and number % 2:
        state.direction = -state.direction


@kernel(inline=True)
def _end_play(state: State, rules: Rules) -> None:
    if rarely(rules.asks) and has(rules.asks, state.top):
        put_question(state, NAME if has(rules.any_rank, state.top) else ORDER, state.turn)
    else:
        _offer_or_go_on(state, rules)


@kernel(inline=True)
def _offer_or_go_on(state: State, rules: Rules) -> None:
    if not offer_out_of_turn(state, rules):
        next_turn(state, rules)
