"""Prints a command's result, on streams that are made safe for any reader and encoding."""

import codecs
import errno
import io
import os
import stat
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import wraps
from typing import TYPE_CHECKING, Any, TextIO

import click

from simulator.cli.options import F, format_option, running, together

if TYPE_CHECKING:
    from simulator.analysis.display.blocks import Block
    from simulator.analysis.shared.result import Result

_RESPELL = "upcard.respell"
_READER_HAS_LEFT = (errno.EPIPE, errno.EINVAL)  # The second is what Windows says.
_IN_ASCII = {
    **dict(zip("♣♦♥♠", "CDHS", strict=True)),
    **dict(zip("▁▂▃▄▅▆▇█", "_.:-=+*#", strict=True)),
    **dict(zip("×–−─‘’“”", "x---''\"\"", strict=True)),
    "±": "+-",
    "…": "...",
}
INTERRUPTED = 130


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


def _note_file(context: click.Context, option: click.Parameter, typed: str | None) -> None:
    """Refuse a file that cannot be written before any game is played, and keep it for later."""
    if typed is not None and not context.resilient_parsing:
        from simulator.analysis.shared.result import page_path, picture_path

        check = picture_path if option.name == "plot" else page_path
        context.meta[f"upcard.{option.name}"] = check(typed, context.params.get("out"))


def _file_option(name: str, what: str) -> Callable[[F], F]:
    kind = click.Path(readable=False)
    return click.option(
        name, metavar="FILE", type=kind, expose_value=False, callback=_note_file, help=what
    )


def metric_or(of_scores: str) -> Callable[[F], F]:
    about = (
        f"win_rate (the default), loss_rate, mean_place or, where there are scores, {of_scores}."
    )
    return click.option("--metric", metavar="NAME", default="win_rate", help=about)


metric = metric_or("mean_score")
output = format_option("table", "json", "csv")
report = _file_option("--report", "Write one self-contained .html page.")
files = together(
    _file_option("--plot", "Draw the pictures into a .png, .svg or .pdf file."), report
)
"""The files that `print_result` also writes."""


def prints_result(ask: Callable[..., Any]) -> Callable[..., int]:
    """Give a command the options for running and for output, and print its result."""

    @together(running, output, files)
    @wraps(ask)
    def command(output_format: str, **given: Any) -> int:
        return print_result(ask(progress=True, **given), output_format)

    return command


def print_text(text: str, end: str = "\n") -> None:
    click.echo(text + end, sys.stdout, nl=False)  # Left to choose, click may change the encoding.


def print_blocks(blocks: Sequence["Block"]) -> None:
    from rich.console import Console

    from simulator.analysis.display.terminal import as_text, show

    if sys.stdout.isatty():
        show(blocks, Console())
    else:
        print_text(as_text(blocks))


def print_json(data: Any) -> None:
    from simulator.analysis.shared.result import as_json

    print_text(as_json(data), end="")


def print_result(result: "Result", output_format: str) -> int:
    """Print a result, write the files that were asked for, and return the exit status.

    Each of them is tried, whichever fails.
    """
    asked = click.get_current_context().meta
    with ExitStack() as afterwards:
        for key, write in (("upcard.report", result.report), ("upcard.plot", result.save_plot)):
            if key in asked:
                afterwards.callback(write, asked[key])
        _print_as(result, output_format)
    return INTERRUPTED if result.partial else 0


def _print_as(result: "Result", output_format: str) -> None:
    from simulator.analysis.shared.result import as_csv

    if output_format == "json":
        print_json(result.to_dict())
    elif output_format == "csv":
        table = result._main_table().assign(seed=result.seed, partial=result.partial)
        print_text(as_csv(table), end="")
    else:
        print_blocks(result._blocks())
