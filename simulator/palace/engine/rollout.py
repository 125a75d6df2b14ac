"""Plays Palace on from one seat's view: for the value of a choice, and for what comes of it."""

from typing import Final

from simulator.core.contract.rollouts import (
    BAD,
    GOOD,
    PLACE,
    SEARCH_GOAL,
    STANDING_METRICS,
    BaseScratch,
    Consequence,
    Consequences,
    RolloutKit,
    cut_short,
    read_notes,
    restart_private,
    seat_from,
    standing_value,
)
from simulator.core.contract.steps import action_chooser
from simulator.core.engine.base_table import NO_ACTION, player_at
from simulator.core.engine.base_view import Notes
from simulator.core.engine.random_streams import DEAL, scramble, start_stream
from simulator.core.jit import Record, copy_record, kernel, rarely
from simulator.palace.engine.deal import choose_swap
from simulator.palace.engine.dealing import DEALING, Dealing, Hidden
from simulator.palace.engine.hidden_cards import imagine_state
from simulator.palace.engine.pile import reset_memory
from simulator.palace.engine.steps import (
    STEPS,
    Table,
    apply,
    finish_swaps,
    take_step,
    write_standing,
)
from simulator.palace.model.cards import size
from simulator.palace.model.state import OVER, PLAY, SWAP, State
from simulator.palace.view.table_queries import Evidence, View

_next_action = action_chooser(STEPS)
_SOON: Final = 3  # turns


class Scratch(Table, BaseScratch):
    start: State  # the imagined position
    evidence: Evidence
    notes: Notes
    dealing: Dealing


@kernel
def imagine(scratch: Scratch, view: View, hidden: Hidden, key: int) -> None:
    run, start = scratch.run, scratch.start
    run.key = key
    seat_from(run, view.seat)
    read_notes(scratch.notes, view)
    start_stream(scratch.shuffler, key, DEAL, 0)
    imagine_state(start, view, hidden, scratch.shuffler)
    copy_record(scratch.evidence, view._evidence)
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
    copy_record(scratch.seat_view._evidence, scratch.evidence)
    scratch.seat_view._opening.accounts = 0  # No policy reads them but one that deals.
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
    turns, scratch.was_cut = 0, False
    while state.phase != OVER and state.seats[seat].place == 0:
        # Face-up cards show their worth only once the stock is gone.
        is_idle = scratch.start.phase == SWAP and state.stock_size > 0
        if state.asked == seat and state.phase == PLAY and state.playable and not is_idle:
            turns += 1
            if rarely(turns == scratch.horizon):
                scratch.signature = _signature(state) ^ state.seats[seat].hand
                return cut_short(scratch)
        take_step(scratch)
    scratch.unfinished = state.seats[seat].place == 0 and state.players_left > 1
    scratch.signature = _signature(state) if state.decisions > 1 else scratch.run.key
    write_standing(scratch.standing, scratch, seat)
    if scratch.metric == SEARCH_GOAL:
        return (players - standing_value(scratch.standing, PLACE)) / (players - 1)
    return standing_value(scratch.standing, scratch.metric)


@kernel
def _signature(state: State) -> int:
    """Of the moves that were made."""
    return scramble(scramble(scramble(state.pile) ^ state.burnt) ^ state.moves) ^ state.pickups


ROLLOUTS = RolloutKit(
    Scratch,
    DEALING,
    imagine,
    restart,
    usual_action,
    play_on,
    spread=0.5,
    metrics=STANDING_METRICS,
    advice_games=lambda _: 300_000,
)


class Aftermath(Record):
    turns: int  # how often the turn has come back to the seat
    is_waiting: bool  # another seat has had a turn since

    out_at_once: bool
    out_soon: bool
    they_go_out_next: bool
    they_go_out_soon: bool
    they_pick_up_next: bool
    picks_up_next: bool
    stuck_on_face_up: bool
    picked_up: int
    they_picked_up: int
    wilds_kept: int
    hand_soon: int


_MEANINGS = {
    "out_at_once": Consequence("you go out at once {often}", GOOD, 0.03),
    "out_soon": Consequence("you are out within three turns {often}", GOOD, 0.08),
    "they_go_out_next": Consequence("{they} go out before your next turn {often}", BAD, 0.04),
    "they_go_out_soon": Consequence("{they} are out within three turns {often}", BAD, 0.08),
    "they_pick_up_next": Consequence("{they} pick up before your next turn {often}", GOOD, 0.1),
    "picks_up_next": Consequence("you pick up by your next turn {often}", BAD, 0.1),
    "stuck_on_face_up": Consequence("your face-up cards force a pick-up {often}", BAD, 0.08),
    "picked_up": Consequence("you pick up {amount} cards in the rest of the game", BAD, 3),
    "they_picked_up": Consequence("{they} pick up {amount} cards in the rest of the game", GOOD, 3),
    "wilds_kept": Consequence("you have {amount} wild cards for your next turn", GOOD, 0.4),
    "hand_soon": Consequence("you hold {amount} cards three turns from now", BAD, 1),
}


@kernel
def follow(scratch: Scratch, action: int, aftermath: Aftermath) -> None:
    restart(scratch)
    state, seat = scratch.state, scratch.start.asked
    while action != NO_ACTION:
        actor, pickups = state.asked, state.pickups
        held, face_up = state.seats[actor].hand_size, state.seats[actor].face_up
        aftermath.is_waiting |= state.phase == PLAY and actor != seat
        apply(scratch, action)
        if state.pickups > pickups:
            _note_pick_up(aftermath, actor == seat, state.seats[actor].hand_size - held)
            aftermath.stuck_on_face_up |= actor == seat and held == 0 and face_up != 0
        if state.seats[actor].place:
            _note_going_out(aftermath, actor == seat)
        if aftermath.is_waiting and state.phase == PLAY and state.asked == seat:
            aftermath.turns, aftermath.is_waiting = aftermath.turns + 1, False
        _note_holding(aftermath, scratch, seat)
        goes_on = state.phase != OVER and state.seats[seat].place == 0
        action = _next_action(scratch) if goes_on else NO_ACTION


@kernel
def _note_pick_up(aftermath: Aftermath, is_own: bool, cards: int) -> None:
    if is_own:
        aftermath.picked_up += cards
        aftermath.picks_up_next |= aftermath.turns <= 1
    else:
        aftermath.they_picked_up += cards
        aftermath.they_pick_up_next |= aftermath.turns == 0


@kernel
def _note_going_out(aftermath: Aftermath, is_own: bool) -> None:
    if is_own:
        aftermath.out_at_once = aftermath.turns == 0 and not aftermath.is_waiting
        aftermath.out_soon = aftermath.turns <= _SOON
    else:
        aftermath.they_go_out_next |= aftermath.turns == 0
        aftermath.they_go_out_soon |= aftermath.turns < _SOON


@kernel
def _note_holding(aftermath: Aftermath, scratch: Scratch, seat: int) -> None:
    """Each is noted after every step, until the turn that it is about begins."""
    own = scratch.state.seats[seat]
    if aftermath.turns == 0:
        aftermath.wilds_kept = size(
            (own.hand if own.hand else own.face_up) & scratch.seat_view.wilds
        )
    if aftermath.turns < _SOON:
        aftermath.hand_soon = own.hand_size


CONSEQUENCES = Consequences(Aftermath, _MEANINGS, follow)
