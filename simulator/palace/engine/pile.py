"""Cards on the move between the stock, the hands and the pile, and who knows where they went."""

from simulator.core.engine.random_streams import RECALL, start_stream, uniform
from simulator.core.jit import kernel, lowest_bit, rarely
from simulator.palace.model.cards import (
    ALL_RANKS,
    FOUR,
    NO_RANK,
    Cards,
    cards_of,
    count,
    has,
    just,
    lowest,
    size,
)
from simulator.palace.model.rule_keys import FOUR_IN_ONE_PLAY, NO_FOURS
from simulator.palace.model.rule_schema import Rules
from simulator.palace.model.state import Memories, SeatState, State


@kernel
def reset_memory(memories: Memories, key: int, seat: int, recall: float, players: int) -> None:
    memories.forgetful &= ~(1 << seat)
    if recall < 1:
        memories.forgetful |= 1 << seat
        memories.recall[seat] = recall
        start_stream(memories.streams[seat], key, RECALL, seat)
        for holder in range(players):
            memories.known[seat][holder] = 0


@kernel
def known_to(state: State, observer: int, holder: int) -> Cards:
    if state.memories.forgetful >> observer & 1:
        return state.memories.known[observer][holder]
    return state.seats[holder].seen


@kernel
def see_taken(state: State, holder: int, cards: Cards) -> None:
    state.seats[holder].seen += cards
    if rarely(state.memories.forgetful):
        _remember_some(state.memories, holder, cards)


@kernel(inline=True)
def see_played(state: State, holder: int, rank: int, number: int) -> None:
    seat = state.seats[holder]
    seat.seen = _after_playing(seat.seen, rank, number)
    if rarely(state.memories.forgetful):
        _strike_off(state.memories, holder, rank, number)


@kernel
def _after_playing(known: Cards, rank: int, number: int) -> Cards:
    return known - cards_of(rank, min(number, count(known, rank)))


@kernel(inline=True)
def _remember_some(memories: Memories, holder: int, cards: Cards) -> None:
    observers = memories.forgetful & ~(1 << holder)
    while observers:
        observer = lowest_bit(observers)
        observers &= observers - 1
        left = cards
        while left:
            card = cards_of(lowest(left), 1)
            left -= card
            if uniform(memories.streams[observer]) < memories.recall[observer]:
                memories.known[observer][holder] += card


@kernel
def _strike_off(memories: Memories, holder: int, rank: int, number: int) -> None:
    observers = memories.forgetful
    while observers:
        known = memories.known[lowest_bit(observers)]
        known[holder] = _after_playing(known[holder], rank, number)
        observers &= observers - 1


@kernel
def draw_card(state: State) -> int:
    state.stock_size -= 1
    return int(state.stock[state.stock_size])


@kernel
def cut_stock(state: State, kept: int) -> None:
    """Keep so many from the top, and set the rest aside."""
    extra = state.stock_size - kept
    state.set_aside = 0
    if rarely(extra):
        for index in range(extra):
            state.set_aside += cards_of(int(state.stock[index]), 1)
        for index in range(kept):
            state.stock[index] = state.stock[extra + index]
        state.stock_size = kept


@kernel
def flip_card(seat: SeatState) -> int:
    seat.face_down_size -= 1
    return int(seat.face_down[seat.face_down_size])


@kernel
def refill_hand(state: State, rules: Rules, seat: SeatState) -> Cards:
    """Draw back up while the stock lasts, and return what was drawn."""
    if state.stock_size == 0:
        return 0
    wanted = max(min(rules.hand_size - seat.hand_size, state.stock_size), 0)
    # How many are wanted is hard to predict, so the usual numbers are drawn without a branch.
    drawn = _if_drawn(state, 0, wanted) + _if_drawn(state, 1, wanted)
    if rarely(wanted > 2):
        for depth in range(2, wanted):
            drawn += _if_drawn(state, depth, wanted)
    state.stock_size -= wanted
    seat.hand += drawn
    seat.hand_size += wanted
    return drawn


@kernel
def _if_drawn(state: State, depth: int, wanted: int) -> Cards:
    """The card so deep in the stock, or nothing if the draw stops short of it."""
    rank = int(state.stock[max(state.stock_size - 1 - depth, 0)])
    return cards_of(rank, int(depth < wanted))


@kernel(inline=True)
def remove_cards(state: State, rules: Rules, rank: int, count: int) -> None:
    """Take cards from the seat whose turn it is: from the hand, and any more from those face up."""
    seat = state.seats[state.turn]
    if not seat.hand:
        seat.face_up -= cards_of(rank, count)
        return
    if rarely(rules.hand_with_face_up) and count > seat.hand_size:
        seat.face_up -= cards_of(rank, count - seat.hand_size)
        count = seat.hand_size
    seat.hand -= cards_of(rank, count)
    seat.hand_size -= count
    see_played(state, state.turn, rank, count)


@kernel(inline=True)
def add_to_pile(state: State, rules: Rules, rank: int, count: int) -> None:
    state.pile += cards_of(rank, count)
    state.pile_size += count
    state.top = rank
    streak_ranks = just(rank)
    if rarely(rules.see_through & just(rank)):
        if has(rules.mirror, rank) and state.counts_as != NO_RANK:
            _add_mirrors(state, rules, count)
            return
        streak_ranks |= state.streak_ranks if rules.four_through_transparent else 0
    else:
        state.to_follow = NO_RANK if rules.opens & just(rank) else rank
        state.allowed = rules.legal_on[state.to_follow]
    state.counts_as = rank
    state.streak_ranks = streak_ranks
    state.streaks = (state.streaks & streak_ranks) + cards_of(rank, count)


@kernel
def _add_mirrors(state: State, rules: Rules, count: int) -> None:
    """A bunch has no room for all that mirrors could add to a rank, so they stop at a burn."""
    if rules.four_burns != NO_FOURS:
        state.streaks += cards_of(state.counts_as, min(count, FOUR))


@kernel
def close_streaks(state: State, rules: Rules) -> None:
    """After a play that did not burn. Where a four must come in one play, it starts none."""
    if rarely(rules.four_burns == FOUR_IN_ONE_PLAY):
        state.streaks = state.streak_ranks = 0


@kernel
def burns_pile(state: State, rules: Rules, rank: int) -> bool:
    return (rules.burn & just(rank) | state.streaks & rules.burning_streaks) != 0


@kernel
def burn_pile(state: State) -> None:
    state.burnt += state.pile
    clear_pile(state)


@kernel(inline=True)
def take_pile(state: State, extra_rank: int, extra: int) -> None:
    """The seat whose turn it is takes the pile, with so many more cards of one rank."""
    _take_in_hand(state, state.pile + cards_of(extra_rank, extra), state.pile_size + extra)
    clear_pile(state)


@kernel(inline=True)
def take_face_up(state: State) -> None:
    seat = state.seats[state.turn]
    _take_in_hand(state, seat.face_up, size(seat.face_up))
    seat.face_up = 0


@kernel(inline=True)
def _take_in_hand(state: State, cards: Cards, number: int) -> None:
    seat = state.seats[state.turn]
    seat.hand += cards
    seat.hand_size += number
    see_taken(state, state.turn, cards)


@kernel
def clear_pile(state: State) -> None:
    state.pile = state.pile_size = state.streaks = state.streak_ranks = 0
    state.top = state.counts_as = state.to_follow = NO_RANK
    state.allowed = ALL_RANKS
