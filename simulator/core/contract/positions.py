"""Positions: what a game supplies to read and describe them, and how people state one."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from simulator.core.engine.base_view import MAX_SEATS
from simulator.core.jit import Int8, Record, Rows, array
from simulator.core.notation.cards import WrittenCard, parse_cards, rank_word, split_seats
from simulator.core.notation.errors import InputError, about, match_name
from simulator.core.notation.ranks import JOKER
from simulator.core.notation.value_types import Whole
from simulator.core.rules.schema import RuleSet

THEIRS = "their_"
SUITS = 4

_UNSTATED = ("", "?")
_ZERO = ("none", "empty")


def stated_keys(written: Mapping[str, object], keys: Collection[str]) -> dict[str, object]:
    """The values that were given, under the proper names of their keys."""
    stated: dict[str, object] = {}
    for typed, value in written.items():
        key = typed if typed in keys else match_name(str(typed), keys, "position key")
        if key in stated:
            raise InputError(f"{key} is given twice; keep one")
        if not _is_blank(value):
            stated[key] = value
    return stated


def _is_blank(value: object) -> bool:
    """As an empty cell of a DataFrame may be. No cards are `none`."""
    if isinstance(value, str):
        return value.strip() == ""
    return value is None or str(value) in ("nan", "<NA>")


def players_named(stated: Mapping[str, object]) -> int:
    """The smallest table that has a seat for everyone who is mentioned."""
    theirs = [(key, value) for key, value in stated.items() if key.startswith(THEIRS)]
    return 1 + max((len(_by_seat(key, value)) for key, value in theirs), default=1)


def as_written(key: str, value: object) -> str:
    """A value as its option takes it."""
    if isinstance(value, str) or not isinstance(value, Iterable):
        return str(value)
    parts = _by_seat(key, value) if key.startswith(THEIRS) or key.endswith("melds") else [value]
    return " / ".join("" if part == "" else " ".join(_words(part)) or "none" for part in parts)


def _words(value: object) -> list[str]:
    if isinstance(value, str) or not isinstance(value, Iterable):
        return [str(value)]
    return [word for each in value for word in _words(each)]


def _by_seat(key: str, value: object) -> list[object]:
    """Numbers may be kept apart in any way, but one seat's cards go together."""
    if key.endswith(("_size", "_down", "_points", "_total")):
        return list(re.split(r"\s*[/,;]\s*|\s+", " ".join(_words(value)).strip(" []")))
    return split_seats(value)


class Statement:
    """Hands out the values, and keeps track of the cards named and of what had to be assumed."""

    def __init__(self, stated: Mapping[str, object], rules: RuleSet, players: int) -> None:
        self.rules = rules
        self.players = players
        self.assumptions: list[str] = []
        self._stated = stated
        self._named: list[tuple[str, WrittenCard]] = []

    def __contains__(self, key: str) -> bool:
        return key in self._stated

    def assume(self, text: str) -> None:
        if text not in self.assumptions:
            self.assumptions.append(text)

    def only(self, keys: tuple[str, ...], why: str) -> None:
        if others := [key for key in self._stated if key not in keys]:
            raise InputError(f"{others[0]} has no place {why}; leave it out")

    def text(self, key: str) -> object:
        return self._stated.get(key)

    def word(self, key: str, words: tuple[str, ...]) -> str | None:
        return match_name(str(self._stated[key]), words, key) if key in self else None

    def cards(self, key: str) -> list[WrittenCard] | None:
        return self.name(key, self._stated[key]) if key in self else None

    def name(self, key: str, written: object) -> list[WrittenCard]:
        """Read cards, which then count against the pack."""
        with about(key):
            cards = parse_cards(written)
        self._named += [(key, card) for card in cards if card.rank]
        return cards

    def number(self, key: str, most: int, least: int = 0) -> int | None:
        return _number(key, self._stated.get(key, ""), least, most)

    def their_cards(self, key: str) -> list[list[WrittenCard] | None]:
        parts = self._theirs(key)
        parts += [""] * (self.players - 1 - len(parts))
        return [None if part == "" else self.name(key, part) for part in parts]

    def their_numbers(self, key: str, most: int, least: int = 0) -> list[int | None]:
        """A single number holds for them all."""
        parts = self._theirs(key)
        parts = parts * (self.players - 1) if len(parts) == 1 else parts
        parts += [""] * (self.players - 1 - len(parts))
        return [_number(key, part, least, most) for part in parts]

    def _theirs(self, key: str) -> list[object]:
        parts = _by_seat(key, self._stated[key]) if key in self else []
        if len(parts) >= self.players:
            raise InputError(
                f"{key} is given for {len(parts)} others, but the table has {self.players} players"
            )
        return parts

    def check_pack(self, packs: int, jokers: int) -> None:
        """Refuse more cards of a kind than there are."""
        ranks = Counter(card.rank for _, card in self._named)
        for rank, number in ranks.items():
            there_are = jokers if rank == JOKER else SUITS * packs
            if number > there_are:
                keys = [key for key, card in self._named if card.rank == rank]
                raise _too_many(f"{number} {rank_word(rank, number)}", keys, there_are)
        suited = Counter(card for _, card in self._named if card.suit is not None)
        for card, number in suited.items():
            if number > packs:
                keys = [key for key, each in self._named if each == card]
                raise _too_many(f"{card} {number} times", keys, packs)


def _too_many(what: str, keys: list[str], there_are: int) -> InputError:
    where = " and ".join(dict.fromkeys(keys))
    have = f"only {there_are}" if there_are else "none"
    return InputError(f"the position has {what} (in {where}), but these rules have {have}")


def _number(key: str, written: object, least: int, most: int) -> int | None:
    text = str(written).strip().casefold().replace("−", "-")
    if text in _UNSTATED:
        return None
    with about(key):
        return int(Whole(least, most).parse(0 if text in _ZERO else text))


class BasePosition(Record):
    """A game's own adds `seat_view`, the hidden `real_cards` of one that was sampled, and its
    gaps: what the seat would see, but nobody has stated.

    A position from a real game has no gaps. Its legal actions never depend on them.
    """

    number: int
    is_stated: bool
    has_gaps: bool
    entries: list[Int8] = array(MAX_SEATS)  # by seat, who has played there
    choices: int  # how many are being played on

    # Where it was sampled.
    game: int
    entry: int


@dataclass(frozen=True, eq=False)
class PositionKit:
    position: type[BasePosition]

    keys: Mapping[str, str]
    """What a statement can say, with the meaning of each key.

    Those that start with `their_` have a value for each other seat, in playing order.
    """

    read: Callable[[Statement, Any, Any], str]
    """Given (statement, a table with its rules, a blank position), fill in the last.

    It returns the decision. An impossible position is an InputError.
    """

    fill_gaps: Callable[[Any, Any], None]
    """The kernel (position, stream): complete the view at random, ready for `imagine`."""

    describe: Callable[[Any], list[str]]
    """A position that was read, in a few sentences."""

    views: Callable[[Rows], Rows] = lambda positions: positions["seat_view"]
    """Given positions, the views of which their features are taken."""
