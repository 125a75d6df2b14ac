"""Every game fulfils `Steps`, and its tuned batch loop plays the same games."""

import pytest

from simulator.core.contract.steps import action_chooser
from simulator.core.engine.base_table import NO_ACTION, NOBODY
from simulator.core.jit import copy_record, new
from simulator.core.rules.rule_sets import resolve_rules
from simulator.interactive.replay import record_game
from simulator.runs.matches.match_player import MatchPlayer
from tests.games.adapters import adapter
from tests.games.cases import GAMES, match_of, mixed_seats, usual_size

each_rule_set = pytest.mark.parametrize(
    ("game", "name"),
    [
        pytest.param(game, name, id=f"{game.name}-{name}")
        for game in GAMES
        for name in [*game.schema.presets, *adapter(game).ODD_RULES]
    ],
)


@each_rule_set
def test_the_steps_give_the_results_of_the_batch(game, name):
    rules = resolve_rules(game.schema, name)
    for seats in (mixed_seats(game), [game.baselines.sensible, "expert"]):
        player = MatchPlayer(match_of(game, rules, seats, usual_size(game, rules)), seed=5)
        batch = player.play(range(8))
        for number in range(8):
            record_game(player, number)
            stepped = player.match.blank_batch(range(1))
            game.steps.result(player.table, stepped.games[0], stepped.seats[0])
            assert stepped.games.tolist() == batch.games[number : number + 1].tolist()
            assert stepped.seats.tolist() == batch.seats[number : number + 1].tolist()


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)
def test_a_copy_of_the_table_is_a_game_of_its_own_and_each_seat_sees_its_own_hand(game):
    steps, rules = game.steps, resolve_rules(game.schema, None, adapter(game).SHORT.items())
    player = MatchPlayer(match_of(game, rules, mixed_seats(game), 3), seed=1, jit=False)
    table, copy, view = player.table, new(game.table), new(game.view)
    steps.start(table, 0)
    hands = {}
    while (mover := steps.to_move(table)) != NOBODY:
        copy_record(copy, table)
        for seat in range(3):
            steps.observe(table, seat, view)
            assert view.seat == seat and (seat == mover or not view.playable)
            hands[seat] = view.hand
        if steps.forced(table) == NO_ACTION:
            steps.show(table)
            assert table.seat_view.hand == hands[mover]
        for each in (table, copy):
            steps.apply(each, action_chooser(steps)(each))
        assert copy.state.tobytes() == table.state.tobytes()
    assert len(set(hands.values())) > 1
