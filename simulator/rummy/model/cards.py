"""A set of cards as one number, with 16 bits for each suit, clubs lowest:

    bit     15    14     13   12   11   ...   2    1      0
    card     -   joker    A    K    Q   ...   3    2   low ace

A card is the index of its bit. The low ace is a place in a run, and never a card that is held.
Jokers are all alike, so n of them always lie in the first n suits.

Where there can be two of a card, a second set holds those that are there twice.
"""

from functools import lru_cache
from typing import Annotated, Final

from simulator.core.engine.random_streams import Stream, below
from simulator.core.jit import Record, bit_count, each, highest_bit, kernel, lowest_bit, rarely
from simulator.core.notation.cards import SUIT_LETTERS, with_symbols
from simulator.core.notation.ranks import ACE, JOKER, Meaning, Rank, rank_name

_CARD = Meaning(
    "a card",
    {"a rank": "card(rank, suit)", "cards": "lowest(cards), highest(cards) or each(cards)"},
)
Card = Annotated[int, _CARD]
Cards = Annotated[
    int,
    Meaning(
        "cards", {"a rank": "of_rank(rank)", "a card": "just(card)"}, is_many=True, member=_CARD
    ),
]

CLUBS: Final = 0
DIAMONDS: Final = 1
HEARTS: Final = 2
SPADES: Final = 3
SUITS: Final = 4
ALL_SUITS: Final = (1 << SUITS) - 1
SUIT_BITS: Final = 16
ONE_SUIT: Final = (1 << SUIT_BITS - 1) - 1

MAX_CARDS: Final = 108
LONGEST_RUN: Final = 13
MAX_VALUE: Final = 1000

NO_CARD: Final = 0
JOKER_CARD: Final = JOKER - 1
ACE_BIT: Final = ACE - 1

LOW_ACES: Final = 0x0001_0001_0001_0001
ACES: Final = LOW_ACES << ACE_BIT
JOKERS: Final = LOW_ACES << JOKER_CARD
PACK: Final = 0x3FFE_3FFE_3FFE_3FFE

_NEXT_SUIT = SUIT_BITS - 1  # from a suit's bit in a set of suits, to its bit in a set of cards
_TO_EACH_SUIT = sum(1 << suit * _NEXT_SUIT for suit in range(SUITS))


class Bunch(Record):
    """Cards from up to two packs."""

    once: Cards  # at least once
    twice: Cards


@kernel
def card(rank: Rank, suit: int) -> Card:
    """The card of a rank and a suit."""
    return suit * SUIT_BITS + rank - 1


@kernel
def rank_of(card: Card) -> Rank:
    """From 2 to ACE, or JOKER."""
    return (card & SUIT_BITS - 1) + 1


@kernel
def suit_of(card: Card) -> int:
    """CLUBS, DIAMONDS, HEARTS or SPADES."""
    return card >> 4


@kernel
def plain(card: Card) -> Card:
    """The card itself, but JOKER_CARD for any joker."""
    return JOKER_CARD if rank_of(card) == JOKER else card


@kernel
def just(card: Card) -> Cards:
    """The set of one card."""
    return 1 << card


@kernel
def has(cards: Cards, card: Card) -> bool:
    """Whether a card is in a set."""
    return cards >> card & 1 != 0


@kernel
def size(cards: Cards) -> int:
    """How many cards there are in a set."""
    return bit_count(cards)


@kernel
def only(cards: Cards, others: Cards) -> Cards:
    """The cards that are also among the others, as in `only(view.hand, view.wilds)`."""
    return cards & others


@kernel
def without(cards: Cards, others: Cards) -> Cards:
    """The cards that are not among the others, as in `without(view.hand, view.wilds)`."""
    return cards & ~others


@kernel
def of_rank(rank: Rank) -> Cards:
    """The set of all the cards of a rank."""
    return LOW_ACES << rank - 1


@kernel
def of_suit(suit: int) -> Cards:
    """The set of all the cards of a suit."""
    return PACK & ONE_SUIT << suit * SUIT_BITS


@kernel
def in_suit(cards: Cards, suit: int) -> int:
    """One suit's bits."""
    return cards >> suit * SUIT_BITS & ONE_SUIT


@kernel
def in_any_suit(cards: Cards) -> int:
    cards |= cards >> 2 * SUIT_BITS
    return (cards | cards >> SUIT_BITS) & ONE_SUIT


@kernel
def same_ranks(cards: Cards) -> Cards:
    """The set of all cards that have the rank of one of these."""
    return in_any_suit(cards) * LOW_ACES


@kernel
def paired(cards: Cards) -> Cards:
    """Those of some cards whose rank is there in another suit too."""
    return cards & of_paired_ranks(cards)


@kernel
def of_paired_ranks(cards: Cards) -> Cards:
    """The set of all cards that have the rank of two of these."""
    either, both = cards | cards >> 2 * SUIT_BITS, cards & cards >> 2 * SUIT_BITS
    ranks = both | both >> SUIT_BITS | either & either >> SUIT_BITS
    return (ranks & ONE_SUIT) * LOW_ACES


@kernel
def neighbours(cards: Cards, low_aces: bool) -> Cards:
    """The cards next to these in their suits. With `low_aces`, the ace and the 2 are neighbours."""
    places = with_low_aces(cards & PACK) if low_aces else cards & PACK
    beside = (places << 1 | places >> 1) & (PACK | LOW_ACES)
    return as_held(beside) if low_aces else beside & PACK


@kernel
def highest(cards: Cards) -> Card:
    """The card of the highest rank, and then of the highest suit, or NO_CARD if there are none."""
    return highest_bit(cards & LOW_ACES << highest_bit(in_any_suit(cards) | 1) | 1)


@kernel
def lowest(cards: Cards) -> Card:
    """The card of the lowest rank, and then of the lowest suit, or NO_CARD if there are none."""
    return lowest_bit(cards & LOW_ACES << lowest_bit(in_any_suit(cards))) if cards else NO_CARD


@kernel
def any_of(members: int, stream: Stream) -> int:
    """One member, at random, of a set of cards or of seats that is not empty."""
    for _ in range(below(stream, size(members))):
        members &= members - 1
    return lowest_bit(members)


@kernel
def with_low_aces(cards: Cards) -> Cards:
    """The places in runs that some cards could fill."""
    return cards | cards >> ACE_BIT & LOW_ACES


@kernel
def as_held(places: Cards) -> Cards:
    """The cards for some places in runs."""
    return places & ~LOW_ACES | (places & LOW_ACES) << ACE_BIT


@kernel
def suits_among(cards: Cards, rank: Rank) -> int:
    """The suits in which a rank is there, with a bit for each."""
    column = cards >> rank - 1 & LOW_ACES
    column |= column >> 2 * _NEXT_SUIT
    return (column | column >> _NEXT_SUIT) & ALL_SUITS


@kernel
def of_suits(suits: int, rank: Rank) -> Cards:
    return ((suits & ALL_SUITS) * _TO_EACH_SUIT & LOW_ACES) << rank - 1


@kernel
def jokers(number: int) -> Cards:
    return of_suits((1 << number) - 1, JOKER)


@kernel
def joined(once: Cards, twice: Cards, cards: Cards) -> tuple[Cards, Cards]:
    """The two sets of a bunch, with some cards added."""
    if rarely(cards & JOKERS):
        once |= jokers(size(once & JOKERS) + size(cards & JOKERS))
        cards &= ~JOKERS
    return once | cards, twice | once & cards


@kernel
def parted(once: Cards, twice: Cards, cards: Cards) -> tuple[Cards, Cards]:
    """The two sets of a bunch, less one of each of some cards, as far as they are there."""
    if rarely(cards & JOKERS):
        left = max(size(once & JOKERS) - size(cards & JOKERS), 0)
        cards = cards & ~JOKERS | JOKERS & ~jokers(left)
    return once & (~cards | twice), twice & ~cards


@kernel
def add(bunch: Bunch, cards: Cards) -> None:
    bunch.once, bunch.twice = joined(bunch.once, bunch.twice, cards)


@kernel
def remove(bunch: Bunch, cards: Cards) -> None:
    bunch.once, bunch.twice = parted(bunch.once, bunch.twice, cards)


@kernel
def add_all(bunch: Bunch, others: Bunch) -> None:
    add(bunch, others.once)
    bunch.twice |= others.twice


@kernel
def remove_all(bunch: Bunch, others: Bunch) -> None:
    remove(bunch, others.once)
    bunch.once &= ~others.twice


@kernel
def fill(bunch: Bunch, once: Cards, twice: Cards) -> None:
    bunch.once, bunch.twice = once, twice


@kernel
def count(bunch: Bunch, among: Cards = -1) -> int:
    return size(bunch.once & among) + size(bunch.twice & among)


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
