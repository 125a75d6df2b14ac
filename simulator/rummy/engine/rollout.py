"""Plays 500 Rummy on from one seat's view, on the real engine."""

import math
from typing import Final

from simulator.core.contract.rollouts import (
    LOSS,
    OWN_METRICS,
    PLACE,
    SEARCH_GOAL,
    STANDING_METRICS,
    WIN,
    BaseScratch,
    RolloutKit,
    RolloutMetric,
    read_notes,
    restart_private,
    seat_from,
    standing_value,
)
from simulator.core.contract.steps import action_chooser
from simulator.core.engine.base_table import player_at
from simulator.core.engine.base_view import Notes
from simulator.core.engine.random_streams import DEAL, TABLE_CHANCE, start_stream
from simulator.core.jit.kernel import kernel
from simulator.core.jit.primitives import copy_record, each
from simulator.core.rules.keys import RuleSet
from simulator.rummy.engine.batch import play_out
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
from simulator.rummy.engine.steps import STEPS, apply, check, write_standing
from simulator.rummy.engine.turns import open_calls
from simulator.rummy.model.cards import JOKERS, PACK, Bunch
from simulator.rummy.model.meld_records import bunch_worth
from simulator.rummy.model.rule_tables import natural_values
from simulator.rummy.model.state import CALL, Board, State, side_of
from simulator.rummy.view.record import View

_LEAD: Final = OWN_METRICS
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


@kernel
def imagine(scratch: Scratch, view: View, key: int) -> None:
    run, start, board = scratch.run, scratch.start, scratch.start_board
    run.key = key
    seat_from(run, view.seat)
    read_notes(scratch.notes, view)
    copy_record(board, view._board)
    for seat in range(run.players):
        set_recall(start, seat, player_at(run, seat).recall)
    forget_all(start, key, board.hand_number, run.players)
    start_stream(start.shuffler, key, DEAL, board.hand_number)
    start_stream(start.chance, key, TABLE_CHANCE, board.hand_number)
    imagine_state(start, view, start.shuffler, scratch.unseen)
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
    play_out(scratch, metric in (WIN, LOSS, PLACE))
    scratch.unfinished = False
    if metric == SEARCH_GOAL:
        return prospects_of(board, seat)[0]
    if metric in (_SCORE, _LEAD):
        return state.scores[seat] if metric == _SCORE else _lead(state, board, seat)
    if metric == _OUTLOOK and has_another_hand(board):
        return prospects_of(board, seat)[1]
    if metric == _OUTLOOK:
        end_game(state.counts, board)
    scratch.unfinished = not state.counts.finished
    write_standing(scratch.standing, scratch, seat)
    return standing_value(scratch.standing, metric)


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
    values += [rules["wild_value"]] * (rules["wild_rank"] != "none")
    return 2 * 4 * float(max(values))


ROLLOUTS = RolloutKit(
    scratch=Scratch,
    imagine=imagine,
    usual_action=usual_action,
    play_on=play_on,
    spread=0.1,
    metrics={
        "mean_lead": RolloutMetric(_LEAD, "Points over the others in this hand"),
        "mean_score": RolloutMetric(_SCORE, "Points in this hand"),
        **STANDING_METRICS,
        "outlook": RolloutMetric(_OUTLOOK, "Chance of winning, roughly", is_rate=True),
    },
    advice_games=lambda metric: 15_000 if metric in STANDING_METRICS else 100_000,
    chance="outlook",
    swing=_swing,
)
