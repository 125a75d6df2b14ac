"""What every game's view has in common: a random stream and a few notes for each seat."""

from typing import Final

from simulator.core.engine.random_streams import OWN_CHOICES, Stream, below, start_stream, uniform
from simulator.core.jit import Record, Shown, array, clear_record, kernel, rarely

MAX_SEATS: Final = 10
NOTES: Final = 8
_LARGEST_LIMIT = (1 << 31) - 1
_EXACT_UP_TO = 2.0**53  # a float holds every whole number up to this
_PAST_WHOLES = 2.0**63


class Notes(Record):
    numbers: list[float] = array(NOTES)
    wholes: list[int] = array(NOTES)


class Private(Record):
    stream: Stream
    notes: Notes


class BaseView(Shown):
    """Policies may read the fields without a leading underscore, and may write none."""

    seat: int  # yours, from 0
    players: int  # the size of the table
    _games_begun: int
    _private: list[Private] = array(MAX_SEATS)


@kernel
def reset_private(view: BaseView, key: int) -> None:
    """Start a game with blank notes, and with each seat's stream at its beginning."""
    view._games_begun += 1
    for seat in range(view.players):
        private = view._private[seat]
        start_stream(private.stream, key, OWN_CHOICES, seat)
        clear_record(private.notes)


@kernel
def keep_own_private(view: BaseView) -> None:
    """For a copy of a view: blank out the other seats' notes and streams."""
    for seat in range(view.players):
        if seat != view.seat:
            clear_record(view._private[seat])


@kernel
def own_stream(view: BaseView) -> Stream:
    return view._private[view.seat].stream


@kernel
def checked_seat(view: BaseView, seat: int) -> int:
    if not 0 <= seat < view.players:
        raise IndexError("there is no such seat: seats run from 0 to view.players - 1")
    return seat


@kernel
def random_below(view: BaseView, limit: int) -> int:
    """A random whole number from 0 to `limit` - 1, from this seat's own stream."""
    if not 1 <= limit <= _LARGEST_LIMIT:
        raise ValueError("random_below needs a limit from 1 to 2**31 - 1")
    return below(own_stream(view), limit)


@kernel
def random_float(view: BaseView) -> float:
    """A random number from 0 up to 1, from this seat's own stream."""
    return uniform(own_stream(view))


@kernel
def _checked_slot(slot: int) -> int:
    if not 0 <= slot < NOTES:
        raise IndexError("there is no such note: slots run from 0 to 7")
    return slot


@kernel
def note(view: BaseView, slot: int) -> float:
    """The number that this seat keeps in a slot from 0 to 7. Each game starts with zeros."""
    return view._private[view.seat].notes.numbers[_checked_slot(slot)]


@kernel
def set_note(view: BaseView, slot: int, value: float) -> None:
    """Keep a number for this seat's later decisions in this game."""
    held = float(value)
    if rarely(abs(held) >= _EXACT_UP_TO) and _was_rounded(value, held):
        raise ValueError("set_note cannot hold this exactly; keep cards with set_whole_note")
    view._private[view.seat].notes.numbers[_checked_slot(slot)] = held


@kernel
def _was_rounded(value: float, held: float) -> bool:
    if abs(held) < _PAST_WHOLES:
        return int(held) != value
    return value - 1 != value  # A float this large would not notice, and a whole number would.


@kernel
def whole_note(view: BaseView, slot: int) -> int:
    """The whole number that this seat keeps in a slot from 0 to 7, apart from those of `note`."""
    return view._private[view.seat].notes.wholes[_checked_slot(slot)]


@kernel
def set_whole_note(view: BaseView, slot: int, value: int) -> None:
    """Keep a whole number, such as some cards, for this seat's later decisions in this game."""
    if rarely(not abs(value / 2) <= _PAST_WHOLES / 2 or int(value) != value):
        raise ValueError("set_whole_note takes a whole number; keep fractions with set_note")
    view._private[view.seat].notes.wholes[_checked_slot(slot)] = int(value)
