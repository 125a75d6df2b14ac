"""`design` finds the smallest change that meets the goals, and is honest about it."""

import pytest

import simulator
from simulator import InputError
from simulator.core.contract.game import find_game
from simulator.core.rules.rule_sets import resolve_rules
from tests.runs.helpers import QUIET, printed

CHEAP = {"seats": ["random", "lowest:swap=high"], "players": 3, "games": 600, "seed": 1, **QUIET}
SPACE = {"stock": [4, 12, 18], "skip": [8], "hand_size": [2, 4], "voluntary_pickup": [True]}


def designed(**more):
    return simulator.design("palace", **CHEAP | {"change": SPACE} | more)


def test_one_mild_key_is_preferred_where_it_is_enough():
    best = designed(want="moves<=0.9x", change={"stock": [4, 12], "skip": [8]}).designs[0]
    assert (best.meets, best.changes) == (True, {"stock": 12})


def test_the_json_has_the_contract_and_its_rules_can_be_played():
    data = designed(want=["moves<=0.7x", "win_rate[0]=max"]).to_dict()
    best = data["designs"][0]
    assert best["meets"]
    assert best["measures"]["moves"]["value"] <= 0.7 * data["today"]["moves"]["value"]
    assert all(len(each["value_ci"]) == 2 for each in best["measures"].values() if each["value"])
    assert 1 <= len(best["changes"]) <= 3
    assert simulator.simulate("palace", rules=best["rules"], players=3, games=2, **QUIET)


def test_rules_that_already_meet_the_goals_need_no_change():
    found = designed(want="moves<=500")
    assert found.designs[0].changes == {}
    assert "need no change" in str(found)


def test_if_nothing_meets_the_goals_it_says_so_and_shows_the_nearest():
    found = designed(want="moves<=3", most=1)
    assert not any(each.meets for each in found.designs)
    assert "The nearest is stock=4." in " ".join(str(found).split())


def test_with_no_goal_it_ranks_the_single_changes():
    data = designed().to_dict()
    assert {len(each["changes"]) for each in data["designs"]} == {1}
    assert data["rankings"]["minutes"][0] == "standard:stock=4"


def test_rules_that_stall_are_shunned():
    asked = {"want": "moves=max", "change": {"no_finish_on": ["2+3+4+5+6+7+8+9+10+J+Q+K"]}}
    found = designed(rules="standard:max_moves=300", **asked)
    assert found.designs[0].changes == {}


def test_what_cannot_be_dealt_is_passed_over_without_a_word(capsys):
    found = designed(want="moves=max", change={"hand_size": [4, 12]})
    assert [each.changes for each in found.designs if "12" in each.rules] == []
    assert capsys.readouterr().err.replace("Compiling", "").count("hand_size") == 0


def test_an_answer_is_written_as_a_rule_file_that_replaces_nothing(tmp_path):
    found, schema = (
        designed(want="moves=min", write=tmp_path / "ours.toml"),
        find_game("palace").schema,
    )
    assert dict(resolve_rules(schema, tmp_path / "ours.toml")) == dict(
        resolve_rules(schema, found.designs[0].rules)
    )
    with pytest.raises(InputError, match="is there already"):
        designed(want="moves=max", write=tmp_path / "ours.toml")


@pytest.mark.slow
def test_it_is_stored_resumed_and_the_same_on_any_threads(tmp_path):
    stored = designed(want="moves<=0.7x", out=tmp_path / "run")
    assert printed(simulator.load(tmp_path / "run")) == printed(stored)
    assert printed(designed(want="moves<=0.7x", threads=2)) == printed(stored)
    for path in sorted((tmp_path / "run").rglob("*.parquet"))[::3]:
        path.unlink()
    assert printed(simulator.design("palace", out=tmp_path / "run", **QUIET)) == printed(stored)


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("--want 'movs<=0.5x'", "moves"),
        ("--want 'moves=0.5x'", "did you mean 'moves<=0.5x'"),
        ("--want 'moves<=50%'", "did you mean 'moves<=0.5x'"),
        ("--want 'win_rate[0]>=1.1x'", "--seat"),
        ("--want 'moves<=1x' --want 'moves>=2x'", "keep one"),
        ("--change stok", "stock"),
        ("--change max_moves", "cannot vary"),
        ("--want 'moves=min' --most 8", "the limit is 5,000,000"),
    ],
)
def test_bad_input_gets_the_nearest_valid_spelling(upcard, words, said):
    assert said in upcard(f"design palace {words}").refusal
