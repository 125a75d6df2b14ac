"""The legal actions of any decision, one by one, from a view alone."""

from simulator.core.engine.base_table import NO_ACTION
from simulator.core.jit import kernel
from simulator.palace.model.actions import CHANCE, FLIP, PASS, PICK_UP, pick_up_with_several, play
from simulator.palace.model.cards import (
    NO_RANK,
    ONE_OF_EACH,
    Cards,
    cards_of,
    count,
    from_rank,
    lowest,
    lowest_cards,
    one_of_each,
    rank_count,
    size,
    without,
)
from simulator.palace.model.rule_keys import STAY, TAKE_RANK
from simulator.palace.model.state import GIFT, NAME, PLAY, SWAP, VICTIM
from simulator.palace.view.table_queries import View, cards_left


@kernel
def legal_count(view: View) -> int:
    """How many legal actions this decision has."""
    if view._phase == PLAY:
        others = int(_blind_action(view) != NO_ACTION) + int(_may_pass(view))
        return size(view.playable) + size(_pick_ups(view)) + others
    if view._phase == SWAP:
        cards = view.hand + view.face_up
        swap, swaps = lowest_cards(cards, view.table_size), 0
        while swap:
            swap, swaps = next_swap(cards, swap), swaps + 1
        return swaps
    if view._phase == NAME:
        return rank_count(view.plain_ranks)
    if view._phase == VICTIM:
        return view.players_left - int(cards_left(view, view.seat) > 0)
    return size(view.playable) + 1 if view._phase == GIFT else 2


@kernel
def legal_action(view: View, index: int) -> int:
    """One of the legal actions of this decision, counting from 0."""
    action = NO_ACTION
    if index >= 0:
        if view._phase == PLAY:
            action = _turn_action(view, index)
        elif view._phase == SWAP:
            action = _swap_action(view, index)
        elif index < legal_count(view):
            action = _answer(view, index)
    if action == NO_ACTION:
        raise IndexError("there is no such action: they run from 0 to legal_count(view) - 1")
    return action


@kernel
def _answer(view: View, index: int) -> int:
    if view._phase == NAME:
        return _nth_card(one_of_each(view.plain_ranks), index)[0]
    if view._phase == GIFT:
        return _nth_card(view.playable, index)[0] if index < size(view.playable) else NO_RANK
    if view._phase == VICTIM:
        seat = -1
        while index >= 0:
            seat += 1
            index -= int(seat != view.seat and cards_left(view, seat) > 0)
        return seat
    return index


@kernel
def next_swap(cards: Cards, swap: Cards) -> Cards:
    """The next choice of as many of the cards, or 0. The first is that of the lowest ones."""
    rank = lowest((cards - swap) & from_rank(lowest(swap) + 1))
    if rank == 0:
        return 0
    below = without(swap, from_rank(rank))
    return swap - below + cards_of(rank, 1) + lowest_cards(cards, size(below) - 1)


@kernel
def _swap_action(view: View, index: int) -> int:
    cards = view.hand + view.face_up
    swap = lowest_cards(cards, view.table_size)
    while index and swap:
        swap, index = next_swap(cards, swap), index - 1
    return swap if swap else NO_ACTION


@kernel
def _turn_action(view: View, index: int) -> int:
    if index < size(view.playable):
        rank, number = _nth_card(view.playable, index)
        return play(rank, number)
    index -= size(view.playable)
    pick_ups = _pick_ups(view)
    if index < size(pick_ups):
        rank, number = _nth_card(pick_ups, index)
        return pick_up_with_several(rank, number) if _gives_up_a_card(view) else PICK_UP
    index -= size(pick_ups)
    blind = _blind_action(view)
    if blind != NO_ACTION and index == 0:
        return blind
    return PASS if index == int(blind != NO_ACTION) and _may_pass(view) else NO_ACTION


@kernel
def _nth_card(cards: Cards, index: int) -> tuple[int, int]:
    """Counting from the lowest card: its rank, and which of that rank it is, from 1."""
    rank = lowest(cards)
    while index >= count(cards, rank):
        index -= count(cards, rank)
        rank = lowest(cards & from_rank(rank + 1))
    return rank, index + 1


@kernel
def _gives_up_a_card(view: View) -> bool:
    on_face_up = view._seats[view.seat].hand_size == 0 and view.face_up != 0
    return view._failed_face_up != STAY and on_face_up


@kernel
def _pick_ups(view: View) -> Cards:
    """One card for each way to pick up."""
    if not view.can_pick_up:
        return 0
    if _gives_up_a_card(view):
        return view.face_up if view._failed_face_up == TAKE_RANK else one_of_each(view.face_up)
    return cards_of(lowest(ONE_OF_EACH), 1)


@kernel
def _blind_action(view: View) -> int:
    """The flip or the chance, if one is legal; both never are."""
    if view.hand == 0:
        return FLIP
    return CHANCE if view.can_take_chance else NO_ACTION


@kernel
def _may_pass(view: View) -> bool:
    return view.can_pass or (view.hand != 0 and view.playable == 0 and view.pile == 0)
