"""What a game supplies so that people can read it, and type their moves.

All of it is made from one seat's observation, or from events as it saw them, so it cannot show more
than that seat knows.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from simulator.core.contract.events import BACK, Event, Names
from simulator.core.contract.values import Action
from simulator.core.notation.cards import with_symbols
from simulator.core.notation.errors import counted

Seen = TypeVar("Seen", contravariant=True)

Line = tuple[str, str]
"""A label and a text."""

Actions = NDArray[np.int64]
"""Some of the legal actions, by their numbers, since there may be millions."""

_AFTER_A_NAME = {"are": "is", "have": "has", "pass": "passes", "copy": "copies", "do": "does"}


class Row(NamedTuple):
    """A line of the table. If it is too long, it is broken between its parts."""

    label: str
    parts: Sequence[str]
    gap: int = 1


class Option(NamedTuple):
    """An entry of a menu. One of several actions leads to a menu of those."""

    label: str
    actions: Actions


class Ahead(NamedTuple):
    """What was typed answers the next decision, to which this action leads."""

    action: int


class Voice(NamedTuple):
    """Speaks of one seat to a listener, who may be that seat."""

    seat: int
    listener: int | None

    def __call__(self, verb: str) -> str:
        """`play` or `plays`."""
        return verb if self.seat == self.listener else _AFTER_A_NAME.get(verb, f"{verb}s")

    def name(self, seat: int) -> str:
        return "you" if seat == self.listener else f"seat {seat}"


class Text(Protocol[Seen]):
    """A game's `text.py`."""

    HELD: str
    """The verb for a passage's `hand`."""

    def lines(self, seen: Seen) -> Iterable[Line]:
        """All that a seat knows, as a plain table."""

    def table(self, seen: Seen) -> Iterable[Sequence[Row]]:
        """The same for `play`, in sections. A card is `7♥` or, without a suit, `[7]`."""

    def special(self, seen: Seen) -> Collection[str]:
        """The cards to mark, such as wild ones, as `table` spells them."""

    def clause(self, event: Event, say: Voice) -> str:
        """An event in prose, after its seat's name."""


class TypedMoves(Protocol[Seen]):
    """A game's `typed_moves.py`."""

    EXAMPLES: Sequence[Line]
    """For the help: what to type, and what it does."""
    RANKS_ARE_CARDS: bool
    """Whether `7` names a card, and so may be mistaken for a choice's number."""

    def read(self, seen: Seen, text: str) -> Actions | Ahead:
        """Each legal action that the text may mean. If there is none, an InputError says why."""

    def label(self, seen: Seen, action: Action, is_stated: bool = False) -> str:
        """A legal action, as a person would type it. A stated position may leave things out."""

    def menu(self, seen: Seen, actions: Actions) -> list[Option]: ...


def spaced(cards: Iterable[object], otherwise: str = "nothing") -> str:
    return with_symbols(" ".join(map(str, cards))) or otherwise


def some_or_count(cards: Names) -> str:
    """Hidden cards are `3 cards`, since a bare 3 is a card."""
    return counted(len(cards), "card") if BACK in cards else spaced(cards)
