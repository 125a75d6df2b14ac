"""The score of a hand, and the end of the game."""

from simulator.core.engine.base_table import NOBODY
from simulator.core.jit import kernel
from simulator.rummy.model.meld_records import bunch_worth
from simulator.rummy.model.score_keys import OUT_WINS, TO_WINNER
from simulator.rummy.model.state import (
    GAME_OVER,
    STOCK_OUT,
    TO_PARTNER,
    Board,
    GameCounts,
    State,
    side_of,
)

_ABOVE_ALL = 1 << 30


@kernel
def score_hand(state: State, board: Board) -> None:
    """Work out each seat's score, which is its side's if it has a partner, and add it on."""
    rules, scores, out = board.rules, state.scores, board.out
    is_pardoned = board.ending == STOCK_OUT and not rules.stock_out_penalty
    subtracts, won_from_others = rules.leftovers != TO_WINNER and not is_pardoned, 0
    for seat in range(rules.players):
        left = bunch_worth(board.tableau.rules, state.hands[seat])
        scores[seat] = board.seats[seat].played - (left if subtracts else 0)
        if rules.leftovers == TO_WINNER and side_of(rules, seat) != side_of(rules, out):
            won_from_others += left
    if out != NOBODY:
        scores[out] += rules.out_bonus + won_from_others
        if rules.rummy_doubles and board.seats[out].first_play == board.turns:
            scores[out] *= 2
    for seat in range(rules.players):
        scores[seat] -= board.seats[seat].penalty
    if rules.partners:
        for seat in range(TO_PARTNER):
            scores[seat] += scores[seat + TO_PARTNER]
            scores[seat + TO_PARTNER] = scores[seat]
    for seat in range(rules.players):
        board.seats[seat].total += scores[seat]


@kernel
def sides(board: Board) -> int:
    """How many there are. They are the first seats' own."""
    return TO_PARTNER if board.rules.partners else board.rules.players


@kernel
def best_total(board: Board) -> int:
    best = board.seats[0].total
    for side in range(1, sides(board)):
        best = max(best, board.seats[side].total)
    return best


@kernel
def sole_leader(board: Board) -> int:
    """The side that is alone in the lead, or NOBODY."""
    for side in range(sides(board)):
        if standing(board, side) == (0, 1):
            return side
    return NOBODY


@kernel
def is_finished(board: Board) -> bool:
    """Whether the hand that has just been scored was the last."""
    if board.rules.hands:
        return board.hand_number + 1 == board.rules.hands
    return best_total(board) >= board.rules.target and sole_leader(board) != NOBODY


@kernel
def has_another_hand(board: Board) -> bool:
    return not is_finished(board) and board.hand_number + 1 < board.rules.max_hands


@kernel
def ranking_total(board: Board, seat: int) -> int:
    """A seat's total, but above all others if its side has won by going out."""
    rules, total = board.rules, board.seats[seat].total
    if rules.target_winner != OUT_WINS or rules.hands or board.out == NOBODY:
        return total
    has_won = total >= rules.target and side_of(rules, seat) == side_of(rules, board.out)
    return _ABOVE_ALL if has_won else total


@kernel
def standing(board: Board, seat: int) -> tuple[int, int]:
    """How many sides are ahead of a seat's, and how many are level, its own included."""
    above = level = 0
    for side in range(sides(board)):
        above += int(ranking_total(board, side) > ranking_total(board, seat))
        level += int(ranking_total(board, side) == ranking_total(board, seat))
    return above, level


@kernel
def note_half_way(counts: GameCounts, board: Board) -> None:
    rules, best = board.rules, best_total(board)
    done, of = (board.hand_number + 1, rules.hands) if rules.hands else (best, rules.target)
    if 2 * done >= of and not counts.past_half_way:
        counts.past_half_way = True
        for side in range(sides(board)):
            counts.behind |= int(board.seats[side].total < best) << side


@kernel
def end_game(counts: GameCounts, board: Board) -> None:
    board.phase, counts.finished, winner = GAME_OVER, is_finished(board), sole_leader(board)
    if counts.finished and winner != NOBODY:
        counts.came_back = _was_behind(counts, board, winner)
        for seat in range(board.rules.players):
            if side_of(board.rules, seat) == winner:
                board.seats[seat].total += board.rules.game_bonus


@kernel
def _was_behind(counts: GameCounts, board: Board, side: int) -> bool:
    """With no half-way before the last hand, to be behind is not to have made its first meld."""
    if counts.past_half_way:
        return counts.behind >> side & 1 != 0
    tableau = board.tableau
    return tableau.meld_count > 0 and side_of(board.rules, tableau.melds[1].owner) != side
