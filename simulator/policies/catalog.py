"""The policies and strategies that there are to choose from: ours, and those of plug-ins."""

import hashlib
import importlib.util
import linecache
import os
import sys
import threading
import traceback
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from types import FunctionType, ModuleType
from typing import NamedTuple, Protocol, TypeVar

from simulator.core.contract.game import game_names
from simulator.core.notation.errors import InputError, UpcardError, normal_name
from simulator.core.notation.files import read_source
from simulator.policies.policy import BUILT_INS, Policy
from simulator.policies.tip_book import TipBook
from simulator.policies.user_code import place

ENTRY_POINTS = "upcard.strategies"
STRATEGY = "strategy"

T = TypeVar("T")
PathLike = str | os.PathLike[str]

_loaded: dict[Path, str] = {}
"""Each plug-in so far, with its path as it was typed."""

_neighbour_names: set[str] = set()
"""The modules that plug-ins imported from beside themselves."""


class Recipe(NamedTuple):
    """A named strategy: settings as a spec has them, on top of another strategy or of nothing."""

    doc: str
    base: str | None
    settings: Mapping[str, object]


class BuiltIns(Protocol):
    """A game's package of built-in strategies, which is a plug-in like any other."""

    RESERVED: Mapping[str, Collection[str]]
    TIP_BOOK: TipBook
    READER: Path
    """The weights by which their hidden cards are read."""

    def define_counters(self) -> None: ...


@dataclass
class Catalog:
    policies: dict[str, dict[str, Policy]] = field(default_factory=lambda: defaultdict(dict))
    """By decision, then by name."""

    recipes: dict[str, Recipe] = field(default_factory=dict)

    counters: dict[str, Policy] = field(default_factory=dict)
    """Users' own, by their normal names. They hide built-in ones."""

    features: dict[str, dict[str, Policy]] = field(default_factory=lambda: defaultdict(dict))
    """Users' own, by decision and then by name."""
    built_in_counters: dict[str, Policy] = field(default_factory=dict)

    built_ins: BuiltIns | None = None

    edition: int = 0
    """It rises with each definition, so what a spec means can be kept until then."""

    @property
    def reserved(self) -> Mapping[str, Collection[str]]:
        """By decision, and under STRATEGY, the built-in names that users cannot take.

        There are none until the built-ins have all been defined.
        """
        return getattr(self.built_ins, "RESERVED", {})

    def claim(self, kind: str, name: str) -> None:
        if normal_name(name) in self.reserved.get(kind, ()):
            what = kind if kind == STRATEGY else f"{kind} policy"
            raise InputError(f"there is a built-in {what} called {name}; choose another name")


_catalogs: dict[str, Catalog] = {}
_filling = threading.RLock()
"""Only the thread that fills a catalog may see it half full."""


def catalog(game: str) -> Catalog:
    """A game's catalog. Installed packages add to it when it is first asked for."""
    with _filling:
        if game not in _catalogs:
            found = _catalogs[game] = Catalog()
            try:
                found.built_ins = importlib.import_module(f"{BUILT_INS}.{game}")
                for entry in entry_points(group=ENTRY_POINTS, name=game):
                    _load_entry(entry)
            except BaseException:
                del _catalogs[game]
                raise
        return _catalogs[game]


def tip_book(game: str) -> TipBook:
    built_ins = catalog(game).built_ins
    assert built_ins
    return built_ins.TIP_BOOK


def is_released(game: str, decision: str, name: str) -> bool:
    """Whether a policy of this name is built in, whichever release it is met in."""
    return name in catalog(game).reserved.get(decision, ())


def _load_entry(entry: EntryPoint) -> None:
    package = entry.module.partition(".")[0]
    spec = importlib.util.find_spec(package)
    is_package = spec is not None and spec.submodule_search_locations is not None
    if spec and "." in entry.module and not (is_package and importlib.util.find_spec(entry.module)):
        raise InputError(f"{spec.origin} hides the installed package '{package}'; rename it")
    entry.load()


def policies_from(module: str) -> list[tuple[str, str, str]]:
    """The game, the decision and the name of each policy, or counter, that a module defined."""
    return [
        (game, decision, policy.name)
        for game, found in _catalogs.items()
        for decision, policies in (*found.policies.items(), ("", found.counters))
        for policy in policies.values()
        if policy.function.__module__ == module
    ]


def add_policy(game: str, policy: Policy) -> None:
    found = catalog(game)
    found.claim(policy.decision, policy.name)
    found.edition += 1
    _put(found.policies[policy.decision], policy.name, policy)


def add_feature(game: str, feature: Policy) -> None:
    found = catalog(game)
    found.edition += 1
    _put(found.features[feature.decision], feature.name, feature)


def _put(named: dict[str, T], name: str, value: T) -> None:
    """A spec may spell a name in any case, so this replaces one that differs only in that."""
    for other in [
        each for each in named if each != name and normal_name(each) == normal_name(name)
    ]:
        del named[other]
    named[name] = value


def add_strategy(game: str, name: str, recipe: Recipe) -> None:
    found = catalog(game)
    found.claim(STRATEGY, name)
    if not found.reserved:  # A built-in keeps its own policies, whoever takes their names.
        own = {k: found.policies.get(k, {}).get(str(v), v) for k, v in recipe.settings.items()}
        recipe = recipe._replace(settings=own)
    found.edition += 1
    _put(found.recipes, name, recipe)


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
