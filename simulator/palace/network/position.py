"""What the network sees of a position: ranks by their strength, the other seats, and the clock.

The plain ranks count down from the highest. Above them come the wild ones, by what they do.
"""

from typing import Final, NamedTuple

from simulator.core.contract.network import (
    InputList,
    Inputs,
    row,
    see,
    see_amount,
    see_difference,
    see_flag,
    see_if,
)
from simulator.core.engine.base_view import MAX_SEATS
from simulator.core.jit import each, kernel
from simulator.core.notation.ranks import JOKER, Rank
from simulator.network.layers import Workspace
from simulator.palace.model.actions import PICK_UP, action_kind, action_rank
from simulator.palace.model.cards import (
    FOUR,
    LOWEST_RANK,
    MAX_CARDS,
    RANK_BITS,
    Cards,
    RankSet,
    count,
    has,
    highest,
    lowest,
    one_of_each,
    only,
    rank_count,
    size,
    without,
)
from simulator.palace.model.rule_keys import MAX_TABLE_SIZE
from simulator.palace.model.state import beside
from simulator.palace.view.table_queries import (
    View,
    cards_left,
    face_down_size,
    face_up,
    goes_lower,
    hand_size,
    known,
    last_action,
    unseen,
)

_PLAIN = [f"plain {-below}" for below in range(11, -1, -1)]
STRENGTHS: Final = (*_PLAIN, "wild", "transparent", "reset", "burn")
_HIGHEST_PLAIN, _WILD, _TRANSPARENT, _RESET, _BURN = range(11, 16)
ODDS: Final = 16
"""Chances are whole numbers from 0, for never, to this, for surely."""

_MOST_HIDDEN = 6  # more cards hardly change the odds


def bunch(inputs: Inputs, name: str, most: int = FOUR) -> int:
    """Declare a group for `see_cards`, which tells apart up to so many cards of a rank."""
    return inputs.scale(name, STRENGTHS, rows=range(1, most + 1))


@kernel
def strengths_of(view: View) -> int:
    """Each rank's strength, packed as counts are, but from the lowest bits."""
    packed, plain = 0, _HIGHEST_PLAIN
    for rank in range(JOKER, LOWEST_RANK - 1, -1):
        is_wild = has(view.wilds, rank)
        packed = packed << RANK_BITS | (_wild_strength(view, rank) if is_wild else max(plain, 0))
        plain -= int(has(view._deck, rank) and not is_wild)
    return packed


@kernel
def _wild_strength(view: View, rank: Rank) -> int:
    if has(view.burns, rank):
        return _BURN
    if has(view.resets, rank):
        return _RESET
    return _TRANSPARENT if has(view.transparents | view.mirrors, rank) else _WILD


@kernel
def strength(strengths: int, rank: Rank) -> int:
    return count(strengths, max(rank - LOWEST_RANK, 0))


@kernel
def see_rank(seen: InputList, group: int, strengths: int, rank: Rank) -> None:
    """For NO_RANK, no input is on."""
    see_if(seen, group, strength(strengths, rank), rank != 0)


@kernel
def see_cards(seen: InputList, group: int, strengths: int, cards: Cards, most: int = FOUR) -> None:
    for bit in each(one_of_each(cards)):
        rank = bit // RANK_BITS
        see(seen, row(group, min(count(cards, rank), most) - 1), strength(strengths, rank))


class Rival(NamedTuple):
    seat: int
    known: Cards  # among the cards that they will play from
    hidden: int  # how many others they have to try
    unseen: Cards  # the cards that those could be


@kernel
def seat_after(view: View, seat: int, direction: int) -> int:
    """The nearest that is still in."""
    seat = beside(seat, direction, view.players)
    while cards_left(view, seat) == 0:
        seat = beside(seat, direction, view.players)
    return seat


@kernel
def read_rival(view: View, seat: int, unseen: Cards) -> Rival:
    held = hand_size(view, seat)
    shown = known(view, seat) if held else face_up(view, seat)
    hidden = held - size(shown) if held else int(shown == 0)
    return Rival(seat, shown, hidden, unseen if hidden else 0)


@kernel
def chance_of_none(rival: Rival, ranks: RankSet) -> int:
    """That they have no card of these ranks to play. Only what is sure gives 0 or ODDS."""
    if only(rival.known, ranks):
        return 0
    misses, cards = size(without(rival.unseen, ranks)), size(rival.unseen)
    ways, out_of = 1, 1
    for drawn in range(min(rival.hidden, _MOST_HIDDEN)):
        ways *= max(misses - drawn, 0)
        out_of *= max(cards - drawn, 1)
    return 1 + ways * (ODDS - 1) // out_of if ways else 0


_SEATS = ("own", "next", "previous")
_OWN, _NEXT, _PREVIOUS = range(3)
_FEW_UNSEEN = 24  # with more, it tells little which they are
_CALM_MOVES = 50  # for each player. After these, chance has ever more of a say
_MOVES_A_STEP = 100

INPUTS: Final = Inputs()
_PHASE = INPUTS.kinds("phase", range(10))
_PLAYERS = INPUTS.amount("players", MAX_SEATS)
_PLAYERS_LEFT = INPUTS.amount("players left", MAX_SEATS)
_STOCK = INPUTS.amount("stock", MAX_CARDS)
_MOVES = INPUTS.amount("moves in sixteens", 64)
_PILE_SIZE = INPUTS.amount("pile size", 48)
_PILE_RANKS = INPUTS.amount("plain ranks in the pile", 12)
_PILE_WILDS = INPUTS.amount("wilds in the pile", 8)
_TO_FOLLOW = INPUTS.scale("to follow", STRENGTHS)
_GOES_LOWER = INPUTS.flag("must go lower")
_STREAK = INPUTS.amount("streak", 3)
_AGAIN = INPUTS.flag("plays again")
_UNSEEN_WILDS = INPUTS.amount("unseen wilds", 12)
_FEWEST = INPUTS.amount("fewest cards of another", 24)
_MOST = INPUTS.amount("most cards of another", 40)
_AHEAD = INPUTS.amount("others with fewer cards", MAX_SEATS)
_LEAD = INPUTS.difference("cards fewer than the next", 40)

_HAND = bunch(INPUTS, "hand")
_FACE_UP = bunch(INPUTS, "face up", 3)
_PILE = bunch(INPUTS, "pile")
_UNSEEN = bunch(INPUTS, "unseen")
_NEXT_HAND = bunch(INPUTS, "next hand")
_NEXT_FACE_UP = bunch(INPUTS, "next face up", 3)

_HAND_SIZE = INPUTS.amount("hand size", 40, _SEATS)
_HIDDEN = INPUTS.amount("hidden in hand", 6, _SEATS)
_FACE_UP_SIZE = INPUTS.amount("face up size", MAX_TABLE_SIZE, _SEATS)
_FACE_DOWN_SIZE = INPUTS.amount("face down size", MAX_TABLE_SIZE, _SEATS)
_RANKS = INPUTS.amount("plain ranks to play from", 12, _SEATS)
_WILDS = INPUTS.amount("wilds to play from", 8, _SEATS)
_LOWERS = INPUTS.amount("lowers to play from", 2, _SEATS)
_TURNERS = INPUTS.amount("skips and reverses to play from", 3, _SEATS)
_GIFTS = INPUTS.amount("gifts to play from", 2, _SEATS)
_LOWEST = INPUTS.scale("lowest to play from", STRENGTHS, _SEATS)
_HIGHEST = INPUTS.scale("highest to play from", STRENGTHS, _SEATS)
_FAILED = INPUTS.scale("has just failed to follow", STRENGTHS, _SEATS)
_PLAYED = INPUTS.scale("has just played", STRENGTHS, _SEATS)


@kernel
def see_position(view: View, work: Workspace) -> None:
    seen, strengths = work.position, strengths_of(view)
    after = seat_after(view, view.seat, view.direction)
    work.temperature = (view.moves - _CALM_MOVES * view.players) // _MOVES_A_STEP
    work.temperature = max(work.temperature, 0 if view.stock_size else work.least_temperature)
    _see_middle(seen, view, strengths)
    _see_race(seen, view, after)
    _see_seat(seen, view, strengths, _OWN, view.seat)
    _see_seat(seen, view, strengths, _NEXT, after)
    if view.players_left > 2:
        _see_seat(seen, view, strengths, _PREVIOUS, seat_after(view, view.seat, -view.direction))
    see_cards(seen, _HAND, strengths, known(view, view.seat))
    see_cards(seen, _FACE_UP, strengths, view.face_up, 3)
    see_cards(seen, _NEXT_HAND, strengths, known(view, after))
    see_cards(seen, _NEXT_FACE_UP, strengths, face_up(view, after), 3)
    see_cards(seen, _PILE, strengths, view.pile)
    hidden = unseen(view)
    see_amount(seen, _UNSEEN_WILDS, size(only(hidden, view.wilds)))
    if size(hidden) <= _FEW_UNSEEN:
        see_cards(seen, _UNSEEN, strengths, hidden)


@kernel
def _see_middle(seen: InputList, view: View, strengths: int) -> None:
    see(seen, _PHASE, view._phase)
    see_amount(seen, _PLAYERS, view.players - 2)
    see_amount(seen, _PLAYERS_LEFT, view.players_left - 2)
    see_amount(seen, _STOCK, view.stock_size)
    see_amount(seen, _MOVES, view.moves // 16)
    see_amount(seen, _PILE_SIZE, view.pile_size)
    see_amount(seen, _PILE_RANKS, rank_count(without(view.pile, view.wilds)))
    see_amount(seen, _PILE_WILDS, size(only(view.pile, view.wilds)))
    see_rank(seen, _TO_FOLLOW, strengths, view.to_follow)
    see_flag(seen, _GOES_LOWER, view.to_follow != 0 and goes_lower(view))
    see_amount(seen, _STREAK, count(view.streaks, view.top))
    see_flag(seen, _AGAIN, view._plays_again)


@kernel
def _see_race(seen: InputList, view: View, after: int) -> None:
    own = cards_left(view, view.seat)
    see_difference(seen, _LEAD, cards_left(view, after) - own)
    if view.players_left > 2:
        fewest, most, ahead = MAX_CARDS, 0, 0
        for seat in range(view.players):
            left = cards_left(view, seat)
            if left and seat != view.seat:
                fewest, most, ahead = min(fewest, left), max(most, left), ahead + int(left < own)
        see_amount(seen, _FEWEST, fewest)
        see_amount(seen, _MOST, most)
        see_amount(seen, _AHEAD, ahead)


@kernel
def _see_seat(seen: InputList, view: View, strengths: int, who: int, seat: int) -> None:
    held, shown, last = hand_size(view, seat), known(view, seat), last_action(view, seat)
    see_amount(seen, row(_HAND_SIZE, who), held)
    see_amount(seen, row(_HIDDEN, who), held - size(shown))
    see_amount(seen, row(_FACE_UP_SIZE, who), size(face_up(view, seat)))
    see_amount(seen, row(_FACE_DOWN_SIZE, who), face_down_size(view, seat))
    _see_open_cards(seen, view, strengths, who, shown if held else face_up(view, seat))
    if who != _OWN:
        group = _FAILED if action_kind(last) == PICK_UP else _PLAYED
        see_rank(seen, row(group, who), strengths, action_rank(last))


@kernel
def _see_open_cards(seen: InputList, view: View, strengths: int, who: int, cards: Cards) -> None:
    plain = without(cards, view.wilds)
    see_amount(seen, row(_RANKS, who), rank_count(plain))
    see_amount(seen, row(_WILDS, who), size(cards - plain))
    see_amount(seen, row(_LOWERS, who), size(only(cards, view.lowers)))
    see_amount(seen, row(_TURNERS, who), size(only(cards, view.skips | view.reverses)))
    see_amount(seen, row(_GIFTS, who), size(only(cards, view.gifts)))
    see_rank(seen, row(_LOWEST, who), strengths, lowest(plain))
    see_rank(seen, row(_HIGHEST, who), strengths, highest(plain))
