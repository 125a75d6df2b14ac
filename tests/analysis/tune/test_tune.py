import json
import signal

import numpy as np
import pytest

import simulator
from simulator import InputError, Param, palace, rummy
from simulator.analysis.tune.space import Axis, Evolution, choose_axes
from simulator.cli.main import run
from simulator.core.contract.game import find_game
from simulator.core.rules.rule_sets import resolve_rules
from simulator.policies.strategy_specs import parse_strategy
from simulator.runs.execution.runner import Runner

SMALL = {"games": 1000, "generations": 3, "population": 4, "threads": 1, "seed": 1}
SPEND = "lowest:play=spend"


@palace.policy(
    "play", x=Param(0.2, low=0.0, high=1.0), n=Param(8, low=0, high=9), k=Param(1, low=1, high=1)
)
def off_target(view, params):
    """Blunders more often, the further it is from x = 0.7 and n = 3."""
    if 2 * palace.random_float(view) < abs(params.x - 0.7) + abs(params.n - 3) / 9:
        return palace.play(palace.highest(view.playable), 1)
    plain = palace.without(view.playable, view.wilds)
    rank = palace.lowest(plain if plain else view.playable)
    return palace.play(rank, palace.count(plain, rank) if plain else 1)


@pytest.mark.parametrize("metric", ["win_rate", "mean_place"])
def test_it_finds_an_optimum_that_is_known(metric):
    effort = {"games": 2000, "generations": 14, "threads": 1, "seed": 2}
    found = simulator.tune(
        "palace", "lowest:play=off_target", against="lowest", metric=metric, **effort
    )
    assert found.values == {"play.x": pytest.approx(0.7, abs=0.05), "play.n": 3}
    assert found.verdict == "better"


def test_the_spec_plays_as_the_confirmation_says():
    found = simulator.tune("palace", SPEND, against="lowest", **SMALL)
    check = simulator.compare(
        "palace", found.spec, SPEND, against="lowest", games=20_000, seed=99, threads=1
    ).difference
    assert found.gain.low > 0
    assert abs(found.gain.value - check.value) < 2 * np.hypot(
        found.gain.high - found.gain.value, check.high - check.value
    )


def test_choosing_the_final_and_confirming_each_have_deals_of_their_own(monkeypatch):
    stretches, play = [], Runner.run

    def noting(self, matches, deals, reduce):
        stretches.append(deals)
        return play(self, matches, deals, reduce)

    monkeypatch.setattr(Runner, "run", noting)
    simulator.tune("palace", SPEND, **SMALL)
    assert len(stretches) == SMALL["generations"] + 2
    assert len(set().union(*stretches)) == sum(map(len, stretches))


def test_only_the_chosen_parameters_move_and_only_in_their_range():
    found = simulator.tune("palace", SPEND, params="PLAY.burn_from=10..20", **SMALL)
    assert list(found.summary().parameter) == ["play.burn_from"]
    assert found.history()["play.burn_from"].between(10, 20).all()
    assert "save_from" not in found.spec


def test_each_opponent_of_the_field_counts_equally():
    found = simulator.tune("palace", SPEND, against=["lowest", "random"], players=3, **SMALL)
    table = found.confirmation().set_index("against")
    assert table.tuned["random"] > table.tuned["lowest"] + 0.1
    assert found.gain.value == pytest.approx(table.gain.mean())


def test_a_start_that_cannot_be_bettered_is_kept():
    best = "lowest:play=off_target,play.x=0.7,play.n=3"
    found = simulator.tune("palace", best, params="play.n=3..9", **SMALL)
    assert (found.spec, found.gain.value) == (best, 0)
    assert "Nothing that was tried did better" in repr(found)


def test_the_command_prints_the_same_on_any_number_of_threads(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    before = np.random.get_state()[1].tolist()  # noqa: NPY002
    command = f"tune palace {SPEND} --games 500 --generations 2 --seed 3 --format json".split()
    printed = []
    for threads in "13":
        assert run([*command, "--threads", threads]) == 0
        printed.append(capsys.readouterr())
    assert printed[0].out == printed[1].out
    assert len(json.loads(printed[0].out)["history"]) == 2
    assert "Generation 2 of 2" in printed[0].err
    assert np.random.get_state()[1].tolist() == before  # noqa: NPY002
    assert not list(tmp_path.iterdir())


def test_a_stored_run_carried_further_is_the_run_that_went_straight_there(tmp_path):
    simulator.tune("palace", SPEND, out=tmp_path, **SMALL | {"generations": 2})
    straight = simulator.tune("palace", SPEND, **SMALL).to_dict()
    assert simulator.tune("palace", SPEND, out=tmp_path, **SMALL).to_dict() == straight
    assert simulator.load(tmp_path).to_dict() == straight


def test_a_side_of_rummy_learns_to_take_for_the_score():
    @rummy.policy("draw", shyness=Param(0.9, low=0.0, high=1.0))
    def shy(view, params):
        return rummy.take(0 if rummy.random_float(view) < params.shyness else view.deepest_take)

    setting = {"rules": "persian", "metric": "mean_score", "against": "greedy"}
    found = simulator.tune("rummy", "greedy:draw=shy", **setting, **SMALL | {"generations": 5})
    assert found.verdict == "better"
    assert found.values["draw.shyness"] < 0.6


def test_ctrl_c_gives_where_the_search_stood(monkeypatch):
    play = Runner.run

    def interrupting(self, matches, deals, reduce):
        for part in play(self, matches, deals, reduce):
            if deals.start:
                signal.raise_signal(signal.SIGINT)
            yield part

    monkeypatch.setattr(Runner, "run", interrupting)
    found = simulator.tune("palace", SPEND, **SMALL)
    assert found.partial
    assert found.values == found.history().iloc[-1][list(found.values)].to_dict()
    assert "Not confirmed" in repr(found)


@pytest.mark.parametrize(
    ("spec", "options", "reason"),
    [
        ("lowest", {}, "no parameters to tune"),
        (SPEND, {"params": "play.burn"}, "did you mean 'play.burn_from'"),
        (SPEND, {"params": "play.burn_from=9"}, "from low to high"),
        (SPEND, {"params": "play.burn_from=9..3"}, "from low to high"),
        (SPEND, {"params": "play.burn_from=0..9"}, "from 1 to 108"),
        (SPEND, {"population": 1}, "population"),
        (SPEND, {"spread": 2}, "spread"),
        (SPEND, {"metric": "mean_score"}, "no metric"),
    ],
)
def test_bad_input_is_refused(spec, options, reason):
    with pytest.raises(InputError, match=reason):
        simulator.tune("palace", spec, **options)


@pytest.mark.parametrize(
    ("rules", "keys"),
    [("standard", ["draw.max_depth"]), ("rummy-call", ["draw.max_depth", "call.alertness"])],
)
def test_a_call_is_tuned_only_where_the_rules_have_calls(rules, keys):
    game = find_game("rummy")
    idle = game.idle_decisions(resolve_rules(game.schema, rules))
    axes = choose_axes(parse_strategy(game, "greedy:draw=deep"), None, idle)
    assert [axis.key for axis in axes] == keys


@pytest.mark.parametrize("key", ["call", "call.alertness", "call.alertness=0.5..1"])
def test_a_parameter_that_the_rules_never_use_is_refused(key):
    with pytest.raises(InputError, match="these rules have no decision call"):
        simulator.tune("rummy", "greedy:draw=deep", params=key)


def test_every_whole_number_gets_an_equal_stretch():
    axis = Axis("n", 2, 5, True, 2)
    values = [axis.value(place) for place in np.linspace(0, 1, 400)]
    assert np.bincount(values).tolist() == [0, 0, 100, 100, 100, 100]
    assert [axis.value(axis.place(n)) for n in range(2, 6)] == [2, 3, 4, 5]


def test_the_search_closes_in_on_the_top_of_a_bowl_at_the_edge_of_its_range():
    axes = [Axis(str(n), -5.0, 5.0, False, 0.0) for n in range(6)]
    top = np.linspace(0, 1, 6)
    evolution = Evolution(axes, 18, 0.25, seed=1)
    for _ in range(40):
        points = evolution.ask()
        evolution.tell(points, -((np.array(points) - top) ** 2).sum(axis=1))
    assert evolution.centre() == pytest.approx(top, abs=0.02)


@pytest.mark.parametrize("ends", [(3, 5), [3, 5], range(3, 6), "3..5"])
def test_the_winner_lies_in_the_range_even_if_the_start_was_better(ends):
    options = {"games": 200, "generations": 1, "seed": 1, "threads": 1}
    found = simulator.tune(
        "palace", "lowest:play=split", params={"play.split_from": ends}, **options
    )
    assert found.summary()[["low", "high", "start"]].values.tolist() == [[3, 5, 12]]
    assert 3 <= found.values["play.split_from"] <= 5


def test_mean_lead_has_a_signal_where_every_game_is_lost_and_a_bound_is_told():
    @simulator.rummy.policy("meld", care=simulator.Param(1, low=0, high=3))
    def fitful(view, params):
        is_awake = simulator.rummy.random_below(view, 3) < params.care
        if is_awake or view.must_play:
            return simulator.rummy.greedy_play(view)
        return simulator.rummy.STOP

    asked = {"against": "greedy", "generations": 3, "population": 6, "games": 200, "seed": 1}
    found = simulator.tune("rummy", "random:meld=fitful", metric="mean_lead", **asked)
    assert (found.values, found.at_bound) == ({"meld.care": 3}, ["meld.care"])
    assert found.verdict == "better"
    assert "At or near the end of its range: meld.care=3" in str(found)
