"""Advice is for winning, holds up against ordinary players, and says only what the games show."""

import csv
import re
import shlex
import signal
from pathlib import Path

import pytest

import simulator
from simulator.coach.choices.evaluator import Evaluator
from simulator.runs.execution.runner import Runner

pytestmark = pytest.mark.slow


INPUTS = Path(__file__).with_name("inputs")
NEAR_TARGET = INPUTS / "near_target.toml"
DEFAULT_OPPONENT = INPUTS / "default_opponent.toml"
STALLER = INPUTS / "staller.py"
SMALL_TAKE = "--hand '5h 6h 7h Kc Kd Qs Qd' --pile Kh --rules family"
RUN = {"seed": 1, "threads": 1}
SEVEN = "standard:hand_size=7"
GO_OUT = "set 5C 5D 5H"
SURE_WIN = {
    **{"face_up": "none", "face_down": 0, "their_face_up": "none", "their_face_down": 0},
    **{"hand": "4 K", "their_known": "Q", "their_hand_size": 1},
}


def rummy(position, games=600, **keys):
    return simulator.advise("rummy", position, games=games, **keys, **RUN).to_dict()


def test_going_out_is_not_advised_when_it_hands_them_the_game(upcard):
    found = upcard(f"advise rummy {NEAR_TARGET} --seed 1 --threads 1 --games 4k --format json").json
    assert (found["best"], found["ties"], found["metric"]) == ("stop", [], "outlook")
    stop, go_out = (each["value"] for each in found["choices"])
    assert stop == pytest.approx(0.165, abs=4 * 0.006) and go_out < 0.02  # if they hold over 40


def test_a_game_that_master_loses_anyway_is_not_thrown_for_points():
    found = rummy(NEAR_TARGET, games=2000)
    assert (found["best"], found["ties"], found["metric"]) == ("stop", [], "outlook")


@pytest.mark.parametrize(
    ("rules", "total", "theirs", "best"),
    [
        ("target=500", 460, 470, GO_OUT),
        ("target=5000", 4930, 4995, "stop"),
        ("target=50", -20, 45, "stop"),
        ("hands=2", 0, 65, "stop"),
        ("hands=2", -165, -100, "stop"),
        ("hands=1", 0, 0, GO_OUT),
    ],
)
def test_a_hand_that_may_be_the_last_is_played_to_win(rules, total, theirs, best):
    found = rummy(NEAR_TARGET, rules=f"{SEVEN},{rules}", total=total, their_total=theirs)
    assert (found["best"], found["ties"], found["metric"]) == (best, [], "outlook")


def test_the_side_to_hold_back_is_the_one_that_leads():
    """Points count two opponents alike. The next player is far behind, and can use only a king."""
    position = {
        **{"hand": "Kh 9h", "decision": "discard", "pile": "2c 3d", "players": 3},
        **{"their_known": "Kc Kd / 9c 9d", "their_hand_size": "2 / 2"},
    }
    table = {"rules": "standard:hands=2,hand_size=1", "hand_number": 1, "total": 0}
    apart = rummy(position, **table, their_total="-400 / 0")
    by_points = rummy(position, **table, their_total="-400 / 0", metric="mean_lead")
    assert (by_points["best"], apart["best"], apart["ties"]) == ("discard 9H", "discard KH", [])


def sharpness(advice):
    low, high = advice["choices"][1]["difference_ci"]
    return abs(low + high) / (high - low)


@pytest.mark.parametrize(("total", "theirs"), [(0, 0), (50, 30), (-300, 100), (490, 0), (0, 490)])
def test_where_the_score_changes_nothing_advice_is_as_sharp_as_points_make_it(total, theirs):
    keys = {"total": total, "their_total": theirs, "seats": "expert", "games": 3000}
    found, by_points = (rummy(DEFAULT_OPPONENT, metric=m, **keys) for m in (None, "mean_lead"))
    assert (found["best"], found["ties"]) == (by_points["best"], [])
    assert sharpness(found) > 0.7 * sharpness(by_points)


def test_a_metric_that_is_given_is_obeyed():
    found = rummy(NEAR_TARGET, metric="mean_lead")
    assert (found["best"], found["metric"]) == (GO_OUT, "mean_lead")


def test_advice_says_when_an_ordinary_opponent_calls_for_another_choice(upcard):
    line = f"advise rummy {SMALL_TAKE} --seed 1 --threads 1 --games 20k"
    found, alone = (upcard(f"{line} --format json {seat}").json for seat in ("", "--seat master"))
    other = found["against_ordinary"]
    assert (found["best"], found["choices"]) == ("take 1", alone["choices"])
    assert (other["best"], other["ties"], other["differs"]) == ("stock", [], True)
    assert other["lineup"] == ["master", "greedy:discard=safe"]
    assert "depends on the opponent" in found["sentence"]
    assert "Against an ordinary opponent" in upcard(line).out
    assert alone["against_ordinary"] is None


@pytest.fixture
def no_proofs(monkeypatch):
    monkeypatch.setattr(Evaluator, "proved", lambda _, question: question)


def test_palace_is_checked_too_and_a_choice_that_holds_is_said_to(no_proofs):
    advice = simulator.advise("palace", SURE_WIN, games=50, **RUN)
    other = advice.against_ordinary
    assert (other["lineup"][1], other["best"], other["differs"]) == (
        "lowest:swap=high",
        "play K",
        False,
    )
    assert "‘play K’ did best too" in repr(advice)


def test_in_the_last_hand_partners_play_to_win_and_a_partner_stays_strong():
    keys = {"hand": "5h 6h 9c 9d Ks Qd 2c", "pile": "7h", "rules": "persian", "players": 4}
    found = rummy(keys, 100, total=100, their_total="150 / 100 / 150")
    assert found["metric"] == "outlook"
    assert found["against_ordinary"]["lineup"] == ["master", "greedy:discard=safe"] * 2


def test_the_command_on_the_page_chooses_its_metric_in_the_same_way(upcard):
    advice = simulator.advise("rummy", NEAR_TARGET, games=100, **RUN)
    words = shlex.split(advice._source().line(1))[1:]
    assert upcard(f"{shlex.join(words)} --format json").json == advice.to_dict()


def test_unfinished_games_are_in_the_table_the_json_the_csv_and_the_page(upcard):
    line = (
        f"advise palace --plugin {STALLER} --hand '4 4 9 K' --pile 5 --stock 10 --games 1000 "
        "--seat lowest:play=leap --seat lowest --metric loss_rate --seed 1 --threads 1"
    )
    found = upcard(f"{line} --format json").json
    counts = [each["unfinished"] for each in found["choices"]]
    assert sum(counts) == found["unfinished"] and min(counts) > 100
    assert all(each["value"] >= each["unfinished"] / 1000 for each in found["choices"])
    said = f"Unfinished: {sum(counts):,} of 2,000 games"
    assert said in upcard(f"{line} --report page.html").out
    assert said in Path("page.html").read_text()
    rows = csv.DictReader(upcard(f"{line} --format csv").out.splitlines())
    assert [int(row["unfinished"]) for row in rows] == counts


@pytest.mark.parametrize("metric", ["win_rate", "loss_rate", "mean_place"])
def test_games_that_all_stop_short_give_no_best(metric):
    keys = {"hand": "4 9 K", "rules": "standard:max_moves=2", "metric": metric}
    advice = simulator.advise("palace", games=30, **keys, **RUN)
    assert (advice.best, advice.ties, advice.to_dict()["unfinished"]) == ("", [], 90)
    assert "No game was finished" in repr(advice)


def test_ctrl_c_keeps_the_ranking_and_says_that_it_was_not_checked(monkeypatch):
    play = Runner._play

    def interrupting(self, *arguments):
        yield from play(self, *arguments)
        if not self.interrupted:
            signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(Runner, "_play", interrupting)  # Only the ranking is played.
    advice = simulator.advise("rummy", DEFAULT_OPPONENT, games=50, **RUN)
    assert advice.partial and advice.best and not advice.against_ordinary["best"]
    assert "Too few games were finished against an ordinary opponent" in repr(advice)


@pytest.mark.parametrize("games", [1, 2, 3, 5, 6, 7, 10, 30])
def test_a_clean_sweep_parts_the_choices_only_as_its_interval_does(games, no_proofs):
    found = simulator.advise("palace", SURE_WIN, games=games, seats="expert", **RUN).to_dict()
    low, high = found["choices"][1]["difference_ci"]
    is_clear = 2 * 0.5**games < 0.05  # Equal choices would sweep so rarely.
    assert (high < 0, not found["ties"], found["sentence"].startswith("Best:")) == (is_clear,) * 3
    if is_clear:
        least, most = map(float, re.findall(r"interval (\S+) to (\S+)\)", found["sentence"])[0])
        assert (low, most) == (-1, 100)
        assert least > 0 and least == pytest.approx(-100 * high, abs=0.5)


def test_points_that_have_not_yet_varied_are_not_certain():
    keys = {"hand": "As Kd 4c", "decision": "discard", "rules": "standard:hand_size=2,max_turns=1"}
    assert len(rummy(keys, 5, metric="mean_score")["ties"]) == 2
    assert not rummy(keys, 400, metric="mean_score")["ties"]


def test_a_choice_that_gets_fewer_games_is_clearly_behind_the_best_at_the_end():
    table = {"rules": "pub:jokers=2", "players": 3, "seats": "lowest:swap=high", "games": 6000}
    found = [simulator.advise("palace", cards="3 3 7 J 2 A", seed=n, **table) for n in range(1, 11)]
    dropped = [row for each in found for row in each.to_dict()["choices"] if row["games"] < 6000]
    assert len(dropped) > 50 and not any(row["tied"] for row in dropped)
