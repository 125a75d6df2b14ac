"""What the network sees of a position, as a careful player would work it out."""

from typing import Final, NamedTuple

from simulator.core.contract.network import (
    InputList,
    Inputs,
    row,
    see,
    see_amount,
    see_difference,
    see_flag,
    see_if,
)
from simulator.core.jit import kernel
from simulator.network.layers import Workspace
from simulator.rummy.engine.evidence import recent_discard
from simulator.rummy.engine.records import Table
from simulator.rummy.model.cards import (
    JOKERS,
    MAX_CARDS,
    NO_CARD,
    SUITS,
    Cards,
    neighbours,
    of_paired_ranks,
    paired,
    size,
)
from simulator.rummy.model.meld_records import bunch_worth
from simulator.rummy.model.rule_keys import NO_RANK
from simulator.rummy.model.state import MAX_PLAYERS, MAX_WILDS, left_of, side_of
from simulator.rummy.view.move_queries import completing, lay_offs
from simulator.rummy.view.pile_reading import deepest, meldable, next_opponent, takeable
from simulator.rummy.view.table_queries import (
    View,
    hand_size,
    has_melded,
    has_played,
    is_opponent,
    known,
    last_take,
    pile_cards,
    played,
    points,
    total,
    unseen,
    value,
)

_PARTS_OF_A_CARD = 4
_UNIT_BITS = 16

MOST_UNITS: Final = 120


class Reading(NamedTuple):
    """What is the same for every action."""

    unit: int  # see `in_units`
    unseen: Cards
    lay_offs: Cards
    rival: int  # the next opponent
    their_cards: Cards  # those that the rival is known to hold
    their_hidden: int  # how many others


@kernel
def read_table(view: View) -> Reading:
    rival = next_opponent(view)
    theirs = known(view, rival)
    hidden = hand_size(view, rival) - size(theirs) - size(view._known[rival].twice)
    return Reading(unit_of(view), unseen(view), lay_offs(view), rival, theirs, hidden)


@kernel
def unit_of(view: View) -> int:
    rules = view._board.rules
    worth = bunch_worth(view._board.tableau.rules, rules.pack)
    return (_PARTS_OF_A_CARD * rules.deck_size << _UNIT_BITS) // max(worth, 1)


@kernel
def in_units(unit: int, amount: int) -> int:
    """Points in quarters of the average card, which mean the same however cards are valued."""
    return amount * unit + (1 << _UNIT_BITS - 1) >> _UNIT_BITS


def holding(inputs: Inputs, name: str) -> int:
    """Declare a group for `see_holding`."""
    return inputs.amount(name, MOST_UNITS, ("to meld", "loose", "loose cards", "outs", "wilds"))


_TO_MELD, _LOOSE, _LOOSE_CARDS, _OUTS, _WILDS = range(5)


@kernel
def see_holding(
    seen: InputList, group: int, view: View, table: Reading, cards: Cards, doubles: Cards
) -> None:
    """How much of some cards can be played, how much cannot, and their unseen outs."""
    melded = meldable(view, cards, doubles)
    loose = cards & ~melded
    see_amount(seen, row(group, _TO_MELD), in_units(table.unit, points(view, melded)))
    see_amount(seen, row(group, _LOOSE), in_units(table.unit, points(view, loose)))
    see_amount(seen, row(group, _LOOSE_CARDS), size(loose) + size(loose & doubles))
    see_amount(seen, row(group, _OUTS), size(completing(view, loose) & table.unseen))
    see_amount(seen, row(group, _WILDS), size(cards & view.wilds))


_SEATS = ("own", "rival", "shortest", "partner")
_OWN, _RIVAL, _SHORTEST, _PARTNER = range(4)
_CALM_TURNS = 120  # in a hand. After these, chance has ever more of a say
_TURNS_A_DEGREE = 4
COARSE = 3  # totals are counted in two cards' worth
_LAST_CARDS = 8
_FAR = 1 << 30

INPUTS: Final = Inputs()
_PHASE = INPUTS.kinds("phase", range(10))
_PLAYERS = INPUTS.amount("players", MAX_PLAYERS)
_MUST_PLAY = INPUTS.flag("must play")
_OUT_OF_TURN = INPUTS.flag("after a call")
_STOCK = INPUTS.amount("stock", MAX_CARDS)
_LAST_DRAW = INPUTS.kinds("seats to the last draw", range(MAX_PLAYERS))
_TURNS = INPUTS.amount("turns in fours", 32)
_MELDS = INPUTS.amount("melds", 16)
_LAY_OFFS = INPUTS.amount("unseen lay-offs", 16)
_PILE_SIZE = INPUTS.amount("pile size", 48)
_PILE_WORTH = INPUTS.amount("pile worth", 2 * MOST_UNITS)
_PILE_MELDS = INPUTS.amount("depth of a play within the pile", 24)
_PILE_OUTS = INPUTS.amount("unseen cards that would open the pile", 32)

_HAND = holding(INPUTS, "hand")
_THEIR_HAND = holding(INPUTS, "rival's known cards")
_WITH_PILE = holding(INPUTS, "hand with the pile")

_HAND_SIZE = INPUTS.amount("hand size", 32, _SEATS)
_HIDDEN = INPUTS.amount("hidden cards", 16, _SEATS)
_UNPLAYABLE = INPUTS.amount("cards not known to be playable", 20, _SEATS)
_LAST_TAKE = INPUTS.amount("last take", 12, _SEATS)
_HAS_MELDED = INPUTS.flag("has melded", _SEATS)
_MAY_DOUBLE = INPUTS.flag("could still score double", _SEATS)
_PLAYED = INPUTS.amount("played", 2 * MOST_UNITS, _SEATS)
_TAKE_DEPTH = INPUTS.amount("depth of a known take", 24, _SEATS)
_TAKE_GAIN = INPUTS.amount("gain of a known take", MOST_UNITS, _SEATS)
_TAKE_OUTS = INPUTS.amount("unseen cards that would give a take", 32, _SEATS)

_LEAD = INPUTS.difference("lead in totals", 64)
_LEAD_NOW = INPUTS.difference("lead with what is played", 64)
_LEAD_IF_OUT = INPUTS.difference("lead on going out", 64)
_TO_GO = INPUTS.difference("short of the target", 80, ("own", "best other"))
_HANDS_LEFT = INPUTS.amount("hands left", 4)
_ENDING = INPUTS.kinds("going out would", ("go on", "win", "lose"))
_WILDS_IN = INPUTS.amount("wilds", MAX_WILDS, ("unseen", "in the pile", "melded"))
_SWAPS = INPUTS.amount("naturals for melded wilds", 6, ("own", "the rival's", "unseen"))
_OWES_MELD = INPUTS.flag("owes a meld")
_PILE_PAIRS = INPUTS.amount("unseen pairs that would open the pile", 64)
_HAND_KINDS = INPUTS.amount(
    "cards in hand", 12, ("that go with none", "that lay off", "held twice")
)
_MELD_OUTS = INPUTS.amount("unseen cards that would add to melds in hand", 12)
_SHED_WORTH = INPUTS.amount("worth of the rival's discard", 16, ("last", "second last"))
_DECLINED = INPUTS.amount("worth of a known take that the rival declined", MOST_UNITS)

_RULE_WORTH = INPUTS.amount(
    "rule values",
    2 * MOST_UNITS,
    ("an ace", "a wild", "going out", "the pile penalty", "a first meld"),
)
_RULE_COUNT = INPUTS.amount(
    "rule counts", MAX_CARDS, ("wilds", "cards in hand", "cards left after the deal")
)
_RULE_LENGTH = INPUTS.amount("rule takes quarters of the pack's worth to win", 64)


def prepare(table: Table, work: Workspace) -> None:
    """What the rules come to, in the network's own units."""
    view, seen, rules = table.seat_view, work.position, table.seat_view._board.rules
    unit, has_rank = unit_of(view), rules.wild_rank != NO_RANK
    jokers = rules.jokers if view._board.tableau.rules.wilds & JOKERS else 0
    wild = rules.wild_value if has_rank else rules.joker_value * bool(jokers)
    values = rules.ace_value, wild, rules.out_bonus, rules.pile_penalty, rules.first_meld
    for index, amount in enumerate(values):
        see_amount(seen, row(_RULE_WORTH, index), in_units(unit, amount))
    left = rules.deck_size - rules.players * rules.hand_size
    for index, number in enumerate(
        (jokers + SUITS * rules.packs * has_rank, rules.hand_size, left)
    ):
        see_amount(seen, row(_RULE_COUNT, index), number)
    see_amount(
        seen, _RULE_LENGTH, 0 if rules.hands else in_units(unit, rules.target) // rules.deck_size
    )


@kernel
def see_position(view: View, work: Workspace) -> None:
    seen, table, pile = work.position, read_table(view), pile_cards(view)
    work.temperature += max(view.turns - _CALM_TURNS, 0) // _TURNS_A_DEGREE
    _see_middle(seen, view, table)
    see_holding(seen, _HAND, view, table, view.hand, view.doubles)
    see_holding(seen, _THEIR_HAND, view, table, table.their_cards, 0)
    see_holding(seen, _WITH_PILE, view, table, view.hand | pile, view.doubles)
    _see_seat(seen, view, table, _OWN, view.seat)
    _see_seat(seen, view, table, _RIVAL, table.rival)
    if view.players > 2:
        _see_seat(seen, view, table, _SHORTEST, _shortest_other(view, table.rival))
    if view.partners:
        _see_seat(seen, view, table, _PARTNER, left_of(view._board.rules, table.rival))
    _see_scores(seen, view, table)
    _see_own_hand(seen, view, table)
    if view.wilds & view._board.rules.pack.once:
        _see_wilds(seen, view, table)
    if work.reads_evidence:
        _see_clues(seen, view, table)


@kernel
def _see_own_hand(seen: InputList, view: View, table: Reading) -> None:
    hand, melded = view.hand, meldable(view, view.hand, view.doubles)
    beside = neighbours(hand, view.low_aces)
    alone = hand & ~melded & ~paired(hand) & ~beside
    for index, cards in enumerate((alone, hand & table.lay_offs, view.doubles)):
        see_amount(seen, row(_HAND_KINDS, index), size(cards))
    see_amount(seen, _MELD_OUTS, size(completing(view, melded) & table.unseen))
    see_flag(seen, _OWES_MELD, view.owes_meld)


@kernel
def _see_wilds(seen: InputList, view: View, table: Reading) -> None:
    board, naturals = view._board, 0
    for index, cards in enumerate((table.unseen, pile_cards(view), board.tableau.melded.once)):
        see_amount(seen, row(_WILDS_IN, index), size(cards & view.wilds))
    for index in range(board.wild_count):
        naturals |= board.melded_wilds[index].naturals
    for index, cards in enumerate((view.hand, table.their_cards, table.unseen)):
        see_amount(seen, row(_SWAPS, index), size(cards & naturals))


@kernel
def _see_clues(seen: InputList, view: View, table: Reading) -> None:
    rival = view._board.seats[table.rival]
    for age in range(2):
        card = recent_discard(rival, age)
        if card != NO_CARD:
            see_amount(seen, row(_SHED_WORTH, age), in_units(table.unit, value(view, card)))
    declined = takeable(view, table.their_cards, rival.declined & pile_cards(view))
    see_amount(seen, _DECLINED, in_units(table.unit, points(view, declined)))


@kernel
def _see_middle(seen: InputList, view: View, table: Reading) -> None:
    board, pile = view._board, pile_cards(view)
    see(seen, _PHASE, board.phase)
    see_amount(seen, _PLAYERS, view.players - 2)
    see_flag(seen, _MUST_PLAY, view.must_play)
    see_flag(seen, _OUT_OF_TURN, board.called != 0)
    see_amount(seen, _STOCK, view.stock_size)
    see_if(seen, _LAST_DRAW, view.stock_size % view.players, view.stock_size <= _LAST_CARDS)
    see_amount(seen, _TURNS, view.turns // 4)
    see_amount(seen, _MELDS, view.meld_count)
    see_amount(seen, _LAY_OFFS, size(table.lay_offs & table.unseen))
    see_amount(seen, _PILE_SIZE, view.pile_size)
    see_amount(seen, _PILE_WORTH, in_units(table.unit, points(view, pile)))
    see_amount(seen, _PILE_MELDS, deepest(view, meldable(view, pile, 0)))
    see_amount(seen, _PILE_OUTS, size(completing(view, pile) & table.unseen))
    above, below = table.unseen << 1, table.unseen >> 1
    pairs = size(pile & of_paired_ranks(table.unseen)) + size(pile & above & below)
    pairs += size(pile & above & above << 1) + size(pile & below & below >> 1)
    see_amount(seen, _PILE_PAIRS, pairs)


@kernel
def _shortest_other(view: View, rival: int) -> int:
    """Of the opponents other than the next, the one with the fewest cards."""
    best, fewest = rival, _FAR
    for seat in range(view.players):
        if seat != rival and is_opponent(view, seat) and hand_size(view, seat) < fewest:
            best, fewest = seat, hand_size(view, seat)
    return best


@kernel(inline=True)
def _see_seat(seen: InputList, view: View, table: Reading, who: int, seat: int) -> None:
    cards, pile, held = known(view, seat), pile_cards(view), hand_size(view, seat)
    melded = meldable(view, cards, 0)
    shown = view._known[seat].once if who == _OWN else cards
    see_amount(seen, row(_HAND_SIZE, who), held)
    see_amount(seen, row(_HIDDEN, who), held - size(shown))
    see_amount(seen, row(_UNPLAYABLE, who), held - size(melded))
    see_amount(seen, row(_LAST_TAKE, who), last_take(view, seat))
    see_flag(seen, row(_HAS_MELDED, who), has_melded(view, seat))
    see_flag(seen, row(_MAY_DOUBLE, who), view.rummy_doubles and not has_played(view, seat))
    see_amount(seen, row(_PLAYED, who), in_units(table.unit, played(view, seat)))
    gain = points(view, meldable(view, cards | pile, 0) & ~melded)
    outs = completing(view, cards | pile) & ~completing(view, cards)
    see_amount(seen, row(_TAKE_DEPTH, who), deepest(view, takeable(view, cards, pile)))
    see_amount(seen, row(_TAKE_GAIN, who), in_units(table.unit, gain))
    see_amount(seen, row(_TAKE_OUTS, who), size(outs & table.unseen))


@kernel
def _see_scores(seen: InputList, view: View, table: Reading) -> None:
    """Partners are one side. Each measure is against the other side that is best by it."""
    rules, unit = view._board.rules, table.unit >> COARSE
    own = with_played(view, view.seat)
    if_out = own + points(view, meldable(view, view.hand, view.doubles)) + rules.out_bonus
    best_total, best_now, best_if_caught = -_FAR, -_FAR, -_FAR
    for seat in range(view.players):
        if seat == side_of(rules, seat) and is_opponent(view, seat):
            now, caught = with_played(view, seat), _likely_in_hand(view, table, seat)
            best_total, best_now = max(best_total, total(view, seat)), max(best_now, now)
            best_if_caught = max(best_if_caught, now - (0 if view.leftovers_to_winner else caught))
            if_out += caught if view.leftovers_to_winner else 0
    see_difference(seen, _LEAD, in_units(unit, total(view, view.seat) - best_total))
    see_difference(seen, _LEAD_NOW, in_units(unit, own - best_now))
    see_difference(seen, _LEAD_IF_OUT, in_units(unit, if_out - best_if_caught))
    if view.hands:
        see_amount(seen, _HANDS_LEFT, view.hands - view.hand_number)
        ends = view.hands == view.hand_number + 1
    else:
        see_difference(seen, row(_TO_GO, 0), in_units(unit, view.target - own))
        see_difference(seen, row(_TO_GO, 1), in_units(unit, view.target - best_now))
        ends = max(if_out, best_if_caught) >= view.target
    see(seen, _ENDING, (1 if if_out > best_if_caught else 2) if ends else 0)


@kernel
def with_played(view: View, seat: int) -> int:
    partner = played(view, (seat + 2) % view.players) if view.partners else 0
    return total(view, seat) + played(view, seat) + partner


@kernel
def _likely_in_hand(view: View, table: Reading, seat: int) -> int:
    """The points that a seat holds, if each hidden card is an average one of those unseen."""
    cards = known(view, seat)
    hidden = hand_size(view, seat) - size(cards)
    return points(view, cards) + hidden * points(view, table.unseen) // max(size(table.unseen), 1)
