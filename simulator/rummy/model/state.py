"""The records of a game of 500 Rummy, in two parts.

The *board* is all that lies open on the table, with the choices of the seat that is asked. It lives
inside the view, where policies read it through helpers, so that nothing long is ever copied.
The *state* is all that is hidden: the hands, the stock, and what each seat remembers.
"""

from typing import Final

from simulator.core.engine.random_streams import Stream
from simulator.core.jit import Int8, Record, array, kernel
from simulator.rummy.model.cards import MAX_CARDS, Bunch, Card, Cards, fill
from simulator.rummy.model.meld_records import Tableau
from simulator.rummy.model.rule_keys import STOP_CALL, Keys

MAX_PLAYERS: Final = 8
MAX_WILDS: Final = 12
TO_PARTNER: Final = 2

# What the hand is waiting for. The first five are the decisions, in their order.
DRAW: Final = 0
MELD: Final = 1
DISCARD: Final = 2
CALL: Final = 3
SWAP: Final = 4
HAND_OVER: Final = 5
SCORED: Final = 6
GAME_OVER: Final = 7

# Values of `Board.ending`.
WENT_OUT: Final = 0
STOCK_OUT: Final = 1
CAPPED: Final = 2


class Rules(Keys):
    """The rules of play. Those of melds and of cards' values are worked out in the tableau."""

    players: int
    pack: Bunch
    deck: list[Int8] = array(MAX_CARDS)
    deck_size: int
    keeps_evidence: bool
    plain_pile: bool  # a stack of cards that all differ, of which a take brings those above
    plain_takes: bool  # a take's first play may be any, from the hand and all that lay above


class Throw(Record):
    """Where a scattered discard lies."""

    x: float
    y: float
    cos: float
    sin: float
    cover: Bunch  # the cards that lie on it


class Pile(Record):
    length: int
    held: Bunch
    cards: list[Int8] = array(MAX_CARDS)  # oldest first
    beneath: list[Cards] = array(MAX_CARDS)  # by index, in a stack: the cards below that one
    throws: list[Throw] = array(MAX_CARDS)


class SeatState(Record):
    hand_size: int
    played: int  # points in this hand
    total: int  # of the hands before this one
    penalty: int  # under `pile_penalty`, in this hand. It includes one that a meld may yet lift
    has_melded: bool
    first_play: int  # the number of the turn in which the seat first played, or 0
    last_take: int  # the cards that the seat's latest draw or call brought from the pile
    discarded: Cards
    passed_over: Cards  # those that lay on top when the seat drew from the stock
    # These three are kept only as evidence of hidden cards: see `engine/evidence.py`.
    last_discards: int  # a byte each, the newest lowest
    declined: Cards  # those that the seat left in the pile at its latest draw
    reshuffled: int  # at least so many of its hidden cards came from the latest reshuffle


class MeldedWild(Record):
    """One that a natural could replace, under `wild_swap`."""

    card: Card
    meld: int
    slot: int
    naturals: Cards  # those that it names
    owner: int  # the seat that played it
    doubled: bool


class Board(Record):
    rules: Rules

    hand_number: int  # from 0
    turns: int
    stock_size: int
    stock_from: Bunch  # the cards of the latest shuffle, which the stock must be among
    stock_is_known: bool  # it is the pile, turned over, and lies as in `turned_stock`
    phase: int
    asked: int
    turn: int  # the seat whose turn it is or, during calls, was
    next_turn: int
    called: int  # the kind of call that began this turn
    floating: bool  # this turn began with no cards
    owes_meld: bool  # this turn took the whole pile, and has had no new meld
    ending: int
    out: int  # the seat that went out

    # The choices of the seat that is asked.
    playable: Cards
    discardable: Cards
    swappable: Cards
    deepest_take: int  # the deepest that can be played at once, in a draw or a call
    takeable: Cards  # no card above that one can be played at once unless it is among these

    seats: list[SeatState] = array(MAX_PLAYERS)
    tableau: Tableau
    pile: Pile
    turned_stock: list[Int8] = array(MAX_CARDS)
    wild_count: int
    melded_wilds: list[MeldedWild] = array(MAX_WILDS)  # oldest first


class Memory(Record):
    """What one seat with imperfect recall knows."""

    recall: float
    stream: Stream
    known: list[Bunch] = array(MAX_PLAYERS)


class GameCounts(Record):
    """What is counted over a game, for its row of results."""

    decisions: int
    turns: int
    endings: list[int] = array(CAPPED + 1)
    past_half_way: bool
    behind: int  # a bit for each side that was behind at half-way
    finished: bool
    came_back: bool


class State(Record):
    hands: list[Bunch] = array(MAX_PLAYERS)
    seen: list[Bunch] = array(MAX_PLAYERS)  # the part of each hand that a perfect memory knows of
    stock: list[Int8] = array(MAX_CARDS)  # drawn from the end
    shuffler: Stream
    chance: Stream

    unasked: int  # these two have a bit for each seat, during calls
    callers: int
    call_depths: list[int] = array(MAX_PLAYERS)

    wild_of: int  # the seat that had played the wild of the latest swap

    scores: list[int] = array(MAX_PLAYERS)  # once the hand is over
    face_up: list[int] = array(MAX_PLAYERS)  # as dealt, under BY_UPCARD
    counts: GameCounts

    forgetful: int  # a bit for each seat. The rest matters only if there is one
    shown: list[Bunch] = array(MAX_PLAYERS)
    memories: list[Memory] = array(MAX_PLAYERS)


@kernel
def copy_cards(target: Bunch, source: Bunch, rules: Rules) -> None:
    """To name the pack changes nothing, but tells a specialised engine which cards cannot be there.

    It also keeps the two words from being read as one, which waits if they were just written.
    """
    fill(target, source.once & rules.pack.once, source.twice & rules.pack.twice)


@kernel
def left_of(rules: Rules, seat: int) -> int:
    return 0 if seat + 1 == rules.players else seat + 1


@kernel
def side_of(rules: Rules, seat: int) -> int:
    """The lowest seat of those that share a score with this one."""
    return seat & 1 if rules.partners else seat


@kernel
def may_lay_off(board: Board, seat: int) -> bool:
    return board.seats[seat].has_melded | board.tableau.rules.lays_off_unmelded


@kernel
def may_keep(board: Board) -> bool:
    return (board.called == STOP_CALL) & (board.phase == DISCARD)
