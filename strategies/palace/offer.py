"""Whether to add a drawn match, or to complete four of a kind. An offer policy says yes or no."""

from simulator import Param, Params, palace
from simulator.palace import View


@palace.policy("offer")
def always(view: View, params: Params) -> bool:
    """Accept every offer."""
    return True


@palace.policy("offer")
def never(view: View, params: Params) -> bool:
    """Decline every offer."""
    return False


@palace.policy("offer")
def random(view: View, params: Params) -> bool:
    """Toss a coin."""
    return palace.random_below(view, 2) == 1


@palace.policy(
    "offer",
    keep_from=Param(12, low=2, high=16, doc="the lowest rank to keep when you draw a match"),
    spend=Param(4, low=0, high=4, doc="the most aces or wild cards to spend on a four"),
)
def expert(view: View, params: Params) -> bool:
    """Add a drawn match if it is low, and keep it if it is high or wild.

    Complete four of a kind, unless that takes several aces or wild cards while the stock lasts.
    """
    wild = palace.has(view.wilds, view.offer_rank)
    if palace.would_burn(view, view.offer_rank, view.offer_count):
        precious = view.stock_size > 0 and (wild or view.offer_rank >= palace.ACE)
        return bool(not precious or view.offer_count <= params.spend)
    return bool((palace.JOKER if wild else view.offer_rank) < params.keep_from)
