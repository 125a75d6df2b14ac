"""Draws the table, menus and messages within 80 columns, and reads lines. Text is never markup."""

import re
import sys
import textwrap
from collections.abc import Collection, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress

from rich.console import Console
from rich.text import Text

from simulator.analysis.display.blocks import Block
from simulator.analysis.display.terminal import as_text, show
from simulator.core.contract.words import Option, Row

WIDTH = 80
_GUTTER = 2
_CARD = re.compile(r"\[(?:\w+|\?)\]|(?:\b(?:10|[2-9JQKA]))?[♣♦♥♠]|\bjoker\b")
_COLOURS = {"♣": "green", "♦": "bright_blue", "♥": "bright_red"}
"""Those of a four-colour pack. Spades keep the terminal's own, which shows on any background."""


class Screen:
    def __init__(self) -> None:
        self._console = Console(highlight=False)
        self._typed_ahead = ""
        self.special: Collection[str] = ()
        if _at_a_keyboard():
            with suppress(ImportError):
                import readline  # noqa: F401 (it gives `input` editing and a history)

    @property
    def width(self) -> int:
        """It follows a terminal that is narrower."""
        return min(WIDTH, self._console.width) if self._console.is_terminal else WIDTH

    def say(self, text: str = "", style: str = "") -> None:
        for line in textwrap.wrap(text, self.width, subsequent_indent="  ") or [""]:
            self._print(self._painted(line, style))

    def command(self, line: str) -> None:
        """It is never broken, so that it can be copied."""
        self._print(Text(f"  {line}"))

    def waiting(self, text: str) -> AbstractContextManager[object]:
        """On a terminal it shows until the work is done."""
        return self._console.status(Text(text)) if self._console.is_terminal else nullcontext()

    def blocks(self, blocks: Sequence[Block]) -> None:
        if self._console.is_terminal:
            show(blocks, Console(width=self.width))
        else:
            self._print(Text(as_text(blocks, self.width)))

    def table(self, title: str, sections: Iterable[Sequence[Row]]) -> None:
        drawn = list(sections)
        indent = max(len(row.label) for rows in drawn for row in rows) + _GUTTER
        self._print(Text(f"── {title} ".ljust(self.width, "─")[: self.width], "dim"))
        for index, rows in enumerate(drawn):
            if index:
                self.say()
            for row in rows:
                self.row(row, indent)
        self._print(Text("─" * self.width, "dim"))

    def row(self, row: Row, indent: int) -> None:
        room, lines = max(self.width - indent, 1), [""]
        for part in row.parts:
            joined = f"{lines[-1]}{' ' * row.gap}{part}" if lines[-1] else part
            if len(joined.rstrip()) <= room:
                lines[-1] = joined
            else:
                lines[len(lines) - (not lines[-1]) :] = textwrap.wrap(part, room)
        for index, line in enumerate(lines):
            label = Text(("" if index else row.label).ljust(indent))
            label.highlight_regex(r"^\S+( \S+)?", "bold")
            painted = self._painted(line.rstrip())
            painted.highlight_regex(r"(?<!\S)\.(?!\S)|#\d+", "dim")
            self._print(label + painted)

    def menu(self, options: Sequence[Option]) -> None:
        """In as many columns as fit, numbered across."""
        digits, cells = len(str(len(options))), []
        for number, (label, actions) in enumerate(options, start=1):
            ways = f" … {len(actions):,} ways" if len(actions) > 1 else ""
            number_text = (f"  {number:>{digits}}) ", "cyan")
            cells.append(Text.assemble(number_text, self._painted(label), (ways, "dim")))
        widest = max(map(len, cells)) + 1
        columns = max(self.width // widest, 1)
        for start in range(0, len(cells), columns):
            *first, last = cells[start : start + columns]
            line = Text.assemble(*(cell + " " * (widest - len(cell)) for cell in first), last)
            for part in line.wrap(self._console, self.width):
                self._print(part)

    def pause(self, text: str) -> None:
        """Let a person read what would scroll away. Anything typed answers the next question."""
        if _at_a_keyboard() and self._console.is_terminal and not self._typed_ahead:
            self.say(text, "dim")
            self._typed_ahead = self.ask()

    def ask(self) -> str:
        """Raises EOFError once there is no more input."""
        if line := self._typed_ahead:
            self._typed_ahead = ""
            self.say(f"> {line[:WIDTH]}")
            return line
        try:
            line = input("> " if _at_a_keyboard() or self._console.is_jupyter else "")
        except (EOFError, OSError, RuntimeError):  # The last two: it is closed, or was never there.
            raise EOFError from None
        line = " ".join("".join(c if c.isprintable() else " " for c in line).split())
        if not _at_a_keyboard() and not self._console.is_jupyter:
            self.say(f"> {line[:WIDTH]}")
        return line

    def _painted(self, line: str, style: str = "") -> Text:
        text = Text()
        text.append(line, style)
        for card in _CARD.finditer(line):
            colour = _COLOURS.get(card[0][-1], "default")
            if card[0] in self.special:
                colour = "magenta" if card[0][0] == "[" else f"{colour} reverse"
            text.stylize("dim" if card[0] == "[?]" else f"bold not dim {colour}", *card.span())
        return text

    def _print(self, text: Text) -> None:
        self._console.print(text, soft_wrap=True)


def _at_a_keyboard() -> bool:
    return bool(sys.stdin and sys.stdin.isatty())
