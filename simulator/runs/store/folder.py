"""A run's folder: whose it is, who may write to it, and how a file gets there whole."""

import math
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from simulator.core.notation.atomic_files import FileInUseError, write_whole
from simulator.core.notation.errors import InputError, RunError, quoted
from simulator.core.notation.messages import notice
from simulator.core.policies.plugins import PathLike

MANIFEST = "manifest.json"
_LOCK = ".upcard-lock"
_DRAFT = ".upcard-draft"
_QUIET_SECONDS = 2.0
_LITTER = {_LOCK, _DRAFT, ".DS_Store", "Thumbs.db", "desktop.ini", "lost+found"}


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
