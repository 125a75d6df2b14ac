"""A seed settles every game, however and wherever it is played."""

import math
import random
import tracemalloc
from contextlib import closing

import pytest

import simulator
from simulator.compiler import machine_code as compiler
from simulator.core.rules.rule_sets import resolve_rules
from simulator.runs.execution.progress import Progress
from simulator.runs.execution.runner import Runner
from simulator.runs.execution.workers import Threads
from simulator.runs.matches.match_player import MatchPlayer
from tests.games.adapters import adapter
from tests.games.cases import each_game, each_preset, match_of, mixed_seats, rows_of
from tests.referee.draws import draw_match, draw_rules

SEED = 11


def short_match(game, preset):
    rules = resolve_rules(game.schema, preset, adapter(game).SHORT.items())
    return match_of(game, rules, mixed_seats(game))


@each_preset
@pytest.mark.parametrize(("threads", "chunk"), [(1, 7), (3, 1), (2, None)])
def test_threads_and_chunks_change_nothing(game, preset, threads, chunk):
    match, games = short_match(game, preset), range(60)
    with closing(Threads(threads)) as workers:
        playing = Runner(SEED, workers, Progress(False))
        playing.chunk_deals = chunk
        batches = [batch for (batch,) in playing.run([match], games, list)]
    assert rows_of(*batches) == rows_of(MatchPlayer(match, SEED).play(games))


@each_preset
def test_plain_python_plays_the_same_games(game, preset):
    match, games = short_match(game, preset), range(7_000_000, 7_000_003)
    compiled, interpreted = (MatchPlayer(match, SEED, jit=jit).play(games) for jit in (True, False))
    assert rows_of(interpreted) == rows_of(compiled)


@each_game
def test_no_game_depends_on_those_that_its_table_played_before(game):
    rng, games = random.Random(SEED), range(12)
    for _ in range(100):
        match = draw_match(rng, game, draw_rules(rng, game))
        player = MatchPlayer(match, SEED)
        backwards = [player.play(games[number:][:1]) for number in reversed(games)]
        assert rows_of(*backwards[::-1]) == rows_of(player.play(games)), match.options()


@each_game
def test_another_seed_gives_other_games(game):
    match = short_match(game, "standard")
    assert rows_of(MatchPlayer(match, 1).play(range(20))) != rows_of(
        MatchPlayer(match, 2).play(range(20))
    )


@each_preset
def test_a_replay_is_the_game_of_the_run(game, preset):
    match = short_match(game, preset)
    seats = [strategy.label for strategy in match.lineup]
    batch = MatchPlayer(match, SEED).play(range(10))
    replay = simulator.replay(game.name, seats, rules=match.rules, seed=SEED, number=9).to_dict()
    assert replay["entries"] == batch.seats["entry"][9].tolist()
    assert all(replay["result"][name] == batch.games[name][9] for name in game.game_columns)


@each_preset
def test_identical_entries_tie_whoever_they_are_listed_beside(game, preset):
    """The first of the two comes after the weak entry, and with fixed seats would gain by it."""
    rules = resolve_rules(game.schema, preset, adapter(game).SHORT.items())
    weak, sensible = game.baselines.random, game.baselines.sensible
    # With partners, this makes two sides of the same two strategies.
    seats = [weak, sensible, sensible, weak if game.has_partners(rules) else sensible]
    games = 10_000
    run = simulator.simulate(game.name, seats, rules=rules, games=games, seed=SEED, threads=1)
    first, second = (entry["win_rate"] for entry in run.to_dict()["players"][1:3])
    assert first == pytest.approx(second, abs=4 * math.sqrt((first + second) / games))


@each_game
def test_memory_does_not_grow_with_the_games(game, monkeypatch):
    monkeypatch.setattr(Threads, "most_games", 1000)

    def peak(games):
        tracemalloc.start()
        options = {"rules": adapter(game).SHORT, "seed": SEED, "threads": 1, "keep_games": False}
        simulator.simulate(game.name, game.baselines.sensible, games=games, **options)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    peak(1)
    few, many = 10_000, 110_000
    assert peak(many) - peak(few) < many - few  # Less than a byte a game.


@each_game
def test_other_rules_tables_and_seatings_compile_nothing(game):
    MatchPlayer(short_match(game, "standard"), SEED)
    compiled = set(compiler._results)
    for name in [*game.schema.presets, *adapter(game).ODD_RULES]:
        rules = resolve_rules(game.schema, name)
        match = match_of(game, rules, mixed_seats(game)[::-1], game.table_sizes(rules)[-1])
        assert len(MatchPlayer(match, SEED).play(range(2)).games) == 2
    assert set(compiler._results) == compiled
