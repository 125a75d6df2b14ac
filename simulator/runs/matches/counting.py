"""Plays a match with its counters.

A hook stands where a policy's decider stood. It passes the question on, and then calls the
counters, so the games are the very same ones, on the same compiled engine. A decider carries one
address, so the table and all that its hooks write lie in one record.
"""

from bisect import bisect
from collections.abc import Callable
from functools import cache
from typing import Any, Final

import numpy as np

from simulator.compiler.native import bound_kernel
from simulator.core.contract.game import Game
from simulator.core.contract.steps import Steps
from simulator.core.engine.base_table import MAX_DECISIONS, NO_ACTION
from simulator.core.engine.base_view import MAX_SEATS, BaseView
from simulator.core.engine.policy_calls import Binding, CallSite, CallSites, Decider, ask_at
from simulator.core.jit import Record, array, copy_record, dtype_of, kernel, new, usually
from simulator.core.notation.errors import RunError
from simulator.policies.counter import DEAL, MOST_COUNTERS, Counter
from simulator.policies.seating import Fault
from simulator.runs.matches.match import Batch, joined_batches
from simulator.runs.matches.match_player import MatchPlayer

LARGEST_COUNT: Final = 1_000_000
"""Of one seat in one game, either side of zero."""

_CAPACITY: Final = 1 << 21  # Only the part that is used takes memory.
_AT_THE_DEAL: Final = MAX_DECISIONS
_NO_DECISION: Final = -1

# The call sites of a hook's own calls. A decision's number is added to the first.
_BEHIND_HOOK: Final = MAX_DECISIONS
_COUNTERS: Final = 2 * MAX_DECISIONS

Hook = Callable[[Any, Any], int]


class Counting(Record):
    """A game's own adds its `table`, and an `onlooker`: a view for the counters of the deal."""

    policies: list[list[Decider]] = array(MAX_DECISIONS, MAX_SEATS)  # by decision and entry
    counters: list[Decider] = array(MOST_COUNTERS)  # in the order of the decisions, then the deal
    forced_at: list[int] = array(MOST_COUNTERS)  # whose forced steps each sees, or _NO_DECISION
    width: int  # how many counters there are
    calling: int  # the counter that is being called, from 1; otherwise 0
    dealt_seat: int  # for whom, at the deal
    counts: list[int] = array(_CAPACITY)  # by game of the batch, then by seat, then by counter


@kernel(inline=True)
def _count(watch: Any, first: int, end: int, view: BaseView, action: int) -> None:
    """Call the counters from `first` up to `end`. Each hook has these two as constants."""
    run = watch.table.run
    row = ((run.game - run.first_game) * view.players + view.seat) * watch.width
    for column in range(first, end):
        watch.calling, watch.counters[column].argument = column + 1, action
        watch.counts[row + column] += ask_at(_COUNTERS, watch.counters, column, view)
    watch.calling = 0


@cache
def _decision_hook(steps: Steps[Any, Any], decision: int, first: int, end: int) -> Hook:
    check = steps.check

    @kernel
    def count_decision(view: BaseView, watch: Any) -> int:
        entry = watch.table.run.entry_at[view.seat]
        answer = ask_at(_BEHIND_HOOK + decision, watch.policies[decision], entry, view)
        action = check(watch.table, answer)
        if usually(action != NO_ACTION):  # Otherwise the engine is about to refuse it.
            _count(watch, first, end, view, action)
        return answer

    return count_decision


@cache
def _deal_hook(steps: Steps[Any, Any], first: int, end: int) -> Hook:
    to_move, show, observe = steps.to_move, steps.show, steps.observe

    @kernel
    def count_deal(view: BaseView, watch: Any) -> int:
        for seat in range(view.players):
            watch.dealt_seat = seat
            if seat == to_move(watch.table):  # Its view need not be copied.
                show(watch.table)
                _count(watch, first, end, view, 0)
            else:
                observe(watch.table, seat, watch.onlooker)
                _count(watch, first, end, watch.onlooker, 0)
        return 0

    return count_deal


@cache
def _forced_hook(steps: Steps[Any, Any]) -> Hook:
    decision = steps.decision

    @kernel
    def count_forced(view: BaseView, watch: Any) -> int:
        for column in range(watch.width):
            if watch.forced_at[column] == decision(watch.table):
                _count(watch, column, column + 1, view, watch.table.run.action)
        return 0

    return count_forced


@cache
def _layout(game: Game, base: type) -> type:
    own = {"table": game.table, "onlooker": game.view}
    return type("Watch", (base,), {"__annotations__": own})


class CountingPlayer(MatchPlayer):
    watch: Any

    def _install_hooks(self) -> CallSites:
        game, watch, moments = self.match.game, self.watch, [*self.match.game.decisions]
        moments += [""] * (_AT_THE_DEAL - len(moments)) + [DEAL]
        self._counters = sorted(self.match.counters, key=lambda each: moments.index(each.decision))
        self._hooks: list[Binding] = []
        watch.width = len(self._counters)
        for decider, counter in zip(watch.counters, self._counters, strict=False):
            assert isinstance(counter, Counter)
            self._hooks.append(counter.binding(game, decider, self.jit))
            self._hooks[-1].install(decider)
        counted = [moments.index(each.decision) for each in self._counters]
        for column, counter in enumerate(self._counters):
            watch.forced_at[column] = counted[column] if counter.forced else _NO_DECISION
        if any(counter.forced for counter in self._counters):
            self._hook(_forced_hook(game.steps)).install(self.table.run.before_forced)
        spans = {each: (counted.index(each), bisect(counted, each)) for each in counted}
        if span := spans.pop(_AT_THE_DEAL, None):
            self._hook(_deal_hook(game.steps, *span)).install(self.table.run.after_deal)
        call_sites = {}
        for decision, span in spans.items():
            policies = watch.policies[decision][: self.match.players]
            self._intercept(decision, _decision_hook(game.steps, decision, *span), policies)
            call_sites[decision] = CallSite(self._deciders(decision), are_policies=False)
            call_sites[_BEHIND_HOOK + decision] = CallSite(policies)
            call_sites[_COUNTERS] = CallSite(watch.counters[: watch.width], are_policies=False)
        return call_sites

    def _watch_fields(self) -> type:
        """`Counting`, or a record that adds to it for other hooks."""
        return Counting

    def _new_table(self) -> Any:
        """The watch's own, as the very type for which the engine is compiled."""
        self.watch = new(_layout(self.match.game, self._watch_fields()))
        layout: type = self.match.game.table
        offset = self.watch.dtype.fields["table"][1]
        return np.ndarray(1, dtype_of(layout), self.watch.base, offset)[0]

    def _hook(self, function: Hook) -> Binding:
        """The kernel `function(view, watch)`, ready to be installed."""
        self._hooks.append(bound_kernel(function, new(self.match.game.view), self.watch, self.jit))
        return self._hooks[-1]

    def _intercept(self, decision: int, function: Hook, saved: Any) -> None:
        """Put a hook in the place of each entry's decider, which goes to `saved`."""
        hook = self._hook(function)
        for entry in range(self.match.players):
            decider = self.table.run.lineup[entry].deciders[decision]
            copy_record(saved[entry], decider)
            hook.install(decider)

    def play(self, games: range) -> Batch:
        stride = _CAPACITY // (self.match.players * max(len(self._counters), 1))
        starts = range(0, max(len(games), 1), stride)
        return joined_batches([self._counted(games[start:][:stride]) for start in starts])

    def _counted(self, games: range) -> Batch:
        shape = len(games), self.match.players, len(self._counters)
        counts = self.watch.counts[: np.prod(shape)].reshape(shape)
        counts[:] = 0
        batch = super().play(games)
        by_name = {each.name: counts[..., at] for at, each in enumerate(self._counters)}
        for name, column in by_name.items():
            if column.max(initial=0) > LARGEST_COUNT or column.min(initial=0) < -LARGEST_COUNT:
                game, seat = np.argwhere(abs(column.astype(float)) > LARGEST_COUNT)[0]
                raise RunError(
                    f"counter {name} came to {column[game, seat]:,} in game {games[game]}, and the "
                    f"limit is {LARGEST_COUNT:,} for a seat; for cards, return their size()"
                )
        played = len(batch.games)
        kept = {name: by_name[name][:played].astype(np.int32) for name in batch.counts}
        return batch._replace(counts=kept)

    def _fault(self, error: BaseException) -> Fault:
        if not self.watch.calling:
            return super()._fault(error)
        counter = self._counters[self.watch.calling - 1]
        deed = f"counter {counter.name} {counter.deed(error)}"
        if counter.decision == DEAL:
            return Fault(counter, deed, f"at the deal of seat {self.watch.dealt_seat}")
        return Fault(counter, deed, self._seating.position())

    def _as_python(self) -> MatchPlayer:
        return CountingPlayer(self.match, self.seed, jit=False)
