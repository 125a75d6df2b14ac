"""The changes that may be made to the rules, and all the candidates that they add up to."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulator.analysis.shared.value_lists import several, typed_values
from simulator.core.contract.game import Game
from simulator.core.notation.errors import InputError
from simulator.core.notation.value_types import Flag, FlagOr, Whole, as_text
from simulator.core.rules.customs import changes_of
from simulator.core.rules.schema import Key, RuleSet, Schema

MOST_CANDIDATES = 5_000_000
MOST_STEPS = 1000
_LIMITS = "max_"
_FACTORS = (1 / 3, 1 / 2, 3 / 4, 3 / 2, 2)  # of a number, where no values are given
_UNFAMILIAR = 0.5

Wanted = str | Sequence[str] | Mapping[str, object] | None


class Step(NamedTuple):
    """One change, of one key or of a few that go together."""

    settings: Mapping[str, str]
    boldness: float
    """From 0 to 1: lower for a number that is nearer today's, and for what more households play."""


def steps_for(game: Game, rules: RuleSet, wanted: Wanted) -> tuple[Step, ...]:
    """Those that are asked for or else, by default, what households vary."""
    customs = {
        tuple(changes_of(text)): share
        for each in game.facets.customs
        for text, share in each.items()
    }
    typed: list[tuple[tuple[str, str], ...]]
    if wanted:
        typed = [
            ((key, value),)
            for key, values in _asked(game, rules, wanted, customs)
            for value in values
        ]
    else:
        standard = game.schema.preset().changes_from(rules).items()
        undoing = [
            ((key, as_text(value)),) for key, value in standard if not key.startswith(_LIMITS)
        ]
        typed = [*customs, *undoing]
    steps = [_step(game, rules, each, customs.get(each, 0)) for each in typed]
    found = {tuple(step.settings.items()): step for step in reversed(steps) if step.settings}
    if not found:
        raise InputError(
            "the rules already have those values, so nothing would change; give others"
        )
    if len(found) > MOST_STEPS:
        raise InputError(f"design tries at most {MOST_STEPS:,} single changes, not {len(found):,}")
    return tuple(reversed(found.values()))


def _asked(
    game: Game, rules: RuleSet, wanted: Any, customs: Iterable[Any]
) -> Iterator[tuple[str, list[str]]]:
    pairs = (
        wanted.items()
        if isinstance(wanted, Mapping)
        else (
            (key, values if equals else None)
            for key, equals, values in (str(each).partition("=") for each in several(wanted))
        )
    )
    for typed, values in pairs:
        key = game.schema.key(str(typed))
        if key.name.startswith(_LIMITS):
            raise InputError(
                f"{key.name} only stops games that stall, so it cannot vary; set it with --set, "
                f"or vary another key, which `upcard rules {game.name}` lists"
            )
        if values is not None:
            yield key.name, typed_values(key.name, values)
        elif usual := _usual_values(game, key, rules[key.name], customs):
            yield key.name, usual
        else:
            raise InputError(
                f"give the values that {key.name} may take, as in {key.name}=A,B: {key.kind}"
            )


def _usual_values(game: Game, key: Key, today: object, customs: Iterable[Any]) -> list[str]:
    values: list[object] = [value for each in customs for name, value in each if name == key.name]
    values += [game.schema.preset(name)[key.name] for name in game.schema.presets]
    values += (
        [True, False] if isinstance(key.kind, Flag | FlagOr) else getattr(key.kind, "words", ())
    )
    if isinstance(key.kind, Whole) and isinstance(today, int):
        near = (today - 1, today + 1) if today < 20 else ()
        near_enough = (*near, *(round(today * each) for each in _FACTORS))
        values += [each for each in near_enough if key.kind.low <= each <= key.kind.high]
    return [as_text(each) for each in map(key.kind.parse, values) if each != today]


def _step(game: Game, rules: RuleSet, changes: Iterable[tuple[str, str]], share: float) -> Step:
    parsed = dict(game.schema.parse(*each) for each in changes)
    changed = {key: value for key, value in parsed.items() if value != rules[key]}
    boldness = [
        abs(new - old) / max(new, old)
        if type(new) is int and type(old) is int
        else max(_UNFAMILIAR - share, 0)
        for new, old in ((value, rules[key]) for key, value in changed.items())
    ]
    return Step({key: as_text(value) for key, value in changed.items()}, max(boldness, default=0))


def count_candidates(steps: Sequence[Step], most: int) -> int:
    """At most: some of them contradict each other, or cannot be dealt."""
    ways = [1] + [0] * most
    by_key: dict[str, list[int]] = {}
    for step in steps:
        by_key.setdefault(next(iter(step.settings)), []).append(len(step.settings))
    for sizes in by_key.values():
        ways = [
            ways[keys] + sum(ways[keys - size] for size in sizes if size <= keys)
            for keys in range(most + 1)
        ]
    return sum(ways) - 1


def all_candidates(steps: Sequence[Step], most: int, *, alone: bool) -> NDArray[np.int16]:
    """A row of steps for each, with those of fewer steps first. The very first has none.

    A row is filled up with the number that comes after the last step. `alone` allows one step.
    """
    count = len(steps)
    sizes = np.array([len(step.settings) for step in steps], np.int8)
    fits = np.array(
        [[not one.settings.keys() & other.settings for other in steps] for one in steps]
    )
    fits &= np.arange(count)[:, None] < np.arange(count)
    levels = [np.zeros((1, 0), np.int16)]
    while len(rows := levels[-1]) and rows.shape[1] < (1 if alone else most):
        room, longer = most - sizes[rows].sum(axis=1), []
        for step in range(count):
            own = rows[fits[:, step][rows].all(axis=1) & (room >= sizes[step])]
            longer.append(np.pad(own, ((0, 0), (0, 1)), constant_values=step))
        levels.append(np.concatenate(longer))
    width = len(levels) - 1
    return np.concatenate(
        [
            np.pad(each, ((0, 0), (0, width - each.shape[1])), constant_values=count)
            for each in levels
        ]
    )


def in_words(schema: Schema, before: RuleSet, after: RuleSet) -> str:
    """What the rules now say of each key that changed, or what they no longer say."""
    old, new = (_sentences(schema, each) for each in (before, after))
    told = []
    for name in after.changes_from(before):
        key = schema.key(name)
        own, earlier = key.sentence(after), key.sentence(before)
        added = [each for each in new if each not in old and _is_part(each, own)]
        gone = [each for each in old if each not in new and _is_part(each, earlier)]
        no_longer = [f"No longer: {each[0].lower()}{each[1:]}" for each in gone[:1]]
        told += added or no_longer or [each for each in new if each not in old]
    return " ".join(each for each in dict.fromkeys(told) if not each.startswith("For this"))


def _sentences(schema: Schema, rules: RuleSet) -> list[str]:
    return [each for text in schema.told(rules) for each in re.split(r"(?<=\.) (?=[^a-z])", text)]


def _is_part(sentence: str, of_key: str) -> bool:
    """A key may say several sentences, or only a part of one."""
    return bool(of_key) and (sentence in of_key or of_key in sentence)
