"""Palace, one step at a time (see `Steps`), and the same loop tuned for many games."""

from simulator.core.contract.steps import BaseNote, Steps, one_by_one
from simulator.core.engine.base_table import (
    NO_ACTION,
    NOBODY,
    BaseGameRow,
    BaseTable,
    Standing,
    ask_seat,
    begin_game,
    player_at,
    refuse,
)
from simulator.core.engine.base_view import keep_own_private, reset_private
from simulator.core.engine.policy_calls import tell
from simulator.core.engine.random_streams import DEAL, Stream, start_stream
from simulator.core.jit import Int8, Int32, copy_record, kernel, rarely, usually
from simulator.palace.engine.deal import choose_swap, deal
from simulator.palace.engine.evidence import keep_own_claim, note_action, note_deal, note_start
from simulator.palace.engine.legal import accepted_action, forced_action, is_legal_play
from simulator.palace.engine.moves import apply_action, apply_play
from simulator.palace.engine.pile import reset_memory
from simulator.palace.engine.views import (
    fill_view,
    show_question,
    show_seat,
    show_seats,
    show_to_onlooker,
)
from simulator.palace.model.cards import ONE_OF_EACH, Cards, just, lowest
from simulator.palace.model.rule_schema import Rules
from simulator.palace.model.state import OVER, PLAY, SWAP, State, decision_of
from simulator.palace.view.legal_actions import legal_action, legal_count
from simulator.palace.view.table_queries import View


class Table(BaseTable):
    rules: Rules
    state: State
    seat_view: View
    shuffler: Stream


class Note(BaseNote):
    state: State


class GameRow(BaseGameRow):
    comeback: Int8
    moves: Int32
    pickups: Int32
    decisions: Int32


@kernel
def start(table: Table, number: int) -> None:
    run = table.run
    begin_game(run, number)
    reset_private(table.seat_view, run.key)
    for seat in range(run.players):
        reset_memory(table.state.memories, run.key, seat, player_at(run, seat).recall, run.players)
    start_stream(table.shuffler, run.key, DEAL, 0)
    deal(table.state, table.rules, table.shuffler)
    if rarely(table.rules.keeps_evidence):
        note_deal(table.seat_view, table.state, table.rules)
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
    keep_own_claim(view._opening, seat)


@kernel
def check(table: Table, answer: int) -> int:
    return accepted_action(table.state, table.rules, answer)


@kernel
def apply(table: Table, action: int) -> None:
    if forced(table) == NO_ACTION:
        show(table)
        table.state.decisions += has_a_choice(table.seat_view, table.state)
    if table.state.phase == SWAP:
        _swap(table, action)
    else:
        _witness(table, action)
        apply_action(table.state, table.rules, action)


@kernel
def _swap(table: Table, face_up: Cards) -> None:
    choose_swap(table.state, table.rules, face_up)
    if rarely(table.rules.keeps_evidence) and table.state.phase != SWAP:
        note_start(table.seat_view, table.state, table.rules)


@kernel(inline=True)
def _witness(table: Table, action: int) -> None:
    if rarely(table.rules.keeps_evidence):
        note_action(table.seat_view, table.state, table.rules, action)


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


@kernel
def play_batch(table: Table, games: list[GameRow], seats: list[list[Standing]]) -> int:
    for index in range(len(games)):
        if table.run.stopping:
            return index
        start(table, table.run.first_game + index)
        finish_swaps(table)
        while table.state.phase != OVER:
            take_step(table)
        result(table, games[index], seats[index])
    return len(games)


@kernel
def finish_swaps(table: Table) -> None:
    """Ask for any swaps that are still due, and leave the view ready for `take_step`."""
    state, rules, view = table.state, table.rules, table.seat_view
    show_seats(view, state, rules)
    if state.phase == SWAP:
        while state.phase == SWAP:
            _swap(table, _accepted(table, _answer(table)))
        show_seats(view, state, rules)


@kernel(inline=True)
def take_step(table: Table) -> None:
    """One action after the swap. The view's seats must be up to date, and are left so."""
    seat = table.state.asked
    _act(table)
    show_seat(table.seat_view, table.state, seat)  # An action changes no other seat.


@kernel(inline=True)
def _act(table: Table) -> None:
    state, rules = table.state, table.rules
    if state.playable and usually(state.phase == PLAY):
        # Most steps come here, so they get a path without the other phases' branches.
        answer = _answer(table)
        if usually(is_legal_play(state, answer)):
            _witness(table, answer)
            apply_play(state, rules, answer)
            return
        action = _accepted(table, answer)
    else:
        action = forced_action(state, rules)
        if action == NO_ACTION:
            action = _accepted(table, _answer(table))
    _witness(table, action)
    apply_action(state, rules, action)


@kernel(inline=True)
def _answer(table: Table) -> int:
    state, view = table.state, table.seat_view
    show_question(view, state, table.rules)
    state.decisions += has_a_choice(view, state)
    return ask_seat(table.run, state.asked, decision(table), view)


@kernel(inline=True)
def _accepted(table: Table, answer: int) -> int:
    action = accepted_action(table.state, table.rules, answer)
    if rarely(action == NO_ACTION):
        refuse(table.run, answer)
    return action
