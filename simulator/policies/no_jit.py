"""Runs a user's policy as plain Python, for `print` and `pdb`, without changing its games.

Python and machine code differ at the edges: an `int8` overflows in one, and `2 ** -1` is 0 in the
other. So if the policy compiles, Python only shows the way, and the compiled answer is played.
"""

import time
from collections.abc import Callable
from functools import partial
from types import FunctionType
from typing import Any

from simulator.compiler.native import native
from simulator.compiler.snapshot.copier import Copier, Snapshot
from simulator.compiler.snapshot.origins import is_upcards
from simulator.compiler.snapshot.read_only import Fields, Namespace, plain, unsealed
from simulator.core.engine.policy_calls import Binding, Decider, ask
from simulator.core.jit import new
from simulator.core.notation.errors import notice, notice_once
from simulator.policies.user_code import raised_at

STUCK_SECONDS = 0.5
"""A policy that has taken this long over one decision is named at Ctrl-C."""


class _AsPython(Copier):
    def borrowed(self, value: Any) -> Any:
        is_helper = is_upcards(value) and isinstance(value, FunctionType)
        return partial(_call_helper, value) if is_helper else value

    def namespace(self, holder: Any, names: dict[str, Any]) -> Any:
        return Namespace(holder._module, names, self.borrowed)


def _call_helper(helper: Callable[..., Any], *given: Any, **named: Any) -> Any:
    return plain(helper(*map(unsealed, given), **{k: unsealed(v) for k, v in named.items()}))


def as_python(snapshot: Snapshot) -> Callable[..., Any]:
    """Its function, for arguments that are `Fields` or `plain`."""
    function: Callable[..., Any] = _AsPython().function(snapshot.function)
    return function


class Interpreted:
    """A function of (view, parameters), for a `Binding`."""

    def __init__(self, title: str, snapshot: Snapshot, params: Any, address: int | None) -> None:
        """`address` is that of the policy's machine code, if it compiles."""
        self._title, self._snapshot = title, snapshot
        self._function = as_python(snapshot)
        self._game = -1
        self._compiled = None if address is None else new(Decider)
        if self._compiled is not None:
            self._ask = native(ask)
            Binding(self._function, params, address).install(self._compiled)

    def __call__(self, view: Any, params: Any) -> Any:
        if self._snapshot.blind_spot and view._games_begun != self._game:
            # It may have changed its own copy of something that is not read-only.
            self._function = as_python(self._snapshot)
            self._game = view._games_begun
        if self._compiled is None:
            return self._as_python(view, params)
        before = view._private.copy()
        shown = self._as_python(view, params)
        view._private[:] = before
        answer = self._ask(self._compiled, view)
        if shown != answer:
            notice_once(
                f"Note: {self._title} chooses otherwise as plain Python, whose arithmetic differs "
                "at the edges, as for narrow or huge numbers. Its compiled choice is played."
            )
        return answer

    def _as_python(self, view: Any, params: Any) -> Any:
        started = time.monotonic()
        try:
            return self._function(Fields(view), Fields(params))
        except KeyboardInterrupt as error:
            if time.monotonic() - started > STUCK_SECONDS:
                where = raised_at(self._snapshot.function, error)
                notice(f"At Ctrl-C, {self._title} had not returned. It was at {where}.")
            raise
