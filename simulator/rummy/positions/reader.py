"""Reads a stated position of 500 Rummy, refuses one that cannot arise, and describes it."""

from collections.abc import Sequence

from simulator.core.contract.positions import BasePosition, PositionKit, Statement
from simulator.core.engine.base_table import NOBODY
from simulator.core.engine.random_streams import Stream
from simulator.core.jit import copy_record, kernel
from simulator.core.notation.cards import split_seats
from simulator.core.notation.errors import InputError, about, counted, normal_name
from simulator.core.notation.ranks import parse_rank, rank_name
from simulator.core.notation.value_types import OneRank
from simulator.rummy.engine.dealing import Hidden
from simulator.rummy.engine.evidence import assume_discards_in_turn
from simulator.rummy.engine.records import Table
from simulator.rummy.engine.scoring import best_total, sole_leader
from simulator.rummy.engine.steps import STEPS
from simulator.rummy.engine.turns import clear_table
from simulator.rummy.model.cards import MAX_CARDS, Card, add, fill, just, show
from simulator.rummy.model.meld_records import make_wild
from simulator.rummy.model.pile import card_at
from simulator.rummy.model.rule_keys import (
    BY_DEALER,
    BY_UPCARD,
    FLOATING,
    NO_RANK,
    SCATTERED,
    TURN_OVER,
)
from simulator.rummy.model.state import CALL, DISCARD, DRAW, MELD, SWAP, Board, side_of
from simulator.rummy.positions.stated_parts import WrittenMeld, as_cards, ask, last_discarder, spelt
from simulator.rummy.view.table_queries import View, is_opponent, stock_card

KEYS = {
    "hand": "Your hand.",
    "pile": "The discards, oldest first. If they are scattered, put / between the heaps.",
    "decision": "draw (the default), swap, meld, discard or call.",
    "whose_turn": "For a call: who has just discarded. 1 is the player after you.",
    "taken": "After the draw: the pile card that you took for, if you still hold it; or pile.",
    "melds": "Your melds, with their lay-offs: 5h 6h 7h / 9c 9d joker.",
    "other_melds": "Everyone else's melds.",
    "stock": "How many cards the stock has.",
    "stock_order": "The stock from the top, if it is the pile turned over.",
    "their_hand_size": "How many cards each of the others holds, in playing order: 3 / 7.",
    "their_known": "The cards that you know are in their hands: Kh Ks / none.",
    "points": "What you have played in this hand, if not just your melds.",
    "their_points": "What each of the others has played in this hand.",
    "total": "Your total from earlier hands.",
    "their_total": "Their totals from earlier hands.",
    "hand_number": "Which hand of the game this is, from 1.",
    "wild_rank": "The wild rank, where the dealer's card sets it.",
}

_DECISIONS = ("draw", "swap", "meld", "discard", "call")
_MOST_POINTS = 10**7
_EARLIER_TURN = -1
_USUAL_UPCARD_DEAL = 8
_HEAP_WIDTH, _HEAP_LENGTH = 75, 100  # in millimetres, a little more than a card
_TO_DO = {
    DRAW: "draw",
    MELD: "play or stop",
    DISCARD: "discard",
    SWAP: "swap a wild or not",
    CALL: "call or not",
}


class Position(BasePosition):
    """One that was stated is seen from seat 0. All that is on view must be stated."""

    seat_view: View
    real_cards: Hidden


def read(statement: Statement, table: Table, position: Position) -> str:
    state, board = table.state, table.seat_view._board
    is_take = normal_name(str(statement.text("decision"))) == "take"
    decision = "draw" if is_take else statement.word("decision", _DECISIONS) or "draw"
    if "hand" not in statement:
        raise InputError("say what you hold, with hand, and what is in the pile, with pile")
    hand = as_cards("hand", statement.cards("hand") or ())
    clear_table(state, board, 0)
    heaps = _heaps(statement, board)
    own, others = _melds(statement, "melds"), _melds(statement, "other_melds")
    known = [each or [] for each in statement.their_cards("their_known")]
    _read_stock_order(statement, board)
    statement.check_pack(int(board.rules.packs), int(board.rules.jokers))

    _read_wild_rank(statement, board)
    _read_score(statement, board)
    melded = _put_down(statement, board, own, others)
    _lay_pile(board, heaps, last_discarder(statement, decision))
    for card in hand:
        add(state.hands[0], just(card))
    for seat, cards in enumerate(known, 1):
        for card in as_cards("their_known", [each for each in cards if each.rank]):
            add(state.seen[seat], just(card))
    board.seats[0].hand_size = len(hand)
    on_view = len(hand) + int(board.pile.length) + sum(len(meld.cards) for meld in own + others)
    _share_out(statement, board, [len(each) for each in known], melded, on_view)
    _check_deal(board, sum(melded), decision)
    ask(statement, table, decision)
    STEPS.show(table)
    copy_record(position.seat_view, table.seat_view)
    return decision


def _heaps(statement: Statement, board: Board) -> list[list[Card]]:
    if "pile" not in statement:
        statement.assume("The pile is empty.")
        return []
    written = statement.text("pile")
    parts = split_seats(written) if board.rules.discards == SCATTERED else [written]
    if board.rules.discards == SCATTERED:
        statement.assume("Each discard covers those before it in its heap, and no others.")
    return [as_cards("pile", statement.name("pile", part)) for part in parts]


def _melds(statement: Statement, key: str) -> list[WrittenMeld]:
    written = statement.text(key) if key in statement else "none"
    if isinstance(written, list | tuple) and all(isinstance(each, str) for each in written):
        written = (" / " if any(" " in each.strip() for each in written) else " ").join(written)
    parts = written if isinstance(written, list | tuple) else split_seats(str(written))
    return [meld for part in parts if (meld := WrittenMeld(statement, key, part)).cards]


def _read_stock_order(statement: Statement, board: Board) -> None:
    if "stock_order" not in statement:
        if board.rules.stock_out == TURN_OVER:
            statement.assume("The pile has not been turned over yet.")
        return
    if board.rules.stock_out != TURN_OVER:
        raise InputError("stock_order: nobody knows the stock's order unless stock_out=turn_over")
    cards = as_cards("stock_order", statement.cards("stock_order") or ())[:MAX_CARDS]
    if statement.number("stock", MAX_CARDS) not in (None, len(cards)):
        raise InputError(f"stock_order has {counted(len(cards), 'card')}, so leave out stock")
    board.stock_size, board.stock_is_known = len(cards), True
    board.turned_stock[: len(cards)] = cards[::-1]


def _read_wild_rank(statement: Statement, board: Board) -> None:
    if (board.rules.wild_rank == BY_DEALER) != ("wild_rank" in statement):
        raise InputError(
            "the dealer's card sets the wild rank in these rules, so give wild_rank"
            if board.rules.wild_rank == BY_DEALER
            else "the dealer's card sets no wild rank in these rules; use --set wild_rank=RANK"
        )
    if board.rules.wild_rank == BY_DEALER:
        with about("wild_rank"):
            rank = OneRank(("none",)).parse(statement.text("wild_rank"))
        make_wild(board.tableau.rules, NO_RANK if rank == "none" else parse_rank(rank))


def _read_score(statement: Statement, board: Board) -> None:
    rules = board.rules
    theirs = statement.their_numbers("their_total", _MOST_POINTS, -_MOST_POINTS)
    totals = [statement.number("total", _MOST_POINTS, -_MOST_POINTS), *theirs]
    if None in totals[: 2 if rules.partners else None]:
        statement.assume("Totals from earlier hands that you did not give are 0.")
    for seat in range(rules.players):
        board.seats[seat].total = totals[side_of(rules, seat)] or 0
    if not rules.hands and best_total(board) >= rules.target and sole_leader(board) != NOBODY:
        raise InputError(
            f"a total of {best_total(board)} would have ended a game to {rules.target}"
        )
    most = min(rules.hands or rules.max_hands, rules.max_hands)
    number = statement.number("hand_number", most, 1)
    if number is None:
        number = min(1 + any(totals), most)
        if rules.hands > 1:
            statement.assume(f"This is hand {number} of {rules.hands}.")
    board.hand_number = number - 1


def _put_down(
    statement: Statement, board: Board, own: Sequence[WrittenMeld], others: Sequence[WrittenMeld]
) -> list[int]:
    """Returns how many cards each seat has melded."""
    melded, players = [0] * statement.players, statement.players
    owners = [0] * len(own) + [1 + index % (players - 1) for index in range(len(others))]
    for owner, meld in zip(owners, [*own, *others], strict=True):
        board.seats[owner].played += meld.put_down(board, owner)
        board.seats[owner].has_melded = True
        melded[owner] += len(meld.cards)
    stated = [statement.number("points", _MOST_POINTS)]
    stated += statement.their_numbers("their_points", _MOST_POINTS)
    for seat, points in enumerate(stated):
        board.seats[seat].played = board.seats[seat].played if points is None else points
        if melded[seat] or points:
            board.seats[seat].first_play = _EARLIER_TURN
    if board.rules.rummy_doubles and board.seats[0].first_play:
        statement.assume("You made your first play before this turn.")
    if not owners:
        statement.assume("Nothing has been melded.")
    elif None in stated:
        shared = ", and the others made theirs in turn" if players > 2 and bool(others) else ""
        statement.assume(f"Each meld scored for its maker alone{shared}.")
    return melded


def _lay_pile(board: Board, heaps: Sequence[Sequence[Card]], last: int) -> None:
    """Scattered heaps lie side by side. The cards were discarded in turn, the last by `last`."""
    pile = board.pile
    across = board.rules.throw_area // _HEAP_WIDTH + 1
    for number, heap in enumerate(heaps):
        for index, card in enumerate(heap):
            if board.rules.discards == SCATTERED:
                throw = pile.throws[pile.length]
                throw.x, throw.y = number % across * _HEAP_WIDTH, number // across * _HEAP_LENGTH
                throw.cos, throw.sin = 1.0, 0.0
                fill(throw.cover, 0, 0)
                for above in heap[index + 1 :]:
                    add(throw.cover, just(above))
            pile.cards[pile.length], pile.beneath[pile.length] = card, pile.held.once
            pile.length += 1
            add(pile.held, just(card))
    assume_discards_in_turn(board, last)


def _share_out(
    statement: Statement, board: Board, known: Sequence[int], melded: Sequence[int], on_view: int
) -> None:
    """Every card that is not on view is in the stock or in another hand."""
    rules, hidden = board.rules, int(board.rules.deck_size) - on_view
    stated = statement.their_numbers(
        "their_hand_size", MAX_CARDS, 0 if rules.go_out == FLOATING else 1
    )
    stock = int(board.stock_size) if board.stock_is_known else statement.number("stock", MAX_CARDS)
    dealt = _USUAL_UPCARD_DEAL if rules.hand_size == BY_UPCARD else rules.hand_size
    sizes = [
        max(seen, 1) if size is None else size for size, seen in zip(stated, known, strict=True)
    ]
    guessed = [index for index, size in enumerate(stated) if size is None]
    while guessed and sum(sizes) < hidden - (stock or 0):
        lightest = min(guessed, key=lambda index: sizes[index] + melded[index + 1])
        if stock is None and sizes[lightest] + melded[lightest + 1] >= dealt:
            break
        sizes[lightest] += 1
    rest = hidden - sum(sizes)
    if rest < 0 or rest != (rest if stock is None else stock):
        raise InputError(
            f"the hands, the melds, the pile and the stock come to "
            f"{on_view + sum(sizes) + (stock or 0)} cards, but these rules have {rules.deck_size}"
            + (
                "; leave out stock to have it worked out"
                if rest >= 0 and not board.stock_is_known
                else ""
            )
        )
    for index, size in enumerate(sizes):
        who = "your opponent" if rules.players == 2 else f"player {index + 1} after you"
        if size < known[index]:
            raise InputError(
                f"{who} holds {counted(size, 'card')}, so {known[index]} cannot be known"
            )
        if index in guessed:
            statement.assume(f"{who.capitalize()} holds {counted(size, 'card')}.")
        board.seats[index + 1].hand_size = size
    board.stock_size = rest
    drawn = rules.deck_size - rules.players * dealt - 1 - rest
    board.turns = min(max(drawn, board.pile.length - 1, 0), rules.max_turns - 1)


def _check_deal(board: Board, melded: int, decision: str) -> None:
    """A hand shrinks only as cards are melded, and grows only by a take that melds some."""
    dealt = board.rules.hand_size
    sizes = [board.seats[seat].hand_size for seat in range(board.rules.players)]
    missing = sum(max(dealt - size, 0) for size in sizes)
    if missing > melded:
        raise InputError(
            f"these rules deal {dealt} cards to each of {len(sizes)} players, and the hands are "
            f"{missing} short of that with {melded} melded; give all the melds, or your own "
            "deal, as in --set hand_size=7"
        )
    if decision in ("draw", "call") and not melded and dealt != BY_UPCARD and sizes[0] > dealt:
        raise InputError(
            f"these rules deal {dealt} cards, so with nothing melded you cannot hold {sizes[0]} "
            "before your draw; if you have drawn, give --decision meld or discard"
        )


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
