"""Rummy's cards and actions as Python values, which print as replays spell them."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from simulator.core.contract import values
from simulator.core.contract.values import Action
from simulator.core.engine.base_table import IMPOSSIBLE
from simulator.core.jit import each
from simulator.core.notation.cards import UNKNOWN_RANK, parse_cards
from simulator.core.notation.errors import InputError, quoted
from simulator.core.notation.ranks import ACE, JOKER, RANKS, rank_name
from simulator.rummy.melds.single_play import set_kind
from simulator.rummy.model import actions
from simulator.rummy.model.actions import (
    CALL_FOR,
    DECLINE,
    DISCARD_CARD,
    KEEP,
    NO_SWAP,
    PASS,
    RUN,
    SET,
    STOCK,
    STOP,
    SUITED_SET,
    SWAP_WILD,
    TAKE,
    meld_of,
    swap_gives,
    swap_takes,
)
from simulator.rummy.model.cards import SUITS, Cards, card, card_name, plain
from simulator.rummy.model.meld_records import Tableau

LOW = "(low)"
_WORDS = {
    STOCK: "stock",
    PASS: "pass",
    STOP: "stop",
    KEEP: "keep",
    DECLINE: "decline",
    NO_SWAP: "no_swap",
}

Held = tuple[values.Card, ...]


def _card(rank: int, suit: int) -> values.Card:
    number = plain(card(rank, suit))
    return values.Card(number, card_name(number), rank=rank, suit=None if rank == JOKER else suit)


CARDS = {card(rank, suit): _card(rank, suit) for suit in range(SUITS) for rank in RANKS}


@lru_cache(1 << 15)
def cards(once: Cards, twice: Cards = 0) -> Held:
    """By suit and then by rank, with jokers last."""
    found = (CARDS[number] for number in (*each(once), *each(twice)))
    return tuple(sorted(found, key=lambda card: (card.suit is None, card)))


class Part(NamedTuple):
    """One card of a play."""

    stand_in: str
    """`joker`, `wild`, or nothing for a natural."""
    rank: int
    suit: int | None
    is_low: bool = False

    @property
    def card(self) -> values.Card | None:
        """The one that it is or names, if it names one in full."""
        is_whole = self.suit is not None or self.rank == JOKER
        return CARDS[card(self.rank, self.suit or 0)] if is_whole else None

    def __str__(self) -> str:
        name = rank_name(self.rank) if self.card is None else self.card.text
        name = f"{name}{LOW}" if self.is_low else name
        return f"{self.stand_in}={name}" if self.stand_in and self.rank != JOKER else name


def parts_of(play: int) -> list[Part]:
    """In the order in which they are spelt."""
    kind, key = actions.kind_of(play), actions.key_of(play)
    fields = {"": actions.naturals_of, "joker": actions.jokers_of, "wild": actions.wilds_of}
    slots = [(slot, stand_in) for stand_in, field in fields.items() for slot in each(field(play))]
    if kind == RUN:
        return [Part(who, slot + 1 if slot else ACE, key, not slot) for slot, who in sorted(slots)]
    if kind == SUITED_SET:
        return [Part(stand_in, key, suit) for suit, stand_in in sorted(slots)]
    naturals = sorted(Part("", key, slot % SUITS) for slot, stand_in in slots if not stand_in)
    return naturals + [Part(stand_in, key, None) for _, stand_in in slots if stand_in]


def decode(number: int) -> Action | None:
    kind, argument, meld = actions.kind_of(number), actions.argument_of(number), meld_of(number)
    if number in _WORDS:
        return _action(number, _WORDS[number])
    if kind in (TAKE, CALL_FOR):
        return _action(number, "take" if kind == TAKE else "call", argument, depth=argument)
    if kind == DISCARD_CARD and argument in CARDS:
        return _action(number, "discard", CARDS[argument], cards=(CARDS[argument],), count=1)
    if kind == SWAP_WILD and {swap_gives(number), swap_takes(number)} <= CARDS.keys():
        natural, wild = swapped = CARDS[swap_gives(number)], CARDS[swap_takes(number)]
        return _action(number, "swap", natural, "for", wild, "on", meld, cards=swapped, count=1)
    return _play(number) if actions.is_play(number) else None


def _play(number: int) -> Action | None:
    parts, meld = parts_of(number), meld_of(number)
    if any(part.rank not in RANKS or (part.suit or 0) >= SUITS for part in parts):
        return None
    kind = "lay_off" if meld else "run" if actions.kind_of(number) == RUN else "set"
    return _action(
        number,
        kind,
        *parts,
        *(["on", meld] if meld else []),
        cards=tuple(part.card for part in parts if part.card is not None),
        count=len(parts),
        wilds=sum(bool(part.stand_in) and part.rank != JOKER for part in parts),
    )


def _action(number: int, kind: str, *words: object, **more: Any) -> Action:
    fields = {"cards": (), "count": 0, "wilds": 0, "depth": 0, "meld": meld_of(number)}
    return Action(number, " ".join(map(str, [kind, *words])), kind=kind, **fields | more)


def spelt_play(tableau: Tableau, kind: str, words: Sequence[str], meld: int) -> int:
    """The play, legal or not, whose cards are spelt so, in any order and any letter case."""
    parts = list(map(_part, words))
    if meld:
        shape, key = int(tableau.melds[meld].kind), int(tableau.melds[meld].key)
    elif kind == "run":
        shape, key = RUN, parts[0].suit or 0
    else:
        shape, key = set_kind(tableau.rules, parts[0].rank), parts[0].rank
    slots = {"": 0, "joker": 0, "wild": 0}
    for stand_in, rank, suit, is_low in parts:
        taken = slots.get(stand_in, -1)
        if shape == RUN:
            bit = 1 << (0 if is_low and rank == ACE else rank - 1)
        elif shape == SET and stand_in:
            bit = taken + 1
        elif suit is not None:
            bit = 1 << (suit + SUITS if shape == SET and taken >> suit & 1 else suit)
        else:
            return IMPOSSIBLE
        if (suit if shape == RUN else rank) != key or taken < 0 or taken & bit:
            return IMPOSSIBLE
        slots[stand_in] |= bit
    return actions.with_cards(actions.head_of(shape, key, meld), *slots.values())


def _part(word: str) -> Part:
    stand_in, _, name = word.casefold().removesuffix(LOW).rpartition("=")
    written = parse_cards(name)
    rank, suit = written[0] if len(written) == 1 else (UNKNOWN_RANK, None)
    if rank == UNKNOWN_RANK:
        raise InputError(f"{quoted(word)} is not one card")
    return Part("joker" if rank == JOKER else stand_in, rank, suit, word.casefold().endswith(LOW))
