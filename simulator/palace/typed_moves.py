"""Palace's moves as people type them: `7 7`, `kings`, `pick up` or `yes`."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from simulator.core.contract.values import Action
from simulator.core.contract.words import Actions, Line, Option, spaced
from simulator.core.notation.cards import UNKNOWN_RANK, parse_cards
from simulator.core.notation.errors import InputError, counted, normal_name
from simulator.core.notation.ranks import parse_rank, rank_name
from simulator.observations.answers import an_option_each, some, verb_and_rest
from simulator.palace.observation import PalaceObservation

RANKS_ARE_CARDS = True
EXAMPLES: Sequence[Line] = (
    ("K, 7 7, play 7", "play those cards; a number alone is a choice from the list"),
    ("7s, kings, all 7", "play all that you may of a rank"),
    ("pick up, flip", "also chance, pass, higher and lower, where the rules have them"),
    ("K A 2, keep", "at the start: put those cards face up, or leave yours as they are"),
    ("yes, no", "answer an offer to add cards"),
)

_VERBS = {
    "cards": "play, p, put, lead, swap, name, answer",
    "keep": "keep",
    "pick_up": "pick up, pickup, pick, pick up pile, take, take it, take pile",
    "flip": "flip",
    "chance": "chance",
    "pass": "pass",
    "accept": "yes, y, accept, add",
    "decline": "no, n, decline",
    "higher": "higher, high, up",
    "lower": "lower, low, down",
    "give": "give, seat, give seat, give to, give to seat",
}
_KIND_OF_CARDS = {"swap": "swap", "play": "play", "name": "name", "gift": "answer"}


def read(seen: PalaceObservation, text: str) -> Actions:
    legal, (kind, rest) = seen.legal_actions, verb_and_rest(text, _VERBS)
    if plain := [each for each in legal if each == normal_name(text)]:
        return np.array(plain)
    if kind == "keep" and seen.decision == "swap":
        kind, rest = "cards", rest or ",".join(map(str, seen.face_up))
    if seen.decision == "offer" and kind in ("", "cards", "accept") and rest:
        offered = [_all_of(rest)] * seen.offer_count if _all_of(rest) else _ranks(rest)
        kind, rest = "accept" if offered == [seen.offer_rank] * seen.offer_count else "", ""
    if kind in ("", "cards"):
        kind = _KIND_OF_CARDS.get(str(seen.decision), "")
    found, ranks = [action for action in legal if action.kind == kind], []
    if kind == "give":
        found = [action for action in found if rest in ("", str(action.seat))]
    elif kind and (rank := _all_of(rest)):
        found = [action for action in found if action.rank == rank and kind != "swap"]
        found, ranks = sorted(found, key=lambda action: action.count)[-1:], [rank]
    elif kind and rest:
        ranks = _ranks(rest)
        found = [action for action in found if [*(action.cards or [action.rank])] == ranks]
    return some(found, lambda: _why_not(seen, kind, ranks) or seen._asked.to_type)


def _ranks(text: str) -> list[int]:
    return sorted(card.rank for card in parse_cards(text))


def _all_of(text: str) -> int | None:
    """The rank of `7s`, `kings` or `all 7`. Suits never matter, so `7s` is not the spade."""
    word = text.casefold()
    if word.startswith("all ") or word.endswith("s"):
        word = word.removeprefix("all ")
        for spelling in (word, word.removesuffix("s")):
            with suppress(InputError):
                return parse_rank(spelling)
    return None


def _why_not(seen: PalaceObservation, kind: str, ranks: list[int]) -> str:
    if kind == "pick_up" and seen.decision == "play" and not seen.can_pick_up:
        return "only a player who cannot play picks up" if seen.pile else "the pile is empty"
    if kind != seen.decision or not ranks:
        return ""
    if UNKNOWN_RANK in ranks:
        return "? is not a rank"
    if kind == "name":
        return f"name one of the plain ranks, {spaced(seen.plain_ranks)}"
    adds_face_up = kind == "swap" or not seen.hand or len(seen.playable) > len(seen.hand)
    held = seen.hand + seen.face_up if adds_face_up else seen.hand
    if Counter(ranks) - Counter(map(int, held)):
        return f"you have {spaced(held)} to choose from"
    if kind == "swap":
        return f"a swap names the {counted(seen.table_size, 'card')} to lie face up"
    if len(set(ranks)) != 1:
        return "a play is one or more cards of one rank"
    if ranks[0] not in seen.playable and seen.to_follow:
        return f"{rank_name(ranks[0])} cannot be played with {seen.to_follow} to follow"
    if 0 < seen.most_cards < len(ranks):
        return f"a play is at most {counted(seen.most_cards, 'card')}"
    return "the rules bar that play here"


def label(seen: PalaceObservation, action: Action, is_stated: bool = False) -> str:
    match action.kind:
        case "swap":  # Six cards may be stated without saying which were dealt face up.
            keeps = action.cards == seen.face_up and not is_stated
            return f"{'keep' if keeps else 'put'} {spaced(action.cards)}"
        case "pick_up":
            return f"pick up with {spaced(action.cards)}" if action.cards else "pick up"
        case "accept" | "decline":
            return "yes" if action else "no"
        case "give":
            return f"seat {action.seat}"
    return action.text


def menu(seen: PalaceObservation, actions: Actions) -> list[Option]:
    return an_option_each(seen, actions, label)
