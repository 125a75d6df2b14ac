"""The options that mean the same in every command, and how results are printed."""

import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import click

from simulator.core.kernel import F

if TYPE_CHECKING:
    from simulator.analysis.result import Block, Result
    from simulator.core.schema import RuleSet

INTERRUPTED = 130


def together(*decorators: Callable[[F], F]) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def format_option(*formats: str) -> Callable[[F], F]:
    choices = click.Choice(formats, case_sensitive=False)
    return click.option("--format", "output_format", type=choices, default=formats[0])


game = click.argument("game")
seats = click.option(
    "--seat",
    "seats",
    metavar="SPEC",
    multiple=True,
    help="One entry of the line-up, as NAME[:KEY=VALUE,...]. Repeat it.",
)
players = click.option("--players", metavar="N", help="The table's size; the last seat fills it.")
fixed_seats = click.option("--fixed-seats", is_flag=True, help="Entry i always sits in seat i.")
changes = click.option(
    "--set", "changes", metavar="KEY=VALUE", multiple=True, help="One rule key. Repeat it."
)
rules = together(
    click.option(
        "--rules", metavar="RULES", help="A preset, PRESET:KEY=VALUE,... or a TOML rule file."
    ),
    changes,
)
games = click.option("--games", metavar="N", help="How many games, such as 250000, 250k or 1.5M.")
plugins = click.option(
    "--plugin",
    "plugins",
    metavar="FILE",
    type=click.Path(readable=False),
    multiple=True,
    help="A Python file of policies and strategies. Repeat it.",
)
jit = click.option(
    "--no-jit",
    "jit",
    flag_value=False,
    default=True,
    help="Play the same games as plain Python, slowly, so that print and pdb work.",
)
running = together(
    click.option("--seed", metavar="N", help="Without it, a fresh seed is drawn and reported."),
    click.option("--threads", metavar="N", help="By default, every core that may be used."),
    plugins,
    jit,
)
"""The options of `RunOptions`, under the same names."""

output = format_option("table", "json", "csv")


def rule_set(game: str, rules: str | None, changes: Sequence[str]) -> "RuleSet":
    """What `--rules` and `--set` name between them."""
    from simulator.core.game import find_game
    from simulator.core.rule_sets import resolve_rules
    from simulator.core.specs import split_setting

    return resolve_rules(find_game(game).schema, rules, map(split_setting, changes))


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
