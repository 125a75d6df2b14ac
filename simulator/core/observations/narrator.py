"""Tells a game's events in prose, to one of its seats or to someone who sees every card."""

from collections.abc import Iterable, Sequence

from simulator.core.contract.events import BACK, Event, Finished, Passage, Role, Unfinished
from simulator.core.contract.game import Game
from simulator.core.contract.words import Voice, spaced
from simulator.core.engine.base_table import NOBODY
from simulator.core.notation.messages import ordinal
from simulator.core.observations.observation import Observation


def seen_by(story: Iterable[Passage], viewer: int | None) -> list[Passage]:
    if viewer is None:
        return list(story)
    return [seen for passage in story if (seen := passage.seen_by(viewer))]


def sentence(game: Game, passage: Passage, listener: int | None = None) -> str:
    """A listener is `you`."""
    if not passage.events:
        return ""
    first = passage.events[0]
    say = Voice(first.seat, listener)
    clauses = ", ".join(_clause(game, event, say) for event in passage.events)
    text = clauses if first.seat == NOBODY else f"{say.name(first.seat).capitalize()} {clauses}"
    return text if first.role is Role.HEADING else f"{text}."


def transcript_line(game: Game, passage: Passage) -> str:
    """With its number, and the cards that were held."""
    text = sentence(game, passage)
    if passage.events and passage.events[0].role is Role.MOVE:
        text = f"{passage.number or '':>4}  {text}"
    if passage.hand is None:
        return text
    return f"{text}   [{game.facets.text.HELD} {spaced(passage.hand)}]"


def _clause(game: Game, event: Event, say: Voice) -> str:
    if isinstance(event, Unfinished):
        return "The game is unfinished"
    if not isinstance(event, Finished):
        return game.facets.text.clause(event, say)
    if event.has_won or event.has_lost:
        ending = say("win" if event.has_won else "lose")
    else:
        ending = f"{say('are')} {'equal ' if event.is_shared else ''}{ordinal(event.place)}"
    return ", ".join([ending, *(f"{name} {value}" for name, value in event.figures.items())])


def seat_name(seen: Observation, seat: int) -> str:
    return "You" if seat == seen.seat else f"Seat {seat}"


def others(seen: Observation) -> list[int]:
    """The other seats, clockwise from this one."""
    return [(seen.seat + step) % seen.players for step in range(1, seen.players)]


def row_name(seen: Observation, seat: int) -> str:
    return f"Seat {seat} (you)" if seat == seen.seat else f"Seat {seat}"


def with_backs(known: Sequence[object], size: int) -> str:
    return spaced([*known, *BACK * (size - len(known))])
