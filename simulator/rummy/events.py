"""What happens in a game of 500 Rummy, turn by turn."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any, ClassVar, NamedTuple

from simulator.core.contract.events import (
    CardEvent,
    Drew,
    Event,
    Names,
    Passage,
    PrivateCards,
    Role,
    at_step,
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

    is_on_sheet: ClassVar[bool] = True

    played: int
    score: int
    total: int
    penalty: int = 0


class GameBonus(Statement):
    points: int


class _Step(NamedTuple):
    data: Data
    action: Any
    taken: int
    """How many steps came before it."""


def story(_table: object, notes: Rows, replay: Data) -> Iterator[Passage]:
    left, taken = iter(notes["action"].tolist()), 0
    first_hand = int(replay.get("start", {}).get("hand_number", 1))
    for index, hand in enumerate(replay["hands"]):
        if index:
            yield Passage()
        dealing = _dealing(hand, first_hand + index, is_stated=not index and "start" in replay)
        yield from (Passage(at_step(taken, each)) for each in dealing)
        made = enumerate(zip(hand["steps"], left, strict=False), taken)
        steps = [_Step(data, decode(action), before) for before, (data, action) in made]
        yield from _turns(steps, is_shuffled=replay["rules"]["stock_out"] != "turn_over")
        taken += len(steps)
        yield from (Passage(at_step(taken, each)) for each in _ending(hand))
        taken += next(left, None) == NEXT_HAND
    for seat, bonus in enumerate(replay["game_bonus"]):
        if bonus > 0:
            yield Passage([GameBonus(seat, bonus, step=taken)])


def _dealing(hand: Data, number: int, is_stated: bool) -> Iterator[Event]:
    deal = hand["deal"]
    yield NewHand(NOBODY, number)
    for seat, cards in enumerate(deal["hands"]):
        yield Dealt(seat, cards, deal["face_up"] and deal["face_up"][seat])
    if not is_stated:
        yield TurnedUp(NOBODY, deal["upcard"], len(deal["stock"]), hand["wild_rank"])


def _ending(hand: Data) -> Iterator[Event]:
    if hand["ending"]:
        yield HandEnded(NOBODY if hand["out"] is None else hand["out"], hand["ending"])
        columns = ("left", "played", "scores", "totals", "penalties")
        scores = zip(*(hand[name] for name in columns if name in hand), strict=True)
        yield from (Scored(seat, *each) for seat, each in enumerate(scores))


def _turns(steps: Sequence[_Step], is_shuffled: bool) -> Iterator[Passage]:
    """Each begins with its draw or its call. The first may have neither."""
    starts = [
        index
        for index, (step, *_) in enumerate(steps)
        if index == 0 or step["decision"] == "draw" or step.get("caller") is not None
    ]
    stock_is_known = False
    for number, (start, end) in enumerate(pairwise([*starts, len(steps)]), start=1):
        first, left = steps[start].data, None
        seat, events = first.get("caller", first["seat"]), []
        if "reshuffled" in first:
            stock_is_known, size = not is_shuffled, len(first["reshuffled"])
            yield Passage([Restocked(NOBODY, size, is_shuffled, step=steps[start].taken)])
        for step, action, taken in steps[start:end]:
            if event := _event(seat, step, action, stock_is_known):
                events += at_step(taken + 1, event)
            if step["decision"] == "discard":
                left = _without(step["hand"], action.cards)
        yield Passage(events or [PlayedNothing(seat, step=steps[end - 1].taken + 1)], number, left)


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
