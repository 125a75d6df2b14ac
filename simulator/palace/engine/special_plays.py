"""Plays that are not in turn: completing a four, matching the top rank, and giving the pile."""

from simulator.core.jit import kernel, rarely
from simulator.palace.engine.legal import barred_finish, face_up_at_once, in_one_play
from simulator.palace.engine.pile import refill_hand
from simulator.palace.engine.turns import ends_game, next_in, next_turn, put_question
from simulator.palace.model.actions import PLAY_CARDS, make_action
from simulator.palace.model.cards import (
    ALL_RANKS,
    FOUR,
    FOUR_OR_MORE,
    Cards,
    RankSet,
    cards_of,
    count,
    from_rank,
    has,
    just,
    lowest,
    one_of_each,
)
from simulator.palace.model.rank_keys import GIVE_TO_CHOSEN
from simulator.palace.model.rule_keys import ANY_MATCH, NO_COMPLETION, NO_FOURS, TRIPLE_COMPLETION
from simulator.palace.model.rule_schema import Rules
from simulator.palace.model.state import (
    COMPLETE,
    GIFT,
    MATCH,
    VICTIM,
    SeatState,
    State,
    beside,
    open_cards,
)


@kernel
def offer(state: State, phase: int, seat: int, rank: int, number: int) -> None:
    put_question(state, phase, seat)
    state.offer_rank, state.offer_count = rank, number


@kernel(inline=True)
def offer_drawn(state: State, rules: Rules, rank: int, drawn: int) -> bool:
    """Offer the cards just drawn of the rank just played. Returns whether they may be added."""
    if state.plays_again or state.pile == 0 or not rules.drawn_match:
        return False
    number = min(drawn, rules.most_cards) if rules.most_cards else drawn
    if barred_finish(state, rules, state.seats[state.turn], rank, number):
        return False
    offer(state, MATCH, state.turn, rank, number)
    return True


@kernel(inline=True)
def offer_out_of_turn(state: State, rules: Rules) -> bool:
    """After a play, make an offer to the first who can take it. Returns whether anyone can."""
    if rules.out_of_turn >= NO_COMPLETION:
        return rarely(rules.out_of_turn == ANY_MATCH) and _offer_match(state, rules, state.turn)
    if rarely(_four_is_in_reach(state, rules)):
        first = beside(state.turn, state.direction, rules.players)
        return _offer_completion(state, rules, first, ALL_RANKS)
    return False


@kernel
def offer_again(state: State, rules: Rules) -> bool:
    """The same, once an offer has been declined."""
    if rules.out_of_turn == ANY_MATCH:
        return _offer_match(state, rules, state.asked)
    return _offer_completion(state, rules, state.asked, from_rank(state.offer_rank + 1))


@kernel(inline=True)
def _four_is_in_reach(state: State, rules: Rules) -> bool:
    """Whether anyone at all could make four with the top of the pile. It is seldom so."""
    counts = _with_streaks(state, 0) | _with_streaks(state, 1)
    for seat in range(2, rules.players):
        counts |= _with_streaks(state, seat)
    return counts & state.streak_ranks & FOUR_OR_MORE != 0


@kernel(inline=True)
def _with_streaks(state: State, seat: int) -> Cards:
    return open_cards(state.seats[seat]) + state.streaks


@kernel(inline=True)
def _offer_completion(state: State, rules: Rules, seat: int, ranks: RankSet) -> bool:
    """Look in playing order from `seat` on. That seat has declined all but these ranks."""
    while seat != state.turn:
        fours = _with_streaks(state, seat) & state.streak_ranks & ranks & FOUR_OR_MORE
        if fours and _offer_one_of(state, rules, seat, fours & ~rules.mirror):
            return True
        seat, ranks = beside(seat, state.direction, rules.players), ALL_RANKS
    return False


@kernel
def _offer_one_of(state: State, rules: Rules, index: int, fours: RankSet) -> bool:
    seat = state.seats[index]
    while fours:
        rank = lowest(fours)
        fours &= ~just(rank)
        needed = FOUR - count(state.streaks, rank)
        allowed = needed == FOUR - 1 or rules.out_of_turn != TRIPLE_COMPLETION
        allowed &= needed <= most_at_once(rules, seat, rank)
        if allowed and not barred_finish(state, rules, seat, rank, needed):
            offer(state, COMPLETE, index, rank, needed)
            return True
    return False


@kernel(inline=True)
def _offer_match(state: State, rules: Rules, after: int) -> bool:
    rank = state.counts_as
    if has(rules.mirror | rules.give_pile, rank):
        return False
    index = beside(after, state.direction, rules.players)
    while index != state.turn:
        number = most_at_once(rules, state.seats[index], rank)
        if number and not barred_finish(state, rules, state.seats[index], rank, number):
            offer(state, COMPLETE, index, rank, number)
            return True
        index = beside(index, state.direction, rules.players)
    return False


@kernel
def most_at_once(rules: Rules, seat: SeatState, rank: int) -> int:
    cards = seat.hand if seat.hand else face_up_at_once(rules, seat.face_up)
    return count(in_one_play(rules, cards), rank)


@kernel
def is_gift(state: State, rules: Rules, rank: int, number: int) -> bool:
    """Whether a play gives the pile. A burn by four of a kind comes first."""
    burns = rules.four_burns != NO_FOURS and count(state.streaks, rank) + number >= FOUR
    return has(rules.give_pile, rank) and not burns


@kernel
def give_pile(state: State, rules: Rules, rank: int, number: int) -> None:
    """The seat whose turn it is has parted with these cards, which never reach the pile."""
    seat = state.seats[state.turn]
    seat.last_action = make_action(PLAY_CARDS, rank, number)
    state.burnt += cards_of(rank, number)
    state.plays_again = False
    refill_hand(state, rules, seat)
    if ends_game(state, rules):
        return
    if state.pile == 0:
        next_turn(state, rules)
    elif rules.give_to == GIVE_TO_CHOSEN:
        put_question(state, VICTIM, state.turn)
    else:
        ask_victim(state, rules, next_in(state, rules, state.turn, state.direction))


@kernel
def ask_victim(state: State, rules: Rules, victim: int) -> None:
    seat = state.seats[victim]
    answers = one_of_each(open_cards(seat) & rules.give_pile)
    state.turn = victim
    put_question(state, GIFT, victim)
    state.playable = 0 if barred_finish(state, rules, seat, lowest(answers), 1) else answers
