"""A batch kernel compiled again for one table: its rules as constants, and its policies inlined.

This starts from the LLVM code that the general engine and the policies were made of, so it is the
same source, and Numba has nothing to do again.
"""

import ctypes
import hashlib
import os
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from simulator.compiler import disk_cache
from simulator.compiler.machine_code import callee_program, kernel_program
from simulator.compiler.source_digest import source_digest
from simulator.compiler.stubs import CHANGING_FIELD, RULES_FIELD, Known, KnownPolicy, tag
from simulator.compiler.whole_program import Program, relinked
from simulator.core.engine.base_table import HOOKS
from simulator.core.engine.policy_calls import CallSites
from simulator.core.notation.errors import InputError, quoted

SETTING = "UPCARD_SPECIALISE"
ALWAYS, NEVER = "always", "never"

Batch = tuple[Any, Any, Any]

_addresses: dict[str, int] = {}


class _Plan(NamedTuple):
    """All that goes into specialised code."""

    engine: Program
    policies: Sequence[Program]
    known: Known

    def symbol(self) -> str:
        keys = [program.key for program in (self.engine, *self.policies)]
        facts = source_digest([__name__]), keys, self.known
        return "specialised_" + hashlib.sha256(repr(facts).encode()).hexdigest()


class SpecialisedBatch:
    """Stands in for `general`, the compiled `play_batch(table, games, seats)` of one table."""

    def __init__(
        self, kernel: Any, general: Callable[..., int], batch: Batch, call_sites: CallSites
    ) -> None:
        """`batch` is the kernel's arguments, with no rows."""
        table = batch[0]
        setting = os.environ.get(SETTING, "").casefold()
        if setting not in ("", ALWAYS, NEVER):
            raise InputError(f"{SETTING} is {quoted(setting)}; unset it, or say always or never")
        engine = kernel_program(kernel, batch)
        self._general, self._deciders = general, _deciders(table)
        self._plan = _plan(engine, table, call_sites) if engine and setting != NEVER else None
        self._symbol = self._plan.symbol() if self._plan else ""
        if self._is_due() and (library := disk_cache.load_library(self._symbol)):
            _addresses[self._symbol] = library.get_pointer_to_function(self._symbol)
        if setting == ALWAYS:
            self.compile()

    def _is_due(self) -> bool:
        return bool(self._plan) and self._symbol not in _addresses

    def repays(self, seconds: float) -> bool:
        """Whether compiling would take no longer, by what LLVM took over the same code before."""
        programs = [self._plan.engine, *self._plan.policies] if self._plan else []
        return self._is_due() and sum(each.seconds for each in programs) <= seconds

    def compile(self) -> None:
        if self._plan and self._is_due():
            with disk_cache.one_at_a_time(self._symbol):
                if not (library := disk_cache.load_library(self._symbol)):
                    library = relinked(self._symbol, *self._plan)
                    library.get_pointer_to_function(self._symbol)  # This makes its object code.
                    disk_cache.save_library(self._symbol, library)
            _addresses[self._symbol] = library.get_pointer_to_function(self._symbol)

    def __call__(self, table: Any, games: Any, seats: Any) -> int:
        if self._symbol not in _addresses or _deciders(table) != self._deciders:
            return self._general(table, games, seats)
        played, error = ctypes.c_int64(), ctypes.c_void_p()
        words = [*map(ctypes.addressof, (played, error)), table.base.ctypes.data]
        words += [*_array_words(games), *_array_words(seats)]
        shape = ctypes.CFUNCTYPE(ctypes.c_int32, *[ctypes.c_ssize_t] * len(words))
        if shape(_addresses[self._symbol])(*words) == 0:
            return played.value
        # Only the general engine can raise the error, so it plays the same games up to there.
        reached = self._general(table, games, seats)
        assert table.run.stopping, "the specialised engine failed where the general one does not"
        return reached


def _deciders(table: Any) -> bytes:
    return b"".join(table.run[name].tobytes() for name in ("lineup", *HOOKS))


def _plan(engine: Program, table: Any, call_sites: CallSites) -> _Plan | None:
    """None if a policy cannot be inlined, as a searcher cannot. Then there is little to gain."""
    run, policies = table.run, {}
    lineup: dict[int, list[KnownPolicy]] = {}
    for number, call_site in call_sites.items():
        for address, argument in call_site.deciders.tolist() if call_site else ():
            program, size = callee_program(address) or (None, None)
            if not program or (size is None and call_site and call_site.are_policies):
                return None
            policies[program.symbol] = program
            params = None if size is None else ctypes.string_at(argument, size)
            lineup.setdefault(number, []).append(KnownPolicy(program.symbol, params))
    calls_others = not all(call_sites.values()) or any(run[name]["function"] for name in HOOKS)
    view = table.base["seat_view"]
    records = settled_rules(table) | {tag(view.dtype): view.tobytes()}
    return _Plan(engine, [*policies.values()], Known(records, lineup, calls_others))


def _array_words(array: Any) -> tuple[int, ...]:
    """An array as Numba passes it, with no owner."""
    return 0, 0, array.size, array.itemsize, array.ctypes.data, *array.shape, *array.strides


def settled_rules(table: Any) -> dict[str, bytes]:
    """Each kind of rules of which the table holds one value. A scratch copy may still be blank."""
    values: dict[str, set[bytes]] = {}
    for rules in _rules_in(table.base):
        changes = CHANGING_FIELD in rules.dtype.names and rules[CHANGING_FIELD]
        if any(content := rules.tobytes()) and not changes:
            values.setdefault(tag(rules.dtype), set()).add(content)
    return {name: each.pop() for name, each in values.items() if len(each) == 1}


def _rules_in(records: np.ndarray[Any, Any]) -> Iterator[Any]:
    for name in records.dtype.names or ():
        if records.dtype[name].base.names:
            yield from records[name].flat if name == RULES_FIELD else ()
            yield from _rules_in(records[name])
