"""What to do in a turn. A play policy returns an action, such as `palace.play(rank, count)`."""

from simulator import Param, Params, palace
from simulator.palace import View


def lowest_play(view: View) -> int:
    """All of the lowest plain rank or, failing that, one of the lowest wild rank."""
    plain = palace.without(view.playable, view.wilds)
    rank = palace.lowest(plain if plain else view.playable)
    return palace.play(rank, max(palace.count(plain, rank), 1))


@palace.policy("play")
def lowest(view: View, params: Params) -> int:
    """Play every card of the lowest legal rank. Play a wild card, just one, only when stuck."""
    return lowest_play(view)


@palace.policy("play", split_from=Param(12, low=2, high=15, doc="the lowest rank to play singly"))
def split(view: View, params: Params) -> int:
    """As `lowest`, but while the stock lasts play high cards one at a time, unless they burn."""
    rank = palace.lowest(palace.without(view.playable, view.wilds))
    burns = palace.would_burn(view, rank, palace.count(view.playable, rank))
    if rank >= params.split_from and view.stock_size > 0 and not burns:
        return palace.play(rank, 1)
    return lowest_play(view)


@palace.policy("play", max_pile=Param(2, low=0, high=20, doc="the most cards to pick up by choice"))
def hoard(view: View, params: Params) -> int:
    """As `lowest`, but hold on to wild cards.

    Where the rules allow, pick up a small pile rather than spend one while the stock lasts.
    When one must go, keep those that burn for last.
    """
    if palace.without(view.playable, view.wilds) or not view.playable:
        return lowest_play(view)
    if view.can_pick_up and view.stock_size > 0 and view.pile_size <= params.max_pile:
        return palace.PICK_UP
    cheap = palace.without(view.playable, view.burns)
    return palace.play(palace.lowest(cheap if cheap else view.playable), 1)


@palace.policy(
    "play",
    save_from=Param(13, low=2, high=15, doc="the lowest rank to save by playing a wild card"),
    burn_from=Param(8, low=1, high=108, doc="the smallest pile to burn by choice"),
)
def spend(view: View, params: Params) -> int:
    """As `lowest`, but use wild cards freely: to burn a big pile, or to save a high card."""
    burners = palace.only(view.playable, view.burns)
    if burners and view.pile_size >= params.burn_from:
        return palace.play(palace.lowest(burners), 1)
    wilds = palace.only(view.playable, view.wilds)
    if wilds and palace.lowest(view.playable - wilds) >= params.save_from:
        return palace.play(palace.lowest(wilds), 1)
    return lowest_play(view)


@palace.policy(
    "play",
    max_unknown=Param(0, low=0, high=12, doc="the most unknown cards in their hand to gamble on"),
)
def aim(view: View, params: Params) -> int:
    """Play the lowest rank that the next player's known cards cannot follow; else as `lowest`."""
    seat = palace.next_seat(view)
    held = palace.hand_size(view, seat)
    theirs = palace.known(view, seat) if held else palace.face_up(view, seat)
    if theirs and held - palace.size(theirs) <= params.max_unknown:
        options = palace.without(view.playable, view.wilds | view.plays_again | view.skips)
        while options:
            rank = palace.lowest(options)
            number = palace.count(options, rank)
            stuck = not palace.only(theirs, palace.may_follow(view, rank))
            if stuck and not palace.would_burn(view, rank, number):
                return palace.play(rank, number)
            options = palace.without(options, palace.just(rank))
    return lowest_play(view)


@palace.policy("play")
def random(view: View, params: Params) -> int:
    """Any legal action, each as likely as the next."""
    return palace.legal_action(view, palace.random_below(view, palace.legal_count(view)))
