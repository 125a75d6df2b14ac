"""Every way to name a rule set: a preset, a file, either of them with changes, or a dict."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from simulator.core.notation.errors import InputError, normal_name, quoted, suggestion
from simulator.core.notation.messages import notice_once
from simulator.core.notation.specs import split_spec
from simulator.core.notation.value_types import as_text
from simulator.core.rules.keys import RuleSet
from simulator.core.rules.rule_files import read_rule_file
from simulator.core.rules.schema import BASE, STANDARD, Schema

RulesLike = str | int | os.PathLike[str] | Mapping[str, object] | None
"""A whole number is for a preset that has one for its name."""


def resolve_rules(
    schema: Schema, rules: RulesLike, changes: Iterable[tuple[str, object]] = ()
) -> RuleSet:
    named = _resolve(schema, rules)
    resolved = schema.change(named, *changes)
    for key, text in named.named_changes.items():
        if resolved[key] != named[key]:
            notice_once(f"Note: {key}={as_text(resolved[key])} takes the place of {key}={text}.")
    if not isinstance(rules, RuleSet):
        for note in _idle_keys(schema, resolved):
            notice_once(note)
    return resolved


def _idle_keys(schema: Schema, rules: RuleSet) -> Iterator[str]:
    preset = rules.label.partition(":")[0]
    chosen = rules.changes_from(schema.preset(preset if preset in schema.presets else STANDARD))
    for key, reason in schema.idle_keys(rules):
        if key in chosen:
            yield f"Note: {key}={as_text(rules[key])} {reason}."


def _resolve(schema: Schema, rules: RulesLike) -> RuleSet:
    if isinstance(rules, RuleSet) and list(rules) == [key.name for key in schema.keys]:
        return rules
    if isinstance(rules, Mapping):
        return _from_mapping(schema, rules)
    if isinstance(rules, os.PathLike):
        return read_rule_file(schema, Path(rules).expanduser())
    text = STANDARD if rules is None else str(rules)
    if not _is_preset(schema, text) and _is_file(text):
        return read_rule_file(schema, Path(text).expanduser())
    if "=" in text and ":" not in text:
        raise InputError(f"changes need a preset before them, as in '{STANDARD}:{text}'")
    name, changes = split_spec(text)
    return schema.change(_named(schema, name), *changes)


def _from_mapping(schema: Schema, settings: Mapping[str, object]) -> RuleSet:
    pairs = [(str(key), value) for key, value in settings.items()]
    bases = [str(value) for key, value in pairs if normal_name(key) == BASE]
    if len(bases) > 1:
        raise InputError(f"{BASE} is set twice; keep one")
    changes = [(key, value) for key, value in pairs if normal_name(key) != BASE]
    base = _resolve(schema, bases[0] if bases else None)
    return schema.change(base, *schema.change(base, *changes).changes_from(base).items())


def _named(schema: Schema, name: str) -> RuleSet:
    if _is_preset(schema, name):
        return schema.preset(name)
    if _is_file(name) or any(mark in name for mark in "./\\"):
        return read_rule_file(schema, Path(name).expanduser())
    files = [path.name for path in Path().glob("*.toml") if path.stem == name]
    hint = f"did you mean '{files[0]}'?" if files else suggestion(name, schema.presets)
    raise InputError(f"there is no preset or rule file {quoted(name)}; {hint}")


def _is_preset(schema: Schema, name: str) -> bool:
    return normal_name(name) in map(normal_name, schema.presets)


def _is_file(name: str) -> bool:
    return os.path.isfile(os.path.expanduser(name))  # noqa: PTH111, PTH113 (these never raise)
