"""What may come of a choice in Palace, in a player's words."""

from typing import Final

from simulator.core.contract.rollouts import BAD, GOOD, Consequence, Consequences
from simulator.core.contract.steps import action_chooser
from simulator.core.engine.base_table import NO_ACTION
from simulator.core.jit.kernel import kernel
from simulator.core.jit.records import Record
from simulator.palace.engine.rollout import Scratch, restart
from simulator.palace.engine.steps import STEPS, apply
from simulator.palace.model.cards import size
from simulator.palace.model.state import OVER, PLAY

_SOON: Final = 3  # turns

_next_action = action_chooser(STEPS)


class Sequel(Record):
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
def follow(scratch: Scratch, action: int, sequel: Sequel) -> None:
    restart(scratch)
    state, seat = scratch.state, scratch.start.asked
    while action != NO_ACTION:
        actor, pickups = state.asked, state.pickups
        held, face_up = state.seats[actor].hand_size, state.seats[actor].face_up
        sequel.is_waiting |= state.phase == PLAY and actor != seat
        apply(scratch, action)
        if state.pickups > pickups:
            _note_pick_up(sequel, actor == seat, state.seats[actor].hand_size - held)
            sequel.stuck_on_face_up |= actor == seat and held == 0 and face_up != 0
        if state.seats[actor].place:
            _note_going_out(sequel, actor == seat)
        if sequel.is_waiting and state.phase == PLAY and state.asked == seat:
            sequel.turns, sequel.is_waiting = sequel.turns + 1, False
        _note_holding(sequel, scratch, seat)
        goes_on = state.phase != OVER and state.seats[seat].place == 0
        action = _next_action(scratch) if goes_on else NO_ACTION


@kernel
def _note_pick_up(sequel: Sequel, is_own: bool, cards: int) -> None:
    if is_own:
        sequel.picked_up += cards
        sequel.picks_up_next |= sequel.turns <= 1
    else:
        sequel.they_picked_up += cards
        sequel.they_pick_up_next |= sequel.turns == 0


@kernel
def _note_going_out(sequel: Sequel, is_own: bool) -> None:
    if is_own:
        sequel.out_at_once = sequel.turns == 0 and not sequel.is_waiting
        sequel.out_soon = sequel.turns <= _SOON
    else:
        sequel.they_go_out_next |= sequel.turns == 0
        sequel.they_go_out_soon |= sequel.turns < _SOON


@kernel
def _note_holding(sequel: Sequel, scratch: Scratch, seat: int) -> None:
    """Each is noted after every step, until the turn that it is about begins."""
    own = scratch.state.seats[seat]
    if sequel.turns == 0:
        sequel.wilds_kept = size((own.hand if own.hand else own.face_up) & scratch.seat_view.wilds)
    if sequel.turns < _SOON:
        sequel.hand_soon = own.hand_size


CONSEQUENCES = Consequences(Sequel, _MEANINGS, follow)
