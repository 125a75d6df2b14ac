"""Games with random rules, table sizes and line-ups go through the referee."""

import pytest

import simulator
from simulator.core.contract.game import find_game, game_names
from tests.referee.rare_paths import PATHS
from tests.referee.rummy.paths import NEW_MELDS, takes, verbs
from tests.referee.trials import Trial, judge

pytestmark = pytest.mark.slow


SEED = 2024
FEWEST_RULE_SETS, MOST_RULE_SETS = 150, 2000
GAMES_EACH = 4
PRESETS = [(game, name) for game in game_names() for name in find_game(game).schema.presets]


@pytest.mark.parametrize(("game", "preset"), PRESETS)
def test_a_preset_is_played_by_its_rules(game, preset):
    verdict = Trial(game, SEED, preset).run(GAMES_EACH)
    assert verdict.games == GAMES_EACH, verdict.fault


@pytest.mark.parametrize("game", game_names())
def test_random_rules_are_followed_down_every_rare_path(game):
    reached = set()
    for index in range(MOST_RULE_SETS):
        verdict = Trial(game, SEED, index).run(GAMES_EACH)
        assert verdict.games == GAMES_EACH, verdict.fault
        reached |= set(verdict.paths)
        if index + 1 >= FEWEST_RULE_SETS and reached == PATHS[game]:
            break
    assert reached == PATHS[game]


@pytest.mark.parametrize("aces", ["both", "around"])
def test_huge_hands_reach_runs_of_thirteen(aces):
    """The random draws seldom get there, and only there can an ace go at either end."""
    rules = {"packs": 2, "hand_size": 45, "aces": aces, "min_run": 12}
    rules |= {"hands": 1, "max_turns": 6, "set_duplicates": False}
    choices = 0
    for number in range(40):
        game = simulator.replay("rummy", ["random"] * 2, rules=rules, seed=SEED, number=number)
        judge(replay := game.to_dict())
        for step in replay["hands"][0]["steps"]:
            cards = {frozenset(action.replace("(low)", "").split()) for action in step["legal"]}
            choices += len(cards) < len(step["legal"])
    assert choices


def goes_out_at_a_price(hand):
    """Whether the last turn took the whole pile, and went out with no new meld."""
    return hand["ending"] == "out" and any(
        rest[-1] is hand["steps"][-1] and not take["chosen"] and not verbs(rest) & NEW_MELDS
        for take, rest in takes(hand)
    )


def test_going_out_by_lay_offs_does_not_lift_the_penalty():
    """The random draws hardly ever get there, as nearly all of the pile must be laid off."""
    rules = {"hand_size": 1, "jokers": 4, "wild_rank": "2", "pile_penalty": 20}
    rules |= {"hands": 10, "max_turns": 14, "natural_for_wild": True, "rummy_doubles": True}
    found = 0
    for number in range(150):
        game = simulator.replay("rummy", ["random"] * 4, rules=rules, seed=SEED, number=number)
        judge(replay := game.to_dict())
        found += sum(map(goes_out_at_a_price, replay["hands"]))
    assert found
