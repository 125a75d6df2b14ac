"""What the network sees of one card that might be given up, or taken: who could use it, and how."""

from typing import Final, NamedTuple

from simulator.core.contract.network import InputList, Inputs, row, see, see_amount, see_flag
from simulator.core.jit import kernel, rarely
from simulator.core.notation.ranks import RANKS, rank_name
from simulator.rummy.engine.evidence import recent_discard
from simulator.rummy.model.cards import (
    PACK,
    Card,
    Cards,
    has,
    just,
    neighbours,
    of_rank,
    rank_of,
    same_ranks,
    size,
)
from simulator.rummy.model.state import DISCARD
from simulator.rummy.network.position import MOST_UNITS, Reading, in_units
from simulator.rummy.view.move_queries import completing
from simulator.rummy.view.pile_reading import deepest, meldable, takeable
from simulator.rummy.view.table_queries import (
    View,
    discarded,
    is_opponent,
    known,
    passed_over,
    pile_cards,
    points,
)

INPUTS: Final = Inputs()
"""Those of every kind of action. `actions` adds to them."""

_PLACES = ("in hand", "in the pile", "with the rival", "unseen")
_ODDS = 48  # outs are weighed by the rival's hidden cards, in such parts of a sure thing

_RANK = INPUTS.scale("card", map(rank_name, RANKS))
_WORTH = INPUTS.amount("card's worth", 32)
_TRAIT = INPUTS.flag("card", ("is wild", "is doubled", "lays off", "was its own discard"))
_OF_RANK = INPUTS.amount("same rank", 4, _PLACES)
_BESIDE = INPUTS.amount("next in suit", 2, _PLACES)
_BEYOND = INPUTS.amount("next but one in suit", 2, _PLACES)
_SHUNNED = INPUTS.amount("rival has shed", 2, ("the rank", "near in suit"))
_PASSED = INPUTS.flag("rival has passed over the like")

_JUST_SHED = INPUTS.flag("rival has just shed", ("the rank", "near in suit"))
_TAKE_BACK = INPUTS.flag("could be taken back")
_OWN_DEPTH = INPUTS.amount("leaves itself a take at depth", 24)
_OWN_WAYS = INPUTS.amount("unseen cards that would let it take the card back", 8)
_FEEDS = INPUTS.amount("opens the pile at depth", 24, ("to all", "to the rival", "to others"))
_FEEDS_PARTNER = INPUTS.flag("is of use to the partner")
_FED_WORTH = INPUTS.amount("gives the rival", MOST_UNITS)
_NEW_OUTS = INPUTS.amount("opens the pile to unseen cards", 8, ("likely", "unlikely"))
_RISK = INPUTS.amount("chance that the rival holds one", _ODDS)
_RISK_DEPTH = INPUTS.amount("depth of the discard that it goes with", 24)
_STAKE = INPUTS.amount("that chance times the depth", 200)
_LONG_SHOTS = INPUTS.amount("melds with two unseen cards", 8, ("all", "likely"))


@kernel(inline=True)
def see_card(seen: InputList, view: View, table: Reading, card: Card) -> None:
    """The card itself, and where those lie that would go with it."""
    alone, shed = just(card), discarded(view, table.rival)
    same, beside = of_rank(rank_of(card)) & ~alone, neighbours(alone, view.low_aces)
    # A card beyond a neighbour that is melded is of no use.
    live = beside & ~view._board.tableau.melded.once if view.packs == 1 else beside
    beyond = neighbours(live, view.low_aces) & ~alone
    see(seen, _RANK, rank_of(card) - 2)
    see_amount(seen, _WORTH, in_units(table.unit, points(view, alone)))
    see_flag(seen, row(_TRAIT, 0), has(view.wilds, card))
    see_flag(seen, row(_TRAIT, 1), has(view.doubles, card))
    see_flag(seen, row(_TRAIT, 2), has(table.lay_offs, card))
    see_flag(seen, row(_TRAIT, 3), has(discarded(view, view.seat), card))
    for place, cards in enumerate((view.hand, pile_cards(view), table.their_cards, table.unseen)):
        see_amount(seen, row(_OF_RANK, place), size(cards & same))
        see_amount(seen, row(_BESIDE, place), size(cards & beside))
        see_amount(seen, row(_BEYOND, place), size(cards & beyond))
    see_amount(seen, row(_SHUNNED, 0), size(shed & same))
    see_amount(seen, row(_SHUNNED, 1), size(shed & (beside | beyond)))
    last = just(recent_discard(view._board.seats[table.rival], 0))
    see_flag(seen, row(_JUST_SHED, 0), last & same != 0)
    see_flag(seen, row(_JUST_SHED, 1), last & (beside | beyond) != 0)
    see_flag(seen, _PASSED, passed_over(view, table.rival) & (same | beside) != 0)


class PileReading(NamedTuple):
    """What is the same for every discard."""

    with_hand: Cards  # those of the hand and the pile that are playable together
    own_outs: Cards  # those that would make a meld with the two
    their_outs: Cards  # the same, with the rival's known cards in place of the hand
    likely: Cards  # those unseen that go with none that the rival has shed


@kernel
def read_pile(view: View, table: Reading) -> PileReading:
    if view._board.phase != DISCARD:
        return PileReading(0, 0, 0, 0)
    pile, shed = pile_cards(view), discarded(view, table.rival)
    likely = table.unseen & ~(same_ranks(shed) | neighbours(shed, view.low_aces))
    own, theirs = view.hand | pile, table.their_cards | pile
    return PileReading(
        meldable(view, own, 0), completing(view, own), completing(view, theirs), likely
    )


@kernel(inline=True)
def see_thrown(
    seen: InputList, view: View, table: Reading, before: PileReading, card: Card, kept: Cards
) -> None:
    """What the pile would offer each player, with the card on top."""
    alone = just(card)
    pile = pile_cards(view) | alone
    own = takeable(view, kept, pile) if rarely(kept & pile) else pile & before.with_hand
    ways = before.own_outs & ~completing(view, kept | pile_cards(view))
    see_flag(seen, _TAKE_BACK, has(own, card))
    see_amount(seen, _OWN_DEPTH, _depth_under(view, own, alone))
    see_amount(seen, _OWN_WAYS, size(ways & table.unseen))
    _see_sure_gifts(seen, view, table, pile, alone)
    _see_likely_gifts(seen, view, table, before, card)


@kernel(inline=True)
def _depth_under(view: View, cards: Cards, top: Cards) -> int:
    """As `deepest`, once one more card lies on top."""
    return deepest(view, cards & ~top) + 1 if cards else 0


@kernel(inline=True)
def _see_sure_gifts(seen: InputList, view: View, table: Reading, pile: Cards, top: Cards) -> None:
    theirs, others = takeable(view, table.their_cards, pile), 0
    if theirs:
        see_amount(seen, row(_FEEDS, 0), _depth_under(view, meldable(view, pile, 0), top))
        see_amount(seen, row(_FEEDS, 1), _depth_under(view, theirs, top))
        see_amount(seen, _FED_WORTH, in_units(table.unit, points(view, theirs)))
    for seat in range(view.players if view.players > 2 else 0):
        if seat != view.seat and seat != table.rival and known(view, seat):
            wanted = takeable(view, known(view, seat), pile)
            if is_opponent(view, seat):
                others |= wanted
            else:
                see_flag(seen, _FEEDS_PARTNER, wanted & top != 0)
    see_amount(seen, row(_FEEDS, 2), _depth_under(view, others, top))


@kernel(inline=True)
def _see_likely_gifts(
    seen: InputList, view: View, table: Reading, before: PileReading, card: Card
) -> None:
    alone, likely = just(card), before.likely
    outs = completing(view, pile_cards(view) | table.their_cards | alone)
    outs &= ~before.their_outs & table.unseen
    see_amount(seen, row(_NEW_OUTS, 0), size(outs & likely))
    see_amount(seen, row(_NEW_OUTS, 1), size(outs & ~likely))
    if outs:
        beside = neighbours(alone, view.low_aces)
        near = (beside | neighbours(beside, view.low_aces)) * int(outs & ~same_ranks(alone) != 0)
        partners = near | same_ranks(outs & same_ranks(alone))
        depth = deepest(view, partners & ~alone) + 1
        risk = _ODDS * size(outs) * (table.their_hidden + 1) // size(table.unseen)
        see_amount(seen, _RISK, risk)
        see_amount(seen, _RISK_DEPTH, depth)
        see_amount(seen, _STAKE, min(risk, _ODDS) * depth // 4)
    see_amount(seen, row(_LONG_SHOTS, 0), _near_pairs(view, table.unseen, alone))
    see_amount(seen, row(_LONG_SHOTS, 1), _near_pairs(view, likely, alone))


@kernel
def _near_pairs(view: View, cards: Cards, alone: Cards) -> int:
    """The pairs of these cards of its rank, or in a row with it, whatever the rules say of runs."""
    same = size(cards & same_ranks(alone & PACK))
    beside = cards & neighbours(alone, view.low_aces)
    beyond = cards & neighbours(beside, view.low_aces) & ~alone
    return same * (same - 1) // 2 + size(beyond) + size(beside) // 2
