"""Counters, and results that are split by a column."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import simulator
from simulator import InputError, RunError, palace, rummy
from simulator.analysis.simulate import counted
from simulator.core.contract.game import find_game, game_names
from simulator.policies.counter import known_counters
from simulator.runs.matches import counting

pytestmark = pytest.mark.slow


PLUGIN = """
from simulator import palace

@palace.counter("{decision}")
def mine(view, action):
    return palace.count(view.hand + view.face_up, {rank})
"""


def play(game="palace", seats=None, games=300, **options):
    return simulator.simulate(game, seats, games=games, seed=5, threads=1, **options)


def write_plugin(decision="swap", rank=10):
    Path("mine.py").write_text(PLUGIN.format(decision=decision, rank=rank))


def test_a_counter_of_the_swap_sees_the_same_cards_as_one_of_the_deal(upcard):
    write_plugin()
    games = play(counts=["mine", "tens_dealt"], plugins="mine.py", players=3).games
    assert games.mine.equals(games.tens_dealt)
    assert set(games.mine) >= {0, 1, 2}


def test_the_deal_is_counted_under_rules_that_have_no_swap():
    with_swap = play(counts="tens_dealt").games.tens_dealt
    assert play(counts="tens_dealt", rules={"swap": False}).games.tens_dealt.equals(with_swap)


def test_the_tens_that_are_dealt_follow_the_hypergeometric_law():
    games = play(counts="tens_dealt", games=20_000).games
    mean, variance = 6 * 4 / 52, 6 * 4 / 52 * 48 / 52 * 46 / 51
    assert abs(games.tens_dealt[games.seat == 0].mean() - mean) < 4 * (variance / 20_000) ** 0.5


def test_takes_by_depth_add_up_to_the_engines_own_tally():
    run = play("rummy", ["expert", "greedy"], counts="top_takes,short_takes,deep_takes")
    tally = run.tallies().query("tally == 'takes'")
    depths = pd.cut(tally.value, [0, 1, 4, 99], labels=["top_takes", "short_takes", "deep_takes"])
    expected = tally.groupby(["entry", depths], observed=False).times.sum().unstack()
    found = run.games.groupby("entry")[list(expected.columns)].sum()
    assert found.to_numpy().tolist() == expected.to_numpy().tolist()
    assert found.deep_takes[0] > 0


@pytest.mark.parametrize("game", game_names())
def test_the_built_in_counters_change_no_game_under_any_preset(game):
    names = list(known_counters(find_game(game)))
    for preset in find_game(game).schema.presets:
        plain = play(game, "random", 4, rules=preset).games
        watched = play(game, "random", 4, rules=preset, counts=names).games
        pd.testing.assert_frame_equal(watched.drop(columns=names), plain)


def test_counts_are_the_same_on_any_threads_in_any_strides_and_as_python(monkeypatch):
    options = {"counts": ["wilds_played", "tens_dealt"], "by": "moves", "seed": 1}
    whole = simulator.simulate("palace", games=200, threads=1, **options)
    as_python = simulator.simulate("palace", games=3, jit=False, **options)
    pd.testing.assert_frame_equal(as_python.games, whole.games[:6])
    monkeypatch.setattr(counting, "_CAPACITY", 20)
    monkeypatch.setattr(counted, "_MOST_DENSE_CELLS", 0)
    cut = simulator.simulate("palace", games=200, threads=2, keep_games=False, **options)
    assert cut.to_dict() == whole.to_dict()


def test_a_counter_gets_the_action_with_its_shorthand_spelled_out():
    @palace.counter("play")
    def shorthand(view, action):
        return action == palace.CANNOT_PLAY

    @palace.counter("play")
    def unable(view, action):
        return view.playable == 0

    games = play(counts=[shorthand, unable], rules={"chance_draw": True}).games
    assert games.unable.sum() > 0 == games.shorthand.sum()


@pytest.mark.parametrize("column", ["tens_dealt", "seat", "moves"])
def test_a_split_gives_what_pandas_would(column):
    run = play(by=column, players=3)
    expected = run.games.groupby(["entry", column]).win.agg(["size", "mean"])
    rows = run.to_dict()["by"]
    assert [(row["entry"], row["value"]) for row in rows] == list(expected.index)
    assert [row["seats"] for row in rows] == list(expected["size"])
    assert [row["win_rate"] for row in rows] == pytest.approx(list(expected["mean"]))
    pd.testing.assert_frame_equal(play(counts="tens_dealt", players=3).by(column), run.by())


def test_a_split_by_several_columns_is_pointed_to_mean_by():
    run = play(counts="tens_dealt")
    pd.testing.assert_frame_equal(run.by(["seat"]), run.by("seat"))
    with pytest.raises(InputError, match="mean_by"):
        run.by(["seat", "tens_dealt"])
    with pytest.raises(InputError, match="mean_by"):
        play(by=["seat", "tens_dealt"])


def test_the_intervals_of_a_split_cover_the_truth_95_times_in_100():
    def rates(games, seed):
        run = simulator.simulate(
            "palace", "lowest", games=games, seed=seed, threads=1, by="tens_dealt"
        )
        return run.by().query("value <= 2").set_index(["entry", "value"])

    truth = rates(300_000, 0).win_rate
    trials = [rates(300, seed) for seed in range(1, 151)]
    covered = np.mean([truth.between(each.win_rate_low, each.win_rate_high) for each in trials])
    assert abs(covered - 0.95) < 3 * (0.95 * 0.05 / 450) ** 0.5  # The two entries move together.


def test_the_command_prints_draws_and_names_itself(upcard):
    line = "simulate palace --games 500 --seed 1 --count aces_dealt --by tens_dealt"
    outcome = upcard(f"{line} --plot by.svg --report by.html")
    assert "By tens_dealt" in outcome.out and "aces_dealt" in outcome.out
    assert "Win rate by tens_dealt" in Path("by.svg").read_text(encoding="utf-8")
    assert "<span>--by</span> <span>tens_dealt" in Path("by.html").read_text(encoding="utf-8")
    first = upcard(f"{line} --format json").json["by"][0]
    assert first.keys() >= {"entry", "strategy", "value", "seats", "win_rate", "win_rate_ci"}
    assert upcard(f"{line} --format csv").out.startswith("entry,strategy,value,seats,win_rate")


def test_many_values_are_shown_in_groups_that_hold_every_seat():
    table = next(block for block in play(by="moves")._blocks() if block[0] == "By moves")
    assert len(table.rows) <= 2 * 13
    assert sum(int(row[2]) for row in table.rows) == 600


def test_a_users_counter_takes_the_place_of_a_built_in_one():
    @palace.counter("swap")
    def tens_dealt(view, action):
        return -7

    assert set(play(by="tens_dealt", games=2, jit=False).by().value) == {-7}


def test_a_stored_run_loads_grows_and_keeps_its_counters(upcard):
    write_plugin()
    options = {"counts": "mine", "by": "aces_dealt", "plugins": "mine.py"}
    play(out="run", games=100, **options)
    grown, fresh = play(out="run", plugins="mine.py"), play(**options)
    for run in (grown, simulator.load("run")):
        assert run.to_dict() == fresh.to_dict()
        pd.testing.assert_frame_equal(run.games, fresh.games)
    assert pd.read_parquet("run/games").mine.sum() == fresh.games.mine.sum()
    assert upcard("replay run --game 7").status == 0


@pytest.mark.parametrize(
    ("edit", "options", "reason"),
    [
        ({"rank": 2}, "--count mine", "the code of counter mine has changed"),
        ({"rank": 2}, "", "the code of counter mine has changed"),
        ({"decision": "play"}, "--count mine", "was for swap, and is now for play"),
        ({}, "--count tens_dealt", "it has counts mine, not tens_dealt"),
    ],
)
def test_an_edited_counter_never_resumes(upcard, edit, options, reason):
    write_plugin()
    line = "simulate palace --plugin mine.py --out run"
    assert upcard(f"{line} --count mine --games 50").status == 0
    before = json.loads(Path("run/manifest.json").read_text())
    write_plugin(**edit)
    assert reason in upcard(f"{line} {options} --games 99").refusal
    assert json.loads(Path("run/manifest.json").read_text()) == before


def test_a_run_of_a_built_in_counter_does_not_resume_with_a_users_of_that_name(upcard):
    play(counts="tens_dealt", out="run", games=50)

    @palace.counter("deal")
    def tens_dealt(view, action):
        return 1

    with pytest.raises(InputError, match="needs the built-in counter tens_dealt"):
        play(counts="tens_dealt", out="run")


def test_a_counter_that_fails_is_named_with_its_line_and_its_game():
    @palace.counter("play")
    def broken(view, action):
        return 1 // view.stock_size

    with pytest.raises(RunError) as caught:
        play(counts="broken")
    for part in ("counter broken raised ZeroDivisionError", "1 // view.stock_size", "--game 0"):
        assert part in str(caught.value)


def test_an_illegal_action_is_the_policys_fault_and_reaches_no_counter():
    @rummy.policy("draw")
    def too_deep(view, params):
        return rummy.take(99)

    with pytest.raises(RunError, match="draw policy too_deep chose an illegal action"):
        play("rummy", "greedy:draw=too_deep", counts="cards_taken")


def test_counters_that_cannot_work_are_refused():
    @palace.counter("swap")
    def halves(view, action):
        return view.stock_size / 2

    @palace.counter("swap")
    def gambles(view, action):
        return palace.random_below(view, 2)

    @palace.counter("swap")
    def cards(view, action):
        return palace.cards_of(10, 1)

    with pytest.raises(
        InputError, match=r"counter halves does not compile.*not a whole number"
    ) as no:
        play(counts="halves")
    assert "python=True" not in str(no.value)
    with pytest.raises(InputError, match=r"random_below\(\) would change the games"):
        play(counts="gambles")
    with pytest.raises(RunError, match="the limit is 1,000,000"):
        play(counts="cards", jit=False)
    with pytest.raises(InputError, match="already have a column called moves"):

        @palace.counter("play")
        def moves(view, action):
            return 1


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ("--count ten_dealt", "unknown counter 'ten_dealt'; did you mean 'tens_dealt'?"),
        ("--by move", "did you mean 'moves'?"),
        ("--by seat --by tens_dealt", "split by one column, not 2"),
        ("--by seat,tens_dealt", "simulator.mean_by"),
        ("--record play", "give --out"),
        ("--record hands --out run", "choose from swap, play"),
        ("--record play,swap --out run", "a run records one decision"),
        ("--alternatives", "need a decision to record"),
    ],
)
def test_bad_options_are_refused(upcard, options, reason):
    assert reason in upcard(f"simulate palace {options}").refusal
    assert not Path("run").exists()


def test_a_specialised_engine_still_counts(monkeypatch):
    options = {"counts": ["wilds_played", "tens_dealt"], "rules": {"max_moves": 999}}
    general = play(**options).games
    monkeypatch.setenv("UPCARD_SPECIALISE", "always")
    pd.testing.assert_frame_equal(play(**options).games, general)


def test_a_counter_sees_forced_steps_only_if_it_asks_and_a_blind_zero_says_so():
    def picks_up(view, action):
        return action == palace.PICK_UP

    palace.counter("play")(picks_up)

    @palace.counter("play", forced=True)
    def every_move(view, action):
        return 1

    options = {"games": 300, "seed": 1, "progress": False}
    options["rules"] = {"drawn_match": False, "out_of_turn": "never", "face_down": 0}
    run = simulator.simulate("palace", counts=["picks_up", "every_move"], **options)
    by_game = run.games.groupby("game")
    assert by_game["every_move"].sum().tolist() == by_game["moves"].first().tolist()
    assert list(run.to_dict()["count_notes"]) == ["picks_up"]
    assert 'counter("play", forced=True)' in " ".join(repr(run).split())

    palace.counter("play", forced=True)(picks_up)
    run = simulator.simulate("palace", counts="picks_up", **options)
    by_game = run.games.groupby("game")
    assert by_game["picks_up"].sum().tolist() == by_game["pickups"].first().tolist()
    assert run.games["moves"].equals(simulator.simulate("palace", **options).games["moves"])
    assert "count_notes" not in run.to_dict()


def test_a_forced_counter_of_rummys_draws_counts_every_turn():
    @simulator.rummy.counter("draw", forced=True)
    def draws(view, action):
        return 1

    games = simulator.simulate(
        "rummy", rules={"stock_out": "end"}, counts="draws", games=50, seed=1
    ).games
    by_game = games.groupby("game")
    assert by_game["draws"].sum().tolist() == by_game["turns"].first().tolist()
