"""What the network sees of a position: the cards, the other seats, and the clock."""

from simulator.core.contract.network import (
    InputList,
    row,
    see,
    see_amount,
    see_difference,
    see_flag,
)
from simulator.core.engine.base_view import MAX_SEATS
from simulator.core.jit import kernel
from simulator.network.layers import DEGREES
from simulator.palace.model.actions import PICK_UP, action_kind, action_rank
from simulator.palace.model.cards import (
    FOUR_OR_MORE,
    MAX_CARDS,
    Cards,
    count,
    highest,
    lowest,
    only,
    rank_count,
    size,
    without,
)
from simulator.palace.model.rule_keys import MAX_TABLE_SIZE
from simulator.palace.network.rivals import CHANCES, in_sixteenths, read_rival, seat_after
from simulator.palace.network.rule_effects import INPUTS, Work, answered_by
from simulator.palace.network.strengths import STRENGTHS, bunch, see_cards, see_rank
from simulator.palace.view.table_queries import (
    View,
    cards_left,
    face_down_size,
    face_up,
    goes_lower,
    hand_size,
    known,
    last_action,
    unseen,
)

_SEATS = ("own", "next", "previous")
_OWN, _NEXT, _PREVIOUS = range(3)
_FEW_UNSEEN = 24  # with more, it tells little which they are
_VARYING = DEGREES // 4  # a temperature
_A_REPEAT = DEGREES // 2
_HOTTEST = 9 * DEGREES // 4
"""With more, a rival can wait for a blunder. With less, too many stand-offs never end."""

_PHASE = INPUTS.kinds("phase", range(10))
_PLAYERS = INPUTS.amount("players", MAX_SEATS)
_PLAYERS_LEFT = INPUTS.amount("players left", MAX_SEATS)
_STOCK = INPUTS.amount("stock", MAX_CARDS)
_MOVES = INPUTS.amount("moves in sixteens", 64)
_PILE_SIZE = INPUTS.amount("pile size", 48)
_PILE_RANKS = INPUTS.amount("plain ranks in the pile", 12)
_PILE_WILDS = INPUTS.amount("wilds in the pile", 8)
_TO_FOLLOW = INPUTS.scale("to follow", STRENGTHS)
_GOES_LOWER = INPUTS.flag("must go lower")
_STREAK = INPUTS.amount("streak", 3)
_AGAIN = INPUTS.flag("plays again")
_UNSEEN_WILDS = INPUTS.amount("unseen wilds", 12)
_FEWEST = INPUTS.amount("fewest cards of another", 24)
_MOST = INPUTS.amount("most cards of another", 40)
_AHEAD = INPUTS.amount("others with fewer cards", MAX_SEATS)
_LEAD = INPUTS.difference("cards fewer than the next", 40)

_HAND = bunch(INPUTS, "hand")
_FACE_UP = bunch(INPUTS, "face up", 3)
_PILE = bunch(INPUTS, "pile")
_UNSEEN = bunch(INPUTS, "unseen")
_NEXT_HAND = bunch(INPUTS, "next hand")
_NEXT_FACE_UP = bunch(INPUTS, "next face up", 3)

_HAND_SIZE = INPUTS.amount("hand size", 40, _SEATS)
_HIDDEN = INPUTS.amount("hidden in hand", 6, _SEATS)
_FACE_UP_SIZE = INPUTS.amount("face up size", MAX_TABLE_SIZE, _SEATS)
_FACE_DOWN_SIZE = INPUTS.amount("face down size", MAX_TABLE_SIZE, _SEATS)
_RANKS = INPUTS.amount("plain ranks to play from", 12, _SEATS)
_WILDS = INPUTS.amount("wilds to play from", 8, _SEATS)
_LOWERS = INPUTS.amount("lowers to play from", 2, _SEATS)
_TURNERS = INPUTS.amount("skips and reverses to play from", 3, _SEATS)
_GIFTS = INPUTS.amount("gifts to play from", 2, _SEATS)
_LOWEST = INPUTS.scale("lowest to play from", STRENGTHS, _SEATS)
_HIGHEST = INPUTS.scale("highest to play from", STRENGTHS, _SEATS)
_FAILED = INPUTS.scale("has just failed to follow", STRENGTHS, _SEATS)
_PLAYED = INPUTS.scale("has just played", STRENGTHS, _SEATS)
_FOURS = INPUTS.amount("fours to play from", 4, _SEATS)
_BURNS_LEFT = INPUTS.scale("cards that burn still in the game", range(9))
_IN_PLAY = INPUTS.amount("cards in play after the stock", 64)
_BLIND_FITS = INPUTS.scale("a blind card would fit", CHANCES)
_CLUES = ("surely", "by their play")
_OLD = INPUTS.amount("next's hidden cards that have been read", 4, _CLUES)
_OLD_WILDS = INPUTS.scale("share of wilds among those", CHANCES, _CLUES)
_LACKS_FROM = INPUTS.scale("those lack from", STRENGTHS, _CLUES)
_LACKS_UP_TO = INPUTS.scale("those lack up to", STRENGTHS, _CLUES)
_UNANSWERED = INPUTS.amount("ranks that cannot be answered", 6, ("by itself", "by the next"))


@kernel
def see_position(view: View, work: Work) -> None:
    seen, strengths = work.position, work.strengths
    after = seat_after(view, view.seat, view.direction)
    if view._evidence.is_circling:
        work.temperature += min(_A_REPEAT * view._evidence.repeats, _HOTTEST)
    work.temperature += _VARYING * int(work.varies and view.stock_size == 0)
    _see_middle(seen, view, strengths)
    _see_race(seen, view, after)
    _see_seat(seen, view, strengths, _OWN, view.seat)
    _see_seat(seen, view, strengths, _NEXT, after)
    if view.players_left > 2:
        _see_seat(seen, view, strengths, _PREVIOUS, seat_after(view, view.seat, -view.direction))
    see_cards(seen, _HAND, strengths, known(view, view.seat))
    see_cards(seen, _FACE_UP, strengths, view.face_up, 3)
    see_cards(seen, _NEXT_HAND, strengths, known(view, after))
    see_cards(seen, _NEXT_FACE_UP, strengths, face_up(view, after), 3)
    see_cards(seen, _PILE, strengths, view.pile)
    _see_unseen(seen, view, work, after)
    if work.is_irregular:
        theirs = known(view, after) if hand_size(view, after) else face_up(view, after)
        for index, (cards, others) in enumerate(((view.hand, theirs), (theirs, view.hand))):
            unanswered = without(only(others, work.tops), answered_by(work, cards))
            see_amount(seen, row(_UNANSWERED, index), rank_count(unanswered))


@kernel
def _see_unseen(seen: InputList, view: View, work: Work, after: int) -> None:
    hidden, clues = unseen(view), view._evidence.seats[after]
    see_amount(seen, _UNSEEN_WILDS, size(only(hidden, view.wilds)))
    if size(hidden) <= _FEW_UNSEEN:
        see_cards(seen, _UNSEEN, work.strengths, hidden)
    if view.can_take_chance or view.hand == 0:
        see(seen, _BLIND_FITS, in_sixteenths(hidden, view.allowed))
    for index, slots in enumerate((clues.certain, clues.passed_over)):
        rival = read_rival(view, after, hidden, slots * int(work.reads_evidence))
        if rival.old:
            lacking = without(hidden - rival.old_unseen, view.wilds)
            see_amount(seen, row(_OLD, index), rival.old)
            see(seen, row(_OLD_WILDS, index), in_sixteenths(rival.old_unseen, view.wilds))
            see_rank(seen, row(_LACKS_FROM, index), work.strengths, lowest(lacking))
            see_rank(seen, row(_LACKS_UP_TO, index), work.strengths, highest(lacking))


@kernel
def _see_middle(seen: InputList, view: View, strengths: int) -> None:
    see(seen, _PHASE, view._phase)
    see_amount(seen, _PLAYERS, view.players - 2)
    see_amount(seen, _PLAYERS_LEFT, view.players_left - 2)
    see_amount(seen, _STOCK, view.stock_size)
    see_amount(seen, _MOVES, view.moves // 16)
    see_amount(seen, _PILE_SIZE, view.pile_size)
    see_amount(seen, _PILE_RANKS, rank_count(without(view.pile, view.wilds)))
    see_amount(seen, _PILE_WILDS, size(only(view.pile, view.wilds)))
    see_rank(seen, _TO_FOLLOW, strengths, view.to_follow)
    see_flag(seen, _GOES_LOWER, view.to_follow != 0 and goes_lower(view))
    see_amount(seen, _STREAK, count(view.streaks, view.top))
    see_flag(seen, _AGAIN, view._plays_again)
    if view.stock_size == 0:
        see(seen, _BURNS_LEFT, size(only(view._deck - view.burnt, view.burns)))
        see_amount(seen, _IN_PLAY, size(view._deck - view.burnt))


@kernel
def _see_race(seen: InputList, view: View, after: int) -> None:
    own = cards_left(view, view.seat)
    see_difference(seen, _LEAD, cards_left(view, after) - own)
    if view.players_left > 2:
        fewest, most, ahead = MAX_CARDS, 0, 0
        for seat in range(view.players):
            left = cards_left(view, seat)
            if left and seat != view.seat:
                fewest, most, ahead = min(fewest, left), max(most, left), ahead + int(left < own)
        see_amount(seen, _FEWEST, fewest)
        see_amount(seen, _MOST, most)
        see_amount(seen, _AHEAD, ahead)


@kernel
def _see_seat(seen: InputList, view: View, strengths: int, who: int, seat: int) -> None:
    held, shown, last = hand_size(view, seat), known(view, seat), last_action(view, seat)
    see_amount(seen, row(_HAND_SIZE, who), held)
    see_amount(seen, row(_HIDDEN, who), held - size(shown))
    see_amount(seen, row(_FACE_UP_SIZE, who), size(face_up(view, seat)))
    see_amount(seen, row(_FACE_DOWN_SIZE, who), face_down_size(view, seat))
    _see_open_cards(seen, view, strengths, who, shown if held else face_up(view, seat))
    if who != _OWN:
        group = _FAILED if action_kind(last) == PICK_UP else _PLAYED
        see_rank(seen, row(group, who), strengths, action_rank(last))


@kernel
def _see_open_cards(seen: InputList, view: View, strengths: int, who: int, cards: Cards) -> None:
    plain = without(cards, view.wilds)
    see_amount(seen, row(_RANKS, who), rank_count(plain))
    see_amount(seen, row(_FOURS, who), rank_count(cards & FOUR_OR_MORE))
    see_amount(seen, row(_WILDS, who), size(cards - plain))
    if view.lowers | view.skips | view.reverses | view.gifts:
        see_amount(seen, row(_LOWERS, who), size(only(cards, view.lowers)))
        see_amount(seen, row(_TURNERS, who), size(only(cards, view.skips | view.reverses)))
        see_amount(seen, row(_GIFTS, who), size(only(cards, view.gifts)))
    see_rank(seen, row(_LOWEST, who), strengths, lowest(plain))
    see_rank(seen, row(_HIGHEST, who), strengths, highest(plain))
