"""Binds a line-up's policies to a table, and finds the one to blame when play goes wrong."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from simulator.core.policy import Policy, Setting
from simulator.core.strategy import Strategy
from simulator.core.table import IllegalActionError


class Fault(NamedTuple):
    policy: Policy
    deed: str
    """Who did what, as in `play policy mine chose an illegal action: flip`."""

    position: str
    """As in `as seat 1, holding…`."""


class Seating:
    """The table's deciders are valid for as long as this lives."""

    def __init__(self, table: Any, lineup: Sequence[Strategy], setting: Setting) -> None:
        self._table, self._lineup, self._game = table, lineup, setting.game
        self._bindings = {}
        table.run.players = len(lineup)
        table.run.partners = setting.game.has_partners(setting.rules)
        for entry, strategy in enumerate(lineup):
            player = table.run.lineup[entry]
            player.recall = strategy.recall
            for index, (decision, choice) in enumerate(strategy.choices.items()):
                binding = self._bindings[entry, decision] = choice.policy.bind(choice, setting)
                binding.install(player.deciders[index])

    def fault(self, error: Exception) -> Fault:
        """What went wrong, from the table as the error left it."""
        run = self._table.run
        seat, decision, position = self._game.question(self._table)
        entry = int(run.entry_at[seat])
        policy = self._lineup[entry].choices[decision].policy
        for rollouts in self._bindings[entry, decision].needs:
            if isinstance(rollouts, Seating):
                inner = rollouts.fault(error)
                imagined = f"in a rollout of {decision} policy {policy.name}, {inner.position}"
                return inner._replace(position=imagined)
        if isinstance(error, IllegalActionError):
            deed = (
                f"chose an illegal action: {self._game.action_text(self._table, int(run.action))}"
            )
        else:
            deed = f"raised {type(error).__name__}: {error}"
        return Fault(
            policy, f"{decision} policy {policy.name} {deed}", f"as seat {seat}, {position}"
        )
