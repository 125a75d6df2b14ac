"""An action as one number.

    bits    56-59   48-53   44-47   28-41   14-27     0-13
    play     kind    meld     key   wilds   jokers   naturals
    swap     kind    meld                          wild, natural (8 bits each)
    other    kind                                  depth or card

A play's meld is 0 if it is new. Its three kinds of card each have a set of slots:

    kind          key    a slot is
    RUN           suit   a place in the suit, from the low ace to the high one
    SUITED_SET    rank   a suit. This is a set whose cards must all differ
    SET           rank   for naturals, a suit, with second copies in the next four bits.
                         Jokers and wilds name no suit, and fill their slots from the lowest
"""

from typing import Final

from simulator.core.engine.base_table import IMPOSSIBLE
from simulator.core.jit import bit_count, kernel
from simulator.rummy.model.cards import NO_CARD, SUIT_BITS, Card, Cards, as_held, of_suits, plain

_SLOT_BITS = 14
_SLOTS = (1 << _SLOT_BITS) - 1
_KEY_SHIFT = 44
_KEYS = 0xF
_MELD_SHIFT = 48
_MELDS = 0x3F
_KIND_SHIFT = 56
_ARGUMENT_BITS = 8
_LARGEST_ARGUMENT = (1 << _ARGUMENT_BITS) - 1


# The kinds. The first five are also the actions of those kinds with no depth or card.
TAKE: Final = 1 << _KIND_SHIFT
PASS: Final = 2 << _KIND_SHIFT
STOP: Final = 3 << _KIND_SHIFT
DISCARD_CARD: Final = 4 << _KIND_SHIFT
CALL_FOR: Final = 5 << _KIND_SHIFT
RUN: Final = 6 << _KIND_SHIFT
SUITED_SET: Final = 7 << _KIND_SHIFT
SET: Final = 8 << _KIND_SHIFT
NEXT_HAND: Final = 9 << _KIND_SHIFT  # no player's: it goes on from a scored hand
SWAP_WILD: Final = 10 << _KIND_SHIFT

STOCK: Final = TAKE
"""Draw from the stock or, if there is none, pass."""

KEEP: Final = DISCARD_CARD
DECLINE: Final = CALL_FOR
NO_SWAP: Final = SWAP_WILD


@kernel
def _with_argument(kind: int, argument: int) -> int:
    return IMPOSSIBLE if argument & ~_LARGEST_ARGUMENT else kind | argument


@kernel
def take(depth: int) -> int:
    """The action of taking the card at a depth, where 1 is the top. For 0 it is STOCK."""
    return _with_argument(TAKE, depth)


@kernel
def call(depth: int) -> int:
    """The action of calling for the card at a depth. For 0 it is DECLINE."""
    return _with_argument(CALL_FOR, depth)


@kernel
def discard(card: Card) -> int:
    """The action of discarding a card."""
    return _with_argument(DISCARD_CARD, plain(card))


@kernel
def swap(natural: Card, wild: Card, meld: int) -> int:
    return SWAP_WILD | meld << _MELD_SHIFT | wild << _ARGUMENT_BITS | natural


@kernel
def swap_gives(swap: int) -> Card:
    """The natural card that a swap puts down, or NO_CARD for NO_SWAP."""
    return swap & _LARGEST_ARGUMENT


@kernel
def swap_takes(swap: int) -> Card:
    """The wild that a swap takes, or NO_CARD for NO_SWAP."""
    return swap >> _ARGUMENT_BITS & _LARGEST_ARGUMENT


@kernel
def kind_of(action: int) -> int:
    return action >> _KIND_SHIFT << _KIND_SHIFT


@kernel
def argument_of(action: int) -> int:
    """The depth of a take or a call, or the card of a discard."""
    return action - kind_of(action)


@kernel
def depth_of(action: int) -> int:
    """The depth of a take or a call. It is 0 for STOCK, and for any other action."""
    return argument_of(action) if kind_of(action) in (TAKE, CALL_FOR) else 0


@kernel
def card_of(action: int) -> Card:
    """The card of a discard. It is NO_CARD for KEEP, and for any other action."""
    return argument_of(action) if kind_of(action) == DISCARD_CARD else NO_CARD


@kernel
def head_of(kind: int, key: int, meld: int) -> int:
    """A play with no cards yet."""
    return kind | meld << _MELD_SHIFT | key << _KEY_SHIFT


@kernel
def with_cards(head: int, naturals: int, jokers: int, wilds: int) -> int:
    return head | wilds << 2 * _SLOT_BITS | jokers << _SLOT_BITS | naturals


@kernel
def key_of(play: int) -> int:
    return play >> _KEY_SHIFT & _KEYS


@kernel
def meld_of(play: int) -> int:
    """The number of the meld that a lay-off or a swap is on, or 0 for a new meld."""
    return play >> _MELD_SHIFT & _MELDS


@kernel
def naturals_of(play: int) -> int:
    return play & _SLOTS


@kernel
def jokers_of(play: int) -> int:
    return play >> _SLOT_BITS & _SLOTS


@kernel
def wilds_of(play: int) -> int:
    return play >> 2 * _SLOT_BITS & _SLOTS


@kernel
def stand_ins_of(play: int) -> int:
    return jokers_of(play) | wilds_of(play)


@kernel
def cards_in(play: int, slots: int) -> Cards:
    """The cards that some slots of a play's meld name."""
    key = key_of(play)
    return as_held(slots << key * SUIT_BITS) if kind_of(play) == RUN else of_suits(slots, key)


@kernel
def play_size(play: int) -> int:
    """How many cards a play puts down."""
    return bit_count(play & (1 << 3 * _SLOT_BITS) - 1)


@kernel
def is_play(action: int) -> bool:
    """Whether an action is a new meld or a lay-off."""
    head = head_of(kind_of(action), key_of(action), meld_of(action))
    whole = with_cards(head, naturals_of(action), jokers_of(action), wilds_of(action))
    return (action == whole) & (kind_of(action) >= RUN) & (kind_of(action) <= SET)
