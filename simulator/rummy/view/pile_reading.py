"""Quick estimates of who could use which cards, for features and for the network."""

from simulator.core.jit import each, kernel
from simulator.rummy.melds.playable_cards import in_runs, playable
from simulator.rummy.model.cards import PACK, Cards, has, just, neighbours, same_ranks, size
from simulator.rummy.model.pile import card_at
from simulator.rummy.model.state import left_of
from simulator.rummy.view.table_queries import View, is_opponent


@kernel(inline=True)
def meldable(view: View, cards: Cards, doubles: Cards) -> Cards:
    return playable(view._board.tableau, cards, doubles, True)


@kernel(inline=True)
def takeable(view: View, cards: Cards, pile: Cards) -> Cards:
    """Roughly, those of some discards that the holder of these cards could take for."""
    return pile & meldable(view, cards | pile, cards & pile)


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
def melding_pairs(view: View, cards: Cards, alone: Cards) -> int:
    """The pairs of these cards that make a meld with that one."""
    rules, same = view._board.tableau.rules, size(cards & same_ranks(alone & PACK))
    beside = cards & neighbours(alone, view.low_aces)
    pairs = same * (same - 1) // 2 + int(in_runs(rules, alone | beside, 0) != 0)
    for card in each(beside):
        beyond = cards & neighbours(just(card), view.low_aces)
        pairs += int(in_runs(rules, alone | just(card) | beyond, 0) != 0)
    return pairs


@kernel
def next_opponent(view: View) -> int:
    """The first to your left."""
    rival = left_of(view._board.rules, view.seat)
    while not is_opponent(view, rival):
        rival = left_of(view._board.rules, rival)
    return rival
