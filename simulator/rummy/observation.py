"""What a seat knows in 500 Rummy."""

from typing import Any, NamedTuple

from simulator.core.contract import values
from simulator.core.jit.primitives import each
from simulator.core.notation.ranks import ACE
from simulator.core.observations.observation import Observation, reader
from simulator.rummy.model.actions import RUN
from simulator.rummy.model.cards import Card, Cards, card
from simulator.rummy.notation import CARDS, Held, cards
from simulator.rummy.view.record import View
from simulator.rummy.view.table_queries import write_unseen

_hand, _doubles = reader(View, "hand"), reader(View, "doubles")


class Seat(NamedTuple):
    hand_size: int
    known: Held
    """The part of its hand that you know."""

    played: int
    """Points, in this hand."""

    total: int
    """Of the hands before this one."""

    has_melded: bool
    last_take: int
    discarded: Held
    passed_over: Held


class Meld(NamedTuple):
    number: int
    kind: str
    """`run` or `set`."""

    cards: Held
    """Each different card that it holds, or that a wild in it names in full."""

    size: int
    rank: int | None
    """That of a set."""

    owner: int


class Wild(NamedTuple):
    card: values.Card
    meld: int
    stands_for: Held
    owner: int


def _meld(number: int, meld: Any) -> Meld:
    slots, key = list(each(meld.slots)), int(meld.key)
    if meld.kind != RUN:
        named = tuple(CARDS[card(key, suit)] for suit in slots)
        return Meld(number, "set", named, int(meld.length), key, int(meld.owner))
    corner = next((at for at in range(len(slots)) if slots[at] > slots[at - 1] + 1), 0)
    named = tuple(CARDS[card(slot + 1 if slot else ACE, key)] for slot in slots)
    return Meld(number, "run", named[corner:] + named[:corner], len(named), None, int(meld.owner))


class RummyObservation(
    Observation, view=View, converters={Cards: cards, Card: CARDS.get}, omit=["doubles"]
):
    @property
    def hand(self) -> Held:
        return cards(_hand(self._data)[0], _doubles(self._data)[0])

    @property
    def wilds(self) -> Held:
        """Each different card that is wild in this hand."""
        pack = self._view._board.rules.pack
        return tuple(dict.fromkeys(cards(int(self._view.wilds & pack.once))))

    @property
    def turn(self) -> int:
        """The seat whose turn it is, or was before a call."""
        return int(self._view._board.turn)

    @property
    def pile(self) -> Held:
        """From the oldest discard to the newest, so `pile[-depth]` is the card at a depth."""
        return tuple(
            map(CARDS.__getitem__, self._view._board.pile.cards[: self.pile_size].tolist())
        )

    @property
    def covering(self) -> tuple[Held, ...]:
        """Where the discards are scattered: for each card of `pile`, those that lie on it."""
        covers = self._view._board.pile.throws["cover"][: self.pile_size * self.scattered]
        return tuple(cards(*cover) for cover in covers.tolist())

    @property
    def melds(self) -> tuple[Meld, ...]:
        melds = self._view._board.tableau.melds
        return tuple(_meld(number, melds[number]) for number in range(1, self.meld_count + 1))

    @property
    def melded_wilds(self) -> tuple[Wild, ...]:
        """Where wilds may be swapped: those on the table, oldest first."""
        board = self._view._board
        return tuple(
            Wild(CARDS[int(wild.card)], int(wild.meld), cards(int(wild.naturals)), int(wild.owner))
            for wild in board.melded_wilds[: board.wild_count * self.swaps]
        )

    @property
    def stock_order(self) -> Held:
        """Where the stock is the pile turned over: its cards, from the top."""
        board = self._view._board
        order = board.turned_stock[: self.stock_size * board.stock_is_known]
        return tuple(CARDS[int(number)] for number in reversed(order))

    @property
    def seats(self) -> tuple[Seat, ...]:
        shown, known = self._view._board.seats[: self.players], self._view._known.tolist()
        columns = {name: shown[name].tolist() for name in Seat._fields if name != "known"}
        for name in ("discarded", "passed_over"):
            columns[name] = map(cards, columns[name])
        columns["known"] = [
            self.hand if seat == self.seat else cards(*known[seat]) for seat in range(self.players)
        ]
        return tuple(map(Seat, *(columns[name] for name in Seat._fields)))

    @property
    def unseen(self) -> Held:
        """The cards whose place you do not know."""
        write_unseen(unseen := self._view._trial.spent, self._view)
        return cards(int(unseen.once), int(unseen.twice))
