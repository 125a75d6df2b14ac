"""The options that mean the same in every command."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeVar

import click

from simulator.cli import completion

if TYPE_CHECKING:
    from simulator.core.rules.schema import RuleSet

F = TypeVar("F", bound=Callable[..., Any])


def together(*decorators: Callable[[F], F]) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def format_option(*formats: str) -> Callable[[F], F]:
    choices = click.Choice(formats, case_sensitive=False)
    return click.option("--format", "output_format", type=choices, default=formats[0])


def strategy_option(*names: str, about: str) -> Callable[[F], F]:
    return click.option(
        *names, metavar="SPEC", multiple=True, shell_complete=completion.strategies, help=about
    )


game = click.argument("game", shell_complete=completion.games)
seats = strategy_option(
    "--seat", "seats", about="One entry of the line-up, as NAME[:KEY=VALUE,...]. Repeat it."
)
coach = click.option(
    "--coach",
    metavar="SPEC",
    shell_complete=completion.strategies,
    help="The strategy that judges the choices. By default, master.",
)
players = click.option("--players", metavar="N", help="The table's size; the last seat fills it.")
fixed_seats = click.option("--fixed-seats", is_flag=True, help="Entry i always sits in seat i.")
changes = click.option(
    "--set",
    "changes",
    metavar="KEY=VALUE",
    shell_complete=completion.rule_keys,
    multiple=True,
    help="One rule key. Repeat it.",
)
rules_as_typed = together(
    click.option(
        "--rules",
        metavar="RULES",
        shell_complete=completion.rules,
        help="A preset, PRESET:KEY=VALUE,... or a TOML rule file.",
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
    click.option(
        "--out",
        metavar="DIR",
        is_eager=True,  # --plot and --report may name a file in it.
        type=click.Path(readable=False),
        help="Store the run in this folder. The same command again resumes it.",
    ),
    click.option("--scheduler", metavar="ADDRESS", help="Play on this Dask scheduler's workers."),
    plugins,
    jit,
)
"""The options of `RunOptions`, under the same names."""


def rules(command: Callable[..., int]) -> Callable[..., int]:
    """`--rules` and `--set`, as one rule set, or None so that a stored run may keep its own."""

    @rules_as_typed
    @wraps(command)
    def with_rule_set(game: str, rules: str | None, changes: Sequence[str], **rest: Any) -> int:
        named = None if rules is None and not changes else rule_set(game, rules, changes)
        return command(game=game, rules=named, **rest)

    return with_rule_set


def rule_set(game: str, rules: str | None, changes: Sequence[str]) -> "RuleSet":
    """What `--rules` and `--set` name between them."""
    from simulator.core.contract.game import find_game
    from simulator.core.notation.specs import split_setting
    from simulator.core.rules.rule_sets import resolve_rules

    return resolve_rules(find_game(game).schema, rules, map(split_setting, changes))
