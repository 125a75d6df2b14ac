"""Shows blocks as text. Users' names are never read as markup."""

import io
from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Table as Grid
from rich.text import Text

from simulator.analysis.display.blocks import Block, Code, Table, Verdict

PLAIN_WIDTH = 120


def show(blocks: Sequence[Block], console: Console) -> None:
    for index, block in enumerate(blocks):
        if index:
            console.print()
        if isinstance(block, Table):
            console.print(Text(block.title, "bold"))
            console.print(_grid(block))
        else:
            text = Text(block, "bold" if isinstance(block, Verdict) else "")
            console.print(text, soft_wrap=isinstance(block, Code))


def as_text(blocks: Sequence[Block], width: int = PLAIN_WIDTH) -> str:
    text = io.StringIO()
    show(blocks, Console(file=text, width=width, force_jupyter=False, force_terminal=False))
    return "\n".join(line.rstrip() for line in text.getvalue().splitlines())


def _grid(table: Table) -> Grid:
    grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, header_style="none")
    for index, name in enumerate(table.header):
        is_label = index < table.labels
        grid.add_column(Text(name), justify="left" if is_label else "right", overflow="fold")
    for row in table.rows:
        grid.add_row(*map(Text, row))
    return grid
