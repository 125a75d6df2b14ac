"""A file that a policy's parameter names. It is read once, and is then known by its contents."""

import hashlib
import os
from dataclasses import dataclass, field
from pathlib import Path
from weakref import WeakValueDictionary

from simulator.core.notation.errors import InputError

MOST_BYTES = 1 << 26
_DIGITS_SHOWN = 12


@dataclass(frozen=True)
class NamedFile:
    digest: str
    path: str = field(compare=False)
    content: bytes = field(default=b"", compare=False, repr=False)
    """It travels with the strategy to any worker. A stored run keeps only the other two."""

    def __str__(self) -> str:
        return f"the file whose SHA-256 begins {self.digest[:_DIGITS_SHOWN]}"

    @classmethod
    def of(cls, content: bytes, path: str = "") -> "NamedFile":
        return cls(hashlib.sha256(content).hexdigest(), path, content)


_in_use: WeakValueDictionary[str, NamedFile] = WeakValueDictionary()


def read_named_file(typed: str, within: str, way_out: str) -> NamedFile:
    """`typed` is the file, or a folder that has it under the name `within`."""
    try:
        path = Path(os.path.expanduser(typed.strip('"'))).absolute()  # noqa: PTH111 (this never raises)
        path = path / within if path.is_dir() else path
        if not path.is_file():
            raise InputError(f"there is no {within} there; {way_out}")
        if path.stat().st_size > MOST_BYTES:
            raise InputError(f"the file is over {MOST_BYTES >> 20} MB; {way_out}")
        file = NamedFile.of(path.read_bytes(), str(path))
    except OSError as error:
        raise InputError(f"{error.strerror}; {way_out}") from None
    _in_use[file.digest] = file
    return file


def find_again(stored: NamedFile, elsewhere: str) -> NamedFile:
    """The file that a stored run played with: in use already, where it was, or `elsewhere`."""
    if file := _in_use.get(stored.digest):
        return file
    for place in (stored.path, elsewhere):
        try:
            file = read_named_file(place, Path(stored.path).name, "")
        except InputError:
            continue
        if file.digest == stored.digest:
            return file
    raise InputError(
        f"the run played with {stored.path}, which has changed or gone since; put it back as it was"
    )
