"""A stored run goes on only if it would play the same games."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest

import simulator
from simulator import InputError, palace
from simulator.coach.choices.rollouts import ChoiceWeigher
from simulator.policies.catalog import catalog
from simulator.runs.execution import progress
from simulator.runs.matches.match_player import MatchPlayer
from simulator.storage import spot_checks as vouching
from simulator.storage.folder import python_version
from tests.runs.helpers import PLUGIN, QUIET, manifest_of, printed, rewrite
from tests.storage.carrying_on import RELEASED, build_in, goes_on, is_refused, longer, replays
from tests.storage.make_fixtures import RUNS

pytestmark = pytest.mark.slow


EVALUATIONS = ["evaluate", "evaluate-confirmed"]
PLUGGED = ["simulate-plug-in", "simulate-helped"]
OF_GAMES = [name for name in RUNS if name not in (*EVALUATIONS, *PLUGGED, "learn")]


@pytest.mark.parametrize("name", OF_GAMES)
def test_a_released_run_replays_and_extends(released, name):
    goes_on(released(name), lambda **more: longer(name, **more), longer(name, seed=1))


@pytest.mark.parametrize("name", OF_GAMES)
def test_a_released_run_mends_a_deleted_chunk(released, name):
    folder = released(name)
    before = simulator.load(folder).summary().dropna(axis="columns", how="all")
    max(folder.glob("*/*.parquet")).unlink()
    with pytest.raises(InputError, match="is missing"):
        simulator.load(folder)
    mended = RUNS[name](games=100, seed=1, out=folder, **QUIET)
    assert printed(simulator.load(folder)) == printed(mended)
    pd.testing.assert_frame_equal(mended.summary()[before.columns], before)


@pytest.mark.parametrize("name", EVALUATIONS)
def test_a_released_evaluation_loads_whole_and_says_why_it_cannot_resume(released, name):
    folder = released(name)
    is_refused(
        folder,
        lambda **more: RUNS[name](games=100, seed=1, **QUIET, **more),
        r"Upcard 0\.\S+ dealt its hidden cards in a way that could contradict the play. It still",
    )
    assert printed(simulator.load(folder)) == printed(simulator.load(RELEASED / name))


@pytest.mark.parametrize("name", EVALUATIONS)
def test_an_evaluation_resumes_unless_its_sums_differ(tmp_path, monkeypatch, name):
    def evaluate(**more):
        return RUNS[name](games=100, seed=1, **QUIET, **more)

    folder, play = tmp_path / name, ChoiceWeigher.play
    first = printed(evaluate(out=folder))
    max(folder.glob("*/*.parquet")).unlink()
    assert printed(evaluate(out=folder)) == printed(simulator.load(folder)) == first
    monkeypatch.setattr(
        ChoiceWeigher,
        "play",
        lambda *given: (sums := play(*given)) | {"squares": sums["squares"] + 1},
    )
    is_refused(folder, evaluate, "play has changed .* squares is now")


def test_checking_a_stored_evaluation_draws_no_bar_of_its_own(tmp_path, monkeypatch):
    RUNS["evaluate"](games=100, seed=1, out=tmp_path, **QUIET)
    drawn = []
    monkeypatch.setattr(progress, "_is_notebook", lambda: True)
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    monkeypatch.setattr(progress.Progress, "_draw", lambda bar: drawn.append(bar))
    RUNS["evaluate"](games=100, seed=1, out=tmp_path, **QUIET)
    assert not drawn


def test_an_evaluation_keeps_its_own_columns(tmp_path, small_chunks, monkeypatch):
    first, play = RUNS["evaluate"](games=100, seed=1, out=tmp_path, **QUIET), ChoiceWeigher.play
    max(tmp_path.glob("tables/*")).unlink()
    assert list(tmp_path.glob("tables/0003*"))
    monkeypatch.setattr(
        ChoiceWeigher, "play", lambda *given: (sums := play(*given)) | {"sighs": sums["total"]}
    )
    assert printed(RUNS["evaluate"](games=100, out=tmp_path, **QUIET)) == printed(first)
    assert len({tuple(pq.read_schema(path).names) for path in tmp_path.glob("tables/0003*")}) == 1


def test_an_evaluation_of_other_positions_is_refused(tmp_path):
    def evaluate(seed=3, **more):
        takes = simulator.sample_positions("rummy", "draw", 3, seats="greedy", seed=seed, **QUIET)
        return takes.evaluate("greedy", games=100, baseline=["stock", "pass"], **QUIET, **more)

    evaluate(2, out=tmp_path / "new")
    is_refused(tmp_path / "new", evaluate, "it has positions")
    rewrite(tmp_path / "new", position_layout="another")
    is_refused(tmp_path / "new", evaluate, "it is of other positions")


def test_a_released_run_with_a_plug_in_replays_but_does_not_resume(released, plugin, monkeypatch):
    folder = released("simulate-plug-in")
    monkeypatch.chdir(plugin.parent)
    is_refused(
        folder,
        lambda **more: RUNS["simulate-plug-in"](games=101, **QUIET, **more),
        "no telling whether play policy stingy was edited, since an earlier Upcard.*another folder",
    )
    replays(folder)


def test_a_built_in_that_plays_otherwise_is_refused(released, monkeypatch):
    """It plays only in the last matches of the last part."""
    policies, folder = catalog("palace").policies["play"], released("variants")
    build_in(monkeypatch, "palace", replace(policies["spend"], name="split"))
    is_refused(folder, lambda **more: longer("variants", **more), r"changed .* of match [45] no")
    with pytest.raises(InputError, match=r"game \d+ of match 4 no longer ends as it did"):
        [simulator.replay(folder, match=4, number=3 * 10**12 + each) for each in range(20)]


@pytest.mark.parametrize("late", [0, 4000])
def test_an_engine_that_plays_otherwise_is_refused(tmp_path, small_chunks, monkeypatch, late):
    def simulate(**more):
        return simulator.simulate("palace", games=5000, seed=1, **QUIET, **more)

    def play_longer(player, games):
        batch = play(player, games)
        batch.games["moves"] += np.array(games) >= late
        return batch

    simulate(out=tmp_path)
    play = MatchPlayer.play
    monkeypatch.setattr(MatchPlayer, "play", play_longer)
    is_refused(tmp_path, simulate, r"game \d+ of match 0 no longer ends as it did, with moves")


def test_a_tally_that_is_counted_otherwise_is_refused(released, monkeypatch):
    def miscount(player, games):
        batch = play(player, games)
        return batch._replace(tallies={name: each[::-1] for name, each in batch.tallies.items()})

    play = MatchPlayer.play
    monkeypatch.setattr(MatchPlayer, "play", miscount)
    is_refused(released("simulate"), lambda **more: longer("simulate", **more), "another tally of")


def test_slow_players_play_one_deal_of_each_part_again(released, monkeypatch):
    played, play = [], MatchPlayer.play
    monkeypatch.setattr(vouching, "SECONDS", 0)
    monkeypatch.setattr(MatchPlayer, "play", lambda *given: played.append(given[1]) or play(*given))
    RUNS["sweep"](games=100, out=released("sweep"), **QUIET)
    assert played == [range(2)] * 3 + [range(2 * 10**12, 2 * 10**12 + 2)]


def test_an_edit_is_refused_though_it_changes_no_game(tmp_path, plugin):
    def own(**more):
        return simulator.simulate("palace", "lowest:play=stingy", games=9, plugins=plugin, **more)

    first = own(out=tmp_path / "run")
    plugin.write_text(PLUGIN.replace("rank >= LIMIT", "rank + 1 > LIMIT"))
    assert printed(own(seed=first.seed)) == printed(first)
    is_refused(tmp_path / "run", own, "the code of play policy stingy has changed")


def test_a_policy_that_cannot_be_hashed_whole_replays_but_does_not_resume(
    tmp_path, plugin, monkeypatch
):
    def own(**more):
        return simulator.simulate("palace", "lowest:play=stingy", games=9, plugins=plugin, **more)

    own(out=tmp_path / "run")
    policies = manifest_of(tmp_path / "run")["policies"]
    rewrite(tmp_path / "run", policies=[each | {"doubt": "it uses a socket"} for each in policies])
    is_refused(tmp_path / "run", own, "whether play policy stingy was edited, since it uses a")
    replays(tmp_path / "run")


def test_a_users_searcher_resumes_unless_its_definition_has_changed(tmp_path):
    def simulate(rollouts=4, games=3, **more):
        palace.searcher("play", "ponder", rollout="lowest", rollouts=rollouts)
        return simulator.simulate("palace", "lowest:play=ponder", games=games, **QUIET, **more)

    simulate(games=2, seed=1, out=tmp_path)
    assert printed(simulate(out=tmp_path)) == printed(simulate(seed=1))
    is_refused(tmp_path, lambda **more: simulate(5, **more), "ponder has (changed|play.rollouts)")


def test_a_users_policy_and_a_built_in_of_its_name_are_told_apart(tmp_path, plugin, monkeypatch):
    def simulate(**more):
        return simulator.simulate("palace", "lowest:play=stingy", games=9, **more)

    simulate(out=tmp_path / "own", plugins=plugin)
    policies = catalog("palace").policies["play"]
    own = policies["stingy"]
    build_in(monkeypatch, "palace", replace(own))
    is_refused(tmp_path / "own", simulate, "it needs your own play policy stingy; give --plugin")
    simulate(out=tmp_path / "built-in")
    assert {each["hash"] for each in manifest_of(tmp_path / "built-in")["policies"]} == {""}
    policies["stingy"] = own
    is_refused(tmp_path / "built-in", simulate, "it needs the built-in play policy stingy")


def test_a_users_policies_keep_the_hashes_that_the_second_release_gave_them(
    released, monkeypatch, tmp_path
):
    monkeypatch.chdir(tmp_path)  # The run writes its plug-in there.
    folder = released("simulate-helped")
    if manifest_of(folder)["python_version"] != python_version():
        pytest.skip("a policy's hash is of bytecode")
    goes_on(folder, partial(longer, folder.name), longer(folder.name, seed=1))
