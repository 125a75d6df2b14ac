"""Cards as text: in letters for replays, and with suit symbols for people."""

from functools import lru_cache

from simulator.core.jit.primitives import each
from simulator.core.notation.cards import SUIT_LETTERS, with_symbols
from simulator.core.notation.ranks import JOKER, rank_name
from simulator.rummy.model.cards import SUITS, Card, Cards, rank_of, suit_of


def card_name(card: Card) -> str:
    """`10H` or `joker`."""
    suit = "" if rank_of(card) == JOKER else SUIT_LETTERS[suit_of(card) % SUITS]
    return rank_name(rank_of(card)) + suit


@lru_cache(maxsize=1 << 12)
def _names(once: Cards, twice: Cards) -> tuple[str, ...]:
    cards = sorted([*each(once), *each(twice)], key=lambda card: (rank_of(card) == JOKER, card))
    return tuple(map(card_name, cards))


def names(once: Cards, twice: Cards = 0) -> list[str]:
    """By suit and then by rank, with jokers last."""
    return list(_names(int(once), int(twice)))


def show(cards: Cards, doubles: Cards = 0) -> str:
    """A set of cards as text, such as `7♣ K♥`. It is for `print` and `pdb`, without compilation."""
    return with_symbols(" ".join(names(cards, doubles))) or "nothing"
