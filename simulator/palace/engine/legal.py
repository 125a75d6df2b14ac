"""What the seat that is asked may do."""

from simulator.core.engine.base_table import NO_ACTION
from simulator.core.jit import kernel, rarely
from simulator.core.notation.ranks import JOKER
from simulator.palace.model.actions import (
    CANNOT_PLAY,
    CHANCE,
    FLIP,
    PASS,
    PICK_UP,
    PLAY_CARDS,
    RANK_AND_COUNT,
    action_count,
    action_rank,
    pick_up_with,
    pick_up_with_several,
)
from simulator.palace.model.cards import (
    ALL_RANKS,
    NO_RANK,
    Cards,
    at_most,
    cards_of,
    count,
    has,
    just,
    less,
    lowest,
    one_of_each,
    rank_count,
    size,
)
from simulator.palace.model.rule_keys import CHANCE_IF_STUCK, NO_CHANCE, STAY, TAKE_RANK
from simulator.palace.model.rule_schema import Rules
from simulator.palace.model.state import (
    GIFT,
    NAME,
    PLAY,
    SWAP,
    VICTIM,
    SeatState,
    State,
    cards_held,
    open_cards,
)


@kernel(inline=True)
def barred_finish(state: State, rules: Rules, seat: SeatState, rank: int, number: int) -> bool:
    """Whether playing these cards would take a seat out on a rank that it may not go out on."""
    if not has(rules.no_finish_on, rank):
        return False
    return state.stock_size == 0 and cards_held(seat) == number


@kernel(inline=True)
def playable_cards(state: State, rules: Rules, seat: SeatState) -> Cards:
    """The most of each rank that a seat may play in its turn."""
    playable = open_cards(seat) & state.allowed
    if rarely(playable & rules.limited):
        return _within_limits(state, rules, seat, playable)
    return playable


@kernel(inline=True)
def _within_limits(state: State, rules: Rules, seat: SeatState, playable: Cards) -> Cards:
    if state.pile == 0 and playable & ~rules.no_lead:
        playable &= ~rules.no_lead
    rank = lowest(playable)
    if seat.hand == 0:
        playable = face_up_at_once(rules, playable)
    elif rules.hand_with_face_up and state.stock_size == 0 and seat.hand & ~just(rank) == 0:
        playable += face_up_at_once(rules, seat.face_up & just(rank))
    playable = in_one_play(rules, playable)
    if barred_finish(state, rules, seat, rank, count(playable, rank)):
        playable -= cards_of(rank, 1)
    return playable


@kernel
def in_one_play(rules: Rules, cards: Cards) -> Cards:
    return at_most(cards, rules.most_cards) if rarely(rules.most_cards) else cards


@kernel
def face_up_at_once(rules: Rules, face_up: Cards) -> Cards:
    """Of some face-up cards, the most of each rank that one play may hold."""
    return face_up if rules.face_up_sets else one_of_each(face_up)


@kernel
def may_pick_up(state: State, rules: Rules, seat: SeatState) -> bool:
    if rarely(rules.voluntary_pickup):
        return state.pile != 0
    return state.playable == 0 and state.pile != 0 and open_cards(seat) != 0


@kernel(inline=True)
def may_take_a_chance(state: State, rules: Rules) -> bool:
    if rules.chance_draw == NO_CHANCE or (rules.chance_draw == CHANCE_IF_STUCK and state.playable):
        return False
    return state.stock_size > 0 and not (rules.lead_lowest and state.moves == 0)


@kernel
def may_pass(state: State, rules: Rules) -> bool:
    """Whether the seat may give up a play that it has earned. A burn leaves no pile to pass on."""
    return not rules.again_must and state.plays_again and state.pile != 0


@kernel
def must_give_up_a_card(rules: Rules, seat: SeatState) -> bool:
    """Whether a face-up card would go with the pile."""
    return rules.failed_face_up != STAY and seat.hand == 0 and seat.face_up != 0


@kernel
def _plain_pick_up(rules: Rules, seat: SeatState) -> int:
    return pick_up_with(lowest(seat.face_up)) if must_give_up_a_card(rules, seat) else PICK_UP


@kernel(inline=True)
def _when_unable(state: State, rules: Rules, seat: SeatState) -> int:
    if open_cards(seat) == 0:
        return FLIP
    return PASS if state.pile == 0 or may_pass(state, rules) else _plain_pick_up(rules, seat)


@kernel(inline=True)
def forced_action(state: State, rules: Rules) -> int:
    """The only legal action where no card can be played, or NO_ACTION if the seat is asked."""
    if state.playable:
        return NO_ACTION
    if rarely(state.phase != PLAY):
        return _only_answer(state, rules)
    if rarely(rules.chance_or_pass) and (may_take_a_chance(state, rules) or may_pass(state, rules)):
        return NO_ACTION
    seat = state.seats[state.turn]
    if open_cards(seat) == 0:
        return NO_ACTION if may_pick_up(state, rules, seat) else FLIP
    if rarely(state.pile == 0):
        return PASS
    if rarely(must_give_up_a_card(rules, seat)):
        ways = size(seat.face_up) if rules.failed_face_up == TAKE_RANK else rank_count(seat.face_up)
        return NO_ACTION if ways > 1 else _plain_pick_up(rules, seat)
    return PICK_UP


@kernel
def _only_answer(state: State, rules: Rules) -> int:
    if state.phase == GIFT:
        return NO_RANK
    if state.phase == NAME and rank_count(rules.plain) == 1:
        return lowest(rules.plain)
    if state.phase == VICTIM and state.players_left - (state.seats[state.turn].place == 0) == 1:
        for seat in range(rules.players):
            if _may_be_victim(state, rules, seat):
                return seat
    return NO_ACTION


@kernel
def _may_be_victim(state: State, rules: Rules, seat: int) -> bool:
    return 0 <= seat < rules.players and seat != state.turn and state.seats[seat].place == 0


@kernel(inline=True)
def is_legal_play(state: State, action: int) -> bool:
    """Whether an answer plays cards that may be played. It is for a turn."""
    if rarely(action & ~RANK_AND_COUNT != PLAY_CARDS):
        return False
    return 1 <= action_count(action) <= count(state.playable, action_rank(action))


@kernel(inline=True)
def accepted_action(state: State, rules: Rules, action: int) -> int:
    """A policy's answer with its shorthand spelled out, or NO_ACTION if it is illegal."""
    if state.phase == PLAY:
        if is_legal_play(state, action):
            return action
        return _accepted_without_playing(state, rules, action)
    return action if _is_legal_answer(state, rules, action) else NO_ACTION


@kernel
def _is_legal_answer(state: State, rules: Rules, action: int) -> bool:
    if state.phase == SWAP:
        return _is_swap(rules, state.seats[state.asked], action)
    if state.phase == NAME:
        return _is_among(rules.plain, action)
    if state.phase == GIFT:
        return action == NO_RANK or _is_among(state.playable, action)
    if state.phase == VICTIM:
        return _may_be_victim(state, rules, action)
    return 0 <= action <= 1


@kernel
def _is_among(cards: Cards, rank: int) -> bool:
    return 0 <= rank <= JOKER and has(cards, rank)


@kernel(inline=True)
def _accepted_without_playing(state: State, rules: Rules, action: int) -> int:
    seat = state.seats[state.turn]
    rank, number = action_rank(action), max(action_count(action), 1)
    if action == CANNOT_PLAY and state.playable == 0:
        return _when_unable(state, rules, seat)
    if action == PICK_UP and may_pick_up(state, rules, seat):
        return _plain_pick_up(rules, seat)
    if action == pick_up_with_several(rank, number) and _is_among(seat.face_up, rank):
        most = count(seat.face_up, rank) if rules.failed_face_up == TAKE_RANK else 1
        legal = may_pick_up(state, rules, seat) and must_give_up_a_card(rules, seat)
        legal &= number <= most
    elif action == PASS and may_pass(state, rules):
        legal = True
    elif action == CHANCE:
        legal = may_take_a_chance(state, rules)
    else:
        legal = state.playable == 0 and action == _when_unable(state, rules, seat)
    return action if legal else NO_ACTION


@kernel
def _is_swap(rules: Rules, seat: SeatState, face_up: Cards) -> bool:
    if face_up == seat.face_up:
        return True
    if face_up & ~ALL_RANKS or size(face_up) != rules.face_up:
        return False
    return less(face_up, seat.hand + seat.face_up) == 0
