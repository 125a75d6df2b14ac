"""Rule values that give something for each of some ranks or cards: `9+10=3-9 / A=J-K`.

Entries are kept apart by `/` or `;`. A dict, or a table in a rule file, says the same.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import groupby

from simulator.core.notation.cards import WrittenCard, parse_cards
from simulator.core.notation.errors import InputError, quoted
from simulator.core.notation.ranks import parse_rank, rank_name
from simulator.core.notation.value_types import Ranks, ValueType, Whole, as_text, spelt_out

NONE = "none"
_BETWEEN_ENTRIES = re.compile(r"[/;]|,(?=[^,=:]*[=:])")
_EQUALS = re.compile(r"[=:]|\s(?:on|is)\s", re.IGNORECASE)
_LONGEST = 2000


@dataclass(frozen=True)
class RanksOn(ValueType):
    """For some ranks, a list of ranks."""

    def parse(self, value: object) -> str:
        by_list: dict[tuple[int, ...], list[int]] = {}
        for rank, beneath in sorted(_ranks_on(value, self).items()):
            by_list.setdefault(beneath, []).append(rank)
        entries = (f"{_spans(ranks)}={_spans(beneath)}" for beneath, ranks in by_list.items())
        return " / ".join(entries) or NONE

    def __str__(self) -> str:
        return "RANKS=RANKS, as in Q=7-Q / A=J-K"


@dataclass(frozen=True)
class CardValues(ValueType):
    """For some ranks or single cards, a number."""

    most: int = 1000

    def parse(self, value: object) -> str:
        found = _card_values(value, self)
        cards = sorted(found, key=lambda card: (card.suit is not None, *card))
        return " / ".join(f"{_letters(card)}={found[card]}" for card in cards) or NONE

    def __str__(self) -> str:
        return "RANK=POINTS or CARD=POINTS, as in 10=5 / QS=40"


@cache
def ranks_on(text: str) -> dict[int, tuple[int, ...]]:
    return _ranks_on(text, RanksOn())


@cache
def card_values(text: str) -> dict[WrittenCard, int]:
    """A card with no suit stands for its whole rank."""
    return _card_values(text, CardValues())


def _ranks_on(value: object, kind: RanksOn) -> dict[int, tuple[int, ...]]:
    pairs = [(rank, _ranks(on)) for ranks, on in _entries(value, kind) for rank in _ranks(ranks)]
    _refuse_repeats([rank_name(rank) for rank, _ in pairs])
    return dict(pairs)


def _card_values(value: object, kind: CardValues) -> dict[WrittenCard, int]:
    pairs = [
        (card, int(Whole(0, kind.most).parse(points)))
        for cards, points in _entries(value, kind)
        for card in _cards(cards)
    ]
    _refuse_repeats([_letters(card) for card, _ in pairs])
    return dict(pairs)


def _entries(value: object, kind: ValueType) -> Iterator[tuple[str, str]]:
    if isinstance(value, Mapping):
        yield from ((str(key), as_text(each)) for key, each in value.items())
        return
    text = "/".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    if len(text) > _LONGEST:
        raise InputError(f"this is longer than the limit of {_LONGEST:,} characters")
    text = text.strip().strip("\"'{}")
    for entry in _BETWEEN_ENTRIES.split("" if text.casefold() in (NONE, "false", "no") else text):
        sides = [side.strip(" \"'") for side in _EQUALS.split(entry)]
        if len(sides) == 2 and all(sides):
            yield sides[0], sides[1]
        elif entry.strip():
            raise InputError(f"{quoted(entry.strip())} is not allowed: give {kind}")


def _ranks(text: str) -> tuple[int, ...]:
    return tuple(map(parse_rank, Ranks().parse(text)))


def _cards(text: str) -> list[WrittenCard]:
    """`10s` is a card, as it is everywhere; the rank is `10` or `tens`."""
    spelt = spelt_out(text, low_aces=True)
    if spelt != text or re.fullmatch(r"[a-z]{3,}s", text.casefold()):
        return [WrittenCard(rank, None) for rank in _ranks(spelt)]
    cards = parse_cards(text)
    if not cards or not all(card.rank for card in cards):
        raise InputError(f"{quoted(text)} is not a rank or a card")
    return cards


def _refuse_repeats(names: list[str]) -> None:
    if repeated := [name for name in dict.fromkeys(names) if names.count(name) > 1]:
        raise InputError(f"{repeated[0]} is given twice; keep one")


def _spans(ranks: tuple[int, ...] | list[int]) -> str:
    words = []
    for _, group in groupby(enumerate(ranks), lambda pair: pair[1] - pair[0]):
        names = [rank_name(rank) for _, rank in group]
        words += [f"{names[0]}-{names[-1]}"] if len(names) > 2 else names
    return "+".join(words) or NONE


def _letters(card: WrittenCard) -> str:
    return rank_name(card.rank) + ("" if card.suit is None else "CDHS"[card.suit])
