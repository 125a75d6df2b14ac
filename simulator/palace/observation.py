"""What a seat knows in Palace: as Python values, and as a vector for the environment."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulator.core.contract.game import Encoding, counts
from simulator.core.contract.values import Card
from simulator.core.notation.ranks import RANKS, Rank, rank_name
from simulator.observations.observation import Observation, reader
from simulator.palace.model.cards import Cards, RankSet, count, one_of_each
from simulator.palace.notation import CARDS, cards
from simulator.palace.view.table_queries import View, goes_lower

_open_cards, _to_turn, _deck = (reader(View, name) for name in ("hand", "_to_turn", "_deck"))
_face_up = reader(View, "face_up")
_PLACES = {rank: place for place, rank in enumerate(RANKS)}


class Seat(NamedTuple):
    hand_size: int
    known: tuple[Card, ...]
    """The part of its hand that you know."""

    face_up: tuple[Card, ...]
    face_down_size: int

    @property
    def cards_left(self) -> int:
        return self.hand_size + len(self.face_up) + self.face_down_size


class PalaceObservation(
    Observation,
    view=View,
    converters={Cards: cards, RankSet: lambda ranks: cards(one_of_each(ranks)), Rank: CARDS.get},
):
    @property
    def hand(self) -> tuple[Card, ...]:
        """Unlike a view's, it never stands for the face-up cards."""
        packed = _open_cards(self._data)
        is_empty = packed == _face_up(self._data) and not self._view._seats[self.seat].hand_size
        return () if is_empty else cards(packed[0])

    @property
    def turn(self) -> int:
        """The seat whose turn it is, or was before an offer."""
        return int(self.seat + _to_turn(self._data)[0])

    @property
    def seats(self) -> tuple[Seat, ...]:
        shown = self._view["_seats"][: self.players]
        fields = zip(*(shown[name].tolist() for name in Seat._fields), strict=True)
        return tuple(
            Seat(size, self.hand if seat == self.seat else cards(known), cards(face_up), face_down)
            for seat, (size, known, face_up, face_down) in enumerate(fields)
        )

    @property
    def unseen(self) -> tuple[Card, ...]:
        """The cards whose place you do not know."""
        left = list(cards(_deck(self._data)[0]))
        for place in (self.pile, self.burnt, *(each.known + each.face_up for each in self.seats)):
            for card in place:
                left.remove(card)
        return tuple(left)

    @property
    def goes_lower(self) -> bool:
        """Whether the next play must go down from the rank to follow."""
        return bool(goes_lower(self._view))


def _heads_of(decision: str, numbers: NDArray[Any]) -> NDArray[Any]:
    return np.zeros_like(numbers) if decision == "swap" else numbers


def _ranks_in(swaps: NDArray[Any]) -> NDArray[Any]:
    by_rank: Any = count
    return np.asarray(by_rank(swaps[:, None], np.array(RANKS)), np.int8)


def _vector(seen: PalaceObservation) -> Iterator[float]:
    for some in (seen.playable, seen.allowed, seen.pile, seen.streaks, seen.burnt):
        yield from counts(some, _PLACES)
    for some in ([seen.top], [seen.to_follow], [seen.offer_rank] * seen.offer_count):
        yield from counts(some, _PLACES)
    yield from (seen.pile_size / 10, seen.stock_size / 10, seen.direction, seen.out_of_turn)
    yield from counts([seen.seat], {seat: seat for seat in range(seen.players)})
    seats = seen.seats
    for seat in seats[seen.seat :] + seats[: seen.seat]:
        yield from (*counts(seat.known, _PLACES), *counts(seat.face_up, _PLACES))
        yield from (seat.hand_size / 10, seat.face_down_size)


ENCODING = Encoding(
    more_heads={},
    parts=[f"face up {rank_name(rank)}" for rank in RANKS],
    heads_of=_heads_of,
    parts_of=_ranks_in,
    vector=_vector,
)
