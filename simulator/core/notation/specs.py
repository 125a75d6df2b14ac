"""Command lines: the `NAME:KEY=VALUE` notation, and commands that we print for people to paste."""

import os
import re
import shlex
import subprocess
import sys
from collections.abc import Iterable
from itertools import pairwise

from simulator.core.notation.errors import InputError, quoted

_SETTING = re.compile(r'(?:=\s*"[^"]*"|[^,])+')
_PLAIN_FOR_CMD = re.compile(r"[\w@+=:./\\-]+")


def as_setting(value: str) -> str:
    """A value for a spec. One with a comma needs quotes."""
    return f'"{value}"' if "," in value else value


def split_setting(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not (equals and key.strip() and value.strip()):
        raise InputError(f"expected KEY=VALUE, not {quoted(text.strip())}")
    return key.strip(), value.strip()


def split_spec(text: str) -> tuple[str, list[tuple[str, str]]]:
    """The name and the settings. The name may be a path, with colons of its own."""
    head, equals, _ = text.partition("=")
    if ":" not in head:
        if equals:
            raise InputError(
                f"expected NAME:KEY=VALUE, with a name and a colon, not {quoted(text)}"
            )
        return text.strip(), []
    name = head.rpartition(":")[0]
    parts = _SETTING.findall(text[len(name) + 1 :])
    for before, part in pairwise(parts):
        if "=" in before and "=" not in part and part.strip():
            joined = f"{before.strip()}+{part.strip()}"
            raise InputError(
                f"expected KEY=VALUE after the comma, not {quoted(part.strip())}; "
                f"a list is written as {quoted(joined)}"
            )
    return name.strip(), [split_setting(part) for part in parts if part.strip()]


def command_line(words: Iterable[str]) -> str:
    return " ".join(map(_for_cmd if sys.platform == "win32" else shlex.quote, words))


def _for_cmd(word: str) -> str:
    """Only double quotes keep `&`, `<` and commas as text there, and none keep `%`."""
    if _PLAIN_FOR_CMD.fullmatch(word):
        return word
    quoted = '"' + subprocess.list2cmdline([f" {word}"])[2:]  # The space forces the quotes.
    return quoted.replace('\\"', '""', word.count('"')).replace("%", '"^%"')


def own_command() -> str:
    """What starts Upcard from the user's shell. `scripts/upcard` names itself."""
    return os.environ.get("UPCARD_COMMAND") or "upcard"
