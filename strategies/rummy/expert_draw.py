"""The expert's takes: what each would leave you with, against what waiting would."""

from simulator import Param, Params, rummy
from simulator.rummy import View

USUAL_CARD = 7.5
"""What a card counts on average under the standard rules, in which the parameters are given."""


def scale(view: View) -> float:
    """How much more a card counts under these rules."""
    clubs = rummy.of_suit(rummy.CLUBS)
    return max(rummy.points(view, clubs), 1) / rummy.size(clubs) / USUAL_CARD


def prospects(view: View, params: Params, cards: int, unseen: int, unit: float) -> float:
    """The worth of a hand in points. A card that fits two melds is counted as making both."""
    melded = rummy.playable_from(view, cards)
    left = rummy.without(cards, melded)
    outs = rummy.size(rummy.only(rummy.completing(view, left), unseen))
    extras: float = params.card * rummy.size(left) + params.outs * outs
    extras += params.going_out * (rummy.size(left) <= 1)
    deadwood: float = params.hope - params.risk / max(rummy.shortest_opposing_hand(view), 1)
    deadwood -= params.late / (1 + view.stock_size / view.players)
    return rummy.points(view, melded) + deadwood * rummy.points(view, left) + extras * unit


def pile_will_keep(view: View, params: Params) -> bool:
    """Whether there is time, and no opponent is known to be able to take from the pile."""
    if rummy.shortest_opposing_hand(view) <= params.wait_above or view.stock_size <= view.players:
        return False
    pile = rummy.pile_cards(view)
    for seat in range(view.players):
        pool = pile | rummy.known(view, seat)
        if rummy.is_opponent(view, seat) and rummy.only(pile, rummy.playable_from(view, pool)):
            return False
    return True


def worth_of_stock(view: View, params: Params) -> float:
    if view.stock_size == 0:
        return float(params.passing)
    waiting: float = params.wait / (view.players - 1) if pile_will_keep(view, params) else 0.0
    return float(params.stock) + waiting


@rummy.policy(
    "draw",
    hope=Param(0.85, low=-0.5, high=2.0, doc="the worth of a point of deadwood, given time"),
    risk=Param(2.2, low=0.0, high=5.0, doc="what it costs against an opposing hand of one"),
    late=Param(0.5, low=-1.0, high=5.0, doc="what it costs once the stock is gone"),
    card=Param(2.8, low=-6.0, high=12.0, doc="the worth of each card left in hand"),
    outs=Param(2.0, low=-2.0, high=8.0, doc="the worth of each unseen card that would make a meld"),
    going_out=Param(14.0, low=-30.0, high=60.0, doc="the worth of going out"),
    stock=Param(8.0, low=-30.0, high=40.0, doc="the worth of a draw from the stock"),
    passing=Param(0.0, low=-40.0, high=40.0, doc="the worth of ending a hand that has no stock"),
    wait=Param(22.0, low=-10.0, high=100.0, doc="the worth of leaving a safe take for later"),
    wait_above=Param(4, low=0, high=14, doc="the opposing hand size at which to wait no longer"),
)
def expert(view: View, params: Params) -> int:
    """Take for the cards as much as for the meld, and don't hurry.

    - While opponents hold many cards, extra cards are an asset, so go deep.
    - Against a short hand they are a debt: take only what pays at once.
    - Leave a small take that only you can make. It will still be there, with more cards on it.
    """
    unseen, unit = rummy.unseen(view), scale(view)
    best = 0
    most = prospects(view, params, view.hand, unseen, unit) + worth_of_stock(view, params) * unit
    for depth in range(1, (view.pile_size if view.free_top else view.deepest_take) + 1):
        if rummy.can_take(view, depth):
            worth = prospects(view, params, view.hand | rummy.take_cards(view, depth), unseen, unit)
            if worth > most:
                best, most = depth, worth
    return rummy.take(best)
