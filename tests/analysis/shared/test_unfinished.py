"""Unfinished games are counted, and earn nobody a verdict."""

from pathlib import Path

import numpy as np
import pytest

import simulator
from simulator.analysis.shared.metrics import Judging, find_metric
from simulator.analysis.shared.result import as_csv
from tests.analysis.helpers import HIGH, QUESTIONS, QUIET, ask
from tests.runs.helpers import match_of

LEAP = "lowest:play=leap"
OPTIONS = QUIET | {"plugins": Path(__file__).with_name("staller.py"), "games": 400}
METRICS = ["win_rate", "loss_rate", "mean_place"]


def sweep(vary="play=lowest,expert,leap", **options):
    options = OPTIONS | {"metric": "loss_rate"} | options
    return simulator.sweep("palace", ["lowest"] * 2, vary=vary, **options)


def tune(**options):
    effort = {"games": 100, "generations": 3, "population": 6, "metric": "loss_rate"}
    spec = "lowest:play=dawdle,play.share=0.7"
    return simulator.tune("palace", spec, against="lowest", **OPTIONS | effort | options)


@pytest.mark.parametrize("players", [2, 4])
@pytest.mark.parametrize("metric", METRICS)
def test_a_staller_is_neither_best_nor_better(metric, players):
    options = {"metric": metric, "players": players}
    found = sweep(**options).to_dict()
    assert found["best"]["values"] != {"play": "leap"}
    assert (
        f"Unfinished games: {sum(row['unfinished'] for row in found['points']):,}"
        in found["sentence"]
    )
    for early in (False, True):
        options |= OPTIONS | {"until_decided": early}
        assert simulator.compare("palace", LEAP, "random", **options).verdict != "a"
        assert simulator.compare("palace", "lowest", LEAP, **options).verdict == "a"


def test_a_tournament_ranks_a_staller_below_one_that_plays_badly():
    found = simulator.tournament("palace", ["expert", "lowest", LEAP, "random"], **OPTIONS)
    assert found.ranking == ["expert", "lowest", "random", LEAP]


def test_a_lead_that_unfinished_meetings_could_reverse_is_not_separated():
    found = simulator.tournament("palace", ["lowest", LEAP], **OPTIONS)
    assert found.not_separated == [("lowest", LEAP)]


def test_a_lead_that_the_leader_may_have_got_by_stalling_the_other_is_undecided():
    options = {"rules": {"max_moves": 70}, "metric": "loss_rate", "games": 4000, **QUIET}
    slow = "lowest:swap=high,play=split,play.split_from=2"
    found = simulator.compare("palace", slow, "lowest", **options)
    assert found.difference.low > 0 and found.verdict == "undecided"
    assert "may have stalled" in found.to_dict()["sentence"]


def test_tuning_moves_away_from_stalling():
    assert tune().values["play.share"] < 0.7


def test_no_point_is_best_if_no_game_finishes():
    assert sweep(rules={"max_moves": 5}).best is None


def test_an_unfinished_game_scores_no_more_than_for_a_candidate_that_finished_it():
    match = match_of("rummy")
    batches = [match.blank_batch(range(3)) for _ in range(2)]
    for batch, finished in zip(batches, ([0, 0, 0], [1, 1, 0]), strict=True):
        batch.games["finished"], batch.seats["entry"] = finished, [0, 1]
    scores = np.array([[400, 100, 300], [250, 500, 200]])
    charged = Judging(2).charged(find_metric(match.game, "mean_score"), scores, batches)
    assert charged.tolist() == [[250, 100, 300], [250, 500, 200]]


@pytest.mark.parametrize("command", [*QUESTIONS, "tune"])
def test_unfinished_games_are_counted_in_every_format(command):
    short = "standard:max_moves=60"
    if command == "variants":
        found = simulator.variants(
            "palace", [short, "pub:max_moves=60"], strong=HIGH, games=50, **QUIET
        )
    else:
        found = tune(rules=short) if command == "tune" else ask(command, rules=short, games=50)
    assert found.summary()["unfinished"].iloc[0] > 0
    assert "unfinished" in as_csv(found.summary()) and "unfinished" in str(found.to_dict())
    assert "Unfinished" in repr(found) and "Unfinished" in found._repr_html_()


def test_the_length_of_a_game_does_not_depend_on_the_cap():
    def measures(cap):
        rules = [f"standard:max_moves={cap}", f"standard:lower=7,max_moves={cap}"]
        found = simulator.variants("palace", rules, players=4, strong=HIGH, games=2000, **QUIET)
        table = found.summary().set_index("measure").drop(columns="rules")
        assert table.loc["stalemates", "value"].max() > 0
        return table.loc[["moves", "tail", "pickups", "decisions"]]

    usual, far = measures(1000), measures(10_000)
    shared = ["difference_low", "difference_high"]  # Their width rests on all the measures.
    own, far_own = (each.drop(columns=shared).to_numpy() for each in (usual, far))
    assert own == pytest.approx(far_own)
    assert usual[shared].to_numpy() == pytest.approx(far[shared].to_numpy(), abs=0.01)
    assert usual.loc["moves", "value"].tolist() == pytest.approx([82.0, 82.4], abs=1)


def compare(a, b, **options):
    return lambda **more: simulator.compare("palace", a, b, **OPTIONS | options | more)


@pytest.mark.parametrize(
    "call",
    [
        sweep,
        tune,
        compare(LEAP, "expert", against="lowest", metric="loss_rate", until_decided=True),
        compare(LEAP, HIGH, against=LEAP, metric="mean_place", precision=0.05),
        compare("random", LEAP, metric="mean_place"),
    ],
)
def test_a_run_that_was_judged_with_stalemates_as_they_stood_loads_and_resumes(
    call, tmp_path, monkeypatch
):
    with monkeypatch.context() as patch:
        patch.setattr(Judging, "charged", lambda _, metric, values, batches: values)
        patch.setattr("simulator.analysis.compare.study.still_playing", lambda _: np.zeros(1))
        stored = call(out=tmp_path).to_dict()
    loaded = simulator.load(tmp_path)
    found = loaded.to_dict()
    assert not loaded.partial and repr(loaded) and found != stored
    if call is sweep:
        assert (stored["best"]["values"], loaded.best) == ({"play": "leap"}, {"play": "expert"})
    elif call is tune:
        assert (stored["verdict"], found["spec"]) == ("better", stored["spec"])
        assert found["verdict"] != "better"
    else:
        assert found.get(f"strategy_{found['verdict']}") != LEAP
    assert call(out=tmp_path).to_dict() == simulator.load(tmp_path).to_dict()
