"""Rummy's moves as people type them (`take 7h`, `5h 6h 7h`, `9c on 2`), and in menus."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from simulator.core.contract.values import Action, Card
from simulator.core.contract.words import Actions, Ahead, Line, Option, spaced
from simulator.core.notation.cards import (
    SUIT_SYMBOLS,
    WrittenCard,
    parse_cards,
    rank_word,
    with_symbols,
)
from simulator.core.notation.errors import InputError, counted
from simulator.core.notation.ranks import JOKER
from simulator.observations.answers import an_option_each, some, verb_and_rest
from simulator.observations.observation import numbers_of
from simulator.rummy.engine.legal import accepted_action
from simulator.rummy.melds.takes import is_whole_pile
from simulator.rummy.model import actions as fields
from simulator.rummy.model.rule_keys import has_penalty
from simulator.rummy.notation import parts_of, spelt_play
from simulator.rummy.observation import RummyObservation
from simulator.rummy.view.move_queries import play_points, take_size

MOST_UNGROUPED = 10
_WORDS = {"stock": "draw", "keep": "keep all", "no_swap": "no swap", "decline": "no"}
RANKS_ARE_CARDS = False
EXAMPLES: Sequence[Line] = (
    ("draw, take 7h", "draw from the stock, or take that card with those above it"),
    ("5h 6h 7h, K K K", "meld them; name a wild as the card that it is"),
    ("9c, 9c on 2", "lay it off, on meld 2 if it fits several"),
    ("discard Qs, d Qs", "stop playing, and discard"),
    ("call 7h, swap 7h", "or no, where the rules have calls or swaps"),
)

_VERBS = {
    "stock": "draw, stock, draw stock, draw from stock, draw card",
    "pass": "pass",
    "take": "take, pick up, call, call for, yes, y",
    "run": "run",
    "set": "set",
    "lay_off": "lay off, layoff",
    "play": "play, meld, lay",
    "stop": "stop, done",
    "discard": "discard, d, throw",
    "keep": "keep, keep all",
    "no": "no, n, decline, no swap",
    "swap": "swap",
}
_ON_MELD = re.compile(r"(?:^| )(?:on|onto|to)(?: meld)? #?(\d{1,3})$", re.IGNORECASE)
_DEPTH = re.compile(r"(?:^|(.+) at )(\d{1,3})$", re.IGNORECASE)


def by_action(field: Callable[..., Any], *values: Any) -> Actions:
    """A field of an action's number is only shifts and masks, so it is read of all at once."""
    found: Actions = field(*values)
    return found


def label(seen: RummyObservation, action: Action, is_stated: bool = False) -> str:
    if is_whole_pile(seen._view._board, action.depth):
        return "take pile"
    if action.depth:
        card = seen.pile[-action.depth]
        which = f" at {action.depth}" if seen.pile.count(card) > 1 else ""
        return f"{action.kind} {spaced([card])}{which}"
    return _WORDS.get(action.kind) or with_symbols(action.text.replace("_", " "))


def _entry(seen: RummyObservation, action: Action) -> str:
    """A label, with what comes of it."""
    if action.kind == "discard":
        return spaced(action.cards)
    note = ""
    if fields.is_play(int(action)):
        note = f"+{play_points(seen.view, int(action))}"
    elif action.depth and seen.decision == "draw":
        note = counted(take_size(seen.view, action.depth), "card")
    return f"{label(seen, action)} ({note})" if note else label(seen, action)


def menu(seen: RummyObservation, actions: Actions) -> list[Option]:
    """Many plays are split by their meld, or else by their size, or else by the cards they name."""
    if seen.decision == "meld" and len(actions) > MOST_UNGROUPED:
        for key, name in ((_head, _meld_name), (_size, _size_name), (_slots, _slots_name)):
            if len(groups := _split(actions, key(actions))) > 1:
                return [_group(seen, group, name) for group in groups]
    return an_option_each(seen, actions, _entry)


def _split(actions: Actions, keys: Actions) -> list[Actions]:
    order = np.argsort(keys, kind="stable")
    return np.split(actions[order], np.flatnonzero(np.diff(keys[order])) + 1)


def _group(seen: RummyObservation, actions: Actions, name: Callable[[Action], str]) -> Option:
    first = seen._asked.action(actions[0])
    return Option(name(first) if len(actions) > 1 else _entry(seen, first), actions)


def _head(plays: Actions) -> Actions:
    kind, key, meld = (by_action(f, plays) for f in (fields.kind_of, fields.key_of, fields.meld_of))
    return by_action(fields.head_of, kind, key, meld)


def _size(plays: Actions) -> Actions:
    """Those with the fewest wilds come first."""
    naturals, jokers, wilds = (
        np.bitwise_count(by_action(field, plays)).astype(np.int64)
        for field in (fields.naturals_of, fields.jokers_of, fields.wilds_of)
    )
    keys: Actions = (jokers + wilds) * (naturals.max() + 1) + naturals
    return keys


def _slots(plays: Actions) -> Actions:
    return by_action(fields.naturals_of, plays) | by_action(fields.stand_ins_of, plays)


def _meld_name(play: Action) -> str:
    key = fields.key_of(int(play))
    if play.meld:
        return f"lay off on {play.meld}"
    return f"run in {SUIT_SYMBOLS[key]}" if play.kind == "run" else f"set of {rank_word(key, 2)}"


def _size_name(play: Action) -> str:
    wilds = counted(play.wilds, "wild") if play.wilds else "no wilds"
    return f"{counted(play.count, 'card')}, with {wilds}"


def _slots_name(play: Action) -> str:
    return f"as {spaced(play.cards)}" if play.cards else _size_name(play)


def read(seen: RummyObservation, text: str) -> Actions | Ahead:
    decision, (kind, rest) = str(seen.decision), verb_and_rest(text, _VERBS)
    if decision == "meld" and kind in ("", "play", "run", "set", "lay_off"):
        return _plays(seen, kind, rest)
    if (decision, kind) in (("meld", "discard"), ("meld", "stop")):
        return _stop(seen, rest if kind == "discard" else "")
    if decision in ("draw", "call") and kind in ("", "take"):
        return _takes(seen, rest)
    if decision == "discard" and kind in ("", "discard"):
        return _discards(seen, rest)
    if decision == "swap" and kind in ("", "swap"):
        return _swaps(seen, rest)
    if kind == "stock" and not seen.stock_size and decision == "draw":
        raise InputError("the stock is empty; take from the pile, or pass")
    if kind in ("stock", "take") and decision in ("meld", "discard"):
        raise InputError(f"you have had your draw; {seen._asked.to_type}")
    kinds = ("decline", "no_swap") if kind in ("no", "stop") else (kind,)
    legal = seen.legal_actions[:1] if decision == "meld" else seen.legal_actions
    found = [action for action in legal if action.kind in kinds and not rest]
    return some(found, lambda: f"not now; {seen._asked.to_type}")


def _is(written: WrittenCard, card: Card) -> bool:
    return written.rank == card.rank and written.suit in (None, card.suit)


def _are(written: Sequence[WrittenCard], cards: Sequence[Card]) -> bool:
    """Whether each written card is a different one of these. One with no suit may have any."""
    suited = Counter(each for each in written if each.suit is not None)
    return not (
        suited - Counter(WrittenCard(card.rank, card.suit) for card in cards)
        or Counter(each.rank for each in written) - Counter(card.rank for card in cards)
    )


def _held(seen: RummyObservation, text: str) -> list[WrittenCard]:
    written = parse_cards(text)
    for count, card in enumerate(written, start=1):
        if not _are(written[:count], seen.hand):
            another = any(_is(card, each) for each in seen.hand)
            raise InputError(f"you hold no {'other ' if another else ''}{card}")
    return written


def _one(seen: RummyObservation, cards: Sequence[WrittenCard]) -> WrittenCard:
    if len(cards) != 1:
        raise InputError(f"one card at a time; {seen._asked.to_type}")
    return cards[0]


def _takes(seen: RummyObservation, text: str) -> Actions:
    takes = [action for action in seen.legal_actions if action.depth]
    if not text:
        return some(takes, lambda: "you could play no card of the pile at once")
    named = {"top": 1, **dict.fromkeys(("pile", "whole pile", "all"), seen.pile_size)}
    depths, card = list(range(1, seen.pile_size + 1)), text
    if by_depth := _DEPTH.fullmatch(str(named.get(text.casefold(), text))):
        card, depths = by_depth[1], [each for each in depths if each == int(by_depth[2])]
    if card:
        written = _one(seen, parse_cards(card))
        depths = [each for each in depths if _is(written, seen.pile[-each])]
    if not depths:
        raise InputError(f"the pile has no {written}" if card else "the pile is not that deep")
    found = (action for action in takes if action.depth in depths)
    return some(found, lambda: _why_no_take(seen, depths[0]))


def _why_no_take(seen: RummyObservation, depth: int) -> str:
    if depth > 1 and seen.decision == "draw":
        if seen.rules["take_needs_meld"] and not seen.seats[seen.seat].has_melded:
            return "until you have melded, you may take only a top card"
        if has_penalty(seen.rules) and depth < seen.pile_size:
            return "take the top card, or the whole pile"
    card = spaced([seen.pile[-depth]])
    return f"you may take {card} only to play it at once, and the rules allow no such play"


def _discards(seen: RummyObservation, text: str) -> Actions:
    found = [action for action in seen.legal_actions if action.cards]
    if text:
        written = _one(seen, _held(seen, text))
        found = [action for action in found if _is(written, action.cards[0])]
    return some(found, lambda: _just_taken(seen))


def _just_taken(seen: RummyObservation) -> str:
    return f"you have just taken {spaced([seen.chosen])}, so you may not discard it"


def _stop(seen: RummyObservation, discard: str) -> Actions | Ahead:
    """A discard also says that the player has no more to play."""
    if seen.must_play:
        raise InputError(f"you must play {spaced([seen.chosen])} first")
    if discard:
        written = _one(seen, _held(seen, discard))
        barred = None if seen.rules["discard_taken"] else seen.chosen
        free = {card for card in seen.hand if card != barred} or set(seen.hand)
        if not any(_is(written, card) for card in free):
            raise InputError(_just_taken(seen))
        if len(free) > 1:  # Otherwise the discard is forced.
            return Ahead(fields.STOP)
    return np.array([fields.STOP])


def _on_meld(text: str) -> tuple[str, int | None]:
    found = _ON_MELD.search(text)
    return (text[: found.start()], int(found[1])) if found else (text, None)


def _swaps(seen: RummyObservation, text: str) -> Actions:
    text, meld = _on_meld(text)
    natural, _, wild = text.casefold().partition(" for ")
    written = [*_held(seen, natural), *parse_cards(wild)]
    found = [
        action
        for action in seen.legal_actions
        if action.cards and meld in (None, action.meld) and _are(written, action.cards)
    ]
    return some(found, lambda: f"no wild there stands for that; {seen._asked.to_type}")


def _plays(seen: RummyObservation, kind: str, text: str) -> Actions:
    cards, meld = _on_meld(text)
    words, is_spelt_out = cards.replace(",", " ").split(), "=" in cards or "(" in cards
    if meld is not None and not 1 <= meld <= seen.meld_count:
        raise InputError(f"there is no meld {meld}")
    if is_spelt_out:
        return some(_spelt(seen, kind, words, meld), lambda: _why_no_play(seen, kind, words, meld))
    if words and (meld or kind in ("run", "set")):  # It saves listing what may be millions.
        with suppress(InputError):
            return some(_spelt(seen, kind, words, meld), str)
    plays = numbers_of(seen.legal_actions)
    plays = plays[plays != fields.STOP]
    melds = by_action(fields.meld_of, plays)
    is_run = by_action(fields.kind_of, plays) == fields.RUN
    by_kind = {"run": is_run & (melds == 0), "set": ~is_run & (melds == 0), "lay_off": melds > 0}
    plays = plays[melds == meld] if meld is not None else plays[by_kind.get(kind, slice(None))]
    written = _held(seen, cards)
    plays = _made_of(seen, plays, written) if written else plays
    if not len(plays):
        words = [next(card.text for card in seen.hand if _is(each, card)) for each in written]
        if seen.must_play and words and seen.chosen not in words:
            raise InputError(f"your first play must use {spaced([seen.chosen])}")
        raise InputError(_why_no_play(seen, kind, words, meld))
    return plays


def _spelt(seen: RummyObservation, kind: str, words: list[str], meld: int | None) -> list[Action]:
    """The legal plays that replays spell with these words."""
    board = seen._observer.view_in(seen._data.copy())._board
    new = [(each, 0) for each in ("run", "set") if kind in ("", "play", each) and not meld]
    numbers = [meld] if meld else range(1, seen.meld_count + 1) if len(new) != 1 else []
    ways = [*new, *(("lay_off", number) for number in numbers)]
    plays = [spelt_play(board.tableau, way, words, number) for way, number in ways]
    return [seen._asked.action(each) for each in plays if accepted_action(board, each) == each]


def _made_of(seen: RummyObservation, plays: Actions, written: list[WrittenCard]) -> Actions:
    """Those that put down just these cards, whatever the wilds stand for."""
    wild_ranks = {card.rank for card in seen.wilds} - {JOKER}
    naturals = [card for card in written if card.rank not in (JOKER, *wild_ranks)]
    jokers = sum(card.rank == JOKER for card in written)
    for field, count in (
        (fields.naturals_of, len(naturals)),
        (fields.jokers_of, jokers),
        (fields.wilds_of, len(written) - len(naturals) - jokers),
    ):
        plays = plays[np.bitwise_count(by_action(field, plays)) == count]
    return np.array([play for play in plays.tolist() if _are(naturals, _naturals(play))], np.int64)


def _naturals(play: int) -> list[Card]:
    return [part.card for part in parts_of(play) if not part.stand_in and part.card is not None]


def _why_no_play(seen: RummyObservation, kind: str, words: list[str], meld: int | None) -> str:
    if not words:
        return "you have no such play"
    if seen.keeps_discard and len(words) == seen.hand_size:
        return "you must keep a card to discard"
    if seen.first_meld and not seen.seats[seen.seat].has_melded:
        return f"your first play must be a new meld that counts {seen.first_meld} or more"
    if meld is not None:
        return f"{spaced(words)} cannot be laid off on meld {meld}"
    if len(words) == 1 and kind not in ("run", "set"):
        return f"{spaced(words)} cannot be laid off; to discard it, type discard {spaced(words)}"
    return f"{spaced(words)} make no set, run or lay-off that the rules allow here"
