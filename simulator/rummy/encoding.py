"""500 Rummy in numbers. A play is a step for its meld, and then one for each of its cards."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulator.core.contract.game import Encoding
from simulator.core.notation.cards import SUIT_SYMBOLS
from simulator.core.notation.ranks import JOKER, RANKS, rank_name
from simulator.core.observations.encoding import counts
from simulator.rummy.model import actions
from simulator.rummy.model.actions import RUN, SET, SWAP_WILD, head_of
from simulator.rummy.model.cards import LONGEST_RUN
from simulator.rummy.model.meld_records import MAX_MELDS
from simulator.rummy.notation import CARDS
from simulator.rummy.observation import Meld, RummyObservation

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


def _meld(meld: Meld, seen: RummyObservation) -> tuple[float, ...]:
    is_run = meld.kind == "run"
    first, last = (meld.cards[0].rank, meld.cards[-1].rank) if is_run else (meld.rank or 0,) * 2
    suits = sum({1 << (card.suit or 0) for card in meld.cards})
    return is_run, first / JOKER, last / JOKER, suits / 10, meld.size / 10, meld.owner == seen.seat


def _vector(seen: RummyObservation) -> Iterator[float]:
    melds, seats, depths = seen.melds, seen.seats, [0.0] * len(_PLACES)
    melded = [card for meld in melds for card in meld.cards]
    for cards in (
        seen.unseen,
        seen.playable,
        [seen.chosen],
        seen.wilds,
        melded,
        seen.stock_order[:1],
    ):
        yield from counts(cards, _PLACES)
    for index, card in enumerate(seen.pile):
        depths[_PLACES[card]] = 1 / (seen.pile_size - index)
    yield from (*depths, seen.pile_size / 10, seen.stock_size / 10, seen.turns / 10)
    for meld in melds:
        yield from _meld(meld, seen)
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
