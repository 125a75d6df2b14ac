"""Where to draw from. A draw policy returns `rummy.STOCK` or `rummy.take(depth)`."""

from simulator import Param, Params, rummy
from simulator.rummy import View


def biggest_take(view: View, most_cards: int) -> int:
    """The depth of the take that brings the most cards, up to a limit; the oldest of equals."""
    best, best_size = 0, 1
    for depth in range(1, view.deepest_take + 1):
        if rummy.plays_at_once(view, depth):
            size = rummy.take_size(view, depth)
            if best_size <= size <= most_cards:
                best, best_size = depth, size
    return best


@rummy.policy("draw")
def stock(view: View, params: Params) -> int:
    """Always draw from the stock."""
    return rummy.STOCK


@rummy.policy("draw")
def top(view: View, params: Params) -> int:
    """Take a top card if it can be played at once, and never go deeper."""
    return rummy.take(biggest_take(view, 1))


@rummy.policy("draw", max_depth=Param(4, low=0, high=108, doc="the most cards to take"))
def deep(view: View, params: Params) -> int:
    """Take the deepest card that can be played at once, but no deeper than a limit."""
    return rummy.take(biggest_take(view, params.max_depth))


@rummy.policy("draw")
def greedy(view: View, params: Params) -> int:
    """Take the deepest card that can be played at once, however deep it lies."""
    if view.scattered:
        return rummy.take(biggest_take(view, view.pile_size))
    return rummy.take(view.deepest_take)


@rummy.policy(
    "draw",
    risk=Param(1.5, low=0.0, high=6.0, doc="what a point of deadwood costs against a hand of one"),
    hope=Param(0.3, low=0.0, high=1.0, doc="what a point of deadwood is worth with time to spare"),
    least=Param(0.0, low=-50.0, high=100.0, doc="the least worth for which to take at all"),
)
def weigh(view: View, params: Params) -> int:
    """Weigh the points that a take melds at once against the deadwood that it adds.

    Deadwood costs more, the fewer cards the shortest opposing hand has.
    """
    cost = params.risk / max(rummy.shortest_opposing_hand(view), 1) - params.hope
    as_it_is = rummy.try_take(view, 0)
    best, best_worth = 0, as_it_is.points - cost * as_it_is.deadwood + params.least
    for depth in range(1, view.deepest_take + 1):
        if rummy.plays_at_once(view, depth):
            take = rummy.try_take(view, depth)
            worth = take.points - cost * take.deadwood
            if worth > best_worth:
                best, best_worth = depth, worth
    return rummy.take(best)


@rummy.policy("draw")
def random(view: View, params: Params) -> int:
    """The stock or any legal take, each as likely as the next."""
    return rummy.legal_action(view, rummy.random_below(view, rummy.legal_count(view)))
