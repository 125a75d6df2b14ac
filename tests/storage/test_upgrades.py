"""Upcard's own code is free to change: the runs of the first release go on."""

import importlib
from dataclasses import replace

import pytest

import simulator
from simulator.core.contract.game import Column, Tally, find_game
from simulator.core.jit import Int32
from simulator.core.rules.schema import Preset
from simulator.policies.catalog import catalog
from simulator.policies.policy import Param, Policy
from simulator.runs.matches.match_player import MatchPlayer
from simulator.storage.stored_descriptions import describe_columns, stored_game
from tests.runs.helpers import CALLS, QUIET, manifest_of, printed, rewrite, stored_rows
from tests.storage.carrying_on import RELEASED, build_in, goes_on, is_refused, longer, replays

pytestmark = pytest.mark.slow


def change_game(monkeypatch, name, **changes):
    description = importlib.import_module(f"simulator.{name}.description")
    monkeypatch.setattr(description, "GAME", replace(description.GAME, **changes))


def change_params(monkeypatch, name, **params):
    """A Palace play policy gets other parameters."""
    old = catalog("palace").policies["play"][name]

    class Later(Policy):
        def check(self, game):
            pass

        def bind(self, choice, setting):
            values = {key: choice.values[key] for key in old.params}
            return old.bind(replace(choice, policy=old, values=values), setting)

    params = {**old.params, **params}
    build_in(monkeypatch, "palace", Later("play", name, old.function, params, ""))


@pytest.mark.parametrize("name", ["variants", "tune"])
def test_new_presets_and_rule_keys_stop_nothing(released, monkeypatch, name):
    expected, schema = longer(name, seed=1), find_game("palace").schema
    keys = (replace(schema.keys[0], name="spare_packs"), *schema.keys)
    presets = {**schema.presets, "attic": Preset("", {"spare_packs": 2})}
    change_game(monkeypatch, "palace", schema=replace(schema, keys=keys, presets=presets))
    goes_on(released(name), lambda **more: longer(name, **more), expected)


@pytest.mark.parametrize("name", ["compare", "tune"])
def test_a_new_decision_stops_nothing(released, monkeypatch, name):
    expected, found = longer(name, seed=1), catalog("palace")
    decisions = find_game("palace").decisions
    new = replace(decisions["victim"], default_policy="")
    change_game(monkeypatch, "palace", decisions={**decisions, "victim": new})
    monkeypatch.setitem(found.policies, "victim", {})
    build_in(monkeypatch, "palace", replace(found.policies["offer"]["always"], decision="victim"))
    for key, recipe in found.recipes.items():
        found.recipes[key] = recipe._replace(settings={**recipe.settings, "victim": "always"})
    folder = released(name)
    goes_on(folder, lambda **more: longer(name, **more), expected)
    assert all("victim" in each["choices"] for each in manifest_of(folder)["strategies"])


def test_a_new_parameter_and_a_changed_default_stop_nothing(released, monkeypatch):
    expected = longer("tune", seed=1)
    params = {"save_from": Param(5, low=2, high=15), "nerve": Param(0.5, low=0.0, high=1.0)}
    change_params(monkeypatch, "spend", **params)
    assert not longer("tune", seed=1).summary().equals(expected.summary())
    folder = released("tune")
    goes_on(folder, lambda **more: longer("tune", **more), expected)
    is_refused(
        folder,
        lambda **more: simulator.tune("palace", "lowest:play=spend,play.save_from=5", **more),
        "its line-up has lowest:play=spend, not lowest:play=spend,play.save_from=5",
    )


def test_what_is_not_given_comes_from_the_run_whatever_the_defaults(released, monkeypatch, capsys):
    expected, game = longer("variants", seed=1), find_game("palace")
    change_game(
        monkeypatch,
        "palace",
        baselines=game.baselines._replace(sensible="expert", ordinary="expert"),
    )
    folder = released("variants")
    goes_on(folder, lambda **more: longer("variants", **more), expected)
    assert "in place of the defaults: its line-up has lowest:swap=high" in capsys.readouterr().err
    bare = simulator.variants("palace", ["standard", "pub"], out=folder, **QUIET)
    assert bare.summary().equals(expected.summary())
    is_refused(folder, lambda **more: longer("variants", sensible="expert", **more), "not expert")


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("simulate", "simulate rummy"),
        ("compare-partners", "compare rummy greedy random --metric mean_score"),
        ("tournament", "tournament rummy greedy random greedy:recall=0.5"),
        ("tune", "tune palace lowest:play=spend"),
    ],
)
def test_a_command_need_not_repeat_the_stored_settings(released, command, name, words):
    folder = released(name)
    status, out, _ = command(*words.split(), "--out", folder, "--format", "json")
    assert (status, out.strip()) == (0, printed(simulator.load(RELEASED / name)).strip())


@pytest.mark.parametrize("name", ["simulate", "tournament"])
def test_a_run_keeps_its_own_columns_and_tallies(released, monkeypatch, name):
    expected, game, play = longer(name, seed=1), find_game("rummy"), MatchPlayer.play

    class SeatRow(game.seat_row):
        bluffs: Int32

    def play_and_count_more(player, games):
        batch = play(MatchPlayer(replace(player.match, game=game), player.seed), games)
        later = player.match.blank_batch(games)
        for column in batch.seats.dtype.names:
            later.seats[column] = batch.seats[column]
        return batch._replace(seats=later.seats, tallies={**later.tallies, **batch.tallies})

    columns = describe_columns(game)
    columns["tallies"]["sighs"] = {"label": "Sighs", "low": 0, "width": 1, "bins": 4}
    change_game(
        monkeypatch,
        "rummy",
        table=stored_game("rummy", columns).table,
        seat_row=SeatRow,
        seat_columns={"bluffs": Column("Bluffs", ""), **game.seat_columns},
        tallies={"sighs": Tally("Sighs", 0), **game.tallies},
    )
    monkeypatch.setattr(MatchPlayer, "__init__", _in_the_real_game(game, MatchPlayer.__init__))
    monkeypatch.setattr(MatchPlayer, "play", play_and_count_more)
    monkeypatch.setattr("tests.storage.carrying_on.replays", lambda _: None)
    assert "bluffs" in CALLS["simulate"](games=2, **QUIET).games
    folder = released(name)
    goes_on(folder, lambda **more: longer(name, **more), expected)
    assert "bluffs" not in stored_rows(folder)


def _in_the_real_game(game, set_up):
    """The compiled engine has only its own table."""

    def set_up_real(player, match, seed, **more):
        set_up(player, replace(match, game=game), seed, **more)
        player.match = match

    return set_up_real


def test_another_python_stops_only_a_users_policy(tmp_path, released, plugin):
    def own(**more):
        return simulator.simulate("palace", "lowest:play=stingy", games=9, plugins=plugin, **more)

    own(out=tmp_path / "own")
    for folder in (tmp_path / "own", built_in := released("compare")):
        rewrite(folder, python_version="3.9")
    goes_on(built_in, lambda **more: longer("compare", **more), longer("compare", seed=1))
    is_refused(tmp_path / "own", own, "hashed by Python 3.9")
    replays(tmp_path / "own")
