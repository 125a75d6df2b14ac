"""The features of Rummy's positions and actions, and the columns of a recorded hand.

A policy may call them too: `features.position(view).pile_size`.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulator.core.contract.decision import CardColumns, Columns, RowWriter, features_of
from simulator.core.jit import Int8, Int16, Int32, Record, Rows, array, kernel
from simulator.rummy.engine.records import Table
from simulator.rummy.model.actions import KEEP, NO_SWAP, PASS, STOP, argument_of, meld_of, play_size
from simulator.rummy.model.cards import (
    JOKERS,
    MAX_CARDS,
    SUITS,
    Card,
    Cards,
    card_name,
    count,
    just,
    names,
    neighbours,
    of_suit,
    paired,
    rank_of,
    same_ranks,
    size,
)
from simulator.rummy.model.state import CALL, DRAW
from simulator.rummy.view.move_queries import (
    completes_hand,
    completes_pile,
    completing,
    lay_offs,
    play_cards,
    play_points,
    swap_points,
    take_cards,
    take_size,
    try_swap,
    try_take,
)
from simulator.rummy.view.pile_reading import (
    deepest,
    meldable,
    melding_pairs,
    next_opponent,
    takeable,
)
from simulator.rummy.view.table_queries import (
    View,
    discarded,
    hand_size,
    is_opponent,
    known,
    last_take,
    next_seat,
    passed_over,
    pile_cards,
    played,
    points,
    shortest_opposing_hand,
    total,
    unseen,
)


class Position(NamedTuple):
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
    ready_cards: Int16
    unready_cards: Int16
    pile_points: Int32
    pile_outs: Int16
    own_take: Int16
    their_take: Int16
    their_known: Int16
    their_last_take: Int16


class Take(NamedTuple):
    depth: int
    cards: int
    points: int
    deadwood: int
    cards_left: int
    pile_left: Int16
    keeps_take: bool


class Play(NamedTuple):
    cards: int
    points: int
    wilds: int
    lays_off: bool
    cards_left: Int16
    keeps_take: bool


class Swap(NamedTuple):
    change: int
    points: int
    deadwood: int
    cards_left: int


class Discard(NamedTuple):
    rank: int
    points: int
    connected: bool
    lays_off: bool
    completes_pile: bool
    completes_known: bool
    wild: bool
    ready: bool
    outs: Int8
    takes_back: bool
    feeds: bool
    opens_pile: Int8
    pile_partners: Int8
    unseen_pairs: Int8
    like_theirs: bool


@kernel
def position(view: View) -> Position:
    turns = view.turns - int(view._board.phase != DRAW and view._board.phase != CALL)
    rival, pile = next_opponent(view), pile_cards(view)
    ready = size(meldable(view, view.hand, view.doubles))
    return Position(
        hand_size=view.hand_size,
        hand_points=points(view, view.hand) + points(view, view.doubles),
        pile_size=view.pile_size,
        stock_size=view.stock_size,
        turns=turns,
        lap=turns // view.players + 1,
        shortest_opposing_hand=shortest_opposing_hand(view),
        next_hand_size=hand_size(view, next_seat(view)),
        melds=view.meld_count,
        played=played(view, view.seat),
        total=total(view, view.seat),
        lead=total(view, view.seat) - _best_opposing_total(view),
        hand_number=view.hand_number + 1,
        ready_cards=ready,
        unready_cards=view.hand_size - ready,
        pile_points=points(view, pile),
        pile_outs=size(completing(view, pile) & unseen(view)),
        own_take=deepest(view, takeable(view, view.hand, pile)),
        their_take=deepest(view, takeable(view, known(view, rival), pile)),
        their_known=size(known(view, rival)),
        their_last_take=last_take(view, rival),
    )


@kernel
def _best_opposing_total(view: View) -> int:
    best = total(view, (view.seat + 1) % view.players)
    for seat in range(view.players):
        best = max(best, total(view, seat)) if is_opponent(view, seat) else best
    return best


@kernel
def take(view: View, action: int) -> Take:
    """Points and deadwood are beyond what the hand could do without the take."""
    depth = 0 if action == PASS else argument_of(action)
    alone = try_take(view, 0)
    taken = try_take(view, depth) if depth else alone
    cards, number = (take_cards(view, depth), take_size(view, depth)) if depth else (0, 0)
    return Take(
        depth=depth,
        cards=number,
        points=taken.points - alone.points,
        deadwood=taken.deadwood - alone.deadwood,
        cards_left=taken.hand_size,
        pile_left=view.pile_size - number,
        keeps_take=takeable(view, view.hand | cards, pile_cards(view) & ~cards) != 0,
    )


@kernel
def play(view: View, action: int) -> Play:
    scored, number = play_points(view, action), 0 if action == STOP else play_size(action)
    wilds = count(view._board.tableau.spent, view.wilds) if number else 0
    kept = view.hand & ~play_cards(view, action)
    return Play(
        cards=number,
        points=scored,
        wilds=wilds,
        lays_off=meld_of(action) > 0,
        cards_left=view.hand_size - number,
        keeps_take=takeable(view, kept, pile_cards(view)) != 0,
    )


@kernel
def swap(view: View, action: int) -> Swap:
    alone, swapped = try_swap(view, NO_SWAP), try_swap(view, action)
    return Swap(
        change=swap_points(view, action),
        points=swapped.points - alone.points,
        deadwood=swapped.deadwood - alone.deadwood,
        cards_left=swapped.hand_size,
    )


@kernel
def discard(view: View, action: int) -> Discard:
    """For KEEP, each is 0."""
    card, rival = argument_of(action), next_opponent(view)
    alone, pile, hidden = just(card) * int(action != KEEP), pile_cards(view), unseen(view)
    kept, theirs = view.hand & ~alone, known(view, rival)
    company = paired(view.hand) | view.doubles | neighbours(view.hand, view.low_aces)
    partners = same_ranks(alone) & ~alone | neighbours(alone, view.low_aces)
    return Discard(
        rank=rank_of(card) if alone else 0,
        points=points(view, alone),
        connected=company & alone != 0,
        lays_off=lay_offs(view) & alone != 0,
        completes_pile=alone != 0 and completes_pile(view, card),
        completes_known=alone != 0 and _completes_known(view, card),
        wild=view.wilds & alone != 0,
        ready=meldable(view, view.hand, view.doubles) & alone != 0,
        outs=size(completing(view, view.hand) & ~completing(view, kept) & hidden),
        takes_back=takeable(view, kept, pile | alone) & alone != 0,
        feeds=takeable(view, theirs, pile | alone) & alone != 0,
        opens_pile=size(completing(view, pile | alone) & ~completing(view, pile) & hidden),
        pile_partners=size(partners & pile),
        unseen_pairs=melding_pairs(view, hidden, alone),
        like_theirs=partners & (discarded(view, rival) | passed_over(view, rival)) != 0,
    )


@kernel
def _completes_known(view: View, card: Card) -> bool:
    found = False
    for seat in range(view.players):
        found |= is_opponent(view, seat) and completes_hand(view, seat, card)
    return found


class _SeenCards(Record):
    _hand: Cards
    _doubles: Cards
    _their_known: Cards
    _melded: Cards
    _pile: list[Int8] = array(MAX_CARDS)  # oldest first, and then zeros


@kernel
def _write_cards(view: View, _action: int, row: _SeenCards) -> None:
    row._hand, row._doubles = view.hand, view.doubles
    row._their_known, row._melded = (
        known(view, next_opponent(view)),
        view._board.tableau.melded.once,
    )
    for index in range(view.pile_size):
        row._pile[index] = view._board.pile.cards[index]


def _recorded_cards(rows: Rows) -> Columns:
    piles, which = np.unique(rows["_pile"], axis=0, return_inverse=True)
    texts = [" ".join(map(card_name, filter(None, pile))) for pile in piles.tolist()]
    return {
        "hand_cards": _texts(rows["_hand"], rows["_doubles"]),
        "pile_cards": np.array(texts, object)[which],
        "their_known_cards": _texts(rows["_their_known"], 0 * rows["_hand"]),
        "melded_cards": _texts(rows["_melded"], 0 * rows["_hand"]),
    }


def _texts(once: NDArray[Any], twice: NDArray[Any]) -> NDArray[Any]:
    """Hands seldom repeat, but their suits do."""
    parts = []
    for part in (*map(of_suit, range(SUITS)), JOKERS):
        packed = np.stack([once & part, twice & part], axis=1).view("V16").ravel()
        distinct, which = np.unique(packed, return_inverse=True)
        texts = [" ".join(names(*pair)) for pair in distinct.view(np.int64).reshape(-1, 2).tolist()]
        parts.append(np.array(texts, object)[which])
    hands = [" ".join(filter(None, each)) for each in zip(*parts, strict=True)]
    return np.array(hands, object)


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


CARD_COLUMNS = CardColumns(RowWriter(_SeenCards, _write_cards), _recorded_cards)
POSITION = features_of(position, cards=lambda at, *_: {"hand": _texts(at["hand"], at["doubles"])})
TAKE = features_of(take)
PLAY = features_of(play)
DISCARD = features_of(discard)
SWAP = features_of(swap)
HAND = RowWriter(Hand, _write_hand)
