"""How much stronger the strong players are, as Markdown tables. A missed floor exits with 1."""

import argparse
import random
import sys
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import simulator
from simulator.core.contract.game import Game, find_game, game_names
from simulator.core.contract.network import TOP_LEVEL
from simulator.core.notation.value_types import parse_games
from simulator.core.rules.rule_sets import resolve_rules
from simulator.core.rules.schema import STANDARD
from simulator.learning.curriculum import varied_table

PARTS = ("expert", "master", "levels", "search")
_EVEN = 0.5
_CROWD = 4
_SLACK_IN_A_CROWD = 0.01

_LEAST_WINS = {
    "palace": {"expert": 0.58, "search": 0.69, "search over expert": 0.55},
    "rummy": {"expert": 0.87, "search": 0.87, "search over expert": 0.55},
}
_MASTERS_WINS = {
    "palace": {"expert": 0.62, "lowest:swap=high": 0.70},
    "rummy": {"expert": 0.90, "greedy": 0.95},
}
_MASTERS_METRIC = {"palace": "mean_place", "rummy": "win_rate"}
_LEVELS_APART = 3
_RANDOM_RULE_SETS = 20
_LEAST_CHANGES = 4  # from any preset, so that training can hardly have met the same rules


class Rung(NamedTuple):
    """A in B's place, among opponents, must win more than B does by at least the floor."""

    a: str
    b: str
    against: str
    floor: float
    rules: str = STANDARD
    players: int = 2
    metric: str = "win_rate"


def expert_rungs(game: Game) -> Iterator[Rung]:
    baseline = game.baselines.sensible
    for preset in game.schema.presets:
        for players in game.table_sizes(resolve_rules(game.schema, preset)):
            in_the_table = (preset, players) == (STANDARD, 2)
            floor = _LEAST_WINS[game.name]["expert"] - _EVEN if in_the_table else 0.0
            yield Rung("expert", baseline, baseline, floor, preset, players)


def master_rungs(game: Game, seed: int) -> Iterator[Rung]:
    for opponent, least in _MASTERS_WINS[game.name].items():
        yield Rung("master", opponent, opponent, least - _EVEN)
    among_experts = Rung("master", "expert", "expert", 0.0, metric=_MASTERS_METRIC[game.name])
    for preset in game.schema.presets:
        for players in game.table_sizes(resolve_rules(game.schema, preset)):
            yield among_experts._replace(rules=preset, players=players)
    chance, drawn = random.Random(seed), 0
    while drawn < _RANDOM_RULE_SETS:
        rules, players = varied_table(game, chance)
        if (spec := game.schema.spec(rules)).count("=") >= _LEAST_CHANGES:
            drawn += 1
            yield among_experts._replace(rules=spec, players=players)


def level_rungs(game: Game) -> Iterator[Rung]:
    """Each beats the one below under the standard rules, and one further below under any preset."""
    steps = [(STANDARD, 1), *((preset, _LEVELS_APART) for preset in game.schema.presets)]
    for preset, step in steps:
        players = game.table_sizes(resolve_rules(game.schema, preset))[0]
        for level in range(1 + step, TOP_LEVEL + 1):
            better, worse = (f"master:level={each}" for each in (level, level - step))
            yield Rung(better, worse, worse, 0.0, preset, players)


def search_rungs(game: Game) -> Iterator[Rung]:
    baseline, least = game.baselines.sensible, _LEAST_WINS[game.name]
    yield Rung("search", baseline, baseline, least["search"] - _EVEN)
    yield Rung("search", "expert", "expert", least["search over expert"] - _EVEN)
    yield Rung("search", "expert", baseline, -_SLACK_IN_A_CROWD, players=_CROWD)


def climb(game: Game, rung: Rung, **options: Any) -> bool:
    """Print a rung's row, and return whether the lower end of its interval reaches the floor."""
    table: dict[str, Any] = {"against": rung.against, "rules": rung.rules, "players": rung.players}
    found = simulator.compare(
        game.name, rung.a, rung.b, metric=rung.metric, **table, **options
    ).to_dict()
    # A place is better the lower it is, and its gain is shown in hundredths.
    better, shown = (-1, ".3f") if rung.metric == "mean_place" else (1, ".1%")
    low, high = sorted(better * end for end in found["difference_ci"])
    met = bool(low >= rung.floor)
    cells = [
        *(f"`{rung.rules}`", rung.players, f"`{rung.against}`"),
        *(f"`{rung.a}` {found['a']:{shown}}", f"`{rung.b}` {found['b']:{shown}}"),
        f"{100 * better * found['difference']:+.1f} ({100 * low:+.1f} to {100 * high:+.1f})",
        f"{100 * rung.floor:+.0f}" + ("" if met else " **missed**"),
    ]
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
    return met


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="scripts/ladder", description=__doc__)
    parser.add_argument("game", choices=game_names())
    parser.add_argument("--only", choices=PARTS, help="measure just this player")
    parser.add_argument("--players", type=int, help="measure just this table size")
    parser.add_argument(
        "--games", help="for a row; default: 10%% of simulate's for expert, else 1%%"
    )
    parser.add_argument("--search-games", default="4k", help="for a row of search; default: 4k")
    parser.add_argument("--seed", type=int, default=2026, help="default: one not used for tuning")
    parser.add_argument("--threads", type=int, help="default: every core")
    return parser


def main(arguments: Sequence[str]) -> int:
    parser = _parser()
    given = parser.parse_args(arguments)
    game = find_game(given.game)
    options = {"seed": given.seed, "threads": given.threads, "progress": False}
    try:
        parts = {
            "expert": (expert_rungs(game), parse_games(given.games or game.default_games // 10)),
            "master": (
                master_rungs(game, given.seed),
                parse_games(given.games or game.default_games // 100),
            ),
            "levels": (level_rungs(game), parse_games(given.games or game.default_games // 100)),
            "search": (search_rungs(game), parse_games(given.search_games)),
        }
        print("| rules | players | against | wins | in place of | gain (95% interval) | floor |")
        print("|---|---|---|---|---|---|---|")
        met = [
            climb(game, rung, games=games, **options)
            for part, (rungs, games) in parts.items()
            if given.only in (None, part)
            for rung in rungs
            if given.players in (None, rung.players)
        ]
    except simulator.InputError as error:
        parser.error(str(error))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
