"""The card table's modules and styles, in a form that needs no other file."""

import base64
import hashlib
import json
import re
from functools import cache
from importlib.resources import files
from typing import NamedTuple

_RELATIVE = re.compile(r'from "\./')
_PREFIX = "upcard/"


class Inlined(NamedTuple):
    styles: str
    import_map: str
    """It gives each module as a data address."""
    start: str
    allowed: str
    """For `script-src`: only these scripts may run."""


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()


def _address(module: str) -> str:
    return "data:text/javascript;base64," + _base64(
        _RELATIVE.sub(f'from "{_PREFIX}', module).encode()
    )


@cache
def inlined_table() -> Inlined:
    folder = sorted(files("simulator").joinpath("table").iterdir(), key=lambda each: each.name)
    texts = {
        each.name: each.read_text("utf-8") for each in folder if each.name.endswith((".js", ".css"))
    }
    start = texts.pop("page.js")
    modules = {
        _PREFIX + name: _address(text) for name, text in texts.items() if name.endswith(".js")
    }
    import_map = json.dumps({"imports": modules})
    digest = _base64(hashlib.sha256(import_map.encode()).digest())
    styles = "\n".join(text for name, text in texts.items() if name.endswith(".css"))
    return Inlined(styles, import_map, _address(start), f"data: 'sha256-{digest}'")
