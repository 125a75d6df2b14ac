"""The commands for a person's own games: `advise`, `play` and `review`."""

import io
import sys
from typing import Any

import click

import simulator
from simulator.cli import completion, options, printing
from simulator.core.notation.errors import InputError


class _Games(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        from simulator.core.contract.game import game_names

        return game_names()

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if ctx.resilient_parsing and cmd_name not in self.list_commands(ctx):
            return None
        return _command_for(cmd_name)


class _GameCommand(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.params["game"] = self.name  # as in every other command, where completion looks for it
        return super().parse_args(ctx, args)


@click.group(cls=_Games, subcommand_metavar="GAME [FILE] [OPTIONS]", options_metavar="")
def advise() -> None:
    """What should I do with these cards?

    \b
    upcard advise palace --cards "3 7 K 2 10 A" --players 4
    upcard advise rummy --hand "5h 6h 9c 9d Ks Qd 2c" --pile "7h Jc 9s" --players 3
    upcard advise palace position.toml

    `upcard advise GAME --help` lists all that can be said of a position.
    """


def _command_for(typed: str) -> click.Command:
    from simulator.core.contract.game import find_game

    game = find_game(typed)
    keys = [
        click.option(f"--{key.replace('_', '-')}", metavar="…", help=meaning)
        for key, meaning in game.facets.positions.keys.items()
    ]

    @click.command(
        game.name,
        cls=_GameCommand,
        help=f"Rank the choices in a position of {game.title}.\n\n"
        "State it in options, or in a FILE with a line such as `hand = 3h 7c Ks` for each.",
    )
    @click.argument("position", metavar="[FILE]", required=False, type=click.Path(readable=False))
    @options.together(*keys)
    @options.strategy_option(
        "--seat",
        "seats",
        about="Who plays on: first for you, then for the others. The last fills the table.",
    )
    @options.players
    @options.rules_as_typed
    @click.option(
        "--metric",
        metavar="NAME",
        help=f"One of {', '.join(game.rollouts.metrics)}. By default, chosen for winning.",
    )
    @click.option("--games", metavar="N", help="For each choice. By default, a few seconds' worth.")
    @printing.prints_result
    def command(
        position: str | None, rules: str | None, changes: tuple[str, ...], **given: Any
    ) -> Any:
        from simulator.interactive.start import read_position

        stated = read_position(game, position)
        rule_set = options.rule_set(game.name, rules or stated.get("rules"), changes)
        return simulator.advise(position=stated, rules=rule_set, **given)

    command.params = [each for each in command.params if each.name != "out"]  # Nothing is stored.
    return command


@click.command()
@click.argument("game", metavar="GAME|FILE", shell_complete=completion.games)
@click.argument("position", metavar="[POSITION]", required=False, type=click.Path(readable=False))
@click.option("--from", "start", metavar="N", help="Begin anew before this decision of FILE.")
@options.strategy_option(
    "--seat", "seats", about="An opponent, as NAME[:KEY=VALUE,...]. Repeat it. By default, master."
)
@click.option("--level", metavar="N", help="How well master plays, from 1 to 10. By default, 10.")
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
def play(
    game: str, position: str | None, rules: str | None, changes: tuple[str, ...], **rest: Any
) -> None:
    """Can I beat it? Play a game yourself, or take a saved one up again.

    \b
    upcard play palace --rules pub --players 3 --level 4
    upcard play rummy --seat greedy --save game.json
    upcard play game.json
    upcard play game.json --from 12
    upcard play rummy position.toml
    """
    from simulator.core.contract.game import find_game
    from simulator.interactive.start import read_position
    from simulator.terminal.command import is_saved_game

    if position is not None:
        if rest["start"] is not None or is_saved_game(game):
            raise InputError("give GAME with a position's file, or a saved game with --from N")
        stated = rest["start"] = read_position(find_game(game), position)
        rules = rules or stated.get("rules")
    if rules is not None or changes:
        if is_saved_game(game):
            raise InputError("a saved game has its own rules; leave out --rules and --set")
        rest["rules"] = options.rule_set(game, rules, changes)
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")  # A stray byte is one more mistyped move.
    simulator.play(game, **rest)


@click.command()
@click.argument(
    "files", metavar="FILE...", nargs=-1, required=True, type=click.Path(readable=False)
)
@click.option("--seat", metavar="N", multiple=True, help="Review only this seat. Repeat it.")
@options.coach
@click.option("--metric", metavar="NAME", help="As for advise. By default, chosen for winning.")
@click.option(
    "--games", metavar="N", help="Games to try each choice in. More find smaller mistakes."
)
@printing.prints_result
def review(files: tuple[str, ...], **given: Any) -> Any:
    """Where did I go wrong? Give a game from `play --save`, or from `replay --format json`.

    \b
    upcard review game.json
    upcard review game.json --seat 0 --report review.html
    upcard review games/*.json
    """
    return simulator.review(files[0] if len(files) == 1 else files, **given)


review.params = [each for each in review.params if each.name != "out"]  # Nothing is stored.


@click.command()
@click.option("--port", metavar="N", help="By default, 8500 or the next that is free. 0 takes any.")
@click.option(
    "--no-browser", "browser", flag_value=False, default=True, help="Only print the address."
)
@click.option(
    "--folder",
    metavar="DIR",
    type=click.Path(readable=False),
    help="Keep games and rules here, and not in your data folder.",
)
def serve(**given: Any) -> None:
    """Play, review your games and try house rules, in a browser."""
    simulator.serve(**given)
