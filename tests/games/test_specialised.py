"""The engine that is compiled for one table plays the games of the general one, and only those."""

import threading

import numpy as np
import pytest

import simulator
from simulator import Param, RunError, palace
from simulator.compiler import specialised
from simulator.core.contract.game import find_game
from simulator.runs.matches.match_player import MatchPlayer
from tests.games.cases import each_game, each_preset, match_of, rows_of, usual_size
from tests.referee.trials import Trial

pytestmark = pytest.mark.slow


@pytest.fixture
def played(monkeypatch):
    """The games of a run under a setting, and whether the general engine played any."""

    def play(setting, game, seats, games=300, **options):
        monkeypatch.setenv(specialised.SETTING, setting)
        general = []
        call = specialised.SpecialisedBatch.__call__

        def noting(self, *arguments):
            general.append(self._symbol not in specialised._addresses)
            return call(self, *arguments)

        with monkeypatch.context() as patch:
            patch.setattr(specialised.SpecialisedBatch, "__call__", noting)
            run = simulator.simulate(game, seats, games=games, seed=3, threads=1, **options)
        return run.games, any(general)

    return play


def assert_same_games(played, *arguments, **options):
    (general, was_general), (special, fell_back) = (
        played(setting, *arguments, **options) for setting in ("never", "always")
    )
    assert (was_general, fell_back) == (True, False)
    assert general.equals(special)
    return special


@each_preset
def test_it_plays_the_same_games_under_every_preset(played, game, preset):
    others = usual_size(game, game.schema.preset(preset)) - 1
    seats = [game.baselines.ordinary, *[game.baselines.sensible] * others]
    assert_same_games(played, game.name, seats, rules=preset, games=100)


def test_each_decision_of_a_house_rule_gets_its_own_policy(played):
    rules = {"choose_order": 7, "give_pile": "A"}
    assert_same_games(played, "palace", "lowest:order=lower", rules=rules)


def test_positions_are_sampled_though_the_same_table_has_been_specialised(played):
    played("always", "palace", "lowest")
    assert len(simulator.sample_positions("palace", "play", 5, seats="lowest", seed=1)) == 5


@each_game
def test_policies_that_read_much_of_the_view_see_all_of_it(played, game):
    seats = [game.baselines.skilled, f"{game.baselines.random}:recall=0.5", game.baselines.ordinary]
    assert_same_games(played, game.name, seats, games=50)


@pytest.mark.parametrize(
    ("game", "seats", "counts"),
    [
        ("palace", ["lowest", "random"], ["wilds_played", "tens_dealt"]),
        ("rummy", ["greedy:draw=top", "greedy"], ["deep_takes", "takes"]),
    ],
)
def test_counters_count_the_same_in_it(played, game, seats, counts):
    games = assert_same_games(played, game, seats, counts=counts)
    assert all(games[name].sum() > 0 for name in counts)


def test_a_counter_that_fails_in_it_is_named(played):
    @palace.counter("play")
    def overreaches(view, action):
        return palace.hand_size(view, view.moves // 30)

    with pytest.raises(RunError, match="counter overreaches raised IndexError"):
        played("always", "palace", "lowest", counts="overreaches")


def test_a_decider_that_is_changed_afterwards_is_obeyed(monkeypatch):
    monkeypatch.setenv(specialised.SETTING, "always")
    game = find_game("palace")
    rules = game.schema.preset("standard")
    plain = MatchPlayer(match_of(game, rules, ["lowest"] * 2, 2), 1)
    monkeypatch.setenv(specialised.SETTING, "never")
    other = MatchPlayer(match_of(game, rules, ["random"] * 2, 2), 1)
    plain.table.run.lineup[:] = other.table.run.lineup
    assert rows_of(plain.play(range(20))) == rows_of(other.play(range(20)))


@each_game
def test_no_game_changes_the_rules_that_are_taken_for_constants(game):
    for index in range(150):
        player = Trial(game.name, 17, index).player
        before = specialised.settled_rules(player.table)
        player.play(range(5))
        assert before and specialised.settled_rules(player.table) == before, player.match.rules


def test_each_entry_keeps_its_own_parameters_and_an_edit_takes_effect(played):
    def define(shift):
        @palace.policy("play", nth=Param(0, low=0, high=9))
        def nth_choice(view, params):
            return palace.legal_action(view, (params.nth + shift) % palace.legal_count(view))

    seats = ["lowest:play=nth_choice", "lowest:play=nth_choice,play.nth=1"]
    runs = []
    for shift in (0, 1):
        define(shift)
        runs.append(assert_same_games(played, "palace", seats))
    assert not runs[0].equals(runs[1])


def test_a_fault_is_told_as_the_general_engine_tells_it(played):
    table = np.arange(150)

    @palace.policy("play")
    def overruns(view, params):
        return palace.legal_action(view, 0 * table[view.moves])

    told = []
    for setting in ("never", "always"):
        with pytest.raises(RunError, match="overruns raised IndexError") as error:
            played(setting, "palace", "lowest:play=overruns", games=2000)
        told.append(str(error.value))
    assert told[0] == told[1]


def test_a_policy_that_prints_is_left_to_the_general_engine(played, capfd):
    @palace.policy("swap")
    def chatty(view, params):
        print("dealt", view.seat)
        return view.face_up

    assert played("always", "palace", "lowest:swap=chatty", games=1)[1]
    assert capfd.readouterr().out.count("dealt") == 2


@pytest.mark.parametrize(("seconds", "is_compiled"), [(1e3, False), (1e-3, True)])
def test_only_a_run_that_repays_it_compiles(played, monkeypatch, seconds, is_compiled):
    monkeypatch.setattr(specialised.Program, "seconds", property(lambda _: seconds))
    monkeypatch.setattr("simulator.runs.tasks.jobs._TELLING_SECONDS", 0)
    compiled = threading.Event()
    monkeypatch.setattr(specialised.SpecialisedBatch, "compile", lambda _: compiled.set())
    played("", "palace", "lowest", games=5000, rules="standard:max_moves=987")
    assert compiled.wait(10 * is_compiled) == is_compiled


def test_a_later_process_takes_the_code_from_the_cache(played, monkeypatch):
    games, _ = played("always", "palace", "lowest")
    monkeypatch.setattr(specialised, "_addresses", {})
    monkeypatch.delattr(specialised, "relinked")
    again, was_general = played("", "palace", "lowest")
    assert again.equals(games) and not was_general


def test_a_mistyped_setting_is_refused(upcard, monkeypatch):
    monkeypatch.setenv(specialised.SETTING, "yes")
    assert "say always or never" in upcard("simulate palace --games 1").refusal
