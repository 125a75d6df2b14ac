"""Ranks as numbers, from 2 to 15, and as people write them; and what a number stands for."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, Final, get_args

from simulator.core.notation.errors import InputError, quoted, suggestion


@dataclass(frozen=True, eq=False)
class Meaning:
    """Annotates `int`, as in `Rank = Annotated[int, Meaning("a rank")]`."""

    name: str
    made_from: Mapping[str, str] = field(default_factory=dict)
    """By the name of another meaning, how to make this of that."""
    is_many: bool = False
    member: "Meaning | None" = None
    """What a loop over `each` of these gives."""
    is_counted: bool = False
    """It holds counts, so two are joined by `+` and not by `|`."""


def meanings_of(hint: Any) -> list[Meaning]:
    """Those that a type hint allows."""
    if isinstance(hint, Meaning):
        return [hint]
    return [meaning for each in get_args(hint) for meaning in meanings_of(each)]


RANK: Final = Meaning(
    "a rank",
    {
        "a card": "rank_of(card)",
        "cards": "lowest(cards), highest(cards) or size(cards)",
        "a set of ranks": "has(ranks, rank)",
    },
)
Rank = Annotated[int, RANK]

JACK: Final = 11
QUEEN: Final = 12
KING: Final = 13
ACE: Final = 14
JOKER: Final = 15
RANKS: Final = range(2, JOKER + 1)

_PLURAL_ENDINGS = ("'s", "’s")
_LETTERS = {JACK: "J", QUEEN: "Q", KING: "K", ACE: "A", JOKER: "joker"}
_WORDS = "two three four five six seven eight nine ten jack queen king ace joker".split()  # noqa: SIM905


def rank_name(rank: int) -> str:
    """`7`, `10`, `J` or `joker`."""
    return _LETTERS.get(rank, str(rank))


def rank_value(rank: int) -> int | str:
    """A rank as rules hold it: a number for pips, and otherwise its name."""
    return _LETTERS.get(rank, rank)


_SPELLINGS = {
    **{rank_name(rank).casefold(): rank for rank in RANKS},
    **{f"{rank_name(rank).casefold()}s": rank for rank in range(2, JACK)},
    **dict(zip(_WORDS, RANKS, strict=True)),
    **{f"{word}s": rank for word, rank in zip(_WORDS, RANKS, strict=True)},
    **{"t": 10, "sixes": 6, "deuce": 2, "deuces": 2, "knave": JACK},
}


def parse_rank(written: object) -> int:
    """The rank of `8`, `"8"`, `"T"`, `"j"`, `"8's"` or `"Jacks"`."""
    text = str(written).strip().casefold()
    if text.endswith(_PLURAL_ENDINGS):
        text = text[:-2]
    if text in _SPELLINGS:
        return _SPELLINGS[text]
    hint = suggestion(text, _WORDS) if text.isalpha() and len(text) > 2 else ""
    hint = hint if hint.startswith("did") else "ranks are 2 to 10, J, Q, K, A and joker"
    raise InputError(f"{quoted(written)} is not a rank; {hint}")
