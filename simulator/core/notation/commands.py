"""Commands that we print for people to paste, quoted for this system's shell."""

import os
import re
import shlex
import subprocess
import sys
from collections.abc import Iterable

_PLAIN_FOR_CMD = re.compile(r"[\w@+=:./\\-]+")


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
