"""Notes what play tells of the cards that are hidden in each hand, beyond what every view has."""

from typing import Final

from simulator.core.jit import kernel
from simulator.rummy.model.cards import JOKERS, PACK, Card, Cards, just, size
from simulator.rummy.model.rule_keys import NO_UPCARD
from simulator.rummy.model.state import Board, SeatState, State

DISCARD_BITS: Final = 8
_NEWEST_DISCARD = (1 << DISCARD_BITS) - 1
_LAST_DISCARDS = (1 << 4 * DISCARD_BITS) - 1


@kernel
def note_draw(board: Board, from_stock: bool) -> None:
    seat = board.seats[board.turn]
    seat.declined = board.pile.held.once
    seat.reshuffled += int(from_stock and not board.stock_is_known)


@kernel
def note_discard(seat: SeatState, card: Card) -> None:
    seat.last_discards = (seat.last_discards << DISCARD_BITS | card) & _LAST_DISCARDS


@kernel
def note_leaving(state: State, board: Board, once: Cards, twice: Cards) -> None:
    """Of cards that are about to leave a hand: any may have come from the latest shuffle."""
    seat, seen = board.seats[board.turn], state.seen[board.turn]
    naturals = board.stock_from.once & PACK
    hidden = size(once & ~seen.once & naturals) + size(twice & ~seen.twice & naturals)
    if board.stock_from.once & JOKERS:
        hidden += max(size(once & JOKERS) - size(seen.once & JOKERS), 0)
    seat.reshuffled = max(seat.reshuffled - hidden, 0)


@kernel
def assume_discards_in_turn(board: Board, last: int) -> None:
    """For a position whose past is not known. `last` is the seat that discarded last."""
    pile, players = board.pile, board.rules.players
    for index in range(players):
        seat = board.seats[index]
        seat.discarded = seat.last_discards = seat.declined = 0
    has_upcard = board.rules.upcard != NO_UPCARD and not board.tableau.meld_count
    beneath = 0
    for index in range(pile.length):
        seat, card = board.seats[(last + 1 + index - pile.length) % players], int(pile.cards[index])
        if index or not has_upcard:
            seat.discarded, seat.declined = seat.discarded | just(card), beneath
            note_discard(seat, card)
        beneath |= just(card)


@kernel
def recent_discard(seat: SeatState, age: int) -> Card:
    return seat.last_discards >> age * DISCARD_BITS & _NEWEST_DISCARD
