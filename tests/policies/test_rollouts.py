"""An imagined game agrees with all that the seat sees, and plays on in the same way each time."""

import math
from collections import Counter
from typing import get_type_hints

import pytest

from simulator import palace
from simulator.core.contract.game import find_game
from simulator.core.rules.rule_sets import resolve_rules
from tests.games.adapters import adapter
from tests.games.cases import GAMES, each_game
from tests.palace.table import position
from tests.policies.imagining import Imagination, legal_actions, real_views, short_rules, watching

PALACE = find_game("palace")

each_rule_set = pytest.mark.parametrize(
    ("game", "name"),
    [
        pytest.param(game, name, id=f"{game.name}-{name}")
        for game in GAMES
        for name in [*game.schema.presets, *adapter(game).ODD_RULES]
    ],
)


def shown(game, view):
    """The public fields, and the legal actions."""
    fields = [name for name in get_type_hints(game.view) if not name.startswith("_")]
    return {name: view[name].tobytes() for name in fields}, legal_actions(game, view)


@each_rule_set
def test_an_imagined_game_has_every_card_and_asks_the_same_question(game, name):
    rules = short_rules(game, name)
    views = real_views(game, rules, every=5)
    table = Imagination(game, rules, views[0].players, game.baselines.sensible)
    for key, view in enumerate(views):
        before = view.tobytes()
        table.deal(view, key)
        assert view.tobytes() == before
        with watching(game) as asked:
            action = table.usual_action()
        adapter(game).check_cards(table.scratch)
        assert shown(game, asked[0]) == shown(game, view)
        assert action in legal_actions(game, view)


@pytest.mark.parametrize("name", [*PALACE.schema.presets, *adapter(PALACE).ODD_RULES])
def test_an_imagined_game_of_palace_gives_back_the_very_same_view(name):
    rules = short_rules(PALACE, name)
    views = real_views(PALACE, rules, games=2)
    table = Imagination(PALACE, rules, views[0].players, "lowest")
    for key, view in enumerate(views):
        table.deal(view, key)
        with watching(PALACE) as asked:
            table.usual_action()
        asked[0]["_private"] = view["_private"]
        for field in set(view.dtype.names) - {"_games_begun"}:
            assert asked[0][field].tobytes() == view[field].tobytes(), field


@each_game
def test_a_rollout_depends_on_the_view_and_the_key_alone(game):
    rules, metric = short_rules(game), "mean_place"
    views = real_views(game, rules, every=15)
    used = Imagination(game, rules, views[0].players, game.baselines.random)
    for key, view in enumerate(views):
        fresh = Imagination(game, rules, view.players, game.baselines.random).deal(view, key)
        action = legal_actions(game, view)[-1]
        used.deal(view, key).value(legal_actions(game, view)[0], metric)
        with watching(game) as again:
            value = used.value(action, metric)
        with watching(game) as first:
            assert fresh.value(action, metric) == value
        assert [each.seat for each in again] == [each.seat for each in first]


def test_each_unseen_card_is_as_likely_as_the_next_to_be_in_a_hidden_place():
    rules, deals = resolve_rules(PALACE.schema, "standard"), 600
    view = real_views(PALACE, rules)[0]
    table, unseen = Imagination(PALACE, rules, view.players, "lowest"), palace.unseen(view)
    in_hand, face_down = Counter(), Counter()
    for key in range(deals):
        seats = table.deal(view, key).scratch.start.seats
        in_hand.update({rank: palace.count(seats[1].hand, rank) for rank in range(2, 15)})
        face_down.update(seats[0].face_down[:3].tolist())
    for rank in range(2, 15):
        expected = 3 * deals * palace.count(unseen, rank) / palace.size(unseen)
        for found in (in_hand, face_down):
            assert found[rank] == pytest.approx(expected, abs=4 * math.sqrt(expected))


@pytest.mark.parametrize(
    ("rank", "values"),
    [
        (palace.KING, {"win_rate": 1, "loss_rate": 0, "mean_place": 1}),
        (4, {"win_rate": 0, "loss_rate": 1, "mean_place": 2}),
    ],
)
def test_the_metrics_of_a_proved_ending(rank, values):
    view = position("4 K", "9", face_down=()).view
    view._seats[1].known = palace.cards_of(9, 1)
    view.burnt += palace.unseen(view)
    table = Imagination(PALACE, resolve_rules(PALACE.schema, "standard"), 2, "lowest").deal(view, 0)
    assert {metric: table.value(palace.play(rank, 1), metric) for metric in values} == values
