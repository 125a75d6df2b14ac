"""What a game supplies so that it can be drawn as cards on a table, and played by picking them.

It is all data for `simulator/table/`, which knows no rules. `table/types.d.ts` has the same shapes.
A card is spelt as in a replay: `7H`, `K` where suits do not matter, `joker`, or `?` for a back.
In a meld, `joker=7H` is a joker that stands for that card.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, NotRequired, Protocol, TypedDict, TypeVar

from simulator.core.contract.events import Event, Names
from simulator.core.contract.values import Action

Seen = TypeVar("Seen", contravariant=True)
STOCK, PILE = "stock", "pile"
"""Targets. So are `pile:N` and `meld:N`, by their index in the scene, and `seat:N`."""


class SeatScene(TypedDict):
    hand: list[str]
    face_up: Names
    face_down: int
    facts: list[str]
    is_out: bool


class Spot(TypedDict):
    """Where a thrown card lies: its centre in card widths, and its angle in degrees."""

    x: float
    y: float
    angle: float


class PileScene(TypedDict):
    cards: Names
    """Those that can be seen, with the top one last."""
    size: int
    note: str
    spots: NotRequired[list[Spot]]


class MeldScene(TypedDict):
    cards: Names
    owner: int


class Sheet(TypedDict):
    """The scores of a hand that has just ended."""

    title: str
    columns: list[tuple[str, list[str]]]
    """Each is a heading, and a figure for each seat."""


class Scene(TypedDict):
    viewer: int
    turn: int
    picks_face_up: bool
    """Whether the viewer's face-up cards may be picked, as well as the hand."""
    seats: list[SeatScene]
    stock: int
    stock_top: str | None
    pile: PileScene
    melds: list[MeldScene]
    captions: Mapping[str, str]
    """By card, what it does."""
    notes: list[str]
    sheet: NotRequired[Sheet]


class Offer(NamedTuple):
    """How a legal action is made at the table."""

    label: str
    picks: Names = ()
    """The player's own cards that are picked for it."""
    target: str = ""
    """What is clicked to make it, once those are picked. Its button always serves too."""
    is_quick: bool = False
    """If the picks allow nothing else, it is made without more ado."""


class Field(NamedTuple):
    """A key of a stated position, as a form shows it."""

    key: str
    label: str
    kind: str
    """`cards`, `groups` of cards, a `number` or a `choice`."""
    choices: Sequence[str] = ()


class Scenes(Protocol[Seen]):
    """A game's `scenes.py`."""

    DECK: Sequence[Names]
    """Every card, in rows."""
    FIELDS: Sequence[Field]
    """The usual keys of a position."""
    CHOICES: Mapping[str, Mapping[str, str]]
    """By rule key and value, its words in a form, where the value alone would not do."""

    def scene(self, seen: Seen, story: Sequence[Event]) -> Scene:
        """`story` is what the seat has seen happen so far, as far as that is known."""

    def offers(self, seen: Seen, action: Action) -> list[Offer]:
        """One for each way to pick its cards."""

    def question(self, seen: Seen) -> str: ...

    def skipped_by(self, seen: Seen) -> Any:
        """An action that goes without saying when the player answers the next decision, or None."""

    def kind_of_mistake(self, seen: Seen, made: Action, best: Action) -> str:
        """A heading under which a player would file it."""
