"""The types of value that a rule or an option can have, each read as people type it."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from typing import Any

from simulator.core.notation.errors import InputError, match_name, normal_name, quoted, suggestion
from simulator.core.notation.ranks import ACE, JACK, JOKER, RANKS, parse_rank, rank_name, rank_value

_FLAGS = dict.fromkeys(["true", "yes", "on", "y", "1"], True)
_FLAGS |= dict.fromkeys(["false", "no", "off", "n", "0"], False)
_NOTHING = ("none", "off", "never", "no", "false")
_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve thirteen".split()  # noqa: SIM905
_BETWEEN_RANKS = re.compile(r"[+,&\s\[\]]+|\band\b", re.IGNORECASE)
_SPAN = re.compile(r"\b(\w{1,9}) ?(?:-|–|\.\.| to ) ?(\w{1,9})\b")
_AND_UP = re.compile(r"\b(\w{1,9}) ?\+(?! *[\w\"'“‘])")
_MOST_DIGITS = 30
_IN_THOUSANDS = re.compile(r"[1-9]\d{0,2}([, ]\d{3})+")
_MULTIPLES = {"k": 10**3, "m": 10**6, "b": 10**9, "g": 10**9}
MOST_GAMES = 10**12


def as_text(value: object) -> str:
    """A value as `--set` takes it."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, tuple | list):
        return "+".join(map(str, value)) or "none"
    return str(value)


def _unquoted(value: object) -> str:
    return str(value).strip().strip("\"'“”‘’").strip()


def whole_number(value: object, times: int = 1) -> int | None:
    """The whole number that is written here, or that is so many times it, if one is."""
    text = _unquoted(value)
    with suppress(InvalidOperation):
        number = Decimal(re.sub("[, ]", "", text) if _IN_THOUSANDS.fullmatch(text) else text)
        if number.is_finite() and abs(number.adjusted()) < _MOST_DIGITS:
            return int(number * times) if number * times == int(number * times) else None
    return None


def parse_games(written: object, name: str = "games") -> int:
    """`250000`, `250_000`, `250,000`, `250k`, `1.5M` or `1e6`."""
    text = str(written).strip().casefold()
    times = _MULTIPLES.get(text[-1:], 1)
    number = whole_number(text if times == 1 else text[:-1], times)
    if number is None or not 1 <= number <= MOST_GAMES:
        raise InputError(
            f"{name} must be a whole number from 1 to 10^12, such as 250000, 250k or 1.5M, "
            f"not {quoted(written)}"
        )
    return number


def spelt_out(ranks: str, *, low_aces: bool = False) -> str:
    """`7-9` as `7+8+9`. With `low_aces`, `A-5` starts at the ace."""

    def each_rank(span: re.Match[str]) -> str:
        low, high = map(parse_rank, span.groups())
        if low_aces and low == ACE and high < JACK:
            return "+".join(map(rank_name, [ACE, *range(RANKS.start, high + 1)]))
        if low > high:
            raise InputError(f"{quoted(span[0])} runs downwards; ranks go from 2 up to A and joker")
        return "+".join(map(rank_name, range(low, high + 1)))

    if open_end := _AND_UP.search(ranks):
        rank = open_end[1]
        raise InputError(
            f"{quoted(open_end[0].strip())} does not say where it ends; for that rank and up, "
            f"write {rank}-A, or {rank}-joker"
        )
    return _SPAN.sub(each_rank, ranks)


def _nothing_among(text: str, words: Iterable[str]) -> str | None:
    """The word for "nothing" that a key uses, if `text` is any word for it."""
    return next((word for word in words if word in _NOTHING), None) if text in _NOTHING else None


class ValueType(ABC):
    @abstractmethod
    def parse(self, value: object) -> Any:
        """The value in its one canonical form."""

    @abstractmethod
    def __str__(self) -> str:
        """What may be written."""

    def packed(self, value: Any) -> Any:
        """A canonical value as the engine reads it."""
        return value


@dataclass(frozen=True)
class Flag(ValueType):
    def parse(self, value: object) -> bool:
        text = _unquoted(value).casefold()
        if text not in _FLAGS:
            raise InputError(f"{quoted(value)} is not {self}")
        return _FLAGS[text]

    def __str__(self) -> str:
        return "true or false"


@dataclass(frozen=True)
class FlagOr(ValueType):
    """On, off, or a word for a narrower form of on. The engine reads them as 1, 0 and 2."""

    word: str

    def parse(self, value: object) -> bool | str:
        text = normal_name(_unquoted(value))
        if text not in (*_FLAGS, self.word):
            raise InputError(f"{quoted(value)} is not {self}")
        return _FLAGS.get(text, self.word)

    def packed(self, value: bool | str) -> int:
        return (False, True, self.word).index(value)

    def __str__(self) -> str:
        return f"true, false or {self.word}"


@dataclass(frozen=True)
class Whole(ValueType):
    """A whole number in a range, or one of a few words such as `auto`."""

    low: int
    high: int
    words: tuple[str, ...] = ()

    def parse(self, value: object) -> int | str:
        text = normal_name(_unquoted(value))
        if text in ("none", "no") and "none" in self.words:
            return "none"
        spelt = "zero" if text in ("none", "no") else text
        number = _NUMBERS.index(spelt) if spelt in _NUMBERS else whole_number(value)
        if number is not None and self.low <= number <= self.high:
            return number
        if text in self.words:
            return text
        hint = suggestion(text, self.words) if number is None else ""
        hint = f"; {hint}" if hint.startswith("did") else ""
        raise InputError(f"{quoted(value)} is not allowed: give {self}{hint}")

    def __str__(self) -> str:
        return " or ".join([f"{self.low} to {self.high}", *self.words])


@dataclass(frozen=True)
class OneOf(ValueType):
    words: tuple[str, ...]
    hints: tuple[tuple[str, str], ...] = ()
    """What to say of other words that people use."""

    def parse(self, value: object) -> str:
        text = _unquoted(value)
        if hint := dict(self.hints).get(normal_name(text)):
            raise InputError(f"unknown value {quoted(text)}; {hint}")
        return _nothing_among(text.casefold(), self.words) or match_name(text, self.words, "value")

    def packed(self, value: str) -> int:
        return self.words.index(value)

    def __str__(self) -> str:
        return f"{', '.join(self.words[:-1])} or {self.words[-1]}"


@dataclass(frozen=True)
class OneRank(ValueType):
    """A rank other than the joker, or one of a few words such as `none`."""

    words: tuple[str, ...]

    def parse(self, value: object) -> int | str:
        if isinstance(value, tuple | list) and len(value) <= 1:
            value = value[0] if value else None
        text = _unquoted(value).casefold()
        with suppress(InputError):
            if (rank := parse_rank(text)) != JOKER:
                return rank_value(rank)
        if word := text if text in self.words else _nothing_among(text, self.words):
            return word
        hint = suggestion(text, self.words)
        hint = f"; {hint}" if hint.startswith("did") else ""
        raise InputError(f"{quoted(value)} is not allowed: give {self}{hint}")

    def __str__(self) -> str:
        return " or ".join(["a rank from 2 to A", *self.words])


@dataclass(frozen=True)
class Ranks(ValueType):
    """Any number of ranks: `8`, `8+J`, `J-A`, `[8, "jack"]` or `none`."""

    def parse(self, value: object) -> tuple[int | str, ...]:
        if isinstance(value, tuple | list | set | frozenset):
            value = "+".join(spelt_out(str(each)) for each in value) or "none"
        text = spelt_out(_unquoted(value))
        words = [_unquoted(word) for word in _BETWEEN_RANKS.split(text) if word]
        if not words and "".join(text.split()) != "[]":
            raise InputError("the value is missing: give ranks such as 8+J, or none")
        if len(words) == 1 and words[0].casefold() in _NOTHING:
            return ()
        return tuple(map(rank_value, sorted({parse_rank(word) for word in words})))

    def __str__(self) -> str:
        return "ranks"
