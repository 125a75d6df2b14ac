"""Standard output and error that take any text, whether or not anyone still reads them."""

import codecs
import errno
import io
import os
import stat
import sys
from typing import Any, TextIO

_RESPELL = "upcard.respell"
_READER_HAS_LEFT = (errno.EPIPE, errno.EINVAL)  # The second is what Windows says.
_IN_ASCII = {
    **dict(zip("♣♦♥♠", "CDHS", strict=True)),
    **dict(zip("▁▂▃▄▅▆▇█", "_.:-=+*#", strict=True)),
    **dict(zip("×–−─‘’“”", "x---''\"\"", strict=True)),
    "±": "+-",
    "…": "...",
}


def prepare_streams() -> None:
    codecs.register_error(_RESPELL, _respell)
    sys.stdout, sys.stderr = _prepared(sys.stdout), _prepared(sys.stderr)


def _respell(error: UnicodeError) -> tuple[str, int]:
    """What an encoding lacks: `K♥` becomes `KH`, and a character of the user's own its escape."""
    if not isinstance(error, UnicodeEncodeError):
        raise error
    lacking = error.object[error.start : error.end]
    return "".join(_IN_ASCII.get(each) or ascii(each)[1:-1] for each in lacking), error.end


class _Pipe(io.FileIO):
    """A reader that leaves early, as `head` does, must not keep files from being written."""

    def write(self, content: Any, /) -> int:
        try:
            return super().write(content)
        except OSError as error:
            if error.errno not in _READER_HAS_LEFT:
                raise
            return len(content)


def _prepared(stream: TextIO | None) -> TextIO:
    if stream is None:  # It was closed before we started.
        return open(os.devnull, "w", encoding="utf-8", errors=_RESPELL)  # noqa: PTH123
    if not isinstance(stream, io.TextIOWrapper):
        return stream
    stream.reconfigure(errors=_RESPELL)
    if stream.isatty() or not _is_pipe(stream):
        return stream
    pipe = io.BufferedWriter(_Pipe(stream.fileno(), "w", closefd=False))
    return io.TextIOWrapper(pipe, stream.encoding, _RESPELL, line_buffering=True)


def _is_pipe(stream: TextIO) -> bool:
    """Windows calls a pipe seekable."""
    try:
        return not stream.seekable() or stat.S_ISFIFO(os.fstat(stream.fileno()).st_mode)
    except io.UnsupportedOperation:  # It is in memory.
        return False
