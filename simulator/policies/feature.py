"""A feature of the user's own: a function of (view, action) that gives a column of numbers.

It is frozen, hashed, compiled and sent to workers as a counter is.
"""

import bdb
import inspect
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Final, get_type_hints

import numpy as np
from numpy.typing import NDArray

from simulator.compiler.native import native
from simulator.core.contract.decision import Columns
from simulator.core.contract.game import Game
from simulator.core.engine.policy_calls import Binding, Decider, ask
from simulator.core.jit import Record, Rows, array, float_of, kernel, new
from simulator.core.notation.errors import USERS_FAILURES, InputError, RunError, normal_name
from simulator.policies.catalog import add_feature, catalog
from simulator.policies.counter import Counter, checked_name
from simulator.policies.policy import Policy
from simulator.policies.user_code import FEATURE

MOST_FEATURES: Final = 32
"""Of one decision."""
_BESIDE_FEATURES = (
    *("game", "hand", "step", "seat", "entry", "strategy", "choices", "action", "chosen", "win"),
    *("hand_score", "position", "choice", "choice_count", "own"),
)


@dataclass(frozen=True, eq=False)
class Feature(Counter):
    kind = FEATURE
    verb = "describes"
    gives_fractions = True


def define_feature(game: Game, decision: str, function: Any) -> None:
    name, defined = checked_name(function, FEATURE), catalog(game.name).features[decision]
    layout: type = game.decisions[decision].features.layout
    taken = (*_BESIDE_FEATURES, *get_type_hints(layout), *game.cards.names)
    if normal_name(name) in taken:
        raise InputError(f"the rows already have a column called {name}; rename the feature")
    if name not in defined and len(defined) == MOST_FEATURES:
        raise InputError(f"a decision takes at most {MOST_FEATURES} features of your own")
    add_feature(game.name, Feature(decision, name, function, {}, inspect.getdoc(function) or ""))


def own_features(game: Game, decision: str) -> tuple[Policy, ...]:
    """Each as it stands now."""
    return tuple(each.frozen(game) for each in catalog(game.name).features[decision].values())


class FeatureCalls(Record):
    count: int
    calling: int  # the feature that is being called, from 1; otherwise 0
    deciders: list[Decider] = array(MOST_FEATURES)


@kernel
def measure(calls: FeatureCalls, view: Any, action: int, values: list[float], start: int) -> None:
    """Write each feature's number, from `start` on."""
    for index in range(calls.count):
        calls.calling, calls.deciders[index].argument = index + 1, action
        values[start + index] = float_of(ask(calls.deciders[index], view))
    calls.calling = 0


def install_features(
    game: Game, features: Sequence[Policy], calls: FeatureCalls, jit: bool
) -> list[Binding]:
    """The calls are valid while the bindings live."""
    calls.count, bindings = len(features), []
    for feature, decider in zip(features, calls.deciders, strict=False):
        assert isinstance(feature, Feature)
        feature.check(game)
        bindings.append(feature.binding(game, decider, jit))
        bindings[-1].install(decider)
    return bindings


@kernel
def _measure_each(
    calls: FeatureCalls, views: Any, owners: list[int], actions: list[int], rows: list[list[float]]
) -> None:
    for index in range(len(actions)):
        measure(calls, views[owners[index]], int(actions[index]), rows[index], 0)


class OwnColumns:
    """Gives the user's features of some actions: these, or else those that are defined by then."""

    def __init__(self, game: Game, jit: bool, features: Sequence[Policy] | None = None) -> None:
        self._game, self._jit, self._features = game, jit, features
        self._ready = threading.local()

    def __reduce__(self) -> tuple[Any, ...]:
        return OwnColumns, (self._game, self._jit, self._features)

    def __call__(self, decision: str, views: Rows, owners: Any, actions: Any) -> Columns:
        """`owners` says in which of the views each action is legal."""
        features = own_features(self._game, decision) if self._features is None else self._features
        if not features:
            return {}
        rows = np.zeros((len(actions), len(features)))
        self._write(features, views, owners, actions, rows)
        return {each.name: column for each, column in zip(features, rows.T, strict=True)}

    def _write(self, features: Sequence[Policy], *arrays: NDArray[Any]) -> None:
        ready = self._ready
        if getattr(ready, "features", None) != features:
            calls = new(FeatureCalls)
            ready.bindings = install_features(self._game, features, calls, self._jit)
            ready.features, ready.calls = features, calls
        try:
            native(_measure_each, jit=self._jit)(ready.calls, *arrays)  # type: ignore[arg-type]
        except bdb.BdbQuit:
            raise
        except USERS_FAILURES as error:
            feature = features[ready.calls.calling - 1]
            if self._jit:  # Machine code leaves no traceback, by which to find the line.
                OwnColumns(self._game, False)._write([feature], *arrays)
            raise failure(feature, feature.deed(error), feature.line_at_fault(error)) from None


def failure(feature: Policy, deed: str, line: str) -> RunError:
    return RunError(f"{feature.decision} feature {feature.name} {deed}\n  at {line}")
