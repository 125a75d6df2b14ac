"""With partners there are four seats but two sides."""

import pytest
from matplotlib.figure import Figure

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


def test_its_tables_and_pictures_keep_the_sides_apart():
    run = simulator.simulate("rummy", [DEEP, "greedy"], **OPTIONS)
    names = [f"{DEEP} & greedy", "greedy & greedy"]
    assert run.sides()["strategy"].tolist() == names
    assert run.sides()["win_rate"].tolist() == run.summary()["win_rate"].tolist()[:2]
    legend = run.plot_scores(Figure().add_subplot()).get_legend()
    assert [text.get_text().replace("\n", " ") for text in legend.get_texts()] == names
    assert len(run.plot(Figure().add_subplot()).get_yticks()) == 2
    assert len(run.plot_tally(Figure().add_subplot()).get_legend().get_texts()) == 3


def test_a_sweep_says_who_the_partner_is():
    found = simulator.sweep("rummy", [DEEP, "greedy", "random"], vary="recall=1", **OPTIONS)
    assert f"{DEEP} & random against greedy & random" in repr(found)


def test_skill_is_not_compared_between_two_sides_and_four():
    found = simulator.variants("rummy", ["standard", "persian"], games=100, strong=DEEP, **QUIET)
    sentence = found.to_dict()["variants"][1]["sentence"]
    assert "do not compare: 2 sides, against 4" in sentence and " gains " not in sentence
