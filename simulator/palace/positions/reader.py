"""Reads a stated position of Palace, and refuses one that cannot arise."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from simulator.compiler.native import native
from simulator.core.contract.positions import PositionKit, Statement
from simulator.core.jit import clear_record, copy_record, kernel
from simulator.core.notation.cards import WrittenCard
from simulator.core.notation.errors import InputError, about, counted
from simulator.core.notation.value_types import Flag
from simulator.palace.decisions import DECISIONS, decision_in
from simulator.palace.engine.deal import resume_play
from simulator.palace.engine.pile import clear_pile
from simulator.palace.engine.special_plays import ask_victim
from simulator.palace.engine.steps import Table, show
from simulator.palace.engine.turns import put_question
from simulator.palace.model.cards import MAX_CARDS, Cards, cards_of, has
from simulator.palace.model.rule_keys import cards_each, pack_size, packs_for, row_size
from simulator.palace.model.state import GIFT, MATCH, OVER, PLAY
from simulator.palace.positions.stated_position import (
    UNKNOWN,
    Position,
    describe,
    fill_gaps,
    lay_pile,
    make_offer,
    stated_pile,
    views,
)

KEYS = {
    "cards": "For the swap: your hand and your face-up cards together.",
    "hand": "Your hand, or none.",
    "face_up": "Your face-up cards, or none.",
    "face_down": "How many cards you have face down.",
    "pile": "The pile from the bottom to the top, with ? for a card that you forget.",
    "pile_size": "How many cards the pile has, if you name only the top ones.",
    "named": "The rank that was named, if the card to follow is one of any_rank.",
    "order": "higher or lower, if the card to follow is one of choose_order.",
    "again": "yes if you are playing again on your own card, and so may pass where rules allow.",
    "burnt": "The burnt cards that you remember.",
    "stock": "How many cards the stock has.",
    "their_hand_size": "How many cards each of the others holds, in playing order: 3 / 7.",
    "their_known": "The cards that you know are in their hands: K K / none.",
    "their_face_up": "Their face-up cards: 2 Q A / 9 10 K.",
    "their_face_down": "How many cards they have face down.",
    "decision": f"One of {', '.join(DECISIONS)}. By default, swap if you give cards, or else play.",
    "whose_turn": "For an offer: who played the top card. 0 is you, and 1 the player after you.",
}
_SWAP_KEYS = ("cards", "hand", "face_up", "their_face_up", "decision")

Written = Sequence[WrittenCard]


@dataclass
class _Seat:
    """What is None was not stated."""

    who: str
    hand: Written
    hand_size: int | None
    face_up: Written | None
    face_down: int | None

    def is_short(self, statement: Statement) -> bool:
        """Whether it has fewer cards anywhere than it would while the stock lasts."""
        up, down = _rows(statement)
        return (
            (self.hand_size is not None and self.hand_size < statement.rules["hand_size"])
            or (self.face_up is not None and len(self.face_up) < up)
            or (self.face_down is not None and self.face_down < down)
        )


def read(statement: Statement, table: Table, position: Position) -> str:
    usual = "swap" if "cards" in statement else "play"
    decision = statement.word("decision", tuple(DECISIONS)) or usual
    native(_clear_state)(table)
    position.has_gaps = True
    if decision == "swap":
        _read_swap(statement, table, position)
    else:
        _read_play(statement, table, position, decision)
        _check_decision(statement, table, decision)
    native(_show)(
        table, position, next(each for each in range(OVER) if decision_in(each).name == decision)
    )
    return decision


@kernel
def _clear_state(table: Table) -> None:
    clear_record(table.state)
    clear_pile(table.state)
    table.state.direction, table.state.players_left = 1, table.rules.players


@kernel
def _show(table: Table, position: Position, phase: int) -> None:
    if phase == PLAY:
        resume_play(table.state, table.rules)
    elif phase == GIFT:
        ask_victim(table.state, table.rules, 0)
    elif phase != MATCH:  # An offer has been made already.
        put_question(table.state, phase, 0)
    show(table)
    copy_record(position.seat_view, table.seat_view)


def _read_swap(statement: Statement, table: Table, position: Position) -> None:
    rules = statement.rules
    hand_size, table_size = rules["hand_size"], row_size(rules, "face_up")
    face_down = row_size(rules, "face_down")
    if not table.rules.swap:
        raise InputError("these rules have no swap; to ask about a play, give hand and pile")
    statement.only(_SWAP_KEYS, "in the swap, which comes before play")
    hand, face_up = _own(statement, "hand"), _own(statement, "face_up")
    if (cards := _own(statement, "cards")) is not None:
        if hand is not None or face_up is not None:
            raise InputError("give either cards, or hand and face_up, but not both")
        _check_dealt("cards", cards, hand_size + table_size)
        hand, face_up = cards[:hand_size], cards[hand_size:]
        position.gaps.unsplit = True
        statement.assume("Any of your cards may have been the ones dealt face up.")
    _check_dealt("hand", hand or (), hand_size)
    _check_dealt("face_up", face_up or (), table_size)
    seats = [_Seat("you", hand or (), hand_size, face_up, face_down)]
    for number, shown in enumerate(statement.their_cards("their_face_up"), 1):
        if shown is not None:
            _check_dealt("their_face_up", shown, table_size)
        seats.append(_Seat(_opponent(statement, number), (), hand_size, shown, face_down))
    statement.check_pack(packs_for(rules, statement.players), rules["jokers"])
    statement.assume("You may be in any seat, and the others make their own swaps.")
    _seat_everyone(statement, table, position, seats, stock_lasts=True)
    table.state.stock_size = table.rules.stock


def _read_play(statement: Statement, table: Table, position: Position, decision: str) -> None:
    if "cards" in statement:
        raise InputError("cards is for the swap; for a play, give hand and face_up")
    seats = _stated_seats(statement)
    pile, burnt = stated_pile(statement), statement.cards("burnt") or []
    statement.check_pack(packs_for(statement.rules, statement.players), statement.rules["jokers"])
    rules, cut = statement.rules, statement.rules["stock"]
    stock = statement.number("stock", MAX_CARDS if cut == "all" else cut)
    short = next((seat for seat in seats if seat.is_short(statement)), None)
    if stock and short:
        raise InputError(
            f"while the stock lasts everyone has at least {statement.rules['hand_size']} in hand "
            f"and all their table cards, unlike {short.who}"
        )
    held = _seat_everyone(statement, table, position, seats, not (short or 0 in (stock, cut)))
    pack = pack_size(rules, statement.players)
    rest = pack - held - len(pile) - len(burnt)
    if rest < (stock or 0):
        raise InputError(
            f"the position has {pack - rest + (stock or 0)} cards in all, "
            f"but these rules have only {pack}"
        )
    dealt = statement.players * cards_each(rules)
    set_aside = pack - dealt - int(table.rules.stock)
    if stock is None:
        stock = 0 if short else max(rest - set_aside, 0)
        statement.assume(f"The stock has {counted(stock, 'card')}.")
    lay_pile(statement, table, pile, decision)
    state, gaps = table.state, position.gaps
    state.stock_size, state.burnt = stock, _bunch(burnt)
    set_aside = min(set_aside, rest - stock)
    gaps.pile, gaps.burnt = pile.count(UNKNOWN), burnt.count(UNKNOWN) + rest - stock - set_aside
    turned = int(rules["start_card"] and table.rules.stock > 0)
    state.moves = int(stock < table.rules.stock - turned or held < dealt or len(pile) > turned)
    state.moves = min(state.moves, statement.rules["max_moves"] - 1)
    if gaps.pile:
        statement.assume(f"In the pile, and dealt at random: {counted(gaps.pile, 'unnamed card')}.")
    if gaps.burnt:
        statement.assume(f"Burnt, and dealt at random: {counted(gaps.burnt, 'unnamed card')}.")


def _check_decision(statement: Statement, table: Table, decision: str) -> None:
    """Refuse a decision that does not arise on this pile, and see who plays again."""
    state, rules = table.state, table.rules
    if decision in ("name", "order"):
        key = "any_rank" if decision == "name" else "choose_order"
        if not has(getattr(rules, key), state.top):
            raise InputError(f"decision={decision} needs your card of {key} on top of the pile")
        state.plays_again = has(rules.plays_again, state.top)
    elif decision == "offer":
        make_offer(statement, table)
    elif decision in ("victim", "gift") and not (rules.give_pile and state.pile_size):
        raise InputError(f"decision={decision} needs give_pile in the rules, and a pile to give")
    elif decision == "victim" and statement.rules["give_to"] != "chosen":
        raise InputError("decision=victim needs give_to=chosen in the rules")
    elif not DECISIONS[decision].is_asked(statement.rules):
        raise InputError(f"these rules have no decision {decision}")
    if "whose_turn" in statement and decision != "offer":
        raise InputError("whose_turn is for decision=offer; leave it out")
    with about("again"):
        if "again" in statement and Flag().parse(statement.text("again")):
            if decision != "play" or not has(rules.plays_again, state.counts_as):
                raise InputError("this is for a play on your own card, of a rank that plays again")
            state.plays_again = True
    if decision not in ("name", "order", "offer") and not state.plays_again:
        state.skips = 0
    if state.skips:
        statement.assume(f"When this turn ends, {counted(state.skips, 'turn')} will be missed.")


def _rows(statement: Statement) -> tuple[int, int]:
    """How many cards are dealt face up, and how many face down."""
    return row_size(statement.rules, "face_up"), row_size(statement.rules, "face_down")


def _stated_seats(statement: Statement) -> list[_Seat]:
    up, down = _rows(statement)
    hand = _own(statement, "hand")
    if hand is None:
        raise InputError("say what you hold: cards for the swap, or hand (even none) for a play")
    face_up = statement.cards("face_up") if hand else _own(statement, "face_up")
    if not hand and face_up is None and up:
        raise InputError("with no cards in hand, give face_up, even if that is none")
    seats = [_Seat("you", hand, len(hand), face_up, statement.number("face_down", down))]
    theirs = zip(
        statement.their_cards("their_known"),
        statement.their_numbers("their_hand_size", MAX_CARDS),
        statement.their_cards("their_face_up"),
        statement.their_numbers("their_face_down", down),
        strict=True,
    )
    for number, (known, size, shown, hidden) in enumerate(theirs, 1):
        if known and size is None and UNKNOWN in known:
            size = len(known)
        seats.append(_Seat(_opponent(statement, number), known or (), size, shown, hidden))
    return seats


def _seat_everyone(
    statement: Statement, table: Table, position: Position, seats: list[_Seat], stock_lasts: bool
) -> int:
    """Settle what was not stated, and return how many cards they have in all."""
    full_hand, (up, down), held = statement.rules["hand_size"], _rows(statement), 0
    rows: Any = table.state.seats
    unknown_up = position.gaps.face_up
    for index, seat in enumerate(seats):
        has_or_have = f"{seat.who.capitalize()} {'has' if index else 'have'}"
        face_down = down if seat.face_down is None else seat.face_down
        face_up = seat.face_up
        if face_up is None:
            face_up = [UNKNOWN] * (up if face_down == down else 0)
        elif not face_up and seat.face_down is None and down:
            statement.assume(f"{has_or_have} {counted(face_down, 'card')} face down.")
        if UNKNOWN in face_up:
            statement.assume("Face-up cards that you did not name are dealt at random.")
        hand_size = seat.hand_size
        if hand_size is None:
            usual = full_hand if stock_lasts else min(len(seats[0].hand), full_hand)
            hand_size = max(len(seat.hand), usual if len(face_up) == up else 0)
            statement.assume(f"{has_or_have} {counted(hand_size, 'card')} in hand.")
        _check_seat(
            statement, has_or_have.lower(), len(seat.hand), hand_size, len(face_up), face_down
        )
        row, known = rows[index], _bunch(seat.hand)
        row["hand"], row["seen"], row["hand_size"] = known, known if index else 0, hand_size
        row["face_up"], row["face_down_size"] = _bunch(face_up), face_down
        unknown_up[index] = face_up.count(UNKNOWN)
        held += hand_size + len(face_up) + face_down
    return held


def _check_seat(
    statement: Statement, who_has: str, known: int, hand: int, up: int, down: int
) -> None:
    dealt_up, dealt_down = _rows(statement)
    if known > hand:
        raise InputError(f"{who_has} {counted(hand, 'card')} in hand, so {known} cannot be known")
    if up > dealt_up:
        raise InputError(f"{who_has} {up} cards face up, but these rules deal only {dealt_up}")
    if up and down < dealt_down:
        raise InputError(f"{who_has} cards face up, so all {dealt_down} are still face down")
    if up and not hand and statement.rules["face_up_to_hand"]:
        raise InputError(f"{who_has} no hand, so face_up_to_hand has moved the face-up cards to it")
    if not hand + up + down:
        raise InputError(f"{who_has} no cards; count only the players who are still in")


def _own(statement: Statement, key: str) -> Written | None:
    cards = statement.cards(key)
    if cards and UNKNOWN in cards:
        raise InputError(f"{key}: you can see these cards, so name each of them")
    return cards


def _check_dealt(key: str, cards: Written, number: int) -> None:
    if len(cards) != number:
        raise InputError(f"{key}: these rules deal {counted(number, 'card')}, not {len(cards)}")


def _opponent(statement: Statement, number: int) -> str:
    return "your opponent" if statement.players == 2 else f"opponent {number}"


def _bunch(cards: Written) -> Cards:
    return sum(cards_of(card.rank, 1) for card in cards if card.rank)


POSITIONS = PositionKit(Position, KEYS, read, fill_gaps, describe, views)
