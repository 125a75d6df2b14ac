"""A measure of `variants` means what it says, whatever the limit, the hands and the players."""

import math

import pytest

import simulator

QUICK = {"strong": "expert", "seed": 1, "progress": False}


def second(game, *rules, **options):
    return simulator.variants(game, rules, **(QUICK | options)).to_dict()["variants"][1]


@pytest.mark.parametrize("limit", [80, 20_000])
def test_the_limit_on_moves_changes_nothing_but_the_stalemates(limit):
    found = second("palace", "pub", f"pub:max_moves={limit}", players=4, games=600)
    changes = {name: each["difference"] for name, each in found["measures"].items()}
    assert (changes.pop("stalemates") > 0.5) == (limit == 80)
    changes.pop("stalemates_strong")
    assert set(changes.values()) == {0}


def test_random_players_who_never_finish_do_not_hide_the_last_places_saved():
    measures = second("palace", "pub", "pub", players=4, games=1000)["measures"]
    assert measures["not_last_sensible"]["value"] > 0.24


def test_games_that_the_limit_cuts_short_are_not_called_shorter():
    rules = ["standard:max_moves=75", "standard:max_moves=75,burn=none,four_burns=false"]
    sentence = second("palace", *rules, games=4000)["sentence"]
    assert "Stalemates are commoner" in sentence and "Too many games reach max_moves" in sentence
    assert "shorter" not in sentence and "gains less" not in sentence


def test_a_rule_that_sensible_players_never_use_is_found_at_another_table():
    rules = ["standard", "standard:chance_draw=stuck"]
    found = second("palace", *rules, players=4, games=10_000, strong=None)
    assert found["measures"]["pickups_skilled"]["difference_ci"][1] < 0
    assert "Sensible players never use the change" in found["sentence"]
    assert "Among skilled players, there are fewer pick-ups" in found["sentence"]
    assert "pick-ups" not in found["sentence"].partition("no clear change")[2]


def test_comebacks_are_compared_only_from_the_same_half_way():
    rules = [f"family:hands={hands}" for hands in (2, 1, 3, 4)]
    found = simulator.variants("rummy", rules, players=4, games=200, **QUICK).to_dict()["variants"]
    one, three, four = (each["measures"]["comeback"] for each in found[1:])
    assert math.isnan(one["value"]) and math.isnan(one["difference"])
    assert three["value"] > 0 and math.isnan(three["difference"])
    assert not math.isnan(four["difference"])
    assert ["Comebacks do not compare" in each["sentence"] for each in found[1:]] == [1, 1, 0]


def test_a_game_that_ends_before_its_half_way_is_left_out_of_comebacks():
    found = second("rummy", "standard", "standard:target=20", games=400)
    low, high = found["measures"]["comeback"]["value_ci"]
    assert not high - low < 0.5


def test_more_hands_do_not_make_going_out_commoner():
    found = second("rummy", "family:hands=2", "family:hands=6", players=4, games=1000)
    assert found["measures"]["went_out"]["difference"] > 2
    assert (
        "by going out are" not in found["sentence"] and "more hands that" not in found["sentence"]
    )


def test_palace_has_no_comebacks_without_table_cards():
    found = second("palace", "standard", "paskahousu", games=200)
    assert math.isnan(found["measures"]["comeback"]["value"])
