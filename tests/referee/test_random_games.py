"""Games with random rules, table sizes and line-ups go through the referee."""

import pytest

from simulator.core.game import find_game, game_names
from tests.referee.rare_paths import PATHS
from tests.referee.trials import Trial

SEED = 2024
RULE_SETS = 150
GAMES_EACH = 4
PRESETS = [(game, name) for game in game_names() for name in find_game(game).schema.presets]


@pytest.mark.parametrize(("game", "preset"), PRESETS)
def test_a_preset_is_played_by_its_rules(game, preset):
    verdict = Trial(game, SEED, preset).run(GAMES_EACH)
    assert verdict.games == GAMES_EACH, verdict.fault


@pytest.mark.parametrize("game", game_names())
def test_random_rules_are_followed_down_every_rare_path(game):
    reached = set()
    for index in range(RULE_SETS):
        verdict = Trial(game, SEED, index).run(GAMES_EACH)
        assert verdict.games == GAMES_EACH, verdict.fault
        reached |= set(verdict.paths)
    assert reached == PATHS[game]
