import subprocess

import pytest

from simulator.compiler import machine_code
from simulator.core.contract.game import find_game
from simulator.runs.matches import early_engine
from simulator.runs.matches.early_engine import engine_compiling_aside
from simulator.runs.matches.match_player import MatchPlayer
from tests.games.cases import each_game, match_of

pytestmark = pytest.mark.slow


@pytest.fixture
def started(monkeypatch, tmp_path):
    """The processes that are started, as on a first run with two cores."""
    processes, start = [], subprocess.Popen
    monkeypatch.setenv("UPCARD_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(machine_code, "_results", {})
    monkeypatch.setattr(early_engine, "usable_cores", lambda: 2)

    def noting(*arguments, **options):
        processes.append(start(*arguments, **options))
        return processes[-1]

    monkeypatch.setattr(subprocess, "Popen", noting)
    return processes


def test_the_engine_comes_from_another_process_and_only_once(started, monkeypatch):
    game, compiled, compile_ = find_game("palace"), [], machine_code.whole_program

    def noting(function, *others, **options):
        compiled.append(function.__name__)
        return compile_(function, *others, **options)

    monkeypatch.setattr(machine_code, "whole_program", noting)
    for _ in range(2):
        player = MatchPlayer(match_of(game, game.schema.preset("standard"), ["lowest"] * 2, 2), 1)
    assert len(player.play(range(5)).games) == 5
    assert [process.returncode for process in started] == [0]
    assert compiled and "play_batch" not in compiled


@each_game
def test_it_does_not_outlive_a_policy_that_fails(started, game):
    with pytest.raises(KeyError), engine_compiling_aside(game):
        raise KeyError
    assert started[0].returncode < 0


def test_none_is_started_where_the_cache_cannot_be_written(started, tmp_path):
    (tmp_path / "cache").touch()
    with engine_compiling_aside(find_game("palace")):
        assert not started
