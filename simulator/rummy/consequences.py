"""What may come of a choice in a hand of 500 Rummy, in a player's words. "You" are a side."""

from simulator.core.contract.rollouts import BAD, GOOD, Consequence, Consequences
from simulator.core.contract.steps import action_chooser
from simulator.core.engine.base_table import NO_ACTION, NOBODY
from simulator.core.jit.kernel import kernel
from simulator.core.jit.records import Record
from simulator.rummy.engine.rollout import Scratch, restart
from simulator.rummy.engine.scoring import end_game, has_another_hand
from simulator.rummy.engine.steps import STEPS, apply, check, write_standing
from simulator.rummy.model.meld_records import bunch_worth
from simulator.rummy.model.state import CALL, DRAW, HAND_OVER, Board, side_of

_next_action = action_chooser(STEPS)


class Sequel(Record):
    turns: int  # how often the turn has come back to the seat

    they_take_next: bool
    they_meld_next: int
    melds_soon: int
    taken: int
    they_took: int
    melded: int
    they_melded: int
    caught_with: int
    they_are_caught_with: int
    goes_out: bool
    they_go_out: bool
    wins_game: bool
    loses_game: bool


_MEANINGS = {
    "they_take_next": Consequence("{they} take from the pile this round {often}", BAD, 0.1),
    "they_meld_next": Consequence("{they} meld {amount} points before your next turn", BAD, 5),
    "melds_soon": Consequence("you meld {amount} points in this turn and the next", GOOD, 6),
    "taken": Consequence("you take {amount} cards from the pile in this hand", GOOD, 2),
    "they_took": Consequence("{they} take {amount} cards from the pile in this hand", BAD, 2),
    "melded": Consequence("you go on to meld {amount} points in this hand", GOOD, 7),
    "they_melded": Consequence("{they} go on to meld {amount} points in this hand", BAD, 7),
    "caught_with": Consequence("you are caught with {amount} points", BAD, 5),
    "they_are_caught_with": Consequence("{they} are caught with {amount} points", GOOD, 5),
    "goes_out": Consequence("you go out {often}", GOOD, 0.1),
    "they_go_out": Consequence("{they} go out {often}", BAD, 0.12),
    "wins_game": Consequence("you win the game with this hand {often}", GOOD, 0.2),
    "loses_game": Consequence("you lose the game with this hand {often}", BAD, 0.2),
}


@kernel
def follow(scratch: Scratch, action: int, sequel: Sequel) -> None:
    restart(scratch)
    board, seat = scratch.seat_view._board, scratch.start_board.asked
    action = check(scratch, action)
    while action != NO_ACTION:
        may_take, pile = board.phase in (DRAW, CALL), board.pile.length
        apply(scratch, action)
        if may_take and board.phase != DRAW and board.pile.length < pile:
            _note_take(sequel, _is_ours(board, seat, board.turn), pile - board.pile.length)
        _note_melds(sequel, board, scratch.start_board)
        sequel.turns += board.phase == DRAW and board.asked == seat
        action = _next_action(scratch) if board.phase < HAND_OVER else NO_ACTION
    _note_ending(sequel, scratch, seat)


@kernel
def _is_ours(board: Board, seat: int, other: int) -> bool:
    return side_of(board.rules, other) == side_of(board.rules, seat)


@kernel
def _note_take(sequel: Sequel, is_ours: bool, cards: int) -> None:
    if is_ours:
        sequel.taken += cards
    else:
        sequel.they_took += cards
        sequel.they_take_next |= sequel.turns == 0


@kernel
def _note_melds(sequel: Sequel, board: Board, start: Board) -> None:
    sequel.melded = sequel.they_melded = 0
    for other in range(board.rules.players):
        points = board.seats[other].played - start.seats[other].played
        if _is_ours(board, start.asked, other):
            sequel.melded += points
        else:
            sequel.they_melded += points
    if sequel.turns == 0:
        sequel.they_meld_next = sequel.they_melded
    if sequel.turns <= 1:
        sequel.melds_soon = sequel.melded


@kernel
def _note_ending(sequel: Sequel, scratch: Scratch, seat: int) -> None:
    state, board = scratch.state, scratch.seat_view._board
    for other in range(board.rules.players):
        left = bunch_worth(board.tableau.rules, state.hands[other])
        if _is_ours(board, seat, other):
            sequel.caught_with += left
        else:
            sequel.they_are_caught_with += left
    if board.out != NOBODY:
        sequel.goes_out = _is_ours(board, seat, board.out)
        sequel.they_go_out = not sequel.goes_out
    if not has_another_hand(board):
        end_game(state.counts, board)
        write_standing(scratch.standing, scratch, seat)
        sequel.wins_game = scratch.standing.won != 0
        sequel.loses_game = state.counts.finished and not sequel.wins_game


CONSEQUENCES = Consequences(Sequel, _MEANINGS, follow)
