"""Who acts next: passing the turn, and going out."""

from simulator.core.engine.base_table import NOBODY
from simulator.core.jit import highest_bit, kernel, lowest_bit, rarely, usually
from simulator.palace.engine.legal import playable_cards
from simulator.palace.engine.pile import take_face_up
from simulator.palace.model.rule_schema import Rules
from simulator.palace.model.state import OVER, PLAY, State, cards_held, is_out


@kernel(inline=True)
def begin_turn(state: State, rules: Rules) -> None:
    state.asked = state.turn
    state.playable = playable_cards(state, rules, state.seats[state.turn])
    state.phase = OVER if rarely(state.moves >= rules.max_moves) else PLAY


@kernel
def next_in(state: State, rules: Rules, seat: int, direction: int) -> int:
    """The nearest seat in that direction that is still in."""
    if rules.players == 2:  # Both are in until the game is over.
        return seat ^ 1
    still_in = (1 << rules.players) - 1 & ~state.gone
    if usually(direction > 0):
        return lowest_bit(still_in & -2 << seat or still_in)
    return highest_bit(still_in & (1 << seat) - 1 or still_in)


@kernel
def pass_turn(state: State, rules: Rules) -> None:
    seat = next_in(state, rules, state.turn, state.direction)
    if rarely(rules.skip) and rarely(state.skips):
        others = state.players_left - (state.seats[state.turn].place == 0)
        for _ in range(min(state.skips, others)):
            seat = next_in(state, rules, seat, state.direction)
        state.skips = 0
    state.turn = seat


@kernel(inline=True)
def next_turn(state: State, rules: Rules) -> None:
    if usually(not state.plays_again):
        pass_turn(state, rules)
    begin_turn(state, rules)


@kernel
def put_question(state: State, phase: int, seat: int) -> None:
    """Wait for a decision that is not a turn."""
    state.phase, state.asked, state.playable = phase, seat, 0


@kernel(inline=True)
def ends_game(state: State, rules: Rules) -> bool:
    """After the seat whose turn it is has drawn: see to an empty hand, and say if all is over."""
    if state.seats[state.turn].hand:
        return False
    if rarely(not state.reached_table):
        _note_who_trails(state, rules)
    if rarely(rules.face_up_to_hand):
        take_face_up(state)
    if rarely(is_out(state.seats[state.turn])):
        _go_out(state, rules)
        return state.players_left == 1
    return False


@kernel
def _go_out(state: State, rules: Rules) -> None:
    state.seats[state.turn].place = rules.players - state.players_left + 1
    state.players_left -= 1
    state.gone |= 1 << state.turn
    state.plays_again = False
    if state.players_left == 1:
        state.phase = OVER


@kernel(inline=True)
def _note_who_trails(state: State, rules: Rules) -> None:
    """When the first hand is played out, see who holds the most cards, to count comebacks."""
    state.reached_table = True
    most = 0
    for index in range(rules.players):
        held = cards_held(state.seats[index])
        if held >= most:
            state.trailing = index if held > most else NOBODY
            most = held
