"""Palace as cards on a table."""

from collections import Counter
from collections.abc import Mapping, Sequence

from simulator.core.contract.events import BACK, Event, Names
from simulator.core.contract.scenes import PILE, STOCK, Field, Offer, PileScene, Scene, SeatScene
from simulator.core.contract.values import Action
from simulator.core.contract.words import spaced
from simulator.core.notation.errors import counted
from simulator.core.notation.ranks import rank_name
from simulator.palace.notation import CARDS
from simulator.palace.observation import PalaceObservation, Seat
from simulator.palace.text import effects
from simulator.palace.typed_moves import label

DECK: Sequence[Names] = [[card.text for card in CARDS.values()]]
FIELDS: Sequence[Field] = [
    Field("decision", "You are about to", "choice", ("play", "swap")),
    Field("hand", "Your hand", "cards"),
    Field("face_up", "Your face-up cards", "cards"),
    Field("pile", "The pile, from the bottom", "cards"),
    Field("their_face_up", "face-up cards", "cards"),
    Field("their_known", "cards known to be in hand", "cards"),
    Field("burnt", "Burnt cards that you remember", "cards"),
    Field("stock", "Cards in the stock", "number"),
    Field("face_down", "Your cards face down", "number"),
    Field("their_hand_size", "cards in hand", "number"),
    Field("their_face_down", "cards face down", "number"),
]
CHOICES: Mapping[str, Mapping[str, str]] = {
    "start": {
        "hand": "lowest card in hand",
        "face_up": "lowest in hand or dealt face up",
        "first_seat": "the first seat",
        "table": "lowest card face up",
    },
    "give_to": {"next": "the next player", "chosen": "any player"},
    "after_burn": {"same": "whoever burnt", "next": "the next player"},
    "four_burns": {"one_play": "only in one play"},
    "out_of_turn": {
        "any": "to complete a four",
        "triple": "only with three cards",
        "never": "never",
        "match": "with any matching card",
    },
    "chance_draw": {"stuck": "only with no play"},
    "failed_face_up": {
        "stay": "they all stay",
        "take_one": "one goes too",
        "take_rank": "one rank goes too",
    },
    "after_pickup": {
        "next": "the next player",
        "previous": "the player before",
        "same": "whoever picked up",
    },
}
_SHORT = {
    "higher or lower": "up or down",
    "names a rank": "names",
    "gives the pile": "gives",
    "plays again": "again",
    "cannot go out": "not last",
    "is wild": "wild",
    "see-through": "see-thru",
}
_OTHER_MISTAKES = {
    "swap": "Choosing which cards go face up",
    "offer": "Adding cards, or holding them back",
    "name": "Naming a rank",
    "order": "Saying higher or lower",
    "victim": "Choosing who gets the pile",
    "gift": "Answering a gift",
}


def scene(seen: PalaceObservation, story: Sequence[Event]) -> Scene:
    special = effects(seen)
    notes = [f"{card}: {effect}" for card, effect in special.items()]
    notes += [f"{counted(len(seen.burnt), 'card')} burnt"] if seen.burnt else []
    notes += ["↺ Play goes backwards"] if seen.direction < 0 and seen.players_left > 2 else []
    firsts = {card.text: effect.partition(",")[0] for card, effect in special.items()}
    return Scene(
        viewer=seen.seat,
        turn=seen.turn,
        picks_face_up=seen.decision == "swap"
        or not seen.hand
        or len(seen.playable) > len(seen.hand),
        seats=list(map(_seat, seen.seats)),
        stock=seen.stock_size,
        stock_top=None,
        pile=_pile(seen),
        melds=[],
        captions={card: _SHORT.get(effect, effect) for card, effect in firsts.items()},
        notes=notes,
    )


def _seat(seat: Seat) -> SeatScene:
    return SeatScene(
        hand=[*map(str, seat.known), *BACK * (seat.hand_size - len(seat.known))],
        face_up=[*map(str, seat.face_up)],
        face_down=seat.face_down_size,
        facts=[f"{seat.cards_left} in all"],
        is_out=not seat.cards_left,
    )


def _pile(seen: PalaceObservation) -> PileScene:
    """A seat knows which cards lie beneath the top ones, but not their order."""
    if not seen.pile:
        return PileScene(cards=[], size=0, note="")
    on_top = [seen.top] * max(min(seen.streaks.count(seen.top), seen.pile.count(seen.top)), 1)
    beneath = Counter(seen.pile) - Counter(on_top)
    note = (
        f"Beneath: {' '.join(f'[{each}]' for each in sorted(beneath.elements()))}"
        if beneath
        else ""
    )
    return PileScene(cards=[*map(str, on_top)], size=seen.pile_size, note=note)


def question(seen: PalaceObservation) -> str:
    return seen._asked.question(seen).replace("[", "").replace("]", "")


def skipped_by(seen: PalaceObservation) -> None:
    """Each of Palace's decisions is asked by itself."""


def offers(seen: PalaceObservation, action: Action) -> list[Offer]:
    cards, said = [*map(str, action.cards)], label(seen, action).capitalize()
    match action.kind:
        case "swap":
            kept = [Offer("Keep them as dealt")] if action.cards == seen.face_up else []
            return [*kept, Offer(f"Put {spaced(cards)} face up", cards)]
        case "play" | "answer":
            return [
                Offer(f"{action.kind.capitalize()} {spaced(cards)}", cards, PILE, is_quick=True)
            ]
        case "pick_up":
            return [
                Offer(f"Pick up with {spaced(cards)}" if cards else "Pick up the pile", cards, PILE)
            ]
        case "give":
            return [Offer(f"Give it to seat {action.seat}", target=f"seat:{action.seat}")]
        case "name":
            said = f"Name {rank_name(action.rank)}"
        case "chance":
            said = "Chance the stock"
    return [Offer(said, target=STOCK if action.kind == "chance" else "")]


def kind_of_mistake(seen: PalaceObservation, made: Action, best: Action) -> str:
    if seen.decision != "play":
        return _OTHER_MISTAKES[str(seen.decision)]
    if made.kind != "play" or best.kind != "play":
        return "Playing, where not to was better" if made.kind == "play" else "Not playing a card"
    is_wild, was_wanted = (each.cards[0] in seen.wilds for each in (made, best))
    if is_wild != was_wanted:
        return "Spending a wild card" if is_wild else "Holding a wild card back"
    if made.rank == best.rank:
        return "Splitting a set" if made.count < best.count else "Playing too many of a rank"
    if is_wild:
        return "Playing the wrong wild card"
    return "Playing too high" if made.rank > best.rank else "Playing too low"
