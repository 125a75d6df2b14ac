"""Loads users' files of policies and strategies."""

import hashlib
import linecache
import os
import sys
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FunctionType, ModuleType

from simulator.core.contract.game import game_names
from simulator.core.notation.errors import InputError, UpcardError
from simulator.core.notation.text_files import read_source
from simulator.core.policies.catalog import policies_from
from simulator.core.policies.user_code import place

PathLike = str | os.PathLike[str]

_loaded: dict[Path, str] = {}
"""Each plug-in so far, with its path as it was typed."""

_neighbour_names: set[str] = set()
"""The modules that plug-ins imported from beside themselves."""


def load_plugins(paths: PathLike | Iterable[PathLike]) -> None:
    """Run each file afresh, with those that it imports from beside it, so edits take effect."""
    files = list(paths) if isinstance(paths, Iterable) and not isinstance(paths, str) else [paths]
    if not all(isinstance(path, str | os.PathLike) for path in files):
        raise InputError("plugins are paths of files; a module that you have imported needs none")
    while files and _neighbour_names:
        sys.modules.pop(_neighbour_names.pop(), None)
    owners: dict[tuple[str, str, str], PathLike] = {}
    for path in files:
        file = Path(path).expanduser()
        _load(file)
        _loaded[file.resolve()] = str(path)
        for key in policies_from(_module_name(file)):
            if Path(owner := owners.setdefault(key, path)).expanduser().resolve() != file.resolve():
                what = f"{'policy' if key[1] else 'counter'} {key[-1]}"
                raise InputError(f"{owner} and {path} both define {what}; rename one")


def plugin_files() -> list[str]:
    """As they were typed."""
    return list(_loaded.values())


def plugin_options(files: Iterable[str] | None = None) -> list[str]:
    """The options that load these plug-ins: by default, all that are loaded."""
    files = plugin_files() if files is None else files
    return [word for file in files for word in ("--plugin", file)]


def plugin_with_function(name: str) -> str | None:
    """The plug-in, as it was typed, that has a function of this name."""
    for path, typed in _loaded.items():
        if isinstance(getattr(sys.modules.get(_module_name(path)), name, None), FunctionType):
            return typed
    return None


def _module_name(path: Path) -> str:
    """A private name, so that a plug-in called strategies.py or random.py hides nothing."""
    return f"_upcard_plugin_{hashlib.sha256(os.fsencode(path.resolve())).hexdigest()[:12]}"


@contextmanager
def _neighbours(path: Path) -> Iterator[None]:
    """Let a plug-in import the files beside it. They come last, and only while it loads."""
    folder, earlier = path.resolve().parent, set(sys.modules)
    search_path, no_bytecode = list(sys.path), sys.dont_write_bytecode
    if str(folder) not in search_path:
        sys.path.append(str(folder))
    sys.dont_write_bytecode = True  # Python's own cache misses a quick edit.
    try:
        yield
    finally:
        sys.dont_write_bytecode = no_bytecode
        if str(folder) not in search_path and str(folder) in sys.path:
            sys.path.remove(str(folder))
        for name in set(sys.modules) - earlier:
            if getattr(sys.modules[name], "__file__", None) == str(folder / f"{name}.py"):
                _neighbour_names.add(name)


def _load(path: Path) -> None:
    source = read_source(path, "plug-in")
    name = _module_name(path)
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    linecache.cache[str(path)] = (len(source), None, source.splitlines(keepends=True), str(path))
    try:
        with _neighbours(path):
            exec(compile(source, str(path), "exec"), vars(module))
    except SyntaxError as error:
        where = place(error.filename or str(path), error.lineno or 1)
        raise InputError(f"plug-in {where}: {error.msg}") from None
    except (Exception, SystemExit) as error:
        frames = traceback.walk_tb(error.__traceback__)
        lines = [line for frame, line in frames if frame.f_code.co_filename == str(path)]
        kind = "" if isinstance(error, UpcardError) else f"{type(error).__name__}: "
        reason = " ".join(str(error).split())
        missing = error.name if isinstance(error, ImportError | NameError) else None
        if missing in ("upcard", "Param", *game_names()):
            reason += f"; start with: from simulator import Param, {', '.join(game_names())}"
        raise InputError(
            f"plug-in {place(str(path), (lines or [1])[-1])}: {kind}{reason}".rstrip(": ")
        ) from None
