"""What another seat may hold, and the chance that it has none of some ranks."""

from typing import Final, NamedTuple

from simulator.core.jit import kernel
from simulator.palace.model.cards import Cards, RankSet, only, size, without
from simulator.palace.model.slots import open_to
from simulator.palace.model.state import beside
from simulator.palace.view.table_queries import View, cards_left, face_up, hand_size, known

ODDS: Final = 16
"""Chances are whole numbers from 0, for never, to this, for surely."""
CHANCES: Final = range(ODDS + 1)
_MOST_HIDDEN = 6  # more cards hardly change the odds


class Rival(NamedTuple):
    seat: int
    known: Cards  # among the cards that they will play from
    hidden: int  # how many others they have to try
    unseen: Cards  # the cards that those could be
    old: int  # so many of those were held when the play told of them
    old_unseen: Cards  # and could be only these


@kernel
def seat_after(view: View, seat: int, direction: int) -> int:
    """The nearest that is still in."""
    seat = beside(seat, direction, view.players)
    while cards_left(view, seat) == 0:
        seat = beside(seat, direction, view.players)
    return seat


@kernel
def read_rival(view: View, seat: int, unseen: Cards, slots: int) -> Rival:
    held = hand_size(view, seat)
    shown = known(view, seat) if held else face_up(view, seat)
    hidden = held - size(shown) if held else int(shown == 0)
    old, old_unseen = 0, 0
    for slot in range(min(hidden, _MOST_HIDDEN) if held and slots else 0):
        cards = only(unseen, open_to(slots, slot))
        if cards != unseen and size(cards) > slot:
            old, old_unseen = slot + 1, cards
    return Rival(seat, shown, hidden, unseen if hidden else 0, old, old_unseen)


@kernel
def in_sixteenths(cards: Cards, ranks: RankSet) -> int:
    """The share of some cards that have these ranks. Only none gives 0, and only all ODDS."""
    some = size(only(cards, ranks))
    return 1 + some * (ODDS - 1) // size(cards) if some else 0


@kernel(inline=True)
def chance_of_none(rival: Rival, ranks: RankSet) -> int:
    """That they have no card of these ranks to play. Only what is sure gives 0 or ODDS."""
    if only(rival.known, ranks):
        return 0
    if rival.hidden == 0:
        return ODDS
    ways, out_of = 1, 1
    for drawn in range(rival.old):
        ways *= max(size(without(rival.old_unseen, ranks)) - drawn, 0)
        out_of *= size(rival.old_unseen) - drawn
    misses, cards = size(without(rival.unseen, ranks)), size(rival.unseen)
    for drawn in range(rival.old, min(rival.hidden, _MOST_HIDDEN)):
        ways, out_of = ways * max(misses - drawn, 0), out_of * max(cards - drawn, 1)
    return 1 + ways * (ODDS - 1) // out_of if ways else 0
