"""Prints what a seat knows, and tells a game's events to a seat or to someone who sees all."""

import re
from collections.abc import Iterable, Sequence
from html import escape

from simulator.core.contract.events import BACK, Event, Finished, LaidOut, Passage, Role, Unfinished
from simulator.core.contract.game import Game
from simulator.core.contract.words import Line, Voice, spaced
from simulator.core.engine.base_table import NOBODY
from simulator.core.notation.errors import ordinal

_MOST_SHOWN = 12
_RED_CARD = re.compile(r"\w+[♦♥]")
_CELL = 'style="text-align:left"'


def some_of(actions: Sequence[object]) -> str:
    more = len(actions) - _MOST_SHOWN
    shown = ", ".join(map(str, actions[:_MOST_SHOWN]))
    return f"{shown}, and {more:,} more" if more > 0 else shown


def as_text(title: str, lines: Sequence[Line], indent: int = 2) -> str:
    width = max((len(label) for label, _ in lines), default=0)
    return "\n".join([title, *(f"{'':{indent}}{label:<{width}}  {text}" for label, text in lines)])


def as_html(title: str, lines: Sequence[Line]) -> str:
    def coloured(text: str) -> str:
        return _RED_CARD.sub(r'<span style="color:#d1342f">\g<0></span>', escape(text))

    rows = "".join(
        f"<tr><th {_CELL}>{escape(label)}</th><td {_CELL}>{coloured(text)}</td></tr>"
        for label, text in lines
    )
    return f"<p><b>{escape(title)}</b></p><table>{rows}</table>"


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
    if isinstance(event, LaidOut):
        return "The game begins from a stated position"
    if not isinstance(event, Finished):
        return game.facets.text.clause(event, say)
    if event.has_won or event.has_lost:
        ending = say("win" if event.has_won else "lose")
    else:
        ending = f"{say('are')} {'equal ' if event.is_shared else ''}{ordinal(event.place)}"
    return ", ".join([ending, *(f"{name} {value}" for name, value in event.figures.items())])


def with_backs(known: Sequence[object], size: int) -> str:
    return spaced([*known, *BACK * (size - len(known))])
