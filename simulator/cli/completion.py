"""What the shell offers on Tab. Nothing here compiles, nor runs a plug-in."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from simulator.core.notation.errors import UpcardError

if TYPE_CHECKING:
    from simulator.core.contract.game import Game

Completer = Callable[[click.Context, click.Parameter, str], list[str]]


def games(_context: click.Context, _option: click.Parameter, typed: str) -> list[str]:
    from simulator.core.contract.game import game_names

    return _starting_with(typed, game_names())


def _starting_with(typed: str, words: Iterable[str]) -> list[str]:
    return [word for word in words if word.startswith(typed)]


def _for_the_game(words: Callable[["Game", str], Iterable[str]]) -> Completer:
    def complete(context: click.Context, _option: click.Parameter, typed: str) -> list[str]:
        from simulator.core.contract.game import find_game

        # While an option still lacks its value, click leaves the arguments unread.
        named = context.params.get("game") or next(iter(context.args), "")
        try:
            return _starting_with(typed, words(find_game(named), typed))
        except UpcardError:
            return []

    return complete


@_for_the_game
def rules(game: "Game", typed: str) -> Iterable[str]:
    folder = typed[: typed.rfind("/") + 1]
    files = sorted(f"{folder}{path.name}" for path in Path(folder).glob("*.toml"))
    return [*game.schema.presets, *files]


@_for_the_game
def rule_keys(game: "Game", _typed: str) -> Iterable[str]:
    return [key.name for key in game.schema.keys]


@_for_the_game
def strategies(game: "Game", typed: str) -> Iterable[str]:
    """A strategy's name or, after its colon, a decision with a policy."""
    from simulator.policies.catalog import catalog

    found = catalog(game.name)
    if ":" not in typed:
        return found.recipes
    head = typed[: max(typed.rfind(":"), typed.rfind(",")) + 1]
    return [f"{head}{each}={name}" for each in game.decisions for name in found.policies[each]]
