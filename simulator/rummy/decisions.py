"""The questions that 500 Rummy asks, in the order of their phases."""

from typing import TYPE_CHECKING

from simulator.core.contract.decision import Decision
from simulator.core.contract.words import spaced
from simulator.rummy import features
from simulator.rummy.model.actions import KEEP, NO_SWAP, PASS, STOP, call, discard, take
from simulator.rummy.model.cards import MAX_CARDS
from simulator.rummy.notation import CARDS, decode

if TYPE_CHECKING:
    from simulator.rummy.observation import RummyObservation as Seen

_DEPTHS = range(MAX_CARDS + 1)


def _ask_for_draw(seen: "Seen") -> str:
    if seen.stock_size:
        return "Your turn: draw, or take from the pile."
    return "The stock is empty. Take from the pile, or pass, which ends the hand."


def _ask_for_play(seen: "Seen") -> str:
    if seen.must_play:
        return f"Play {spaced([seen.chosen])} first."
    if seen.owes_meld and seen.pile_penalty:
        return f"Make a new meld, or lose {seen.pile_penalty} for taking the pile."
    return "Meld or lay off, or stop and discard."


_DECISIONS: "list[Decision[Seen]]" = [
    Decision(
        "draw",
        "whether to draw from the stock, or how deep to take from the pile",
        decode,
        actions=[*map(take, _DEPTHS), PASS],
        question=_ask_for_draw,
        to_type="draw, or take a card from the pile",
        to_return="make one with take(depth)",
        position_features=features.POSITION,
        action_features=features.TAKE,
        forced_step="a draw with nothing to take",
    ),
    Decision(
        "meld",
        "which play to make next, or whether to stop",
        decode,
        actions=[STOP],
        question=_ask_for_play,
        to_type="name the cards of one meld or lay-off, or type stop",
        to_return="return STOP, or make one with greedy_play(view) or play_with(view, card)",
        position_features=features.POSITION,
        action_features=features.PLAY,
        promise="points",
        forced_step="a stop with nothing to play",
    ),
    Decision(
        "discard",
        "which card to discard",
        decode,
        actions=[*map(discard, dict.fromkeys(CARDS.values())), KEEP],
        question=lambda _: "Discard.",
        to_type="name a card to discard",
        to_return="make one with discard(card)",
        position_features=features.POSITION,
        action_features=features.DISCARD,
        forced_step="the only possible discard",
    ),
    Decision(
        "call",
        "whether to call for a discard out of turn, where the rules have calls",
        decode,
        actions=[*map(call, _DEPTHS)],
        question=lambda _: "Call for a card, out of turn?",
        to_type="call for a card, or type no",
        to_return="make one with call(depth)",
        position_features=features.POSITION,
        action_features=features.TAKE,
        is_asked=lambda rules: rules["call"] != "off",
    ),
    Decision(
        "swap",
        "whether to put a natural in a melded wild's place, where the rules have swaps",
        decode,
        actions=[NO_SWAP],
        question=lambda _: "Swap a card for a wild on the table?",
        to_type="name a card to swap for a wild, or type no swap to go on",
        to_return="return NO_SWAP, or make one with swap_with(view, card)",
        position_features=features.POSITION,
        action_features=features.SWAP,
        default_policy="always",
        is_asked=lambda rules: rules["wild_swap"],
    ),
]
DECISIONS = {each.name: each for each in _DECISIONS}


def decision_in(phase: int) -> "Decision[Seen]":
    return _DECISIONS[phase]
