"""A hash of Upcard's own source files, which keys its machine code."""

import hashlib
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from simulator.compiler.snapshot.origins import PACKAGE
from simulator.core.jit import IMPORTED_AT

_ROOT = Path(__file__).parents[__name__.count(".")]
_IMPORT = re.compile(rf"^from ({PACKAGE}[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


def source_digest(modules: Iterable[str]) -> str | None:
    """Of these modules, and of all of ours that they import.

    It is None if a file is not there, or is newer than this process and so may not be what runs.
    """
    return _digest(frozenset(modules))


@cache
def _digest(modules: frozenset[str]) -> str | None:
    texts: dict[str, str] = {}
    waiting = list(modules)
    while waiting:
        if (module := waiting.pop()) not in texts:
            if (text := _source(module)) is None:
                return None
            texts[module] = text
            waiting += _imports(text)
    return hashlib.sha256(repr(sorted(texts.items())).encode()).hexdigest()


def _path(module: str) -> Path:
    return _ROOT.joinpath(*module.split(".")).with_suffix(".py")


@cache
def _source(module: str) -> str | None:
    path = _path(module)
    is_loaded = path.is_file() and path.stat().st_mtime < IMPORTED_AT
    return path.read_text(encoding="utf-8") if is_loaded else None


@cache
def _imports(text: str) -> list[str]:
    found = []
    for home, names in _IMPORT.findall(text):
        inside = [f"{home}.{name}" for name in re.findall(r"\w+", names)]
        found += [home] if _path(home).is_file() else [m for m in inside if _path(m).is_file()]
    return found
