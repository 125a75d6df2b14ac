"""What a careful player works out before choosing: the next player's cards, and the odds."""

from typing import NamedTuple

from simulator import palace
from simulator.palace import View

HIGH = 10
"""Plain ranks from this one up are worth having. Those below it are low."""


class Rival(NamedTuple):
    """The next player, as far as you can tell."""

    known: int  # among the cards that they will play from
    hidden: int  # how many others they have to try
    unseen: int  # the cards that those could be
    cards_left: int


def read_rival(view: View) -> Rival:
    seat = palace.next_seat(view)
    held = palace.hand_size(view, seat)
    known = palace.known(view, seat) if held else palace.face_up(view, seat)
    hidden = held - palace.size(known) if held else (0 if known else 1)
    return Rival(known, hidden, palace.unseen(view), palace.cards_left(view, seat))


def chance_of_none(rival: Rival, ranks: int) -> float:
    """The chance that they have no card of these ranks to play."""
    if palace.only(rival.known, ranks):
        return 0.0
    pool, misses = palace.size(rival.unseen), palace.size(palace.without(rival.unseen, ranks))
    ways, all_ways = 1.0, 1.0
    for drawn in range(min(rival.hidden, misses + 1)):
        ways *= misses - drawn
        all_ways *= pool - drawn
    return ways / all_ways


def chance_of_four(rival: Rival, rank: int, on_pile: int) -> float:
    """Roughly, the chance that they can complete four of a kind on so many of a rank."""
    missing = 4 - on_pile - palace.count(rival.known, rank)
    if missing == 1 and rival.hidden:
        return min(rival.hidden * palace.count(rival.unseen, rank) / palace.size(rival.unseen), 1.0)
    return 1.0 if missing <= 0 else 0.0


def share_above(rival: Rival, replies: int, rank: int) -> float:
    """The share of their possible replies that are above a rank."""
    cards = palace.only(rival.known + (rival.unseen if rival.hidden else 0), replies)
    above = palace.only(cards, palace.from_rank(rank + 1))
    return palace.size(above) / palace.size(cards) if above else 0.0


def height(rank: int) -> float:
    """From 0 for a 2 to 1 for an ace."""
    return (rank - 2) * (1 / (palace.ACE - 2))


def low_cards(view: View, cards: int) -> int:
    return palace.without(cards, view.wilds | palace.from_rank(HIGH))
