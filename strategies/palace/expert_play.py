"""The expert's turn: give points to each play, and make the one with the most."""

from simulator import Param, Params, palace
from simulator.palace import View
from strategies.palace.play import lowest_play
from strategies.palace.reading import (
    Rival,
    chance_of_four,
    chance_of_none,
    height,
    low_cards,
    read_rival,
    share_above,
)

_LAST_BURN, _LAST_BURN_MOVE = 6, 7  # the notes that it keeps


def _points(default: float, doc: str) -> Param:
    return Param(float(default), low=-100.0, high=100.0, doc=doc)


@palace.policy(
    "play",
    shed=_points(13.6, "for each card played while the stock lasts"),
    save_high=_points(24.1, "against each high card played while the stock lasts"),
    hoard_wilds=_points(24, "against each wild card played while the stock lasts"),
    hoard_burns=_points(4.2, "further, against each card that burns by itself"),
    split=_points(0, "for playing one card of a set"),
    burn=_points(13.3, "for burning the pile"),
    force=_points(6.3, "for each low rank that the next player is made to pick up"),
    deny=_points(12.5, "against each wild card that the next player is made to pick up"),
    block_four=_points(10.8, "against letting the next player complete four of a kind"),
    late_shed=_points(27.6, "for the share of your cards that you play, once the stock is gone"),
    late_high=_points(9.9, "against each high card played, once the stock is gone"),
    late_wilds=_points(71.7, "against spending wild cards when you have few cards left"),
    lead=_points(2.9, "for playing again"),
    strand=_points(45.6, "against low ranks left behind when you have few cards left"),
    clear=_points(21.2, "for getting rid of a rank when you have few cards left"),
    squeeze=_points(46.8, "for keeping the next player's low cards in their hand"),
    drain=_points(9.3, "for making the next player spend a wild card"),
    stop=_points(20.3, "against letting the next player go out"),
    guard=_points(18.3, "for keeping a high or wild card for your next turn"),
    bait=_points(39.4, "for inviting a pick-up of your own"),
    caution=_points(33.7, "against inviting one when you have few cards left"),
    empty=_points(14.3, "for playing out your hand"),
    finish=_points(7.7, "for a sure way out"),
    pick_up=_points(-10, "for picking up by choice a pile with no low cards"),
    greed=_points(8, "further, for each wild card in that pile"),
    crowd=Param(0.5, low=0.0, high=2.0, doc="how much the next player matters among several"),
    patience=Param(20, low=0, high=1000, doc="rounds without a burn before varying your play"),
)
def expert(view: View, params: Params) -> int:
    """Play low cards in sets, save high and wild ones, and press a player who is nearly out."""
    if not view.playable:
        return palace.CHANCE if view.can_take_chance else palace.CANNOT_PLAY
    if palace.size(view.playable) == 1 and not view.can_pick_up:
        return lowest_play(view)
    if _going_round(view, params) and palace.random_below(view, 2):
        return lowest_play(view)

    rival = read_rival(view)
    best, most = palace.PICK_UP, _pick_up_points(view, params)
    options = view.playable
    while options:
        rank = palace.lowest(options)
        number = palace.count(options, rank)
        options -= palace.cards_of(rank, max(number - 1, 1))  # All of a rank, and then just one.
        points = _play_points(view, params, rival, rank, number)
        if points > most:
            best, most = palace.play(rank, number), points
    return best


def _going_round(view: View, params: Params) -> bool:
    burnt = palace.size(view.burnt) + 1
    if palace.note(view, _LAST_BURN) != burnt:
        palace.set_note(view, _LAST_BURN, burnt)
        palace.set_note(view, _LAST_BURN_MOVE, view.moves)
    waited = view.moves - palace.note(view, _LAST_BURN_MOVE)
    return bool(waited > params.patience * view.players_left)


def _pick_up_points(view: View, params: Params) -> float:
    if view.can_pick_up and view.stock_size > 0 and not low_cards(view, view.pile):
        wilds = palace.size(palace.only(view.pile, view.wilds))
        return float(params.pick_up + params.greed * wilds)
    return -1e9


def _play_points(view: View, params: Params, rival: Rival, rank: int, number: int) -> float:
    rest = view.hand - palace.cards_of(rank, number)
    burns = palace.would_burn(view, rank, number)
    skips = palace.has(view.skips, rank)
    again = burns or palace.has(view.plays_again, rank) or (skips and view.players_left == 2)
    follow = palace.from_rank(2) if burns else palace.may_follow(view, rank)
    stuck = 0.0 if again or skips else chance_of_none(rival, follow)

    own: float = params.burn * burns + params.split * palace.has(rest, rank)
    own -= params.hoard_burns * number * palace.has(view.burns, rank)
    aimed = 0.0 if again or skips else _pile_points(view, params, rival, rank, number, stuck)
    if view.stock_size:
        wild = palace.has(view.wilds, rank)
        own += number * (
            -params.hoard_wilds if wild else params.shed - params.save_high * height(rank)
        )
    else:
        own += _late_card_points(view, params, rank, number)
        if again:
            own += _lead_points(view, params, rest, follow)
        else:
            own += _next_turn_points(view, params, rival, rest, follow, stuck)
            aimed += 0.0 if skips else _pressure_points(view, params, rival, follow, stuck)
    return own + aimed * (1.0 if view.players_left == 2 else float(params.crowd))


def _pile_points(
    view: View, params: Params, rival: Rival, rank: int, number: int, stuck: float
) -> float:
    """What the pile would do for the next player, or to them."""
    pile = view.pile + palace.cards_of(rank, number)
    burden = params.force * palace.rank_count(low_cards(view, pile))
    burden -= params.deny * palace.size(palace.only(pile, view.wilds))
    four = chance_of_four(rival, rank, palace.count(view.streaks, rank) + number)
    return float(stuck * burden - params.block_four * four * view.four_burns)


def _late_card_points(view: View, params: Params, rank: int, number: int) -> float:
    """What parting with these cards is worth, once the stock is gone."""
    left = palace.cards_left(view, view.seat)
    rest = view.hand - palace.cards_of(rank, number)
    points: float = params.late_shed * number / left + params.empty * (rest == 0)
    if palace.has(view.wilds, rank):
        points -= params.late_wilds * number / left
    else:
        points -= params.late_high * number * height(rank) ** 3
        points += params.clear * (not palace.has(rest, rank)) / left
    if left == number:
        points += 1e6
    elif left == palace.size(view.hand) and not palace.without(rest, view.no_finish):
        points -= params.finish
    return points


def _lead_points(view: View, params: Params, rest: int, follow: int) -> float:
    """What playing again is worth, when these ranks may follow."""
    if rest and not palace.only(rest, follow):
        return float(-params.lead)
    no_table = palace.cards_left(view, view.seat) == palace.size(view.hand)
    last = palace.without(rest, view.wilds)
    sure = no_table and palace.rank_count(last) <= 1 and not palace.without(last, follow)
    return float(params.lead + params.finish * sure)


def _next_turn_points(
    view: View, params: Params, rival: Rival, rest: int, follow: int, stuck: float
) -> float:
    """How well the cards that you keep will do when the turn comes back."""
    left = palace.cards_left(view, view.seat)
    stranded = palace.rank_count(palace.without(rest, view.wilds | follow))
    points: float = -params.strand * stranded / left
    kept = rest if rest or palace.hand_size(view, view.seat) == 0 else view.face_up
    if palace.only(kept, view.wilds):
        return float(points + params.guard)
    best = palace.highest(kept)
    beaten = (1 - stuck) * share_above(rival, palace.without(follow, view.wilds), best)
    points += params.guard * height(max(best, 2)) ** 2
    return float(points + beaten * (params.bait - 10 * params.caution / left))


def _pressure_points(view: View, params: Params, rival: Rival, follow: int, stuck: float) -> float:
    """How hard it is made for the next player to get out."""
    plain = palace.without(rival.known, view.wilds)
    if plain:
        squeezed = 0.0 if palace.has(follow, palace.lowest(plain)) else 1.0
    else:
        squeezed = 1 - chance_of_none(
            rival, palace.without(palace.from_rank(2), follow | view.wilds)
        )
    drained = chance_of_none(rival, palace.without(follow, view.wilds)) - stuck
    points: float = params.squeeze * squeezed / rival.cards_left + params.drain * drained
    in_one_play = palace.rank_count(rival.known) + rival.hidden == 1
    if in_one_play and rival.cards_left == palace.size(rival.known) + rival.hidden:
        points -= params.stop * (1 - stuck)
    return points
