"""What the expert's policies all read off the table."""

from simulator import rummy
from simulator.rummy import View

USUAL_CARD = 7.5
"""What a card counts on average under the standard rules, in which parameters are given."""


def mean_card(view: View) -> float:
    """What a card counts on average under these rules."""
    clubs = rummy.of_suit(rummy.CLUBS)
    return max(rummy.points(view, clubs), 1) / rummy.size(clubs)


def crowding(view: View) -> float:
    """The share of the other turns that are not the next player's: 0 with two players."""
    return (view.players - 2) / (view.players - 1)


def urgency(view: View) -> float:
    """1 when an opponent holds one card, and less the more they all hold."""
    return 1 / max(rummy.shortest_opposing_hand(view), 1)
