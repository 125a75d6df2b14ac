"""With partners there are four seats but two sides."""

import pytest

import simulator
from tests.analysis.helpers import QUIET, by_entry, played, wins

DEEP = "greedy:draw=deep"
OPTIONS = {"rules": "standard:partners=true", "games": 400, **QUIET}


@pytest.fixture(scope="module")
def side():
    rows = played("rummy", [DEEP, "greedy"] * 2, range(100), OPTIONS["rules"])
    return by_entry(rows)[:, 0]


def test_compare_puts_a_candidate_on_a_whole_side(side):
    found = simulator.compare("rummy", DEEP, "greedy", **OPTIONS).to_dict()
    assert (found["a"], found["b"]) == pytest.approx((wins(side).mean(), 0.5))
    found = simulator.compare("rummy", DEEP, "greedy", metric="mean_score", **OPTIONS).to_dict()
    assert (found["a"], found["b_played"]) == (pytest.approx(side["score"].mean()), True)


def test_a_tournament_is_between_sides(side):
    table = simulator.tournament("rummy", [DEEP, "greedy"], **OPTIONS).summary()
    row = table.set_index("strategy").loc[DEEP]
    expected = [wins(side).mean(), wins(side).mean(), side["score"].mean()]
    assert row[["win_rate", "ahead_rate", "mean_score"]].tolist() == pytest.approx(expected)


def test_variants_seats_four_if_any_rule_set_needs_it():
    levels = {"random": "greedy", "sensible": "greedy", "strong": DEEP}
    rules = ["standard", OPTIONS["rules"]]
    found = simulator.variants("rummy", rules, games=40, **levels, **QUIET).to_dict()
    assert found["players"] == 4
    assert [each["measures"]["skill_sensible"]["value"] for each in found["variants"]] == [0, 0]


def test_a_simulation_names_the_sides():
    run = simulator.simulate("rummy", [DEEP, "greedy", "random", "greedy"], **OPTIONS)
    assert f"{DEEP} & random wins" in repr(run)
    assert sorted(set(run.places()["place"])) == [1, 2]
