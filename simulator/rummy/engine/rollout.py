"""Plays 500 Rummy on from one seat's view: for the value of a choice, and for what comes of it."""

import math
from typing import Final

from simulator.core.contract.rollouts import (
    BAD,
    GOOD,
    LOSS,
    OWN_METRICS,
    PLACE,
    SEARCH_GOAL,
    STANDING_METRICS,
    WIN,
    BaseScratch,
    Consequence,
    Consequences,
    RolloutKit,
    RolloutMetric,
    cut_short,
    read_notes,
    restart_private,
    seat_from,
    standing_value,
)
from simulator.core.contract.steps import action_chooser
from simulator.core.engine.base_table import NO_ACTION, NOBODY, player_at
from simulator.core.engine.base_view import Notes
from simulator.core.engine.random_streams import DEAL, TABLE_CHANCE, scramble, start_stream
from simulator.core.jit import Record, copy_record, each, kernel
from simulator.core.rules.schema import RuleSet
from simulator.rummy.engine.dealing import DEALING, Dealing, Hidden
from simulator.rummy.engine.hidden_cards import imagine_state
from simulator.rummy.engine.records import Table
from simulator.rummy.engine.scoring import (
    best_total,
    end_game,
    has_another_hand,
    ranking_total,
    sides,
)
from simulator.rummy.engine.seen_cards import forget_all, set_recall
from simulator.rummy.engine.steps import STEPS, apply, check, play_hand, play_out, write_standing
from simulator.rummy.engine.turns import open_calls
from simulator.rummy.model.cards import JOKERS, PACK, Bunch
from simulator.rummy.model.meld_records import bunch_worth
from simulator.rummy.model.presets import natural_values
from simulator.rummy.model.state import CALL, DRAW, HAND_OVER, Board, State, side_of
from simulator.rummy.view.table_queries import View

LEAD: Final = OWN_METRICS
_SCORE: Final = OWN_METRICS + 1
_OUTLOOK: Final = OWN_METRICS + 2

_SHARE_SCORED = 0.5
"""About how much of the pack's worth all sides together score in a hand."""

_next_action = action_chooser(STEPS)


class Scratch(Table, BaseScratch):
    start: State  # the imagined position
    start_board: Board
    notes: Notes
    unseen: Bunch
    dealing: Dealing


@kernel
def imagine(scratch: Scratch, view: View, hidden: Hidden, key: int) -> None:
    run, start, board = scratch.run, scratch.start, scratch.start_board
    run.key = key
    seat_from(run, view.seat)
    read_notes(scratch.notes, view)
    copy_record(board, view._board)
    board.rules.keeps_evidence = scratch.seat_view._board.rules.keeps_evidence
    for seat in range(run.players):
        set_recall(start, seat, player_at(run, seat).recall)
    forget_all(start, key, board.hand_number, run.players)
    start_stream(start.shuffler, key, DEAL, board.hand_number)
    start_stream(start.chance, key, TABLE_CHANCE, board.hand_number)
    imagine_state(start, view, hidden, start.shuffler, scratch.unseen)
    # What the forgetful have forgotten so far is not on view, so they start with all of it.
    for observer in each(start.forgetful):
        for holder in range(run.players):
            copy_record(start.memories[observer].known[holder], start.seen[holder])
    if board.phase == CALL:  # Nobody knows what the others say, so they are all still to be asked.
        open_calls(start, board)
        start.unasked &= ~(1 << view.seat)


@kernel
def restart(scratch: Scratch) -> None:
    copy_record(scratch.state, scratch.start)
    copy_record(scratch.seat_view._board, scratch.start_board)
    restart_private(scratch.seat_view, scratch.run.key, scratch.start_board.asked, scratch.notes)


@kernel
def usual_action(scratch: Scratch) -> int:
    restart(scratch)
    return _next_action(scratch)


@kernel
def play_on(scratch: Scratch, action: int) -> float:
    """Places and wins need the rest of the game, and all else only the rest of the hand."""
    restart(scratch)
    state, board, seat = scratch.state, scratch.seat_view._board, scratch.start_board.asked
    metric = scratch.metric
    apply(scratch, check(scratch, action))
    if scratch.horizon:
        play_hand(scratch, seat, scratch.start_board.turns + scratch.horizon * board.rules.players)
        if board.phase == DRAW:
            scratch.signature = _signature(scratch)
            return cut_short(scratch)
    play_out(scratch, metric in (WIN, LOSS, PLACE))
    scratch.unfinished, scratch.was_cut, scratch.signature = False, False, _signature(scratch)
    if metric == SEARCH_GOAL:
        return prospects_of(board, seat)[0]
    if metric in (_SCORE, LEAD):
        return state.scores[seat] if metric == _SCORE else _lead(state, board, seat)
    if metric == _OUTLOOK and has_another_hand(board):
        return prospects_of(board, seat)[1]
    if metric == _OUTLOOK:
        end_game(state.counts, board)
    scratch.unfinished = not state.counts.finished
    write_standing(scratch.standing, scratch, seat)
    return standing_value(scratch.standing, metric)


@kernel
def _signature(scratch: Scratch) -> int:
    """Of the deal, unless the hand ended before anyone else could play."""
    start, board, now = scratch.start, scratch.start_board, scratch.seat_view._board
    is_at_once = now.turn == board.asked and now.turns <= board.turns + 1
    if is_at_once or now.hand_number != board.hand_number:
        return scratch.run.key
    signature = 0
    for index in range(board.stock_size):
        signature = scramble(signature ^ int(start.stock[index]))
    for seat in range(board.rules.players):
        signature = scramble(signature ^ start.hands[seat].once)
    return signature


@kernel
def _lead(state: State, board: Board, seat: int) -> float:
    """The seat's score in this hand, less the mean of the other sides'."""
    others = -state.scores[seat]
    for side in range(sides(board)):
        others += state.scores[side]
    return state.scores[seat] - others / (sides(board) - 1)


@kernel
def prospects_of(board: Board, seat: int) -> tuple[float, float]:
    """Guesses at the share of other sides that the seat will beat, and at its chance of winning."""
    luck, edge, odds_against = luck_left(board), 0.0, 0.0
    for side in range(sides(board)):
        if side != side_of(board.rules, seat):
            lead = lead_in_game(board, seat, side)
            reach = math.sqrt(lead * lead + luck + 1)
            edge += lead / reach
            odds_against += (reach - lead) / (reach + lead)
    return (1 + edge / (sides(board) - 1)) / 2, 1 / (1 + odds_against)


@kernel
def lead_in_game(board: Board, seat: int, side: int) -> int:
    """A side that has won by going out is a whole target ahead, whatever the totals."""
    lead = board.seats[seat].total - board.seats[side].total
    ranked = ranking_total(board, seat) - ranking_total(board, side)
    return lead if ranked == lead else board.rules.target * (1 if ranked > 0 else -1)


@kernel
def luck_left(board: Board) -> float:
    """Roughly the variance that the hands still to come will add to a lead."""
    if not has_another_hand(board):
        return 0.0
    rules, a_hand = board.rules, usual_hand_score(board)
    to_target = max((rules.target - best_total(board)) / a_hand, 0) + 1 / 2
    return (rules.hands - board.hand_number - 1 if rules.hands else to_target) * a_hand * a_hand


@kernel
def usual_hand_score(board: Board) -> float:
    """Roughly what one side scores in a hand."""
    return max(_SHARE_SCORED * bunch_worth(board.tableau.rules, board.rules.pack) / sides(board), 1)


def _swing(rules: RuleSet) -> float:
    """Four of the dearest cards, melded or else caught in hand."""
    natural = natural_values(rules)
    values = [natural[card] for card in each(PACK | (JOKERS if rules["jokers"] else 0))]
    values += [rules["wild_value"]] if rules["wild_rank"] != "none" else []
    return 2 * 4 * float(max(values))


ROLLOUTS = RolloutKit(
    scratch=Scratch,
    dealing=DEALING,
    imagine=imagine,
    restart=restart,
    usual_action=usual_action,
    play_on=play_on,
    spread=0.1,
    metrics={
        "mean_lead": RolloutMetric(LEAD, "Points over the others in this hand"),
        "mean_score": RolloutMetric(_SCORE, "Points in this hand"),
        **STANDING_METRICS,
        "outlook": RolloutMetric(
            _OUTLOOK, "Chance of winning, roughly", is_rate=True, once_over=WIN
        ),
    },
    advice_games=lambda metric: 15_000 if metric in STANDING_METRICS else 100_000,
    chance="outlook",
    swing=_swing,
    stake=1 / 16,
)


class Aftermath(Record):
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
def follow(scratch: Scratch, action: int, aftermath: Aftermath) -> None:
    restart(scratch)
    board, seat = scratch.seat_view._board, scratch.start_board.asked
    action = check(scratch, action)
    while action != NO_ACTION:
        may_take, pile = board.phase in (DRAW, CALL), board.pile.length
        apply(scratch, action)
        if may_take and board.phase != DRAW and board.pile.length < pile:
            _note_take(aftermath, _is_ours(board, seat, board.turn), pile - board.pile.length)
        _note_melds(aftermath, board, scratch.start_board)
        aftermath.turns += board.phase == DRAW and board.asked == seat
        action = _next_action(scratch) if board.phase < HAND_OVER else NO_ACTION
    _note_ending(aftermath, scratch, seat)


@kernel
def _is_ours(board: Board, seat: int, other: int) -> bool:
    return side_of(board.rules, other) == side_of(board.rules, seat)


@kernel
def _note_take(aftermath: Aftermath, is_ours: bool, cards: int) -> None:
    if is_ours:
        aftermath.taken += cards
    else:
        aftermath.they_took += cards
        aftermath.they_take_next |= aftermath.turns == 0


@kernel
def _note_melds(aftermath: Aftermath, board: Board, start: Board) -> None:
    aftermath.melded = aftermath.they_melded = 0
    for other in range(board.rules.players):
        points = board.seats[other].played - start.seats[other].played
        if _is_ours(board, start.asked, other):
            aftermath.melded += points
        else:
            aftermath.they_melded += points
    if aftermath.turns == 0:
        aftermath.they_meld_next = aftermath.they_melded
    if aftermath.turns <= 1:
        aftermath.melds_soon = aftermath.melded


@kernel
def _note_ending(aftermath: Aftermath, scratch: Scratch, seat: int) -> None:
    state, board = scratch.state, scratch.seat_view._board
    for other in range(board.rules.players):
        left = bunch_worth(board.tableau.rules, state.hands[other])
        if _is_ours(board, seat, other):
            aftermath.caught_with += left
        else:
            aftermath.they_are_caught_with += left
    if board.out != NOBODY:
        aftermath.goes_out = _is_ours(board, seat, board.out)
        aftermath.they_go_out = not aftermath.goes_out
    if not has_another_hand(board):
        end_game(state.counts, board)
        write_standing(scratch.standing, scratch, seat)
        aftermath.wins_game = scratch.standing.won != 0
        aftermath.loses_game = state.counts.finished and not aftermath.wins_game


CONSEQUENCES = Consequences(Aftermath, _MEANINGS, follow)
