"""What a seat knows in 500 Rummy: as Python values, and as a vector for the environment."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulator.core.contract import values
from simulator.core.contract.game import Encoding, counts
from simulator.core.jit import each
from simulator.core.notation.cards import SUIT_SYMBOLS
from simulator.core.notation.ranks import ACE, JOKER, RANKS, rank_name
from simulator.observations.observation import Observation, reader
from simulator.rummy.model import actions
from simulator.rummy.model.actions import RUN, SET, SWAP_WILD, head_of
from simulator.rummy.model.cards import LONGEST_RUN, Card, Cards, card
from simulator.rummy.model.meld_records import MAX_MELDS
from simulator.rummy.notation import CARDS, Held, cards
from simulator.rummy.view.table_queries import View, write_unseen

_hand, _doubles = reader(View, "hand"), reader(View, "doubles")
_PLACES = {card: place for place, card in enumerate(dict.fromkeys(CARDS.values()))}
_SLOTS = range(LONGEST_RUN + 1)
_MELDS = {
    **{head_of(RUN, suit, 0): f"run in {symbol}" for suit, symbol in enumerate(SUIT_SYMBOLS)},
    **{head_of(SET, rank, 0): f"set of {rank_name(rank)}" for rank in RANKS},
    **{head_of(RUN, 0, meld): f"lay_off on {meld}" for meld in range(1, MAX_MELDS + 1)},
}
_SWAPS = {head_of(SWAP_WILD, 0, meld): f"swap on {meld}" for meld in range(1, MAX_MELDS + 1)}
_MELD_FIELDS = 6
_ON_ARRAYS: Any = actions  # Its kernels are plain arithmetic.


class Seat(NamedTuple):
    hand_size: int
    known: Held
    """The part of its hand that you know."""

    played: int
    """Points, in this hand."""

    total: int
    """Of the hands before this one."""

    penalty: int
    """For taking the pile, in this hand. It includes one that a new meld may yet lift."""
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


def _heads(decision: str, numbers: NDArray[Any]) -> NDArray[Any]:
    kind, meld = _ON_ARRAYS.kind_of(numbers), _ON_ARRAYS.meld_of(numbers)
    if decision == "swap":
        return np.asarray(_ON_ARRAYS.head_of(kind, 0, meld))
    new_meld = _ON_ARRAYS.head_of(np.where(kind == RUN, RUN, SET), _ON_ARRAYS.key_of(numbers), 0)
    heads = np.where(meld > 0, _ON_ARRAYS.head_of(RUN, 0, meld), new_meld)
    return np.where(_ON_ARRAYS.is_play(numbers), heads, numbers)


def _parts(numbers: NDArray[Any]) -> NDArray[Any]:
    """A play's slots, which are its lowest bits, or else the two cards of a swap."""
    slots = 3 * len(_SLOTS)
    if actions.kind_of(int(numbers[0])) != SWAP_WILD or numbers[0] == actions.NO_SWAP:
        octets = numbers.astype("<i8").view(np.uint8).reshape(len(numbers), -1)
        bits = np.unpackbits(octets, axis=1, count=slots, bitorder="little")
        return np.pad(bits, ((0, 0), (0, len(_PLACES))))
    swapped = ((actions.swap_gives(each), actions.swap_takes(each)) for each in numbers.tolist())
    return np.array([[0] * slots + counts(pair, _PLACES) for pair in swapped], np.int8)


def _meld_numbers(meld: Meld, seen: RummyObservation) -> tuple[float, ...]:
    is_run = meld.kind == "run"
    first, last = (meld.cards[0].rank, meld.cards[-1].rank) if is_run else (meld.rank or 0,) * 2
    suits = sum({1 << (card.suit or 0) for card in meld.cards})
    return is_run, first / JOKER, last / JOKER, suits / 10, meld.size / 10, meld.owner == seen.seat


def _vector(seen: RummyObservation) -> Iterator[float]:
    melds, seats, depths = seen.melds, seen.seats, [0.0] * len(_PLACES)
    melded = [card for meld in melds for card in meld.cards]
    for some in (
        seen.unseen,
        seen.playable,
        [seen.chosen],
        seen.wilds,
        melded,
        seen.stock_order[:1],
    ):
        yield from counts(some, _PLACES)
    for index, discard in enumerate(seen.pile):
        depths[_PLACES[discard]] = 1 / (seen.pile_size - index)
    yield from (*depths, seen.pile_size / 10, seen.stock_size / 10, seen.turns / 10)
    for meld in melds:
        yield from _meld_numbers(meld, seen)
    yield from [0.0] * (_MELD_FIELDS * (MAX_MELDS - len(melds)))
    for seat in seats[seen.seat :] + seats[: seen.seat]:
        yield from (*counts(seat.known, _PLACES), *counts(seat.discarded, _PLACES))
        yield from (seat.hand_size / 10, seat.last_take / 10, seat.has_melded)
        yield from (seat.played / 100, seat.total / seen.target)


ENCODING = Encoding(
    more_heads={
        **{("meld", head): name for head, name in _MELDS.items()},
        **{("swap", head): name for head, name in _SWAPS.items()},
    },
    parts=[
        *(f"{kind} in slot {slot}" for kind in ("natural", "joker", "wild") for slot in _SLOTS),
        *(f"swap {card}" for card in _PLACES),
    ],
    heads_of=_heads,
    parts_of=_parts,
    vector=_vector,
)
