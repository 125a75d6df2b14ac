"""A traced game as plain data: the deal, and every action with what came of it."""

from itertools import islice, pairwise
from typing import Any, NamedTuple

from simulator.core.jit import Rows
from simulator.core.notation.ranks import rank_name
from simulator.palace.decisions import decision_in
from simulator.palace.engine.steps import Table
from simulator.palace.model.actions import CHANCE, FLIP
from simulator.palace.model.cards import cards_of, names
from simulator.palace.model.state import COMPLETE, MATCH, PLAY, SWAP

_OFFERS = {MATCH: "match", COMPLETE: "complete"}


class Noted(NamedTuple):
    """The fields of a noted state that a replay tells of, as Python's own numbers."""

    phase: int
    asked: int
    offer_rank: int
    offer_count: int
    stock_size: int
    pile: int
    top: int
    counts_as: int
    burnt: int
    pickups: int
    direction: int
    hand: list[int]  # this and the rest are by seat
    face_up: list[int]
    seen: list[int]
    face_down_size: list[int]
    place: list[int]


def record(table: Table, notes: Rows, legal: list[int]) -> dict[str, Any]:
    states, left = notes["state"], iter(legal)
    choices = ([*islice(left, number)] for number in notes["choices"].tolist())
    positions = _positions(states, table.rules.players)
    first: Any = states[0]
    is_under_way = table.run.is_laid_out and first["phase"] != SWAP
    stock = first["stock"][: first["stock_size"] if is_under_way else table.rules.stock].tolist()
    rows = zip(first["seats"]["face_down"].tolist(), positions[0].face_down_size, strict=False)
    face_down = [row[:size] for row, size in rows]
    start_card = stock[-1] if table.rules.start_card and stock and not is_under_way else None
    drawn_later = stock[:-1] if start_card else stock
    deal: dict[str, Any] = {
        "hands": [list(names(cards)) for cards in positions[0].hand],
        "face_up": [list(names(cards)) for cards in positions[0].face_up],
        "face_down": [[rank_name(rank) for rank in reversed(row)] for row in face_down],
        "stock": [rank_name(rank) for rank in reversed(drawn_later)],
    }
    if first["set_aside"]:
        deal["set_aside"] = list(names(int(first["set_aside"])))
    if start_card:
        deal["start_card"] = rank_name(start_card)
    taken = zip(pairwise(positions), notes["action"].tolist(), choices, strict=False)
    return {
        "deal": deal,
        "steps": [
            _question(before, action, legal) | _outcome(before, after, action, stock, face_down)
            for (before, after), action, legal in taken
        ],
    }


def _positions(states: Rows, players: int) -> list[Noted]:
    seats = states["seats"][:, :players]
    by_seat = seats.dtype.names or ()
    columns = [(seats if name in by_seat else states)[name].tolist() for name in Noted._fields]
    return [Noted(*fields) for fields in zip(*columns, strict=True)]


def _question(before: Noted, action: int, legal: list[int]) -> dict[str, Any]:
    seat, decision = before.asked, decision_in(before.phase)
    step = {
        "seat": seat,
        "decision": _OFFERS.get(before.phase, decision.name),
        "hand": list(names(before.hand[seat])),
        "face_up": list(names(before.face_up[seat])),
        "top": rank_name(before.top) if before.top else None,
        "known": [list(names(cards)) for cards in before.seen],
        "legal": [decision.action(each).text for each in legal],
        "action": decision.action(action).text,
    }
    if before.counts_as != before.top:
        step["mirrored"] = rank_name(before.counts_as)
    if before.phase in _OFFERS:
        step["offered"] = list(names(cards_of(before.offer_rank, before.offer_count)))
    return step


def _outcome(
    before: Noted, after: Noted, action: int, stock: list[int], face_down: list[list[int]]
) -> dict[str, Any]:
    seat = before.asked
    outcome: dict[str, Any] = {}
    if before.phase == SWAP:
        return outcome
    drawn = [rank_name(rank) for rank in reversed(stock[after.stock_size : before.stock_size])]
    if before.phase == PLAY and action == CHANCE:
        outcome["turned_up"] = drawn.pop(0)
    if before.phase == PLAY and action == FLIP:
        outcome["turned_up"] = rank_name(face_down[seat][after.face_down_size[seat]])
    if drawn:
        outcome["drew"] = drawn
    if after.pickups > before.pickups:
        outcome["picked_up"] = list(names(after.hand[seat] - before.hand[seat]))
    elif before.face_up[seat] and after.hand[seat] and not after.face_up[seat]:
        outcome["took_face_up"] = list(names(after.hand[seat]))
    if after.burnt != before.burnt:
        outcome["burnt"] = list(names(after.burnt - before.burnt))
    if after.direction != before.direction:
        outcome["reversed"] = True
    if after.place[seat] != before.place[seat]:
        outcome["out"] = after.place[seat]
    return outcome
