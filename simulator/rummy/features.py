"""The features of Rummy's positions and actions, and the columns of a recorded hand."""

import numpy as np

from simulator.core.contract.decision import Columns, RowWriter
from simulator.core.jit import Int32, Record, Rows, kernel
from simulator.rummy.engine.records import Table
from simulator.rummy.model.actions import KEEP, NO_SWAP, PASS, STOP, argument_of, meld_of, play_size
from simulator.rummy.model.cards import (
    JOKERS,
    SUITS,
    count,
    has,
    names,
    neighbours,
    of_suit,
    paired,
    rank_of,
)
from simulator.rummy.model.state import CALL, DRAW
from simulator.rummy.view.move_queries import (
    can_lay_off,
    completes_hand,
    completes_pile,
    play_points,
    swap_points,
    take_size,
    try_swap,
    try_take,
)
from simulator.rummy.view.table_queries import (
    View,
    hand_size,
    is_opponent,
    next_seat,
    points,
    shortest_opposing_hand,
    total,
    value,
)


class Features(Record):
    hand_size: int
    hand_points: int
    pile_size: int
    stock_size: int
    turns: int
    lap: int
    shortest_opposing_hand: int
    next_hand_size: int
    melds: int
    played: int
    total: int
    lead: int
    hand_number: int


class Take(Record):
    depth: int
    cards: int
    points: int
    deadwood: int
    cards_left: int


class Play(Record):
    cards: int
    points: int
    wilds: int
    lays_off: bool


class Swap(Record):
    change: int
    points: int
    deadwood: int
    cards_left: int


class Discard(Record):
    rank: int
    points: int
    connected: bool
    lays_off: bool
    completes_pile: bool
    completes_known: bool


@kernel
def _write_position(view: View, _action: int, row: Features) -> None:
    row.hand_size = view.hand_size
    row.hand_points = points(view, view.hand) + points(view, view.doubles)
    row.pile_size, row.stock_size, row.melds = view.pile_size, view.stock_size, view.meld_count
    row.turns = view.turns - int(view._board.phase != DRAW and view._board.phase != CALL)
    row.lap = row.turns // view.players + 1
    row.shortest_opposing_hand = shortest_opposing_hand(view)
    row.next_hand_size = hand_size(view, next_seat(view))
    row.played, row.total = view._board.seats[view.seat].played, total(view, view.seat)
    row.lead, row.hand_number = row.total - _best_opposing_total(view), view.hand_number + 1


@kernel
def _best_opposing_total(view: View) -> int:
    best = total(view, (view.seat + 1) % view.players)
    for seat in range(view.players):
        best = max(best, total(view, seat)) if is_opponent(view, seat) else best
    return best


@kernel
def _weigh_take(view: View, action: int, row: Take) -> None:
    """Points and deadwood are beyond what the hand could do without the take."""
    row.depth = 0 if action == PASS else argument_of(action)
    alone, taken = try_take(view, 0), try_take(view, row.depth)
    row.cards = take_size(view, row.depth) if row.depth else 0
    row.points, row.deadwood = taken.points - alone.points, taken.deadwood - alone.deadwood
    row.cards_left = taken.hand_size


@kernel
def _weigh_play(view: View, play: int, row: Play) -> None:
    if play != STOP:
        row.cards, row.points = play_size(play), play_points(view, play)
        row.wilds = count(view._board.tableau.spent, view.wilds)
        row.lays_off = meld_of(play) > 0


@kernel
def _weigh_swap(view: View, swap: int, row: Swap) -> None:
    alone, swapped = try_swap(view, NO_SWAP), try_swap(view, swap)
    row.change, row.cards_left = swap_points(view, swap), swapped.hand_size
    row.points, row.deadwood = swapped.points - alone.points, swapped.deadwood - alone.deadwood


@kernel
def _weigh_discard(view: View, action: int, row: Discard) -> None:
    card = argument_of(action)
    if action != KEEP:
        company = paired(view.hand) | view.doubles | neighbours(view.hand, view.low_aces)
        row.rank, row.points = rank_of(card), value(view, card)
        row.connected = has(company, card)
        row.lays_off, row.completes_pile = can_lay_off(view, card), completes_pile(view, card)
        for seat in range(view.players):
            row.completes_known |= is_opponent(view, seat) and completes_hand(view, seat, card)


def _hands(views: Rows, *_: object) -> Columns:
    """Hands seldom repeat, but their suits do."""
    once, twice = views["hand"], views["doubles"]
    parts = []
    for part in (*map(of_suit, range(SUITS)), JOKERS):
        packed = np.stack([once & part, twice & part], axis=1).view("V16").ravel()
        distinct, which = np.unique(packed, return_inverse=True)
        texts = [" ".join(names(*pair)) for pair in distinct.view(np.int64).reshape(-1, 2).tolist()]
        parts.append(np.array(texts, object)[which])
    hands = [" ".join(filter(None, each)) for each in zip(*parts, strict=True)]
    return {"hand": np.array(hands, object)}


class Hand(Record):
    score: Int32  # with a partner's, if there is one
    total: Int32  # after this hand, and before any bonus for winning the game
    played: Int32
    cards_left: Int32
    turns: Int32
    went_out: bool


@kernel
def _write_hand(table: Table, seat: int, row: Hand) -> None:
    board = table.seat_view._board
    own = board.seats[seat]
    row.score, row.total, row.played = table.state.scores[seat], own.total, own.played
    row.cards_left, row.turns, row.went_out = own.hand_size, board.turns, board.out == seat


POSITION = RowWriter(Features, _write_position, _hands)
TAKE = RowWriter(Take, _weigh_take)
PLAY = RowWriter(Play, _weigh_play)
DISCARD = RowWriter(Discard, _weigh_discard)
SWAP = RowWriter(Swap, _weigh_swap)
HAND = RowWriter(Hand, _write_hand)
