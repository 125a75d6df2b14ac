"""A traced game as plain data: each deal, and every action with what came of it."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice, pairwise
from types import SimpleNamespace
from typing import Any

from simulator.core.engine.base_table import NOBODY
from simulator.core.jit import Rows
from simulator.core.notation.ranks import rank_name
from simulator.rummy.decisions import decision_in
from simulator.rummy.engine.records import Table
from simulator.rummy.model.actions import KEEP, NO_SWAP, PASS, STOCK, STOP, meld_of
from simulator.rummy.model.cards import MAX_CARDS, NO_CARD, card_name, names
from simulator.rummy.model.rule_keys import BY_UPCARD, NO_PENALTY, NO_UPCARD, SCATTERED
from simulator.rummy.model.state import (
    CALL,
    CAPPED,
    DISCARD,
    DRAW,
    GAME_OVER,
    MELD,
    SCORED,
    STOCK_OUT,
    SWAP,
    WENT_OUT,
    Rules,
)
from simulator.rummy.notation import decode

_ENDINGS = {WENT_OUT: "out", STOCK_OUT: "stock", CAPPED: "capped"}

Noted = SimpleNamespace
"""A `Note` as Python's own numbers, with each field of its seats as a list by seat."""


def record(table: Table, notes: Rows, legal: list[int]) -> dict[str, Any]:
    rules, texts = table.seat_view._board.rules, map(_spelt, legal)
    *played, last = positions = _positions(notes, table.run.players)
    if last.phase != GAME_OVER:
        played.append(last)
    starts = [0, *(index + 1 for index, each in enumerate(positions) if each.phase == SCORED)]
    first_hand = int(table.seat_view._board.hand_number) - (len({*starts, len(played)}) - 2)
    hands = [
        _hand(rules, first_hand + number, played[start:end], texts)
        for number, (start, end) in enumerate(pairwise(sorted({*starts, len(played)})))
    ]
    if table.run.is_laid_out:
        hands[0]["deal"] |= {"face_up": None, "upcard": None, "throw": None}
    bonus = [total - before for total, before in zip(last.total, played[-1].total, strict=True)]
    return {"hands": hands, "game_bonus": bonus}


@lru_cache(1 << 16)
def _spelt(action: int) -> str:
    return str(decode(action))


def _positions(notes: Rows, players: int) -> list[Noted]:
    seats = notes["seats"][:, :players]
    columns = {name: notes[name] for name in notes.dtype.names or ()}
    columns |= {name: seats[name] for name in seats.dtype.names or ()}
    columns["stock"] = notes["stock"].view(f"V{MAX_CARDS}")[:, 0]
    del columns["seats"]
    rows = zip(*(column.tolist() for column in columns.values()), strict=True)
    return [Noted(**dict(zip(columns, row, strict=True))) for row in rows]


def _hand(
    rules: Rules, number: int, positions: Sequence[Noted], legal: Iterator[str]
) -> dict[str, Any]:
    first, last, players = positions[0], positions[-1], int(rules.players)
    steps = [
        _question(before, [*islice(legal, before.choices)]) | _outcome(rules, before, after)
        for before, after in pairwise(positions)
    ]
    for step, (earlier, before) in zip(steps[1:], pairwise(positions), strict=False):
        if before.stock_size > earlier.stock_size:
            step["reshuffled"] = _stock(before)
    by_upcard = rules.hand_size == BY_UPCARD and all(first.face_up)
    is_turned = rules.upcard != NO_UPCARD and first.newest != NO_CARD
    hand = {
        "leader": number % players,
        "dealer": (number - 1) % players,
        "deal": {
            "hands": [names(*cards) for cards in first.hand],
            "face_up": [card_name(card) for card in first.face_up] if by_upcard else None,
            "upcard": card_name(first.newest) if is_turned else None,
            "throw": _throw(first) if is_turned and rules.discards == SCATTERED else None,
            "stock": _stock(first),
        },
        "wild_rank": rank_name(first.wild_rank) if first.wild_rank else None,
        "steps": steps,
    }
    return hand | (_ending(rules, last) if last.phase == SCORED else {"ending": None})


def _ending(rules: Rules, last: Noted) -> dict[str, Any]:
    return {
        "ending": _ENDINGS[last.ending],
        "out": None if last.out == NOBODY else last.out,
        "turns": last.turns,
        "played": last.played,
        **({} if rules.pile_penalty == NO_PENALTY else {"penalties": last.penalty}),
        "left": [names(*cards) for cards in last.hand],
        "scores": last.score,
        "totals": last.total,
    }


def _stock(position: Noted) -> list[str]:
    return [card_name(card) for card in reversed(position.stock[: position.stock_size])]


def _throw(position: Noted) -> dict[str, float]:
    x, y, cos, sin, _cover = position.throw
    return {"x": x, "y": y, "angle": math.degrees(math.atan2(sin, cos))}


def _question(before: Noted, legal: list[str]) -> dict[str, Any]:
    step = {
        "seat": before.asked,
        "decision": decision_in(before.phase).name,
        "hand": names(*before.hand[before.asked]),
        "legal": legal,
        "action": _spelt(before.action),
    }
    if before.phase in (DRAW, CALL):
        step["known"] = [names(*cards) for cards in before.seen]
    return step


def _outcome(rules: Rules, before: Noted, after: Noted) -> dict[str, Any]:
    seat, action = before.asked, before.action
    if action in (PASS, STOP, KEEP, NO_SWAP):
        return {}
    if action == STOCK:
        return {"drew": card_name(before.stock[before.stock_size - 1])}
    if before.phase == DRAW:
        return _take(before, after)
    if before.phase == MELD:
        return {
            "cards": _less(before.hand[seat], after.hand[seat]),
            "points": after.played[seat] - before.played[seat],
            "meld": meld_of(action) or after.meld_count,
        }
    if before.phase == SWAP:
        change = after.played[after.wild_of] - before.played[after.wild_of]
        return {"meld": meld_of(action), "wild_of": after.wild_of, "change": change}
    if before.phase == DISCARD:
        return {"throw": _throw(after)} if rules.discards == SCATTERED else {}
    if after.phase == MELD:
        return {"caller": after.asked, **_take(before, after)}
    return {} if after.phase == CALL else {"caller": None}


def _take(before: Noted, after: Noted) -> dict[str, Any]:
    taken = _less(after.hand[after.asked], before.hand[after.asked])
    return {"chosen": None if after.chosen == NO_CARD else card_name(after.chosen), "taken": taken}


def _less(cards: tuple[int, int], others: tuple[int, int]) -> list[str]:
    left = names(*cards)
    for name in names(*others):
        left.remove(name)
    return left
