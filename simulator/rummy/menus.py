"""The actions of 500 Rummy in words, and long lists of plays in groups."""

from collections.abc import Callable
from typing import Any

import numpy as np

from simulator.core.contract.values import Action
from simulator.core.contract.words import Actions, Option, spaced
from simulator.core.notation.cards import SUIT_SYMBOLS, rank_word, with_symbols
from simulator.core.notation.messages import counted
from simulator.core.observations.answers import an_option_each
from simulator.rummy.model import actions as fields
from simulator.rummy.observation import RummyObservation
from simulator.rummy.view.move_queries import play_points, take_size

MOST_UNGROUPED = 10
_WORDS = {"stock": "draw", "keep": "keep all", "no_swap": "no swap", "decline": "no"}


def by_action(field: Callable[..., Any], *values: Any) -> Actions:
    """A field of an action's number is only shifts and masks, so it is read of all at once."""
    found: Actions = field(*values)
    return found


def label(seen: RummyObservation, action: Action, is_stated: bool = False) -> str:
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
