"""The expert's takes: what each would leave you with, against what waiting would."""

from simulator import Param, Params, rummy
from simulator.rummy import View
from strategies.rummy.reading import USUAL_CARD, crowding, mean_card, urgency


def prospects(view: View, cards: int, deadwood: float, going_out: float) -> float:
    """The worth of a hand in points. A card that fits two melds is counted as making both."""
    melded = rummy.playable_from(view, cards)
    left = rummy.without(cards, melded)
    worth = rummy.points(view, melded) + deadwood * rummy.points(view, left)
    return worth + going_out * (rummy.size(left) <= 1)


def worth_of_deadwood(view: View, params: Params) -> float:
    hope: float = params.hope - params.crowd_hope * crowding(view)
    fear: float = params.risk * urgency(view) + params.late / (1 + view.stock_size / view.players)
    return hope - fear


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
    wait: float = params.wait - params.crowd_wait * crowding(view)
    stock: float = params.stock - params.crowd_stock * crowding(view)
    return stock + (wait if pile_will_keep(view, params) else 0.0)


@rummy.policy(
    "draw",
    hope=Param(1.234, low=-0.5, high=2.0, doc="the worth of a point of deadwood, given time"),
    risk=Param(1.47, low=0.0, high=5.0, doc="what it costs against an opposing hand of one"),
    late=Param(0.41, low=-1.0, high=5.0, doc="what it costs once the stock is gone"),
    going_out=Param(10.0, low=-30.0, high=60.0, doc="the worth of going out"),
    stock=Param(10.6, low=-30.0, high=40.0, doc="the worth of a draw from the stock"),
    passing=Param(-13.2, low=-40.0, high=40.0, doc="the worth of ending a hand that has no stock"),
    wait=Param(11.6, low=-10.0, high=100.0, doc="the worth of leaving a safe take for later"),
    wait_above=Param(2, low=0, high=14, doc="the opposing hand size at which to wait no longer"),
    crowd_hope=Param(0.3, low=-1.0, high=2.0, doc="how much less `hope` is at a big table"),
    crowd_stock=Param(5.0, low=-30.0, high=40.0, doc="how much less `stock` is there"),
    crowd_wait=Param(12.0, low=-30.0, high=60.0, doc="how much less `wait` is there"),
)
def expert(view: View, params: Params) -> int:
    """Take for the cards as much as for the meld, and don't hurry.

    - While opponents hold many cards, extra cards are an asset, so go deep.
    - Against a short hand they are a debt: take only what pays at once.
    - Leave a small take that only you can make. It will still be there, with more cards on it.
    """
    deadwood, unit = worth_of_deadwood(view, params), mean_card(view) / USUAL_CARD
    going_out = params.going_out * unit
    best = 0
    most = prospects(view, view.hand, deadwood, going_out) + worth_of_stock(view, params) * unit
    for depth in range(1, (view.pile_size if view.free_top else view.deepest_take) + 1):
        if rummy.can_take(view, depth):
            worth = prospects(view, view.hand | rummy.take_cards(view, depth), deadwood, going_out)
            if worth > most:
                best, most = depth, worth
    return rummy.take(best)
