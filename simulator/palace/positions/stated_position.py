"""A stated position of Palace: its gaps, how they are dealt at random, and how it is described."""

from simulator.core.contract.events import BACK
from simulator.core.contract.positions import BasePosition
from simulator.core.contract.words import spaced
from simulator.core.engine.base_view import MAX_SEATS
from simulator.core.engine.random_streams import Stream, below
from simulator.core.jit.kernel import kernel
from simulator.core.jit.records import Record, Rows, array
from simulator.core.notation.messages import counted
from simulator.core.notation.ranks import rank_name
from simulator.palace.model.cards import Cards, cards_of, count, lowest, names, size, without
from simulator.palace.model.state import PLAY, SWAP
from simulator.palace.view.record import View
from simulator.palace.view.table_queries import goes_lower, unseen


class Gaps(Record):
    """Numbers of cards. The view's `pile_size` counts those of the pile already."""

    face_up: list[int] = array(MAX_SEATS)
    pile: int
    burnt: int
    unsplit: bool  # nobody said which of the seat's cards were dealt face up


class Position(BasePosition):
    """One that was stated is seen from seat 0."""

    seat_view: View
    gaps: Gaps


@kernel
def fill_gaps(position: Position, stream: Stream) -> None:
    view, gaps = position.seat_view, position.gaps
    pool = unseen(view)
    unburning = without(pool, view.burns | view.gifts)
    drawn = _random_cards(unburning if size(unburning) >= gaps.pile else pool, gaps.pile, stream)
    view.pile += drawn
    pool -= drawn
    for seat in range(view.players):
        drawn = _random_cards(pool, gaps.face_up[seat], stream)
        view._seats[seat].face_up += drawn
        pool -= drawn
    view.burnt += _random_cards(pool, gaps.burnt, stream)
    if gaps.unsplit:
        cards = view.hand + view.face_up
        view._seats[0].face_up = _random_cards(cards, view.table_size, stream)
        view.hand = cards - view._seats[0].face_up
    view.face_up = view._seats[0].face_up
    if view._phase == SWAP:
        for _ in range(below(stream, view.players)):
            _move_on_one_seat(view)


@kernel
def _random_cards(pool: Cards, number: int, stream: Stream) -> Cards:
    """So many of the cards, each choice of them as likely as the next."""
    chosen, left = 0, size(pool)
    while number:
        card = cards_of(lowest(pool), 1)
        taken = below(stream, left) < number
        chosen += card * taken
        number -= taken
        pool, left = pool - card, left - 1
    return chosen


@kernel
def _move_on_one_seat(view: View) -> None:
    """Before the swap, seats differ in their face-up cards alone."""
    carried = view._seats[view.players - 1].face_up
    for seat in range(view.players):
        view._seats[seat].face_up, carried = carried, view._seats[seat].face_up
    view.seat += 1


def describe(position: Position) -> list[str]:
    view, gaps = position.seat_view, position.gaps
    if gaps.unsplit:
        return [f"You were dealt {_shown(view.hand + view.face_up)}."]
    lines = []
    for seat in range(view.players if view._phase != SWAP else 1):
        shown = view._seats[seat]
        known = shown.known if seat else view.hand if shown.hand_size else 0
        lines.append(
            f"{f'Opponent {seat} has' if seat else 'You have'} "
            f"{_shown(known, shown.hand_size - len(names(int(known))))} in hand, "
            f"{_shown(shown.face_up, gaps.face_up[seat])} face up "
            f"and {counted(shown.face_down_size, 'card')} face down."
        )
    if view._phase != SWAP:
        pile = "is empty"
        if view.pile_size:
            top = f", with {rank_name(view.top)} on top" if view.top else ""
            pile = f"has {counted(view.pile_size, 'card')}{top}{_said(view)}"
        lines.append(f"The pile {pile}. The stock has {counted(view.stock_size, 'card')}.")
    if view.offer_count:
        when = f"out of turn, after opponent {view._to_turn}" if view.out_of_turn else "at once"
        lines.append(f"You may add {_shown(cards_of(view.offer_rank, view.offer_count))} {when}.")
    return lines


def _said(view: View) -> str:
    """What the player of the card to follow said, if the cards alone do not tell."""
    if view._phase != PLAY or not view.to_follow:
        return ""
    if count(view.choose_orders, view.to_follow) and goes_lower(view):
        return f", and play goes lower from the {rank_name(view.to_follow)}"
    is_named = count(view.any_ranks, view.counts_as)
    return f", named as {rank_name(view.to_follow)}" if is_named else ""


def _shown(cards: int, unknown: int = 0) -> str:
    return spaced([*names(int(cards)), *BACK * int(unknown)])


def views(positions: Rows) -> Rows:
    """With the face-up cards that were not stated in the place of NO_RANK, so that they count."""
    found: Rows = positions["seat_view"].copy()
    found["_seats"]["face_up"] += positions["gaps"]["face_up"]
    return found
