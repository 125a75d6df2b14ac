"""The way in to compiled code, and the hash of our sources that keys it. Numba is imported late."""

import hashlib
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from simulator.core.engine.policy_calls import Binding, CallSites
from simulator.core.jit import IMPORTED_AT, F
from simulator.core.snapshot.origins import PACKAGE

if TYPE_CHECKING:
    from simulator.core.compiler.specialised import Batch, SpecialisedBatch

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


def native(function: F, *, jit: bool = True) -> F:
    """A kernel's compiled twin, which releases the GIL. It compiles on its first call."""
    if not jit:
        return function
    from simulator.core.compiler.machine_code import check_settings, entry_point

    check_settings()
    return cast(F, entry_point(function))


def awaits_compiling(function: Any, arguments: tuple[Any, ...]) -> bool:
    """Whether a kernel is not yet in the cache on disk, and another process could put it there."""
    from simulator.core.compiler import machine_code

    return machine_code.awaits_compiling(function, arguments)


def batch_player(play_batch: Any, batch: "Batch", call_sites: CallSites) -> "SpecialisedBatch":
    """The compiled `play_batch` for a table that is set up, specialised once that is ready."""
    from simulator.core.compiler.specialised import SpecialisedBatch

    return SpecialisedBatch(play_batch, native(play_batch), batch, call_sites)


def bound_kernel(function: Any, view: Any, argument: Any, jit: bool, *needs: object) -> Binding:
    """The kernel `function(view, argument)`, ready to be called as a policy is."""
    if not jit:
        return Binding(function, argument, None, *needs)
    from simulator.core.compiler.machine_code import kernel_address

    return Binding(function, argument, kernel_address(function, view, argument), *needs)
