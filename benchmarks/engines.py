"""The engines against their C yardsticks, on two threads, and under house rules."""

from collections.abc import Iterator
from statistics import median
from typing import NamedTuple

from benchmarks.measuring import Ratio, fastest, in_turns, simulation, specialised, yardstick
from simulator.core.contract.game import find_game
from simulator.core.rules.rule_sets import resolve_rules
from simulator.core.rules.schema import STANDARD
from simulator.runs.cores import usable_cores

TABLE_SIZES = (2, 4)
_DEAREST_PALACE_KEYS = ("out_of_turn=match", "chance_draw=stuck", "stock=0")
_DEAREST_RUMMY_KEYS = ("first_meld=30", "take_with=hand", "lay_off=own", "go_out=keep")
_PRESET_ROUNDS = 3
_SCALING_ROUNDS = 15


class Engine(NamedTuple):
    game: str
    strategy: str  # the one that the yardstick plays
    games: int  # about a third of a second's worth
    least_speeds: tuple[float, float]  # specialised, and general
    step: str  # the column that counts a game's steps
    most_cost: dict[str, float]
    """By preset, what a step may cost against one of `standard`."""


def _engines() -> Iterator[Engine]:
    costs = {"pub": 1.3} | {f"{STANDARD}:{change}": 2.0 for change in _DEAREST_PALACE_KEYS}
    yield Engine("palace", "lowest", 200_000, (0.8, 0.6), "moves", costs)
    variants = [name for name in find_game("rummy").schema.presets if name != STANDARD]
    costs = dict.fromkeys(variants, 4.0) | {f"{STANDARD}:{key}": 2.0 for key in _DEAREST_RUMMY_KEYS}
    yield Engine("rummy", "greedy", 15_000, (0.55, 0.4), "turns", costs)


def measure() -> Iterator[Ratio]:
    for engine in _engines():
        for players in TABLE_SIZES:
            yield from _speeds(engine, players)
        if usable_cores() > 1:
            yield _scaling(engine)
        for preset in engine.most_cost:
            yield from _preset_costs(engine, preset)


def _speeds(engine: Engine, players: int) -> Iterator[Ratio]:
    general = simulation(engine.game, engine.strategy, players=players, games=engine.games)
    theirs, *ours = fastest(
        yardstick(engine.game, players, engine.games), specialised(general), general
    )
    for kind, seconds, least in zip(("long", "short"), ours, engine.least_speeds, strict=True):
        yield Ratio(
            f"{engine.game}, {players} players: speed of a {kind} run against C",
            theirs / seconds,
            f"{engine.games / seconds:,.0f} and {engine.games / theirs:,.0f} games a second",
            at_least=least,
        )


def _gain(alone: list[float], together: list[float]) -> float:
    """The median over rounds, as the best times may come from spells of different pace."""
    return median(2 * one / two for one, two in zip(alone, together, strict=True))


def _scaling(engine: Engine) -> Ratio:
    games = 2 * engine.games
    one_thread, two_threads, one_copy, two_copies = in_turns(
        simulation(engine.game, engine.strategy, games=games),
        simulation(engine.game, engine.strategy, games=2 * games, threads=2),
        yardstick(engine.game, 2, games),
        yardstick(engine.game, 2, games, copies=2),
        rounds=_SCALING_ROUNDS,
    )
    ours, theirs = _gain(one_thread, two_threads), _gain(one_copy, two_copies)
    return Ratio(
        f"{engine.game}: gain from two threads against two copies of C",
        ours / theirs,
        f"{ours:.2f} and {theirs:.2f} times as fast",
        at_least=0.9,
    )


def _preset_costs(engine: Engine, preset: str) -> Iterator[Ratio]:
    game = find_game(engine.game)
    games = engine.games // 3
    for players in sorted(
        set(TABLE_SIZES) & set(game.table_sizes(resolve_rules(game.schema, preset)))
    ):
        # Some presets' games are many times as long: give both about the same number of steps.
        lengths = {rules: _length(engine, rules, players, 100) for rules in (preset, STANDARD)}
        counts = {rules: int(games * lengths[STANDARD] / lengths[rules]) for rules in lengths}
        tasks = [
            simulation(engine.game, engine.strategy, rules=rules, players=players, games=count)
            for rules, count in counts.items()
        ]
        here, standard = (
            seconds / (count * task().to_dict()["means"][engine.step])
            for task, count, seconds in zip(
                tasks, counts.values(), fastest(*tasks, rounds=_PRESET_ROUNDS), strict=True
            )
        )
        yield Ratio(
            f"{engine.game}, {players} players: cost of {preset} {engine.step} against standard",
            here / standard,
            f"{here * 1e9:.1f} and {standard * 1e9:.1f} ns each",
            at_most=engine.most_cost[preset],
        )


def _length(engine: Engine, rules: str, players: int, games: int) -> float:
    run = simulation(engine.game, engine.strategy, rules=rules, players=players, games=games)()
    return float(run.to_dict()["means"][engine.step])
