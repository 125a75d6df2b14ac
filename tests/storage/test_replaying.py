import json

import pytest

import simulator
from simulator import InputError
from simulator.policies import catalog
from tests.runs.helpers import CALLS, PLUGIN, QUIET, rewrite, stored_rows


@pytest.mark.parametrize("game", ["palace", "rummy"])
def test_a_stored_game_is_the_game_of_that_seed(tmp_path, command, game):
    command("simulate", game, "--players", 3, "--seed", 4, "--games", 50, "--out", tmp_path)
    direct = command("replay", game, "--players", 3, "--seed", 4, "--game", 49, "--view", 1)
    assert direct[0] == 0
    assert command("replay", tmp_path, "--game", 49, "--view", 1)[:2] == direct[:2]


@pytest.mark.parametrize("kind", ["compare", "sweep", "tune"])
def test_any_row_of_any_match_replays(tmp_path, command, kind):
    CALLS[kind](games=30, seed=1, out=tmp_path, **QUIET)
    for row in stored_rows(tmp_path).sample(5, random_state=1).itertuples():
        words = ["--match", row.match, "--game", row.game, "--format", "json"]
        game = json.loads(command("replay", tmp_path, *words)[1])
        assert (game["result"]["moves"], game["seats"][row.seat]) == (row.moves, row.strategy)
    status, _, err = command("replay", tmp_path)
    assert status == 2
    assert "choose a --match" in err


def test_a_run_may_be_stored_under_a_games_name(tmp_path, command, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "give the --seed" in command("replay", "palace")[2]
    simulator.simulate("palace", games=5, seed=77, out="palace")
    assert "game 0 of seed 77" in command("replay", "palace")[1]
    assert "game 0 of seed 5" in command("replay", "palace", "--seed", 5)[1]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("run --game 5", "has no game 5; it has 0 to 4"),
        ("run --match 1", "from 0 to 0"),
        ("run --seed 1", "has its own line-up, rules and seed"),
        ("run --set skip=8", "has its own line-up, rules and seed"),
        ("runs/none", "there is no stored run in runs/none"),
        ("palce --seed 1", "did you mean 'palace'"),
        ("palace --seed 1 --match 0", "--match is for a stored run"),
    ],
)
def test_bad_requests_are_refused(tmp_path, command, monkeypatch, words, message):
    monkeypatch.chdir(tmp_path)
    simulator.simulate("palace", games=5, out="run")
    status, _, err = command("replay", *words.split())
    assert status == 2
    assert message in err


def test_a_game_that_no_longer_ends_as_it_did_is_refused(tmp_path):
    simulator.simulate("palace", games=5, seed=1, out=tmp_path)
    rewrite(tmp_path, seed=2)
    for jit in (True, False):
        with pytest.raises(InputError, match="game 0 of match 0 no longer ends as it did"):
            simulator.replay(tmp_path, jit=jit)


def test_a_plug_in_must_be_given_and_be_as_it_was(tmp_path, plugin):
    out = tmp_path / "run"
    simulator.simulate("palace", "lowest:play=stingy", games=5, plugins=plugin, out=out)
    del catalog.catalog("palace").policies["play"]["stingy"]
    with pytest.raises(InputError, match=r"it needs play policy stingy; give --plugin .*mine\.py"):
        simulator.replay(out)
    assert simulator.replay(out, plugins=plugin).to_dict()["seats"][0] == "lowest:play=stingy"
    plugin.write_text(PLUGIN.replace("12", "11"))
    with pytest.raises(InputError, match="the code of play policy stingy has changed"):
        simulator.replay(out, plugins=plugin)
