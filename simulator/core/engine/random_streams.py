"""Random numbers that belong to a game: SplitMix64 streams, keyed by seed, deal and purpose.

No stream is shared between games or purposes. So a game plays the same on any thread, and a
strategy that draws more numbers does not change the cards that anyone gets.
"""

from typing import Final

from simulator.core.jit import Record, kernel, unsigned_shift, wrapping_add, wrapping_multiply

# What a stream is for.
DEAL: Final = 1
SEATING: Final = 2
TABLE_CHANCE: Final = 3
RECALL: Final = 4
OWN_CHOICES: Final = 5
HIDDEN_CARDS: Final = 6

# SplitMix64's constants, as signed words.
_STEP = 0x9E3779B97F4A7C15 - (1 << 64)
_FIRST_MIX = 0xBF58476D1CE4E5B9 - (1 << 64)
_SECOND_MIX = 0x94D049BB133111EB - (1 << 64)
_FLOAT_BITS = 53


class Stream(Record):
    position: int


@kernel
def scramble(word: int) -> int:
    word = wrapping_multiply(word ^ unsigned_shift(word, 30), _FIRST_MIX)
    word = wrapping_multiply(word ^ unsigned_shift(word, 27), _SECOND_MIX)
    return word ^ unsigned_shift(word, 31)


@kernel
def deal_key(seed: int, deal: int) -> int:
    """The number from which all of one deal's streams start."""
    return scramble(wrapping_add(scramble(wrapping_add(seed, _STEP)), deal))


@kernel
def start_stream(stream: Stream, key: int, purpose: int, index: int) -> None:
    """`index` tells apart streams of one purpose, such as those of each seat or each hand."""
    stream.position = scramble(key ^ (purpose << 32 | index))


@kernel
def next_word(stream: Stream) -> int:
    stream.position = wrapping_add(stream.position, _STEP)
    return scramble(stream.position)


@kernel
def below(stream: Stream, limit: int) -> int:
    """A whole number from 0 up to, but not including, a `limit` of less than 2**31."""
    return _scaled(next_word(stream), limit)


@kernel
def _scaled(word: int, limit: int) -> int:
    return unsigned_shift(word, 32) * limit >> 32


@kernel
def uniform(stream: Stream) -> float:
    """A number from 0 up to, but not including, 1."""
    return unsigned_shift(next_word(stream), 64 - _FLOAT_BITS) / (1 << _FLOAT_BITS)


@kernel
def shuffle(stream: Stream, items: list[int], count: int) -> None:
    """Put the first `count` items in random order."""
    for index in range(1, count):
        other = below(stream, index + 1)
        items[index], items[other] = items[other], items[index]


@kernel(inline=True)
def shuffle_into(stream: Stream, stock: list[int], deck: list[int], size: int) -> None:
    """Fill the stock with the deck, in random order.

    Each card goes to a random place among those before it. The places are all drawn first, which
    vector instructions can do, and wait in the part of the stock that is not yet filled.
    """
    start = stream.position
    for index in range(size):
        word = scramble(wrapping_add(start, wrapping_multiply(index + 1, _STEP)))
        stock[index] = _scaled(word, index + 1)
    stream.position = wrapping_add(start, wrapping_multiply(size, _STEP))
    for index in range(size):
        place = int(stock[index])
        stock[index] = stock[place]
        stock[place] = deck[index]
