"""What happens in a game of Palace, step by step."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import pairwise
from typing import Any, ClassVar

from simulator.core.contract.events import (
    CardEvent,
    Drew,
    Event,
    Names,
    Passage,
    PrivateCards,
    Role,
    at_step,
    backs,
)
from simulator.core.contract.values import Action
from simulator.core.engine.base_table import NOBODY
from simulator.core.jit import Rows
from simulator.core.notation.ranks import parse_rank, rank_name
from simulator.palace.decisions import decision_in
from simulator.palace.engine.special_plays import is_gift
from simulator.palace.engine.steps import Table
from simulator.palace.model.cards import has, names
from simulator.palace.model.rule_keys import ANY_MATCH
from simulator.palace.model.rule_schema import Rules
from simulator.palace.model.state import COMPLETE, GIFT, SWAP, State, open_cards


class Dealt(Event):
    role: ClassVar[Role] = Role.STATEMENT

    hand: Names
    face_up: Names
    face_down: Names

    def seen_by(self, viewer: int) -> Event:
        hand = self.hand if viewer == self.seat else backs(self.hand)
        return replace(self, hand=hand, face_down=backs(self.face_down))


class Stocked(PrivateCards):
    role: ClassVar[Role] = Role.STATEMENT


class SetAside(Stocked):
    """The cards that the key `stock` cuts off."""


class TurnedUp(CardEvent):
    is_burnt: bool


class Swapped(CardEvent):
    is_kept: bool
    is_secret: bool  # until all have chosen

    def seen_by(self, viewer: int) -> Event | None:
        return None if self.is_secret and viewer != self.seat else self


class Played(CardEvent):
    how: str  # play, answer, flip or chance, or the offer: match, complete or jump
    on: str | None
    from_hand: int


class Declined(CardEvent):
    def seen_by(self, viewer: int) -> Event | None:
        """Nobody else can tell that there was an offer."""
        return self if viewer == self.seat else None


class DidNotPlay(CardEvent):
    """Its cards are the face-up ones that go with the pile."""

    on: str | None
    is_gift: bool
    had_choice: bool | None
    others_can_tell: bool

    def seen_by(self, viewer: int) -> Event:
        return (
            self if self.others_can_tell or viewer == self.seat else replace(self, had_choice=None)
        )


class Said(Event):
    """Any action that moves no card."""

    action: Action


class PickedUp(CardEvent):
    """The pile."""


class TookFaceUp(CardEvent):
    """Into the hand."""


class Burnt(CardEvent):
    """The pile."""


class Copied(CardEvent):
    """With a mirror."""


class Gave(Event):
    has_pile: bool


class Skipped(Event):
    most: int


class Reversed(Event):
    """The direction of play."""


class WentOut(Event):
    place: int


def story(table: Table, notes: Rows, replay: Mapping[str, Any]) -> Iterator[Passage]:
    deal, steps = replay["deal"], replay["steps"]
    for seat, dealt in enumerate(
        zip(deal["hands"], deal["face_up"], deal["face_down"], strict=True)
    ):
        yield Passage([Dealt(seat, *dealt)])
    yield Passage([Stocked(NOBODY, deal["stock"])])
    if "set_aside" in deal:
        yield Passage([SetAside(NOBODY, deal["set_aside"])])
    yield Passage()
    start_card, is_secret = deal.get("start_card"), len(steps) < table.rules.players
    for taken, (step, (note, after)) in enumerate(zip(steps, pairwise(notes), strict=False)):
        if start_card and note.state.phase != SWAP:
            yield Passage([TurnedUp(NOBODY, [start_card], not note.state.pile, step=taken)])
            start_card = None
        action = decision_in(note.state.phase).action(note.action)
        events = [_deed(table.rules, note.state, step, action, is_secret)]
        if "picked_up" in step:
            events.append(PickedUp(step["seat"], step["picked_up"]))
        elif isinstance(played := events[0], Played):
            events += _effects(table.rules, note.state, after.state, played)
        events = at_step(taken + 1, *events, *_aftermath(step))
        moves, is_move = int(after.state.moves), after.state.moves > note.state.moves
        yield Passage(events, moves, step["hand"] or None) if is_move else Passage(events)


def _deed(
    rules: Rules, state: State, step: Mapping[str, Any], action: Action, secret: bool
) -> Event:
    seat, top, named = step["seat"], step["top"], [card.text for card in action.cards]
    held = len(step["hand"])
    match action.kind:
        case "swap":
            return Swapped(seat, named, named == step["face_up"], secret)
        case "play" | "answer":
            return Played(seat, named, action.kind, top, held)
        case "flip" | "chance":
            return Played(seat, [step["turned_up"]], action.kind, top, 0)
        case "accept":
            jumps = state.phase == COMPLETE and rules.out_of_turn == ANY_MATCH
            return Played(seat, step["offered"], "jump" if jumps else step["decision"], top, held)
        case "decline":
            return Declined(seat, step["offered"])
        case "pick_up":
            is_gift = state.phase == GIFT
            could = bool(state.playable) or not (is_gift or open_cards(state.seats[seat]))
            is_plain = not (is_gift or (rules.voluntary_pickup and held))
            return DidNotPlay(seat, named, top, is_gift, could, is_plain)
    return Said(seat, action)


def _effects(rules: Rules, before: State, after: State, play: Played) -> Iterator[Event]:
    rank, number = parse_rank(play.cards[0]), len(play.cards)
    if is_gift(before, rules, rank, number) or play.how == "answer":
        yield Gave(play.seat, bool(before.pile))
    elif after.burnt != before.burnt:
        yield Burnt(play.seat, names(int(after.burnt - before.burnt)))
    else:
        if has(rules.mirror, rank) and before.pile:
            yield Copied(play.seat, [rank_name(after.counts_as)])
        if has(rules.skip, after.counts_as):
            yield Skipped(play.seat, number if rules.skip_stacks else 1)


def _aftermath(step: Mapping[str, Any]) -> Iterator[Event]:
    seat = step["seat"]
    if "reversed" in step:
        yield Reversed(seat)
    if "drew" in step:
        yield Drew(seat, step["drew"])
    if "took_face_up" in step:
        yield TookFaceUp(seat, step["took_face_up"])
    if "out" in step:
        yield WentOut(seat, step["out"])
