"""Palace, one step at a time: see `Steps`."""

from simulator.core.contract.steps import Steps, one_by_one
from simulator.core.engine.base_table import (
    NO_ACTION,
    NOBODY,
    begin_game,
    player_at,
)
from simulator.core.engine.base_view import keep_own_private, reset_private
from simulator.core.engine.policy_calls import tell
from simulator.core.engine.random_streams import DEAL, start_stream
from simulator.core.engine.standings import Standing
from simulator.core.jit.kernel import kernel
from simulator.core.jit.primitives import copy_record
from simulator.palace.engine.deal import deal
from simulator.palace.engine.legal import accepted_action, forced_action
from simulator.palace.engine.moves import apply_action
from simulator.palace.engine.records import GameRow, Note, Table
from simulator.palace.engine.seen_cards import reset_memory
from simulator.palace.engine.views import fill_view, show_to_onlooker
from simulator.palace.model.cards import ONE_OF_EACH, just, lowest
from simulator.palace.model.state import OVER, PLAY, SWAP, State, decision_of
from simulator.palace.view.legal_actions import legal_action, legal_count
from simulator.palace.view.record import View


@kernel
def start(table: Table, number: int) -> None:
    run = table.run
    begin_game(run, number)
    reset_private(table.seat_view, run.key)
    for seat in range(run.players):
        reset_memory(table.state.memories, run.key, seat, player_at(run, seat).recall, run.players)
    start_stream(table.shuffler, run.key, DEAL, 0)
    deal(table.state, table.rules, table.shuffler)
    tell(run.after_deal, table.seat_view)


@kernel
def to_move(table: Table) -> int:
    return NOBODY if table.state.phase == OVER else table.state.asked


@kernel
def decision(table: Table) -> int:
    return decision_of(table.state.phase)


@kernel
def forced(table: Table) -> int:
    return forced_action(table.state, table.rules)


@kernel
def show(table: Table) -> None:
    fill_view(table.seat_view, table.state, table.rules)


@kernel
def observe(table: Table, seat: int, view: View) -> None:
    copy_record(view, table.seat_view)
    fill_view(view, table.state, table.rules)
    if seat != to_move(table):
        show_to_onlooker(view, table.state, seat)
    keep_own_private(view)


@kernel
def check(table: Table, answer: int) -> int:
    return accepted_action(table.state, table.rules, answer)


@kernel
def apply(table: Table, action: int) -> None:
    if forced(table) == NO_ACTION:
        show(table)
        table.state.decisions += has_a_choice(table.seat_view, table.state)
    apply_action(table.state, table.rules, action)


@kernel
def has_a_choice(view: View, state: State) -> bool:
    """Whether a seat that is being asked has more than one legal action."""
    if state.phase == PLAY:
        several_cards = state.playable & (state.playable - 1 | ~ONE_OF_EACH) != 0
        return several_cards | view.can_pick_up | view.can_take_chance | view.can_pass
    cards = view.hand + view.face_up if state.phase == SWAP else ONE_OF_EACH
    return cards & ~just(lowest(cards)) != 0


@kernel
def result(table: Table, row: GameRow, seats: list[Standing]) -> None:
    state = table.state
    row.finished = state.players_left == 1
    row.comeback = state.trailing != NOBODY and state.seats[state.trailing].place == 1
    row.moves, row.pickups, row.decisions = state.moves, state.pickups, state.decisions
    for seat in range(table.run.players):
        write_standing(seats[seat], table, seat)


@kernel
def write_standing(row: Standing, table: Table, seat: int) -> None:
    """Those who are still in share the last places."""
    place, still_in = table.state.seats[seat].place, table.state.players_left
    row.entry = table.run.entry_at[seat]
    row.place = place if place else table.run.players - still_in + 1
    row.tied = 1 if place else still_in
    row.won = place == 1
    row.lost = (place == 0) & (still_in == 1)


@kernel
def write_note(note: Note, table: Table) -> None:
    copy_record(note.state, table.state)


STEPS = Steps(
    start=start,
    to_move=to_move,
    decision=decision,
    forced=forced,
    show=show,
    observe=observe,
    legal_count=legal_count,
    legal_action=legal_action,
    list_actions=one_by_one(legal_action),
    check=check,
    apply=apply,
    result=result,
    note=Note,
    write_note=write_note,
)
