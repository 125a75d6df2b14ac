"""What the pages may send. Anything else is refused."""

from typing import Annotated

from fastapi import Depends, Request
from pydantic import BaseModel, ConfigDict, Field

from simulator.core.contract.game import Game, find_game
from simulator.core.engine.base_view import MAX_SEATS
from simulator.core.rules.schema import RuleSet
from simulator.web.choices import opponent, rules_of
from simulator.web.shelves import Shelves

Text = Annotated[str, Field(max_length=400)]
Name = Annotated[str, Field(max_length=80)]
Keys = Annotated[dict[Name, Text], Field(max_length=100)]
Seat = Annotated[int, Field(ge=0, lt=MAX_SEATS)]
Specs = Annotated[list[Name], Field(max_length=MAX_SEATS)]


def _shelves(request: Request) -> Shelves:
    shelves: Shelves = request.app.state.shelves
    return shelves


async def _content(request: Request) -> bytes:
    return await request.body()


Held = Annotated[Shelves, Depends(_shelves)]
Upload = Annotated[bytes, Depends(_content)]


class _Sent(BaseModel):
    model_config = ConfigDict(extra="forbid")


class NamedRules(_Sent):
    name: Name = ""
    keys: Keys


class Rules(_Sent):
    game: Name
    rules: NamedRules

    @property
    def found(self) -> Game:
        return find_game(self.game)

    @property
    def rule_set(self) -> RuleSet:
        return rules_of(self.found, self.rules.keys, self.rules.name.strip())


class Seated(Rules):
    players: Annotated[int, Field(ge=2, le=MAX_SEATS)]
    seats: Specs = []

    @property
    def specs(self) -> list[str]:
        return [opponent(self.found, each) for each in self.seats]


class NewGame(Seated):
    """`seats` are the opponents."""

    you: Seat = 0
    position: Keys | None = None


class Stated(Seated):
    position: Keys


class Comparison(Seated):
    others: Annotated[list[NamedRules], Field(min_length=1, max_length=6)]


class Wish(Seated):
    goals: Annotated[list[Name], Field(min_length=1, max_length=6)]
    most: Annotated[int, Field(ge=1, le=3)]


class Stamped(_Sent):
    stamp: Name


class Picks(Stamped):
    picks: Annotated[list[Name], Field(max_length=40)]


class Move(Stamped):
    actions: Annotated[list[Text], Field(min_length=1, max_length=2)]


class Revealing(_Sent):
    is_sure: bool = False
    """The player knows that this shows the hidden cards of a game that is not over."""


class Branch(_Sent):
    source: Name
    decision: Annotated[int, Field(ge=0)]
