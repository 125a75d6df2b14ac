"""The expert's takes: what each would leave you with, against what waiting would."""

from simulator import Param, Params, rummy
from simulator.rummy import View

USUAL_CARD = 7.5
"""What a card counts on average under the standard rules, in which the parameters are given."""


def scale(view: View) -> float:
    """How much more a card counts under these rules."""
    clubs = rummy.of_suit(rummy.CLUBS)
    return max(rummy.points(view, clubs), 1) / rummy.size(clubs) / USUAL_CARD


def prospects(view: View, params: Params, depth: int, unseen: int) -> float:
    """The worth of the hand after a take, in points."""
    take = rummy.try_take(view, depth)
    urgency = 1 / max(rummy.shortest_opposing_hand(view), 1)
    outs = rummy.size(rummy.only(rummy.completing(view, take.hand), unseen))
    extras = params.card * take.hand_size + params.outs * outs
    extras += params.going_out * (take.hand_size <= 1)
    deadwood = params.hope - params.risk * urgency
    worth: float = take.points + deadwood * take.deadwood + extras * scale(view)
    return worth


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


def worth_of_stock(view: View, params: Params, unseen: int) -> float:
    waiting = params.wait / (view.players - 1) if pile_will_keep(view, params) else 0.0
    worth: float = prospects(view, params, 0, unseen) + (params.stock + waiting) * scale(view)
    return worth


@rummy.policy(
    "draw",
    hope=Param(0.85, low=-0.5, high=2.0, doc="the worth of a point of deadwood, given time"),
    risk=Param(2.2, low=0.0, high=5.0, doc="what it costs against an opposing hand of one"),
    card=Param(2.8, low=-6.0, high=12.0, doc="the worth of each card left in hand"),
    outs=Param(2.0, low=-2.0, high=8.0, doc="the worth of each unseen card that would make a meld"),
    going_out=Param(14.0, low=-30.0, high=60.0, doc="the worth of going out"),
    stock=Param(8.0, low=-30.0, high=40.0, doc="the worth of a draw from the stock"),
    wait=Param(22.0, low=-10.0, high=100.0, doc="the worth of leaving a safe take for later"),
    wait_above=Param(4, low=0, high=14, doc="the opposing hand size at which to wait no longer"),
)
def expert(view: View, params: Params) -> int:
    """Take for the cards as much as for the meld, and don't hurry.

    - While opponents hold many cards, extra cards are an asset, so go deep.
    - Against a short hand they are a debt: take only what pays at once.
    - Leave a small take that only you can make. It will still be there, with more cards on it.
    """
    unseen = rummy.unseen(view)
    best, most = 0, worth_of_stock(view, params, unseen)
    for depth in range(1, (view.pile_size if view.free_top else view.deepest_take) + 1):
        if rummy.can_take(view, depth):
            worth = prospects(view, params, depth, unseen)
            if worth > most:
                best, most = depth, worth
    return rummy.take(best)
