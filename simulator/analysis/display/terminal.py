"""Shows blocks as text. Users' names are never read as markup."""

import io
from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Table as Grid
from rich.text import Text

from simulator.analysis.display.blocks import Block, Code, Table, Verdict, broken
from simulator.analysis.display.figures import is_sparkline

PLAIN_WIDTH = 120
_GUTTER = 3
_NARROWEST_NAMES = 24


def show(blocks: Sequence[Block], console: Console) -> None:
    for index, block in enumerate(each for each in blocks if isinstance(each, Table | str)):
        if index:
            console.print()
        if isinstance(block, Table):
            console.print(Text(block.title, "bold"))
            console.print(_grid(_fitted(block, console.width)))
        else:
            text = Text(block, "bold" if isinstance(block, Verdict) else "")
            console.print(text, soft_wrap=isinstance(block, Code))


def as_text(blocks: Sequence[Block], width: int = PLAIN_WIDTH) -> str:
    text = io.StringIO()
    show(blocks, Console(file=text, width=width, force_jupyter=False, force_terminal=False))
    return "\n".join(line.rstrip() for line in text.getvalue().splitlines())


def _fitted(table: Table, width: int) -> Table:
    """Long names give way, so that the figures beside them stay whole."""
    if table.labels != 1:
        return table
    _, *figures = zip(table.header, *table.rows, strict=True)
    taken = sum(_GUTTER + max(map(len, column)) for column in figures)
    room = max(width - taken, _NARROWEST_NAMES)
    rows = [
        ["\n  ".join(broken(name, room - 2)) if len(name) > room else name, *cells]
        for name, *cells in table.rows
    ]
    return table._replace(rows=rows)


def _grid(table: Table) -> Grid:
    grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, header_style="none")
    for index, name in enumerate(table.header):
        # Set to the right, a sparkline would lose its empty bins and slide off its scale.
        is_label = index < table.labels or any(is_sparkline(row[index]) for row in table.rows)
        grid.add_column(Text(name), justify="left" if is_label else "right", overflow="fold")
    for row in table.rows:
        grid.add_row(*map(Text, row))
    return grid
