"""Cards as people write them: `10h`, `TH`, `10♥`, `ten of hearts`, `🂺`, `two 7s`, or `?`.

What could be meant in two ways, such as `2 7s`, is refused.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sized
from contextlib import suppress
from itertools import islice
from typing import Final, NamedTuple

from simulator.core.notation.errors import InputError, quoted
from simulator.core.notation.ranks import ACE, JACK, JOKER, KING, QUEEN, parse_rank, rank_name

SUIT_SYMBOLS: Final = "♣♦♥♠"
SUIT_LETTERS: Final = "CDHS"
UNKNOWN_RANK: Final = 0

_MOST_CARDS = 500
_NOTHING = ("none", "nothing", "empty")
_PICTURES = {JACK: "jack", QUEEN: "queen", KING: "king", ACE: "ace"}
_SUITS = {mark: suit for marks in ("cdhs", SUIT_SYMBOLS) for suit, mark in enumerate(marks)}
_NUMBERED_RANKS = {"0": 10, "1": ACE, "11": JACK, "12": QUEEN, "13": KING}
"""As programs write them. Each needs a suit, without which it is more likely a count."""

_COUNT_WORDS = "one two three four five six seven eight nine".split()  # noqa: SIM905
_COUNTS = {word: count for count, word in enumerate(_COUNT_WORDS, 1)} | {"pair": 2}
_COUNTS |= {str(count): count for count in range(1, 10)}

# Unicode has a row of characters for each suit. Each row has a knight, and the last three a joker.
_CARD_BACK, _ROW_LENGTH = 0x1F0A0, 16
_ROW = ("", *"A23456789TJ", "", *"QK")
_CARD_CHARACTERS = {
    _CARD_BACK + _ROW_LENGTH * row + column: f" {rank}{suit} "
    for row, suit in enumerate("♠♥♦♣")
    for column, rank in enumerate(_ROW)
    if rank
} | str.maketrans({"🂠": " ? ", "🂿": " joker ", "🃏": " joker ", "🃟": " joker "})
# The marks that turn a symbol into an emoji go.
_PLAIN = str.maketrans("♧♢♡♤❤×–’", f"{SUIT_SYMBOLS}♥x-'", "\ufe0e\ufe0f") | _CARD_CHARACTERS

_RANK = "10|[2-9tjqka]"
_ANY_RANK = "1[0-3]|[0-9tjqka]"
_SUIT = f"[{''.join(_SUITS)}]"
_SUIT_WORD = re.compile(r"(?<!\b0) (?:of )?(club|diamond|heart|spade)s?\b", re.IGNORECASE)
_LOOSE_SYMBOL = re.compile(rf"(?<![^ ,;])({_ANY_RANK}) ([{SUIT_SYMBOLS}])(?!\w)", re.IGNORECASE)
_PAIR = re.compile(r"\b(?:a )?pair(?: of)?\b", re.IGNORECASE)
_COUNT_ASIDE = re.compile(r"\w ?\( ?\d ?\)|\( ?\d ?\) ?\w|[²³⁴]")
_DASH = re.compile(r" ?- ?")
_BETWEEN_PHRASES = re.compile(r"[,;+\[\]()\"“”‘]|'(?![sS]\b)|(?<!\w)'")
_BETWEEN_GROUPS = re.compile(r"[/|]|\]\s*+,?\s*+\[")
_NAMED = re.compile(rf"([a-z]{{3,}}?)(?:_?([{SUIT_SYMBOLS}])|_([cdhs]))?")
_SUITED = re.compile(rf"(\?|{_ANY_RANK})_?({_SUIT})|(\?)")
_SUITLESS = re.compile(rf"\?|{_RANK}")
_SUIT_FIRST = re.compile(rf"({_SUIT})({_ANY_RANK})")
_SPADE_OR_PLURAL = re.compile(rf"(\?|{_ANY_RANK})s")
_LETTERED = re.compile(rf"\b(10|[2-9JQKA])([{SUIT_LETTERS}])\b")
_UNKNOWNS = re.compile(r"\?[x*](\d{1,9})|(\d{1,9})[x*]\?")


class NotACardError(InputError):
    word = ""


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
    return _PICTURES.get(rank, rank_name(rank)) + ("s" if number != 1 else "")


def parse_cards(written: object) -> list[WrittenCard]:
    """Cards apart by spaces or commas, or a list of them. `?x5` is five unknown cards."""
    cards = list(islice(_cards_of(written), _MOST_CARDS + 1))
    _check_number(cards, written)
    return cards


def _check_number(found: Sized, written: object) -> None:
    if len(found) > _MOST_CARDS:
        raise InputError(f"{quoted(written)} is more cards than there are")


def split_seats(written: object) -> list[object]:
    """One value for each of several seats, which `/` keeps apart."""
    if isinstance(written, list | tuple):
        _check_number(written, written)
        if any(isinstance(each, list | tuple) or len(parse_cards(each)) != 1 for each in written):
            return list(written)
        return [written]
    parts = _BETWEEN_GROUPS.split(str(written))
    _check_number(parts, written)
    return [part.strip() for part in parts]


def _cards_of(written: object) -> Iterator[WrittenCard]:
    if isinstance(written, Iterable) and not isinstance(written, str):
        for each in written:
            yield from _cards_of(each)
        return
    if isinstance(written, float) and written.is_integer():  # A column with blanks holds these.
        written = int(written)
    phrases = _phrases(str(written))
    for words in phrases:
        # `a 7 k` is three cards, but `a 7, a K` may well be two.
        if len(words) == 2 and words[0] == "a" and (len(phrases) > 1 or words[1].isupper()):
            raise _article(words[1])
        yield from _cards_in_phrase(words)


def _phrases(text: str) -> list[list[str]]:
    """The words between one comma and the next, with each suit joined to its rank."""
    if aside := _COUNT_ASIDE.search(text):
        raise InputError(f"{quoted(aside[0])} could be a count; write each card, as in 7 7")
    text = " ".join(unicodedata.normalize("NFKC", text).translate(_PLAIN).split())
    if "/" in text:
        raise InputError("/ keeps seats or melds apart, so it has no place here; use spaces")
    text = _LOOSE_SYMBOL.sub(r"\1\2", _PAIR.sub("pair", _DASH.sub("-", text)))
    text = _SUIT_WORD.sub(lambda suit: f"_{suit[1][0]}", text)
    return [words for phrase in _BETWEEN_PHRASES.split(text) if (words := phrase.split())]


def _cards_in_phrase(typed: list[str]) -> Iterator[WrittenCard]:
    words = [word for each in typed for word in _without_dashes(each)]
    index = 0
    while index < len(words):
        word, following = words[index], "".join(words[index + 1 : index + 2])
        if counted := _counted(word, following):
            yield from counted
        elif word.casefold() not in _NOTHING:
            yield from _cards_in_word(word.casefold())
        index += 2 if counted else 1


def _without_dashes(word: str) -> list[str]:
    """`3-7-K` is three cards, but `5h-9h` may be two or five."""
    parts = [part for part in word.split("-") if part]
    if len(parts) == 2 and all(re.fullmatch(rf"(?i)({_ANY_RANK}){_SUIT}?", end) for end in parts):
        raise InputError(f"{quoted(word)} could be a range; write each card, with spaces between")
    return parts


def _counted(typed: str, typed_next: str) -> list[WrittenCard]:
    """The cards of `two 7s` or `3 kings`, or none if the first word is no count."""
    word, following = typed.casefold(), typed_next.casefold()
    name = _named_rank(following.partition("_")[0])
    if word == "a" and name and (typed == "a" or name != JOKER):
        raise _article(typed_next)
    if word not in _COUNTS or not following:
        return []
    may_be_spade = _SPADE_OR_PLURAL.fullmatch(following)
    if not (may_be_spade and word.isdigit()) and (rank := _plural_rank(following)):
        return [WrittenCard(rank, None)] * _COUNTS[word]
    if word not in ("1", "one", "pair") and (may_be_spade or not (word.isdigit() or name)):
        card = next(_cards_in_word(following), WrittenCard(UNKNOWN_RANK, None))
        raise InputError(
            f"{quoted(f'{typed} {typed_next}')} could mean two things; write "
            f"{' '.join([str(card._replace(suit=None) if may_be_spade else card)] * _COUNTS[word])}"
            f", or {_COUNTS[word]}, {typed_next} with a comma"
        )
    return []


def _article(following: str) -> InputError:
    return InputError(
        f"{quoted(f'a {following}')} could be one card or two; leave out the a, or write A and "
        "a comma for an ace"
    )


def _named_rank(word: str) -> int | None:
    """The rank of `king`, but not of `K` or `kings`."""
    if len(word) > 2 and word.isalpha() and not word.endswith("s"):
        with suppress(InputError):
            return parse_rank(word)
    return None


def _plural_rank(word: str) -> int | None:
    """The rank of `kings`, `Ks` or `K's`."""
    if word.endswith("s"):
        with suppress(InputError):
            return parse_rank(word[:-1] if _SPADE_OR_PLURAL.fullmatch(word) else word)
    return None


def _cards_in_word(word: str) -> Iterator[WrittenCard]:
    if unknowns := _UNKNOWNS.fullmatch(word):
        yield from (_card("?") for _ in range(int(unknowns[1] or unknowns[2])))
    elif word == "jk":
        raise InputError("'JK' could mean two things; write J K, or joker")
    elif (named := _NAMED.fullmatch(word)) and _named_rank(named[1]):
        yield _card(named[1], named[2] or named[3])
    elif suit_first := _SUIT_FIRST.fullmatch(word):
        yield _card(suit_first[2], suit_first[1])
    elif not _SUITED.sub("", word):  # Cards may be run together, if all or none have suits.
        yield from (_card(rank or unknown, suit) for rank, suit, unknown in _SUITED.findall(word))
    elif not _SUITLESS.sub("", word):
        yield from map(_card, _SUITLESS.findall(word))
    else:
        raise _not_a_card(word)


def _card(rank: str, suit: str | None = None) -> WrittenCard:
    if rank == "?":
        return WrittenCard(UNKNOWN_RANK, None)
    number = _NUMBERED_RANKS.get(rank) or parse_rank(rank)
    return WrittenCard(number, _SUITS[suit] if suit and number != JOKER else None)


def _not_a_card(word: str) -> InputError:
    if _plural_rank(word):
        return InputError(f"{quoted(word)} does not say how many; write each card, as in 7 7")
    way_out = "write cards like 7, K, 10h, TH, 10♥ or joker, and ? for one that you cannot see"
    if re.search(r"[x*]\d|\d[x*]|^[x*]$", word):
        way_out = "write each card, as in 7 7"
    error = NotACardError(f"{quoted(word)} is not a card; {way_out}")
    error.word = word
    return error


def with_symbols(text: str) -> str:
    """`10H` becomes `10♥`."""
    return _LETTERED.sub(lambda card: card[1] + SUIT_SYMBOLS[SUIT_LETTERS.index(card[2])], text)
