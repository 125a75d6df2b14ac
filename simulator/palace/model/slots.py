"""What is known of the hidden cards of one hand, as one number.

Each hidden card has a *slot*, the oldest first. Whatever rules a rank out for one card rules it out
for all older ones too. So it is enough to count, for each rank, how many slots are barred to it:

    rank    joker   A     K    ...    3     2
    bits    52-55 48-51 44-47  ...   4-7   0-3
"""

from simulator.core.jit import kernel
from simulator.core.notation.ranks import Rank
from simulator.palace.model.cards import (
    ALL_RANKS,
    LOWEST_RANK,
    RANK_BITS,
    Cards,
    RankSet,
    cards_of,
    count,
    lowest,
    one_of_each,
    ranks_of,
    size,
    without,
)

_SHIFT = LOWEST_RANK * RANK_BITS
_FULL = (1 << RANK_BITS) - 1
_EVEN_RANKS = 0x0F_0F0F_0F0F_0F0F
_EACH_BYTE = 0x01_0101_0101_0101


@kernel
def barred(slots: int, rank: Rank) -> int:
    """How many of the hidden cards cannot be of this rank."""
    return count(slots, rank - LOWEST_RANK)


@kernel
def _barred_beyond(slots: int, number: int) -> int:
    """1 for each rank that is barred from more than so many slots."""
    carry = (_FULL - number) * _EACH_BYTE
    even, odd = (slots & _EVEN_RANKS) + carry, (slots >> RANK_BITS & _EVEN_RANKS) + carry
    return even >> RANK_BITS & _EACH_BYTE | odd & _EACH_BYTE << RANK_BITS


@kernel
def open_to(slots: int, slot: int) -> RankSet:
    """The ranks that the card in a slot may have, counting from 0."""
    return without(ALL_RANKS, ranks_of(_barred_beyond(slots, min(slot, _FULL)) << _SHIFT))


@kernel
def bar(slots: int, ranks: RankSet, oldest: int) -> int:
    """None of so many of the oldest cards has one of these ranks. No more were barred before."""
    ones = one_of_each(ranks) >> _SHIFT
    return slots & ~(ones * _FULL) | ones * oldest


@kernel
def strike_off(slots: int, rank: Rank, hidden: int) -> int:
    """One of the hidden cards proves to be of a rank. To take it from the oldest slot that could
    hold it leaves the most open, so that no hand that is possible gets ruled out."""
    return slots - _barred_beyond(slots, min(barred(slots, rank), hidden - 1, _FULL))


@kernel
def fits(slots: int, cards: Cards) -> bool:
    """Whether these can be all the hidden cards."""
    while cards:
        if barred(slots, lowest(cards)) >= size(cards):
            return False
        slots = strike_off(slots, lowest(cards), size(cards))
        cards -= cards_of(lowest(cards), 1)
    return True


@kernel
def either(slots: int, others: int) -> int:
    """What holds, whichever of the two is right."""
    found = 0
    for number in range(_FULL):
        found += _barred_beyond(slots, number) & _barred_beyond(others, number)
    return found
