"""Palace in words: what a seat knows as a table, and events as prose."""

from collections.abc import Iterator

from simulator.core.contract.events import BACK, CardEvent, Drew, Event
from simulator.core.contract.values import Action, Card
from simulator.core.contract.words import Line, Row, Voice, some_or_count, spaced
from simulator.core.notation.errors import counted, ordinal
from simulator.core.notation.ranks import rank_name
from simulator.observations.observation import others, row_name, seat_name
from simulator.observations.printing import with_backs
from simulator.palace import events
from simulator.palace.notation import boxed
from simulator.palace.observation import PalaceObservation

HELD = "held"

_MOST_BACKS = 5
_EFFECTS = {
    "resets": "resets",
    "burns": "burns",
    "transparents": "see-through",
    "mirrors": "copies",
    "lowers": "lowers",
    "choose_orders": "higher or lower",
    "any_ranks": "names a rank",
    "skips": "skips",
    "reverses": "reverses",
    "gifts": "gives the pile",
    "plays_again": "plays again",
    "no_finish": "cannot go out",
}


def lines(seen: PalaceObservation) -> Iterator[Line]:
    for number, seat in enumerate(seen.seats):
        hand = with_backs(seat.known, seat.hand_size)
        held = f"{hand} in hand, {spaced(seat.face_up)} face up, {seat.face_down_size} face down"
        yield row_name(seen, number), held if seat.cards_left else "out"
    follow = f"{seen.to_follow} to follow" if seen.to_follow else "anything goes"
    follow = f"{follow} downwards" if seen.goes_lower else follow
    yield "Pile", f"{seen.top} on top, {follow} ({spaced(seen.pile)})" if seen.pile else "empty"
    yield "Stock", counted(seen.stock_size, "card")
    if seen.offer_count:
        yield "Offer", f"add {spaced([seen.offer_rank] * seen.offer_count)}"


def _backs(number: int) -> list[str]:
    return boxed("?" * number) if number <= _MOST_BACKS else [f"[?] x {number}"]


def table(seen: PalaceObservation) -> Iterator[list[Row]]:
    yield [row for seat in others(seen) for row in _seat(seen, seat)]
    yield list(_middle(seen))
    yield _seat(seen, seen.seat)


def _seat(seen: PalaceObservation, number: int) -> list[Row]:
    seat, name = seen.seats[number], seat_name(seen, number)
    if not seat.cards_left:
        return [Row(name, ["out"])]
    hand = [*boxed(seat.known), *_backs(seat.hand_size - len(seat.known))]
    up, down = boxed(seat.face_up), _backs(seat.face_down_size)
    rows = [("hand", hand or ["empty"])]
    if up or down:
        rows.append(("table", [*up, " over ", *down] if up and down else up or down))
    if number == seen.seat:
        rows.reverse()
    return [
        Row(f"{'' if index else name:<8}{place}", parts)
        for index, (place, parts) in enumerate(rows)
    ]


def _middle(seen: PalaceObservation) -> Iterator[Row]:
    pile = ["empty"]
    if beneath := list(seen.pile):
        beneath.remove(seen.top)
        pile = [f"[{seen.top}] on top{' of' if beneath else ''}", *boxed(beneath)]
    yield Row("Pile", pile)
    stock = [counted(seen.stock_size, "card") if seen.stock_size else "empty"]
    if seen.burnt:
        stock.append(f"{counted(len(seen.burnt), 'card')} burnt")
    if seen.direction < 0 and seen.players_left > 2:
        stock.append("play goes backwards")
    yield Row("Stock", stock, gap=3)
    if special := effects(seen):
        yield Row("Special", [f"[{card}] {effect}" for card, effect in special.items()], gap=2)


def effects(seen: PalaceObservation) -> dict[Card, str]:
    found: dict[Card, list[str]] = {card: [] for card in seen.wilds}
    for field, effect in _EFFECTS.items():
        for card in getattr(seen, field):
            found.setdefault(card, []).append(effect)
    return {card: ", ".join(found[card]) or "is wild" for card in sorted(found)}


def special(seen: PalaceObservation) -> list[str]:
    return boxed(effects(seen))


def clause(event: Event, say: Voice) -> str:
    cards = some_or_count(event.cards) if isinstance(event, CardEvent) else ""
    match event:
        case events.Dealt(_, hand, face_up, face_down):
            places = {"in hand": hand, "face up": face_up, "face down": face_down}
            dealt = [f"{some_or_count(held)} {place}" for place, held in places.items() if held]
            return f"{say('are')} dealt {', '.join(dealt)}"
        case events.SetAside():
            return f"Set aside: {cards}"
        case events.Stocked(_, stock):
            size = f"The stock has {counted(len(stock), 'card')}"
            return size if BACK in stock or not stock else f"{size}, from the top: {cards}"
        case events.TurnedUp():
            turned = f"The {cards} is turned up from the stock"
            return f"{turned}, and burnt" if event.is_burnt else turned
        case events.Swapped():
            return f"{say('keep' if event.is_kept else 'put')} {cards} face up"
        case events.Played():
            return _play(event, cards, say)
        case events.Declined():
            return f"could add {cards}, but {say('hold')} back"
        case events.DidNotPlay():
            return _no_play(event, cards, say)
        case events.Said(_, action):
            return _saying(action, say)
    return _effect(event, cards, say)


def _play(event: events.Played, cards: str, say: Voice) -> str:
    on_what = f" on the {event.on}" if event.on else ""
    source = "" if event.from_hand else " from the table"
    if 0 < event.from_hand < len(event.cards):
        source = " from the hand and the table"
    return {
        "play": f"{say('play' if event.on else 'lead')} {cards}{source}{on_what}",
        "answer": f"{say('answer')} with {cards}{source}",
        "flip": f"{say('flip')} {cards}{on_what}",
        "chance": f"{say('chance')} the stock: {cards}{on_what}",
        "match": f"{say('add')} the {cards} just drawn",
        "complete": f"{say('complete')} the four out of turn with {cards}{source}",
        "jump": f"{say('jump')} in out of turn with {cards}{source}",
    }[event.how]


def _no_play(event: events.DidNotPlay, cards: str, say: Voice) -> str:
    if event.is_gift:
        return "will not answer" if event.had_choice else f"{say('take')} the gift"
    verb = {True: "will not", False: "cannot", None: f"{say('do')} not"}[event.had_choice]
    text = f"{verb} play on the {event.on}"
    if not event.cards:
        return text
    return f"{text}, {say('give')} up {'the' if event.cards[1:] else 'a'} face-up {cards}"


def _saying(action: Action, say: Voice) -> str:
    match action.kind:
        case "pass":
            return say("pass")
        case "name":
            return f"{say('name')} {rank_name(action.rank)}"
        case "give":
            return f"{say('choose')} {say.name(action.seat)}"
    return f"{say('say')} {action}"


def _effect(event: Event, cards: str, say: Voice) -> str:
    match event:
        case events.PickedUp():
            return f"{say('pick')} up {cards}"
        case events.Gave(_, has_pile):
            return f"{say('give')} the pile away" if has_pile else f"{say('have')} no pile to give"
        case events.Burnt():
            return f"{say('burn')} {counted(len(event.cards), 'card')}"
        case events.Copied():
            return f"{say('copy')} the {cards}"
        case events.Skipped(_, most):
            return f"{say('skip')} {f'up to {most} players' if most > 1 else 'a player'}"
        case events.Reversed():
            return f"{say('reverse')} the direction"
        case events.TookFaceUp():
            return f"{say('take')} {cards} from the table into the hand"
        case events.WentOut(_, place):
            return f"and {say('are')} out {ordinal(place)}"
    assert isinstance(event, Drew)
    return f"{say('draw')} {'the ' * (len(event.cards) == 1 and BACK not in event.cards)}{cards}"
