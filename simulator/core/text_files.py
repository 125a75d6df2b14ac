"""Reads a file that someone typed, however their editor saved it."""

import codecs
import os
from pathlib import Path

from simulator.core.errors import InputError

LARGEST_FILE = 1 << 20

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_text(path: Path, what: str) -> str:
    """The text, with plain line ends and no byte-order mark."""
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_FILE + 1)
    except OSError as error:
        # Notepad adds .txt to a name, and Windows then hides it.
        hint = f"; did you mean '{path}.txt'?" if os.path.isfile(f"{path}.txt") else ""  # noqa: PTH113 (this never raises)
        raise InputError(f"cannot read {what} {path}: {error.strerror}{hint}") from None
    if len(content) > LARGEST_FILE:
        raise InputError(f"{what} {path} is larger than the limit of 1 MiB")
    text = _decode(content)
    if "\0" in text:
        raise InputError(f"{what} {path} is not plain text; save it as UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "").rstrip("\x1a")


def _decode(content: bytes) -> str:
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return content.decode(encoding, errors="replace")
    if 0 in content[:2]:  # UTF-16 without its mark
        return content.decode("utf-16-be" if content[0] == 0 else "utf-16-le", errors="replace")
    try:
        return content.decode()
    except UnicodeDecodeError:
        return content.decode("cp1252", errors="replace")
