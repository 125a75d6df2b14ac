"""Policies that follow the tips of `tip_words.py` to the letter, and otherwise play as `greedy`."""

from simulator import Params, rummy
from simulator.rummy import View

from .discard import avoiding, connected, helpful_to_others, naturals_first, preferring
from .draw import biggest_take
from .expert_draw import others_could_take
from .tip_words import TIP_BOOK


@rummy.policy("draw", **TIP_BOOK.params("draw"))
def draw_tips(view: View, params: Params) -> int:
    """Follow the tips that `guide` turned on. With none, draw as `greedy`."""
    depth = _depth(view, params)
    return rummy.take(1 if depth == 0 and params.free and _pairs_top(view, params) else depth)


def _depth(view: View, params: Params) -> int:
    depth = biggest_take(view, view.pile_size) if view.scattered else view.deepest_take
    if depth == 0 or (rummy.take_size(view, depth) < params.wait and _can_wait(view, params)):
        return 0
    shortest = rummy.shortest_opposing_hand(view)
    if params.pays and shortest <= params.pays:
        return _best_paying(view)
    if params.shallow and shortest <= params.shallow_from:
        return biggest_take(view, params.shallow)
    return depth


def _can_wait(view: View, params: Params) -> bool:
    if rummy.shortest_opposing_hand(view) <= params.wait_above or view.stock_size <= view.players:
        return False
    return not (params.wait_safe and others_could_take(view))


def _best_paying(view: View) -> int:
    best, most = 0, 1
    for depth in range(1, view.deepest_take + 1):
        if rummy.plays_at_once(view, depth):
            taken = rummy.take_cards(view, depth)
            good = rummy.only(taken, rummy.playable_from(view, view.hand | taken))
            worth = rummy.points(view, good) - rummy.points(view, rummy.without(taken, good))
            if worth >= most:
                best, most = depth, worth
    return best


def _pairs_top(view: View, params: Params) -> bool:
    if not (view.free_top and view.stock_size and rummy.can_take(view, 1)):
        return False
    card = rummy.pile_card(view, 1)
    wanted = rummy.without(rummy.same_ranks(view.hand), rummy.discarded(view, view.seat))
    return bool(rummy.rank_of(card) >= params.free and rummy.has(wanted, card))


@rummy.policy("meld", **TIP_BOOK.params("meld"))
def meld_tips(view: View, params: Params) -> int:
    """Follow the tip that `guide` turned on. With none, play all that you can."""
    has_time = rummy.shortest_opposing_hand(view) > params.hold > 0
    is_bound = view.must_play or view.owes_meld
    holds = has_time and view.stock_size > params.hold_stock and not is_bound
    if holds and not rummy.has(view.playable, view.chosen):
        is_near = params.hold_out and rummy.size(rummy.without(view.hand, view.playable)) <= 1
        if not (is_near and rummy.try_take(view, 0).hand_size <= 1):
            return rummy.STOP
    return rummy.greedy_play(view)


@rummy.policy("discard", **TIP_BOOK.params("discard"))
def discard_tips(view: View, params: Params) -> int:
    """Follow the tips that `guide` turned on. With none, shed the highest loose card."""
    cards, shortest = naturals_first(view), rummy.shortest_opposing_hand(view)
    if params.safe:
        cards = avoiding(cards, helpful_to_others(view))
    if params.dump and shortest <= params.dump:
        cards = _dearest(view, cards)
    if 0 < params.trap < shortest:
        cards = preferring(cards, rummy.playable_from(view, view.hand))
    if params.whole:
        cards = avoiding(cards, rummy.playable_from(view, view.hand))
    if params.keep and shortest > params.keep_above:
        cards = avoiding(cards, _from_rank(params.keep))
    if params.cold:
        cards = _coldest(view, avoiding(cards, connected(view)) if params.cold_loose else cards)
    if params.apart:
        pile = rummy.pile_cards(view)
        cards = avoiding(cards, rummy.same_ranks(pile) | rummy.neighbours(pile, view.low_aces))
    if params.follow:
        cards = preferring(cards, rummy.same_ranks(rummy.discarded(view, rummy.next_seat(view))))
    if params.bait and shortest > params.bait_above:
        cards = preferring(cards, rummy.only(rummy.paired(view.hand), _from_rank(params.bait)))
    loose = avoiding(cards, connected(view))
    if 0 < params.low < shortest:
        return rummy.discard(rummy.lowest(loose if params.low_loose else cards))
    return rummy.discard(rummy.highest(loose))


def _from_rank(lowest: int) -> int:
    cards = 0
    for rank in range(lowest, rummy.JOKER + 1):
        cards |= rummy.of_rank(rank)
    return cards


def _dearest(view: View, cards: int) -> int:
    best, most = 0, -1
    for card in rummy.each(cards):
        value = rummy.value(view, card)
        if value >= most:
            best, most = rummy.just(card) | (best if value == most else 0), value
    return best


def _coldest(view: View, cards: int) -> int:
    """Those that leave the fewest unseen cards to make a meld with them and one of theirs."""
    theirs = rummy.pile_cards(view) | rummy.known(view, rummy.next_seat(view))
    theirs, unseen = rummy.without(theirs, view.wilds), rummy.unseen(view)
    best, least = 0, rummy.size(unseen)
    for card in rummy.each(cards):
        own, outs = rummy.just(card), 0
        near = rummy.neighbours(own | rummy.neighbours(own, view.low_aces), view.low_aces)
        for other in rummy.each(rummy.only(theirs, near | rummy.same_ranks(own))):
            outs |= rummy.completing(view, own | rummy.just(other))
        risk = rummy.size(rummy.only(outs, unseen))
        if risk <= least:
            best, least = own | (best if risk == least else 0), risk
    return best


@rummy.policy("call", **TIP_BOOK.params("call"))
def call_tips(view: View, params: Params) -> int:
    """Follow the tip that `guide` turned on. With none, make every call, for the deepest card."""
    return rummy.call(biggest_take(view, params.few if params.few else view.pile_size))


@rummy.policy("swap", **TIP_BOOK.params("swap"))
def swap_tips(view: View, params: Params) -> int:
    """Follow the tip that `guide` turned on. With none, take every wild that you can."""
    if params.leave and rummy.shortest_opposing_hand(view) <= params.leave:
        return rummy.NO_SWAP
    return rummy.swap_with(view, rummy.highest(view.swappable))
