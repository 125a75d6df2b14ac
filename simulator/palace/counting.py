"""Counts ranks, where `cards` counts cards."""

from simulator.core.kernel import kernel
from simulator.core.primitives import bit_count
from simulator.palace.cards import ONE_OF_EACH, Cards


@kernel
def rank_count(cards: Cards) -> int:
    """How many different ranks there are among the cards."""
    return bit_count((cards | cards >> 1 | cards >> 2 | cards >> 3) & ONE_OF_EACH)
