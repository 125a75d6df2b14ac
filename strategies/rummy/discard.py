"""Which card to give up. A discard policy returns `rummy.discard(card)`."""

from simulator import Param, Params, rummy
from simulator.rummy import View


def preferring(cards: int, better: int) -> int:
    """Those of the cards that are among the better ones or, if none is, all of them."""
    return rummy.only(cards, better) if rummy.only(cards, better) else cards


def avoiding(cards: int, worse: int) -> int:
    return preferring(cards, rummy.without(cards, worse))


def naturals_first(view: View) -> int:
    return avoiding(view.discardable, view.wilds)


def connected(view: View) -> int:
    """The cards in hand that have another of their rank there, or a neighbour in their suit."""
    naturals = rummy.without(view.hand, view.wilds)
    return rummy.paired(naturals) | view.doubles | rummy.neighbours(naturals, view.low_aces)


def helpful_to_others(view: View) -> int:
    """The cards that make a play with the melds, the pile and what opponents are known to hold."""
    helpful = 0
    for seat in range(view.players):
        if rummy.is_opponent(view, seat):
            helpful |= rummy.completing(view, rummy.pile_cards(view) | rummy.known(view, seat))
    return helpful | rummy.lay_offs(view)


@rummy.policy("discard")
def loose(view: View, params: Params) -> int:
    """Shed the highest card that is in no pair and has no neighbour, and a wild last of all."""
    return rummy.discard(rummy.highest(avoiding(naturals_first(view), connected(view))))


@rummy.policy("discard")
def high(view: View, params: Params) -> int:
    """Shed the highest card, whatever it goes with, and a wild last of all."""
    return rummy.discard(rummy.highest(naturals_first(view)))


@rummy.policy(
    "discard",
    danger=Param(2, low=0, high=20, doc="the opposing hand size at which to shed high cards"),
)
def safe(view: View, params: Params) -> int:
    """Shed a loose card that makes no play with the melds, the pile or an opponent's known cards.

    Let low cards go first, as they give away the least, until an opponent is about to go out.
    """
    cards = avoiding(avoiding(naturals_first(view), helpful_to_others(view)), connected(view))
    in_danger = rummy.shortest_opposing_hand(view) <= params.danger
    return rummy.discard(rummy.highest(cards) if in_danger else rummy.lowest(cards))


@rummy.policy(
    "discard",
    from_rank=Param(10, low=2, high=14, doc="the lowest rank to bait with"),
    danger=Param(3, low=0, high=20, doc="the opposing hand size at which to stop baiting"),
)
def bait(view: View, params: Params) -> int:
    """Throw one card of a high pair, to lure a third; then take them all. Otherwise as `loose`."""
    pairs = rummy.only(rummy.paired(view.hand), naturals_first(view))
    lure = rummy.highest(rummy.without(pairs, helpful_to_others(view)))
    has_time = rummy.shortest_opposing_hand(view) > params.danger
    if has_time and rummy.rank_of(lure) >= params.from_rank:
        return rummy.discard(lure)
    # A card whose partner lies in the pile is still half of a pair.
    waiting = rummy.same_ranks(rummy.only(rummy.pile_cards(view), rummy.discarded(view, view.seat)))
    cards = avoiding(naturals_first(view), connected(view))
    return rummy.discard(rummy.highest(avoiding(cards, waiting) if has_time else cards))


@rummy.policy("discard")
def random(view: View, params: Params) -> int:
    """Any card that may go, each as likely as the next."""
    return rummy.legal_action(view, rummy.random_below(view, rummy.legal_count(view)))
