"""Which cards lie face up. A swap policy returns those cards."""

import math

from simulator import Param, Params, palace
from simulator.palace import View


def best_cards(cards: int, favoured: int, number: int) -> int:
    """The highest cards of the favoured ranks, and then as many of the highest others as needed."""
    chosen = palace.highest_cards(palace.only(cards, favoured), number)
    others = palace.without(cards, favoured)
    return chosen + palace.highest_cards(others, number - palace.size(chosen))


@palace.policy("swap")
def none(view: View, params: Params) -> int:
    """Leave the cards as they were dealt."""
    return view.face_up


@palace.policy("swap")
def high(view: View, params: Params) -> int:
    """Put the best cards face up: wild ones first, and then the highest."""
    return best_cards(view.hand + view.face_up, view.wilds, view.table_size)


@palace.policy("swap")
def keep_wilds(view: View, params: Params) -> int:
    """Keep wild cards in hand, and put the highest of the others face up."""
    return best_cards(view.hand + view.face_up, ~view.wilds, view.table_size)


@palace.policy("swap")
def pairs(view: View, params: Params) -> int:
    """Put the largest set of equal ranks face up, to go in one play, and the best cards with it."""
    cards = view.hand + view.face_up
    plain = palace.without(cards, view.wilds)
    best_rank, most = palace.NO_RANK, 0
    for rank in range(2, palace.JOKER + 1):
        if palace.count(plain, rank) >= max(most, 2):
            best_rank, most = rank, palace.count(plain, rank)
    together = min(most, view.table_size)
    chosen = palace.cards_of(best_rank, together)
    return chosen + best_cards(cards - chosen, view.wilds, view.table_size - together)


@palace.policy("swap")
def random(view: View, params: Params) -> int:
    """Any choice of face-up ranks, each as likely as the next."""
    return palace.legal_action(view, palace.random_below(view, palace.legal_count(view)))


@palace.policy(
    "swap",
    wild_as=Param(15.5, low=0.0, high=30.0, doc="the rank that a wild card counts as"),
    burn_as=Param(16.5, low=0.0, high=30.0, doc="the rank that a wild card that burns counts as"),
    pair=Param(3.0, low=-15.0, high=15.0, doc="the ranks that a card gains for each equal one"),
)
def expert(view: View, params: Params) -> int:
    """Put your best cards face up: those that burn, then other wild ones, then the highest.

    Count a card a little higher if it has an equal, since they leave the table in one play.
    """
    cards, chosen = view.hand + view.face_up, 0
    while palace.size(chosen) < view.table_size:
        room = view.table_size - palace.size(chosen)
        rank = _best_for_table(view, params, cards - chosen, room)
        chosen += palace.cards_of(rank, min(palace.count(cards - chosen, rank), room))
    return chosen


def _best_for_table(view: View, params: Params, cards: int, room: int) -> int:
    best, most = palace.NO_RANK, -math.inf
    while cards:
        rank = palace.lowest(cards)
        if palace.has(view.wilds, rank):
            worth = params.burn_as if palace.has(view.burns, rank) else params.wild_as
        else:
            worth = rank + params.pair * (min(palace.count(cards, rank), room) - 1)
        if worth > most:
            best, most = rank, worth
        cards = palace.without(cards, palace.just(rank))
    return best
