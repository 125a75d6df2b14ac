"""`master:level=N`: ten players, from a beginner up."""

import numpy as np
import pytest

import simulator
from simulator import InputError
from simulator.network.player import level_of
from simulator.policies.strategy_specs import parse_strategy
from simulator.terminal.command import at_level
from tests.games.cases import GAMES, each_game

QUIET = {"seed": 1, "threads": 1, "progress": False}
PALACE = GAMES[0]


def test_a_level_sets_every_decision_and_the_recall():
    third = parse_strategy(PALACE, "master:level=3")
    assert (third.label, third.recall, level_of(third)) == ("master:level=3", 0.3, 3)
    assert parse_strategy(PALACE, "master:level=10").plays_like(parse_strategy(PALACE, "master"))
    for spec in ("master:level=3,recall=1", "master:recall=1,level=3"):
        assert parse_strategy(PALACE, spec).recall == 1


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        *(
            (f"master:level={each}", "level must be a whole number from 1 to 10")
            for each in (0, 11, 2.5, "x")
        ),
        ("expert:level=3", "expert has no levels; write master:level=N"),
    ],
)
def test_a_bad_level_gets_one_line(spec, words, upcard):
    assert words in upcard(f"simulate palace --seat {spec}").refusal


def test_play_gives_its_level_to_the_opponents_that_have_levels():
    seats = {1: "master", 2: "expert", 3: "master:level=9"}
    assert at_level(PALACE, seats, "4") == {1: "master:level=4", 2: "expert", 3: "master:level=4"}
    with pytest.raises(InputError, match="expert has no levels"):
        at_level(PALACE, {1: "expert"}, 4)


@pytest.mark.slow
@each_game
def test_each_level_clearly_beats_the_one_below(game):
    games = {"palace": 4000, "rummy": 500}[game.name]
    for level in range(2, 11):
        seats = [f"master:level={each}" for each in (level, level - 1)]
        found = simulator.simulate(game.name, seats, games=games, **QUIET)
        assert found.summary()["win_rate_low"].iloc[0] > 0.5, level
        assert found.games["finished"].mean() > 0.99


@pytest.mark.slow
@each_game
def test_the_first_level_is_below_the_baseline_and_above_chance(game):
    for rival, is_better in ((game.default_lineup[-1], False), ("random", True)):
        found = simulator.simulate(
            game.name, ["master:level=1", rival], games=1500, **QUIET
        ).summary()
        assert found["win_rate_low"].iloc[int(not is_better)] > 0.5


@pytest.mark.slow
def test_a_sweep_varies_the_level():
    found = simulator.sweep("palace", ["master", "expert"], vary="level=2,9", games=500, **QUIET)
    low, high = found.summary()["win_rate"]
    assert low + 0.1 < high


@pytest.mark.slow
def test_a_review_tells_roughly_the_level_that_was_played_at():
    found = {2: [], 9: []}
    for seed in range(4):
        game = simulator.new_game("palace", seed=seed)
        while not game.over:
            game.step(f"master:level={(2, 9)[game.seat]}")
        for level, seat in zip(
            found, simulator.review(game, games=100, **QUIET).to_dict()["seats"], strict=True
        ):
            found[level].append(seat["level"])
            assert seat["level_ci"][0] <= seat["level"] <= seat["level_ci"][1]
    assert np.mean(found[2]) < 4.5 < 6.5 < np.mean(found[9])
