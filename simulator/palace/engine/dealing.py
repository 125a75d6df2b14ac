"""Palace's part in dealing hidden cards: which ranks each card of each hand may have."""

from simulator.core.contract.dealing import BaseDealing, DealingKit, add_option
from simulator.core.engine.base_view import MAX_SEATS
from simulator.core.engine.random_streams import below
from simulator.core.jit import Record, array, copy_record, each, kernel, lowest_bit
from simulator.core.notation.ranks import Rank
from simulator.palace.engine.evidence import accounts_for
from simulator.palace.engine.steps import Table
from simulator.palace.model.cards import (
    MAX_CARDS,
    RANK_BITS,
    Cards,
    RankSet,
    cards_of,
    count,
    one_of_each,
    only,
    ranks_of,
    size,
    without,
)
from simulator.palace.model.slots import either, fits, open_to
from simulator.palace.model.state import face_down_cards
from simulator.palace.view.table_queries import View, hand_size, known, unseen

_MOST_SLOTS = MAX_CARDS


class Hidden(Record):
    hands: list[Cards] = array(MAX_SEATS)  # whole, with the known cards
    face_down: list[Cards] = array(MAX_SEATS)  # only if they are the real ones


class Slot(Record):
    seat: int
    ranks: RankSet
    most: int  # no more cards than these can be left for it when its turn comes


class Dealing(BaseDealing):
    seat_view: View
    hidden: Hidden
    pool: Cards
    accounts: int  # of the first lead
    is_even: bool  # no card so far had to be passed over, to make all deals equally likely
    dealt: int
    length: int
    slots: list[Slot] = array(_MOST_SLOTS)  # those with the fewest cards to choose from first


def keep_evidence(table: Table, least: int) -> None:
    table.rules.keeps_evidence = max(table.rules.keeps_evidence, least)


@kernel
def sure_cards(view: View, seat: int) -> Cards:
    return known(view, seat) + (0 if seat == view.seat else view._evidence.seats[seat].kept)


@kernel
def certain_slots(view: View, accounts: int, seat: int) -> int:
    """What holds of a seat's hidden cards, whichever of these accounts is true."""
    if accounts == 0:
        return view._evidence.seats[seat].certain
    slots = view._opening.certain[lowest_bit(accounts)][seat]
    for account in each(accounts):
        slots = either(slots, view._opening.certain[account][seat])
    return slots


@kernel
def begin(dealing: Dealing) -> None:
    view, hidden = dealing.seat_view, dealing.hidden
    dealing.pool, dealing.accounts = unseen(view), accounts_for(view)
    dealing.dealt, dealing.length, dealing.is_even = 0, 0, True
    for seat in range(view.players):
        hidden.hands[seat], hidden.face_down[seat] = sure_cards(view, seat), 0
        dealing.pool -= hidden.hands[seat] - known(view, seat)
    for step in range(1, view.players):
        seat = (view.seat + step) % view.players
        slots = certain_slots(view, dealing.accounts, seat)
        for index in range(hand_size(view, seat) - size(hidden.hands[seat])):
            _add_slot(dealing, seat, only(ranks_of(dealing.pool), open_to(slots, index)))
    for index in range(dealing.length):
        slot = dealing.slots[index]
        for earlier in range(index):
            slot.most -= int(without(dealing.slots[earlier].ranks, slot.ranks) == 0)


@kernel
def _add_slot(dealing: Dealing, seat: int, ranks: RankSet) -> None:
    index, most = dealing.length, size(only(dealing.pool, ranks))
    while index and dealing.slots[index - 1].most > most:
        copy_record(dealing.slots[index], dealing.slots[index - 1])
        index -= 1
    slot = dealing.slots[index]
    slot.seat, slot.ranks, slot.most = seat, ranks, most
    dealing.length += 1


@kernel
def list_options(dealing: Dealing) -> bool:
    if dealing.dealt == dealing.length:
        return False
    slot = dealing.slots[dealing.dealt]
    cards = only(dealing.pool, slot.ranks)
    dealing.seat, dealing.options = slot.seat, 0
    for bit in each(one_of_each(cards)):
        add_option(dealing, bit // RANK_BITS, count(cards, bit // RANK_BITS))
    return True


@kernel
def give(dealing: Dealing, rank: Rank) -> None:
    """A deal that leaves a slot few cards to choose from would come up too often, so some go."""
    slot = dealing.slots[dealing.dealt]
    choice = size(only(dealing.pool, slot.ranks))
    if choice < slot.most and not dealing.is_read:
        dealing.is_even &= below(dealing.stream, slot.most) < choice
    dealing.hidden.hands[slot.seat] += cards_of(rank, 1)
    dealing.pool -= cards_of(rank, 1)
    dealing.dealt += 1


@kernel
def is_possible(dealing: Dealing) -> bool:
    view, accounts = dealing.seat_view, dealing.accounts
    for seat in range(view.players):
        cards = (
            dealing.hidden.hands[seat] - view._seats[seat].known - view._evidence.seats[seat].kept
        )
        for account in each(accounts):
            accounts &= ~(int(not fits(view._opening.certain[account][seat], cards)) << account)
    return dealing.is_even and (accounts != 0 or dealing.accounts == 0)


@kernel
def write_real(hidden: Hidden, table: Table) -> None:
    for index in range(table.rules.players):
        seat = table.state.seats[index]
        hidden.hands[index], hidden.face_down[index] = seat.hand, face_down_cards(seat)


@kernel
def yet_to_deal(dealing: Dealing, real: Hidden, rank: Rank) -> int:
    return count(real.hands[dealing.seat] - dealing.hidden.hands[dealing.seat], rank)


DEALING = DealingKit(
    Dealing, keep_evidence, begin, list_options, give, is_possible, write_real, yet_to_deal
)
