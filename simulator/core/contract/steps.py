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
from typing import Any

from simulator.core.engine.base_table import NO_ACTION, NOBODY, ask_seat, refuse
from simulator.core.engine.policy_calls import tell
from simulator.core.jit.kernel import kernel
from simulator.core.jit.records import Record


class BaseNote(Record):
    """What a replay keeps of the position before a step, or of the last one. A game adds to it."""

    action: int  # NO_ACTION in the last
    choices: int  # how many actions were legal


@dataclass(frozen=True, eq=False)
class Steps:
    """All but `note` are kernels."""

    start: Callable[[Any, int], None]
    """(table, number): seat the line-up for that game of the run, and deal."""

    to_move: Callable[[Any], int]
    """(table): the seat that acts next, or NOBODY once the game is over."""

    decision: Callable[[Any], int]
    """(table): which of `Game.decisions` that seat faces."""

    forced: Callable[[Any], int]
    """(table): the action to take without asking anyone, or NO_ACTION."""

    show: Callable[[Any], None]
    """(table): bring `table.seat_view` up to date for the seat to move."""

    observe: Callable[[Any, int, Any], None]
    """(table, seat, view): write what any seat knows into a view other than the table's own."""

    legal_count: Callable[[Any], int]
    legal_action: Callable[[Any, int], int]
    """(view) and (view, index), for the view of the seat to move."""

    check: Callable[[Any, int], int]
    """(table, answer): the action that an answer stands for, or NO_ACTION if it is illegal."""

    apply: Callable[[Any, int], None]
    """(table, action): take the action that `check` or `forced` has just given."""

    result: Callable[[Any, Any, Any], None]
    """(table, game row, seat rows): write how a game that is over ended."""

    note: type[BaseNote]
    write_note: Callable[[Any, Any], None]
    """(note, table)"""


@cache
def action_chooser(steps: Steps) -> Callable[[Any], int]:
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
def stepped_batch(steps: Steps) -> Callable[..., int]:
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


@cache
def tracer(steps: Steps) -> Callable[..., None]:
    start, to_move, show, apply = steps.start, steps.to_move, steps.show, steps.apply
    legal_count, legal_action = steps.legal_count, steps.legal_action
    next_action, write_note, result = action_chooser(steps), steps.write_note, steps.result

    @kernel
    def trace(
        table: Any, number: int, notes: list[BaseNote], legal: list[int], game: Any, seats: Any
    ) -> None:
        """Play a game, and write its notes and legal actions as far as there is room.

        `run.noted` and `run.listed` count them all, and hold even if a policy fails.
        """
        run = table.run
        start(table, number)
        run.noted = run.listed = 0
        while True:
            note = notes[min(run.noted, len(notes) - 1)]
            write_note(note, table)
            note.action, note.choices = NO_ACTION, 0
            run.noted += 1
            if to_move(table) == NOBODY:
                break
            show(table)
            note.choices = legal_count(table.seat_view)
            for index in range(min(note.choices, len(legal) - run.listed)):
                legal[run.listed + index] = legal_action(table.seat_view, index)
            run.listed += note.choices
            note.action = next_action(table)
            apply(table, note.action)
        result(table, game, seats)

    return trace
