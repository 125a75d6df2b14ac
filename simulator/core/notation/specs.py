"""The `NAME:KEY=VALUE,KEY=VALUE` notation that strategies and rule sets share."""

import re
from itertools import pairwise

from simulator.core.notation.errors import InputError, quoted

_SETTING = re.compile(r'(?:=\s*"[^"]*"|[^,])+')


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
