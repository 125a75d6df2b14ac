"""The records that a run of 500 Rummy works on, and how a view is filled in from them."""

from typing import Final

from simulator.core.contract.steps import BaseNote
from simulator.core.engine.base_table import BaseGameRow, BaseTable, Standing
from simulator.core.jit import Int8, Int16, Int32, Record, array, copy_record, kernel
from simulator.core.rules.schema import RuleSet
from simulator.rummy.engine.seen_cards import write_known
from simulator.rummy.model.cards import MAX_CARDS, Bunch
from simulator.rummy.model.pile import card_at, throw_at
from simulator.rummy.model.presets import write_rules
from simulator.rummy.model.state import MAX_PLAYERS, State, Throw, may_keep
from simulator.rummy.view.table_queries import View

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
    penalty: int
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
        seat.penalty = board.seats[index].penalty
        seat.played, seat.total = board.seats[index].played, board.seats[index].total


def set_rules(view: View, rules: RuleSet, players: int) -> None:
    write_rules(view._board, rules, players)
    for name in ("players", "target", "hands", "packs", "partners", "first_meld", "rummy_doubles"):
        setattr(view, name, getattr(view._board.rules, name))
    view.pile_penalty = max(view._board.rules.pile_penalty, 0)
    view.meld_points = rules["meld_points"]
    view.free_top = rules["top_discard"] == "free"
    view.scattered = rules["discards"] == "scattered"
    view.calls = rules["call"] != "off"
    view.floats = rules["go_out"] == "discard"
    view.keeps_discard = rules["go_out"] == "keep"
    view.out_wins = rules["target_winner"] == "out" and not rules["hands"]
    view.swaps = rules["wild_swap"]
    view.low_aces = rules["aces"] != "high"
    view.leftovers_to_winner = rules["leftovers"] == "to_winner"


@kernel(inline=True)
def fill_view(view: View, state: State) -> None:
    """Show the game to the seat that is asked."""
    board = view._board
    tableau, hand = board.tableau, state.hands[board.asked]
    view.hand, view.doubles = hand.once & board.rules.pack.once, hand.twice & board.rules.pack.twice
    write_known(view._known, state, board.asked, board.rules)
    view.seat = board.asked
    view.hand_size = board.seats[board.asked].hand_size
    view.wilds = tableau.rules.wilds
    view.deepest_take = board.deepest_take
    view.playable = board.playable
    view.chosen = tableau.chosen
    view.must_play = tableau.must_play
    view.owes_meld = board.owes_meld and board.asked == board.turn
    view.discardable = board.discardable & board.rules.pack.once
    view.swappable = board.swappable
    view.may_keep = may_keep(board)
    view.pile_size = board.pile.length
    view.stock_size = board.stock_size
    view.meld_count = tableau.meld_count
    view.turns = board.turns
    view.hand_number = board.hand_number
