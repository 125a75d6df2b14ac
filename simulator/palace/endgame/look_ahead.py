"""A quick search for a short way to be the next one out, for a player that has a microsecond.

Unlike `search`, it keeps no table of positions, and gives up a line wherever a hidden card could
have a say. So it misses some wins, but what it finds is one.
"""

from simulator.core.contract.network import TOP_LEVEL, LookAhead
from simulator.core.engine.base_table import NO_ACTION
from simulator.core.jit import Int32, Record, array, copy_record, kernel
from simulator.palace.engine.hidden_cards import lay_out_view
from simulator.palace.engine.moves import apply_action
from simulator.palace.engine.steps import Table, show
from simulator.palace.model.cards import (
    BACK_RANK,
    RANK_BITS,
    Cards,
    cards_of,
    has,
    just,
    only,
    rank_count,
    size,
)
from simulator.palace.model.rule_keys import NO_COMPLETION
from simulator.palace.model.state import GIFT, OVER, PLAY, SWAP, State, open_cards
from simulator.palace.view.legal_actions import legal_action, legal_count
from simulator.palace.view.table_queries import (
    View,
    cards_left,
    face_down_size,
    hand_size,
    known,
    unseen,
)

_FEW_RANKS = 3
_FEW_CARDS = 12  # of all seats. With these, and none hidden, it looks further
_SPARE_PLAYS, _MORE_SPARE_PLAYS = 1, 6  # beyond one for each rank
_FEW_POSITIONS, _MORE_POSITIONS = 100, 1000
_LEVELS_A_PLAY = 2  # a lower level looks fewer of its own plays ahead
_MOST_STEPS = 32
_MOST_ACTIONS = 32
_MOST_BACKS = (1 << RANK_BITS) - 1
_OPEN, _WON, _LOST = range(3)


class Frame(Record):
    state: State
    plays: int  # that the seat has left
    left: int  # so many of the actions are yet to be tried
    actions: list[Int32] = array(_MOST_ACTIONS)


class Lines(Record):
    table: Table
    level: int
    seat: int
    pool: Cards  # those that the hidden cards may be
    positions: int  # that may yet be tried
    frames: list[Frame] = array(_MOST_STEPS)


@kernel
def is_worth_it(view: View) -> bool:
    if view.stock_size or face_down_size(view, view.seat) or view._phase == SWAP:
        return False
    ranks = rank_count(view.hand | view.face_up)  # With none, it is out and only names a victim.
    return ranks > 0 and (ranks <= _FEW_RANKS or _is_small_and_open(view))


@kernel
def _is_small_and_open(view: View) -> bool:
    cards, hidden, holders = view.pile_size, 0, 0
    for seat in range(view.players):
        backs = hand_size(view, seat) - size(known(view, seat))
        cards, hidden = cards + cards_left(view, seat), hidden + backs + face_down_size(view, seat)
        holders += int(backs > 0) + 2 * face_down_size(view, seat)
    return cards <= _FEW_CARDS and (hidden == 0 or (holders == 1 and hidden == size(unseen(view))))


@kernel(cold=True)
def find_win(view: View, lines: Lines) -> int:
    """The quickest comes first, so that the next decision finds the rest of it."""
    is_open, least = _is_small_and_open(view), rank_count(view.hand | view.face_up)
    if not _lay_out(lines, view, is_open):
        return NO_ACTION
    most = least + (_MORE_SPARE_PLAYS if is_open else _SPARE_PLAYS)
    most = most if lines.level == TOP_LEVEL else min(most, 1 + lines.level // _LEVELS_A_PLAY)
    lines.positions = _MORE_POSITIONS if is_open else _FEW_POSITIONS
    for plays in range(least, most + 1):
        copy_record(lines.table.state, lines.frames[0].state)
        if _open_frame(lines, lines.frames[0], plays) and _wins(lines):
            return int(lines.frames[0].actions[lines.frames[0].left])
    return NO_ACTION


@kernel
def _lay_out(lines: Lines, view: View, is_open: bool) -> bool:
    """Hidden cards are backs, which fit no pile. Returns whether there is room for them."""
    state, fits = lines.frames[0].state, True
    lay_out_view(state, view)
    state.stock_size, lines.seat, lines.pool = 0, view.seat, 0 if is_open else unseen(view)
    for index in range(view.players):
        seat = state.seats[index]
        backs = seat.hand_size - size(seat.hand)
        fits &= backs + seat.face_down_size <= _MOST_BACKS
        seat.hand += (unseen(view) if is_open else cards_of(BACK_RANK, backs)) if backs else 0
        for slot in range(seat.face_down_size):
            seat.face_down[slot] = BACK_RANK
    return fits


@kernel
def _open_frame(lines: Lines, frame: Frame, plays: int) -> bool:
    """For where the table stands. Returns whether all its actions fit."""
    copy_record(frame.state, lines.table.state)
    show(lines.table)
    frame.plays, frame.left = plays, legal_count(lines.table.seat_view)
    for index in range(min(frame.left, _MOST_ACTIONS)):
        frame.actions[index] = legal_action(lines.table.seat_view, index)
    return frame.left <= _MOST_ACTIONS


@kernel
def _wins(lines: Lines) -> bool:
    """From the first frame, whose `left` is then the index of the action."""
    state, depth = lines.table.state, 0
    while lines.positions > 0:
        frame = lines.frames[depth]
        is_own = frame.state.asked == lines.seat
        is_won = not is_own  # If all its actions have been tried, none was what it wanted.
        if frame.left:
            frame.left, lines.positions = frame.left - 1, lines.positions - 1
            copy_record(state, frame.state)
            apply_action(state, lines.table.rules, int(frame.actions[frame.left]))
            plays = frame.plays - int(is_own and state.moves > frame.state.moves)
            outcome = _outcome(lines, frame.state.players_left, plays)
            goes_on = outcome == _OPEN and depth + 1 < _MOST_STEPS
            if goes_on and _open_frame(lines, lines.frames[depth + 1], plays):
                depth += 1
                continue
            is_won = outcome == _WON
            if is_won != is_own:
                continue
        depth -= 1
        while depth >= 0 and is_won == (lines.frames[depth].state.asked == lines.seat):
            depth -= 1
        if depth < 0:
            return is_won
    return False


@kernel
def _outcome(lines: Lines, players_left: int, plays: int) -> int:
    state, own = lines.table.state, lines.table.state.seats[lines.seat]
    if own.place:
        return _WON
    is_over = state.phase == OVER or state.players_left < players_left
    if is_over or rank_count(own.hand | own.face_up) > plays:
        return _LOST
    return _LOST if lines.pool and _hidden_card_could_play(lines) else _OPEN


@kernel
def _hidden_card_could_play(lines: Lines) -> bool:
    state, rules = lines.table.state, lines.table.rules
    cards = open_cards(state.seats[state.asked])
    if state.phase in (PLAY, GIFT) and (cards == 0 or has(cards, BACK_RANK)):
        fitting = state.allowed if state.phase == PLAY else rules.give_pile
        if only(lines.pool, fitting):
            return True
    on_top = state.streak_ranks | just(state.top) | just(state.counts_as)
    for seat in range(rules.players if rules.out_of_turn != NO_COMPLETION else 0):
        if has(state.seats[seat].hand, BACK_RANK) and only(lines.pool, on_top):
            return True
    return False


LOOK_AHEAD = LookAhead(Lines, is_worth_it, find_win)
