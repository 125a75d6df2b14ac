"""A game's rule keys and presets, and the rule sets that are made from them.

class Keys(Record):
    drawn_match: bool = key(
        True, Flag(), "A drawn card of the rank just played may be added at once.",
        topic="play", says="If you draw the rank that you have just played, you may add it.",
    )
"""

import difflib
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any

from simulator.core.notation.errors import (
    LONGEST_QUOTE,
    InputError,
    about,
    match_name,
    normal_name,
    quoted,
)
from simulator.core.notation.value_types import ValueType, as_text

STANDARD = "standard"
BASE = "base"
_SLIP_OF_THE_FINGER = 0.85  # how alike two spellings must be; loser and lower are 0.8


@dataclass(frozen=True, eq=False)
class RuleSet(Mapping[str, Any]):
    """Every key with its value. Two rule sets are equal if their values are."""

    label: str
    settings: Mapping[str, Any]

    def __getitem__(self, key: str) -> Any:
        return self.settings[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self.settings)

    def __len__(self) -> int:
        return len(self.settings)

    def __hash__(self) -> int:
        return hash(tuple(self.settings.items()))

    def to_dict(self) -> dict[str, Any]:
        return {
            key: list(value) if isinstance(value, tuple) else value for key, value in self.items()
        }

    @property
    def named_changes(self) -> dict[str, str]:
        """Those that its label spells out, as in `pub:skip=J`."""
        pairs = (each.partition("=") for each in self.label.rpartition(":")[2].split(","))
        return {key: value for key, equals, value in pairs if equals and key in self}

    def changes_from(self, base: Mapping[str, Any]) -> dict[str, Any]:
        return {key: value for key, value in self.items() if value != base[key]}


Sentence = str | Mapping[Any, str] | Callable[[RuleSet], str]
"""Text to say if the key is on; or the text for each value; or a function of all the rules."""


@dataclass(frozen=True)
class Key:
    standard: Any
    kind: ValueType
    meaning: str

    topic: str = ""
    says: Sentence = ""
    """What `upcard rules` says of it, in that paragraph. `{NAME}` is the value of any key."""

    packs: Callable[[RuleSet, int], Any] | None = None
    """Given (rules, players), the field's value, where that is not simply the kind's own form."""

    needs: str = ""
    """Another key, without which this one does nothing."""

    also_called: tuple[str, ...] = ()
    """People's own words for it, which lead to it from an error."""

    name: str = ""

    def sentence(self, rules: RuleSet) -> str:
        value = rules[self.name]
        if isinstance(self.says, str):
            text = self.says if value else ""
        else:
            text = self.says(rules) if callable(self.says) else self.says.get(value, "")
        return text.format_map(rules)


def key(standard: Any, kind: ValueType, meaning: str, **more: Any) -> Any:
    return Key(standard, kind, meaning, **more)


@cache
def keys_of(record: type) -> tuple[Key, ...]:
    """In the order of their declaration, which is that of the manual's table."""
    declared = (item for base in reversed(record.__mro__) for item in vars(base).items())
    return tuple(replace(each, name=name) for name, each in declared if isinstance(each, Key))


def write_keys(record: Any, layout: type, rules: RuleSet, players: int) -> None:
    for each in keys_of(layout):
        value = each.packs(rules, players) if each.packs else each.kind.packed(rules[each.name])
        setattr(record, each.name, value)


@dataclass(frozen=True)
class Preset:
    summary: str
    changes: Mapping[str, Any]


@dataclass(frozen=True)
class Schema:
    keys: tuple[Key, ...]
    presets: Mapping[str, Preset]

    check: Callable[[RuleSet, int], None]
    """Raises an InputError that names the keys, unless this many can play by these rules."""

    topics: Mapping[str, str] = field(default_factory=dict)
    """The paragraphs of `told`, in order, each with its opening words if it has any."""

    idle: Callable[[RuleSet], Iterable[tuple[str, str]]] = lambda _: ()
    """Each key that does nothing because of the others, and a remark such as `needs jokers`."""

    def told(self, rules: RuleSet) -> list[str]:
        """The whole game under these rules, in short paragraphs of plain words."""
        paragraphs = (
            [opening, *(key.sentence(rules) for key in self.keys if key.topic == topic)]
            for topic, opening in self.topics.items()
        )
        return [text for each in paragraphs if (text := " ".join(filter(None, each)))]

    def idle_keys(self, rules: RuleSet) -> Iterator[tuple[str, str]]:
        yield from self.idle(rules)
        for key in self.keys:
            if key.needs and not rules[key.needs]:
                yield key.name, f"does nothing while {key.needs}={as_text(rules[key.needs])}"

    def key(self, typed: str) -> Key:
        if normal_name(typed) == BASE:
            raise InputError(f"{BASE} is for rule files; here, name the preset with --rules")
        return self._by_word[self.key_name(typed)]

    def key_name(self, typed: str, also: Iterable[str] = ()) -> str:
        """Failing a name, the error suggests the key of a word that people use, or a near miss."""
        word, names = normal_name(typed), [*(key.name for key in self.keys), *also]
        if word in names:
            return word
        if word == "players":
            raise InputError("the number of players is not a rule; give it as --players")
        words = {word: key.name for word, key in self._by_word.items()} | {n: n for n in also}
        meant = _meant(word[:LONGEST_QUOTE], words)
        hint = f"did you mean '{meant}'?" if meant else "`upcard rules GAME` lists the keys"
        raise InputError(f"unknown rule key {quoted(typed)}; {hint}")

    @cached_property
    def _by_word(self) -> dict[str, Key]:
        known_as = {normal_name(word): key for key in self.keys for word in key.also_called}
        return known_as | {key.name: key for key in self.keys}

    def parse(self, typed_key: str, value: object) -> tuple[str, Any]:
        """A key and its value, each in canonical form."""
        key = self.key(typed_key)
        with about(key.name):
            return key.name, key.kind.parse(value)

    def preset(self, typed: str = STANDARD) -> RuleSet:
        return self._resolved[match_name(typed, self.presets, "preset")]

    @cached_property
    def _resolved(self) -> dict[str, RuleSet]:
        return {name: self._resolve(name) for name in self.presets}

    def _resolve(self, name: str) -> RuleSet:
        written = {key.name: key.standard for key in self.keys} | dict(self.presets[name].changes)
        return RuleSet(name, dict(self.parse(key, value) for key, value in written.items()))

    def change(self, rules: RuleSet, *changes: tuple[str, object]) -> RuleSet:
        """The rules with some keys set, under a label that says so."""
        parsed: dict[str, Any] = {}
        for typed_key, typed_value in changes:
            key, value = self.parse(typed_key, typed_value)
            if key in parsed:
                raise InputError(f"{key} is set twice; keep one")
            parsed[key] = value
        if not parsed:
            return rules
        earlier = rules.named_changes
        name = rules.label.rpartition(":")[0] if earlier else rules.label
        return RuleSet(f"{name}:{_assignments(earlier | parsed)}", {**rules, **parsed})

    def spec(self, rules: RuleSet) -> str:
        """The shortest text for `--rules` that gives these rules without a file."""
        changes = {name: rules.changes_from(self.preset(name)) for name in self.presets}
        name = min(changes, key=lambda name: len(changes[name]))
        return f"{name}:{_assignments(changes[name])}" if changes[name] else name


def _meant(typed: str, keys: Mapping[str, str]) -> str | None:
    """The key of a word that was mistyped, or the only one that a part of the text stands for."""
    near = difflib.get_close_matches(typed, keys, 1, _SLIP_OF_THE_FINGER)
    near = near or [word for word in keys if word[0] == typed[:1] and sorted(word) == sorted(typed)]
    found = {keys[word] for word in near or typed.split("_") if word in keys}
    return found.pop() if len(found) == 1 else None


def _assignments(settings: Mapping[str, Any]) -> str:
    return ",".join(f"{key}={as_text(value)}" for key, value in settings.items())
