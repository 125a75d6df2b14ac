"""The policies and strategies that there are to choose from, ours and users' alike."""

import importlib.util
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from importlib.metadata import EntryPoint, entry_points
from typing import NamedTuple, Protocol, TypeVar

from simulator.core.notation.errors import InputError, normal_name
from simulator.core.policies.policy import BUILT_INS, Policy
from simulator.core.policies.tip_book import TipBook

ENTRY_POINTS = "upcard.strategies"
STRATEGY = "strategy"

T = TypeVar("T")


class Recipe(NamedTuple):
    """A named strategy: settings as a spec has them, on top of another strategy or of nothing."""

    doc: str
    base: str | None
    settings: Mapping[str, object]


class BuiltIns(Protocol):
    """A game's package of built-in strategies, which is a plug-in like any other."""

    RESERVED: Mapping[str, Collection[str]]
    TIP_BOOK: TipBook

    def define_counters(self) -> None: ...


@dataclass
class Catalog:
    policies: dict[str, dict[str, Policy]] = field(default_factory=lambda: defaultdict(dict))
    """By decision, then by name."""

    recipes: dict[str, Recipe] = field(default_factory=dict)

    counters: dict[str, Policy] = field(default_factory=dict)
    """Users' own, by their normal names. They hide built-in ones."""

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


def catalog(game: str) -> Catalog:
    """A game's catalog. Installed packages add to it when it is first asked for."""
    if game not in _catalogs:
        found = _catalogs[game] = Catalog()
        try:
            found.built_ins = importlib.import_module(f"{BUILT_INS}.{game}")
            for entry in entry_points(group=ENTRY_POINTS, name=game):
                _load(entry)
        except BaseException:
            del _catalogs[game]
            raise
    return _catalogs[game]


def is_released(game: str, decision: str, name: str) -> bool:
    """Whether a policy of this name is built in, whichever release it is met in."""
    return name in catalog(game).reserved.get(decision, ())


def _load(entry: EntryPoint) -> None:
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
