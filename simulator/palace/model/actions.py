"""An action as one number.

A swap is the cards to lie face up, and the answer to an offer is 1 or 0. An action in a turn has a
kind, a count and a rank, a byte each, so that a bare rank or count is never mistaken for one. The
other actions are a rank, an order or a seat as they are.
"""

from typing import Final

from simulator.core.engine.base_table import IMPOSSIBLE
from simulator.core.jit import kernel, rarely
from simulator.core.notation.ranks import Rank
from simulator.palace.model.cards import NO_RANK

_BYTE = 0xFF
_COUNT_SHIFT = 8
_KIND_SHIFT = 16

RANK_AND_COUNT: Final = 0xFF0F  # the bits in which one play can differ from another


# The kinds. Each is also the action of that kind with no rank or count.
PLAY_CARDS: Final = 1 << _KIND_SHIFT
PICK_UP: Final = 2 << _KIND_SHIFT
FLIP: Final = 3 << _KIND_SHIFT
CHANCE: Final = 4 << _KIND_SHIFT
PASS: Final = 5 << _KIND_SHIFT

CANNOT_PLAY: Final = PLAY_CARDS
"""With nothing playable: flip if that is due, or else pass if you may, and otherwise pick up."""

HIGHER: Final = 0
LOWER: Final = 1


@kernel
def make_action(kind: int, rank: Rank, count: int) -> int:
    return kind | count << _COUNT_SHIFT | rank


@kernel
def play(rank: Rank, count: int) -> int:
    """The action of playing so many cards of a rank. For NO_RANK it is CANNOT_PLAY."""
    if (rank | count) & ~_BYTE:
        return IMPOSSIBLE
    if rarely(rank == NO_RANK):
        return CANNOT_PLAY
    return make_action(PLAY_CARDS, rank, count)


@kernel
def pick_up_with(rank: Rank) -> int:
    """The action of picking up the pile with a face-up card, where the rules ask for one."""
    return IMPOSSIBLE if rank & ~_BYTE else make_action(PICK_UP, rank, 0)


@kernel
def pick_up_with_several(rank: Rank, count: int) -> int:
    """The same with so many face-up cards of a rank, under `failed_face_up = "take_rank"`."""
    if (rank | count) & ~_BYTE or count == 0:
        return IMPOSSIBLE
    return make_action(PICK_UP, rank, count if count > 1 else 0)


@kernel
def action_kind(action: int) -> int:
    """PLAY_CARDS, PICK_UP, FLIP, CHANCE or PASS."""
    return action >> _KIND_SHIFT << _KIND_SHIFT


@kernel
def action_rank(action: int) -> Rank:
    """The rank that an action names."""
    return action & _BYTE


@kernel
def action_count(action: int) -> int:
    """How many cards an action moves."""
    return action >> _COUNT_SHIFT & _BYTE
