"""The rows of a recording, and the hooks that write them, which work as those of counters do."""

from collections.abc import Callable
from functools import cache
from typing import Any, Final

from simulator.core.contract.features import RowWriter
from simulator.core.contract.steps import Steps
from simulator.core.engine.base_table import NO_ACTION
from simulator.core.engine.base_view import MAX_SEATS, BaseView
from simulator.core.engine.policy_calls import Decider, ask
from simulator.core.jit.kernel import kernel
from simulator.core.jit.primitives import clear_record, copy_record, rarely
from simulator.core.jit.records import Int8, Int16, Int32, Record, array
from simulator.runs.matches.counting import Counting

DECISIONS: Final = "decisions"
HANDS: Final = "hands"

MOST_ROWS_A_GAME: Final = 1 << 20
"""It is also the room for each table on the tape. Only the part that is used takes memory."""


class Row(Record):
    game: int
    win: float
    seat: Int8
    entry: Int8
    hand: Int16


class DecisionRow(Row):
    step: Int32  # which of its game's recorded decisions this is, from 0
    action: int
    choices: Int32
    chosen: bool


class DecisionInHand(DecisionRow):
    hand_score: Int32


class Tape(Counting):
    """A recording's own adds the rows: `decisions`, and `hands` if the game has any."""

    recorded_policies: list[Decider] = array(MAX_SEATS)  # by entry
    decisions_found: int  # these two run on when there is no more room
    hands_found: int

    game: int
    step: int
    hand: int


@cache
def tape_layout(features: RowWriter | None, hands: RowWriter | None) -> type[Tape]:
    hints, shapes = {}, {}
    decision = DecisionInHand if hands else DecisionRow
    for name, writer, base in ((DECISIONS, features, decision), (HANDS, hands, Row)):
        if writer:
            row: Any = type("Recorded", (writer.layout, base), {})
            hints[name], shapes[name] = list[row], array(MOST_ROWS_A_GAME)
    return type("Tape", (Tape,), {"__annotations__": hints, **shapes})


@kernel
def _follow_game(tape: Any) -> None:
    if rarely(tape.game != tape.table.run.game):
        tape.game, tape.step, tape.hand = tape.table.run.game, 0, 0


@kernel
def _begin_row(row: Row, tape: Any, seat: int) -> None:
    clear_record(row)
    row.game, row.hand = tape.game, tape.hand
    row.seat, row.entry = seat, tape.table.run.entry_at[seat]


@cache
def _row_adder(features: RowWriter) -> Callable[..., None]:
    write = features.write

    @kernel
    def add_row(tape: Any, view: BaseView, action: int, chosen: int, choices: int) -> None:
        if tape.decisions_found < MOST_ROWS_A_GAME:
            row = tape.decisions[tape.decisions_found]
            _begin_row(row, tape, view.seat)
            row.step, row.choices = tape.step, choices
            row.action, row.chosen = action, action == chosen
            write(view, action, row)
        tape.decisions_found += 1

    return add_row


@cache
def decision_hook(
    steps: Steps[Any, Any], features: RowWriter, alternatives: bool
) -> Callable[..., int]:
    check, legal_count, legal_action = steps.check, steps.legal_count, steps.legal_action
    add_row = _row_adder(features)

    @kernel
    def add_each_action(tape: Any, view: BaseView, _action: int, chosen: int, choices: int) -> None:
        if tape.decisions_found + choices > MOST_ROWS_A_GAME:
            tape.decisions_found += choices
            return
        for index in range(choices):
            add_row(tape, view, legal_action(view, index), chosen, choices)

    add = add_each_action if alternatives else add_row

    @kernel
    def record_decision(view: BaseView, tape: Any) -> int:
        answer = ask(tape.recorded_policies[tape.table.run.entry_at[view.seat]], view)
        action = check(tape.table, answer)
        if action != NO_ACTION:  # Otherwise the engine is about to refuse it.
            _follow_game(tape)
            add(tape, view, action, action, legal_count(view))
            tape.step += 1
        return answer

    return record_decision


@cache
def hand_hook(hands: RowWriter) -> Callable[..., int]:
    write = hands.write

    @kernel
    def record_hand(view: BaseView, tape: Any) -> int:
        _follow_game(tape)
        for seat in range(view.players):
            if tape.hands_found < MOST_ROWS_A_GAME:
                _begin_row(tape.hands[tape.hands_found], tape, seat)
                write(tape.table, seat, tape.hands[tape.hands_found])
            tape.hands_found += 1
        tape.hand += 1
        return 0

    return record_hand


@kernel
def copy_with_wins(kept: list[Row], rows: list[Row], wins: list[list[float]], first: int) -> None:
    for index in range(len(rows)):
        row = kept[index]
        copy_record(row, rows[index])
        row.win = wins[row.game - first][row.seat]
