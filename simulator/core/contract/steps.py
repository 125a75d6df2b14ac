"""A game, one step at a time. Replays, rollouts, positions and the scenario tests all drive this.

    steps.start(table, number)
    while steps.to_move(table) != NOBODY:
        steps.apply(table, steps.check(table, answer))
    steps.result(table, game_row, seat_rows)

A copy of a game is a copy of its table. A game's `play_batch` is this loop, tuned.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, Generic, TypeVar

from simulator.core.engine.base_table import NO_ACTION, NOBODY, ask_seat, refuse
from simulator.core.engine.policy_calls import tell
from simulator.core.jit import Record, kernel

Table = TypeVar("Table")
View = TypeVar("View")


class BaseNote(Record):
    """What a replay keeps of the position before a step, or of the last one. A game adds to it."""

    action: int  # NO_ACTION in the last
    choices: int  # how many actions were legal


@dataclass(frozen=True, eq=False)
class Steps(Generic[Table, View]):
    """All but `note` are kernels."""

    start: Callable[[Table, int], None]
    """(table, number): seat the line-up for that game of the run, and deal."""

    to_move: Callable[[Table], int]
    """(table): the seat that acts next, or NOBODY once the game is over."""

    decision: Callable[[Table], int]
    """(table): which of `Game.decisions` that seat faces."""

    forced: Callable[[Table], int]
    """(table): the action to take without asking anyone, or NO_ACTION."""

    show: Callable[[Table], None]
    """(table): bring `table.seat_view` up to date for the seat to move."""

    observe: Callable[[Table, int, View], None]
    """(table, seat, view): write what any seat knows into a view other than the table's own."""

    legal_count: Callable[[View], int]
    legal_action: Callable[[View, int], int]
    """(view) and (view, index), for the view of the seat to move."""

    list_actions: Callable[[View, Any], None]
    """(view, room): the first so many legal actions."""
    check: Callable[[Table, int], int]
    """(table, answer): the action that an answer stands for, or NO_ACTION if it is illegal."""

    apply: Callable[[Table, int], None]
    """(table, action): take the action that `check` or `forced` has just given."""

    result: Callable[[Table, Any, Any], None]
    """(table, game row, seat rows): write how a game that is over ended."""

    note: type[BaseNote]
    write_note: Callable[[Any, Table], None]
    """(note, table)"""


def one_by_one(legal_action: Callable[[View, int], int]) -> Callable[[View, Any], None]:
    """For `Steps.list_actions`, where there is no quicker way."""

    @kernel
    def list_actions(view: View, actions: list[int]) -> None:
        for index in range(len(actions)):
            actions[index] = legal_action(view, index)

    return list_actions


@cache
def action_chooser(steps: Steps[Any, Any]) -> Callable[[Any], int]:
    to_move, decision, forced = steps.to_move, steps.decision, steps.forced
    show, check = steps.show, steps.check

    @kernel
    def next_action(table: Any) -> int:
        """The forced action, or else the one that the seat's policy chooses."""
        action = forced(table)
        if action == NO_ACTION:
            show(table)
            answer = ask_seat(table.run, to_move(table), decision(table), table.seat_view)
            action = check(table, answer)
            if action == NO_ACTION:
                refuse(table.run, answer)
        return action

    return next_action


@cache
def stepped_batch(steps: Steps[Any, Any]) -> Callable[..., int]:
    """As a game's `play_batch`, but it shows each forced step to a hook, and is slower."""
    start, to_move, forced, show = steps.start, steps.to_move, steps.forced, steps.show
    next_action, apply, result = action_chooser(steps), steps.apply, steps.result

    @kernel
    def play_batch(table: Any, games: list[Any], seats: list[Any]) -> int:
        run = table.run
        for index in range(len(games)):
            if run.stopping:
                return index
            start(table, run.first_game + index)
            while to_move(table) != NOBODY:
                run.action = forced(table)
                if run.action != NO_ACTION:
                    show(table)
                    tell(run.before_forced, table.seat_view)
                apply(table, next_action(table))
            result(table, games[index], seats[index])
        return len(games)

    return play_batch


class Trace(Record):
    """The counts run on when there is no more room, and hold even if a policy fails."""

    most_listed: int  # a step with more legal actions than this lists none
    asks_policies: bool  # otherwise it follows a script, and stops where that does
    notes: int
    legal: int


@cache
def tracer(steps: Steps[Any, Any]) -> Callable[..., None]:
    start, to_move, show, apply = steps.start, steps.to_move, steps.show, steps.apply
    legal_count, list_actions, forced = steps.legal_count, steps.list_actions, steps.forced
    next_action, write_note, check = action_chooser(steps), steps.write_note, steps.check

    @kernel
    def trace_game(
        table: Any, deal: int, trace: Trace, script: list[int], notes: list[BaseNote], legal: Any
    ) -> None:
        """Play a game, and write its notes and legal actions as far as there is room."""
        if not table.run.is_laid_out:
            start(table, deal)
        trace.notes = trace.legal = 0
        while True:
            note = notes[min(trace.notes, len(notes) - 1)]
            write_note(note, table)
            note.action, note.choices = NO_ACTION, 0
            trace.notes += 1
            if to_move(table) == NOBODY:
                return
            show(table)
            choices = legal_count(table.seat_view)
            note.choices = choices if choices <= trace.most_listed else 0
            list_actions(table.seat_view, legal[trace.legal : trace.legal + note.choices])
            trace.legal += note.choices
            if trace.asks_policies or forced(table) != NO_ACTION:
                note.action = next_action(table)
            elif len(script):
                note.action, script = check(table, script[0]), script[1:]
            else:
                return
            apply(table, note.action)

    return trace_game
