"""How an engine calls a policy that it was not compiled with.

A decider is two addresses: a function, and the record that the function gets beside the view. For
a plain policy that record holds its parameters; for a searcher, its whole workspace. So changing a
line-up compiles nothing, and the engine cannot tell one kind of policy from the other.
"""

import ctypes
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import numpy as np

from simulator.core.jit import Record, kernel, primitive, rarely


class Decider(Record):
    function: int
    argument: int


class CallSite(NamedTuple):
    """Who is called by `call_seated_policy` under one number, such as that of a decision."""

    deciders: Any  # by entry
    are_policies: bool = True
    """Otherwise their argument changes in play, as that of a hook or a counter does."""


CallSites = Mapping[int, CallSite | None]
"""All that a table calls so. None is for one that a specialised engine must call by its address."""


class Binding:
    """A function with its record. Deciders that point here are valid only while it lives."""

    def __init__(
        self, function: Callable[..., Any], argument: Any, address: int | None, *needs: object
    ) -> None:
        """`address` is that of the machine code, or None to run as Python.

        `needs` are kept alive too: whatever deciders within `argument` point to.
        """
        self.function = function
        self.argument = argument
        self._address = address
        self.needs = needs

    def install(self, decider: Decider) -> None:
        if self._address is None:
            _interpreted[id(self)] = self
            decider.function = id(self)
        else:
            decider.function = self._address
            decider.argument = self.argument.base.ctypes.data


_interpreted: WeakValueDictionary[int, Binding] = WeakValueDictionary()


@primitive
def call_policy(function: int, view: Record, argument: int) -> int:
    binding = _interpreted[int(function)]
    # A view's numbers are NumPy's here, so have them fail and wrap as compiled ones do.
    with np.errstate(divide="raise", invalid="raise", over="ignore"):
        answer = binding.function(view, binding.argument)
    if not isinstance(answer, int | np.integer | np.bool_):
        raise TypeError(f"it returned {answer}, which is not an action")
    return int(answer)


@primitive
def call_seated_policy(
    function: int, view: Record, argument: int, entry: int, call_site: int
) -> int:
    """A specialised engine goes by the call site and the entry, and inlines it."""
    return call_policy(function, view, argument)


@primitive
def call_python(address: int) -> int:
    """Call the Python function that has this `id`. What it raises passes through."""
    with np.errstate(divide="warn", invalid="warn", over="warn"):
        return int(ctypes.cast(int(address), ctypes.py_object).value())


@kernel
def ask(decider: Decider, view: Record) -> int:
    """The action that a policy chooses, not yet checked."""
    return call_policy(decider.function, view, decider.argument)


@kernel
def ask_at(call_site: int, deciders: list[Decider], entry: int, view: Record) -> int:
    decider = deciders[entry]
    return call_seated_policy(decider.function, view, decider.argument, entry, call_site)


@kernel
def tell(hook: Decider, view: Record) -> None:
    """Call a hook, if one is installed."""
    if rarely(hook.function):
        ask(hook, view)
