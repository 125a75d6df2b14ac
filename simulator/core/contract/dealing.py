"""Deals the cards that a seat cannot see: one at a time, each from among those that it may be.

A game lists what the next card may be. Left at that, every possible deal is as likely as the next.
A *reader* (`network/reader.py`) may weigh the options, by how the holder has played so far.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, Final

from simulator.core.contract.network import TOP_LEVEL
from simulator.core.engine.base_view import MAX_SEATS, BaseView
from simulator.core.engine.policy_calls import Decider, ask
from simulator.core.engine.random_streams import HIDDEN_CARDS, Stream, below, start_stream
from simulator.core.jit import Int8, Record, array, copy_record, kernel

MOST_OPTIONS: Final = 54
"""Of one card: a pack, and the joker."""

# A seat's *style* says how its play is read. With the first, nothing is read into it.
# Each lower level of the strong player is one more: see `style_of_level`.
EVENLY, SENSIBLE, STRONG = range(3)

_MOST_TRIES = 10**7
_MOST_READ = 256  # If so many deals that seem likely prove impossible, the reader is left out.


def style_of_level(level: int) -> int:
    return STRONG + TOP_LEVEL - level


class BaseDealing(Record):
    """A game's own adds a copy of the `seat_view`, and the `hidden` cards as dealt so far."""

    # Set by the caller.
    reader: Decider
    styles: list[Int8] = array(MAX_SEATS)  # by seat
    is_stated: bool  # the position was stated, so how it came about is not known

    stream: Stream
    is_read: bool
    # The next card.
    seat: int
    options: int
    cards: list[Int8] = array(MOST_OPTIONS)
    weights: list[int] = array(MOST_OPTIONS)  # as listed, how many there are of each


NO_EVIDENCE, CLUES, ALL_EVIDENCE = range(3)
"""How much a table keeps of what play tells. A player needs less than whatever deals cards."""


@dataclass(frozen=True, eq=False)
class DealingKit:
    """All but `keep_evidence` are kernels."""

    record: type[BaseDealing]
    keep_evidence: Callable[[Any, int], None]
    """(table): have its views hold all that play tells of hidden cards, which takes some time."""
    begin: Callable[[Any], None]
    """(dealing): leave in each hand only the cards that are known."""
    list_options: Callable[[Any], bool]
    """(dealing): whether a card is still to be dealt. If so, it lists its `seat` and options."""
    give: Callable[[Any, int], None]
    """(dealing, one of the options)"""
    is_possible: Callable[[Any], bool]
    """(dealing): whether the whole deal may stand."""
    write_real: Callable[[Any, Any], None]
    """(hidden cards, table)"""
    yet_to_deal: Callable[[Any, Any, int], int]
    """(dealing, the real hidden cards, an option): how many more of it the seat really holds."""


@kernel
def add_option(dealing: BaseDealing, card: int, copies: int) -> None:
    dealing.cards[dealing.options], dealing.weights[dealing.options] = card, copies
    dealing.options += 1


@kernel
def total_weight(dealing: BaseDealing) -> int:
    total = 0
    for index in range(dealing.options):
        total += dealing.weights[index]
    return total


@kernel
def draw_option(dealing: BaseDealing) -> int:
    """An index, by the weights."""
    left, index = below(dealing.stream, total_weight(dealing)), 0
    while left >= dealing.weights[index]:
        left -= dealing.weights[index]
        index += 1
    return index


@kernel
def start_dealing(dealing: Any, view: BaseView, key: int) -> None:
    copy_record(dealing.seat_view, view)
    start_stream(dealing.stream, key, HIDDEN_CARDS, 0)


@cache
def dealer(kit: DealingKit) -> Callable[[Any, Any, int], None]:
    begin, list_options = kit.begin, kit.list_options
    give, is_possible = kit.give, kit.is_possible

    @kernel
    def try_deal(dealing: BaseDealing) -> bool:
        begin(dealing)
        while list_options(dealing):
            if dealing.options == 0:
                return False
            if dealing.is_read and dealing.styles[dealing.seat] != EVENLY:
                ask(dealing.reader, dealing)
            give(dealing, int(dealing.cards[draw_option(dealing)]))
        return is_possible(dealing)

    @kernel
    def deal_hidden(dealing: BaseDealing, view: BaseView, key: int) -> None:
        """Fill in `dealing.hidden`. It depends on the view, the key and the styles alone."""
        start_dealing(dealing, view, key)
        for tries in range(_MOST_TRIES):
            dealing.is_read = dealing.reader.function != 0 and tries < _MOST_READ
            if try_deal(dealing):
                return
        raise ValueError("no deal was found that agrees with all that the seat has seen")

    return deal_hidden
