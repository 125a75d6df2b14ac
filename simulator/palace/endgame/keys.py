"""A position as the prover knows it, and the same packed into a few words.

It is the engine's own state, in which each card that the prover cannot see is of BACK_RANK.
"""

from typing import Final

from simulator.core.engine.base_view import MAX_SEATS
from simulator.core.jit import Record, array, kernel
from simulator.palace.engine.deal import resume_play
from simulator.palace.engine.special_plays import ask_victim
from simulator.palace.model.cards import (
    BACK_RANK,
    NO_RANK,
    RANK_BITS,
    Cards,
    cards_of,
    count,
    ranks_of,
    size,
)
from simulator.palace.model.rule_schema import Rules
from simulator.palace.model.state import COMPLETE, GIFT, MATCH, PLAY, State

_TURN, _PILE, _STREAKS, _POOL, _SEATS = range(5)
_HAND, _TABLE, _SLOTS, _A_SEAT = range(4)  # the words of each seat that is still in
_MOST_WORDS = _SEATS + _A_SEAT * MAX_SEATS
_SMALL, _LARGE = 4, 7  # bits, for a rank or a seat, and for a number of cards
BACKS: Final = (1 << RANK_BITS) - 1 << BACK_RANK * RANK_BITS
"""As a set of ranks."""


class Key(Record):
    words: list[int] = array(_MOST_WORDS)


class Ending(Record):
    """With a table's state, all that a key holds."""

    prover: int
    players: int  # who are still in
    seats: list[int] = array(MAX_SEATS)
    pool: Cards  # the cards that the backs may be
    slots: list[int] = array(MAX_SEATS)  # by seat: see `model/slots`
    pending: int  # the prover's action, from 1, if it is chosen and luck has yet to answer


@kernel
def key_width(ending: Ending) -> int:
    return _SEATS + _A_SEAT * ending.players


@kernel
def _push(word: int, value: int, bits: int) -> int:
    return word << bits | value


@kernel
def _pop(word: int, bits: int) -> tuple[int, int]:
    return word >> bits, word & (1 << bits) - 1


@kernel
def pack(key: Key, ending: Ending, state: State, rules: Rules) -> None:
    """Positions that differ only in what no rule looks at get the same key."""
    words, in_offer = key.words, int(state.phase in (MATCH, COMPLETE))
    again = state.plays_again and (state.phase != PLAY or not rules.again_must)
    word = _push(ending.pending, state.stock_size, _LARGE)
    for value in (
        state.phase,
        state.asked,
        state.turn,
        state.top,
        state.counts_as,
        state.to_follow,
    ):
        word = _push(word, value, _SMALL)
    for value in (
        state.offer_rank * in_offer,
        state.offer_count * in_offer,
        min(state.skips, MAX_SEATS),
    ):
        word = _push(word, value, _SMALL)
    is_down = state.allowed != rules.going_up[state.to_follow]
    for flag in (again, is_down, state.direction < 0 and ending.players > 2, state.moves > 0):
        word = _push(word, int(flag), 1)
    words[_TURN], words[_PILE], words[_STREAKS], words[_POOL] = (
        word,
        state.pile,
        state.streaks,
        ending.pool,
    )
    for index in range(ending.players):
        seat, first = state.seats[ending.seats[index]], _SEATS + _A_SEAT * index
        words[first + _HAND] = seat.hand
        words[first + _TABLE] = seat.face_up + cards_of(NO_RANK, seat.face_down_size)
        words[first + _SLOTS] = ending.slots[ending.seats[index]]


@kernel
def unpack(key: Key, ending: Ending, state: State, rules: Rules) -> None:
    words = key.words
    word, state.moves = _pop(words[_TURN], 1)
    word, is_reversed = _pop(word, 1)
    word, is_down = _pop(word, 1)
    word, again = _pop(word, 1)
    word, state.skips = _pop(word, _SMALL)
    word, state.offer_count = _pop(word, _SMALL)
    word, state.offer_rank = _pop(word, _SMALL)
    word, state.to_follow = _pop(word, _SMALL)
    word, state.counts_as = _pop(word, _SMALL)
    word, state.top = _pop(word, _SMALL)
    word, state.turn = _pop(word, _SMALL)
    word, state.asked = _pop(word, _SMALL)
    word, state.phase = _pop(word, _SMALL)
    ending.pending, state.stock_size = _pop(word, _LARGE)
    state.direction, state.plays_again = 1 - 2 * is_reversed, again != 0
    state.allowed = (
        rules.going_down[state.to_follow] if is_down else rules.going_up[state.to_follow]
    )
    state.pile, state.streaks, ending.pool = words[_PILE], words[_STREAKS], words[_POOL]
    state.pile_size, state.streak_ranks, state.burnt = size(state.pile), ranks_of(state.streaks), 0
    state.players_left = ending.players
    for index in range(ending.players):
        number, first = ending.seats[index], _SEATS + _A_SEAT * index
        seat, ending.slots[number] = state.seats[number], words[first + _SLOTS]
        seat.hand, seat.face_down_size = words[first + _HAND], count(words[first + _TABLE], NO_RANK)
        seat.face_up = words[first + _TABLE] - cards_of(NO_RANK, seat.face_down_size)
        seat.hand_size, seat.seen, seat.place = size(seat.hand), 0, 0
        state.gone &= ~(1 << number)
    ask_again(state, rules)


@kernel
def ask_again(state: State, rules: Rules) -> None:
    """Work out what the seat that is asked may play, from the cards that it has now."""
    state.playable = 0
    if state.phase == PLAY:
        resume_play(state, rules)
    elif state.phase == GIFT:
        ask_victim(state, rules, state.asked)
