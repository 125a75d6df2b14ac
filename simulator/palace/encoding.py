"""Palace in numbers. Every action is one step but a swap, which is a step for each card."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulator.core.contract.game import Encoding
from simulator.core.notation.ranks import RANKS, rank_name
from simulator.core.observations.encoding import counts
from simulator.palace.model.cards import count
from simulator.palace.observation import PalaceObservation

_PLACES = {rank: place for place, rank in enumerate(RANKS)}


def _heads_of(decision: str, numbers: NDArray[Any]) -> NDArray[Any]:
    return np.zeros_like(numbers) if decision == "swap" else numbers


def _ranks_in(swaps: NDArray[Any]) -> NDArray[Any]:
    by_rank: Any = count
    return np.asarray(by_rank(swaps[:, None], np.array(RANKS)), np.int8)


def _vector(seen: PalaceObservation) -> Iterator[float]:
    for cards in (seen.playable, seen.allowed, seen.pile, seen.streaks, seen.burnt):
        yield from counts(cards, _PLACES)
    for cards in ([seen.top], [seen.to_follow], [seen.offer_rank] * seen.offer_count):
        yield from counts(cards, _PLACES)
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
