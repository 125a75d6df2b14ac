"""Reads a file that someone typed, however it was saved, and writes one whole or not at all."""

import errno
import os
import secrets
import shutil
import stat
import sys
import time
import tokenize
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from simulator.core.notation.errors import InputError

LARGEST_FILE = 1 << 20
_NEW_FILE_MODE = 0o666
"""Before the umask."""


_RETRY_SECONDS = 0.02


def read_text(path: Path, what: str, most_mib: int = 1) -> str:
    with _reading(path, what), path.open("rb") as file:
        content = file.read(most_mib * LARGEST_FILE + 1)
        _check_size(len(content), path, what, most_mib)
        text = as_plain_text(content)
    if "\0" in text:
        raise _not_text(path, what)
    return text


def as_plain_text(content: bytes) -> str:
    """With plain line ends and no byte-order mark."""
    import ftfy  # It is slow to import, and most runs read no file.

    text, _ = ftfy.guess_bytes(content)
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "").rstrip("\x1a")


def read_source(path: Path, what: str) -> str:
    """A file of Python, read as Python itself reads it."""
    with _reading(path, what), tokenize.open(path) as file:
        source = file.read(LARGEST_FILE + 1)
    _check_size(len(source), path, what)
    if "\0" in source:
        raise _not_text(path, what)
    return source


@contextmanager
def _reading(path: Path, what: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        # Notepad adds .txt to a name, and Windows then hides it.
        hint = f"; did you mean '{path}.txt'?" if os.path.isfile(f"{path}.txt") else ""  # noqa: PTH113 (this never raises)
        raise InputError(f"cannot read {what} {path}: {error.strerror or error}{hint}") from None
    except (UnicodeError, SyntaxError, LookupError):  # The last two are for a bad `coding:` line.
        raise InputError(f"{what} {path} cannot be decoded; save it as UTF-8") from None


def _check_size(size: int, path: Path, what: str, most_mib: int = 1) -> None:
    if size > most_mib * LARGEST_FILE:
        raise InputError(f"{what} {path} is larger than the limit of {most_mib} MiB")


def _not_text(path: Path, what: str) -> InputError:
    return InputError(f"{what} {path} is not plain text; save it as UTF-8")


class FileInUseError(PermissionError):
    pass


def write_whole(
    path: Path,
    content: bytes,
    *,
    durable: bool = False,
    draft: Path | None = None,
    patience: float = 2.0,
) -> None:
    """A link is written through, and a file that is replaced keeps its permissions.

    If `durable`, the content outlasts a power cut too. It is first written to `draft`, a free name
    on the same disk, by default beside the file. A failure raises OSError and changes nothing.
    Windows cannot replace an open file: after `patience` seconds, it raises FileInUseError.
    """
    try:
        old = path.stat()
    except FileNotFoundError:
        old = None
    if old and not stat.S_ISREG(old.st_mode):  # A pipe or a device must stay what it is.
        path.write_bytes(content)
        return
    target = path.resolve()
    draft = draft or target.with_name(f".upcard-{secrets.token_hex(8)}")
    mode = stat.S_IMODE(old.st_mode) if old else _NEW_FILE_MODE
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            if old:
                _copy_permissions(target, old, draft)
            file.write(content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        _replace(draft, target, patience)
    except BaseException:
        with suppress(OSError):
            draft.unlink()
        raise


def _replace(draft: Path, target: Path, patience: float) -> None:
    deadline = time.monotonic() + patience
    while True:
        try:
            draft.replace(target)
            return
        except PermissionError:
            if sys.platform != "win32" or not os.access(target, os.W_OK):
                raise
            if time.monotonic() >= deadline:
                raise FileInUseError(errno.EACCES, "another program has it open") from None
        time.sleep(_RETRY_SECONDS)


def _copy_permissions(source: Path, status: os.stat_result, draft: Path) -> None:
    """As far as this user may, and this disk can."""
    if hasattr(os, "chown"):
        for owner, group in ((-1, status.st_gid), (status.st_uid, -1)):
            with suppress(OSError):
                os.chown(draft, owner, group)
    with suppress(OSError):
        shutil.copystat(source, draft)
