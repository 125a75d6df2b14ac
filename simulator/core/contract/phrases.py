"""How a player would speak of a game's features and moves, for the lines of `explain`."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

RANK = "rank"
"""The unit of a feature that is a rank."""


class Trait(NamedTuple):
    """A feature that is true or false."""

    yes: str
    no: str
    meaning: str = ""


class Amount(NamedTuple):
    """A feature that is a number. Of a position it is told as a clause, of a move as `that …`."""

    words: str
    """Such as `the pile has {}`, where `under 4 cards` goes."""
    unit: str = "card"
    meaning: str = ""
    """Exactly what is counted, unless that goes without saying."""
    if_any: Trait | None = None
    """For a rank that may be missing: the words for there being one, and for none."""


Term = Amount | Trait


class Move(NamedTuple):
    """A way to single out one of the legal actions."""

    words: str
    """Such as `take the deepest card{that}`, where any further demands go."""
    needs: Mapping[str, bool] = {}
    """By feature of an action, whether it must be above 0 or must not."""
    most: Sequence[str] = ()
    """Of those that fit, the one with most of each feature in turn; or least, after a `-`."""
    meaning: str = ""


class Speech(NamedTuple):
    """Of one decision."""

    terms: Mapping[str, Term]
    """By feature. One that has none is not for a player to go by."""
    moves: Sequence[Move]
    any_move: str
    """Such as `discard the card`, which a feature of the user's then singles out."""
    ties: str = ""
    """Which of equal actions is the first among the legal ones."""


class Phrases(NamedTuple):
    decisions: Mapping[str, Speech]
    terms: str
    """What the words mean that every line may use."""
