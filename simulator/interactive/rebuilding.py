"""`rebuild_game`: a game from the JSON of its replay, with every action checked."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from simulator.analysis.replay import Heading, Replay
from simulator.core.contract.game import find_game
from simulator.core.engine.base_table import NO_ACTION, NOBODY
from simulator.core.notation.errors import InputError, about, quoted
from simulator.core.observations.answers import action_number, refusal
from simulator.core.rules.rule_sets import resolve_rules
from simulator.interactive.game import GameInPlay, new_game
from simulator.interactive.session import Session

_NEEDED = {"game": str, "rules": Mapping, "seed": int, "number": int, "players": int}


def rebuild_game(replay: Replay | Mapping[str, Any], *, jit: bool = True) -> GameInPlay:
    """The game as it stands after the last step of a replay, or of its `to_dict()`."""
    data = replay.to_dict() if isinstance(replay, Replay) else replay
    if not isinstance(data, Mapping):
        raise InputError(f"a replay is a JSON object, unlike {quoted(data)}")
    for key, kind in _NEEDED.items():
        if not isinstance(data.get(key), kind):
            raise InputError(f"this is not a replay: its {key!r} is missing, or of the wrong type")
    schema = find_game(data["game"]).schema
    rules = resolve_rules(schema, data["rules"])
    named: dict[str, Any] = {"rules": replace(rules, label=schema.spec(rules)), "jit": jit}
    game = new_game(**{key: data[key] for key in _NEEDED} | named)
    by_seat: dict[str, Any] = {
        key: data[key].copy()
        for key, kind in (("seats", str), ("entries", int))
        if isinstance(data.get(key), list) and [*map(type, data[key])] == [kind] * game.players
    }
    heading = game._heading._replace(**by_seat)
    session = _with_the_cards(game._session, heading, next(each_value(data, "deal"), None))
    stepping = session.restarted(goes_on=False)
    steps = [step for each in each_value(data, "steps") if isinstance(each, list) for step in each]
    for number, step in enumerate(steps, start=1):
        with about(f"step {number} of the replay"):
            if (action := _take(stepping, step)) != NO_ACTION:
                session.advance(action)
    return GameInPlay(session, heading)


def each_value(data: Mapping[str, Any], key: str) -> Iterator[Any]:
    """A key's value in a game, or in each of its hands."""
    parts = data.get("hands", [data])
    for part in parts if isinstance(parts, list) else ():
        if isinstance(part, Mapping) and key in part:
            yield part[key]


def _with_the_cards(dealt: Session, heading: Heading, cards: object) -> Session:
    """A run such as `compare` plays each deal from every seat, which its replays do not say."""
    setup = dealt.setup
    for deal in (heading.number, heading.number // setup.players):
        session = Session.dealt(setup, setup.origin(heading.seed, deal))
        if next(each_value(session.replay(heading).to_dict(), "deal")) == cards:
            return session
    raise InputError(
        f"the replay's deal is not that of game {heading.number} of seed {heading.seed} under its "
        "rules; give it as it was saved"
    )


def _take(session: Session, step: object) -> int:
    """Returns the action if it was the seat's own choice, and otherwise NO_ACTION."""
    while session.seat != NOBODY and session.decision >= len(session.setup.game.decisions):
        session.advance(session.only, goes_on=False)  # Such as going on to the next hand.
    if not isinstance(step, Mapping) or not isinstance(step.get("action"), str):
        raise InputError("it has no action")
    if session.seat == NOBODY:
        raise InputError(f"the game is over before {quoted(step['action'])}")
    if step.get("seat", session.seat) != session.seat:
        raise InputError(f"seat {session.seat} is to act, and not {quoted(step['seat'])}")
    seen, is_forced = session.observe(session.seat), session.only != NO_ACTION
    action = session.advance(action_number(seen, step["action"]), goes_on=False)
    if action == NO_ACTION:
        raise refusal(seen, step["action"])
    return NO_ACTION if is_forced else action
