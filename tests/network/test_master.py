"""`master` plays well, fairly, and the same compiled or not."""

import subprocess
import sys

import pytest

import simulator
from simulator.core.jit import new
from simulator.core.rules.rule_sets import resolve_rules
from simulator.network.layers import DEGREES, MOST_ACTIONS, Workspace
from simulator.runs.matches.match_player import MatchPlayer
from tests.games.adapters import adapter
from tests.games.cases import GAMES, each_game, match_of, rows_of
from tests.policies.imagining import legal_actions, real_views, short_rules

pytestmark = pytest.mark.slow


QUIET = {"threads": 1, "progress": False}
PALACE, RUMMY = GAMES


@pytest.mark.parametrize(
    ("game", "games", "claimed"), [("palace", 20_000, 0.75), ("rummy", 3000, 0.99)]
)
def test_it_beats_the_expert_as_often_as_the_manual_says(game, games, claimed):
    found = simulator.simulate(game, ["master", "expert"], games=games, seed=1, **QUIET)
    error = (claimed * (1 - claimed) / games) ** 0.5
    assert found.summary()["win_rate"].iloc[0] > claimed - 3 * error


@each_game
def test_it_plays_the_same_game_without_compilation(game):
    rules = resolve_rules(game.schema, adapter(game).ODD_RULES[0], adapter(game).SHORT.items())
    match = match_of(game, rules, ["master", game.baselines.sensible])
    compiled, plain = (MatchPlayer(match, 5, jit=jit).play(range(1)) for jit in (True, False))
    assert rows_of(compiled) == rows_of(plain)


@each_game
def test_hidden_cards_cannot_change_its_choice(game):
    compared = 0
    for number in range(3):
        table = simulator.new_game(
            game.name, players=3, rules=short_rules(game), seed=1, number=number
        )
        while not table.over:
            choice = str(table.action_of("master"))
            # Where a position has come back it draws lots, and a new deal has new luck.
            if game.name != "palace" or not table.observe().view._evidence.repeats:
                assert str(table.redeal(table.seat, seed=compared).action_of("master")) == choice
                compared += len(table.legal_actions()) > 1
            table.apply(choice)
    assert compared > 50


def listed(game, view):
    work = new(Workspace)
    game.facets.network.list_actions(view, work)
    return work.actions[: work.choices].tolist()


@each_game
def test_it_weighs_every_action_when_they_are_few(game):
    for view in real_views(game, short_rules(game), every=3):
        assert listed(game, view) == legal_actions(game, view)


def test_among_very_many_plays_it_weighs_greedys():
    rules = short_rules(RUMMY, "standard:packs=2,jokers=4,wild_rank=2,hand_size=25")
    views = [
        each for each in real_views(RUMMY, rules) if RUMMY.steps.legal_count(each) > MOST_ACTIONS
    ]
    assert views
    for view in views:
        assert simulator.rummy.greedy_play(view) in listed(RUMMY, view)
        assert view.must_play or simulator.rummy.STOP in listed(RUMMY, view)


def test_two_of_it_finish_their_games():
    found = simulator.simulate("palace", "master", games=20_000, seed=1, **QUIET)
    assert found.games["finished"].mean() > 0.995 and (found.games["moves"] > 750).mean() < 0.03


@pytest.mark.parametrize(
    ("repeats", "is_circling", "heat"), [(1, True, 0.5), (100, True, 2.25), (100, False, 0)]
)
def test_it_varies_only_within_a_stand_off_and_never_wildly(repeats, is_circling, heat):
    view, kit = next(iter(real_views(PALACE, short_rules(PALACE)))), PALACE.facets.network
    view._evidence.repeats, view._evidence.is_circling = repeats, is_circling
    work = new(kit.workspace)
    kit.see_position(view, work)
    assert work.temperature == heat * DEGREES


@each_game
def test_it_may_play_the_rollouts_of_a_search(game):
    decision = list(game.decisions)[1]
    spec = f"expert:{decision}=search,{decision}.rollout=master,{decision}.rollouts=4"
    match = match_of(game, short_rules(game), [spec, "expert"], 2)
    assert len(MatchPlayer(match, seed=1).play(range(2)).games) == 2


def test_a_run_without_it_imports_none_of_it():
    code = (
        "import sys, simulator; simulator.new_game('palace').action_of('lowest');"
        "print([m for m in sys.modules if m.endswith(('network.scoring', 'safetensors', 'jax'))])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
