"""Plays the games of one match on one thread, and explains what a policy did wrong."""

import bdb
from contextlib import nullcontext
from typing import Any

from simulator.compiler.native import batch_player
from simulator.core.contract.steps import stepped_batch
from simulator.core.engine.base_table import IllegalActionError
from simulator.core.engine.policy_calls import CallSite, CallSites
from simulator.core.jit import Rows, new
from simulator.core.notation.errors import USERS_FAILURES, RunError
from simulator.core.notation.specs import command_line
from simulator.policies.catalog import plugin_options
from simulator.policies.policy import Setting
from simulator.policies.seating import Fault, Seating
from simulator.runs.matches.early_engine import engine_compiling_aside
from simulator.runs.matches.match import Batch, Match


class MatchPlayer:
    """Owns a table. Making one compiles whatever it needs."""

    def __init__(self, match: Match, seed: int, *, jit: bool = True) -> None:
        self.match = match
        self.seed = seed
        self.jit = jit
        self.table = self._new_table()
        match.game.set_rules(self.table, match.rules, match.players)
        run = self.table.run
        run.seed = seed
        run.shuffle_seats = not match.fixed_seats
        run.games_a_deal = match.games_a_deal
        setting = Setting(match.game, match.rules, match.players, jit, memories={})
        with engine_compiling_aside(match.game) if jit else nullcontext():
            self._seating = Seating(self.table, match.lineup, setting)
        blank, kernel, hooked = match.blank_batch(), match.game.play_batch, self._install_hooks()
        if any(counter.forced for counter in match.counters):
            kernel = stepped_batch(match.game.steps)
        idle = match.game.idle_decisions(match.rules)
        asked = [index for index, name in enumerate(match.game.decisions) if name not in idle]
        call_sites = {**{each: CallSite(self._deciders(each)) for each in asked}, **hooked}
        batch = self.table, blank.games, blank.seats
        self.compiled = batch_player(kernel, batch, call_sites) if jit else None
        self._play_batch = self.compiled or kernel
        self._play(range(0))

    def _new_table(self) -> Any:
        return new(self.match.game.table)

    def _deciders(self, decision: int) -> Rows:
        """By entry."""
        deciders: Rows = self.table.run.lineup["deciders"][: self.match.players, decision]
        return deciders

    def _install_hooks(self) -> CallSites:
        """Returns the decisions at which a hook now stands, and the call sites of its own calls."""
        return {}

    def stop(self) -> None:
        """From another thread: end the batch after the game in progress."""
        self.table.run.stopping = True

    def play(self, games: range) -> Batch:
        """The results of these games, or of fewer after `stop`."""
        try:
            return self._play(games)
        except bdb.BdbQuit:
            raise
        except USERS_FAILURES as error:
            raise self.explain(error) from None

    def _play(self, games: range) -> Batch:
        batch = self.match.blank_batch(games)
        self.table.run.first_game = games.start
        for name in batch.tallies:
            self.table.tallies[name] = 0
        with self._seating.playing():
            played = self._play_batch(self.table, batch.games, batch.seats)
        for name, counts in batch.tallies.items():
            counts += self.table.tallies[name][: len(counts)]
        return batch._replace(games=batch.games[:played], seats=batch.seats[:played])

    def explain(self, error: BaseException) -> RunError:
        match, run = self.match, self.table.run
        fault = self._fault(error)
        if not isinstance(error, IllegalActionError) and not fault.policy.is_python:
            error = self._with_traceback(error)
        words = ["upcard", "replay", match.game.name, *plugin_options(), *match.options()]
        command = command_line([*words, "--seed", str(self.seed), "--game", str(run.game)])
        return RunError(
            f"{fault.deed}\n"
            f"  at {fault.policy.line_at_fault(error)}\n"
            f"  in game {run.game}, {fault.position}\n"
            f"  To see the game: {command}"
        )

    def _fault(self, error: BaseException) -> Fault:
        return self._seating.fault(error)

    def _as_python(self) -> "MatchPlayer":
        return MatchPlayer(self.match, self.seed, jit=False)

    def _with_traceback(self, error: BaseException) -> BaseException:
        """Machine code leaves no traceback, so play the game again as Python to find the line."""
        if self.jit and not any(policy.strategy_params for policy in self.match.policies()):
            number = int(self.table.run.game)
            try:
                self._as_python()._play(range(number, number + 1))
            except USERS_FAILURES as traced:
                return traced
        return error
