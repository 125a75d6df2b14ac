"""Rule sets to step through, and ways to play them."""

import random

import pytest

import simulator
from simulator.core.rules.rule_sets import resolve_rules
from tests.games.adapters import adapter
from tests.games.cases import GAMES, usual_size

_MORE = {"rummy": ["pagat:packs=2,wild_rank=2,first_meld=30,take_with=hand,wild_swap=yes"]}

each_rule_set = pytest.mark.parametrize(
    ("game", "rules"),
    [
        pytest.param(game, rules, id=f"{game.name}-{rules}")
        for game in GAMES
        for rules in [*game.schema.presets, *adapter(game).ODD_RULES, *_MORE.get(game.name, ())]
    ],
)


def short(game, rules):
    """These rules, cut short, and a table size that they allow."""
    resolved = resolve_rules(
        game.schema, dict(resolve_rules(game.schema, rules)) | adapter(game).SHORT
    )
    return {"rules": resolved, "players": usual_size(game, resolved)}


def random_play(game, rules, seed=1):
    """Yields one game, at each of its decisions and at its end."""
    played, chance = (
        simulator.new_game(game.name, seed=seed, **short(game, rules)),
        random.Random(seed),
    )
    while not played.over:
        yield played
        if chance.random() < 0.5:
            played.apply(chance.choice(played.legal_actions()))
        else:
            played.apply(played.action_of(game.baselines.sensible))
    yield played


def play_out(played, *specs):
    while not played.over:
        played.step(specs[played.seat % len(specs)])
    return played


def until(name, wanted, spec, games=200, first=0, **options):
    """The first position of some games of which `wanted` holds."""
    for number in range(first, games):
        played = simulator.new_game(name, seed=1, number=number, **options)
        while not played.over:
            if wanted(played.observe()):
                return played
            played.step(spec)
    raise AssertionError("no such position came up")
