"""The commands that play many games."""

from collections.abc import Callable
from typing import Any

import click

import simulator
from simulator.cli import completion, options, printing
from simulator.cli.options import F


@click.command()
@options.game
@options.seats
@options.players
@options.fixed_seats
@options.rules
@options.games
@click.option(
    "--count",
    "counts",
    metavar="NAME",
    multiple=True,
    help="A counter to add up for each seat and game. Repeat it.",
)
@click.option(
    "--by",
    metavar="COLUMN",
    multiple=True,  # So that a second one is refused, and does not silently replace the first.
    help="Split the results by one counter or column.",
)
@click.option(
    "--record",
    metavar="DECISION",
    multiple=True,
    help="With --out: write a row for each such decision, or for each of the `hands`.",
)
@click.option(
    "--alternatives",
    is_flag=True,
    default=None,
    help="Record every legal action, and not only the chosen one.",
)
@click.option("--cards", is_flag=True, default=None, help="Record the cards too, as text.")
@printing.prints_result
def simulate(**given: Any) -> Any:
    """How does this line-up do?

    \b
    upcard simulate palace --seat lowest:swap=high --seat lowest --games 1M
    upcard simulate palace --by tens_dealt
    """
    if given["record"] and given["out"] is None:
        raise simulator.InputError("--record writes its rows as Parquet; give --out a folder")
    given["by"] = ",".join(given["by"]) if given["by"] else None
    return simulator.simulate(keep_games=False, **given)


@click.command()
@options.game
@click.argument("a", shell_complete=completion.strategies)
@click.argument("b", shell_complete=completion.strategies)
@options.strategy_option("--against", about="An opponent; by default, B. Repeat it.")
@printing.metric
@options.players
@options.rules
@options.games
@click.option("--precision", metavar="P", help="Play until the difference is known to ± P.")
@click.option("--until-decided", is_flag=True, help="Stop as soon as one is clearly better.")
@printing.prints_result
def compare(**given: Any) -> Any:
    """Is A better than B, and by how much?

    Both meet the same opponents on the same deals, from every seat. --games is how many
    each plays; with --precision or --until-decided it is the most that each plays.

    \b
    upcard compare palace lowest:swap=high lowest --precision 0.002
    """
    return simulator.compare(**given)


@click.command()
@options.game
@click.argument("entrants", metavar="SPEC...", nargs=-1, shell_complete=completion.strategies)
@click.option("--players", metavar="N", help="The size of each table; by default, the smallest.")
@options.rules
@options.games
@printing.prints_result
def tournament(**given: Any) -> Any:
    """Who is best?

    Every pairing, or every table of three or more, plays the same deals from every seat. --games
    is how many each entrant plays.

    \b
    upcard tournament palace lowest lowest:swap=high lowest:swap=pairs random
    """
    return simulator.tournament(**given)


@click.command()
@options.game
@options.seats
@click.option(
    "--vary",
    metavar="KEY=VALUES",
    multiple=True,
    required=True,
    help="A key with its values, as in a,b,c or 1..12 or 0..1:0.25. Give one or two.",
)
@printing.metric
@options.players
@options.rules
@options.games
@printing.prints_result
def sweep(**given: Any) -> Any:
    """What does this parameter, or this rule, do?

    You can vary the first seat's policy for a decision, one of its parameters or its recall; a
    rule; or players. --games is the number of games for each setting. --metric also takes a count
    for the whole game, such as moves or hands.

    \b
    upcard sweep rummy --seat greedy:draw=deep --seat greedy --vary draw.max_depth=1..12
    upcard sweep palace --vary skip=none,8,8+J --vary players=2..5 --metric moves
    """
    return simulator.sweep(**given)


own_table = options.together(
    options.strategy_option(
        "--seat", "seats", about="One player of your table, such as master:level=2. Repeat it."
    ),
    options.players,
    click.option(
        "--turn-seconds",
        metavar="S",
        help="For minutes: a move of Palace takes 5, a turn of Rummy 15.",
    ),
    click.option("--deal-seconds", metavar="S", help="For minutes: a deal takes 90."),
)


def _level(name: str) -> Callable[[F], F]:
    what = f"Who stands for {name} play: one for all, or repeat it for each rule set."
    return options.strategy_option(f"--{name}", about=what)


@click.command()
@options.game
@click.argument("rules", metavar="RULES...", nargs=-1, shell_complete=completion.rules)
@options.changes
@own_table
@_level("random")
@_level("sensible")
@_level("strong")
@options.games
@printing.prints_result
def variants(game: str, rules: tuple[str, ...], changes: tuple[str, ...], **given: Any) -> Any:
    """What do these house rules do to the game?

    Each rule set is measured against the first. --set changes a key in all of them. --games is
    the number of games for each rule set, at each table. Those that measure skill play a tenth.

    \b
    upcard variants palace standard shithead pub --report rules.html
    upcard variants palace standard standard:skip=8 ours.toml --players 4
    """
    rule_sets = [options.rule_set(game, each, changes) for each in rules]
    return simulator.variants(game, rule_sets, **given)


@click.command()
@options.game
@click.option(
    "--want",
    metavar="GOAL",
    multiple=True,
    help="Such as 'minutes<=0.75x', 'win_rate[0]>=25%' or skill=max. Repeat it.",
)
@click.option(
    "--change",
    metavar="KEY[=VALUES]",
    multiple=True,
    shell_complete=completion.rule_keys,
    help="A key that may vary. Repeat it. By default, what households vary.",
)
@click.option("--most", metavar="N", help="The most keys to change at once. By default, 3.")
@own_table
@options.rules
@click.option("--games", metavar="N", help="To confirm each answer. The search takes more.")
@click.option(
    "--write", metavar="FILE", type=click.Path(readable=False), help="Save the best as a rule file."
)
@printing.prints_result
def design(**given: Any) -> Any:
    """Which smallest change of rules gives us the game that we want?

    A goal is on a measure of variants. With none, single changes are ranked by each measure.

    \b
    upcard design palace --players 4 --want 'minutes<=0.75x' --want 'skill>=0.9x'
    upcard design rummy --rules family --seat master:level=2 --seat greedy --want 'win_rate[0]=max'
    """
    return simulator.design(**given)


@click.command()
@options.game
@click.argument("spec", shell_complete=completion.strategies)
@click.option(
    "--param",
    "params",
    metavar="KEY",
    multiple=True,
    help="Tune only this: a parameter, KEY=LOW..HIGH, or all of a decision's. Repeat it.",
)
@options.strategy_option(
    "--against",
    about="An opponent, at a table of its own. Repeat it for a field. By default, SPEC itself.",
)
@printing.metric_or("mean_score or mean_lead")
@click.option("--games", metavar="N", help="For each candidate, over all the opponents.")
@click.option("--generations", metavar="N", help="By default, 10 and 3 more for each parameter.")
@click.option("--population", metavar="N", help="Candidates in each generation.")
@click.option(
    "--spread",
    metavar="SHARE",
    help="Size of the first steps, as a share of each range. By default, 0.25.",
)
@options.players
@options.rules
@printing.prints_result
def tune(**given: Any) -> Any:
    """Which parameters are best?

    \b
    upcard tune palace lowest:swap=high,play=spend --against lowest:swap=high --against lowest
    """
    return simulator.tune(**given)


@click.command()
@options.game
@click.option("--games", metavar="N", help="Train on so many games, such as 200k.")
@click.option("--minutes", metavar="M", help="Train for so long. By default, 5.")
@click.option(
    "--start",
    metavar="master|none|DIR",
    help="The weights to begin with: master's (the default), none, or a folder that learn made.",
)
@options.strategy_option(
    "--against",
    about="Learn to beat this. Repeat it. By default: itself, its past selves and the built-ins.",
)
@options.players
@options.rules
@click.option(
    "--varied", metavar="SHARE", help="Of its games, under other rules and at other tables: 0."
)
@click.option("--learning-rate", metavar="RATE", help="At first: 0.0005, or 0.005 from none.")
@click.option(
    "--exploration",
    metavar="BONUS",
    help="For trying other actions, at first: 0.01, or 0.03 from none.",
)
@printing.prints_result
def learn(**given: Any) -> Any:
    """How is this game best played, or this strategy best beaten?

    It trains a player into the folder that --out names. Seat it as master:weights=DIR.

    \b
    upcard learn palace --rules pub --players 4 --out runs/pub
    upcard learn rummy --against greedy --start none --games 20k --out runs/beats-greedy
    """
    return simulator.learn(**given)


@click.command()
@options.game
@options.coach
@options.strategy_option(
    "--against",
    about="An opponent, at a table of its own. Repeat it. By default, ordinary players.",
)
@printing.metric
@click.option("--games", metavar="N", help="To measure each tip. More find smaller gains.")
@options.players
@options.rules
@printing.prints_result
def guide(**given: Any) -> Any:
    """How should a person play under our rules? At most seven tips, each with its worth.

    \b
    upcard guide palace --rules pub --players 4
    upcard guide rummy --report guide.html
    """
    return simulator.guide(**given)


@click.command()
@options.game
@click.argument("spec", shell_complete=completion.strategies)
@click.option("--decision", metavar="NAME", required=True, help="Such as play, draw or discard.")
@click.option(
    "--base",
    metavar="SPEC",
    shell_complete=completion.strategies,
    help="Who decides where no line applies. By default, lowest or greedy.",
)
@click.option(
    "--against",
    metavar="SPEC",
    shell_complete=completion.strategies,
    help="Find lines that gain for the base itself, against this opponent.",
)
@click.option("--lines", metavar="N", help="At most so many, up to 20. By default, 5.")
@click.option(
    "--write",
    metavar="FILE",
    type=click.Path(readable=False),
    help="Write a plug-in that follows the lines.",
)
@click.option("--games", metavar="N", help="To measure each line. More find smaller gains.")
@options.players
@options.rules
@printing.prints_result
def explain(**given: Any) -> Any:
    """What does this strategy do that the base does not, in a few lines?

    \b
    upcard explain rummy master --decision draw --write draws.py
    upcard explain palace master --decision play --base expert --against expert
    """
    return simulator.explain(**given)


for _command in (guide, explain):  # They store nothing.
    _command.params = [each for each in _command.params if each.name != "out"]
