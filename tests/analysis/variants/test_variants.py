import shutil
from pathlib import Path

import numpy as np
import pytest

import simulator
from simulator.analysis.shared.paired import fresh_deals
from tests.analysis.helpers import HIGH, PAIRS, QUIET, by_entry, played, wins

FIRST, SHORT = "standard:max_moves=110", "pub:max_moves=110"
LEVELS = {"random": "random", "sensible": "lowest", "strong": HIGH}


def variants(rules, **options):
    return simulator.variants("palace", rules, **{"games": 3000} | LEVELS | QUIET | options)


def test_each_measure_is_what_the_docs_define():
    table = variants([FIRST, SHORT], players=3).summary().set_index(["rules", "measure"])
    for rules in (FIRST, SHORT):
        games, seats = played("palace", ["lowest"] * 3, range(3000), rules, rotate=False)[1:3]
        finished = games[games["finished"]]
        expected = {name: finished[name].mean() for name in ("moves", "decisions")}
        expected["comeback"] = games["comeback"].mean()
        in_tail = (len(finished) / 20 - np.arange(len(finished))).clip(0, 1)
        expected["tail"] = np.average(np.sort(finished["moves"])[::-1], weights=in_tail)
        expected["stalemates"] = 1 - games["finished"].mean()
        expected["seat_advantage"] = wins(seats)[:, 0].mean() - wins(seats).mean()
        for name, lineup in (("sensible", ["lowest", "random"]), ("strong", [HIGH, "lowest"])):
            rows = by_entry(played("palace", [*lineup, lineup[1]], fresh_deals(1000), rules))
            expected[f"skill_{name}"] = ((rows["place"] == 1) / rows["tied"])[:, 0].mean() - 1 / 3
            last = (rows["place"] + rows["tied"] == 4) / rows["tied"]
            expected[f"not_last_{name}"] = 1 / 3 - last[:, 0].mean()
        strong = played("palace", [HIGH] * 3, fresh_deals(3000, 3), rules, rotate=False)[1]
        expected["length_strong"] = strong["moves"][strong["finished"]].mean()
        assert table.loc[rules, "value"][list(expected)].to_dict() == pytest.approx(expected)
    change = table.loc[SHORT, "value"] - table.loc[FIRST, "value"]
    assert table.loc[SHORT, "difference"].to_dict() == pytest.approx(change.to_dict())
    assert table.loc[(SHORT, "stalemates"), "value_low"] > 0


def test_the_sentences_say_what_moved_and_which_way():
    result = variants({"ours": "standard", "quick": {"stock": 10}, "again": "standard"})
    _, quick, again = (each["sentence"] for each in result.to_dict()["variants"])
    assert quick.startswith("quick (stock=10), against ours:\nGames are shorter: ")
    assert "There are fewer pick-ups" in quick
    assert "seat advantage" in quick.rpartition("no clear change in")[2]
    assert again == "again (the same rules), against ours:\nThese games show no difference."
    assert "quick: Games are shorter" in repr(result).split("Side by side")[0]


def test_each_rule_set_may_have_a_strong_player_of_its_own():
    found = variants(["standard", "standard"], strong=["lowest", PAIRS]).to_dict()["variants"]
    assert [(each["name"], each["strong"]) for each in found] == [
        ("standard", "lowest"),
        ("standard (2)", PAIRS),
    ]
    none, some = (each["measures"]["skill_strong"] for each in found)
    assert none["value"] == 0 < some["difference_ci"][0]


def test_seats_and_lengths_are_those_of_a_simulation():
    result = variants(["standard", "pub"], games=500)
    alone = simulator.simulate("palace", "lowest", rules="pub", games=500, **QUIET)
    for frame, column in (("seats", "win_rate"), ("lengths", "games")):
        own = getattr(result, frame)().query("rules == 'pub'")
        assert own[column].tolist() == getattr(alone, frame)()[column].tolist()


def test_master_is_the_strong_player_and_plays_a_tenth_of_the_games(tmp_path):
    options = {"games": 200, "players": 4, "out": tmp_path / "run"} | QUIET
    result = simulator.variants("palace", ["standard", "pub"], **options)
    found = result.to_dict()
    assert {each["strong"] for each in found["variants"]} == {"master"}
    tables = {
        "sensible": 200,
        "skill_sensible": 200,
        "skill_strong": 20,
        "strong": 20,
        "levels": 20,
    }
    assert found["games_by_table"] == tables
    rows = by_entry(played("palace", ["master", *[HIGH] * 3], fresh_deals(5, 2), "pub"))
    saved = found["variants"][1]["measures"]["not_last_strong"]["value"]
    assert saved == pytest.approx(rows["lost"].mean() - rows["lost"][:, 0].mean())
    assert "points" not in repr(result)
    assert repr(simulator.load(tmp_path / "run")) == repr(result)


def test_rummys_sensible_player_discards_with_care():
    found = simulator.variants("rummy", ["standard"] * 2, strong="greedy", games=2, **QUIET)
    first = found.to_dict()["variants"][0]
    assert first["sensible"] == "greedy:discard=safe"
    assert "not_last_strong" not in first["measures"]  # Of two players, the loser is last.


def test_a_run_of_the_first_release_resumes_with_its_own_players_and_three_tables(tmp_path):
    stored = Path(__file__).parents[2] / "storage" / "format-1" / "variants"
    folder = shutil.copytree(stored, tmp_path / "old")
    options = QUIET | {"games": 150, "out": folder, "seed": None}
    found = simulator.variants("palace", ["standard", "pub"], **options).to_dict()
    assert found["games_by_table"] == {"sensible": 150, "skill_sensible": 150, "skill_strong": 150}
    assert found["variants"][0]["strong"] == "lowest:play=split,swap=high"
    assert not {"length_strong", "not_last_strong"} & found["variants"][0]["measures"].keys()


def test_the_answer_speaks_of_skill_where_it_cannot_tell_and_counts_hands_as_hands():
    found = simulator.variants("rummy", ["standard", "standard:first_meld=30"], games=2000, **QUIET)
    text = " ".join(repr(found).split())
    assert "Any change in skill is within luck (" in text
    assert "Hands that end with no stock (hands in 100)" in text
