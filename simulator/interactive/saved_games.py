"""A saved game: the JSON of a replay, with a version. Reading one plays it again, to check it."""

import json
import math
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from simulator.core.contract.game import find_game
from simulator.core.engine.base_table import NO_ACTION, NOBODY
from simulator.core.notation.errors import InputError, about, quoted
from simulator.core.notation.files import read_text, write_whole
from simulator.core.notation.specs import as_setting
from simulator.interactive.game import GameInPlay, new_game
from simulator.interactive.replay import Heading, Replay, replay_of
from simulator.interactive.session import Session
from simulator.interactive.start import start_of
from simulator.network.player import WEIGHTS
from simulator.observations.answers import action_number, refusal
from simulator.policies.catalog import PathLike

_NEEDED = {"game": str, "rules": Mapping, "seed": int, "number": int, "players": int}
VERSION = 2
"""That of a game from a position. Any other is still written as 1, which 0.2 can open."""
LARGEST_MIB = 64

Saved = GameInPlay | Replay | Mapping[str, Any] | PathLike

_CHECKED_BY_PLAY = ("action", "legal")
_FILE = re.compile(rf'{WEIGHTS}=(?P<file>"[^"]*"|[^,]+)')


def rebuild_game(replay: Replay | Mapping[str, Any], *, jit: bool = True) -> GameInPlay:
    """The game as it stands after the last step of a replay, or of its `to_dict()`."""
    data = replay.to_dict() if isinstance(replay, Replay) else replay
    if not isinstance(data, Mapping):
        raise InputError(f"a replay is a JSON object, unlike {quoted(data)}")
    for key, kind in _NEEDED.items():
        if not isinstance(data.get(key), kind):
            raise InputError(f"this is not a replay: its {key!r} is missing, or of the wrong type")
    schema = find_game(data["game"]).schema
    rules = schema.change(schema.preset(), *data["rules"].items())  # So it can name no file.
    named: dict[str, Any] = {"rules": replace(rules, label=schema.spec(rules)), "jit": jit}
    if "start" in data:
        if not isinstance(data["start"], Mapping):
            raise InputError("this is not a replay: its 'start' is of the wrong type")
        named["start"] = dict(start_of(find_game(data["game"]), data["start"]))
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
        session = Session.dealt(setup, dealt.origin._replace(deal=deal))
        if next(each_value(replay_of(session, heading).to_dict(), "deal")) == cards:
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


def save_game(game: GameInPlay, path: PathLike, **extra: object) -> None:
    """Write a game, finished or not, for `load_game` and `review`."""
    write_game(game, path, **extra)


def saved_form(replay: Replay) -> dict[str, Any]:
    return {"version": VERSION if "start" in replay.to_dict() else 1, **replay.to_dict()}


def write_game(game: GameInPlay, path: PathLike, **extra: object) -> bytes:
    """Returns what the file now holds."""
    file = Path(os.path.expanduser(path))  # noqa: PTH111 (it never raises)
    data = saved_form(game._replay())
    if files := _files_named(game.labels, file):
        data["files"] = files
    content = f"{json.dumps(data | extra)}\n".encode()
    if len(content) > LARGEST_MIB << 20:
        raise InputError(
            f"cannot save the game as {path}: it would be over the limit of {LARGEST_MIB} MiB"
        )
    try:
        write_whole(file, content, durable=True)
    except OSError as error:
        raise InputError(f"cannot save the game as {path}: {error.strerror}") from None
    return content


def _files_named(labels: Iterable[str], saved: Path) -> dict[str, str]:
    """The way from the saved game to each file that a label names from the current folder."""
    typed = (setting["file"].strip('"') for label in labels for setting in _FILE.finditer(label))
    home = os.path.dirname(os.path.realpath(saved))  # noqa: PTH120 (Path's own may raise)
    return {each: _way(each, home) for each in typed if not os.path.isabs(each) and each[:1] != "~"}  # noqa: PTH117


def _way(file: str, start: str) -> str:
    try:
        return Path(os.path.relpath(os.path.realpath(file), start)).as_posix()
    except ValueError:  # They are on different drives.
        return os.path.realpath(file)


def _from_here(label: str, files: object, saved: PathLike) -> str:
    """The label, with its files named from the current folder, if they are where they were."""
    home = os.path.dirname(os.path.realpath(os.path.expanduser(saved)))  # noqa: PTH111, PTH120

    def renamed(setting: re.Match[str]) -> str:
        typed = setting["file"].strip('"')
        way = files.get(typed, typed) if isinstance(files, Mapping) else typed
        file = os.path.join(home, str(way))  # noqa: PTH118
        if os.path.isabs(typed) or not os.path.exists(file):  # noqa: PTH110, PTH117
            return setting[0]
        return f"{WEIGHTS}={as_setting(_way(file, os.path.realpath(os.curdir)))}"

    return _FILE.sub(renamed, label)


def load_game(saved: Saved, *, jit: bool = True) -> GameInPlay:
    """The game as it stands at the end of a file, a replay or its JSON."""
    if isinstance(saved, GameInPlay):
        return saved
    if isinstance(saved, Replay):
        return rebuild_game(saved, jit=jit)
    if not isinstance(saved, str | os.PathLike):
        return _rebuilt(_versioned(saved), jit)
    data = read_saved(saved)
    with about(str(saved)):
        game = _rebuilt(data, jit)
    game.labels[:] = [_from_here(label, data.get("files"), saved) for label in game.labels]
    return game


def read_saved(path: PathLike) -> Mapping[str, Any]:
    """The JSON of a file, whose game is still to be checked."""
    text = read_text(Path(os.path.expanduser(path)), "saved game", LARGEST_MIB)  # noqa: PTH111 (it never raises)
    with about(str(path)):
        return parse_saved(text)


def parse_saved(text: str) -> Mapping[str, Any]:
    try:
        return _versioned(json.loads(text))
    except json.JSONDecodeError as error:
        step = text.count('"action"', 0, error.pos)
        where = f"near step {step}" if step else f"at line {error.lineno}, column {error.colno}"
    except InputError:
        raise
    except (RecursionError, ValueError):
        where = "by a value that is too deep or too long"
    raise InputError(
        f"it is not JSON, or is damaged {where}; give a file from `play --save` or "
        "`replay --format json`"
    )


def _versioned(data: object) -> Mapping[str, Any]:
    """A replay has no version, and reads as the first."""
    if not isinstance(data, Mapping):
        raise InputError(f"a saved game is a JSON object, unlike {quoted(data)}")
    version = data.get("version", 1)
    if type(version) is not int or version < 1:
        raise InputError(f"its version is damaged: {quoted(version)}")
    if version > VERSION:
        raise InputError(f"it is of version {version}, from a newer Upcard; upgrade to read it")
    return data


def _rebuilt(data: Mapping[str, Any], jit: bool) -> GameInPlay:
    game = rebuild_game(data, jit=jit)
    real = game._replay().to_dict()
    stated = list(_steps(data))
    for number, (step, truth) in enumerate(zip(stated, _steps(real), strict=False), start=1):
        with about(f"step {number} of the replay"):
            _check({key: step[key] for key in step if key not in _CHECKED_BY_PLAY}, truth)
    deals = zip(each_value(data, "deal"), each_value(real, "deal"), strict=False)
    for number, (deal, truth) in enumerate(deals, start=1):
        with about(f"deal {number} of the replay"):
            _check({"deal": deal}, {"deal": truth})
    if "result" in data and not game.over:
        raise InputError(f"step {len(stated) + 1} is missing: there is a result, but play goes on")
    with about("the replay's end"):
        _check({"result": data["result"]} if "result" in data else {}, real)
    return game


def _steps(data: Mapping[str, Any]) -> Iterator[Mapping[str, Any]]:
    for steps in each_value(data, "steps"):
        if not isinstance(steps, list):
            raise InputError(f"its steps must be a list, unlike {quoted(steps)}")
        yield from steps


def _check(stated: Mapping[str, Any], real: Mapping[str, Any]) -> None:
    """Only the keys that both have count, so that later versions may add some."""
    for key in filter(real.__contains__, stated):
        one, other = stated[key], real[key]
        if isinstance(one, Mapping) and isinstance(other, Mapping):
            _check(one, other)
        elif not (
            one == other
            or (isinstance(one, float) and isinstance(other, float) and math.isclose(one, other))
        ):
            raise InputError(
                f"it gives {key} as {quoted(one)}, but the deal and the steps give "
                f"{quoted(other)}; give the file as it was saved"
            )
