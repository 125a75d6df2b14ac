"""How a command hands over its result."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from simulator.cli.options import format_option

if TYPE_CHECKING:
    from simulator.analysis.blocks import Block
    from simulator.analysis.result import Result

INTERRUPTED = 130

output = format_option("table", "json", "csv")


def print_blocks(blocks: Sequence["Block"]) -> None:
    from rich.console import Console

    from simulator.analysis.terminal import as_text, show

    if sys.stdout.isatty():
        show(blocks, Console())
    else:
        click.echo(as_text(blocks))


def print_json(data: Any) -> None:
    from simulator.analysis.result import as_json

    click.echo(as_json(data), nl=False)


def print_result(result: "Result", output_format: str) -> int:
    """Print a result, and return the exit status."""
    from simulator.analysis.result import as_csv

    if output_format == "json":
        print_json(result.to_dict())
    elif output_format == "csv":
        click.echo(
            as_csv(result.summary().assign(seed=result.seed, partial=result.partial)), nl=False
        )
    else:
        print_blocks(result._blocks())
    return INTERRUPTED if result.partial else 0
