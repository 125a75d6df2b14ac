"""Palace in numbers. Every action is one step but a swap, which is a step for each card."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from simulator.core.engine.base_view import MAX_SEATS
from simulator.core.notation.ranks import RANKS, rank_name
from simulator.core.observations.encoding import Array, Encoding, counts
from simulator.palace.model import actions
from simulator.palace.model.cards import NO_RANK, count
from simulator.palace.model.state import PHASE_OF
from simulator.palace.observations.observation import PalaceObservation

_NUMBERS = range(1, 9)  # Two packs have eight of a rank.
_PLACES = {rank: place for place, rank in enumerate(RANKS)}
_ACTIONS = {
    "swap": [0],
    "play": [
        *(actions.play(rank, number) for rank in RANKS for number in _NUMBERS),
        *(actions.PICK_UP, actions.FLIP, actions.CHANCE, actions.PASS),
        *(actions.pick_up_with_several(rank, number) for rank in RANKS for number in _NUMBERS),
    ],
    "offer": [0, 1],
    "name": RANKS,
    "order": [actions.HIGHER, actions.LOWER],
    "victim": range(MAX_SEATS),
    "gift": [NO_RANK, *RANKS],
}


def _heads_of(decision: str, numbers: Array) -> Array:
    return np.zeros_like(numbers) if decision == "swap" else numbers


def _ranks_in(swaps: Array) -> Array:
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
    heads={
        (decision, action): actions.action_text(PHASE_OF[decision], action)
        for decision, numbers in _ACTIONS.items()
        for action in numbers
    },
    parts=[f"face up {rank_name(rank)}" for rank in RANKS],
    heads_of=_heads_of,
    parts_of=_ranks_in,
    vector=_vector,
)
