"""500 Rummy as cards on a table."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from simulator.core.contract.events import BACK, Event, Names
from simulator.core.contract.scenes import (
    PILE,
    STOCK,
    Field,
    MeldScene,
    Offer,
    PileScene,
    Scene,
    SeatScene,
    Sheet,
    Spot,
)
from simulator.core.contract.values import Action
from simulator.core.contract.words import spaced
from simulator.core.notation.ranks import ACE, JOKER, rank_name
from simulator.rummy import events, features
from simulator.rummy.model.actions import STOP
from simulator.rummy.model.cards import SUITS, card
from simulator.rummy.model.pile import HALF_WIDTH
from simulator.rummy.notation import CARDS, LOW, parts_of
from simulator.rummy.observation import Meld, RummyObservation
from simulator.rummy.typed_moves import label
from simulator.rummy.view.move_queries import play_points, take_size
from simulator.rummy.view.table_queries import is_opponent, value

DECK: Sequence[Names] = [
    *([CARDS[card(rank, suit)].text for rank in range(2, ACE + 1)] for suit in range(SUITS)),
    ["joker"],
]
FIELDS: Sequence[Field] = [
    Field("decision", "You are about to", "choice", ("draw", "meld", "discard")),
    Field("hand", "Your hand", "cards"),
    Field("pile", "The pile, oldest first", "cards"),
    Field("melds", "Your melds", "groups"),
    Field("other_melds", "Their melds", "groups"),
    Field("their_known", "cards known to be in hand", "cards"),
    Field("their_hand_size", "cards in hand", "number"),
    Field("stock", "Cards in the stock", "number"),
    Field("total", "Your total so far", "number"),
    Field("their_total", "total so far", "number"),
]
CHOICES: Mapping[str, Mapping[str, str]] = {
    "upcard": {"turned": "a card is turned up", "discard": "the leader discards"},
    "aces": {"both": "high or low", "around": "round the corner"},
    "lay_off": {"any": "on any meld", "own": "on your own", "none": "never"},
    "joker_role": {"set": "only as a set"},
    "throw_take": {"covering": "with those on it", "single": "alone"},
    "take_brings": {"above": "the cards above", "pile": "the whole pile"},
    "take_with": {"any": "with any cards", "hand": "only with your hand"},
    "top_discard": {"meld": "must be played", "free": "may be kept"},
    "take_for": {"any": "any play", "new_meld": "only a new meld"},
    "call": {
        "off": "no calls",
        "rummy": "any playable pile card",
        "stop": "lay off, and discard",
        "card": "just lay off",
    },
    "go_out": {"any": "in any way", "discard": "by a discard, or float", "keep": "keep a discard"},
    "stock_out": {"continue": "play goes on", "end": "the hand ends"},
    "leftovers": {"subtract": "count against you", "to_winner": "go to the winner"},
    "pips": {"face": "their pips", "five": "5 each"},
    "target_winner": {"highest": "the highest total", "out": "whoever went out"},
}
_NUMBERS = {each.text: int(each) for each in CARDS.values()}
_SAID = {
    "stock": "Draw from the stock",
    "pass": "Pass",
    "stop": "Play no more",
    "keep": "Keep all",
    "no_swap": "No swap",
    "decline": "No call",
}


def scene(seen: RummyObservation, story: Sequence[Event]) -> Scene:
    goal = f"of {seen.hands}" if seen.hands else f"of a game to {seen.target:,}"
    notes = [f"Hand {seen.hand_number + 1} {goal}"]
    if ranks := sorted({each.rank for each in seen.wilds}):
        notes.append(f"Wild: {' and '.join(f'{rank_name(rank)}s' for rank in ranks)}")
    if seen.stock_order:
        notes.append(f"Stock from the top: {spaced(seen.stock_order)}")
    hand = _this_hand(story)
    stand_ins = _stand_ins(hand)
    shown = Scene(
        viewer=seen.seat,
        turn=seen.turn,
        picks_face_up=False,
        seats=list(_seats(seen)),
        stock=seen.stock_size,
        stock_top=str(seen.stock_order[0]) if seen.stock_order else None,
        pile=_pile(seen),
        melds=[_meld(meld, stand_ins[meld.number]) for meld in seen.melds],
        captions={each.text: "wild" for each in seen.wilds if each.rank != JOKER},
        notes=notes,
    )
    if scores := [each for each in hand if isinstance(each, events.Scored)]:
        shown["sheet"] = _sheet(seen, scores)
        for each in scores:  # They are laid down to be counted.
            shown["seats"][each.seat]["hand"] = list(each.cards)
    return shown


def _this_hand(story: Sequence[Event]) -> Sequence[Event]:
    starts = (at for at in reversed(range(len(story))) if isinstance(story[at], events.NewHand))
    return story[next(starts, 0) :]


def _sheet(seen: RummyObservation, scores: Sequence[events.Scored]) -> Sheet:
    columns = {
        "Melded": [f"{each.played:,}" for each in scores],
        "In hand": [f"{_worth(seen, each.cards):,}" for each in scores],
    }
    if any(each.penalty for each in scores):
        columns["Penalty"] = [f"{each.penalty:,}" for each in scores]
    columns["Side's score" if seen.partners else "Score"] = [
        f"{each.score:+,}".replace("-", "−") for each in scores
    ]
    columns["Total"] = [f"{each.total:,}".replace("-", "−") for each in scores]
    return Sheet(title=f"The scores of hand {seen.hand_number + 1}", columns=[*columns.items()])


def _worth(seen: RummyObservation, cards: Names) -> int:
    return sum(value(seen.view, _NUMBERS[each]) for each in cards)


def _seats(seen: RummyObservation) -> Iterator[SeatScene]:
    for number, seat in enumerate(seen.seats):
        facts = [f"melded {seat.played}", f"total {seat.total}"]
        facts += [f"penalty {seat.penalty}"] if seat.penalty else []
        is_partner = seen.partners and number != seen.seat and not is_opponent(seen._view, number)
        hand = [*map(str, seat.known), *BACK * (seat.hand_size - len(seat.known))]
        yield SeatScene(
            hand=hand, face_up=[], face_down=0, facts=facts + ["partner"] * is_partner, is_out=False
        )


def _pile(seen: RummyObservation) -> PileScene:
    pile = PileScene(cards=[*map(str, seen.pile)], size=seen.pile_size, note="")
    if seen.scattered:
        throws, width = seen._view._board.pile.throws[: seen.pile_size].tolist(), 2 * HALF_WIDTH
        pile["spots"] = [
            Spot(
                x=round(x / width, 2),
                y=round(y / width, 2),
                angle=round(math.degrees(math.atan2(sin, cos))),
            )
            for x, y, cos, sin, _ in throws
        ]
    return pile


def _stand_ins(hand: Sequence[Event]) -> dict[int, list[str]]:
    """By meld, its wilds as they were spelt when they were played. The engine keeps no note."""
    found: dict[int, list[str]] = defaultdict(list)
    for event in hand:
        if isinstance(event, events.Melded):
            found[event.meld] += [each.removesuffix(LOW) for each in event.cards if "=" in each]
        elif isinstance(event, events.SwappedWild):
            own, natural = found[event.meld], event.cards[0]
            named = [each for each in own if each.partition("=")[2] in (natural, natural[:-1])]
            own[:] = [each for at, each in enumerate(own) if not named or at != own.index(named[0])]
    return found


def _meld(meld: Meld, stand_ins: list[str]) -> MeldScene:
    by_card = {each.partition("=")[2]: each for each in stand_ins}
    cards = [by_card.get(each.text, each.text) for each in meld.cards]
    more = [each for each in stand_ins if each not in cards]  # Wilds that name no suit.
    more += [rank_name(meld.rank or 0)] * meld.size
    return MeldScene(cards=[*cards, *more][: meld.size], owner=meld.owner)


def question(seen: RummyObservation) -> str:
    if seen.decision == "meld" and not (seen.must_play or seen.owes_meld):
        return "Pick cards to meld or lay off, or one to discard."
    return "Pick a card to discard." if seen.decision == "discard" else seen._asked.question(seen)


def skipped_by(seen: RummyObservation) -> int | None:
    """A discard also says that the player has no more to play."""
    return STOP if seen.decision == "meld" and not seen.must_play else None


def offers(seen: RummyObservation, action: Action) -> list[Offer]:
    if action.kind in _SAID:
        return [Offer(_SAID[action.kind], target=STOCK if action.kind == "stock" else "")]
    if action.depth:
        said, size = label(seen, action), take_size(seen.view, action.depth)
        more = f" ({size} cards)" if size > 1 and seen.decision == "draw" else ""
        return [
            Offer(
                f"{said[0].upper()}{said[1:]}{more}",
                target=f"{PILE}:{seen.pile_size - action.depth}",
            )
        ]
    cards, target = [*map(str, action.cards)], f"meld:{action.meld - 1}" if action.meld else ""
    if action.kind == "discard":
        return [Offer(f"Discard {spaced(cards)}", cards, PILE)]
    if action.kind == "swap":
        return [
            Offer(
                f"Swap {spaced(cards[:1])} for {spaced(cards[1:])} in meld {action.meld}",
                cards[:1],
                target,
            )
        ]
    return _plays(seen, action, target)


def _plays(seen: RummyObservation, play: Action, target: str) -> list[Offer]:
    """Any cards of the wild rank will do for one that needs some."""
    parts = parts_of(int(play))
    spelt, points = spaced(parts).replace(LOW, " (low)"), play_points(seen.view, int(play))
    said = f"Lay off {spelt} on meld {play.meld}" if play.meld else f"Meld {spelt}"
    own = [part.stand_in or str(part.card) for part in parts if part.stand_in != "wild"]
    wilds = [each.text for each in seen.hand if each in seen.wilds and each.rank != JOKER]
    ways = dict.fromkeys(itertools.combinations(wilds, len(parts) - len(own)))
    return [Offer(f"{said} ({points:+})", [*own, *each], target) for each in ways]


def kind_of_mistake(seen: RummyObservation, made: Action, best: Action) -> str:
    if seen.decision in ("draw", "call"):
        if made.depth and best.depth:
            return "Taking too deep" if made.depth > best.depth else "Not taking deep enough"
        return "Taking from the pile too soon" if made.depth else "Passing up a take"
    if seen.decision == "meld":
        if made.count and best.count:
            return "Making the wrong meld"
        return "Melding too soon" if made.count else "Holding a meld too long"
    if seen.decision == "swap":
        return "Swapping for a wild, or not"
    thrown, other = (features.discard(seen.view, int(each)) for each in (made, best))
    if thrown.feeds > other.feeds or thrown.opens_pile > other.opens_pile:
        return "A discard that opens the pile"
    if other.takes_back > thrown.takes_back:
        return "Not setting up a take of your own"
    return "Discarding a useful card" if thrown.outs > other.outs else "Another discard was better"
