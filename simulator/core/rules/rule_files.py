"""Rule files: flat TOML, read as people type it, and written out with comments.

Every TOML way to write a flat key and value is taken. So are the bare words that TOML itself would
refuse, as in `swap = no` or `skip = J`: each value is read by its key's own kind.
"""

import json
import re
import textwrap
import tomllib
import unicodedata
from collections.abc import Callable, Collection, Iterator
from itertools import accumulate
from pathlib import Path
from typing import Any

from simulator.core.notation.errors import InputError, about, match_name, normal_name, quoted
from simulator.core.notation.messages import notice_once
from simulator.core.notation.text_files import read_text
from simulator.core.rules.keys import RuleSet
from simulator.core.rules.schema import BASE, STANDARD, Schema

_QUOTED = re.compile(r"\"[^\"]*\"|'[^']*'")
_CODE = re.compile(rf"(?:{_QUOTED.pattern}|[^#])*")
_FENCE = re.compile(r"```\w*")  # comes along when a file is copied from Markdown
_APOSTROPHE = re.compile(r"(?:(?<=\b[2-9TJQKA])|(?<=\b10))'(?=s\b)", re.IGNORECASE)  # as in 8's
_PLAIN_QUOTES = str.maketrans("“”‘’", "\"\"''")
_COMMENT_WIDTH = 96
_LONGEST_TABLE = 4096
_DEEPEST_LIST = 8
_MOST_ACCENTS = 1000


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
