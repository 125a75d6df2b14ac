"""What happens in a game, as data. Each event knows how much of it each seat may see."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import ClassVar, Final, NamedTuple, dataclass_transform

BACK: Final = "?"
"""A card that the viewer cannot see."""

Names = Sequence[str]
"""Cards, as replays spell them."""


class Role(Enum):
    """How a passage that begins with an event is set out."""

    HEADING = auto()
    STATEMENT = auto()
    MOVE = auto()


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
class _Data:
    def __init_subclass__(cls) -> None:
        dataclass(frozen=True)(cls)


class Event(_Data):
    role: ClassVar[Role] = Role.MOVE
    is_on_sheet: ClassVar[bool] = False
    """Whether the card table shows it on a scene's score sheet, in place of its sentence."""

    seat: int
    """Who does it, or NOBODY."""
    step: int = field(default=0, kw_only=True, compare=False)
    """How many steps the game has taken once it has happened."""

    def seen_by(self, viewer: int) -> "Event | None":
        """As it looks from a seat, which may be not at all."""
        return self


class CardEvent(Event):
    cards: Names


class PrivateCards(CardEvent):
    """Only its own seat sees which they are."""

    def seen_by(self, viewer: int) -> Event:
        return self if viewer == self.seat else replace(self, cards=backs(self.cards))


class Drew(PrivateCards):
    """From the stock."""


class Finished(Event):
    role: ClassVar[Role] = Role.STATEMENT

    place: int
    is_shared: bool
    has_won: bool
    has_lost: bool
    figures: Mapping[str, int]


class Unfinished(Event):
    role: ClassVar[Role] = Role.STATEMENT


class LaidOut(Event):
    role: ClassVar[Role] = Role.STATEMENT


class Passage(NamedTuple):
    """Events of one seat that are told in one sentence. With none, it is a break."""

    events: Sequence[Event] = ()
    number: int = 0
    """Of the move or the turn, if it counts as one."""
    hand: Names | None = None
    """Worth showing beside it, to those who may see it."""

    def seen_by(self, viewer: int) -> "Passage | None":
        if not self.events:
            return self
        seen = [event for each in self.events if (event := each.seen_by(viewer))]
        hand = self.hand if viewer == self.events[0].seat else None
        return Passage(seen, self.number, hand) if seen else None


def at_step(step: int, *events: Event) -> list[Event]:
    return [replace(each, step=step) for each in events]


def backs(cards: Names) -> Names:
    return [BACK] * len(cards)
