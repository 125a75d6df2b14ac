"""A stated position of Palace: its pile, its offer, its gaps, and how it is described."""

from collections.abc import Sequence

from simulator.compiler.native import native
from simulator.core.contract.events import BACK
from simulator.core.contract.positions import BasePosition, Statement
from simulator.core.contract.words import spaced
from simulator.core.engine.base_table import NOBODY
from simulator.core.engine.base_view import MAX_SEATS
from simulator.core.engine.random_streams import Stream, below
from simulator.core.jit import Record, Rows, array, kernel
from simulator.core.notation.cards import UNKNOWN_RANK, WrittenCard, rank_word
from simulator.core.notation.errors import InputError, about, counted
from simulator.core.notation.ranks import parse_rank, rank_name
from simulator.palace.engine.dealing import Hidden
from simulator.palace.engine.pile import add_to_pile, burns_pile, close_streaks
from simulator.palace.engine.special_plays import offer_again, offer_drawn
from simulator.palace.engine.steps import Table
from simulator.palace.model.cards import (
    ALL_RANKS,
    MAX_CARDS,
    NO_RANK,
    Cards,
    cards_of,
    count,
    has,
    lowest,
    names,
    size,
    without,
)
from simulator.palace.model.rule_keys import ANY_MATCH, NO_COMPLETION
from simulator.palace.model.state import COMPLETE, PLAY, SWAP
from simulator.palace.view.table_queries import View, goes_lower, unseen

UNKNOWN = WrittenCard(UNKNOWN_RANK, None)


class Gaps(Record):
    """Numbers of cards. The view's `pile_size` counts those of the pile already."""

    face_up: list[int] = array(MAX_SEATS)
    pile: int
    burnt: int
    unsplit: bool  # nobody said which of the seat's cards were dealt face up


class Position(BasePosition):
    """One that was stated is seen from seat 0."""

    seat_view: View
    real_cards: Hidden
    gaps: Gaps


@kernel
def fill_gaps(position: Position, stream: Stream) -> None:
    view, gaps = position.seat_view, position.gaps
    pool = unseen(view)
    unburning = without(pool, view.burns | view.gifts)
    drawn = _random_cards(unburning if size(unburning) >= gaps.pile else pool, gaps.pile, stream)
    view.pile += drawn
    pool -= drawn
    for seat in range(view.players):
        drawn = _random_cards(pool, gaps.face_up[seat], stream)
        view._seats[seat].face_up += drawn
        pool -= drawn
    view.burnt += _random_cards(pool, gaps.burnt, stream)
    if gaps.unsplit:
        cards = view.hand + view.face_up
        view._seats[0].face_up = _random_cards(cards, view.table_size, stream)
        view.hand = cards - view._seats[0].face_up
    view.face_up = view._seats[0].face_up
    if view._phase == SWAP:
        for _ in range(below(stream, view.players)):
            _move_on_one_seat(view)


@kernel
def _random_cards(pool: Cards, number: int, stream: Stream) -> Cards:
    """So many of the cards, each choice of them as likely as the next."""
    chosen, left = 0, size(pool)
    while number:
        card = cards_of(lowest(pool), 1)
        taken = below(stream, left) < number
        chosen += card * taken
        number -= taken
        pool, left = pool - card, left - 1
    return chosen


@kernel
def _move_on_one_seat(view: View) -> None:
    """Before the swap, seats differ in their face-up cards alone."""
    carried = view._seats[view.players - 1].face_up
    for seat in range(view.players):
        view._seats[seat].face_up, carried = carried, view._seats[seat].face_up
    view.seat += 1


def describe(position: Position) -> list[str]:
    view, gaps = position.seat_view, position.gaps
    if gaps.unsplit:
        return [f"You were dealt {_shown(view.hand + view.face_up)}."]
    lines = []
    for seat in range(view.players if view._phase != SWAP else 1):
        shown = view._seats[seat]
        known = shown.known if seat else view.hand if shown.hand_size else 0
        lines.append(
            f"{f'Opponent {seat} has' if seat else 'You have'} "
            f"{_shown(known, shown.hand_size - len(names(int(known))))} in hand, "
            f"{_shown(shown.face_up, gaps.face_up[seat])} face up "
            f"and {counted(shown.face_down_size, 'card')} face down."
        )
    if view._phase != SWAP:
        pile = "is empty"
        if view.pile_size:
            top = f", with {rank_name(view.top)} on top" if view.top else ""
            pile = f"has {counted(view.pile_size, 'card')}{top}{_said(view)}"
        lines.append(f"The pile {pile}. The stock has {counted(view.stock_size, 'card')}.")
    if view.offer_count:
        when = f"out of turn, after opponent {view._to_turn}" if view.out_of_turn else "at once"
        lines.append(f"You may add {_shown(cards_of(view.offer_rank, view.offer_count))} {when}.")
    return lines


def _said(view: View) -> str:
    """What the player of the card to follow said, if the cards alone do not tell."""
    if view._phase not in (PLAY, COMPLETE) or not view.to_follow:
        return ""
    if count(view.choose_orders, view.to_follow) and goes_lower(view):
        return f", and play goes lower from the {rank_name(view.to_follow)}"
    is_named = count(view.any_ranks, view.counts_as)
    return f", named as {rank_name(view.to_follow)}" if is_named else ""


def _shown(cards: int, unknown: int = 0) -> str:
    return spaced([*names(int(cards)), *BACK * int(unknown)])


def views(positions: Rows) -> Rows:
    """With the face-up cards that were not stated in the place of NO_RANK, so that they count."""
    found: Rows = positions["seat_view"].copy()
    found["_seats"]["face_up"] += positions["gaps"]["face_up"]
    return found


def stated_pile(statement: Statement) -> list[WrittenCard]:
    pile, size = statement.cards("pile"), statement.number("pile_size", MAX_CARDS)
    if pile is None and not size:
        statement.assume("The pile is empty.")
    pile = pile or []
    if size is not None and size < len(pile):
        raise InputError(f"pile_size is {size}, but pile has {counted(len(pile), 'card')}")
    return [UNKNOWN] * ((size or 0) - len(pile)) + pile


def lay_pile(
    statement: Statement, table: Table, pile: Sequence[WrittenCard], decision: str
) -> None:
    """Put the cards down one by one, as the engine would.

    It leaves the skips that wait if the top card's turn is not over: its own, and those of the
    cards beneath after which their player had to play again.
    """
    state, rules = table.state, table.rules
    to_follow: int | None = NO_RANK  # the last card that is not see-through, unless it is unknown
    for rank, _ in pile:
        if rank == UNKNOWN_RANK:
            state.pile_size += 1
            state.streaks = state.streak_ranks = 0
            state.counts_as = state.to_follow = NO_RANK
            state.allowed, to_follow = ALL_RANKS, None
            continue
        is_start_card = rules.start_card and not state.pile_size
        waiting = state.skips if has(rules.plays_again, state.counts_as) else 0
        _lay_card(table, rank, is_start_card)
        skips = int(has(rules.skip, state.counts_as) and not is_start_card)
        state.skips = waiting + skips if rules.skip_stacks else max(waiting, skips)
        if not has(rules.see_through, rank):
            is_said = not is_start_card or "named" in statement or "order" in statement
            to_follow = rank if is_said else NO_RANK
    if to_follow is None and decision not in ("victim", "gift"):
        raise InputError("pile: name the card that has to be followed, and those above it")
    state.allowed = rules.legal_on[state.to_follow]
    is_drawn = statement.number("whose_turn", statement.players - 1) == 0
    is_out_of_turn = decision == "offer" and rules.out_of_turn != NO_COMPLETION and not is_drawn
    followed = to_follow if to_follow and (decision == "play" or is_out_of_turn) else NO_RANK
    _read_named(statement, table, has(rules.any_rank, followed))
    _read_order(statement, table, has(rules.choose_order, followed))


def _lay_card(table: Table, rank: int, is_start_card: bool) -> None:
    state, rules = table.state, table.rules
    if not (has(state.allowed, rank) or rank in (state.top, state.counts_as)):
        raise InputError(
            f"pile: {rank_name(rank)} cannot go on {rank_name(state.to_follow)}; "
            "list the pile from the bottom to the top"
        )
    if has(rules.give_pile, rank) and not is_start_card:
        raise InputError(f"pile: the {rank_word(rank, 1)} would have left the game")
    add_to_pile(state, rules, rank, 1)
    if has(rules.choose_order, rank):
        state.allowed |= rules.going_down[rank]
    if burns_pile(state, rules, rank):
        what = "the" if has(rules.burn, rank) else "four"
        raise InputError(
            f"pile: {what} {rank_word(state.counts_as, 1 if what == 'the' else 4)} would have "
            "burnt it; list those cards as burnt"
        )
    close_streaks(state, rules)


def _is_given(statement: Statement, key: str, is_needed: bool, rule: str) -> bool:
    if is_needed and key not in statement:
        raise InputError(f"the card to follow is one of {rule}, so give {key} too")
    if key in statement and not is_needed:
        raise InputError(f"{key} is for a play on a card of {rule}; leave it out")
    return is_needed


def _read_named(statement: Statement, table: Table, is_needed: bool) -> None:
    if _is_given(statement, "named", is_needed, "any_rank"):
        with about("named"):
            rank = parse_rank(str(statement.text("named")))
            if not has(table.rules.plain, rank):
                raise InputError(f"{rank_name(rank)} is not a plain rank of this pack")
        table.state.to_follow, table.state.allowed = rank, table.rules.going_up[rank]


def _read_order(statement: Statement, table: Table, is_needed: bool) -> None:
    if _is_given(statement, "order", is_needed, "choose_order"):
        is_down = statement.word("order", ("higher", "lower")) == "lower"
        ways = table.rules.going_down if is_down else table.rules.going_up
        table.state.allowed = ways[table.state.to_follow]


def make_offer(statement: Statement, table: Table) -> None:
    """By default it is out of turn, if the rules and the cards allow that."""
    rules, last = table.rules, statement.players - 1
    allowed = {last: rules.out_of_turn != NO_COMPLETION, 0: rules.drawn_match}
    turns = [turn for turn in allowed if allowed[turn]]
    if not turns:
        raise InputError("decision=offer needs drawn_match or out_of_turn in the rules")
    if (stated := statement.number("whose_turn", last)) is not None:
        turns = [stated]
    turn = next((each for each in turns if native(_offer)(table, each) == 0), None)
    if turn is None:
        raise InputError(
            "by these rules you have nothing to add to that pile "
            f"{'out of turn' if turns[0] else 'after your own play'}; "
            "give the pile with its top card, and a hand with the cards to add"
        )
    if turn == 0:
        statement.assume("You played the top card, and then drew those that you may add.")
    elif stated is None and last > 1:
        statement.assume("The player before you played the top card.")


@kernel
def _offer(table: Table, turn: int) -> int:
    """Returns the seat that gets an offer after this one's play, looking from seat 0 on."""
    state, rules, own = table.state, table.rules, table.state.seats[0]
    state.turn, state.offer_rank = turn, 0
    state.plays_again = has(rules.plays_again, state.counts_as)
    if state.pile_size == 0:
        return NOBODY
    if turn != 0:
        state.asked = rules.players - 1 if rules.out_of_turn == ANY_MATCH else 0
        is_made = rules.out_of_turn != NO_COMPLETION and offer_again(state, rules)
        return state.asked if is_made else NOBODY
    number = count(own.hand, state.top)
    return 0 if number and offer_drawn(state, rules, state.top, number) else NOBODY
