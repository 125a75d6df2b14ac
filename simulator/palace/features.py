"""The features of Palace's positions and actions. They read nothing but the view and the action."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulator.core.contract.decision import Columns, RowWriter, each_distinct
from simulator.core.contract.events import BACK
from simulator.core.contract.words import spaced
from simulator.core.jit import Int8, Int16, Int32, Record, Rows, kernel
from simulator.palace.model.actions import (
    LOWER,
    PICK_UP,
    PLAY_CARDS,
    action_count,
    action_kind,
    action_rank,
)
from simulator.palace.model.cards import (
    NO_RANK,
    count,
    from_rank,
    has,
    lowest,
    names,
    rank_count,
    size,
    without,
)
from simulator.palace.view.table_queries import View, cards_left, hand_size, next_seat, would_burn


class Dealt(Record):
    wilds: Int8
    ranks: Int8


class Swap(Record):
    wilds_up: Int8
    ranks_up: Int8
    lowest_up: Int8
    ranks_kept: Int8
    lowest_kept: Int8


class InPlay(Record):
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


class Offered(InPlay):
    offer_rank: Int8
    offer_count: Int8
    out_of_turn: bool


class Play(Record):
    rank: Int8
    number: Int8
    lower_plays: Int8
    picks_up: bool
    wild: bool
    burns: bool
    splits: bool


class Offer(Record):
    accepts: bool


class Ranked(Record):
    rank: Int8


class Order(Record):
    lower: bool


class Victim(Record):
    seats_on: Int8
    victim_cards_left: Int16


@kernel
def _write_dealt(view: View, _action: int, row: Dealt) -> None:
    cards = view.hand + view.face_up
    row.wilds, row.ranks = size(cards & view.wilds), rank_count(cards)


@kernel
def _write_swap(view: View, face_up: int, row: Swap) -> None:
    kept = view.hand + view.face_up - face_up
    row.wilds_up, row.ranks_up = size(face_up & view.wilds), rank_count(face_up)
    row.lowest_up = lowest(without(face_up, view.wilds))
    row.ranks_kept, row.lowest_kept = rank_count(kept), lowest(without(kept, view.wilds))


@kernel
def _write_position(view: View, _action: int, row: InPlay) -> None:
    following = next_seat(view)
    row.hand_size, row.cards_left = hand_size(view, view.seat), cards_left(view, view.seat)
    row.wilds = size(view.hand & view.wilds)
    row.plain_plays = rank_count(without(view.playable, view.wilds))
    row.top, row.to_follow = view.top, view.to_follow
    row.pile_size, row.stock_size = view.pile_size, view.stock_size
    row.pile_wilds = size(view.pile & view.wilds)
    row.pile_lowest = lowest(without(view.pile, view.wilds))
    row.next_hand_size = hand_size(view, following)
    row.next_cards_left = cards_left(view, following)
    row.players_left, row.moves = view.players_left, view.moves
    row.fewest_cards_left = row.next_cards_left
    for seat in range(view.players):
        if seat != view.seat and cards_left(view, seat):
            row.fewest_cards_left = min(row.fewest_cards_left, cards_left(view, seat))


@kernel
def _write_play(view: View, action: int, row: Play) -> None:
    rank, number = action_rank(action), action_count(action)
    row.rank, row.number = rank, number
    row.picks_up = action_kind(action) == PICK_UP
    if action_kind(action) == PLAY_CARDS:
        row.lower_plays = rank_count(without(view.playable, view.wilds | from_rank(rank)))
        row.wild, row.burns = has(view.wilds, rank), would_burn(view, rank, number)
        row.splits = number < count(view.hand, rank)


@kernel
def _write_offered(view: View, action: int, row: Offered) -> None:
    _write_position(view, action, row)
    row.offer_rank, row.offer_count = view.offer_rank, view.offer_count
    row.out_of_turn = view.out_of_turn


@kernel
def _write_offer(view: View, action: int, row: Offer) -> None:
    row.accepts = action != 0


@kernel
def _write_rank(view: View, rank: int, row: Ranked) -> None:
    row.rank = rank


@kernel
def _write_order(view: View, order: int, row: Order) -> None:
    row.lower = order == LOWER


@kernel
def _write_victim(view: View, victim: int, row: Victim) -> None:
    row.seats_on = (victim - view.seat) * view.direction % view.players
    row.victim_cards_left = cards_left(view, victim)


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


DEALT = RowWriter(Dealt, _write_dealt, lambda at, *_: _texts(cards=at["hand"] + at["face_up"]))
POSITION = RowWriter(InPlay, _write_position, _own_cards, unrecorded=("fewest_cards_left", "moves"))
OFFERED = replace(POSITION, layout=Offered, write=_write_offered)

SWAP = RowWriter(Swap, _write_swap, _kept_cards)
PLAY = RowWriter(
    Play, _write_play, in_positions=("picks_up", "rank", "number", "wild", "burns", "splits")
)
OFFER = RowWriter(Offer, _write_offer, in_positions=())
RANK = RowWriter(Ranked, _write_rank)
ORDER = RowWriter(Order, _write_order, in_positions=())
VICTIM = RowWriter(Victim, _write_victim)
