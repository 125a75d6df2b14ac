"""A game as the card table shows it: a frame for each thing that happens, and moves to pick."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from simulator.core.contract.events import Event, Passage, Role
from simulator.core.contract.values import Action
from simulator.core.contract.words import Ahead
from simulator.core.engine.base_table import NO_ACTION, NOBODY
from simulator.core.notation.errors import InputError, printable
from simulator.interactive.session import Session
from simulator.observations.observation import Observation
from simulator.observations.printing import sentence

MOST_OFFERED = 600
"""Of more legal actions, only those of the cards that are picked are sent."""
Json = dict[str, Any]
_PERSON = "you"


def seat_names(labels: Sequence[str], viewer: int | None) -> list[Json]:
    return [
        {
            "name": "You" if seat == viewer else f"Seat {seat}",
            "label": "" if label == _PERSON else printable(label),
        }
        for seat, label in enumerate(labels)
    ]


def still_frame(seen: Observation) -> Json:
    return {"scene": seen._observer.game.facets.scenes.scene(seen, ()), "lines": [], "actor": None}


class Film(NamedTuple):
    opening: Session
    """It stands before the first step, even if that is forced."""
    actions: Sequence[int]
    """Of every step."""
    story: Sequence[Passage]
    viewer: int | None
    """Without one, the story is told in full, and the table is seen from seat 0."""

    def frames(self, since: int = 0, *, shows_all: bool = False) -> list[Json]:
        """From that step on. One that the viewer cannot see has no frame, which would tell."""
        return [frame for frame, _ in self.placed_frames(since, shows_all=shows_all)]

    def placed_frames(self, since: int = 0, *, shows_all: bool = False) -> list[tuple[Json, int]]:
        """Each with the number of decisions that had been made by then."""
        told, session, decisions = self._by_step(), self.opening.copy(), 0
        scenes, seen_so_far = session.setup.game.facets.scenes, list[Event]()
        since, found = min(since, max(told, default=0)), list[tuple[Json, int]]()
        for step in range(len(self.actions) + 1):
            seen_so_far += [event for passage in told[step] for event in passage.events]
            is_last = step == len(self.actions)
            if step >= since and (told[step] or is_last):
                scene = scenes.scene(session.observe(self.viewer or 0), seen_so_far)
                frame = {"scene": scene, **self._words(told[step], is_first=step == 0)}
                found.append((frame | ({"hands": _hands(session)} if shows_all else {}), decisions))
            if not is_last:
                decisions += session.only == NO_ACTION
                session.advance(self.actions[step], goes_on=False)
        if len(found) > 1 and not found[-1][0]["lines"]:  # Nothing was seen to happen.
            last, _ = found.pop()
            found[-1][0]["scene"] = last["scene"]
        return found

    def lines(self) -> list[str]:
        """All that has happened, a sentence for each move or turn."""
        game = self.opening.setup.game
        return [sentence(game, each, self.viewer) for each in self.story if each.events]

    def _by_step(self) -> dict[int, list[Passage]]:
        told = defaultdict(list)
        for passage in self.story:
            for step, events in itertools.groupby(passage.events, lambda each: each.step):
                told[step].append(Passage(list(events)))
        return told

    def _words(self, passages: Sequence[Passage], is_first: bool) -> Json:
        firsts = [each.events[0] for each in passages]
        movers = [each.seat for each in firsts if each.role is Role.MOVE and each.seat != NOBODY]
        lines = [sentence(self.opening.setup.game, each, self.viewer) for each in passages]
        news = [line for line, first in zip(lines, firsts, strict=True) if not first.is_on_sheet]
        return {
            "lines": lines,
            **({} if news == lines else {"news": news}),
            "actor": movers[0] if movers else None,
            "is_new_deal": is_first or any(each.role is Role.HEADING for each in firsts),
        }


def _hands(session: Session) -> list[list[str]]:
    return [[*map(str, session.observe(seat).hand)] for seat in range(session.setup.players)]


def _prompt(seen: Observation, picks: Sequence[str] = (), ahead: Observation | None = None) -> Json:
    """The question, and the moves that answer it. Each has its `actions` as text.

    `ahead` is what the seat is asked after the action that goes without saying, if it is.
    """
    scenes, legal = seen._observer.game.facets.scenes, seen.legal_actions
    is_whole = len(legal) <= MOST_OFFERED
    actions = legal if is_whole else [legal[0], *_made_of(seen, picks)]
    moves = list(_moves(seen, dict.fromkeys(actions)))
    if ahead:
        skipped = seen._asked.action(scenes.skipped_by(seen)).text
        moves = [each for each in moves if each["actions"] != [skipped]]
        moves += [
            each | {"actions": [skipped, *each["actions"]]}
            for each in _moves(ahead, ahead.legal_actions)
        ]
    return {"question": scenes.question(seen), "moves": moves, "is_whole": is_whole}


def _moves(seen: Observation, actions: Iterable[Action]) -> Iterator[Json]:
    offers = seen._observer.game.facets.scenes.offers
    return (
        {**offer._asdict(), "actions": [each.text]}
        for each in actions
        for offer in offers(seen, each)
    )


def _made_of(seen: Observation, picks: Sequence[str]) -> list[Action]:
    try:
        meant = seen._observer.game.facets.typed_moves.read(seen, ",".join(picks)) if picks else ()
    except InputError:
        return []
    return [] if isinstance(meant, Ahead) else [*map(seen._asked.action, meant[:MOST_OFFERED])]


def prompt_in(session: Session, picks: Sequence[str] = ()) -> Json:
    """For the seat that is asked."""
    seen, ahead = session.observe(session.seat), None
    if (skipped := session.setup.game.facets.scenes.skipped_by(seen)) is not None:
        after = session.copy()
        after.advance(skipped, goes_on=False)
        is_asked_again = after.seat == session.seat and after.only == NO_ACTION
        ahead = after.observe(after.seat) if is_asked_again else None
    return _prompt(seen, picks, ahead)
