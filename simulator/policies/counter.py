"""A counter: a function of (view, action), whose answers are added up for each seat and game.

It is frozen, hashed, compiled and sent to workers as a policy is.
"""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Final

import numpy as np

from simulator.compiler.snapshot.copier import Copier
from simulator.compiler.snapshot.read_only import Fields, plain
from simulator.core.contract.game import Game
from simulator.core.engine import base_view
from simulator.core.engine.policy_calls import Binding, Decider
from simulator.core.jit import new
from simulator.core.notation.errors import InputError, match_name, normal_name
from simulator.policies.catalog import catalog
from simulator.policies.no_jit import as_python
from simulator.policies.policy import Policy
from simulator.policies.user_code import (
    COUNTER,
    CodeKind,
    compile_error,
    outside_uses,
    own_code,
    place,
)

DEAL: Final = "deal"
"""Stands for a decision: the counter is called once for each seat, as the game is dealt."""

MOST_COUNTERS: Final = 32

_COLUMNS = ("match", "game", "seat", "strategy", "win", "loss")  # beside the engine's own rows
_CHANGE_PLAY = ("random_below", "random_float", "set_note", "set_whole_note")


@dataclass(frozen=True, eq=False)
class Counter(Policy):
    kind = COUNTER
    verb = "counts"
    gives_fractions = False

    def check(self, game: Game) -> None:
        super().check(game)
        forbidden = [getattr(base_view, name) for name in _CHANGE_PLAY]
        for function in own_code(self.function):
            for use in outside_uses(function):
                if any(use.values[-1] is each for each in forbidden):
                    where = place(function.__code__.co_filename, use.line)
                    raise InputError(
                        f"{self.kind.noun} {self.name}, {where}: {use.path[-1]}() would change the "
                        f"games that it {self.verb}; a {self.kind.noun} may only read"
                    )

    def binding(self, game: Game, decider: Decider, jit: bool) -> Binding:
        """For a decider whose `argument` is set to the action before each call."""
        snapshot = self.snapshot or Copier().snapshot(self.function)
        if not jit:
            function = as_python(snapshot)
            return Binding(lambda view, at: self._call(function, view, at.argument), decider, None)
        from simulator.compiler.machine_code import policy_address

        try:
            address = policy_address(snapshot, new(game.view), 0, fractions=self.gives_fractions)
        except InputError:
            raise
        except Exception as error:  # Numba fails in many ways, not all of them its own errors.
            raise compile_error(snapshot.function, error, self.kind) from None
        return Binding(self.function, new(Decider), address)

    def _call(self, function: Callable[..., Any], view: Any, action: int) -> int:
        answer = plain(function(Fields(view), plain(action)))
        if not isinstance(answer, float | int if self.gives_fractions else int):
            raise TypeError(f"it returned {answer}, which is not {self.kind.returns}")
        return int(np.float64(answer).view(np.int64)) if self.gives_fractions else int(answer)


def checked_name(function: Any, kind: CodeKind) -> str:
    """That of a function of (view, action), which is to be a column's."""
    if not inspect.isfunction(function) or not function.__name__.isidentifier():
        raise InputError(
            f"a {kind.noun} must be a plain function with a name, and no other decorator"
        )
    if function.__code__.co_argcount != 2:
        raise InputError(f"{kind.noun} {function.__name__} must take two arguments: (view, action)")
    return function.__name__


def add_counter(game: Game, decision: str, function: Any, forced: bool) -> None:
    """A user's counter takes the place of a built-in one of its name, whichever comes first."""
    name = checked_name(function, COUNTER)
    if normal_name(name) in _result_columns(game):
        raise InputError(f"the results already have a column called {name}; rename the counter")
    counter = Counter(decision, name, function, {}, inspect.getdoc(function) or "", forced=forced)
    found = catalog(game.name)
    (found.built_in_counters if counter.built_in else found.counters)[normal_name(name)] = counter


def _result_columns(game: Game) -> list[str]:
    rows = (*game.game_row.__mro__, *game.seat_row.__mro__)
    return [*_COLUMNS, *(name for row in rows for name in inspect.get_annotations(row))]


def known_counters(game: Game) -> dict[str, Policy]:
    """By name. The built-in ones are defined when they are first asked for."""
    found = catalog(game.name)
    assert found.built_ins
    found.built_ins.define_counters()
    return {each.name: each for each in (found.built_in_counters | found.counters).values()}


def find_counters(game: Game, names: Iterable[str]) -> tuple[Policy, ...]:
    """Each once, as it stands now."""
    known = known_counters(game)
    chosen = dict.fromkeys(match_name(str(name), known, "counter") for name in names)
    if len(chosen) > MOST_COUNTERS:
        raise InputError(f"a run takes at most {MOST_COUNTERS} counters, not {len(chosen)}")
    return tuple(known[name].frozen(game) for name in chosen)
