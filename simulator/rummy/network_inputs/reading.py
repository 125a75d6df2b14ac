"""What a careful player works out about some cards, and about the pile."""

from typing import Final, NamedTuple

from simulator.core.contract.network import InputList, Inputs, row, see_amount
from simulator.core.jit.kernel import kernel
from simulator.rummy.melds.playable_cards import playable
from simulator.rummy.model.cards import Cards, has, size
from simulator.rummy.model.meld_records import bunch_worth
from simulator.rummy.model.pile import card_at
from simulator.rummy.model.state import left_of
from simulator.rummy.view.move_queries import completing, lay_offs
from simulator.rummy.view.record import View
from simulator.rummy.view.table_queries import hand_size, is_opponent, known, points, unseen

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
    rules, rival = view._board.rules, left_of(view._board.rules, view.seat)
    while not is_opponent(view, rival):
        rival = left_of(rules, rival)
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


@kernel
def meldable(view: View, cards: Cards, doubles: Cards) -> Cards:
    return playable(view._board.tableau, cards, doubles, True)


@kernel
def deepest(view: View, cards: Cards) -> int:
    """The depth of the deepest discard that is among these, or 0."""
    pile = view._board.pile
    if cards & pile.held.once:
        for depth in range(pile.length, 0, -1):
            if has(cards, card_at(pile, depth)):
                return depth
    return 0


@kernel
def takeable(view: View, cards: Cards, pile: Cards) -> Cards:
    """Roughly, those of some discards that the holder of these cards could take for."""
    return pile & meldable(view, cards | pile, cards & pile)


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
