"""Where a game is saved, so that neither it nor any other file is lost."""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import chain, count
from pathlib import Path

import platformdirs
from filelock import FileLock

from simulator.core.notation.errors import InputError, quoted
from simulator.core.notation.specs import command_line, own_command
from simulator.interactive.game import GameInPlay
from simulator.interactive.saved_games import write_game
from simulator.policies.catalog import PathLike, plugin_options

_LOCK_SECONDS = 2.0
_ENDINGS = [each for each in signal.Signals if each.name in ("SIGHUP", "SIGTERM", "SIGBREAK")]


def path_of(typed: PathLike) -> Path:
    if not isinstance(typed, str | os.PathLike) or not str(typed).strip():
        raise InputError(f"give the name of a file to save the game in, not {quoted(typed)}")
    return Path(os.path.expanduser(typed))  # noqa: PTH111 (it never raises)


def holds_something(path: Path) -> bool:
    return os.path.isfile(path) and path.stat().st_size > 0  # noqa: PTH113 (it never raises)


def free_name(game: GameInPlay, folder: Path = Path()) -> Path:
    return free_name_like(folder / f"{game.name}-{game.seed}.json")


def free_name_like(path: Path) -> Path:
    """The name itself, or else the first free one of `game-2.json`, `game-3.json` and so on."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
    return next(each for each in chain([path], numbered) if not os.path.lexists(each))


class SaveFile:
    """A game's file. It is replaced only while it holds what was last read or written here."""

    def __init__(self, path: Path, *, is_new: bool = False) -> None:
        self.path = path
        self._content = b"" if is_new else self._read()

    def _read(self) -> bytes:
        with suppress(OSError):
            return self.path.read_bytes() if holds_something(self.path) else b""
        return b""

    def save(self, game: GameInPlay) -> None:
        """If someone else has written the file, it is left to them, and `path` gets a new name."""
        with _one_at_a_time():
            if self._read() not in (b"", self._content):
                self.path = free_name_like(self.path)
            self._content = write_game(game, self.path)


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    """Keep two terminals from both finding a file unchanged. A save never waits long for this."""
    with ExitStack() as stack:
        with suppress(OSError):
            lock = platformdirs.user_cache_path("upcard", appauthor=False) / "saving.lock"
            stack.enter_context(FileLock(lock, timeout=_LOCK_SECONDS))
        yield


class Hangup(BaseException):
    """The terminal was closed, or the system is shutting down."""


@contextmanager
def ending_after_cleanup() -> Iterator[None]:
    """Have a signal that would end the process raise Hangup first, so that a game can be saved."""
    heard: list[int] = []

    def interrupt(number: int, _frame: object) -> None:
        heard.append(number)
        if len(heard) == 1:
            raise Hangup

    is_main = threading.current_thread() is threading.main_thread()
    fatal = [each for each in _ENDINGS if is_main and signal.getsignal(each) == signal.SIG_DFL]
    for number in fatal:
        signal.signal(number, interrupt)
    try:
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)
        if heard:
            signal.raise_signal(heard[0])


def rescue_path(game: GameInPlay) -> Path:
    """For a game that is cut short before it has a file. It is in Upcard's own folder."""
    folder = platformdirs.user_state_path("upcard")
    with suppress(OSError):  # Saving then says what is wrong.
        folder.mkdir(parents=True, exist_ok=True)
    return free_name(game, folder)


def next_command(game: GameInPlay, path: Path) -> str:
    file = str(path) if path.suffix or path.is_absolute() else f"./{path}"
    words = ["review", file] if game.over else ["play", *plugin_options(), file]
    return command_line([own_command(), *words])
