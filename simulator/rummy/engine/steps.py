"""500 Rummy, one step at a time (see `Steps`), and the same loop tuned for many games."""

from simulator.core.contract.steps import Steps
from simulator.core.engine.base_table import (
    NO_ACTION,
    NOBODY,
    Standing,
    ask_seat,
    begin_game,
    player_at,
    refuse,
)
from simulator.core.engine.base_view import keep_own_private, reset_private
from simulator.core.engine.policy_calls import tell
from simulator.core.jit import clear_record, copy_record, kernel, rarely
from simulator.rummy.engine import legal, scoring
from simulator.rummy.engine.legal import accepted_action, forced_action
from simulator.rummy.engine.moves import (
    apply_action,
    apply_call,
    apply_discard,
    apply_draw,
    apply_play,
    apply_swap,
)
from simulator.rummy.engine.records import (
    HAND_SCORE_BINS,
    HAND_SCORE_STEP,
    LOWEST_HAND_SCORE,
    TAKE_BINS,
    GameRow,
    Note,
    SeatRow,
    Table,
    fill_view,
    write_note,
)
from simulator.rummy.engine.seen_cards import set_recall
from simulator.rummy.engine.turns import deal, hide_choices
from simulator.rummy.melds.takes import without_taking
from simulator.rummy.model.actions import STOP, discard
from simulator.rummy.model.cards import highest
from simulator.rummy.model.state import (
    CALL,
    CAPPED,
    DISCARD,
    DRAW,
    GAME_OVER,
    HAND_OVER,
    MELD,
    SCORED,
    STOCK_OUT,
    SWAP,
    WENT_OUT,
)
from simulator.rummy.view.legal_actions import legal_action, legal_count, list_actions
from simulator.rummy.view.table_queries import View


@kernel
def start(table: Table, number: int) -> None:
    run, board = table.run, table.seat_view._board
    begin_game(run, number)
    reset_private(table.seat_view, run.key)
    clear_record(table.state.counts)
    board.hand_number = 0
    for seat in range(run.players):
        set_recall(table.state, seat, player_at(run, seat).recall)
        board.seats[seat].total = 0
    deal(table.state, board, run.key)
    tell(run.after_deal, table.seat_view)
    score_if_over(table)


@kernel
def to_move(table: Table) -> int:
    board = table.seat_view._board
    return NOBODY if board.phase == GAME_OVER else board.asked


@kernel
def decision(table: Table) -> int:
    return table.seat_view._board.phase


@kernel
def forced(table: Table) -> int:
    return forced_action(table.seat_view._board)


@kernel
def show(table: Table) -> None:
    fill_view(table.seat_view, table.state)


@kernel
def observe(table: Table, seat: int, view: View) -> None:
    copy_record(view, table.seat_view)
    clear_record(view._trial)
    if seat != to_move(table):
        hide_choices(table.state, view._board, seat)
    fill_view(view, table.state)
    keep_own_private(view)


@kernel
def check(table: Table, answer: int) -> int:
    return accepted_action(table.seat_view._board, answer)


@kernel
def apply(table: Table, action: int) -> None:
    board = table.seat_view._board
    phase = board.phase
    if phase == SCORED:
        next_hand(table)
    else:
        if forced(table) == NO_ACTION:
            count_decision(table)
        apply_action(table.state, board, action)
        if phase in (DRAW, CALL):
            count_take(table)
    score_if_over(table)


@kernel(inline=True)
def count_decision(table: Table) -> None:
    """The play that a take demands is part of the decision to take."""
    table.state.counts.decisions += int(not table.seat_view._board.tableau.must_play)


@kernel(inline=True)
def count_take(table: Table) -> None:
    """Tally the take that has just begun a turn, if one has."""
    board = table.seat_view._board
    taken = board.seats[board.turn].last_take
    if taken and (board.phase == MELD or board.phase == SWAP):
        table.tallies.takes[table.run.entry_at[board.turn]][min(taken, TAKE_BINS) - 1] += 1


@kernel
def score_if_over(table: Table) -> None:
    state, board, counts = table.state, table.seat_view._board, table.state.counts
    if board.phase != HAND_OVER:
        return
    scoring.score_hand(state, board)
    board.phase = SCORED
    counts.turns += board.turns
    counts.endings[board.ending] += 1
    for seat in range(board.rules.players):
        index = max(state.scores[seat] - LOWEST_HAND_SCORE, 0) // HAND_SCORE_STEP
        table.tallies.hand_scores[table.run.entry_at[seat]][min(index, HAND_SCORE_BINS - 1)] += 1
    tell(table.run.after_hand, table.seat_view)


@kernel
def next_hand(table: Table) -> None:
    """After a scored hand: deal another, or end the game."""
    state, board = table.state, table.seat_view._board
    if scoring.has_another_hand(board):
        scoring.note_half_way(state.counts, board)
        board.hand_number += 1
        deal(state, board, table.run.key)
    else:
        scoring.end_game(state.counts, board)


@kernel
def result(table: Table, row: GameRow, seats: list[SeatRow]) -> None:
    counts, board = table.state.counts, table.seat_view._board
    row.finished, row.comeback = counts.finished, counts.came_back
    row.half_way = counts.past_half_way
    row.hands, row.turns, row.decisions = board.hand_number + 1, counts.turns, counts.decisions
    row.went_out, row.stock_outs = counts.endings[WENT_OUT], counts.endings[STOCK_OUT]
    row.capped = counts.endings[CAPPED]
    for seat in range(table.run.players):
        write_standing(seats[seat], table, seat)
        seats[seat].score = board.seats[seat].total


@kernel
def write_standing(row: Standing, table: Table, seat: int) -> None:
    board, finished = table.seat_view._board, table.state.counts.finished
    above, level = scoring.standing(board, seat)
    row.entry, row.place, row.tied = table.run.entry_at[seat], above + 1, level
    row.won = finished and above == 0
    row.lost = finished and above + level == scoring.sides(board)


STEPS = Steps(
    start=start,
    to_move=to_move,
    decision=decision,
    forced=forced,
    show=show,
    observe=observe,
    legal_count=legal_count,
    legal_action=legal_action,
    list_actions=list_actions,
    check=check,
    apply=apply,
    result=result,
    note=Note,
    write_note=write_note,
)


@kernel
def play_batch(table: Table, games: list[GameRow], seats: list[list[SeatRow]]) -> int:
    for index in range(len(games)):
        if table.run.stopping:
            return index
        start(table, table.run.first_game + index)
        play_out(table, True)
        result(table, games[index], seats[index])
    return len(games)


@kernel
def play_out(table: Table, whole_game: bool) -> None:
    """Play from wherever the table stands until the hand is scored, or the game is over."""
    while table.seat_view._board.phase != GAME_OVER:
        play_hand(table, NOBODY, 0)
        score_if_over(table)
        if not whole_game:
            return
        next_hand(table)


@kernel
def play_hand(table: Table, seat: int, turns: int) -> None:
    """Until it is over, or until a seat is about to draw with so many turns played."""
    state, board = table.state, table.seat_view._board
    while board.phase < HAND_OVER:
        if board.phase == DRAW:
            if rarely(board.asked == seat and board.turns >= turns):
                return
            apply_draw(state, board, _draw(table))
            count_take(table)
        while board.phase == MELD:
            apply_play(state, board, _play(table))
        if board.phase == DISCARD:
            apply_discard(state, board, _discard(table))
        while rarely(board.phase == CALL):
            answer = _answer(table, CALL)
            apply_call(state, board, _checked(table, answer, legal.accepted_call(board, answer)))
            count_take(table)
        if rarely(board.phase == SWAP):
            answer = _answer(table, SWAP)
            apply_swap(state, board, _checked(table, answer, legal.accepted_swap(board, answer)))


@kernel(inline=True)
def _draw(table: Table) -> int:
    board = table.seat_view._board
    if legal.has_one_draw(board):
        return without_taking(board)
    answer = _answer(table, DRAW)
    return _checked(table, answer, legal.accepted_draw(board, answer))


@kernel(inline=True)
def _play(table: Table) -> int:
    board = table.seat_view._board
    if board.playable == 0:
        return STOP
    answer = _answer(table, MELD)
    return _checked(table, answer, legal.accepted_play(board, answer))


@kernel(inline=True)
def _discard(table: Table) -> int:
    board = table.seat_view._board
    if legal.has_one_discard(board):
        return discard(highest(board.discardable))
    answer = _answer(table, DISCARD)
    return _checked(table, answer, legal.accepted_discard(board, answer))


@kernel(inline=True)
def _answer(table: Table, decision: int) -> int:
    view = table.seat_view
    fill_view(view, table.state)
    count_decision(table)
    return ask_seat(table.run, view._board.asked, decision, view)


@kernel(inline=True)
def _checked(table: Table, answer: int, action: int) -> int:
    if rarely(action == NO_ACTION):
        refuse(table.run, answer)
    return action
