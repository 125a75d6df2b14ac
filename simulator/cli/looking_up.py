"""The commands that look something up: `replay`, `report`, `rules` and `strategies`."""

from typing import Any

import click

import simulator
from simulator.cli import completion, options, printing
from simulator.core.notation.errors import InputError, RunError

PAGE = "report.html"


@click.command()
@click.argument("game", metavar="GAME|DIR")
@options.seats
@options.players
@options.fixed_seats
@click.option("--rotate", is_flag=True, help="The run played each deal from every seat.")
@options.rules_as_typed
@click.option("--seed", metavar="N", help="The seed that the run reported.")
@click.option("--game", "number", metavar="N", default="0", help="Which game, counting from 0.")
@click.option("--match", metavar="N", help="Which match of a stored run, if it has several.")
@click.option("--view", metavar="SEAT", type=int, help="Show only what this seat saw.")
@options.plugins
@options.jit
@options.format_option("table", "json")
@printing.report
def replay(
    game: str,
    rules: str | None,
    changes: tuple[str, ...],
    view: int | None,
    output_format: str,
    **rest: Any,
) -> None:
    """What happened in game N? Give the line-up, rules and seed of the run, or its folder.

    \b
    upcard replay palace --seat lowest:swap=high --seat lowest --seed 1 --game 7
    upcard replay runs/first --game 7
    """
    from simulator.interactive.replay import STORED_RUN_KNOWS, is_stored_run

    if view is not None and output_format == "json":
        raise InputError("JSON always holds every card; leave out --view or --format json")
    if not is_stored_run(game, rest["seed"]):
        rest["rules"] = options.rule_set(game, rules, changes)
    elif rules is not None or changes:
        raise InputError(STORED_RUN_KNOWS)
    found = simulator.replay(game, **rest)
    if output_format == "json":
        printing.print_json(found.to_dict())
    else:
        printing.print_text(found.text(view))
    if path := click.get_current_context().meta.get("upcard.report"):
        found.report(path, view)
    if fault := found.to_dict().get("fault"):
        raise RunError(fault)


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(readable=False))
@printing.output
@printing.files
@click.pass_context
def report(context: click.Context, folder: str, output_format: str) -> None:
    """What did a stored run find? Print its tables, and write its page.

    The page is DIR/report.html, unless --report, --plot or --format asks for something else.

    \b
    upcard report runs/first
    upcard report runs/first --format json
    """
    from simulator.core.notation.errors import InputError, notice
    from simulator.storage.folder import Folder

    result = simulator.load(folder)
    printing.print_result(result, output_format)
    format_given = (
        context.get_parameter_source("output_format") != click.core.ParameterSource.DEFAULT
    )
    if not format_given and not {"upcard.report", "upcard.plot"} & context.meta.keys():
        try:
            result.report(Folder(folder).path / PAGE)
            notice(f"The page is {click.format_filename(folder).rstrip('/')}/{PAGE}")
        except InputError as error:  # A run on a read-only disk still has its tables.
            notice(f"No page: {error}. Name another place with --report FILE.")


@click.command()
@options.game
@click.argument("name", metavar="[RULES]", required=False, shell_complete=completion.rules)
@options.changes
@click.option("--players", metavar="N", help="Check that so many can play by these rules.")
@options.format_option("table", "toml", "json")
def rules(
    game: str, name: str | None, changes: tuple[str, ...], players: str | None, output_format: str
) -> None:
    """Which rules are there, and what does a rule set say?

    \b
    upcard rules palace
    upcard rules palace pub
    upcard rules palace pub --format toml > ours.toml
    """
    from simulator.analysis.shared.listings import explained_rules, rule_choices
    from simulator.core.contract.game import find_game
    from simulator.core.rules.rule_sets import write_rule_file
    from simulator.runs.matches.match import table_size

    found = find_game(game)
    rule_set = options.rule_set(game, name, changes)
    found.table_sizes(rule_set)  # Refuses rules that nobody can play by.
    table_size(found, rule_set, players, 0)
    if output_format == "toml":
        printing.print_text(write_rule_file(found.schema, rule_set, found.title), end="")
    elif output_format == "json":
        printing.print_json(rule_set.to_dict())
    else:
        named = name is not None or changes or players is not None
        printing.print_blocks(explained_rules(found, rule_set) if named else rule_choices(found))


@click.command()
@options.game
@options.plugins
def strategies(game: str, plugins: tuple[str, ...]) -> None:
    """Which strategies and policies are there, and what are their parameters?"""
    from simulator.analysis.shared.listings import strategy_choices
    from simulator.core.contract.game import find_game
    from simulator.policies.catalog import load_plugins

    found = find_game(game)
    load_plugins(plugins)
    printing.print_blocks(strategy_choices(found))
