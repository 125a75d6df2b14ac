"""Proves wins, losses and draws of Palace, from what one seat knows.

A win is a way to be the next one out. A loss is the same for the one opponent, from what *they*
know, with every hand that they may hold. It is a draw if nothing is hidden, and neither has a win.
"""

from collections.abc import Sequence
from typing import Any, Final, NamedTuple

import numpy as np

from simulator.compiler.native import native
from simulator.core.contract.proofs import DRAWN, LOST, WON, Proof
from simulator.core.jit import Record, Rows, kernel, new_rows
from simulator.core.notation.ranks import RANKS
from simulator.palace.endgame.graph import (
    FIRST_ROOT,
    MOST_NODES,
    NEVER,
    NOT_WON,
    add_edge,
    begin_edges,
    end_edges,
    is_full,
    start_graph,
)
from simulator.palace.endgame.keys import Ending, key_width
from simulator.palace.endgame.search import Solver, add_outcomes, search
from simulator.palace.engine.dealing import certain_slots, sure_cards
from simulator.palace.engine.evidence import accounts_for, cards_played
from simulator.palace.engine.hidden_cards import lay_out_view
from simulator.palace.engine.steps import Table
from simulator.palace.model.cards import (
    BACK_RANK,
    RANK_BITS,
    Cards,
    cards_of,
    count,
    has,
    less,
    rank_count,
    size,
)
from simulator.palace.model.slots import open_to
from simulator.palace.model.state import COMPLETE, MATCH, SWAP, State, is_out
from simulator.palace.positions.stated_position import Position
from simulator.palace.view.table_queries import (
    View,
    cards_left,
    face_down_size,
    face_up,
    hand_size,
    known,
    unseen,
)

MOST_POSITIONS: Final = MOST_NODES
"""For each side, where nothing is hidden and two players are left."""
FEW_POSITIONS: Final = 1 << 14
"""Anywhere else, and with more than MOST_CARDS in play."""
MOST_CARDS: Final = 24
_FIRST_POSITIONS = 1 << 8
_KEPT_POSITIONS = 1 << 18
_MOST_HANDS = 100  # that the opponent may hold, for a loss to be looked for
_MOST_PART_HANDS = 2000  # on the way there
_MOST_TO_SHED = 8  # ranks and unseen cards, for a win past unseen cards to be looked for
_MOST_BACKS = (1 << RANK_BITS) - 1
_NO_LIMIT = 1 << 30


@kernel
def _lay_out(ending: Ending, state: State, position: Position) -> None:
    """As the seat that is asked sees it."""
    view = position.seat_view
    lay_out_view(state, view)
    state.stock_size, state.moves = view.stock_size, min(view.moves, 1)
    state.pile += cards_of(BACK_RANK, min(position.gaps.pile, _MOST_BACKS))
    ending.prover, ending.players, ending.pool, ending.pending = view.seat, 0, unseen(view), 0
    for index in range(len(state.stock)):
        state.stock[index] = BACK_RANK
    for index in range(view.players):
        seat, sure = state.seats[index], sure_cards(view, index)
        ending.pool -= sure - seat.hand
        ending.slots[index] = certain_slots(view, accounts_for(view), index) * int(
            index != view.seat
        )
        seat.hand = sure + cards_of(BACK_RANK, seat.hand_size - size(sure))
        seat.face_up += cards_of(BACK_RANK, position.gaps.face_up[index])
        if not is_out(seat):
            ending.seats[ending.players] = index
            ending.players += 1
        seat.place = int(is_out(seat))


@kernel
def _give_hand(ending: Ending, state: State, seat: int, hidden: Cards) -> None:
    if hidden:
        state.seats[seat].hand += hidden - cards_of(BACK_RANK, size(hidden))
        ending.pool, ending.slots[seat] = ending.pool - hidden, 0


@kernel
def _hide_hand(ending: Ending, state: State, view: View, action: int) -> None:
    """Turn over the seat's own cards, but for those that were seen or that it is about to play."""
    own, (rank, number) = state.seats[view.seat], cards_played(state, action)
    hidden = less(own.hand, view._seats[view.seat].known)
    hidden -= cards_of(
        rank, max(min(number - count(own.hand - hidden, rank), count(hidden, rank)), 0)
    )
    if size(hidden) <= _MOST_BACKS:
        own.hand += cards_of(BACK_RANK, size(hidden)) - hidden
        ending.pool += hidden


class Attempt(Record):
    """One side's search."""

    prover: int
    opponent: int  # of the seat that is asked, if there is only one
    hides_hand: bool  # whether the prover may not know the cards of the seat that is asked
    solver: Solver


@kernel
def _plant(
    attempts: Rows,
    table: Table,
    position: Position,
    actions: Any,
    hands: Any,
    most: int,
) -> None:
    """A root for each action, from `FIRST_ROOT` on. It must be won with each of their `hands`."""
    attempt = attempts[0]
    solver, state = attempt.solver, table.state
    ending, graph = solver.ending, solver.graph
    _lay_out(ending, state, position)
    start_graph(graph, key_width(ending), len(actions), most)
    for index in range(len(actions)):
        solver.node = FIRST_ROOT + index
        begin_edges(graph, solver.node, False)
        for hidden in hands:
            _lay_out(ending, state, position)
            _give_hand(ending, state, attempt.opponent, hidden)
            ending.prover = attempt.prover
            if attempt.hides_hand:
                _hide_hand(ending, state, position.seat_view, actions[index])
            if is_full(graph):
                add_edge(graph, solver.node, NEVER, 0)
            else:
                add_outcomes(solver, table, actions[index])
        end_edges(graph, solver.node)


_spare: list[Rows] = []
"""Each is an array of one Attempt, which Numba takes in far faster than so large a record."""


def _spare_attempt() -> Rows:
    try:
        return _spare.pop()
    except IndexError:
        return new_rows(Attempt, 1)


class _Side:
    def __init__(
        self, table: Table, prover: int, opponent: int, hides_hand: bool, jit: bool
    ) -> None:
        self._table, self._jit, self._attempt = table, jit, _spare_attempt()
        self._attempt[["prover", "opponent", "hides_hand"]] = prover, opponent, hides_hand
        self._graph = self._attempt["solver"]["graph"]
        self._moves = self._graph["nodes"]["moves"][0, FIRST_ROOT:]
        self.is_settled = False

    def plant(
        self, position: Position, actions: Sequence[int], hands: list[int], most: int
    ) -> None:
        arrays = np.array(actions, np.int64), np.array(hands, np.int64)
        native(_plant, jit=self._jit)(self._attempt, self._table, position, *arrays, most)

    def search(self, open_actions: list[int], most: int) -> None:
        roots = np.array(open_actions, np.int64) + FIRST_ROOT
        self.is_settled = native(_search, jit=self._jit)(self._attempt, self._table, roots, most)

    def close(self) -> None:
        """Fresh memory is slow to get, so it is kept, unless much of it was used."""
        if self._graph["node_count"][0] <= _KEPT_POSITIONS:
            _spare.append(self._attempt)

    def moves(self, index: int) -> int | None:
        """To its win after an action."""
        moves = int(self._moves[index])
        return None if moves == NOT_WON else moves


@kernel
def _search(attempts: Rows, table: Table, roots: Any, most: int) -> bool:
    return search(attempts[0].solver, table, roots, most)


class _Sight(NamedTuple):
    """What is hidden in a position."""

    opponents: list[int]
    hands: list[Cards]
    """The hidden cards that the only opponent may hold, unless there are too many ways."""
    is_hands_only: bool
    """Nothing else is hidden, so the opponent can tell the seat's own hand."""
    fits: bool
    """Whether each hand has room for all the backs that it could come to hold."""

    @property
    def is_full(self) -> bool:
        return self.is_hands_only and len(self.hands) == 1


def _sight(position: Position) -> _Sight:
    view, gaps = position.seat_view, position.gaps
    seats = [each for each in range(view.players) if cards_left(view, each) or gaps.face_up[each]]
    opponents = [each for each in seats if each != view.seat]
    hidden = {each: int(hand_size(view, each) - size(sure_cards(view, each))) for each in opponents}
    pool = int(unseen(view) - sum(sure_cards(view, each) - known(view, each) for each in opponents))
    most_backs = max(view.draws_up_to, *hidden.values()) + gaps.pile + max(gaps.face_up)
    is_hands_only = size(pool) == sum(hidden.values()) + gaps.burnt
    hands = _hands(view, opponents[0], pool, hidden[opponents[0]]) if len(opponents) == 1 else []
    return _Sight(opponents, hands, is_hands_only, most_backs <= _MOST_BACKS)


def _hands(view: View, seat: int, pool: Cards, number: int) -> list[Cards]:
    slots, found = int(certain_slots(view, accounts_for(view), seat)), {0}
    for slot in range(number):
        ranks = [rank for rank in RANKS if has(open_to(slots, slot), rank)]
        found = (
            {hand + cards_of(rank, 1) for hand in found for rank in ranks if has(pool - hand, rank)}
            if len(found) <= _MOST_PART_HANDS
            else set()
        )
    return sorted(found) if len(found) <= _MOST_HANDS else []


def _could_win(view: View, seat: int) -> bool:
    """Otherwise a search is not worth its time."""
    unseen_cards = face_down_size(view, seat) + view.stock_size
    ranks = rank_count(known(view, seat)) + rank_count(face_up(view, seat))
    return bool(not unseen_cards or unseen_cards + ranks <= _MOST_TO_SHED)


def prove(
    table: Table, position: Position, actions: Sequence[int], jit: bool
) -> list[Proof | None]:
    view = position.seat_view
    if view._phase == SWAP:
        return [None] * len(actions)
    moves_left, table.rules.max_moves = table.rules.max_moves - view.moves, _NO_LIMIT
    sight, seat = _sight(position), int(view.seat)
    cards = view.pile_size + sum(cards_left(view, each) for each in range(view.players))
    most = MOST_POSITIONS if sight.is_full and cards <= MOST_CARDS else FEW_POSITIONS
    sides, opponent = {}, sight.opponents[0]
    if _could_win(view, seat):
        sides[WON] = _Side(table, seat, opponent, False, jit)
        sides[WON].plant(position, actions, sight.hands if sight.is_full else [0], most)
    if sight.hands and sight.fits and _could_win(view, opponent):
        sides[LOST] = _Side(table, opponent, opponent, not sight.is_hands_only, jit)
        sides[LOST].plant(position, actions, sight.hands, most)
    _search_in_turn(list(sides.values()), len(actions), most if sight.fits else 0)
    first = view.players - view.players_left + 1
    places, found = {WON: first, LOST: first + 1}, list[Proof | None]()
    is_closed = sight.is_full and all(each.is_settled for each in sides.values())
    for index in range(len(actions)):
        wins = [
            (name, moves)
            for name, each in sides.items()
            if (moves := each.moves(index)) is not None
        ]
        if wins:
            ((name, moves),) = wins
            waits = view._phase in (MATCH, COMPLETE) and not actions[index]  # That is no move.
            proof = Proof(name, moves + int(waits), float(places[name]))
            found.append(proof if moves <= moves_left else None)
        else:
            found.append(Proof(DRAWN, 0, first + 0.5) if is_closed else None)
    for side in sides.values():
        side.close()
    return found


def _search_in_turn(sides: list[_Side], actions: int, most: int) -> None:
    """A win for one side spares the other the search."""
    limit = _FIRST_POSITIONS
    while limit <= most and not all(each.is_settled for each in sides):
        for side in [each for each in sides if not each.is_settled]:
            left = [at for at in range(actions) if all(each.moves(at) is None for each in sides)]
            side.search(left, limit)
        limit *= 2
