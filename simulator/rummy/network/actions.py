"""What the network sees of a draw, a play, a discard or a call: above all, what it would leave."""

from simulator.core.contract.network import (
    InputList,
    row,
    see,
    see_amount,
    see_difference,
    see_flag,
)
from simulator.core.jit import kernel, rarely
from simulator.network.layers import Workspace
from simulator.rummy.melds.single_play import gather, points_for
from simulator.rummy.model.actions import (
    CALL_FOR,
    DISCARD_CARD,
    NO_SWAP,
    RUN,
    TAKE,
    argument_of,
    cards_in,
    head_of,
    is_play,
    jokers_of,
    key_of,
    kind_of,
    meld_of,
    play_size,
    wilds_of,
)
from simulator.rummy.model.cards import Cards, has, highest, just, neighbours, same_ranks, size
from simulator.rummy.network.position import (
    MOST_UNITS,
    Reading,
    holding,
    in_units,
    read_table,
    see_holding,
)
from simulator.rummy.network.single_cards import (
    INPUTS,
    PileReading,
    read_pile,
    see_card,
    see_thrown,
)
from simulator.rummy.view.move_queries import (
    Outcome,
    completing,
    greedy_play,
    plays_at_once,
    swap_points,
    take_cards,
    try_swap,
    try_take,
)
from simulator.rummy.view.pile_reading import deepest, meldable, takeable
from simulator.rummy.view.table_queries import (
    View,
    meld_cards,
    pile_card,
    pile_cards,
    points,
    stock_card,
)

_KIND = INPUTS.kinds("kind", range(16), ("with nothing", "with cards"))
_LEFT = holding(INPUTS, "leaves")
_LEFT_SIZE = INPUTS.amount("leaves cards", 32)
_BREAKS = INPUTS.amount("breaks up melds worth", MOST_UNITS)
_OUTS_LOST = INPUTS.amount("loses outs", 8)

_TAKEN = INPUTS.amount("takes cards", 32)
_TAKE_TRAIT = INPUTS.flag("take", ("is the deepest", "need not be played"))
_GAIN = INPUTS.amount("gains to meld", MOST_UNITS)
_MELDED = INPUTS.amount("could then play", 2 * MOST_UNITS)
_DEADWOOD = INPUTS.difference("would then add deadwood", MOST_UNITS)
_THEN_HELD = INPUTS.scale("would then hold", range(12))
_PILE_LEFT = INPUTS.amount("leaves in the pile", 24)
_TAKES_LEFT = INPUTS.amount("leaves a take worth", 64, ("to itself", "to the rival"))
_OUTS_LEFT = INPUTS.amount("leaves the pile open to unseen cards", 32)

_PLAYED = INPUTS.amount("plays cards", 8, ("in a run", "in a set", "on a run", "on a set"))
_SCORES = INPUTS.amount("scores", 64)
_PLAY_TRAIT = INPUTS.flag("play", ("is greedy's", "has the card taken for", "counts less"))
_WILDS_SPENT = INPUTS.amount("spends wilds", 3)
_OPENS = INPUTS.amount("opens lay-offs", 3, ("unseen", "the rival's", "in the pile", "its own"))
_OPENS_DEPTH = INPUTS.amount("opens a lay-off at depth", 24)
_KEEPS_TAKE = INPUTS.amount("keeps a take at depth", 24)
_TOP_CARD = INPUTS.amount("dearest card played", 16)

_NAMED = INPUTS.amount(
    "its wilds name cards", 3, ("unseen", "the rival's", "in the pile", "its own")
)
_NEXT_CARD = INPUTS.amount(
    "the known next card of the stock melds", MOST_UNITS, ("own", "the rival's")
)
_SWAP_WORTH = INPUTS.difference("gains by the swap itself", 64)


@kernel
def see_actions(view: View, work: Workspace) -> None:
    table, melded = read_table(view), meldable(view, view.hand, view.doubles)
    greedy, outs = greedy_play(view), completing(view, view.hand)
    pile = read_pile(view, table)
    for index in range(work.choices):
        seen, action = work.described[index], work.actions[index]
        kind, argument = kind_of(action), argument_of(action)
        see(seen, row(_KIND, int(argument != 0)), kind // TAKE)
        if kind in (TAKE, CALL_FOR):
            _see_take(seen, view, table, melded, argument)
        elif kind == DISCARD_CARD and argument:
            _see_discard(seen, view, table, pile, melded, outs, argument)
        elif kind == kind_of(NO_SWAP):
            see_difference(seen, _SWAP_WORTH, in_units(table.unit, swap_points(view, action)))
            _see_outcome(seen, table, try_swap(view, action))
        elif is_play(action):
            see_flag(seen, row(_PLAY_TRAIT, 0), action == greedy)
            _see_play(seen, view, table, melded, action)
        else:
            _see_left(seen, view, table, view.hand, view.doubles, view.hand_size)
            _see_take_kept(seen, view, view.hand)


@kernel
def _see_left(
    seen: InputList, view: View, table: Reading, cards: Cards, doubles: Cards, number: int
) -> None:
    see_holding(seen, _LEFT, view, table, cards, doubles)
    see_amount(seen, _LEFT_SIZE, number + 1)


@kernel
def _see_take_kept(seen: InputList, view: View, cards: Cards) -> None:
    see_amount(seen, _KEEPS_TAKE, deepest(view, takeable(view, cards, pile_cards(view))))


@kernel
def _see_take(seen: InputList, view: View, table: Reading, melded: Cards, depth: int) -> None:
    """For a depth of 0, the hand and the pile stay as they are."""
    taken = take_cards(view, depth) if depth else 0
    hand, doubles = view.hand | taken, view.doubles | view.hand & taken
    _see_left(seen, view, table, hand, doubles, view.hand_size + size(taken))
    _see_pile_left(seen, view, table, hand, pile_cards(view) & ~taken)
    if depth == 0:
        for place, cards in enumerate((view.hand, table.their_cards)):
            if rarely(view._board.stock_is_known and view.stock_size):
                drawn = just(stock_card(view, 1))
                melds = meldable(view, cards | drawn, 0) & ~meldable(view, cards, 0)
                see_amount(seen, row(_NEXT_CARD, place), in_units(table.unit, points(view, melds)))
        return
    gain = points(view, meldable(view, hand, doubles) & ~melded)
    see_amount(seen, _TAKEN, size(taken))
    see_flag(seen, row(_TAKE_TRAIT, 0), depth == view.deepest_take)
    see_amount(seen, _GAIN, in_units(table.unit, gain))
    _see_outcome(seen, table, try_take(view, depth))
    if not plays_at_once(view, depth):
        see_flag(seen, row(_TAKE_TRAIT, 1), True)
        see_card(seen, view, table, pile_card(view, depth))


@kernel
def _see_outcome(seen: InputList, table: Reading, outcome: Outcome) -> None:
    see_amount(seen, _MELDED, in_units(table.unit, outcome.points))
    see_difference(seen, _DEADWOOD, in_units(table.unit, outcome.deadwood))
    see(seen, _THEN_HELD, outcome.hand_size)


@kernel
def _see_pile_left(seen: InputList, view: View, table: Reading, hand: Cards, pile: Cards) -> None:
    own, theirs = takeable(view, hand, pile), takeable(view, table.their_cards, pile)
    outs = completing(view, table.their_cards | pile) & ~completing(view, table.their_cards)
    see_amount(seen, _PILE_LEFT, size(pile))
    see_amount(seen, row(_TAKES_LEFT, 0), in_units(table.unit, points(view, own)))
    see_amount(seen, row(_TAKES_LEFT, 1), in_units(table.unit, points(view, theirs)))
    see_amount(seen, _OUTS_LEFT, size(outs & table.unseen))


@kernel(inline=True)
def _see_discard(
    seen: InputList,
    view: View,
    table: Reading,
    pile: PileReading,
    melded: Cards,
    outs: Cards,
    card: int,
) -> None:
    kept, doubles = view.hand & ~just(card) | view.doubles, view.doubles & ~just(card)
    if has(melded | view.wilds, card):
        broken = melded & ~meldable(view, kept, doubles)
        see_amount(seen, _BREAKS, in_units(table.unit, points(view, broken)))
    see_amount(seen, _OUTS_LOST, size(outs & ~completing(view, kept) & table.unseen))
    see_thrown(seen, view, table, pile, card, kept)
    see_card(seen, view, table, card)


@kernel
def _see_play(seen: InputList, view: View, table: Reading, melded: Cards, play: int) -> None:
    tableau = view._board.tableau
    gather(tableau, play)
    cards, scored = tableau.spent.once, points_for(tableau, play)
    kept, doubles = view.hand & ~cards | view.doubles, view.doubles & ~cards
    is_run, is_lay_off = kind_of(play) == RUN, meld_of(play) != 0
    see_amount(seen, row(_PLAYED, 2 * int(is_lay_off) + int(not is_run)), play_size(play))
    see_amount(seen, _SCORES, in_units(table.unit, scored))
    see_amount(seen, _TOP_CARD, in_units(table.unit, points(view, just(highest(cards)))))
    see_flag(seen, row(_PLAY_TRAIT, 1), view.chosen != 0 and cards & just(view.chosen) != 0)
    see_flag(seen, row(_PLAY_TRAIT, 2), scored < points(view, cards))
    see_amount(seen, _WILDS_SPENT, size(jokers_of(play)) + size(wilds_of(play)))
    _see_left(seen, view, table, kept, doubles, view.hand_size - play_size(play))
    _see_take_kept(seen, view, kept)
    whole = cards & ~view.wilds | (meld_cards(view, meld_of(play)) if is_lay_off else 0)
    ends = neighbours(whole, view.low_aces) if is_run else same_ranks(whole)
    opened = ends & ~whole & ~table.lay_offs
    for place, held in enumerate((table.unseen, table.their_cards, pile_cards(view), kept)):
        see_amount(seen, row(_OPENS, place), size(opened & held))
    if rarely(jokers_of(play) | wilds_of(play)):
        head = head_of(kind_of(play), key_of(play), meld_of(play))
        named = cards_in(head, jokers_of(play) | wilds_of(play)) if is_run else opened
        for place, held in enumerate((table.unseen, table.their_cards, pile_cards(view), kept)):
            see_amount(seen, row(_NAMED, place), size(named & held))
    see_amount(seen, _OPENS_DEPTH, deepest(view, opened))
    broken = melded & ~cards & ~ends & ~meldable(view, kept, doubles)
    see_amount(seen, _BREAKS, in_units(table.unit, points(view, broken)))
