"""Plays Palace on from one seat's view, on the real engine."""

from simulator.core.contract.rollouts import (
    PLACE,
    SEARCH_GOAL,
    STANDING_METRICS,
    BaseScratch,
    RolloutKit,
    read_notes,
    restart_private,
    seat_from,
    standing_value,
)
from simulator.core.contract.steps import action_chooser
from simulator.core.engine.base_table import player_at
from simulator.core.engine.base_view import Notes
from simulator.core.engine.random_streams import DEAL, start_stream
from simulator.core.jit.kernel import kernel
from simulator.core.jit.primitives import copy_record
from simulator.palace.engine.batch import finish_swaps, take_step
from simulator.palace.engine.deal import choose_swap
from simulator.palace.engine.hidden_cards import imagine_state
from simulator.palace.engine.records import Table
from simulator.palace.engine.seen_cards import reset_memory
from simulator.palace.engine.steps import STEPS, apply, write_standing
from simulator.palace.model.state import OVER, SWAP, State
from simulator.palace.view.record import View

_next_action = action_chooser(STEPS)


class Scratch(Table, BaseScratch):
    start: State  # the imagined position
    notes: Notes


@kernel
def imagine(scratch: Scratch, view: View, key: int) -> None:
    run, start = scratch.run, scratch.start
    run.key = key
    seat_from(run, view.seat)
    read_notes(scratch.notes, view)
    start_stream(scratch.shuffler, key, DEAL, 0)
    imagine_state(start, view, scratch.shuffler)
    for seat in range(run.players):
        reset_memory(start.memories, key, seat, player_at(run, seat).recall, run.players)
    if start.memories.forgetful:
        _share_knowledge(start, run.players)
    if start.phase == SWAP:
        _make_earlier_swaps(scratch)


@kernel
def _share_knowledge(state: State, players: int) -> None:
    """What the forgetful have forgotten so far is not on view, so they start with all of it."""
    for observer in range(players):
        for holder in range(players):
            state.memories.known[observer][holder] = state.seats[holder].seen


@kernel
def _make_earlier_swaps(scratch: Scratch) -> None:
    """The seats before this one have chosen already, in secret."""
    restart(scratch)
    scratch.state.asked = 0
    while scratch.state.asked < scratch.start.asked:
        choose_swap(scratch.state, scratch.rules, _next_action(scratch))
    copy_record(scratch.start, scratch.state)


@kernel
def restart(scratch: Scratch) -> None:
    copy_record(scratch.state, scratch.start)
    restart_private(scratch.seat_view, scratch.run.key, scratch.start.asked, scratch.notes)


@kernel
def usual_action(scratch: Scratch) -> int:
    restart(scratch)
    return _next_action(scratch)


@kernel
def play_on(scratch: Scratch, action: int) -> float:
    """The search's goal is the share of the others that the seat finishes ahead of."""
    restart(scratch)
    state, seat, players = scratch.state, scratch.start.asked, scratch.rules.players
    apply(scratch, action)
    finish_swaps(scratch)
    while state.phase != OVER and state.seats[seat].place == 0:
        take_step(scratch)
    scratch.unfinished = state.seats[seat].place == 0 and state.players_left > 1
    write_standing(scratch.standing, scratch, seat)
    if scratch.metric == SEARCH_GOAL:
        return (players - standing_value(scratch.standing, PLACE)) / (players - 1)
    return standing_value(scratch.standing, scratch.metric)


ROLLOUTS = RolloutKit(
    Scratch,
    imagine,
    usual_action,
    play_on,
    spread=0.5,
    metrics=STANDING_METRICS,
    advice_games=lambda _: 300_000,
)
