"""Weights are stored data: they are known by their contents, and keep opening."""

import json
import pickle
import shutil
from copy import deepcopy
from pathlib import Path

import numpy as np
import pytest

import simulator
from simulator.core.contract.game import find_game
from simulator.network import weights as module
from simulator.network.player import weights_of
from simulator.network.scoring import network_in
from simulator.network.weights import Weights, layout
from simulator.policies import policy as named_files
from simulator.policies.strategy_specs import parse_strategy
from simulator.runs.execution.job_pickling import pack, play_pickled
from simulator.runs.tasks.jobs import Games, Job
from tests.games.cases import GAMES, match_of

PALACE = find_game("palace")


def shipped(game=PALACE):
    return weights_of(parse_strategy(game, "master")).content


def saved(folder, content):
    Path(folder).mkdir(exist_ok=True)
    Path(folder, "weights.safetensors").write_bytes(content)


def contrary():
    """Weights that like best what `master` likes least."""
    tensors = Weights.from_bytes(PALACE, shipped()).tensors
    turned = {name: -tensors[name] for name in ("gate", "gate_bias")}
    return Weights(PALACE, tensors | turned).to_bytes()


def test_the_shipped_weights_are_small_and_say_how_they_were_trained():
    assert sum(len(shipped(game)) for game in GAMES) < 5_000_000
    for game in GAMES:
        assert all(run["games"] for run in Weights.from_bytes(game, shipped(game)).provenance)


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)
def test_weights_of_the_first_version_still_play_well(game):
    """These files are never rewritten: they stand for those that users have stored."""
    stored = Path(__file__).with_name("version-1") / f"{game.name}.safetensors"
    seats = [f"master:weights={stored}", game.baselines.ordinary]
    run = simulator.simulate(game.name, seats, games=300, seed=1, threads=1).to_dict()
    assert run["players"][0]["win_rate_ci"][0] > 0.55


def test_weights_keep_their_meaning_when_inputs_are_added_moved_or_dropped(monkeypatch):
    old, later = Weights.from_bytes(PALACE, shipped()), deepcopy(layout(PALACE))
    later["action"].names[:] = ["bluffs", *reversed(later["action"].names[1:])]
    monkeypatch.setattr(module, "layout", lambda *_: later)
    rows = Weights.from_bytes(PALACE, shipped()).tensors["action"]
    assert not rows[0].any()
    assert np.array_equal(rows[1:], old.tensors["action"][:0:-1])


def flipped(content, place):
    return content[:place] + bytes([content[place] ^ 1]) + content[place + 1 :]


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda content: b"", "damaged"),
        (lambda content: content[: len(content) // 2], "damaged"),
        (lambda content: flipped(content, len(content) - 9), "damaged"),
        (lambda content: flipped(content, content.index(b"pile size")), "damaged"),
        (lambda content: pickle.dumps([1]), "not Upcard's"),
        (
            lambda content: content.replace(b'format_version\\": 2', b'format_version\\": 3'),
            "newer",
        ),
        (lambda content: shipped(find_game("rummy")), "for 'rummy', not palace"),
    ],
)
def test_unusable_weights_get_one_line(spoil, words, upcard):
    saved("mine", spoil(shipped()))
    refusal = upcard("simulate palace --seat master:weights=mine --games 9").refusal
    assert "weights 'mine'" in refusal and words in refusal


def test_a_folder_without_weights_gets_one_line(upcard):
    assert "no weights.safetensors" in upcard("simulate palace --seat master:weights=.").refusal
    assert "unknown key 'weights'" in upcard("simulate palace --seat expert:weights=.").refusal


def test_weights_travel_to_a_worker_that_shares_no_disk(tmp_path):
    saved(tmp_path / "mine", contrary())
    rules, seats = PALACE.schema.preset(), [f"master:weights={tmp_path}/mine", "lowest"]
    parcel = pack(Job(Games((match_of(PALACE, rules, seats, 2),)), 1, list))
    shutil.rmtree(tmp_path / "mine")
    network_in.cache_clear()
    (batch,) = play_pickled(*parcel, range(40)).value
    assert batch.seats["won"][batch.seats["entry"] == 0].sum() < 5


def test_weights_may_be_given_for_one_decision(upcard):
    saved("mine", contrary())
    choices = parse_strategy(PALACE, "expert:play=master,swap=master,play.weights=mine").choices
    assert choices["play"].files["weights"].content == contrary()
    assert choices["swap"].files["weights"].content == shipped()


def test_a_stored_run_keeps_the_hash_of_its_weights(upcard, monkeypatch):
    run = "simulate palace --seat master:weights=mine --seat lowest --threads 1 --out run"
    saved("mine", contrary())
    first = upcard(f"{run} --games 50 --format json").json
    digest = named_files.NamedFile.of(contrary()).digest
    assert digest in json.dumps(json.loads(Path("run/manifest.json").read_text())["strategies"])
    assert upcard(f"{run} --games 60").status == 0

    saved("mine", shipped())
    monkeypatch.setattr(named_files, "_in_use", {})
    assert digest[:12] in upcard(f"{run} --games 70").refusal
    assert "has changed or gone" in upcard("simulate palace --out run --games 70").refusal
    assert simulator.load("run").to_dict()["seed"] == first["seed"]
