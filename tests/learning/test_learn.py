"""`learn`, as a user meets it."""

import importlib.util
import json
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import simulator
from simulator.core.contract.steps import action_chooser
from simulator.core.rules.rule_sets import resolve_rules
from simulator.learning import training
from simulator.learning.curriculum import varied_table
from simulator.network.layers import TRUNK
from simulator.network.weights import Weights, pack
from simulator.runs.matches.match_player import MatchPlayer
from tests.games.cases import GAMES, each_game, match_of
from tests.learning.agreement import master_weights
from tests.policies.imagining import short_rules

pytestmark = pytest.mark.slow


PALACE, RUMMY = GAMES
SHORT = "learn palace --games 200 --seed 1 --format json"


def weights_in(folder):
    return Path(folder, "weights.safetensors").read_bytes()


def test_it_learns_from_nothing_and_gives_a_player(upcard):
    """Chance alone wins under 10% against `lowest`."""
    command = "learn palace --start none --against lowest --games 12k --seed 1 --out mine"
    outcome = upcard(f"{command} --learning-rate 0.005 --format json --report page.html")
    found = outcome.json
    (trial,) = found["trials"]
    assert trial["against"] == "lowest" and trial["win_rate_ci"][0] > 0.4
    assert found["curve"][0]["win_rate_ci"][1] < found["curve"][-1]["win_rate_ci"][0]
    assert (found["spec"], found["games"]) == ("master:weights=mine", 12_000)
    assert "% trained" in outcome.err
    assert "The win rate in training" in Path("page.html").read_text()
    assert upcard(f"simulate palace --seat {found['spec']} --games 10").status == 0
    assert upcard("report mine --format json").json == found


def test_a_learner_has_no_edge_in_training_that_it_loses_in_play(upcard):
    """One that held still in stand-offs, while `master` varied, would have one."""
    command = "learn palace --against master --games 30k --learning-rate 0.00001 --seed 1 --out my"
    rates = [each["win_rate"] for each in upcard(f"{command} --format json").json["curve"]]
    assert sum(rates) / len(rates) < 0.5 + 3 * 0.5 / 30_000**0.5


def test_threads_change_nothing(upcard):
    one, two = (upcard(f"{SHORT} --varied 0.5 --threads {n} --out run{n}").json for n in (1, 2))
    assert weights_in("run1") == weights_in("run2") and one["trials"] == two["trials"]
    assert [trial["against"] for trial in one["trials"]] == ["expert", "lowest:swap=high", "master"]


def test_weights_say_how_they_were_trained(upcard):
    upcard(f"{SHORT} --out first")
    upcard(f"{SHORT} --start first --against master:weights=first --rules pub --out second")
    *earlier, first, second = Weights.from_bytes(PALACE, weights_in("second")).provenance
    assert earlier == list(master_weights(PALACE).provenance)
    assert (first["rules"], first["games"], first["self_play"]) == ("standard", 200, True)
    assert (second["rules"], second["against"], second["seed"]) == ("pub", ["master"], 1)


def test_it_carries_on_from_its_last_save(upcard, monkeypatch):
    class Killed(BaseException):
        pass

    play, batches = training.Training._play, []

    def play_or_die(self, weights):
        batches.append(self.log.batches)
        if len(batches) == 6:
            raise Killed
        return play(self, weights)

    monkeypatch.setattr(training.Training, "_play", play_or_die)
    monkeypatch.setattr(training, "_MOST_PATIENCE", 0)
    with pytest.raises(Killed):
        upcard(f"{SHORT} --out mine")
    cut = simulator.load("mine")
    assert cut.partial and cut.to_dict()["games"] == 100 and "not measured" in repr(cut)
    assert upcard(f"simulate palace --seat {cut.spec} --games 10").status == 0

    found = upcard("learn palace --out mine --format json").json
    assert (found["games"], found["seed"], found["partial"]) == (200, 1, False)
    assert batches == [0, 1, 2, 3, 4, 5, 5, 6, 7, 8, 9]
    assert upcard(f"{SHORT} --out mine").json == found and len(batches) == 11
    assert upcard("learn palace --games 300 --out mine --format json").json["games"] == 300
    assert "different run" in upcard(f"{SHORT} --rules pub --out mine").refusal
    assert "different run" in upcard("simulate palace --out mine").refusal


def test_it_stops_when_its_time_is_up(upcard):
    found = upcard("learn palace --minutes 0.002 --against lowest --out mine --format json").json
    assert found["games"] > 0 and not found["partial"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("", "--out DIR"),
        ("--out a,b", "comma"),
        ("--out x --games 5 --minutes 5", "not both"),
        ("--out x --minutes soon", "minutes must be a number"),
        ("--out x --start nowhere", "start: weights 'nowhere'"),
        ("--out x --against nobody", "unknown Palace strategy"),
        ("--out x --players 30", "30"),
        ("--out x --varied 2", "from 0 to 1"),
    ],
)
def test_bad_input_gets_one_line_and_makes_no_folder(options, words, upcard):
    assert words in upcard(f"learn palace {options}").refusal
    assert not list(Path().iterdir())


def test_a_missing_extra_gets_one_line(upcard, monkeypatch):
    find = importlib.util.find_spec
    monkeypatch.setattr(
        importlib.util, "find_spec", lambda name: None if name == "jax" else find(name)
    )
    assert "pip install '.[learn]'" in upcard("learn palace --out mine").refusal


@each_game
def test_varied_tables_reach_every_size_and_most_keys(game):
    chance = random.Random(1)
    tables = [varied_table(game, chance) for _ in range(3000)]  # 1 in 500 seats eight
    changed = {key for rules, _ in tables for key in rules.changes_from(game.schema.preset())}
    assert {players for _, players in tables} >= set(range(2, 9))
    assert len(changed) > 0.8 * len(game.schema.keys)


def earnings_after(game, rules, players):
    player = MatchPlayer(match_of(game, rules, [game.baselines.sensible], players), 1, jit=False)
    steps, kit, table = game.steps, game.facets.network, player.table
    steps.start(table, 0)
    while not kit.is_settled(table):
        steps.apply(table, action_chooser(steps)(table))
    return [kit.values(table, seat)[0] for seat in range(players)]


def test_palace_pays_by_place_and_charges_all_for_stalling():
    assert sorted(earnings_after(PALACE, PALACE.schema.preset(), 3)) == [0, 0.5, 1]
    assert earnings_after(PALACE, resolve_rules(PALACE.schema, "standard:max_moves=9"), 2) == [0, 0]
    endless = resolve_rules(PALACE.schema, "standard:no_finish_on=2-A,max_moves=300")
    first, second = earnings_after(PALACE, endless, 2)
    assert first == second < 0


def test_rummy_pays_partners_alike_and_charges_all_for_stalling():
    first, second, third, _ = earnings_after(RUMMY, short_rules(RUMMY, "persian"), 4)
    assert first == third == pytest.approx(-second) and abs(first) > 0.4
    assert sum(earnings_after(RUMMY, resolve_rules(RUMMY.schema, "standard:max_turns=3"), 2)) < 0


def test_learning_again_mends_damaged_weights(tmp_path, capsys):
    options = {"games": 60, "against": "lowest", "seed": 1, "out": tmp_path, "progress": False}
    simulator.learn("palace", **options)
    file = tmp_path / "weights.safetensors"
    whole = file.read_bytes()
    file.write_bytes(whole[:1000])
    assert not simulator.learn("palace", **options).partial
    assert file.read_bytes() == whole and "damaged" in capsys.readouterr().err


def test_learning_leaves_the_callers_environment_alone(tmp_path):
    code = (
        "import os, sys, simulator; before = dict(os.environ);"
        "simulator.learn('palace', games=20, against='lowest', out=sys.argv[1], seed=1);"
        "assert dict(os.environ) == before, os.environ.items() - before.items()"
    )
    before_jax = {
        key: value
        for key, value in os.environ.items()
        if not key.startswith(("TF_", "TPU_", "JAX_", "PJRT_"))
    }
    subprocess.run([sys.executable, "-c", code, tmp_path], check=True, env=before_jax)


@each_game
def test_every_custom_can_be_played(game):
    for custom in game.facets.customs:
        assert sum(custom.values()) < 1
        for alternative in custom:
            assert game.table_sizes(resolve_rules(game.schema, f"standard:{alternative}"))


def test_a_folder_of_the_second_release_opens_and_is_trained_further(upcard):
    """Its checkpoint is made here, with as many units as that release's network had."""
    shutil.copytree(Path(__file__).with_name("learned-0.2"), "old")
    stored = Path(__file__).parents[1] / "network/version-1/palace.safetensors"
    shutil.copy(stored, "old/weights.safetensors")
    floats = Weights.from_bytes(PALACE, stored.read_bytes()).floats()
    narrow = {name: each[:128] if len(each) == TRUNK else each for name, each in floats.items()}
    narrow["position"] = floats["position"][:, :128].copy()
    narrow |= {"critic_value": narrow.pop("values")[0], "view_value": narrow["trunk_bias"]}
    narrow |= {
        f"{m}/{name}": each * 0 + 1e-4 for m in ("mu", "nu") for name, each in narrow.items()
    }
    log = json.loads(Path("old/manifest.json").read_text())["kept"]["log"]
    about = {"format_version": 1, "log": log, "history": []}
    Path("old/checkpoint.safetensors").write_bytes(pack(PALACE, narrow, about))
    assert upcard("report old --format json").json["games"] == 200
    found = upcard("learn palace --games 400 --out old --format json").json
    assert found["games"] == 400 and found["trials"][1]["win_rate_ci"][0] > 0.55
