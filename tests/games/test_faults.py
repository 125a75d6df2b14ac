"""Whatever a policy does wrong, in any decision, is told with its position and can be replayed."""

import re

import pytest

import simulator
from simulator import RunError
from simulator.core.rules.rule_sets import resolve_rules
from tests.games.adapters import adapter
from tests.games.cases import GAMES, usual_size

NO_SUCH_ACTION = 1 << 40


def illegal(view, params):
    return NO_SUCH_ACTION


def raising(view, params):
    raise ValueError("no idea")


@pytest.mark.parametrize(
    ("game", "decision"),
    [
        pytest.param(game, each, id=f"{game.name}-{each}")
        for game in GAMES
        for each in game.decisions
    ],
)
@pytest.mark.parametrize(
    ("policy", "deed"), [(illegal, "chose an illegal action"), (raising, "raised ValueError")]
)
def test_a_fault_is_told_and_its_command_shows_the_game(game, decision, policy, deed, upcard):
    getattr(simulator, game.name).policy(decision)(policy)
    seat = f"{game.baselines.random}:{decision}={policy.__name__}"
    asking = [
        name
        for name in adapter(game).ODD_RULES
        if decision not in game.idle_decisions(resolve_rules(game.schema, name))
    ]
    assert asking
    for rules in asking:
        table = {"rules": rules, "players": usual_size(game, resolve_rules(game.schema, rules))}
        with pytest.raises(RunError, match=f"{decision} policy {policy.__name__} {deed}") as caught:
            simulator.simulate(game.name, seat, **table, games=1000, seed=1, threads=1)
        assert re.search(r"in game \d+, as seat \d saw it:\n +Seat 0", str(caught.value))
        status, out, err = upcard(str(caught.value).rpartition("To see the game: upcard ")[2])
        assert (status, deed in err, "Seat 0 is dealt" in out) == (1, True, True)
