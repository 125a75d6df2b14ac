"""The features of Palace's positions and actions. They read nothing but the view and the action.

A policy may call them too: `features.position(view).pile_size`.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulator.core.contract.decision import (
    CardColumns,
    Columns,
    RowWriter,
    each_distinct,
    features_of,
)
from simulator.core.contract.events import BACK
from simulator.core.contract.words import spaced
from simulator.core.jit import Int8, Int16, Int32, Record, Rows, kernel
from simulator.palace.model.actions import (
    CHANCE,
    LOWER,
    PASS,
    PICK_UP,
    PLAY_CARDS,
    action_count,
    action_kind,
    action_rank,
)
from simulator.palace.model.cards import (
    ALL_RANKS,
    NO_RANK,
    Cards,
    cards_of,
    count,
    from_rank,
    has,
    highest,
    less,
    lowest,
    names,
    rank_count,
    size,
    without,
)
from simulator.palace.view.table_queries import (
    View,
    cards_left,
    face_up,
    hand_size,
    known,
    may_follow,
    next_seat,
    would_burn,
)


class Dealt(NamedTuple):
    wilds: Int8
    ranks: Int8


class Swap(NamedTuple):
    wilds_up: Int8
    ranks_up: Int8
    lowest_up: Int8
    ranks_kept: Int8
    lowest_kept: Int8
    highest_kept: Int8


class Position(NamedTuple):
    hand_size: Int16
    cards_left: Int16
    next_hand_size: Int16
    next_cards_left: Int16
    pile_size: Int16
    stock_size: Int16
    wilds: Int8
    plain_plays: Int8
    top: Int8
    to_follow: Int8
    pile_wilds: Int8
    pile_lowest: Int8
    fewest_cards_left: Int8
    players_left: Int8
    moves: Int32
    hand_ranks: Int8
    hand_lowest: Int8
    next_hidden: Int16
    next_wilds: Int8
    next_lowest: Int8
    next_ranks: Int8
    stuck_ranks: Int8


class Offered(NamedTuple):
    offer_rank: Int8
    offer_count: Int8
    out_of_turn: bool


class Play(NamedTuple):
    rank: Int8
    number: Int8
    lower_plays: Int8
    picks_up: bool
    wild: bool
    burns: bool
    splits: bool
    plain: bool
    takes_chance: bool
    passes: bool
    highest_kept: Int8
    next_answers: Int8
    next_too_low: Int8
    sets_up_four: bool
    keeps_cover: bool


class Offer(NamedTuple):
    accepts: bool


class Ranked(NamedTuple):
    rank: Int8


class Order(NamedTuple):
    lower: bool


class Victim(NamedTuple):
    seats_on: Int8
    victim_cards_left: Int16


@kernel
def dealt(view: View) -> Dealt:
    cards = view.hand + view.face_up
    return Dealt(size(cards & view.wilds), rank_count(cards))


@kernel
def swap(view: View, face_up: int) -> Swap:
    kept = view.hand + view.face_up - face_up
    return Swap(
        wilds_up=size(face_up & view.wilds),
        ranks_up=rank_count(face_up),
        lowest_up=lowest(without(face_up, view.wilds)),
        ranks_kept=rank_count(kept),
        lowest_kept=lowest(without(kept, view.wilds)),
        highest_kept=highest(without(kept, view.wilds)),
    )


@kernel
def position(view: View) -> Position:
    following, theirs = next_seat(view), _next_cards(view)
    held = hand_size(view, following)
    hidden = held - size(theirs) if held else int(theirs == 0)
    return Position(
        hand_size=hand_size(view, view.seat),
        cards_left=cards_left(view, view.seat),
        next_hand_size=held,
        next_cards_left=cards_left(view, following),
        pile_size=view.pile_size,
        stock_size=view.stock_size,
        wilds=size(view.hand & view.wilds),
        plain_plays=rank_count(without(view.playable, view.wilds)),
        top=view.top,
        to_follow=view.to_follow,
        pile_wilds=size(view.pile & view.wilds),
        pile_lowest=lowest(without(view.pile, view.wilds)),
        fewest_cards_left=_fewest_cards_left(view),
        players_left=view.players_left,
        moves=view.moves,
        hand_ranks=rank_count(without(view.hand, view.wilds)),
        hand_lowest=lowest(without(view.hand, view.wilds)),
        next_hidden=hidden,
        next_wilds=size(theirs & view.wilds),
        next_lowest=lowest(without(theirs, view.wilds)),
        next_ranks=rank_count(without(theirs, view.wilds)),
        stuck_ranks=rank_count(without(view.hand, view.allowed | view.wilds)),
    )


@kernel
def _next_cards(view: View) -> Cards:
    """Those that you know of the cards that the next player plays from."""
    seat = next_seat(view)
    return known(view, seat) if hand_size(view, seat) else face_up(view, seat)


@kernel
def _fewest_cards_left(view: View) -> int:
    fewest = cards_left(view, next_seat(view))
    for seat in range(view.players):
        if seat != view.seat and cards_left(view, seat):
            fewest = min(fewest, cards_left(view, seat))
    return fewest


@kernel
def play(view: View, action: int) -> Play:
    kind, rank, number = action_kind(action), action_rank(action), action_count(action)
    played = rank if kind == PLAY_CARDS else NO_RANK
    is_play, is_wild = played != NO_RANK, has(view.wilds, played)
    burns = is_play and would_burn(view, rank, number)
    follows = may_follow(view, played) if is_play and not burns else ALL_RANKS
    kept, theirs = less(view.hand, cards_of(played, number)), _next_cards(view)
    highest_kept = highest(without(kept, view.wilds))
    return Play(
        rank=rank,
        number=number,
        lower_plays=rank_count(without(view.playable, view.wilds | from_rank(played))),
        picks_up=kind == PICK_UP,
        wild=is_wild,
        burns=burns,
        splits=number < count(view.hand, played),
        plain=is_play and not is_wild,
        takes_chance=kind == CHANCE,
        passes=kind == PASS,
        highest_kept=highest_kept,
        next_answers=size(without(theirs & follows, view.wilds)),
        next_too_low=size(without(theirs, follows)),
        sets_up_four=is_play and not burns and would_burn(view, rank, number + count(theirs, rank)),
        keeps_cover=highest_kept >= highest(without(theirs, view.wilds)),
    )


@kernel
def offered(view: View) -> Offered:
    return Offered(view.offer_rank, view.offer_count, view.out_of_turn)


@kernel
def offer(view: View, action: int) -> Offer:
    return Offer(action != 0)


@kernel
def ranked(view: View, rank: int) -> Ranked:
    return Ranked(rank)


@kernel
def order(view: View, way: int) -> Order:
    return Order(way == LOWER)


@kernel
def victim(view: View, seat: int) -> Victim:
    return Victim((seat - view.seat) * view.direction % view.players, cards_left(view, seat))


class _SeenCards(Record):
    _hand: Cards
    _face_up: Cards
    _pile: Cards
    _next_known: Cards
    _next_face_up: Cards


@kernel
def _write_cards(view: View, _action: int, row: _SeenCards) -> None:
    row._hand, row._face_up, row._pile = known(view, view.seat), view.face_up, view.pile
    row._next_known = known(view, next_seat(view))
    row._next_face_up = face_up(view, next_seat(view))


def _texts(**columns: NDArray[Any]) -> Columns:
    """Cards that were not stated are counted in the place of NO_RANK."""

    def text(cards: int) -> str:
        return spaced([*names(cards), *BACK * count(cards, NO_RANK)], "none")

    return {name: each_distinct(text, column) for name, column in columns.items()}


def _own_cards(views: Rows, *_: object) -> Columns:
    own = views["_seats"][np.arange(len(views)), views["seat"]]
    return _texts(hand=np.where(own["hand_size"] > 0, views["hand"], 0), face_up=own["face_up"])


def _kept_cards(views: Rows, owners: NDArray[Any], face_up: NDArray[Any]) -> Columns:
    return _texts(kept=(views["hand"] + views["face_up"])[owners] - face_up)


def _recorded_cards(rows: Rows) -> Columns:
    return _texts(**{f"{name[1:]}_cards": rows[name] for name in _SeenCards.__annotations__})


CARD_COLUMNS = CardColumns(RowWriter(_SeenCards, _write_cards), _recorded_cards)
_UNRECORDED = ("fewest_cards_left", "moves")
DEALT = features_of(dealt, cards=lambda at, *_: _texts(cards=at["hand"] + at["face_up"]))
POSITION = features_of(position, cards=_own_cards, unrecorded=_UNRECORDED)
OFFERED = features_of(position, offered, cards=_own_cards, unrecorded=_UNRECORDED)

SWAP = features_of(swap, cards=_kept_cards)
PLAY = features_of(play)
OFFER = features_of(offer)
RANK = features_of(ranked)
ORDER = features_of(order)
VICTIM = features_of(victim)
