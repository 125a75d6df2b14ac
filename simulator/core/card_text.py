"""Cards as people write them: `10h`, `TH`, `10♥` or `ten of hearts`, and `?` for an unknown one."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import Final, NamedTuple

from simulator.core.errors import InputError, quoted
from simulator.core.ranks import ACE, JACK, JOKER, KING, QUEEN, parse_rank, rank_name

SUIT_SYMBOLS: Final = "♣♦♥♠"
UNKNOWN_RANK: Final = 0

_MOST_REPEATS = 200
_NOTHING = ("", "none", "nothing", "empty")
_SUIT_LETTERS = "cdhs"
# Symbols become letters, and the marks that turn them into emoji go.
_PLAIN = str.maketrans(f"{SUIT_SYMBOLS}♧♢♡♤❤×", f"{_SUIT_LETTERS * 2}hx", "\ufe0e\ufe0f")
_SUIT_WORD = re.compile(r"\s+(?:of\s+)?(?:(c)lub|(d)iamond|(h)eart|(s)pade)s?\b")
_LOOSE_SYMBOL = re.compile(r"(?<![^\s,;])(10|[2-9tjqka])\s+([♠-♧❤])(?!\w)")
_SEPARATORS = re.compile(r"[-–\s,;+\[\]()\"'“”‘’]+")
_BETWEEN_GROUPS = re.compile(r"[/|]|\]\s*,?\s*\[")
_RANK = "10|[2-9tjqka]"
_CARD = re.compile(rf"(\?|{_RANK})_?([{_SUIT_LETTERS}]?)")
_SUIT_FIRST = re.compile(rf"([{_SUIT_LETTERS}])({_RANK})")
_UNKNOWNS = re.compile(r"\?[x*](\d{1,9})|(\d{1,9})[x*]\?")
_PICTURES = {JACK: "jack", QUEEN: "queen", KING: "king", ACE: "ace"}


class WrittenCard(NamedTuple):
    rank: int
    """UNKNOWN_RANK for `?`."""

    suit: int | None
    """An index into SUIT_SYMBOLS, if one was given."""

    def __str__(self) -> str:
        suit = "" if self.suit is None else SUIT_SYMBOLS[self.suit]
        return f"{rank_name(self.rank) if self.rank else '?'}{suit}"


def rank_word(rank: int, number: int) -> str:
    """`king`, `kings` or `7s`."""
    return _PICTURES.get(rank, rank_name(rank)) + "s" * (number != 1)


def parse_cards(written: object) -> list[WrittenCard]:
    """Cards apart by spaces or commas, or a list of them. `?x5` is five unknown cards."""
    if isinstance(written, Iterable) and not isinstance(written, str):
        return [card for each in written for card in parse_cards(each)]
    if isinstance(written, float) and written.is_integer():  # A column with blanks holds these.
        written = int(written)
    text = unicodedata.normalize("NFKC", str(written)).strip().casefold()
    text = _LOOSE_SYMBOL.sub(r"\1\2", text).translate(_PLAIN)
    if "/" in text:
        raise InputError("/ keeps seats or melds apart, so it has no place here; use spaces")
    text = _SUIT_WORD.sub(lambda suit: f"_{suit[suit.lastindex or 0]}", text)
    words = [word for word in _SEPARATORS.split(text) if word not in _NOTHING]
    return [card for word in words for card in _cards_in(word)]


def split_seats(written: object) -> list[object]:
    """One value for each of several seats, which `/` keeps apart."""
    if isinstance(written, list | tuple):
        if any(isinstance(each, list | tuple) or len(parse_cards(each)) != 1 for each in written):
            return list(written)
        return [written]
    return [part.strip() for part in _BETWEEN_GROUPS.split(str(written))]


def _cards_in(word: str) -> Iterator[WrittenCard]:
    if unknowns := _UNKNOWNS.fullmatch(word):
        number = int(unknowns[1] or unknowns[2])
        if number > _MOST_REPEATS:
            raise InputError(f"{quoted(word)} is more cards than there are")
        yield from [WrittenCard(UNKNOWN_RANK, None)] * number
    elif word == "jk":
        raise InputError("'JK' could mean two things; write J K, or joker")
    elif suit_first := _SUIT_FIRST.fullmatch(word):
        yield _card(suit_first[2], suit_first[1])
    elif not _CARD.sub("", word):  # One card, or several run together.
        yield from (_card(rank, suit) for rank, suit in _CARD.findall(word))
    else:
        yield _card(*word.partition("_")[::2], word=word)


def _card(rank: str, suit: str, word: str = "") -> WrittenCard:
    if rank == "?":
        return WrittenCard(UNKNOWN_RANK, None)
    try:
        number = parse_rank(rank)
        # A plural is refused: it does not say how many.
        if not rank.endswith("s") and suit in ("", *_SUIT_LETTERS):
            has_suit = suit and number != JOKER
            return WrittenCard(number, _SUIT_LETTERS.index(suit) if has_suit else None)
    except InputError:
        pass
    raise InputError(
        f"{quoted(word)} is not a card; write cards like 7, K, 10h, TH, 10♥ or joker, "
        "and ? for one that you cannot see"
    )
