"""At every decision of real games: no card is lost, and the view holds no secret."""

import random

import pytest

from simulator.core.contract.steps import action_chooser
from simulator.core.engine.base_table import NO_ACTION, NOBODY
from simulator.core.rules.rule_sets import resolve_rules
from simulator.runs.matches.match_player import MatchPlayer
from tests.games.adapters import adapter
from tests.games.cases import GAMES, match_of, mixed_seats, usual_size

pytestmark = pytest.mark.slow


LEAST_DECISIONS = 60
LEAST_RESHUFFLES = 3


@pytest.mark.parametrize(
    ("game", "name"),
    [
        pytest.param(game, name, id=f"{game.name}-{name}")
        for game in GAMES
        for name in [*game.schema.presets, *adapter(game).ODD_RULES]
    ],
)
def test_each_card_has_one_place_and_hidden_ones_never_show(game, name):
    checks, rng, steps = adapter(game), random.Random(1), game.steps
    rules = resolve_rules(game.schema, name, checks.SHORT.items())
    for players in {usual_size(game, rules), game.table_sizes(rules)[-1]}:
        player = MatchPlayer(match_of(game, rules, mixed_seats(game), players), seed=1, jit=False)
        table, moved = player.table, []
        for number in range(100):
            steps.start(table, number)
            actions = []
            while steps.to_move(table) != NOBODY:
                checks.check_cards(table)
                if steps.forced(table) == NO_ACTION:
                    steps.show(table)
                    moved.append(checks.check_view(table, actions, rng))
                actions.append(action_chooser(steps)(table))
                steps.apply(table, actions[-1])
            checks.check_cards(table)
            if len(moved) >= LEAST_DECISIONS and sum(moved) >= LEAST_RESHUFFLES:
                break
        assert sum(moved) >= LEAST_RESHUFFLES
