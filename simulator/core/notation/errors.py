"""What users are meant to read: errors, notices, and the wording that they share."""

import difflib
import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache

MOST_OPTIONS_LISTED = 20
LONGEST_QUOTE = 60
_SLIP = 0.75  # how alike two spellings must be; random and hand are 0.6
_SHORTEST_PART = 3


_LONGEST_LABEL = 40

USERS_FAILURES = (Exception, SystemExit)
"""What users' code may raise. To exit in the middle of a game is to fail."""


class UpcardError(Exception):
    """A problem whose message names the cause and the way out."""

    def _render_traceback_(self) -> list[str]:
        """Have Jupyter show the message alone: our own frames would only bury it."""
        return [f"{type(self).__name__}: {self}"]


class InputError(UpcardError, ValueError):
    """Something that was asked for is unknown, out of range or unreadable."""


class RunError(UpcardError, RuntimeError):
    """A run that had started could not go on."""


@contextmanager
def about(key: str) -> Iterator[None]:
    """Say which key, option or line an error is about."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{key}: {error}") from None


def quoted(value: object) -> str:
    """Users' text, made safe to show within one line."""
    text = repr(value)
    return text if len(text) <= LONGEST_QUOTE else f"{text[:LONGEST_QUOTE]}…"


def normal_name(text: str) -> str:
    """A name without the differences that people do not mean: case, padding, `-` for `_`."""
    plain = unicodedata.normalize("NFKC", text).casefold()
    return "_".join(plain.replace("-", " ").split())


def nearest(typed: str, options: Iterable[str]) -> str | None:
    """The option that was mistyped, cut short or run on, if any. A mere likeness is none."""
    by_name, word = (
        {normal_name(each): each for each in options},
        normal_name(typed)[:LONGEST_QUOTE],
    )
    near = difflib.get_close_matches(word, by_name, n=1, cutoff=_SLIP)
    near = near or [name for name in by_name if sorted(name) == sorted(word)]
    near = near or [name for name in by_name if _is_part(word, name) or _is_part(name, word)]
    return by_name[near[0]] if len(near) == 1 else None


def _is_part(part: str, whole: str) -> bool:
    words = re.split(r"[_.]", whole)
    return len(part) >= _SHORTEST_PART and (whole.startswith(part) or part in words)


def suggestion(typed: str, options: Iterable[str], otherwise: str = "") -> str:
    """The nearest spelling if one is near, or else `otherwise`, or what there is to choose from."""
    options = list(dict.fromkeys(options))
    if near := nearest(typed, options):
        return f"did you mean '{near}'?"
    more = len(options) - MOST_OPTIONS_LISTED
    listed = ", ".join(options[:MOST_OPTIONS_LISTED]) + (f" and {more} more" if more > 0 else "")
    return otherwise or (f"choose from {listed}" if options else "there are none")


def match_name(typed: str, options: Iterable[str], what: str, otherwise: str = "") -> str:
    """The option that `typed` spells, or an error that suggests the nearest."""
    options = list(options)
    if typed in options:
        return typed
    by_name = {normal_name(option): option for option in options}
    if normal_name(typed) in by_name:
        return by_name[normal_name(typed)]
    hint = suggestion(typed, by_name.values(), otherwise)
    raise InputError(f"unknown {what} {quoted(typed)}; {hint}")


def notice(text: str) -> None:
    if sys.stderr:
        with suppress(OSError):  # A result is never lost for want of a place to say this.
            print(text, file=sys.stderr, flush=True)


notice_once = cache(notice)


def counted(number: int, noun: str) -> str:
    """`1 card` or `1,000 cards`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def ordinal(place: int) -> str:
    """`1st` to `20th`."""
    return f"{place}{ {1: 'st', 2: 'nd', 3: 'rd'}.get(place, 'th') }"


def printable(label: str) -> str:
    """A label may come from a file, and hold anything."""
    text = "".join(filter(str.isprintable, label))
    return text[:_LONGEST_LABEL] + ("…" if text[_LONGEST_LABEL:] else "")
