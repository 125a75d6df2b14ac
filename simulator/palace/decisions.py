"""The questions that Palace asks, in the order of their phases."""

from functools import partial
from typing import TYPE_CHECKING

from simulator.core.contract.decision import Decision
from simulator.core.contract.words import spaced
from simulator.core.engine.base_view import MAX_SEATS
from simulator.core.notation.errors import counted
from simulator.core.notation.ranks import RANKS
from simulator.palace import features
from simulator.palace.model.actions import (
    CHANCE,
    FLIP,
    HIGHER,
    LOWER,
    PASS,
    PICK_UP,
    pick_up_with_several,
    play,
)
from simulator.palace.model.cards import NO_RANK
from simulator.palace.model.rule_schema import SCHEMA
from simulator.palace.model.state import decision_of
from simulator.palace.notation import (
    boxed,
    decode_gift,
    decode_name,
    decode_play,
    decode_swap,
    decode_victim,
    decode_word,
)

if TYPE_CHECKING:
    from simulator.palace.observation import PalaceObservation as Seen

_NUMBERS = range(1, 9)  # Two packs have eight of a rank.


def _ask_for_play(seen: "Seen") -> str:
    if not seen.to_follow:
        barred = [] if seen.pile else sorted(set(seen.hand or seen.face_up) - set(seen.playable))
        but = f" but {spaced(boxed(barred))}" if barred else ""
        return f"Your turn: anything goes{but}."
    if seen.rules["only_on"] != SCHEMA.preset()["only_on"]:
        allowed = boxed(card for card in seen.allowed if card in seen.plain_ranks + seen.wilds)
        return f"Your turn: on [{seen.to_follow}] you may play {spaced(allowed)}."
    way = "lower" if seen.goes_lower else "higher"
    if seen.rules["equal_allowed"]:
        return f"Your turn: [{seen.to_follow}] or {way}."
    return f"Your turn: {way} than [{seen.to_follow}]."


def _offer(seen: "Seen") -> str:
    offered = spaced(boxed([seen.offer_rank] * seen.offer_count))
    return f"Add {offered} out of turn?" if seen.out_of_turn else f"Add the {offered} you drew?"


_DECISIONS: "list[Decision[Seen]]" = [
    Decision(
        "swap",
        "which cards lie face up",
        decode_swap,
        actions=[0],
        question=lambda seen: f"Choose {counted(seen.table_size, 'card')} to lie face up.",
        to_type="name the cards to lie face up, or type keep",
        to_return="return the cards to lie face up",
        position_features=features.DEALT,
        action_features=features.SWAP,
    ),
    Decision(
        "play",
        "what to play in a turn, or whether to pick up, take a chance or pass",
        decode_play,
        actions=[
            *(play(rank, number) for rank in RANKS for number in _NUMBERS),
            *(PICK_UP, FLIP, CHANCE, PASS),
            *(pick_up_with_several(rank, number) for rank in RANKS for number in _NUMBERS),
        ],
        question=_ask_for_play,
        to_type="that is not open to you now",
        to_return="make one with play(rank, count)",
        position_features=features.POSITION,
        action_features=features.PLAY,
        forced_step="a pick-up, a flip or a pass with no alternative",
    ),
    Decision(
        "offer",
        "whether to add a drawn match, or cards out of turn",
        partial(decode_word, ["decline", "accept"]),
        actions=[0, 1],
        question=_offer,
        to_type="answer yes or no",
        to_return="return True or False",
        position_features=features.OFFERED,
        action_features=features.OFFER,
    ),
    Decision(
        "name",
        "which rank an `any_rank` card stands for",
        decode_name,
        actions=RANKS,
        question=lambda _: "Name the rank to follow.",
        to_type="name a rank",
        to_return="return a rank",
        position_features=features.POSITION,
        action_features=features.RANK,
        default_policy="low",
        forced_step="naming the only plain rank",
        is_asked=lambda rules: rules["any_rank"],
    ),
    Decision(
        "order",
        "whether play goes higher or lower from a `choose_order` card",
        partial(decode_word, ["higher", "lower"]),
        actions=[HIGHER, LOWER],
        question=lambda _: "Must the next play be higher or lower?",
        to_type="say higher or lower",
        to_return="return HIGHER or LOWER",
        position_features=features.POSITION,
        action_features=features.ORDER,
        default_policy="higher",
        is_asked=lambda rules: rules["choose_order"],
    ),
    Decision(
        "victim",
        "who is given the pile, where the giver chooses",
        decode_victim,
        actions=range(MAX_SEATS),
        question=lambda _: "Who gets the pile?",
        to_type="name another seat that is still in, as in seat 2",
        to_return="return a seat",
        position_features=features.POSITION,
        action_features=features.VICTIM,
        default_policy="neighbour",
        forced_step="giving to the only other player",
        is_asked=lambda rules: rules["give_pile"] and rules["give_to"] == "chosen",
    ),
    Decision(
        "gift",
        "whether to answer a gift of the pile, and with which rank",
        decode_gift,
        actions=[NO_RANK, *RANKS],
        question=lambda _: "You are given the pile. Take it, or answer in kind?",
        to_type="pick up, or answer with a card that gives the pile",
        to_return="return the rank to answer with, or NO_RANK to take the pile",
        position_features=features.POSITION,
        action_features=features.RANK,
        default_policy="answer",
        forced_step="taking a gift that cannot be answered",
        is_asked=lambda rules: rules["give_pile"],
    ),
]
DECISIONS = {each.name: each for each in _DECISIONS}


def decision_in(phase: int) -> "Decision[Seen]":
    return _DECISIONS[decision_of(phase)]
