"""Binds a line-up's policies to a table, and finds the one to blame when play goes wrong."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from simulator.compiler.native import bound_kernel
from simulator.core.contract.game import Game
from simulator.core.engine.base_table import IllegalActionError
from simulator.core.jit import kernel, new
from simulator.core.rules.schema import RuleSet
from simulator.policies.deferring import bind_choice, last_asked
from simulator.policies.policy import Policy, Setting, Strategy


class Fault(NamedTuple):
    policy: Policy
    deed: str
    """Who did what, as in `play policy mine chose an illegal action: flip`."""

    position: str
    """As `position_at` gives it."""


class Turn(NamedTuple):
    policy: Policy
    position: str
    seating: "Seating"
    deal: int


_in_play: dict[threading.Thread, "Seating"] = {}


def turn_on(thread: threading.Thread) -> Turn | None:
    """The decision that another thread is at, if it is playing."""
    seating = _in_play.get(thread)
    return seating.deciding() if seating else None


@kernel
def _never_asked(view: Any, _: Any) -> int:
    raise AssertionError("these rules have no such decision")


class Seating:
    """The table's deciders are valid for as long as this lives."""

    def __init__(self, table: Any, lineup: Sequence[Strategy], setting: Setting) -> None:
        self._table, self._lineup, self._game = table, lineup, setting.game
        self._rules = setting.rules
        self._bindings = {}
        table.run.players = len(lineup)
        table.run.partners = setting.game.has_partners(setting.rules)
        idle = setting.game.idle_decisions(setting.rules)
        for entry, strategy in enumerate(lineup):
            player = table.run.lineup[entry]
            player.recall = strategy.recall
            for index, (decision, choice) in enumerate(strategy.choices.items()):
                if decision in idle and choice.policy.built_in:  # It need not be compiled.
                    view = new(setting.game.view)
                    binding = bound_kernel(_never_asked, view, view, setting.jit)
                else:
                    binding = bind_choice(choice, setting._replace(recall=strategy.recall))
                for each in choice.chain():
                    setting.game.rollouts.dealing.keep_evidence(table, each.policy.needs_evidence)
                self._bindings[entry, decision] = binding
                binding.install(player.deciders[index])

    @contextmanager
    def playing(self) -> Iterator[None]:
        _in_play[threading.current_thread()] = self
        try:
            yield
        finally:
            del _in_play[threading.current_thread()]

    def deciding(self) -> Turn:
        """Who is being asked or, if that is a searcher, who is being asked in its rollout."""
        run = self._table.run
        decision = self._game.decision_at(self._game.steps.decision(self._table)).name
        entry = int(run.entry_at[self._game.steps.to_move(self._table)])
        choice, binding = last_asked(
            self._lineup[entry].choices[decision], self._bindings[entry, decision]
        )
        policy = choice.policy
        for rollouts in binding.needs:
            if isinstance(rollouts, Seating):
                inner = rollouts.deciding()
                imagined = f"in a rollout of {decision} policy {policy.name}, {inner.position}"
                return inner._replace(position=imagined)
        return Turn(policy, self.position(), self, int(run.key))

    def position(self) -> str:
        """What the seat that is asked has before it."""
        return position_at(self._game, self._rules, self._table)

    def fault(self, error: BaseException) -> Fault:
        """What went wrong, from the table as the error left it."""
        policy, position, seating, _ = self.deciding()
        table = seating._table
        if isinstance(error, IllegalActionError):
            action = self._game.decisions[policy.decision].spell(int(table.run.action))
            deed = f"chose an illegal action: {action}"
        else:
            deed = policy.deed(error)
        return Fault(policy, f"{policy.decision} policy {policy.name} {deed}", position)


def position_at(game: Game, rules: RuleSet, table: Any) -> str:
    """`as seat 1 saw it:`, and then some lines of what the seat that is asked has before it."""
    from simulator.observations.observation import Observer
    from simulator.observations.printing import as_text

    table = np.frombuffer(bytearray(table.tobytes()), table.dtype)[0]
    game.steps.show(table)
    decision = game.decision_at(game.steps.decision(table)).name
    seen = Observer(game, rules, jit=False).of_view(table.seat_view, decision)
    return as_text(f"as seat {seen.seat} saw it:", seen.lines(), indent=4)
