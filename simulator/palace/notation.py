"""Palace's cards and actions as Python values, which print as replays spell them."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from simulator.core.contract.values import Action, Card
from simulator.core.engine.base_view import MAX_SEATS
from simulator.core.notation.ranks import RANKS, rank_name
from simulator.palace.model.actions import (
    CANNOT_PLAY,
    CHANCE,
    FLIP,
    PASS,
    PICK_UP,
    PLAY_CARDS,
    action_count,
    action_kind,
    action_rank,
)
from simulator.palace.model.cards import ALL_RANKS, NO_RANK, Cards, count

CARDS = {rank: Card(rank, rank_name(rank), rank=rank, suit=None) for rank in RANKS}

_KINDS = {PLAY_CARDS: "play", PICK_UP: "pick_up", FLIP: "flip", CHANCE: "chance", PASS: "pass"}


@lru_cache(1 << 15)
def cards(packed: Cards) -> tuple[Card, ...]:
    return tuple(card for rank, card in CARDS.items() for _ in range(count(packed, rank)))


def _action(number: int, kind: str, named: Sequence[Card] = (), **more: Any) -> Action:
    fields: dict[str, Any] = {
        "text": " ".join([kind, *map(str, named)]),
        "rank": named[0].rank if named else 0,
    }
    return Action(number, kind=kind, cards=tuple(named), count=len(named), **fields | more)


def decode_swap(face_up: int) -> Action | None:
    return None if face_up & ~ALL_RANKS else _action(face_up, "swap", cards(face_up))


def decode_play(number: int) -> Action | None:
    kind, rank, size = action_kind(number), action_rank(number), action_count(number)
    if kind not in _KINDS:
        return None
    if number == CANNOT_PLAY:
        return _action(number, "CANNOT_PLAY")
    if kind == PLAY_CARDS and not (rank in RANKS and size):
        return _action(number, "play", text=f"play({rank}, {size})")
    if rank == NO_RANK:
        return _action(number, _KINDS[kind])
    return _action(number, _KINDS[kind], [CARDS[rank]] * max(size, 1)) if rank in RANKS else None


def decode_word(words: Sequence[str], number: int) -> Action | None:
    """For a decision whose actions are 0, 1 and so on."""
    return _action(number, words[number]) if number in range(len(words)) else None


def decode_name(rank: int) -> Action | None:
    return _action(rank, "name", text=f"name {CARDS[rank]}", rank=rank) if rank in RANKS else None


def decode_victim(seat: int) -> Action | None:
    return _action(seat, "give", text=f"give {seat}", seat=seat) if 0 <= seat < MAX_SEATS else None


def decode_gift(rank: int) -> Action | None:
    if rank == NO_RANK:
        return _action(rank, "pick_up")
    return _action(rank, "answer", [CARDS[rank]]) if rank in RANKS else None


def boxed(held: Iterable[object]) -> list[str]:
    """As a terminal shows them, since a bare 3 may be a count."""
    return [f"[{card}]" for card in held]
