"""500 Rummy: the melded wilds, and the naturals that may be swapped for them."""

from typing import NamedTuple

from tests.referee.rummy.cards import RANK, value
from tests.referee.rummy.melds import Meld, Slot


class MeldedWild(NamedTuple):
    card: str
    meld: Meld
    slot: Slot
    seat: int
    times: int
    """2 if the play that put it down was doubled, 0 if plays score nothing, and otherwise 1."""


class MeldedWilds:
    """Those that can still be swapped, in the order in which they were played."""

    def __init__(self, rules, wild_rank):
        self.rules = rules
        self.wild_rank = wild_rank
        self.wilds = []

    def note(self, play, cards, seat, times):
        """Follow a play, which had one of `cards` for each of its pieces."""
        if not self.rules["wild_swap"]:
            return
        for card, piece in zip(cards, play.pieces, strict=True):
            place = (play.meld, piece.slot)
            if piece.is_wild:
                self.wilds.append(MeldedWild(card, *place, seat, times))
            else:  # A natural that is laid off for a wild makes that wild stay.
                self.wilds = [wild for wild in self.wilds if (wild.meld, wild.slot) != place]

    def swaps(self, cards):
        """By its action, each natural among `cards` with a wild that it may replace."""
        found = {}
        for wild in self.wilds:
            for card in cards:
                if wild.slot.card in (card, RANK[card]) and RANK[card] != self.wild_rank:
                    action = f"swap {card} for {wild.card} on {wild.meld.number}"
                    found.setdefault(action, (card, wild))
        return found

    def swap(self, natural, wild):
        """Return what the swap adds to the points of whoever played the wild."""
        self.wilds.remove(wild)
        if wild.slot in wild.meld.open_to_naturals:
            wild.meld.open_to_naturals.remove(wild.slot)
        gained = value(natural, self.rules, self.wild_rank, wild.slot.low)
        return wild.times * (gained - value(wild.card, self.rules, self.wild_rank))
