"""The games of the app. Each is a saved game's file, which is written after every move."""

import json
import re
import secrets
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from filelock import FileLock

from simulator.core.contract.game import find_game
from simulator.core.notation.errors import InputError, RunError
from simulator.core.notation.files import write_whole
from simulator.interactive.frames import Json, prompt_in, seat_names
from simulator.interactive.game import GameInPlay
from simulator.interactive.human_game import HumanGame
from simulator.interactive.replay import Replay
from simulator.interactive.saved_games import load_game, read_saved, saved_form
from simulator.web.choices import opponents

MOST_GAMES = 2000
_MOST_OPEN = 8
_NAME = re.compile(r"[0-9a-f]{16}")
_OURS = "web"


class MissingError(InputError):
    pass


class StaleError(InputError):
    """The game has gone on since the page last saw it."""


def write_file(path: Path, text: str) -> None:
    try:
        write_whole(path, text.encode(errors="replace"), durable=True)
    except OSError as error:
        raise RunError(f"could not save in {path.parent}: {error.strerror}") from None


class KeptGame:
    """`about` has `you`, `begun`, the name of the `rules`, and a `stamp` that each move changes."""

    def __init__(self, path: Path, played: GameInPlay, about: Mapping[str, Any]) -> None:
        self.path, self.about, self._played = path, dict(about), played
        self.you: int = about["you"]
        self._human: HumanGame | None = None
        self._replay: Replay | None = None

    @property
    def played(self) -> GameInPlay:
        return self._human.game if self._human else self._played

    @property
    def replay(self) -> Replay:
        self._replay = self._replay or self.played._replay()
        return self._replay

    @property
    def human(self) -> HumanGame:
        """A label that is not on the list of opponents is only a label: the best plays there."""
        if not self._human:
            game = self._played._setup.game
            seats = {
                seat: label if label in opponents(game) else game.baselines.strong
                for seat, label in enumerate(self._played.labels)
                if seat != self.you
            }
            self._human = HumanGame.taken_up(self._played, self.you, seats)
        return self._human

    @property
    def steps(self) -> int:
        return len(self.replay._notes) - 1

    def move(self, stamp: str, actions: Sequence[str]) -> None:
        self.check(stamp)
        self.human.make(*actions)
        self.go_on()

    def undo(self, stamp: str) -> None:
        self.check(stamp)
        if not self.human.earlier:
            raise InputError("you have made no move to take back")
        self.human.undo()
        self.save()

    def check(self, stamp: str) -> None:
        if stamp != self.about["stamp"]:
            raise StaleError("the game has moved on")

    def go_on(self) -> None:
        if self.played.seat not in (None, self.you):
            self.human.let_others_play()
        self.save()

    def save(self) -> None:
        self._replay, played = None, self.played
        result = played.result
        outcome = result and (
            "won" if result["wins"][self.you] else "lost" if result["losses"][self.you] else "over"
        )
        self.about |= {"stamp": secrets.token_hex(8), "outcome": outcome}
        write_file(self.path, json.dumps(saved_form(self.replay) | {_OURS: self.about}))

    def view(self, since: int | None = None) -> Json:
        """Only what the player has seen. The frames are from that step on: by default, the last."""
        played, film = self.played, self.replay._film(self.you)
        game = played._setup.game
        return {
            "id": self.path.stem,
            "stamp": self.about["stamp"],
            "game": game.name,
            "you": self.you,
            "rules": self.about["rules"],
            "told": game.schema.told(played.rules),
            "names": self.names,
            "frames": film.frames(self.steps if since is None else since),
            "log": film.lines(),
            "prompt": None if played.over else prompt_in(played._session),
            "outcome": self.about["outcome"],
            "can_undo": any(each.seat == self.you for each in played.history),
        }

    @property
    def names(self) -> list[Json]:
        called = opponents(self.played._setup.game)
        return seat_names([called.get(each, each) for each in self.played.labels], self.you)


class KeptGames:
    def __init__(self, folder: Path) -> None:
        self._folder, self._lock = folder, FileLock(folder / ".lock")
        self._open: dict[str, tuple[object, KeptGame]] = {}
        self._listed: dict[Path, tuple[object, Json | None]] = {}

    def add(self, played: GameInPlay, you: int, rules: str, name: str) -> str:
        """The page makes the name up, so asking twice adds one game."""
        with self._lock:
            if not (path := self._path(name)).exists():
                if len(self._paths()) >= MOST_GAMES:
                    raise InputError(
                        f"the limit is {MOST_GAMES:,} games; download some, and delete them"
                    )
                about = {"you": you, "rules": rules, "begun": datetime.now(UTC).isoformat()}
                kept = KeptGame(path, played, about)
                kept.go_on()
                self._keep_open(name, kept)
        return name

    @contextmanager
    def opened(self, name: str) -> Iterator[KeptGame]:
        """As its file has it, which another server may have written. A failure changes nothing."""
        with self._lock:
            if not (path := self._path(name)).is_file():
                raise MissingError("there is no such game; it may have been deleted")
            version, kept = self._open.pop(name, (None, None))
            if not kept or version != _version(path):
                data = read_saved(path)
                kept = KeptGame(path, load_game(data), data[_OURS])
            yield kept
            self._keep_open(name, kept)

    def _keep_open(self, name: str, kept: KeptGame) -> None:
        self._open = dict([*self._open.items(), (name, (_version(kept.path), kept))][-_MOST_OPEN:])

    def delete(self, name: str) -> None:
        with self._lock:
            for path in (self._path(name), self._review_path(name)):
                path.unlink(missing_ok=True)

    def review(self, name: str, stamp: str) -> Json | None:
        """If the game has been reviewed as it now stands."""
        with suppress(OSError, ValueError):
            found: Json = json.loads(self._review_path(name).read_bytes())
            return found if found.pop("stamp") == stamp else None
        return None

    def keep_review(self, name: str, stamp: str, review: Json) -> None:
        with self._lock:
            if self._path(name).exists():
                write_file(self._review_path(name), json.dumps(review | {"stamp": stamp}))

    def listed(self) -> list[Json]:
        """Oldest first. A file that cannot be read is left alone, and left out."""
        versions = {
            path: (_version(path), _version(self._review_path(path.stem))) for path in self._paths()
        }
        self._listed = {
            path: self._listed[path]
            if self._listed.get(path, [None])[0] == version
            else (version, self._entry(path))
            for path, version in versions.items()
        }
        return sorted(
            (each for _, each in self._listed.values() if each), key=lambda each: each["begun"]
        )

    def _entry(self, path: Path) -> Json | None:
        with suppress(InputError, KeyError):
            data = read_saved(path)
            about, called = data[_OURS], opponents(find_game(data["game"]))
            others = [
                called.get(each, each)
                for seat, each in enumerate(data["seats"])
                if seat != about["you"]
            ]
            review = self.review(path.stem, about["stamp"]) or {}
            found = {key: about[key] for key in ("begun", "rules", "outcome")}
            return found | {
                "id": path.stem,
                "game": data["game"],
                "others": others,
                "summary": review.get("summary"),
            }
        return None

    def _paths(self) -> list[Path]:
        return [each for each in self._folder.glob("*.json") if _NAME.fullmatch(each.stem)]

    def _path(self, name: str) -> Path:
        return self._folder / f"{checked_name(name)}.json"

    def _review_path(self, name: str) -> Path:
        return self._path(name).with_suffix(".review.json")


def checked_name(name: str) -> str:
    if not _NAME.fullmatch(name):
        raise MissingError("there is nothing by that name")
    return name


def _version(path: Path) -> object:
    with suppress(OSError):
        status = path.stat()
        return status.st_ino, status.st_mtime_ns, status.st_size
    return None
