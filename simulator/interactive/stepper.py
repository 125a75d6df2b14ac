"""The compiled side of a game that Python drives: one call takes it to its next question."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from simulator.core.compiler.native import native
from simulator.core.contract.game import Game
from simulator.core.engine.base_table import NO_ACTION, NOBODY
from simulator.core.engine.policy_calls import Decider, ask
from simulator.core.engine.random_streams import OWN_CHOICES, deal_key, start_stream
from simulator.core.jit.kernel import kernel
from simulator.core.jit.primitives import clear_record
from simulator.core.observations.observer import prompt_layout, prompt_writer

_NO_GAME = -1  # so that a redeal is never a game of any run


class Stepper(NamedTuple):
    """Each takes a *session*: a prompt, a table, and `only`, the action if there is no choice.

    It comes as an array of one, which Numba takes in many times as fast as a large record.
    """

    begin: Callable[[Any, int], None]
    advance: Callable[[Any, int, bool], int]
    """(session, answer, whether to take forced steps too): the action, or NO_ACTION if illegal."""

    look: Callable[[Any, int], None]
    """(session, seat): write that seat's view into the prompt."""

    consult: Callable[[Any, Decider], int]
    redeal: Callable[[Any, Any, int, int], None]
    """(session, a copy of it, seat, seed)"""


@cache
def session_layout(game: Game) -> Any:
    return prompt_layout(game, table=game.table, only=int)


@cache
def stepper(game: Game, jit: bool) -> Stepper:
    steps, write_choices, deal_again = game.steps, prompt_writer(game), game.redeal
    start, to_move, decision, forced = steps.start, steps.to_move, steps.decision, steps.forced
    show, observe, check, apply = steps.show, steps.observe, steps.check, steps.apply

    @kernel
    def without_choice(table: Any) -> int:
        return NO_ACTION if to_move(table) == NOBODY else forced(table)

    @kernel
    def write_prompt(session: Any, only: int) -> None:
        table = session.table
        session.seat, session.decision, session.only = to_move(table), decision(table), only
        session.choices, session.legal[0] = int(only != NO_ACTION), only
        if session.seat != NOBODY and only == NO_ACTION:
            show(table)
            write_choices(session, table.seat_view)

    @kernel
    def begin(sessions: Any, number: int) -> None:
        session = sessions[0]
        start(session.table, number)
        write_prompt(session, without_choice(session.table))

    @kernel
    def advance(sessions: Any, answer: int, goes_on: bool) -> int:
        session, table = sessions[0], sessions[0].table
        taken = action = check(table, answer)
        if taken == NO_ACTION or (session.only != NO_ACTION and taken != session.only):
            return NO_ACTION
        while True:
            apply(table, action)
            action = without_choice(table)
            if action == NO_ACTION or not goes_on:
                write_prompt(session, action)
                return taken

    @kernel
    def look(sessions: Any, seat: int) -> None:
        observe(sessions[0].table, seat, sessions[0].seen)

    @kernel
    def consult(sessions: Any, decider: Decider) -> int:
        return ask(decider, sessions[0].table.seat_view)

    @kernel
    def redeal(sessions: Any, spares: Any, seat: int, seed: int) -> None:
        session, table = sessions[0], sessions[0].table
        table.run.key = deal_key(seed, _NO_GAME)
        for index in range(table.run.players):
            private = table.seat_view._private[index]
            start_stream(private.stream, table.run.key, OWN_CHOICES, index)
            if index != seat:
                clear_record(private.notes)
        only = deal_again(table, spares[0].table, seat)
        write_prompt(session, session.only if session.seat == seat else only)

    kernels: Any = (begin, advance, look, consult, redeal)
    return Stepper(*(native(each, jit=jit) for each in kernels))
