"""A bunch of cards as one number. Suits never matter, so it holds a count for each rank:

    rank    joker   A     K    ...    3     2    (unused)
    bits    60-62 56-59 52-55  ...  12-15  8-11    0-7

Bunches add and subtract as numbers do. A set of ranks has the same layout, with each of its ranks'
bits all set, so `cards & ranks` keeps the cards of those ranks.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import Annotated, Final

from simulator.core.jit import (
    bit_count,
    highest_bit,
    kernel,
    lowest_bit,
    unsigned_shift,
    wrapping_multiply,
)
from simulator.core.notation.ranks import JOKER, RANKS, Meaning, Rank, rank_name

Cards = Annotated[
    int, Meaning("cards", {"a rank": "cards_of(rank, number)"}, is_many=True, is_counted=True)
]
RankSet = Annotated[
    int,
    Meaning("a set of ranks", {"a rank": "just(rank)", "cards": "ranks_of(cards)"}, is_many=True),
]

PACK_SIZE: Final = 52
MAX_PACKS: Final = 2
MAX_JOKERS: Final = 4
MAX_CARDS: Final = MAX_PACKS * PACK_SIZE + MAX_JOKERS
FOUR: Final = 4

LOWEST_RANK: Final = 2
NO_RANK: Final = 0
BACK_RANK: Final = 1
"""It stands in for a card that is hidden. No rule lets it be played."""
RANK_BITS: Final = 4
_COUNT_MASK = (1 << RANK_BITS) - 1

ALL_RANKS: Final = 0x7FFF_FFFF_FFFF_FF00
ONE_OF_EACH: Final = 0x1111_1111_1111_1100
FOUR_OR_MORE: Final = 0x4CCC_CCCC_CCCC_CC00
_EVEN_RANKS = 0x0F0F_0F0F_0F0F_0F0F
_EACH_BYTE = 0x0101_0101_0101_0101


@kernel
def cards_of(rank: Rank, number: int) -> Cards:
    """A bunch of so many cards of one rank."""
    return number << rank * RANK_BITS


@kernel
def count(cards: Cards, rank: Rank) -> int:
    """How many of the cards are of this rank."""
    return cards >> rank * RANK_BITS & _COUNT_MASK


@kernel
def has(cards: Cards | RankSet, rank: Rank) -> bool:
    """Whether a rank is among some cards, or in a set of ranks such as `view.wilds`."""
    return count(cards, rank) != 0


@kernel
def size(cards: Cards) -> int:
    """How many cards there are."""
    by_byte = (cards & _EVEN_RANKS) + (cards >> RANK_BITS & _EVEN_RANKS)
    return unsigned_shift(wrapping_multiply(by_byte, _EACH_BYTE), 56)


@kernel
def rank_count(cards: Cards | RankSet) -> int:
    """How many different ranks there are among the cards."""
    return bit_count(one_of_each(cards))


@kernel
def one_of_each(cards: Cards | RankSet) -> Cards:
    return (cards | cards >> 1 | cards >> 2 | cards >> 3) & ONE_OF_EACH


@kernel
def ranks_of(cards: Cards) -> RankSet:
    """The set of the ranks that are among the cards."""
    return ALL_RANKS & wrapping_multiply(_COUNT_MASK, one_of_each(cards))


@kernel
def lowest(cards: Cards | RankSet) -> Rank:
    """The lowest rank among the cards, or NO_RANK if there are none."""
    return lowest_bit(cards) // RANK_BITS & _COUNT_MASK


@kernel
def highest(cards: Cards | RankSet) -> Rank:
    """The highest rank among the cards, or NO_RANK if there are none."""
    return highest_bit(cards | 1) // RANK_BITS


@kernel
def just(rank: Rank) -> RankSet:
    """The set of one rank."""
    return ALL_RANKS & wrapping_multiply(_COUNT_MASK, cards_of(rank, 1))


@kernel
def from_rank(rank: Rank) -> RankSet:
    """The set of this rank and all above it."""
    return ALL_RANKS & -cards_of(rank, 1) if rank <= JOKER else 0


@kernel
def only(cards: Cards | RankSet, ranks: RankSet) -> Cards | RankSet:
    """The cards whose ranks are in a set, as in `only(view.hand, view.wilds)`."""
    return cards & ranks


@kernel
def without(cards: Cards | RankSet, ranks: RankSet) -> Cards | RankSet:
    """The cards whose ranks are not in a set, as in `without(view.playable, view.wilds)`."""
    return cards & ~ranks


@kernel
def less(cards: Cards, others: Cards) -> Cards:
    """What is left when the others are taken away, as far as they are there."""
    while others:
        rank = lowest(others)
        cards -= cards_of(rank, min(count(cards, rank), count(others, rank)))
        others = without(others, just(rank))
    return cards


@kernel
def at_most(cards: Cards, number: int) -> Cards:
    """No more than so many of each rank."""
    kept = 0
    for _ in range(number):
        kept += one_of_each(cards - kept)
    return kept


@kernel
def lowest_cards(cards: Cards, number: int) -> Cards:
    """The `number` lowest of the cards, or all of them if there are fewer."""
    taken = 0
    for _ in range(min(number, size(cards))):
        taken += cards_of(lowest(cards - taken), 1)
    return taken


@kernel
def highest_cards(cards: Cards, number: int) -> Cards:
    """The `number` highest of the cards, or all of them if there are fewer."""
    return cards - lowest_cards(cards, size(cards) - number)


def rank_set(ranks: Iterable[Rank]) -> RankSet:
    return sum(just(rank) for rank in set(ranks))


@lru_cache(maxsize=1 << 16)
def names(cards: Cards) -> tuple[str, ...]:
    return tuple(rank_name(rank) for rank in RANKS for _ in range(count(cards, rank)))


def show(cards: Cards) -> str:
    """Cards as text, such as `3 7 K`. It is for `print` and `pdb`, without compilation."""
    return " ".join(names(int(cards))) or "nothing"
