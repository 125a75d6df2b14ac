"""What the reader sees of a hand of Palace, and of each rank that its next hidden card may have."""

from typing import Final, NamedTuple

from simulator.core.contract.network import (
    Inputs,
    ReadingKit,
    Trait,
    row,
    see,
    see_amount,
    see_difference,
    see_flag,
)
from simulator.core.engine.base_view import MAX_SEATS
from simulator.core.jit import clear_record, each, kernel
from simulator.core.notation.ranks import JOKER, RANKS, rank_name
from simulator.network.layers import Workspace
from simulator.palace.engine.dealing import Dealing, certain_slots, sure_cards
from simulator.palace.model.actions import PICK_UP, PLAY_CARDS, action_kind, action_rank
from simulator.palace.model.cards import (
    LOWEST_RANK,
    MAX_CARDS,
    NO_RANK,
    RANK_BITS,
    Cards,
    cards_of,
    count,
    has,
    lowest,
    one_of_each,
    only,
    size,
    without,
)
from simulator.palace.model.rule_keys import MAX_HAND_SIZE
from simulator.palace.model.slots import barred, open_to, strike_off
from simulator.palace.network.strengths import (
    STRENGTHS,
    bunch,
    see_cards,
    see_rank,
    strength,
    strengths_of,
)
from simulator.palace.view.table_queries import View, face_up, hand_size, last_action, unseen

_FEW = range(4)

HOLDER: Final = Inputs()
_PHASE = HOLDER.kinds("phase", range(10))
_PLAYERS = HOLDER.amount("players left", MAX_SEATS)
_SEATS_ON = HOLDER.amount("seats on", MAX_SEATS)
_STOCK = HOLDER.amount("stock", MAX_CARDS)
_POOL = HOLDER.amount("unseen", MAX_CARDS)
_HAND_SIZE = HOLDER.amount("hand size", 40)
_HIDDEN = HOLDER.amount("hidden", MAX_HAND_SIZE)
_LEFT = HOLDER.amount("still to deal", MAX_HAND_SIZE)
_PILE_SIZE = HOLDER.amount("pile size", 32)
_TO_FOLLOW = HOLDER.scale("to follow", STRENGTHS)
_LAST = HOLDER.scale("has just", STRENGTHS, ("failed to follow", "played"))
_DEALT = bunch(HOLDER, "dealt", 3)
_KNOWN = bunch(HOLDER, "known", 2)
_FACE_UP = bunch(HOLDER, "face up", 2)
_OLD = HOLDER.amount("cards that it has", MAX_HAND_SIZE, ("passed over", "swapped with"))
_SURPRISES = HOLDER.amount("surprises", 3, ("passed over", "swapped"))

OPTION: Final = Inputs()
_STRENGTH = OPTION.scale("card", STRENGTHS)
_SAME = OPTION.amount("same rank", 3, ("dealt", "known", "face up", "unseen", "on top"))
_BARRED = OPTION.amount("cards barred", MAX_HAND_SIZE, ("passed over", "swapped", "surely"))
_ROOM = OPTION.scale("cards free", _FEW, ("passed over", "swapped"))
_ABOVE = OPTION.difference("above", 8, ("the last played", "the lowest dealt", "the lowest known"))
_POWER = OPTION.flag("power", ("lower", "skip", "reverse", "again", "names", "gives", "no finish"))


class _Unlikely(NamedTuple):
    """A seat's likely clues, less the cards that were dealt to it so far."""

    dealt: Cards
    left: int
    passed_over: int
    swapped: int


@kernel
def _unlikely(dealing: Dealing) -> _Unlikely:
    view, seat = dealing.seat_view, dealing.seat
    clues, sure = view._evidence.seats[seat], sure_cards(view, seat)
    dealt, left = dealing.hidden.hands[seat] - sure, hand_size(view, seat) - size(sure)
    passed_over, swapped, cards = clues.passed_over, clues.swapped, dealt
    while cards:
        passed_over = strike_off(passed_over, lowest(cards), left)
        swapped = strike_off(swapped, lowest(cards), left)
        cards, left = cards - cards_of(lowest(cards), 1), left - 1
    return _Unlikely(dealt, left, passed_over, swapped)


@kernel
def _most_barred(slots: int) -> int:
    most = 0
    for rank in range(LOWEST_RANK, JOKER + 1):
        most = max(most, barred(slots, rank))
    return most


@kernel
def see_holder(dealing: Dealing, work: Workspace) -> None:
    view, seat, seen = dealing.seat_view, dealing.seat, work.position
    strengths, unlikely, last = strengths_of(view), _unlikely(dealing), last_action(view, seat)
    see(seen, _PHASE, view._phase)
    see_amount(seen, _PLAYERS, view.players_left - 2)
    see_amount(seen, _SEATS_ON, (seat - view.seat) * view.direction % view.players)
    see_amount(seen, _STOCK, view.stock_size)
    see_amount(seen, _POOL, size(dealing.pool))
    see_amount(seen, _HAND_SIZE, hand_size(view, seat))
    see_amount(seen, _HIDDEN, size(unlikely.dealt) + unlikely.left)
    see_amount(seen, _LEFT, unlikely.left)
    see_amount(seen, _PILE_SIZE, view.pile_size)
    see_rank(seen, _TO_FOLLOW, strengths, view.to_follow)
    see_rank(seen, row(_LAST, int(action_kind(last) != PICK_UP)), strengths, action_rank(last))
    see_cards(seen, _DEALT, strengths, unlikely.dealt, 3)
    see_cards(seen, _KNOWN, strengths, sure_cards(view, seat), 2)
    see_cards(seen, _FACE_UP, strengths, face_up(view, seat), 2)
    clues = view._evidence.seats[seat]
    for place, slots in enumerate((clues.passed_over, clues.swapped)):
        see_amount(seen, row(_OLD, place), _most_barred(slots))
        hidden = size(unlikely.dealt) + unlikely.left
        surprises = size(without(unlikely.dealt, open_to(slots, hidden - 1)))
        see_amount(seen, row(_SURPRISES, place), surprises)


@kernel
def see_options(dealing: Dealing, work: Workspace) -> None:
    view, seat, unlikely = dealing.seat_view, dealing.seat, _unlikely(dealing)
    strengths, sure, last = strengths_of(view), sure_cards(view, seat), last_action(view, seat)
    places = unlikely.dealt, sure, face_up(view, seat), dealing.pool, view.streaks
    played = action_rank(last) if action_kind(last) == PLAY_CARDS else NO_RANK
    marks = played, lowest(without(unlikely.dealt, view.wilds)), lowest(without(sure, view.wilds))
    asks = view.any_ranks | view.choose_orders
    powers = (
        view.lowers,
        view.skips,
        view.reverses,
        view.plays_again,
        asks,
        view.gifts,
        view.no_finish,
    )
    for index in range(dealing.options):
        seen, rank = work.described[index], int(dealing.cards[index])
        see_rank(seen, _STRENGTH, strengths, rank)
        for place, cards in enumerate(places):
            see_amount(seen, row(_SAME, place), count(cards, rank))
        for place, slots in enumerate((unlikely.passed_over, unlikely.swapped)):
            see_amount(seen, row(_BARRED, place), barred(slots, rank))
            see(seen, row(_ROOM, place), unlikely.left - barred(slots, rank))
        see_amount(seen, row(_BARRED, 2), barred(view._evidence.seats[seat].certain, rank))
        for place, mark in enumerate(marks):
            if mark != NO_RANK:
                above = strength(strengths, rank) - strength(strengths, mark)
                see_difference(seen, row(_ABOVE, place), above)
        for place, ranks in enumerate(powers):
            see_flag(seen, row(_POWER, place), has(ranks, rank))


@kernel
def forget_past(view: View) -> None:
    clear_record(view._evidence)
    view._opening.accounts = 0
    for seat in range(view.players):
        view._seats[seat].last_action = 0


_TRAITS = (
    Trait("hold a wild card", "hold no wild card"),
    Trait("can follow the pile as it lies", "cannot follow the pile as it lies"),
)


@kernel
def traits_of(dealing: Dealing, seat: int) -> int:
    view, hand = dealing.seat_view, dealing.hidden.hands[seat]
    return int(only(hand, view.wilds) != 0) | int(only(hand, view.allowed) != 0) << 1


@kernel
def _as_bits(cards: Cards) -> int:
    bits = 0
    for bit in each(one_of_each(cards)):
        bits |= 1 << bit // RANK_BITS
    return bits


@kernel
def dealt_to(dealing: Dealing, seat: int) -> int:
    return _as_bits(dealing.hidden.hands[seat] - sure_cards(dealing.seat_view, seat))


@kernel
def ruled_out(dealing: Dealing, seat: int) -> int:
    view = dealing.seat_view
    newest = hand_size(view, seat) - size(sure_cards(view, seat)) - 1
    slots = certain_slots(view, dealing.accounts, seat)
    return _as_bits(without(unseen(view), open_to(slots, newest))) if newest >= 0 else 0


READING = ReadingKit(
    see_holder=see_holder,
    see_options=see_options,
    holder_inputs=HOLDER,
    option_inputs=OPTION,
    most_options=len(RANKS),
    forget_past=forget_past,
    traits=_TRAITS,
    traits_of=traits_of,
    dealt_to=dealt_to,
    ruled_out=ruled_out,
    card_name=rank_name,
)
