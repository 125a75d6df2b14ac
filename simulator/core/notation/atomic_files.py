"""Writes a file so that it appears whole or not at all."""

import errno
import os
import secrets
import shutil
import stat
import sys
import time
from contextlib import suppress
from pathlib import Path

_NEW_FILE_MODE = 0o666
"""Before the umask."""


_RETRY_SECONDS = 0.02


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
