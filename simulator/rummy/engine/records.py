"""The records that a run of 500 Rummy works on and writes: its table, tallies, rows and notes."""

from typing import Final

from simulator.core.contract.steps import BaseNote
from simulator.core.engine.base_table import BaseGameRow, BaseTable
from simulator.core.engine.standings import Standing
from simulator.core.jit.kernel import kernel
from simulator.core.jit.primitives import copy_record
from simulator.core.jit.records import Int8, Int16, Int32, Record, array
from simulator.rummy.model.cards import MAX_CARDS, Bunch
from simulator.rummy.model.pile import card_at, throw_at
from simulator.rummy.model.state import MAX_PLAYERS, State, Throw
from simulator.rummy.view.record import View

LOWEST_HAND_SCORE: Final = -1000
HAND_SCORE_STEP: Final = 5
HAND_SCORE_BINS: Final = 700
TAKE_BINS: Final = 40


class Tallies(Record):
    hand_scores: list[list[int]] = array(MAX_PLAYERS, HAND_SCORE_BINS)
    takes: list[list[int]] = array(MAX_PLAYERS, TAKE_BINS)


class Table(BaseTable):
    state: State
    seat_view: View
    tallies: Tallies


class GameRow(BaseGameRow):
    comeback: Int8
    half_way: Int8
    hands: Int16
    went_out: Int16
    stock_outs: Int16
    capped: Int16
    turns: Int32
    decisions: Int32


class SeatRow(Standing):
    score: Int32


class SeatNote(Record):
    hand: Bunch
    seen: Bunch
    face_up: int
    played: int
    score: int
    total: int


class Note(BaseNote):
    phase: int
    asked: int
    chosen: int
    meld_count: int
    wild_rank: int
    turns: int
    ending: int
    out: int
    wild_of: int
    newest: int  # the newest discard, if there is any
    throw: Throw
    stock_size: int
    stock: list[Int8] = array(MAX_CARDS)
    seats: list[SeatNote] = array(MAX_PLAYERS)


@kernel
def write_note(note: Note, table: Table) -> None:
    state, board = table.state, table.seat_view._board
    note.phase, note.asked, note.turns = board.phase, board.asked, board.turns
    note.ending, note.out, note.wild_of = board.ending, board.out, state.wild_of
    note.chosen, note.meld_count = board.tableau.chosen, board.tableau.meld_count
    note.wild_rank = board.tableau.rules.wild_rank
    if board.pile.length:
        note.newest = card_at(board.pile, 1)
        copy_record(note.throw, throw_at(board.pile, 1))
    note.stock_size = board.stock_size
    for index in range(board.stock_size):
        note.stock[index] = state.stock[index]
    for index in range(board.rules.players):
        seat = note.seats[index]
        copy_record(seat.hand, state.hands[index])
        copy_record(seat.seen, state.seen[index])
        seat.face_up, seat.score = state.face_up[index], state.scores[index]
        seat.played, seat.total = board.seats[index].played, board.seats[index].total
