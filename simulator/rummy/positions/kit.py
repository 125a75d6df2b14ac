"""A position of 500 Rummy in words, and the kit that hands positions to the rest."""

from simulator.core.contract.positions import PositionKit
from simulator.core.engine.random_streams import Stream
from simulator.core.jit.kernel import kernel
from simulator.core.notation.messages import counted
from simulator.core.notation.ranks import rank_name
from simulator.rummy.model.card_text import show
from simulator.rummy.model.pile import card_at
from simulator.rummy.model.rule_keys import BY_DEALER
from simulator.rummy.model.state import CALL, DISCARD, DRAW, MELD, SWAP, Board
from simulator.rummy.positions.meld_reader import spelt
from simulator.rummy.positions.reader import KEYS, Position, read
from simulator.rummy.view.table_queries import is_opponent, stock_card

_TO_DO = {
    DRAW: "draw",
    MELD: "play or stop",
    DISCARD: "discard",
    SWAP: "swap a wild or not",
    CALL: "call or not",
}


@kernel
def fill_gaps(position: Position, stream: Stream) -> None:
    """A position of Rummy has none."""


def describe(position: Position) -> list[str]:
    view = position.seat_view
    board = view._board
    lines = [f"You hold {show(view.hand, view.doubles)}, and are to {_TO_DO[board.phase]}."]
    for seat in range(1, view.players):
        known, size = view._known[seat], board.seats[seat].hand_size
        who = f"Player {seat} after you" if view.players > 2 else "Your opponent"
        who = who if is_opponent(view, seat) else "Your partner"
        among = f", among them {show(known.once, known.twice)}" if known.once else ""
        lines.append(f"{who} holds {counted(size, 'card')}{among}.")
    lines.append(f"The pile {_pile(board)}. The stock has {counted(view.stock_size, 'card')}.")
    if board.stock_is_known and view.stock_size:
        stock = [stock_card(view, depth) for depth in range(1, view.stock_size + 1)]
        lines.append(f"From the top, the stock is {spelt(stock)}.")
    if view.meld_count:
        played = ", ".join(str(board.seats[seat].played) for seat in range(view.players))
        melded = show(board.tableau.melded.once, board.tableau.melded.twice)
        lines.append(f"Melded: {melded}. Points played, from you on: {played}.")
    if any(totals := [board.seats[seat].total for seat in range(view.players)]):
        lines.append(f"Totals from earlier hands, from you on: {', '.join(map(str, totals))}.")
    if board.rules.wild_rank == BY_DEALER and board.tableau.rules.wild_rank:
        lines.append(f"The wild rank is {rank_name(board.tableau.rules.wild_rank)}.")
    return lines


def _pile(board: Board) -> str:
    depths = range(1, board.pile.length + 1)
    cards = ", ".join(f"{depth}: {spelt([card_at(board.pile, depth)])}" for depth in depths)
    return f"by depth is {cards}" if cards else "is empty"


POSITIONS = PositionKit(Position, KEYS, read, fill_gaps, describe)
