"""Notes what play tells of the cards that are hidden in each hand.

A pick-up that the rules allow only to a player who is stuck shows that no hidden card could be
played. The rules are not spelled out again here: the engine is asked whether the action would have
been legal with each rank in hand.
"""

from simulator.core.contract.dealing import ALL_EVIDENCE, CLUES
from simulator.core.engine.base_table import NO_ACTION
from simulator.core.engine.base_view import MAX_SEATS
from simulator.core.engine.random_streams import scramble
from simulator.core.jit import clear_record, each, kernel
from simulator.core.notation.ranks import JOKER, Rank
from simulator.palace.engine.deal import (
    NO_CLAIM,
    claim_face_up,
    claim_in_hand,
    claim_to_start,
    resume_play,
)
from simulator.palace.engine.legal import accepted_action
from simulator.palace.model.actions import (
    PICK_UP,
    PLAY_CARDS,
    action_count,
    action_kind,
    action_rank,
)
from simulator.palace.model.cards import (
    ALL_RANKS,
    BACK_RANK,
    LOWEST_RANK,
    NO_RANK,
    Cards,
    RankSet,
    cards_of,
    count,
    from_rank,
    has,
    just,
    lowest,
    only,
    size,
    without,
)
from simulator.palace.model.rule_keys import ANY_MATCH, START_FIRST_SEAT, START_TABLE
from simulator.palace.model.rule_schema import Rules
from simulator.palace.model.slots import bar, barred, open_to, strike_off
from simulator.palace.model.state import COMPLETE, GIFT, MATCH, PLAY, SWAP, SeatState, State
from simulator.palace.view.table_queries import Evidence, Opening, View

_HALF_WORD = 32
_EVERY_ACCOUNT = (1 << JOKER + 1) - 1 & ~(1 << BACK_RANK)


@kernel
def note_deal(view: View, state: State, rules: Rules) -> None:
    clear_record(view._evidence)
    view._opening.accounts = 0
    if rules.keeps_evidence == ALL_EVIDENCE:
        clear_record(view._opening)
    for seat in range(rules.players):
        view._opening.dealt_face_up[seat] = state.seats[seat].face_up
    if state.phase != SWAP:
        note_start(view, state, rules)


@kernel
def note_start(view: View, state: State, rules: Rules) -> None:
    """Once the swaps are made, and the lead is given."""
    for index in range(rules.players if rules.swap else 0):
        seat = state.seats[index]
        better = _better_than_any(rules, seat.face_up)
        view._evidence.seats[index].swapped = bar(0, better, seat.hand_size - size(seat.seen))
    if rules.keeps_evidence == CLUES or rules.start in (START_FIRST_SEAT, START_TABLE):
        return
    opening = view._opening
    opening.accounts, opening.leader = _EVERY_ACCOUNT, state.turn
    opening.leading_claims[NO_RANK] = claim_face_up(rules, opening.dealt_face_up[state.turn])
    for rank in range(LOWEST_RANK, JOKER + 1):
        opening.leading_claims[rank] = claim_in_hand(rules, cards_of(rank, 1))
    for index in range(rules.players):
        seat = state.seats[index]
        opening.claims[index] = claim_to_start(rules, seat, opening.dealt_face_up[index])
        for account in each(opening.accounts):
            if not _open_account(opening, rules, account, seat, index):
                opening.accounts &= ~(1 << account)


@kernel
def _better_than_any(rules: Rules, face_up: Cards) -> RankSet:
    """The ranks that a sensible player would have put in the place of one of these."""
    plain = without(face_up, rules.wild)
    return from_rank(lowest(plain) + 1) | rules.wild if plain else 0


@kernel
def _open_account(
    opening: Opening, rules: Rules, account: int, seat: SeatState, index: int
) -> bool:
    """Write what a seat's hidden cards must be by an account. Returns whether they can be."""
    claim, hidden = int(opening.leading_claims[account]), seat.hand_size - size(seat.seen)
    if index == opening.leader:
        is_hidden = account != NO_RANK and not has(seat.seen, account)
        opening.certain[account][index] = bar(0, without(ALL_RANKS, just(account)), int(is_hidden))
        return claim < NO_CLAIM and hidden >= int(is_hidden)
    least, too_low = claim + int(index < opening.leader), 0  # A tie goes to the lowest seat.
    for rank in range(LOWEST_RANK, JOKER + 1):
        too_low |= just(rank) if opening.leading_claims[rank] < least else 0
    opening.certain[account][index] = bar(0, too_low, hidden)
    is_beaten = claim_face_up(rules, opening.dealt_face_up[index]) < least
    return not (is_beaten or only(seat.seen, too_low))


@kernel
def note_action(view: View, state: State, rules: Rules, action: int) -> None:
    """Just before it is taken."""
    index, seat = state.asked, state.seats[state.asked]
    clues, (rank, number) = view._evidence.seats[index], cards_played(state, action)
    hidden = seat.hand_size - size(seat.seen + clues.kept)
    if state.phase == MATCH:  # These are the newest cards, of which nothing was known.
        clues.kept += cards_of(rank, min(number, count(seat.seen, rank)))
        return
    if state.phase == PLAY and action_kind(action) == PICK_UP:
        _note_repeat(view._evidence, state)
    unknown = max(min(number, seat.hand_size) - count(seat.seen, rank), 0)
    shown, kept = seat.seen + clues.kept, min(unknown, count(clues.kept, rank))
    clues.kept -= cards_of(rank, kept)
    for _ in range(unknown - kept):
        _note_shown(view, index, rank, hidden)
        shown, hidden = shown + cards_of(rank, 1), hidden - 1
    if hidden and state.phase == PLAY:
        clues.passed_over = bar(clues.passed_over, _cheaper(state, rules, rank), hidden)
        if not number or rules.no_lead or (rules.lead_lowest and state.moves == 0):
            _note_lacking(view, index, ruled_out_by(state, rules, action, shown, hidden), hidden)
    elif number and state.phase == COMPLETE and rules.out_of_turn == ANY_MATCH:
        _note_lacking(view, index, just(rank) if number != rules.most_cards else 0, hidden)


@kernel
def _note_repeat(evidence: Evidence, state: State) -> None:
    """Every circle of play has a pick-up. The hash is of what all can see."""
    seat, is_repeat = state.seats[state.asked], False
    mixed = scramble(scramble(state.pile + state.asked) ^ seat.seen ^ seat.hand_size)
    mixed = scramble(mixed ^ state.burnt ^ state.stock_size) >> _HALF_WORD
    for earlier in evidence.recent:
        is_repeat |= earlier == mixed
    evidence.recent[evidence.pick_ups % len(evidence.recent)] = mixed
    evidence.pick_ups, evidence.is_circling = evidence.pick_ups + 1, is_repeat
    evidence.repeats = evidence.repeats + 1 if is_repeat else max(evidence.repeats - 1, 0)


@kernel
def cards_played(state: State, action: int) -> tuple[Rank, int]:
    if state.phase == PLAY and action_kind(action) == PLAY_CARDS:
        return action_rank(action), action_count(action)
    if state.phase in (MATCH, COMPLETE) and action:
        return state.offer_rank, state.offer_count
    return (action, 1) if state.phase == GIFT and action != NO_RANK else (NO_RANK, 0)


@kernel
def _cheaper(state: State, rules: Rules, rank: Rank) -> RankSet:
    """The ranks that a sensible player would have played before this one, or with it."""
    if rank == NO_RANK:
        return state.allowed
    plain = without(state.allowed, rules.wild)
    return plain if has(rules.wild, rank) else without(plain, from_rank(rank + 1))


@kernel
def ruled_out_by(state: State, rules: Rules, action: int, shown: Cards, hidden: int) -> RankSet:
    """The ranks with which, as one of its hidden cards, the seat could not have done this."""
    seat = state.seats[state.asked]
    hand, playable, found = seat.hand, state.playable, 0
    for rank in range(LOWEST_RANK, JOKER + 1):
        seat.hand = shown + cards_of(rank, 1) + cards_of(BACK_RANK, min(hidden - 1, 1))
        resume_play(state, rules)
        found |= just(rank) if accepted_action(state, rules, action) == NO_ACTION else 0
    seat.hand, state.playable = hand, playable
    return found


@kernel
def _note_shown(view: View, index: int, rank: Rank, hidden: int) -> None:
    clues, opening = view._evidence.seats[index], view._opening
    clues.certain = strike_off(clues.certain, rank, hidden)
    clues.passed_over = strike_off(clues.passed_over, rank, hidden)
    clues.swapped = strike_off(clues.swapped, rank, hidden)
    for account in each(opening.accounts):
        slots = opening.certain[account][index]
        opening.accounts &= ~(int(barred(slots, rank) >= hidden) << account)
        opening.certain[account][index] = strike_off(slots, rank, hidden)


@kernel
def _note_lacking(view: View, index: int, ranks: RankSet, hidden: int) -> None:
    clues, opening = view._evidence.seats[index], view._opening
    clues.certain = bar(clues.certain, ranks, hidden)
    for account in each(opening.accounts if ranks and hidden else 0):
        slots = opening.certain[account][index] = bar(
            opening.certain[account][index], ranks, hidden
        )
        opening.accounts &= ~(int(only(view._deck, open_to(slots, 0)) == 0) << account)


@kernel
def keep_own_claim(opening: Opening, seat: int) -> None:
    for index in range(MAX_SEATS):
        if index != seat:
            opening.claims[index] = 0


@kernel
def accounts_for(view: View) -> int:
    """Those of the lead's accounts that agree with the cards that this seat itself held."""
    opening, own = view._opening, int(view._opening.claims[view.seat])
    found = opening.accounts
    for account in each(found if own else 0):
        claim = int(opening.leading_claims[account])
        is_beaten = own < claim + int(view.seat < opening.leader)
        found &= ~(int(claim != own if view.seat == opening.leader else is_beaten) << account)
    return found
