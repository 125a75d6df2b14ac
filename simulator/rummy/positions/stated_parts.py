"""Puts down the melds and puts the question of a stated position, or says why they cannot be."""

import re
from collections.abc import Sequence

from simulator.core.contract.positions import Statement
from simulator.core.jit import each
from simulator.core.notation.cards import WrittenCard, parse_cards, with_symbols
from simulator.core.notation.errors import InputError, about
from simulator.core.notation.ranks import JOKER
from simulator.rummy.engine.records import Table
from simulator.rummy.engine.steps import STEPS
from simulator.rummy.engine.turns import (
    ask_next_caller,
    begin_turn,
    begin_turn_after_draw,
    demand_play,
)
from simulator.rummy.melds.play_counting import legal_cards, play_at, play_count
from simulator.rummy.melds.single_play import gather, put_down
from simulator.rummy.melds.wild_swaps import note_wilds
from simulator.rummy.model.actions import (
    NO_SWAP,
    RUN,
    SET,
    STOP,
    cards_in,
    kind_of,
    meld_of,
    naturals_of,
    play_size,
    stand_ins_of,
)
from simulator.rummy.model.cards import (
    ALL_SUITS,
    JOKER_CARD,
    NO_CARD,
    Card,
    add,
    as_held,
    card,
    card_name,
    fill,
    has,
    just,
    of_rank,
    rank_of,
)
from simulator.rummy.model.meld_records import Tableau
from simulator.rummy.model.rule_keys import (
    FLOATING,
    FREE_TOP,
    NEW_MELD,
    NO_CALL,
    WITH_HAND,
    has_penalty,
)
from simulator.rummy.model.state import DRAW, SWAP, Board, left_of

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


def last_discarder(statement: Statement, decision: str) -> int:
    last = statement.players - 1
    if "whose_turn" in statement and decision != "call":
        raise InputError("whose_turn is for decision=call; leave it out")
    stated = statement.number("whose_turn", last, 1)
    if stated is None and decision == "call" and last > 1:
        statement.assume("The player before you has just discarded.")
    return stated or last


def ask(statement: Statement, table: Table, decision: str) -> None:
    state, board = table.state, table.seat_view._board
    is_before_draw = decision in ("draw", "call")
    if not board.seats[0].hand_size and not (is_before_draw and board.rules.go_out == FLOATING):
        raise InputError("with no cards in hand, you have nothing to decide")
    if is_before_draw and "taken" in statement:
        raise InputError("taken is for after the draw; give the decision")
    if decision == "call":
        _offer_call(table, last_discarder(statement, decision))
        return
    if decision == "draw":
        begin_turn(state, board, 0)
        if board.phase != DRAW:
            raise InputError("with no stock to draw from, the hand is over by these rules")
        return
    begin_turn_after_draw(state, board, 0)
    if "taken" in statement:
        _note_taken(statement, table, decision)
    if decision == "swap" and board.phase != SWAP:
        raise InputError(
            "you have no swap: it takes wild_swap=true, a card that a melded wild names, and no "
            "card that must be played first"
        )
    if decision != "swap" and board.phase == SWAP:
        STEPS.apply(table, NO_SWAP)
    if decision == "discard":
        STEPS.apply(table, STOP)


def _note_taken(statement: Statement, table: Table, decision: str) -> None:
    board = table.seat_view._board
    if str(statement.text("taken")).strip().casefold() == "pile":
        if not has_penalty(statement.rules):
            raise InputError("taken: pile is for rules with a pile_penalty; name one card")
        board.owes_meld, board.seats[0].penalty = True, board.rules.pile_penalty
        return
    with about("taken"):
        written = parse_cards(statement.text("taken"))
    taken = as_cards("taken", written)
    if len(taken) != 1 or not has(table.state.hands[0].once, taken[0]):
        raise InputError("taken: name one card, which must be in your hand too")
    add(table.state.seen[0], just(taken[0]))
    board.tableau.chosen = taken[0]
    if board.rules.top_discard != FREE_TOP:
        if decision == "discard" or not has(board.playable, taken[0]):
            raise InputError(f"taken: by these rules the {spelt(taken)} must be played at once")
        board.tableau.may_lay_off &= board.rules.take_for != NEW_MELD
        if board.rules.take_with == WITH_HAND:
            statement.assume(f"No other card came with the {spelt(taken)}.")
        if not has(legal_cards(board.tableau), taken[0]):
            raise InputError(f"taken: by these rules the {spelt(taken)} must go in a new meld")
        board.swappable = 0
        demand_play(board, taken[0])


def _offer_call(table: Table, discarder: int) -> None:
    state, board = table.state, table.seat_view._board
    if board.rules.call == NO_CALL:
        raise InputError("these rules have no calls; give some, as in --set call=rummy")
    board.turn, board.next_turn = discarder, left_of(board.rules, discarder)
    state.unasked, state.callers = 1, 0  # Only seat 0.
    if not (board.pile.length and ask_next_caller(state, board)):
        raise InputError(
            "by these rules you can call no card of that pile; give all the melds, and the pile "
            "with the discard that was just made"
        )
