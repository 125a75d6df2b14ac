"""Every way to name a rule set: a preset, a file, either of them with changes, or a dict.

Every TOML way to write a flat key and value is taken. So are the bare words that TOML itself would
refuse, as in `swap = no` or `skip = J`: each value is read by its key's own kind.
"""

import json
import os
import re
import textwrap
import tomllib
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from itertools import accumulate
from pathlib import Path
from typing import Any

from simulator.core.notation.errors import (
    InputError,
    about,
    match_name,
    normal_name,
    notice_once,
    quoted,
    suggestion,
)
from simulator.core.notation.files import read_text
from simulator.core.notation.specs import split_spec
from simulator.core.notation.value_types import as_text
from simulator.core.rules.schema import BASE, STANDARD, RuleSet, Schema

_QUOTED = re.compile(r"\"[^\"]*\"|'[^']*'")
_CODE = re.compile(rf"(?:{_QUOTED.pattern}|[^#])*")
_FENCE = re.compile(r"```\w*")  # comes along when a file is copied from Markdown
_APOSTROPHE = re.compile(r"(?:(?<=\b[2-9TJQKA])|(?<=\b10))'(?=s\b)", re.IGNORECASE)  # as in 8's
_PLAIN_QUOTES = str.maketrans("“”‘’", "\"\"''")
_COMMENT_WIDTH = 96
_LONGEST_TABLE = 4096
_DEEPEST_LIST = 8
_MOST_ACCENTS = 1000
RulesLike = str | int | os.PathLike[str] | Mapping[str, object] | None
"""A whole number is for a preset that has one for its name."""


def read_rule_file(schema: Schema, path: Path) -> RuleSet:
    def parse(key: str, value: object) -> Any:
        return schema.preset(str(value)) if key == BASE else schema.parse(key, value)[1]

    keys = [BASE, *(key.name for key in schema.keys)]
    settings = read_settings(
        path, "rule", keys, parse, lambda typed, _: schema.key_name(typed, [BASE])
    )
    if not settings:
        notice_once(f"Note: {path} sets no key, so these are the {STANDARD} rules.")
    base = settings.pop(BASE, schema.preset())
    return RuleSet(path.stem, {**base, **settings})


def read_settings(
    path: Path,
    kind: str,
    keys: Collection[str],
    parse: Callable[[str, object], Any] = lambda _key, value: value,
    match_key: Callable[[str, Collection[str]], str] | None = None,
) -> dict[str, Any]:
    """The keys that a file of this kind sets, each with what `parse` makes of its value."""
    lines: dict[str, int] = {}
    settings = {}
    for line, statement in _statements(read_text(path, f"{kind} file")):
        with about(f"{path}, line {line}"):
            typed_key, value = _assignment(statement, keys)
            key = (
                match_key(typed_key, keys)
                if match_key
                else match_name(typed_key, keys, f"{kind} key")
            )
            if key in lines:
                raise InputError(f"{key} is already set on line {lines[key]}; keep one")
            lines[key], settings[key] = line, parse(key, value)
    return settings


def _statements(text: str) -> Iterator[tuple[int, str]]:
    """Each statement without its comments, with its first line. A list may span several."""
    first, open_brackets = 0, 0
    pieces: list[str] = []
    for number, line in enumerate(text.translate(_PLAIN_QUOTES).split("\n"), start=1):
        code = "".join(_CODE.findall(_APOSTROPHE.sub("’", line))[:1]).strip()
        if not code or _FENCE.fullmatch(code):
            continue
        if pieces and "=" in _QUOTED.sub("", code):  # The list was never closed.
            yield first, " ".join(pieces)
            pieces = []
        if not pieces:
            first, open_brackets = number, 0
        pieces.append(code)
        open_brackets += code.count("[") - code.count("]")
        if open_brackets <= 0:
            yield first, " ".join(pieces)
            pieces = []
    if pieces:
        yield first, " ".join(pieces)


def _assignment(statement: str, keys: Collection[str]) -> tuple[str, object]:
    key, equals, text = (part.strip() for part in statement.partition("="))
    # Unicode's normal forms take quadratic time over a stack of accents.
    if sum(map(bool, map(unicodedata.combining, statement))) > _MOST_ACCENTS:
        raise InputError(f"this line has more than {_MOST_ACCENTS} accents")
    if statement.startswith("["):
        raise InputError(f"this file has no sections; remove {quoted(statement)}")
    if not (equals and key):
        words = statement.split(":" if ":" in statement else None, maxsplit=1)
        if len(words) > 1 and normal_name(words[0]) in keys:
            like = f"{normal_name(words[0])} = {words[1].strip()}"
            raise InputError(f"expected {quoted(like)}, not {quoted(statement)}")
        raise InputError(
            f"expected 'KEY = VALUE', not {quoted(statement)}; a comment starts with #"
        )
    if not text:
        raise InputError(f"{key} has no value")
    bare = _QUOTED.sub("", text)
    if "'" in bare or '"' in bare:
        raise InputError(f"the value of {key} has a quote that is not closed")
    if bare.count("[") != bare.count("]"):
        raise InputError(f"the brackets in the value of {key} do not match")
    if max(accumulate((mark in "[{") - (mark in "]}") for mark in bare), default=0) > _DEEPEST_LIST:
        raise InputError(f"the value of {key} has too many brackets within brackets")
    return key.strip("\"'"), _value(text, is_table="{" in bare)


def _value(text: str, is_table: bool) -> object:
    """What TOML makes of it, or else the bare words."""
    if is_table and len(text) > _LONGEST_TABLE:  # tomllib is quadratic in a dotted key.
        return text
    try:
        value = tomllib.loads(f"value = {text}")["value"]
        str(value)  # Python refuses to show a number of thousands of digits.
    except (ValueError, RecursionError):
        return text
    return value


def write_rule_file(schema: Schema, rules: RuleSet, title: str) -> str:
    """A file that gives these rules, with every key explained."""
    base = schema.preset(rules.label if rules.label in schema.presets else STANDARD)
    changed = rules.changes_from(base)
    lines = [
        f"# House rules for {title}. To change a key, remove the # before it and edit its value.",
        "",
        f"# The preset to start from: {', '.join(schema.presets)}.",
        f'{BASE} = "{base.label}"',
    ]
    for key in schema.keys:
        comment = textwrap.wrap(f"{key.meaning} ({key.kind})", _COMMENT_WIDTH)
        setting = f"{key.name} = {json.dumps(rules[key.name])}"
        lines += ["", *(f"# {line}" for line in comment)]
        lines.append(setting if key.name in changed else f"# {setting}")
    return "\n".join(lines) + "\n"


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
