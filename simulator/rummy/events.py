"""What happens in a game of 500 Rummy, turn by turn."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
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
)
from simulator.core.contract.values import Action
from simulator.core.engine.base_table import NOBODY
from simulator.core.jit import Rows
from simulator.rummy.model.actions import NEXT_HAND
from simulator.rummy.notation import decode, parts_of

Data = Mapping[str, Any]


class Statement(Event):
    role: ClassVar[Role] = Role.STATEMENT


class NewHand(Event):
    role: ClassVar[Role] = Role.HEADING

    number: int


class Dealt(PrivateCards, Statement):
    face_up: str | None


class TurnedUp(Statement):
    upcard: str | None
    stock_size: int
    wild_rank: str | None


class Restocked(Event):
    size: int
    is_shuffled: bool


class DrewInSight(CardEvent):
    """From a stock that everyone saw turned over."""


class Took(CardEvent):
    """Its cards are those that came with the chosen one. The whole pile may have none."""

    chosen: str | None
    is_call: bool


class Melded(CardEvent):
    """Its cards are spelt with what the wilds stand for."""

    meld: int
    points: int
    is_new: bool


class SwappedWild(CardEvent):
    """The natural, and then the wild."""

    meld: int
    wild_of: int
    change: int


class Discarded(CardEvent):
    is_thrown: bool


class Passed(Event):
    """With no stock to draw from."""


class PlayedNothing(Event):
    """So far, in a turn with no draw."""


class HandEnded(Statement):
    ending: str


class Scored(CardEvent, Statement):
    """Its cards are those left in hand."""

    played: int
    score: int
    total: int
    penalty: int = 0


class GameBonus(Statement):
    points: int


def story(_table: object, notes: Rows, replay: Data) -> Iterator[Passage]:
    actions = (decode(each) for each in notes["action"].tolist() if each != NEXT_HAND)
    for number, hand in enumerate(replay["hands"], start=1):
        deal = hand["deal"]
        if number > 1:
            yield Passage()
        yield Passage([NewHand(NOBODY, number)])
        for seat, cards in enumerate(deal["hands"]):
            yield Passage([Dealt(seat, cards, deal["face_up"] and deal["face_up"][seat])])
        yield Passage([TurnedUp(NOBODY, deal["upcard"], len(deal["stock"]), hand["wild_rank"])])
        steps = list(zip(hand["steps"], actions, strict=False))
        yield from _turns(steps, is_shuffled=replay["rules"]["stock_out"] != "turn_over")
        if hand["ending"]:
            out = NOBODY if hand["out"] is None else hand["out"]
            yield Passage([HandEnded(out, hand["ending"])])
            columns = ("left", "played", "scores", "totals", "penalties")
            scores = zip(*(hand[name] for name in columns if name in hand), strict=True)
            yield from (Passage([Scored(seat, *each)]) for seat, each in enumerate(scores))
    for seat, bonus in enumerate(replay["game_bonus"]):
        if bonus > 0:
            yield Passage([GameBonus(seat, bonus)])


def _turns(steps: Sequence[tuple[Data, Any]], is_shuffled: bool) -> Iterator[Passage]:
    """Each begins with its draw or its call. The first may have neither."""
    starts = [
        index
        for index, (step, _) in enumerate(steps)
        if index == 0 or step["decision"] == "draw" or step.get("caller") is not None
    ]
    stock_is_known = False
    for number, (start, end) in enumerate(pairwise([*starts, len(steps)]), start=1):
        first, left = steps[start][0], None
        seat, events = first.get("caller", first["seat"]), []
        if "reshuffled" in first:
            stock_is_known = not is_shuffled
            yield Passage([Restocked(NOBODY, len(first["reshuffled"]), is_shuffled)])
        for step, action in steps[start:end]:
            if event := _event(seat, step, action, stock_is_known):
                events.append(event)
            if step["decision"] == "discard":
                left = _without(step["hand"], action.cards)
        yield Passage(events or [PlayedNothing(seat)], number, left)


def _event(seat: int, step: Data, action: Action, stock_is_known: bool) -> Event | None:
    cards = [card.text for card in action.cards]
    if "taken" in step:
        others = _without(step["taken"], filter(None, [step["chosen"]]))
        return Took(seat, others, step["chosen"], "caller" in step)
    match action.kind:
        case "stock":
            return (DrewInSight if stock_is_known else Drew)(seat, [step["drew"]])
        case "pass":
            return Passed(seat)
        case "run" | "set" | "lay_off":
            spelt = list(map(str, parts_of(int(action))))
            return Melded(seat, spelt, step["meld"], step["points"], not action.meld)
        case "swap":
            return SwappedWild(seat, cards, action.meld, step["wild_of"], step["change"])
        case "discard" | "keep":
            return Discarded(seat, cards, "throw" in step)
    return None


def _without(cards: Names, others: Iterable[Any]) -> Names:
    left = list(cards)
    for card in others:
        left.remove(card)
    return left
