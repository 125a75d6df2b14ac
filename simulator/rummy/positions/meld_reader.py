"""Reads melds as people write them, and puts them down by the engine's own rules."""

import re
from collections.abc import Sequence

from simulator.core.contract.positions import Statement
from simulator.core.jit.primitives import each
from simulator.core.notation.cards import WrittenCard, parse_cards, with_symbols
from simulator.core.notation.errors import InputError, about
from simulator.core.notation.ranks import JOKER
from simulator.rummy.melds.play_counting import play_at, play_count
from simulator.rummy.melds.single_play import gather, put_down
from simulator.rummy.melds.wild_swaps import note_wilds
from simulator.rummy.model.actions import (
    RUN,
    SET,
    cards_in,
    kind_of,
    meld_of,
    naturals_of,
    play_size,
    stand_ins_of,
)
from simulator.rummy.model.card_text import card_name
from simulator.rummy.model.cards import (
    ALL_SUITS,
    JOKER_CARD,
    NO_CARD,
    Card,
    add,
    as_held,
    card,
    fill,
    has,
    just,
    of_rank,
    rank_of,
)
from simulator.rummy.model.meld_records import Tableau
from simulator.rummy.model.state import Board

_NAMING = re.compile(r"=\s*([^\s,;\]\"']+)")


def as_cards(key: str, written: Sequence[WrittenCard]) -> list[Card]:
    for each_card in written:
        if not each_card.rank:
            raise InputError(f"{key}: these cards are in plain view, so name each of them")
        if each_card.suit is None and each_card.rank != JOKER:
            raise InputError(f"{key}: {each_card} needs a suit, as in {each_card}h")
    return [JOKER_CARD if suit is None else card(rank, suit) for rank, suit in written]


def spelt(cards: Sequence[Card]) -> str:
    return with_symbols(" ".join(map(card_name, cards)))


class WrittenMeld:
    """Its cards as they lie, and those that its wilds are said to stand for, as in `joker=7h`."""

    def __init__(self, statement: Statement, key: str, written: object) -> None:
        text = " ".join(map(str, written)) if isinstance(written, list | tuple) else str(written)
        self.key = key
        self.cards = as_cards(key, statement.name(key, _NAMING.sub("", text)))
        with about(key):
            self._named = parse_cards(_NAMING.findall(text))

    def put_down(self, board: Board, owner: int) -> int:
        """Returns its points. A card that one of its wilds stands for is laid off afterwards."""
        tableau = board.tableau
        named = {card(rank, suit) for rank, suit in self._named if suit is not None}
        later = [each for each in self.cards if each in named and tableau.rules.natural_for_wild]
        first = [each for each in self.cards if each not in later]
        points = _make(board, self._reading(tableau, first), owner)
        if later:
            plays = _plays_of(tableau, later, tableau.meld_count)
            points += _make(board, self._some(plays)[0], owner)
        return points

    def _reading(self, tableau: Tableau, cards: Sequence[Card]) -> int:
        """Where wilds leave it open, the order in which the cards lie settles what they are."""
        plays = self._some([play for play in _plays_of(tableau, cards, 0) if self._names(play)])
        in_order = [play for play in plays if _lies_as(play, cards, tableau.rules.wilds)] or plays
        has_wilds = any(has(tableau.rules.wilds, each) for each in cards)
        runs = {naturals_of(play) | stand_ins_of(play) for play in in_order if kind_of(play) == RUN}
        if has_wilds and len(runs) + any(kind_of(play) != RUN for play in in_order) > 1:
            raise InputError(
                f"{self.key}: {spelt(self.cards)} could be more than one meld; "
                "say what a wild stands for, as in joker=7h"
            )
        return in_order[0]

    def _some(self, plays: list[int]) -> list[int]:
        if not plays:
            raise InputError(
                f"{self.key}: {spelt(self.cards)} is not a meld by these rules; "
                "put / between one meld and the next"
            )
        return plays

    def _names(self, play: int) -> bool:
        places = cards_in(play, ALL_SUITS if kind_of(play) == SET else stand_ins_of(play))
        return all(
            places & (of_rank(rank) if suit is None else just(card(rank, suit)))
            for rank, suit in self._named
        )


def _plays_of(tableau: Tableau, cards: Sequence[Card], meld: int) -> list[int]:
    """The plays of just these cards on a meld, or for 0 as a new one. They become the usable."""
    fill(tableau.usable, 0, 0)
    for each_card in cards:
        add(tableau.usable, just(each_card))
    tableau.chosen, tableau.must_play, tableau.may_lay_off = NO_CARD, False, meld > 0
    plays = (int(play_at(tableau, index)) for index in range(play_count(tableau)))
    return [play for play in plays if play_size(play) == len(cards) and meld_of(play) == meld]


def _lies_as(play: int, cards: Sequence[Card], wilds: int) -> bool:
    """Whether a run has its wilds where these cards do, read upwards or downwards."""
    if kind_of(play) != RUN:
        return True
    slots = list(each(naturals_of(play) | stand_ins_of(play)))
    places = [as_held(just(slot)) if has(naturals_of(play), slot) else 0 for slot in slots]
    written = [0 if has(wilds, one) else just(rank_of(one) - 1) for one in cards]
    is_upwards = places == written
    return is_upwards or (places[::-1] == written and sum(map(bool, written)) > 1)


def _make(board: Board, play: int, owner: int) -> int:
    gather(board.tableau, play)
    points = int(put_down(board.tableau, play, owner))
    note_wilds(board, play, owner)
    return points
