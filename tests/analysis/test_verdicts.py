"""What a result says agrees with the intervals beside it, however few the games."""

import json
import re
from itertools import pairwise
from unittest.mock import patch

import pytest

import simulator
from simulator.analysis.shared.result import as_json
from tests.analysis.calibration import Brisk
from tests.analysis.helpers import HIGH, PAIRS, QUESTIONS, QUIET

SIZES = [1, 3, 6, 10, 20, 60]
RULES = ["standard", "standard:max_moves=75"]


def study_of(command, *arguments, **options):
    with patch(f"{command.__module__}.execute", lambda study, *_, **__: study):
        return command(*arguments, **options)


def small_runs(command, *arguments, **options):
    """Each run's JSON and text."""
    runner = Brisk(100)
    for games in SIZES:
        study = study_of(command, "palace", *arguments, games=games, **options)
        for runner.seed in range(4):
            result = study.run(runner)
            yield json.loads(as_json(result.to_dict())), " ".join(repr(result).split())


def side_of(reference, interval):
    low, high = interval
    return 0 if low is None else (low > reference) - (high < reference)


def margins_cover(text, estimates):
    reach = (max(value - low, high - value) for value, (low, high) in estimates)
    margin = re.search(r"within ± ([\d.]+)", text)
    return not margin or float(margin[1]) >= 100 * max(reach) - 1e-9


@pytest.mark.parametrize("rules", RULES)
def test_simulate(rules):
    for found, text in small_runs(simulator.simulate, [HIGH, "random"], players=3, rules=rules):
        even = sum(each["win_rate"] for each in found["players"]) / 3
        side = side_of(even, found["players"][0]["win_rate_ci"])
        assert ["not clearly different from", "more than", "less than"][side] + " an even" in text
        places = (zip(each["places"], each["places_ci"], strict=True) for each in found["players"])
        assert margins_cover(text, (place for row in places for place in row))


@pytest.mark.parametrize("early", [False, True])
def test_compare(early):
    for found, text in small_runs(simulator.compare, HIGH, "random", until_decided=early):
        side = side_of(0, found["difference_ci"])
        assert found["verdict"] == ["undecided", "a", "b"][side]
        assert ("is better than" in text) == bool(side)
        assert not re.search(r"interval 0(\.0*)? to", text)


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("entrants", [[HIGH, "random"], [HIGH, "lowest", "random"]])
def test_tournament(entrants, rules):
    for found, text in small_runs(simulator.tournament, entrants, rules=rules):
        rows = found["entrants"]
        for upper, lower in pairwise(rows):
            if [upper["strategy"], lower["strategy"]] not in found["not_separated"]:
                assert upper["rating_ci"][0] > lower["rating_ci"][1]
                assert len(rows) > 2 or found["pairings"][0]["ahead_rate_ci"][0] > 0.5
        if "is the best" in text:
            assert all(rows[0]["rating_ci"][0] > each["rating_ci"][1] for each in rows[1:])
        assert ("Every entrant is clearly ahead" in text) == (not found["not_separated"])
        assert margins_cover(
            text, ((r["ahead_rate"], r["ahead_rate_ci"]) for r in found["pairings"])
        )


@pytest.mark.parametrize("vary", ["play=random,lowest,split", "hand_size=2,3,5"])
def test_sweep(vary):
    for found, text in small_runs(simulator.sweep, [HIGH, "random"], vary=vary):
        first, *others = found["points"]
        clear = [each["values"] for each in others if side_of(0, each["difference_ci"])]
        assert not (clear and "no difference" in text)
        if best := found["best"]:
            assert ("better than every other" in text) == (not best["not_separated"])
            if best["values"] != first["values"]:
                assert (best["values"] in clear) == (first["values"] not in best["not_separated"])


def test_variants():
    for found, text in small_runs(simulator.variants, ["standard", "pub"], strong=PAIRS):
        measures = found["variants"][1]["measures"]
        side = side_of(0, measures["moves"]["difference_ci"])
        assert ("Games are longer" in text, "Games are shorter" in text) == (side > 0, side < 0)
        if "show no difference" in text:
            assert all(
                low <= 0 <= high for low, high in (m["difference_ci"] for m in measures.values())
            )


def test_a_clean_sweep_of_ten_games_separates_nobody_and_gives_bounds():
    found = simulator.tournament("palace", ["expert", "random"], games=10, **QUIET | {"seed": 2})
    assert found.summary()["win_rate"].tolist() == [1, 0]
    assert found.not_separated == [("expert", "random")]
    assert "at least -15" in repr(found) and "at most +15" in repr(found)


def test_the_head_to_head_margin_reaches_the_far_end_of_a_lopsided_interval():
    found = simulator.tournament("palace", [HIGH, "random"], games=20, **QUIET | {"seed": 1})
    assert "(each within ± 25)" in repr(found)
    assert found.not_separated == [] and found.summary()["rating_low"][0] > 0


class Stopped(Brisk):
    """Ctrl-C came before the first game."""

    def __init__(self, chunk_deals):
        super().__init__(chunk_deals)
        self.interrupted = True

    def run(self, matches, deals, reduce):
        return iter(())


@pytest.mark.parametrize("command", [*QUESTIONS, "tune"])
def test_no_games_give_no_conclusion(command, tmp_path):
    arguments, options = QUESTIONS.get(command, (("palace", "lowest:play=spend"), {}))
    result = study_of(getattr(simulator, command), *arguments, **options).run(Stopped(1))
    text = " ".join(repr(result).split())
    assert ("Not confirmed" if command == "tune" else "there is no conclusion") in text
    assert not re.search(
        r"\bnan\b|no difference|leads|best|No cycle|clearly ahead|Too close|told apart", text
    )
    assert json.loads(as_json(result.to_dict()))["partial"] and len(result.summary())
    result.report(tmp_path / "page.html")
