"""The tips that `guide` chooses from, in words. `tips.py` follows them, and must say the same."""

import re
from collections.abc import Iterable
from typing import Any

from simulator import Tip, TipBook, rummy

_SUITS = str.maketrans("CDHS", "♣♦♥♠")
_CARD = re.compile(r"\b(?:10|[2-9JQKA])[CDHS]\b")
_FACES = {rummy.JACK: "J", rummy.QUEEN: "Q", rummy.KING: "K", rummy.ACE: "A"}
_SHORT_HANDS = (2, 1, 3, 4, 6)


def _rank(rank: int) -> str:
    return _FACES.get(rank, str(rank))


def _cards(number: int) -> str:
    return f"{number} card{'s' if number != 1 else ''}"


def _spaced(cards: Iterable[object]) -> str:
    return " ".join(map(str, cards))


def _short(seen: Any, cards: int) -> str:
    return f"{'your' if seen.players == 2 else 'an'} opponent holds at most {_cards(cards)}"


def _long(seen: Any, cards: int) -> str:
    return f"{'your' if seen.players == 2 else 'every'} opponent holds more than {_cards(cards)}"


def _wait(seen: Any, fit: Any) -> str:
    unless = (
        " But don't wait if an opponent could play a card of the pile, using only the pile, the"
        " melds and their known cards."
    )
    return (
        f"While {_long(seen, fit.wait_above)} and the stock more than {seen.players}, draw"
        f" from the stock unless your biggest take brings {fit.wait} cards or more."
        f"{unless * fit.wait_safe}"
    )


def _pays(seen: Any, fit: Any) -> str:
    return (
        f"When {_short(seen, fit.pays)}, score each take: add the points of the taken cards that"
        " would be playable, and subtract those of the other taken cards. Make the best take, the"
        " deepest of equals, if it scores above 0; if not, don't take."
    )


def _hold(seen: Any, fit: Any) -> str:
    out = ", and not sooner even to go out"
    if fit.hold_out:
        out = ", or you could play all your cards, or all but one"
    stock = f"has at most {_cards(fit.hold_stock)}" if fit.hold_stock else "is gone"
    return (
        f"Meld and lay off only when {_short(seen, fit.hold)} or the stock {stock}{out}."
        " Until then, make only the play that a take demands."
    )


_TIPS = (
    Tip(
        "draw",
        "Let the pile grow",
        {"wait": (4, 2, 3, 6, 9, 14), "wait_above": _SHORT_HANDS, "wait_safe": (1, 0)},
        _wait,
    ),
    Tip("draw", "Against a short hand, take what pays", {"pays": (*_SHORT_HANDS, 13)}, _pays),
    Tip(
        "draw",
        "Don't go too deep",
        {"shallow": (3, 1, 2, 5, 8, 12), "shallow_from": (*_SHORT_HANDS, 13)},
        lambda seen, fit: (
            f"When {_short(seen, fit.shallow_from)}, make the biggest take that brings at most"
            f" {_cards(fit.shallow)}; if there is none, don't take."
        ),
    ),
    Tip(
        "draw",
        "Pair a free card",
        {"free": (10, 2, 7, 14)},
        lambda _, fit: (
            "Rather than draw from the stock, take the newest discard for free if it is from"
            f" {_rank(fit.free)} up, you hold its rank, and you never discarded it."
        ),
    ),
    Tip(
        "meld",
        "Keep your melds in hand",
        {"hold": (4, 1, 2, 3, 5, 7), "hold_stock": (2, 0, 1, 4, 7, 12), "hold_out": (1, 0)},
        _hold,
    ),
    Tip(
        "discard",
        "Don't feed them",
        {"safe": (1,)},
        lambda *_: (
            "Don't throw a card that could be laid off, or that makes a new meld with cards from"
            " the pile and one opponent's known cards."
        ),
    ),
    Tip(
        "discard",
        "Dump points at the end",
        {"dump": _SHORT_HANDS},
        lambda seen, fit: f"When {_short(seen, fit.dump)}, throw a card of the most points.",
    ),
    Tip(
        "discard",
        "Lay a trap",
        {"trap": _SHORT_HANDS},
        lambda seen, fit: (
            f"While {_long(seen, fit.trap)}, throw a playable card: you can take it back, with all"
            " that falls on it."
        ),
    ),
    Tip(
        "discard",
        "Keep your melds whole",
        {"whole": (1,)},
        lambda *_: "Don't throw a playable card.",
    ),
    Tip(
        "discard",
        "Keep high cards",
        {"keep": (7, 5, 9, 10, 11, 14), "keep_above": _SHORT_HANDS},
        lambda seen, fit: (
            f"While {_long(seen, fit.keep_above)}, throw a card below {_rank(fit.keep)}."
        ),
    ),
    Tip(
        "discard",
        "Throw cold cards",
        {"cold": (1,), "cold_loose": (0, 1)},
        lambda _, fit: (
            f"For each {'loose card (each card, if none is)' if fit.cold_loose else 'card'},"
            " count the unseen cards that would make a set or run of three with it"
            " and one card from the pile or the next player's known cards. Throw one with the"
            " fewest."
        ),
    ),
    Tip(
        "discard",
        "Don't pair the pile",
        {"apart": (1,)},
        lambda *_: "Don't throw a card whose rank, or whose neighbour in its suit, is in the pile.",
    ),
    Tip(
        "discard",
        "Follow their discards",
        {"follow": (1,)},
        lambda *_: "Throw a rank that the next player has discarded in this hand.",
    ),
    Tip(
        "discard",
        "Bait with a high pair",
        {"bait": (10, 7, 12), "bait_above": _SHORT_HANDS},
        lambda seen, fit: (
            f"While {_long(seen, fit.bait_above)}, throw a card from {_rank(fit.bait)} up whose"
            " rank you hold in another suit."
        ),
    ),
    Tip(
        "discard",
        "Low cards first",
        {"low": _SHORT_HANDS, "low_loose": (0, 1)},
        lambda seen, fit: (
            f"While {_long(seen, fit.low)}, throw the lowest"
            f" {'loose card or, with none loose, the lowest ' if fit.low_loose else ''}card."
        ),
    ),
    Tip(
        "call",
        "Call only for a few cards",
        {"few": (3, 1, 2, 5, 8)},
        lambda _, fit: f"Make the biggest call that brings at most {_cards(fit.few)}, or none.",
    ),
    Tip(
        "swap",
        "Leave a wild at the end",
        {"leave": _SHORT_HANDS},
        lambda seen, fit: f"Don't swap for a wild when {_short(seen, fit.leave)}.",
    ),
)


def _habit(seen: Any, decision: str, tips: int) -> str:
    otherwise = "Otherwise " if tips else ""
    if decision == "discard":
        narrow = (
            "Go through the tips on throwing in order. Each narrows down the cards that the last"
            " one left you to throw; skip one that would leave none. Of what is left, "
        )
        wilds = " Wilds go only when nothing else can." if seen.wilds else ""
        text = (
            f"{narrow if tips else ''}throw the highest loose card or, with none loose, the "
            "highest."
        )
        return text[0].upper() + text[1:] + wilds
    text = {
        "draw": (
            "go as deep as you can: make the biggest take whose card you can play at once, and"
            " with none, draw from the stock or, once it is gone, pass."
        ),
        "meld": (
            "play all that you can. A play, the one that a take demands too, is a run if it can be,"
            " else a set, else a lay-off, and as long as it can be"
            f"{', with as few wilds as possible' if seen.wilds else ''}."
        ),
        "call": ("make every call, for the deepest card." if seen.calls and not tips else ""),
        "swap": "swap for every wild that you can, giving your highest card first.",
    }[decision]
    text = text and otherwise + text
    return (
        ("The first tip that applies decides. " if tips > 1 else "") + text[:1].upper() + text[1:]
    )


def _terms(seen: Any) -> str:
    beside_ace = "a king or a 2" if seen.low_aces else "a king"
    return (
        "A card is playable if it could be laid off, or makes a meld with others in your hand. It"
        " is loose if you hold no other of its rank and no neighbour in its suit. An opponent's"
        " known cards are those that you saw them take and not give up. Unseen cards are those"
        " whose place you don't know. Ranks run from 2 up to A, and equal ones rise ♣ ♦ ♥ ♠."
        f" An ace's neighbour is {beside_ace}."
    )


def _example(seen: Any, better: Any, usual: Any) -> str:
    rival = seen.seats[rummy.next_seat(seen.view)]
    known = f" (known: {_spaced(rival.known)})" if rival.known else ""
    melds = (
        f" Melds: {', '.join(_spaced(each.cards) for each in seen.melds)}." if seen.melds else ""
    )
    pile = f"the pile is {_spaced(seen.pile)}{' (top last)' if seen.pile_size > 1 else ''}"
    text = (
        f"You hold {_spaced(seen.hand)}, and the next player {_cards(rival.hand_size)}{known};"
        f" {pile if seen.pile else 'no pile'}; {seen.stock_size} in the stock.{melds}"
        f" {_deed(seen, better)[0].upper()}{_deed(seen, better)[1:]}; don't {_deed(seen, usual)}."
    )
    return _CARD.sub(lambda card: card[0].translate(_SUITS), text)


def _deed(seen: Any, action: Any) -> str:
    if action.depth:
        return (
            f"{action.kind} {'for ' if action.kind == 'call' else ''}the {seen.pile[-action.depth]}"
        )
    if seen.decision == "meld":
        return f"play {_spaced(action.cards) or 'a wild'}" if action.count else "play nothing more"
    if seen.decision == "draw":
        return "draw from the stock" if seen.stock_size else "pass"
    return str(action).replace("_", " ")


TIP_BOOK = TipBook(
    strategy="tips",
    effort=800_000,  # turns
    tips=_TIPS,
    questions={
        "draw": "When to go deep?",
        "meld": "When to meld?",
        "discard": "What to throw?",
        "call": "When to call?",
        "swap": "When to swap for a wild?",
    },
    habit=_habit,
    terms=_terms,
    example=_example,
)
