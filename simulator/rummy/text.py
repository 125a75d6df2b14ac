"""500 Rummy in words: what a seat knows as a table, and events as prose."""

from collections import Counter
from collections.abc import Iterator

from simulator.core.contract.events import BACK, CardEvent, Drew, Event
from simulator.core.contract.words import Line, Row, Voice, some_or_count, spaced
from simulator.core.notation.cards import with_symbols
from simulator.core.notation.errors import counted
from simulator.core.notation.ranks import ACE, JOKER, rank_name
from simulator.observations.observation import others, row_name, seat_name
from simulator.observations.printing import with_backs
from simulator.rummy import events
from simulator.rummy.model.actions import cards_in, head_of
from simulator.rummy.model.cards import SUITS, card
from simulator.rummy.notation import CARDS, Held, cards
from simulator.rummy.observation import Meld, RummyObservation
from simulator.rummy.view.table_queries import is_opponent

HELD = "holds"

_ENDINGS = {"stock": "The stock is out", "capped": "The hand has reached its limit of turns"}


def lines(seen: RummyObservation) -> Iterator[Line]:
    for number, seat in enumerate(seen.seats):
        hand = with_backs(seat.known, seat.hand_size)
        penalty = f", penalty {seat.penalty}" if seat.penalty else ""
        yield row_name(seen, number), f"{hand}; played {seat.played}{penalty}, total {seat.total}"
    for meld in seen.melds:
        suitless = [rank_name(meld.rank or 0)] * (meld.size - len(meld.cards))
        yield f"Meld {meld.number}", f"{spaced([*meld.cards, *suitless])} (seat {meld.owner})"
    for wild in seen.melded_wilds:
        yield f"In meld {wild.meld}", f"{spaced([wild.card])} for {spaced(wild.stands_for)}"
    by_depth = (f"{depth}:{each}" for depth, each in enumerate(reversed(seen.pile), 1))
    yield "Pile", spaced(by_depth, "empty")
    yield "Stock", f"{counted(seen.stock_size, 'card')}; this is hand {seen.hand_number + 1}"
    if seen.stock_order:
        yield "From the top", spaced(seen.stock_order)
    if ranks := sorted({each.rank for each in seen.wilds} - {JOKER}):
        yield "Wild", spaced(map(rank_name, ranks))
    if seen.must_play:
        yield "To play", spaced([seen.chosen])


def _each(held: Held) -> list[str]:
    return [spaced([each]) for each in held]


def table(seen: RummyObservation) -> Iterator[list[Row]]:
    yield [_seat(seen, seat) for seat in (*others(seen), seen.seat)]
    yield list(_middle(seen))
    yield list(_hand(seen))


def _seat(seen: RummyObservation, number: int) -> Row:
    seat = seen.seats[number]
    parts = [f"{counted(seat.hand_size, 'card'):<8}", f"played {seat.played:<4}"]
    parts.append(f"total {seat.total:<5}")
    parts += [f"penalty {seat.penalty} "] if seat.penalty else []
    if number == seen.seat:
        goal = f"of {seen.hands}" if seen.hands else f"of a game to {seen.target}"
        parts.append(f"hand {seen.hand_number + 1} {goal}")
    else:
        parts += [] if is_opponent(seen.view, number) else ["your partner"]
        parts += ["holds", *_each(seat.known)] if seat.known else []
    return Row(seat_name(seen, number), [f"{part} " for part in parts[:3]] + parts[3:])


def _middle(seen: RummyObservation) -> Iterator[Row]:
    if melds := [_meld(seen, meld) for meld in seen.melds]:
        if any(_open_wilds(seen, meld) for meld in seen.melds):
            melds.append("* a wild, whose card may be laid off")
        yield Row("Melds", melds, gap=3)
    if swaps := [
        f"{spaced([wild.card])} in #{wild.meld} for {'/'.join(_each(wild.stands_for))}"
        for wild in seen.melded_wilds
        if wild.stands_for
    ]:
        yield Row("To swap", swaps, gap=3)
    pile = _each(seen.pile)
    if seen.scattered:
        covers = zip(pile, seen.covering, strict=True)
        pile = [f"{each} (under {spaced(on)})" if on else each for each, on in covers]
        yield Row("Discards", pile or ["none"], gap=2)
    else:
        yield Row("Pile", [*pile[:-1], f"{pile[-1]} (top)"] if pile else ["empty"])
    stock = [counted(seen.stock_size, "card") if seen.stock_size else "empty"]
    if seen.stock_order:
        stock += ["from the top:", *_each(seen.stock_order)]
    if ranks := sorted({each.rank for each in seen.wilds}):
        stock.append(f"  wild: {' and '.join(f'{rank_name(rank)}s' for rank in ranks)}")
    yield Row("Stock", stock)


def _open_wilds(seen: RummyObservation, meld: Meld) -> Held:
    record = seen._view._board.tableau.melds[meld.number]
    head = head_of(int(record.kind), int(record.key), 0)
    return cards(int(cards_in(head, int(record.open_wilds))))


def _meld(seen: RummyObservation, meld: Meld) -> str:
    open_wilds = _open_wilds(seen, meld)
    parts = [spaced([f"{each}*" if each in open_wilds else each]) for each in meld.cards]
    if more := meld.size - len(meld.cards):  # Wilds that name no suit, and second copies.
        parts.append(f"+{more}")
    if seen.rules["lay_off"] == "own":
        parts.append(f"({seat_name(seen, meld.owner).lower()})")
    return f"#{meld.number} {' '.join(parts)}"


def _hand(seen: RummyObservation) -> Iterator[Row]:
    """A row for each suit and a column for each rank, so that runs and sets stand out."""
    held = Counter(seen.hand)
    for suit in range(SUITS):
        places = [CARDS[card(rank, suit)] for rank in range(2, ACE + 1)]
        parts = [f"{spaced([each]) if held[each] else '. ':>3}" for each in places]
        yield Row("" if suit else "Your hand", parts)
    extra = [each for each in held.elements() if each.rank == JOKER]
    extra = [each for each in held if held[each] > 1 and each.rank != JOKER] + extra
    if extra:
        yield Row("  and", _each(tuple(extra)))


def special(seen: RummyObservation) -> list[str]:
    return _each(seen.wilds)


def clause(event: Event, say: Voice) -> str:
    held = some_or_count(event.cards) if isinstance(event, CardEvent) else ""
    match event:
        case events.NewHand(_, number):
            return f"Hand {number}"
        case events.Dealt():
            face_up = f", with {spaced([event.face_up])} face up" if event.face_up else ""
            return f"{say('are')} dealt {held}{face_up}"
        case events.TurnedUp(_, upcard, size, wild_rank):
            stock = f"the stock has {counted(size, 'card')}"
            wild = f". The wild rank is {wild_rank}" if wild_rank else ""
            return f"{with_symbols(upcard or 'No card')} is turned up, and {stock}{wild}"
        case events.Restocked(_, size, is_shuffled):
            verb = "shuffled" if is_shuffled else "turned over"
            return f"The pile is {verb} into a stock of {size}"
        case events.HandEnded(_, ending):
            return _ENDINGS.get(ending, f"{say('are')} out")
        case events.Scored():
            score = f"{say('score')} {event.score}, total {event.total}"
            lost = f", lost {event.penalty} for the pile," if event.penalty else ""
            return f"played {event.played}{lost} and {say('hold')} {held}: {score}"
        case events.GameBonus(_, points):
            return f"{say('get')} {points} for the game"
    return _deed(event, held, say)


def _deed(event: Event, held: str, say: Voice) -> str:
    match event:
        case Drew(_, drawn) | events.DrewInSight(_, drawn):
            return f"{say('draw')} {'a card' if BACK in drawn else held}"
        case events.Took(chosen=None):
            return f"{say('take')} the whole pile, {held}"
        case events.Took(_, along, chosen, is_call):
            take = f"{say('call')} for" if is_call else say("take")
            return f"{take} {spaced([chosen, 'with', *along] if along else [chosen])}"
        case events.Melded(is_new=True):
            return f"{say('meld')} {held} for {event.points} (meld {event.meld})"
        case events.Melded():
            return f"{say('lay')} off {held} on meld {event.meld} for {event.points}"
        case events.SwappedWild(_, (natural, wild), meld, wild_of, change):
            swap = spaced([say("swap"), natural, "for", wild])
            return f"{swap} on meld {meld} ({change:+} for {say.name(wild_of)})"
        case events.Discarded():
            return f"{say('throw' if event.is_thrown else 'discard')} {held}"
        case events.Passed():
            return say("pass")
    assert isinstance(event, events.PlayedNothing)
    return f"{say('play')} nothing"
