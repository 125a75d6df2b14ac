"""The replay and the result of a game that Python drove."""

from math import inf
from typing import Any, NamedTuple

import numpy as np

from simulator.analysis.replay import Heading, Replay, assemble_replay, result_data
from simulator.core.compiler.native import native
from simulator.core.engine.base_table import NO_ACTION, NOBODY
from simulator.core.jit.records import dtype_of, new_rows
from simulator.core.observations.observer import numbers_of
from simulator.interactive.session import Session


def result_of(session: Session) -> dict[str, Any]:
    game = session.setup.game
    games, seats = new_rows(game.game_row, 1), new_rows(game.seat_row, session.setup.players)
    native(game.steps.result, jit=session.setup.jit)(session.table, games[0], seats)
    return result_data(game, games[0], seats)


class Trace(NamedTuple):
    """The steps of a game so far, kept so that its next replay notes only the new ones."""

    position: Session
    """After the last of them."""

    moves: int
    notes: bytes
    legal: list[int]


def trace_of(session: Session, earlier: Trace | None = None, most_listed: float = inf) -> Trace:
    """A step with more than `most_listed` legal actions lists none."""
    start, moves, noted, listed = earlier or (session.restarted(goes_on=False), 0, b"", [])
    notes, legal = [noted], listed.copy()
    for position, action in start.copy().each_step(session.history[moves:]):
        if action != NO_ACTION:
            choices = _legal(position) if position.choices <= most_listed else []
            notes.append(_note(position, action, len(choices)))
            legal += choices
    return Trace(position, len(session.history), b"".join(notes), legal)


def replay_of(session: Session, heading: Heading, trace: Trace | None = None) -> Replay:
    setup, trace = session.setup, trace or trace_of(session)
    notes = trace.notes + _note(trace.position, NO_ACTION, 0)
    layout: type = setup.game.steps.note
    rows = np.frombuffer(notes, dtype_of(layout))
    ending = {"result": result_of(session)} if session.seat == NOBODY else {}
    played = setup.game.record(session.table, rows, trace.legal)
    return assemble_replay(setup.game, setup.rules, heading, played | ending)


def _note(position: Session, action: int, choices: int) -> bytes:
    steps = position.setup.game.steps
    note = new_rows(steps.note, 1)
    native(steps.write_note, jit=position.setup.jit)(note[0], position.table)
    note["action"], note["choices"] = action, choices
    return note.tobytes()


def _legal(position: Session) -> list[int]:
    if position.only != NO_ACTION:
        return [position.only] * (position.decision < len(position.setup.game.decisions))
    numbers: list[int] = numbers_of(position.observe(position.seat).legal_actions).tolist()
    return numbers
