"""Ranks as a network sees them: by their strength under the rules.

The plain ranks count down from the highest. Above them come the wild ones, by what they do.
"""

from typing import Final

from simulator.core.contract.network import InputList, Inputs, row, see, see_if
from simulator.core.jit import each, kernel
from simulator.core.notation.ranks import JOKER, Rank
from simulator.palace.model.cards import (
    FOUR,
    LOWEST_RANK,
    RANK_BITS,
    Cards,
    count,
    has,
    one_of_each,
)
from simulator.palace.view.table_queries import View

_PLAIN = [f"plain {-below}" for below in range(11, -1, -1)]
STRENGTHS: Final = (*_PLAIN, "wild", "transparent", "reset", "burn")
_HIGHEST_PLAIN, _WILD, _TRANSPARENT, _RESET, _BURN = range(11, 16)
ODDS: Final = 16
"""Chances are whole numbers from 0, for never, to this, for surely."""

_MOST_HIDDEN = 6  # more cards hardly change the odds


def bunch(inputs: Inputs, name: str, most: int = FOUR) -> int:
    """Declare a group for `see_cards`, which tells apart up to so many cards of a rank."""
    return inputs.scale(name, STRENGTHS, rows=range(1, most + 1))


@kernel
def strengths_of(view: View) -> int:
    """Each rank's strength, packed as counts are, but from the lowest bits."""
    packed, plain = 0, _HIGHEST_PLAIN
    for rank in range(JOKER, LOWEST_RANK - 1, -1):
        is_wild = has(view.wilds, rank)
        packed = packed << RANK_BITS | (_wild_strength(view, rank) if is_wild else max(plain, 0))
        plain -= int(has(view._deck, rank) and not is_wild)
    return packed


@kernel
def _wild_strength(view: View, rank: Rank) -> int:
    if has(view.burns, rank):
        return _BURN
    if has(view.resets, rank):
        return _RESET
    return _TRANSPARENT if has(view.transparents | view.mirrors, rank) else _WILD


@kernel
def strength(strengths: int, rank: Rank) -> int:
    """That of NO_RANK means nothing."""
    return count(strengths, (rank - LOWEST_RANK) % (JOKER + 1))


@kernel
def see_rank(seen: InputList, group: int, strengths: int, rank: Rank) -> None:
    """For NO_RANK, no input is on."""
    see_if(seen, group, strength(strengths, rank), rank != 0)


@kernel
def see_cards(seen: InputList, group: int, strengths: int, cards: Cards, most: int = FOUR) -> None:
    for bit in each(one_of_each(cards)):
        rank = bit // RANK_BITS
        see(seen, row(group, min(count(cards, rank), most) - 1), strength(strengths, rank))
