"""What every built-in policy and strategy promises, without anyone having to ask."""

import pytest

import simulator
from simulator.core.rules.rule_sets import resolve_rules
from simulator.policies.catalog import catalog
from simulator.policies.strategy_specs import parse_strategy
from simulator.runs.matches.match_player import MatchPlayer
from tests.games.adapters import adapter
from tests.games.cases import GAMES, each_game, match_of

each_policy = pytest.mark.parametrize(
    ("game", "policy"),
    [
        pytest.param(game, policy, id=f"{game.name}-{decision}-{name}")
        for game in GAMES
        for decision, policies in catalog(game.name).policies.items()
        for name, policy in policies.items()
        if catalog(game.name).policies[decision][name].built_in
    ],
)


def specs_of(game, policy):
    """The policy by default and at both ends of its ranges. A searcher gets little time."""
    spec = f"{game.baselines.random}:{policy.decision}={policy.name}"
    if policy.strategy_params:
        return [f"{spec},{policy.decision}.rollouts=4"]
    ends = [
        "".join(f",{policy.decision}.{name}={end(param)}" for name, param in policy.params.items())
        for end in (lambda param: param.low, lambda param: param.high)
    ]
    return [spec, *(f"{spec},recall=0.5{values}" for values in ends)]


@each_policy
def test_a_policy_plays_legally_under_every_preset(game, policy):
    """The engine checks each action, and an illegal one would raise."""
    games = range(3 if policy.strategy_params else 60)
    for name in [*game.schema.presets, *adapter(game).ODD_RULES]:
        rules = resolve_rules(game.schema, name, adapter(game).SHORT.items())
        match = match_of(game, rules, [*specs_of(game, policy), game.baselines.sensible])
        assert len(MatchPlayer(match, seed=1).play(games).games) == len(games)


@each_policy
def test_a_policy_says_what_it_does(game, policy):
    assert policy.doc[:1] in "`ABCDEFGHIJKLMNOPQRSTUVWXYZ" and policy.doc.endswith(".")
    assert all(param.doc for param in policy.params.values())


@each_game
def test_the_listing_has_every_strategy_policy_and_parameter(game, upcard):
    listing = upcard(f"strategies {game.name}").out
    found = catalog(game.name)
    for name, recipe in found.recipes.items():
        assert name in listing and recipe.doc
    for decision, policies in found.policies.items():
        for name, policy in policies.items():
            assert name in listing
            assert all(f"{decision}.{param}=" in listing for param in policy.params)


@each_game
def test_a_label_names_its_strategy_again(game):
    for policies in catalog(game.name).policies.values():
        for spec in (spec for policy in policies.values() for spec in specs_of(game, policy)):
            strategy = parse_strategy(game, spec)
            assert parse_strategy(game, strategy.label).plays_like(strategy)


@each_game
def test_sensible_play_beats_random_play(game):
    seats = [game.baselines.sensible, game.baselines.random]
    run = simulator.simulate(game.name, seats, games=500, seed=1, threads=1)
    assert run.to_dict()["players"][0]["win_rate_ci"][0] > 0.6
