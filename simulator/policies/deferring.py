"""Joins a policy that may return DEFER to the one that it replaced. No other pays for this."""

from functools import cached_property
from typing import Any

from simulator.compiler.native import bound_kernel
from simulator.core.engine.base_table import DEFER
from simulator.core.engine.policy_calls import Binding, Decider, ask
from simulator.core.jit import Record, kernel, new
from simulator.policies.policy import Choice, Setting


class _Pair(Record):
    own: Decider
    replaced: Decider
    has_deferred: bool  # in the latest decision


@kernel
def _ask_in_turn(view: Any, pair: _Pair) -> int:
    pair.has_deferred = False
    answer = ask(pair.own, view)
    if answer != DEFER:
        return answer
    pair.has_deferred = True
    return ask(pair.replaced, view)


class _Deferrer:
    def __init__(self, choice: Choice, replaced: Choice, setting: Setting) -> None:
        self.pair, self._replaced, self._setting = new(_Pair), replaced, setting
        self.own = choice.policy.bind(choice, setting._replace(before_deferring=self._prepare))
        self.own.install(self.pair.own)
        if not choice.policy.is_python:
            self._prepare()

    @cached_property
    def replaced(self) -> Binding:
        return bind_choice(self._replaced, self._setting)

    def _prepare(self) -> None:
        self.replaced.install(self.pair.replaced)


def bind_choice(choice: Choice, setting: Setting) -> Binding:
    """Make a choice ready for one thread to call."""
    if choice.replaced is None:
        return choice.policy.bind(choice, setting)
    deferrer = _Deferrer(choice, choice.replaced, setting)
    return bound_kernel(_ask_in_turn, new(setting.game.view), deferrer.pair, setting.jit, deferrer)


def last_asked(choice: Choice, binding: Binding) -> tuple[Choice, Binding]:
    """Of a chain that `bind_choice` bound, the link that has the latest decision."""
    if choice.replaced is None:
        return choice, binding
    (deferrer,) = binding.needs
    assert isinstance(deferrer, _Deferrer)
    if deferrer.pair.has_deferred:
        return last_asked(choice.replaced, deferrer.replaced)
    return choice, deferrer.own
