"""`upcard play`."""

import io
import sys
from typing import Any

import click

import simulator
from simulator.cli import completion, options
from simulator.core.notation.errors import InputError


@click.command()
@click.argument("game", metavar="GAME|FILE", shell_complete=completion.games)
@options.strategy_option(
    "--seat", "seats", about="An opponent, as NAME[:KEY=VALUE,...]. Repeat it. By default, master."
)
@click.option("--you", metavar="SEAT", help="Your own seat, counting from 0. By default, 0.")
@options.players
@options.rules_as_typed
@click.option("--seed", metavar="N", help="The same seed deals the same cards.")
@click.option(
    "--save",
    metavar="FILE",
    type=click.Path(readable=False),
    help="Keep the game in this file. The same command again takes it up.",
)
@options.coach
@click.option("--threads", metavar="N", help="For hints and the review. By default, every core.")
@options.plugins
@options.jit
def play(game: str, rules: str | None, changes: tuple[str, ...], **rest: Any) -> None:
    """Can I beat it? Play a game yourself, or take a saved one up again.

    \b
    upcard play palace --rules pub --players 3
    upcard play rummy --seat greedy --save game.json
    upcard play game.json
    """
    from simulator.terminal.command import is_saved_game

    if rules is not None or changes:
        if is_saved_game(game):
            raise InputError("a saved game has its own rules; leave out --rules and --set")
        rest["rules"] = options.rule_set(game, rules, changes)
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")  # A stray byte is one more mistyped move.
    simulator.play(game, **rest)
