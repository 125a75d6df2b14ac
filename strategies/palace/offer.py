"""Whether to add a drawn match, or to complete four of a kind. An offer policy says yes or no."""

from simulator import Params, palace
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
