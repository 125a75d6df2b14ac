"""Has a strategy, named by its spec, answer the question at which a game stands."""

import bdb
import threading
from functools import lru_cache
from typing import Any

from simulator.core.engine.base_table import NO_ACTION, IllegalActionError
from simulator.core.engine.policy_calls import Binding, Decider
from simulator.core.jit import new
from simulator.core.notation.errors import USERS_FAILURES, RunError
from simulator.interactive.session import Session, Setup
from simulator.observations.observation import SeatMemory
from simulator.policies.catalog import catalog
from simulator.policies.deferring import bind_choice, last_asked
from simulator.policies.policy import Setting, Strategy
from simulator.policies.seating import position_at
from simulator.policies.strategy_specs import parse_strategy
from simulator.runs.matches.match import Match


class Bot:
    def __init__(self, setup: Setup, strategy: Strategy) -> None:
        self.strategy = strategy
        policies = Match(setup.game, setup.rules, (strategy,) * setup.players).policies()
        self.may_be_edited = any(
            each.snapshot and not each.snapshot.blind_spot for each in policies
        )
        self._memories: dict[int, SeatMemory] = {}
        table = setup.game, setup.rules, setup.players, setup.jit
        self._setting = Setting(*table, self._memories, recall=strategy.recall)
        self._choices = list(strategy.choices.values())
        self._bound: dict[int, tuple[Binding, Decider]] = {}

    def act(self, session: Session, memory: SeatMemory) -> None:
        """Take the session one step on or, if the policy fails, leave it as it was."""
        if session.only != NO_ACTION:
            session.advance(session.only)
            return
        decider, before = self._decider(session.decision), session.data.copy()
        self._memories[session.seat] = memory
        try:
            answer = int(session.setup.stepper.consult(session.rows, decider))
            if session.advance(answer) == NO_ACTION:
                raise IllegalActionError(
                    session.setup.game.decision_at(session.decision).spell(answer)
                )
        except BaseException as error:
            session.data[:] = before
            if isinstance(error, bdb.BdbQuit) or not isinstance(error, USERS_FAILURES):
                raise
            raise self._explain(session, error) from None

    def _decider(self, decision: int) -> Decider:
        if decision not in self._bound:
            choice = self._choices[decision]
            binding, decider = bind_choice(choice, self._setting), new(Decider)
            binding.install(decider)
            self._bound[decision] = binding, decider
        return self._bound[decision][1]

    def _explain(self, session: Session, error: BaseException) -> RunError:
        choice, _ = last_asked(self._choices[session.decision], self._bound[session.decision][0])
        policy, game = choice.policy, session.setup.game
        deed = policy.deed(error)
        if isinstance(error, IllegalActionError):
            deed = f"chose an illegal action: {error}"
        return RunError(
            f"{policy.decision} policy {policy.name} {deed}\n"
            f"  at {policy.line_at_fault(error)}\n"
            f"  {position_at(game, session.setup.rules, session.table)}\n"
            "  The game is as it was before this step."
        )


def bot_for(setup: Setup, spec: Any) -> Bot:
    """One that plays by the user's code as it stands now."""
    if not isinstance(spec, str):
        parse_strategy(setup.game, spec)  # It says what to give instead.
    kept = _kept(setup, spec, catalog(setup.game.name).edition, threading.get_ident())
    if not kept or kept[0].may_be_edited:
        strategy = parse_strategy(setup.game, spec)
        if not kept or not strategy.plays_like(kept[0].strategy):
            kept[:] = [Bot(setup, strategy)]
    return kept[0]


@lru_cache(64)
def _kept(*_: object) -> list[Bot]:
    """A place for one bot. A searcher has a workspace, so threads cannot share one."""
    return []
