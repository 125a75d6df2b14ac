"""A run's folder, and its manifest: all that the run knows of itself, as one JSON file."""

import hashlib
import json
import math
import os
import platform
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from importlib.metadata import version
from pathlib import Path

from simulator.core.contract.game import Game
from simulator.core.jit import dtype_of
from simulator.core.notation.errors import InputError, RunError, notice, quoted, suggestion
from simulator.core.notation.files import FileInUseError, write_whole
from simulator.policies.catalog import PathLike, plugin_files
from simulator.storage.codec import LISTS
from simulator.storage.stored_descriptions import Json, describe_columns

MANIFEST = "manifest.json"
_LOCK = ".upcard-lock"
_DRAFT = ".upcard-draft"
_QUIET_SECONDS = 2.0
_LITTER = {_LOCK, _DRAFT, ".DS_Store", "Thumbs.db", "desktop.ini", "lost+found"}
FORMAT = "upcard run"
FORMAT_VERSION = 1
_MARK = json.dumps(FORMAT).encode()
_MARK_WITHIN = 256  # bytes from the start


class Folder:
    def __init__(self, typed: PathLike) -> None:
        if not isinstance(typed, str | os.PathLike) or not str(typed).strip() or "\0" in str(typed):
            raise InputError(f"a stored run is named by its folder, not by {quoted(typed)}")
        self.name = str(typed)
        self.path = Path(os.path.expanduser(typed)).absolute()  # noqa: PTH111 (this never raises)

    def __str__(self) -> str:
        return self.name if self.name.isprintable() else quoted(self.name)

    def has_manifest(self) -> bool:
        return os.path.isfile(self.path / MANIFEST)  # noqa: PTH113 (this never raises)

    def looks_like_a_path(self) -> bool:
        return os.path.exists(self.path) or any(mark in self.name for mark in "./\\")  # noqa: PTH110

    def check_unused(self) -> None:
        """Refuse anything but an empty folder, or none."""
        try:
            others = sorted({each.name for each in self.path.iterdir()} - _LITTER)
        except FileNotFoundError:
            return
        except OSError as error:
            raise self._unusable(error) from None
        if others:
            raise InputError(
                f"{self} is not a stored run, and is not empty: it holds {quoted(others[0])} and "
                f"no {MANIFEST}; give --out a new or empty folder"
            )

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Make the folder, and be its only writer. The system frees the lock of a dead process."""
        from filelock import FileLock, Timeout

        lock = FileLock(self.path / _LOCK, blocking=False)
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            lock.acquire()
        except Timeout:
            raise InputError(
                f"another run is writing to {self}; wait for it to end, or choose another folder"
            ) from None
        except OSError as error:
            raise self._unusable(error) from None
        try:
            self.remove(_DRAFT)
            yield
        finally:
            lock.release()

    def write(
        self, name: str, content: bytes, *, durable: bool = False, waits: bool = True
    ) -> None:
        """The file appears whole or not at all. If `durable`, that outlasts a power cut too.

        Where a reader keeps it from being replaced, this `waits`, or else leaves it as it was.
        """
        target = self.path / name
        write = partial(write_whole, target, content, durable=durable, draft=self.path / _DRAFT)
        try:
            target.parent.mkdir(exist_ok=True)
            try:
                write(patience=_QUIET_SECONDS if waits else 0)
            except FileInUseError:
                if waits:
                    notice(f"Waiting for another program to close {name} in {self}.")
                    write(patience=math.inf)
        except OSError as error:
            raise RunError(
                f"could not write to {self}: {error.strerror}. What is stored so far is safe; "
                "put that right, and the same command carries on"
            ) from None

    def remove(self, name: str) -> None:
        try:
            (self.path / name).unlink(missing_ok=True)
        except OSError as error:
            raise RunError(f"could not remove {name} from {self}: {error.strerror}") from None

    def _unusable(self, error: OSError) -> InputError:
        return InputError(f"cannot store a run in {self}: {error.strerror}; choose another folder")


def new_manifest(kind: str, game: Game, seed: int) -> Json:
    return {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "upcard_version": version("upcard"),
        "python_version": python_version(),
        "kind": kind,
        "game": game.name,
        "position_layout": position_layout(game),
        "seed": seed,
        "finished": False,
        "plugins": plugin_files(),
        "study": {},
        "columns": describe_columns(game),
        **{name: [] for name in LISTS},
        "parts": [],
        "pinned": [],
    }


def python_version() -> str:
    """Policies' hashes are of bytecode, which is the same only within such a version."""
    return ".".join(platform.python_version_tuple()[:2])


def position_layout(game: Game) -> str:
    """The same positions have the same records only while this is the same."""
    layout: type = game.facets.positions.position
    return hashlib.sha256(str(dtype_of(layout).descr).encode()).hexdigest()


def write_manifest(folder: Folder, manifest: Json, *, waits: bool = True) -> None:
    entries = {**manifest, "checksum": _checksum(manifest)}.items()
    lines = ",\n".join(f' "{key}": {_in_lines(value)}' for key, value in entries)
    folder.write(MANIFEST, f"{{\n{lines}\n}}\n".encode(), durable=True, waits=waits)


def _in_lines(value: Json) -> str:
    """A line for each entry of a long list. Indenting throughout is many times slower."""
    if value and isinstance(value, list):
        return "[\n  " + ",\n  ".join(map(json.dumps, value)) + "\n ]"
    return json.dumps(value)


def _checksum(manifest: Json) -> str:
    return hashlib.sha256(json.dumps(manifest, separators=(",", ":")).encode()).hexdigest()


def read_manifest(folder: Folder) -> Json:
    try:
        content = (folder.path / MANIFEST).read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        inside = sorted(
            f"{folder}/{path.parent.name}" for path in folder.path.glob(f"*/{MANIFEST}")
        )
        hint = suggestion("", inside) if inside else "give the folder that --out was given"
        raise InputError(f"there is no stored run in {folder}; {hint}") from None
    except OSError as error:
        raise InputError(f"cannot read the run in {folder}: {error.strerror}") from None
    try:
        manifest = json.loads(content)
    except (ValueError, RecursionError):
        manifest = None
    if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
        if manifest is None and (_MARK in content[:_MARK_WITHIN] or not content):
            raise _damaged(folder)
        raise InputError(f"{folder} is not a stored run: its {MANIFEST} is not Upcard's")
    written = manifest.get("format_version")
    if isinstance(written, int) and written > FORMAT_VERSION:
        raise newer(folder, f"is stored in format {written}")
    if manifest.pop("checksum", None) != _checksum(manifest):
        raise _damaged(folder)
    return manifest


def newer(folder: Folder, what: str) -> InputError:
    return InputError(
        f"the run in {folder} {what}, which is newer than Upcard {version('upcard')} can read; "
        "upgrade Upcard"
    )


def _damaged(folder: Folder) -> InputError:
    return InputError(
        f"the {MANIFEST} in {folder} is damaged or was edited; restore it from a copy, "
        "or start again in another folder"
    )
