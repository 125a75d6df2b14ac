"""What one seat knows, and the helpers with which a policy reads the table.

The public fields are copies, which the engine never reads back. The board is the engine's own, and
a policy that names it, as any private field, is refused: it is read through helpers.
"""

from simulator.core.engine.base_view import BaseView, checked_seat
from simulator.core.jit import array, kernel, usually
from simulator.rummy.model.actions import cards_in, head_of
from simulator.rummy.model.cards import (
    NO_CARD,
    PACK,
    SUIT_BITS,
    SUITS,
    Bunch,
    Card,
    Cards,
    fill,
    has,
    just,
    plain,
    remove,
    remove_all,
)
from simulator.rummy.model.meld_records import Meld, Tableau, worth
from simulator.rummy.model.pile import card_at
from simulator.rummy.model.rule_keys import RUMMY_CALL
from simulator.rummy.model.state import MAX_PLAYERS, Board, SeatState, left_of, side_of


class View(BaseView):
    hand: Cards  # the cards that you hold
    doubles: Cards  # the cards of which you hold two
    hand_size: int  # how many you hold, second copies included
    wilds: Cards  # every card that is wild in this hand

    deepest_take: int  # in a draw or a call: the deepest card that you could play at once, or 0
    playable: Cards  # in a meld: the cards that are part of some play, or just the one that must be
    chosen: Card  # the card that you took for, until you have played it; otherwise NO_CARD
    must_play: bool  # STOP is not legal
    owes_meld: bool  # you took the whole pile, and lose `pile_penalty` unless you make a new meld
    discardable: Cards  # in a discard: the cards that may go
    may_keep: bool  # after a call of "stop": KEEP is legal
    swappable: Cards  # in a swap: your cards that could replace a melded wild

    pile_size: int  # how many discards there are
    stock_size: int  # how many cards are left to draw
    meld_count: int  # how many melds are on the table
    turns: int  # in this hand, by all players
    hand_number: int  # from 0

    # The rules.
    target: int  # the total that ends the game
    hands: int  # how many make a game, or 0 to play to the target
    packs: int  # 1 or 2
    partners: bool  # those who sit opposite share a score
    free_top: bool  # a top card may be taken without being played
    scattered: bool  # discards are thrown, and not stacked
    calls: bool  # whether there is any kind of call
    floats: bool  # going out takes a discard
    keeps_discard: bool  # a play may not empty your hand
    swaps: bool  # a melded wild may be swapped for its natural
    first_meld: int  # the least that your first meld in a hand must count
    rummy_doubles: bool  # going out in one turn, with no earlier play, scores double
    out_wins: bool  # whoever goes out and has reached the target wins
    low_aces: bool  # an ace may lie below a 2
    pile_penalty: int  # what taking the pile without a new meld costs, or 0
    meld_points: bool  # cards that are played score
    leftovers_to_winner: bool  # cards left in hand count for whoever went out

    _known: list[Bunch] = array(MAX_PLAYERS)
    _board: Board
    _trial: Tableau  # scratch space for helpers


@kernel
def _seat(view: View, seat: int) -> SeatState:
    return view._board.seats[checked_seat(view, seat)]


@kernel
def hand_size(view: View, seat: int) -> int:
    """How many cards a seat holds."""
    return _seat(view, seat).hand_size


@kernel
def known(view: View, seat: int) -> Cards:
    """The cards that you know a seat to hold."""
    return view.hand if seat == view.seat else view._known[checked_seat(view, seat)].once


@kernel
def played(view: View, seat: int) -> int:
    """The points that a seat has played in this hand."""
    return _seat(view, seat).played


@kernel
def total(view: View, seat: int) -> int:
    """A seat's total from the hands before this one. Partners share theirs."""
    return _seat(view, seat).total


@kernel
def has_melded(view: View, seat: int) -> bool:
    """Whether a seat has made a meld of its own in this hand."""
    return _seat(view, seat).has_melded


@kernel
def has_played(view: View, seat: int) -> bool:
    """Whether a seat has made any play in this hand, even a lay-off."""
    return _seat(view, seat).first_play != 0


@kernel
def last_take(view: View, seat: int) -> int:
    """How many cards a seat's latest draw or call brought from the pile. It is 0 for the stock."""
    return _seat(view, seat).last_take


@kernel
def discarded(view: View, seat: int) -> Cards:
    """The cards that a seat has discarded in this hand."""
    return _seat(view, seat).discarded


@kernel
def passed_over(view: View, seat: int) -> Cards:
    """The cards that a seat left on top of the pile in this hand, to draw from the stock."""
    return _seat(view, seat).passed_over


@kernel
def next_seat(view: View) -> int:
    """The seat whose turn comes after this one, unless somebody calls."""
    board = view._board
    would_take_over = board.asked != board.turn and board.rules.call == RUMMY_CALL
    return left_of(board.rules, board.asked) if would_take_over else board.next_turn


@kernel
def is_opponent(view: View, seat: int) -> bool:
    """Whether a seat is neither yours nor your partner's."""
    rules = view._board.rules
    return side_of(rules, checked_seat(view, seat)) != side_of(rules, view.seat)


@kernel
def shortest_opposing_hand(view: View) -> int:
    """The fewest cards that any opponent holds."""
    shortest = view._board.rules.deck_size
    for seat in range(view.players):
        shortest = min(shortest, hand_size(view, seat)) if is_opponent(view, seat) else shortest
    return shortest


@kernel
def checked_depth(view: View, depth: int) -> int:
    if not 1 <= depth <= view._board.pile.length:
        raise IndexError("there is no such depth: they run from 1 to view.pile_size")
    return depth


@kernel
def pile_card(view: View, depth: int) -> Card:
    """The discard at a depth, where 1 is the top or, of scattered ones, the newest."""
    return card_at(view._board.pile, checked_depth(view, depth))


@kernel
def pile_cards(view: View) -> Cards:
    """All the discards."""
    return view._board.pile.held.once


@kernel
def stock_card(view: View, depth: int) -> Card:
    """The card at a depth in a stock that was turned over, where 1 is next; otherwise NO_CARD."""
    board = view._board
    is_known = board.stock_is_known and 1 <= depth <= board.stock_size
    return int(board.turned_stock[board.stock_size - depth]) if is_known else NO_CARD


@kernel
def _meld(view: View, number: int) -> Meld:
    tableau = view._board.tableau
    if not 1 <= number <= tableau.meld_count:
        raise IndexError("there is no such meld: they run from 1 to view.meld_count")
    return tableau.melds[number]


@kernel
def meld_cards(view: View, number: int) -> Cards:
    """The cards of a meld, with those that its wilds name in full. Melds are numbered from 1."""
    meld = _meld(view, number)
    return cards_in(head_of(meld.kind, meld.key, number), meld.slots)


@kernel
def meld_owner(view: View, number: int) -> int:
    """The seat that began a meld."""
    return _meld(view, number).owner


@kernel
def unseen(view: View) -> Cards:
    """The cards that may be in the stock, or in another hand without your knowing."""
    write_unseen(view._trial.spent, view)
    return view._trial.spent.once


@kernel
def write_unseen(cards: Bunch, view: View) -> None:
    board = view._board
    fill(cards, board.rules.pack.once, board.rules.pack.twice)
    remove_all(cards, board.pile.held)
    remove_all(cards, board.tableau.melded)
    remove(cards, view.hand)
    remove(cards, view.doubles)
    for seat in range(view.players):
        if seat != view.seat:
            remove_all(cards, view._known[seat])


@kernel
def points(view: View, cards: Cards) -> int:
    """What a set of cards counts, in a hand or played with any ace high."""
    return worth(view._board.tableau.rules, cards)


@kernel
def value(view: View, card: Card) -> int:
    """What one card counts."""
    rules = view._board.tableau.rules
    if usually(0 <= card < SUITS * SUIT_BITS and has(PACK & ~rules.dealt_wilds, card)):
        return int(rules.natural_values[card])
    return points(view, just(plain(card)))
