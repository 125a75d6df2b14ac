"""`upcard advise`. Each game has options of its own, so each is a command, made on demand."""

from typing import Any

import click

import simulator
from simulator.cli import options, printing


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
        from simulator.coach.sources import read_position

        stated = read_position(game, position)
        rule_set = options.rule_set(game.name, rules or stated.get("rules"), changes)
        return simulator.advise(position=stated, rules=rule_set, **given)

    command.params = [each for each in command.params if each.name != "out"]  # Nothing is stored.
    return command
