"""500 Rummy's part in dealing hidden cards: which cards each hand may be made up from.

Once the pile has been made into a new stock, the unseen cards are of two kinds. The *old* ones were
in hands at the time, and must still be. The others are in the stock, or were drawn from it since.
"""

from simulator.core.contract.dealing import (
    NO_EVIDENCE,
    BaseDealing,
    DealingKit,
    add_option,
    draw_option,
)
from simulator.core.jit import Record, array, copy_record, each, kernel
from simulator.rummy.engine.records import Table
from simulator.rummy.model.cards import (
    JOKER_CARD,
    JOKERS,
    PACK,
    Bunch,
    Card,
    add,
    count,
    fill,
    has,
    just,
    remove,
    remove_all,
)
from simulator.rummy.model.state import MAX_PLAYERS, left_of
from simulator.rummy.view.table_queries import View, hand_size, write_unseen


class Hidden(Record):
    hands: list[Bunch] = array(MAX_PLAYERS)  # whole, with the known cards


class Dealing(BaseDealing):
    seat_view: View
    hidden: Hidden
    old: Bunch
    others: Bunch
    # By seat, how many cards are still to be dealt, and how many of those are old.
    wanted: list[int] = array(MAX_PLAYERS)
    old_wanted: list[int] = array(MAX_PLAYERS)


def keep_evidence(table: Table, least: int) -> None:
    table.seat_view._board.rules.keeps_evidence |= least != NO_EVIDENCE


@kernel
def begin(dealing: Dealing) -> None:
    view, board, others = dealing.seat_view, dealing.seat_view._board, dealing.others
    write_unseen(others, view)
    for index in range(board.stock_size if board.stock_is_known else 0):
        remove(others, just(int(board.turned_stock[index])))
    copy_record(dealing.old, others)
    if not board.stock_is_known:
        fill(others, others.once & board.stock_from.once, others.twice & board.stock_from.twice)
    remove_all(dealing.old, others)
    for seat in range(view.players):
        hand = dealing.hidden.hands[seat]
        copy_record(hand, view._known[seat])
        if seat == view.seat:
            fill(hand, view.hand, view.doubles)
        dealing.wanted[seat], dealing.old_wanted[seat] = hand_size(view, seat) - count(hand), 0
    for _ in range(count(dealing.old)):
        dealing.old_wanted[_seat_with_room(dealing)] += 1
    dealing.seat = view.seat


@kernel
def _seat_with_room(dealing: Dealing) -> int:
    """For one more old card. Each place where it could be is as likely as the next."""
    board = dealing.seat_view._board
    dealing.options = 0
    for seat in range(board.rules.players):
        room = dealing.wanted[seat] - board.seats[seat].reshuffled - dealing.old_wanted[seat]
        add_option(dealing, seat, max(room, 0))
    return draw_option(dealing)


@kernel
def _pool(dealing: Dealing) -> Bunch:
    return dealing.old if dealing.old_wanted[dealing.seat] else dealing.others


@kernel
def list_options(dealing: Dealing) -> bool:
    view = dealing.seat_view
    while dealing.wanted[dealing.seat] == 0:
        dealing.seat = left_of(view._board.rules, dealing.seat)
        if dealing.seat == view.seat:
            return False
    pool, dealing.options = _pool(dealing), 0
    for card in each(pool.once & PACK):
        add_option(dealing, card, 1 + int(has(pool.twice, card)))
    if pool.once & JOKERS:
        add_option(dealing, JOKER_CARD, count(pool, JOKERS))
    return True


@kernel
def give(dealing: Dealing, card: Card) -> None:
    remove(_pool(dealing), just(card))
    add(dealing.hidden.hands[dealing.seat], just(card))
    dealing.wanted[dealing.seat] -= 1
    dealing.old_wanted[dealing.seat] = max(dealing.old_wanted[dealing.seat] - 1, 0)


@kernel
def is_possible(dealing: Dealing) -> bool:
    return True


@kernel
def write_real(hidden: Hidden, table: Table) -> None:
    for seat in range(table.run.players):
        copy_record(hidden.hands[seat], table.state.hands[seat])


@kernel
def yet_to_deal(dealing: Dealing, real: Hidden, card: Card) -> int:
    alike = JOKERS if card == JOKER_CARD else just(card)
    return count(real.hands[dealing.seat], alike) - count(dealing.hidden.hands[dealing.seat], alike)


DEALING = DealingKit(
    Dealing, keep_evidence, begin, list_options, give, is_possible, write_real, yet_to_deal
)
