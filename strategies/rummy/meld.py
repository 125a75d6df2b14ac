"""What to play next. A meld policy is asked again after each play, until it says `rummy.STOP`."""

from simulator import Param, Params, rummy
from simulator.rummy import View


@rummy.policy("meld")
def at_once(view: View, params: Params) -> int:
    """Play all that you can: runs, then sets, then lay-offs, and wild cards last."""
    return rummy.greedy_play(view)


@rummy.policy(
    "meld",
    danger=Param(4, low=0, high=20, doc="the opposing hand size at which to play everything"),
)
def hold(view: View, params: Params) -> int:
    """Keep melds in hand, where nobody can lay off on them, until the hand is near its end.

    That is when an opponent's hand or the stock is short, or when you could go out.
    """
    stock_is_short = view.stock_size <= view.players
    in_danger = rummy.shortest_opposing_hand(view) <= params.danger or stock_is_short
    if view.must_play or view.owes_meld or in_danger or rummy.try_take(view, 0).hand_size <= 1:
        return rummy.greedy_play(view)
    return rummy.STOP


@rummy.policy("meld")
def random(view: View, params: Params) -> int:
    """Any legal play, or stopping, each as likely as the next."""
    return rummy.legal_action(view, rummy.random_below(view, rummy.legal_count(view)))
