"""Evaluations of a handful of games, and of games that are left unfinished."""

from pathlib import Path

import pytest
from pandas.testing import assert_frame_equal

import simulator

pytestmark = pytest.mark.slow


RUN = {"seed": 1, "threads": 1}
FORMAT_1 = Path(__file__).parents[1] / "storage" / "format-1"
LAST_CARD = {"face_up": "none", "face_down": 0, "their_face_up": "none", "their_face_down": 1}
NEARLY_OUT = {"hand": "5h 5c 5d 9c", "pile": "Kd 2s 8h", "decision": "meld", "their_hand_size": 7}
ONE_MORE_CARD = {"hand": "4h 9c Kd 2s 7d Qs 3c 8h", "pile": "Jc", "decision": "discard"}
CASES = {
    "a rare difference": ("palace", LAST_CARD | {"hand": "Q K", "burnt": "J J J J"}, "win_rate"),
    "a large difference": ("palace", LAST_CARD | {"hand": "3 K"}, "mean_place"),
    "skewed points": ("rummy", NEARLY_OUT | {"melds": "Qs Qh Qc Qd"}, "mean_lead"),
    "points that seldom differ": ("rummy", ONE_MORE_CARD, "mean_score"),
}
REPEATS = 400


@pytest.mark.parametrize("case", CASES)
def test_intervals_hold_95_times_in_100_from_two_games_up(case):
    game, stated, metric = CASES[case]
    player, rules = ("lowest", None) if game == "palace" else ("greedy", "standard:hand_size=7")
    many = simulator.positions(game, [stated] * REPEATS, rules=rules)
    baseline, other = many.choices.choice[:2]
    terms = {"metric": metric, "baseline": baseline, "choices": other, "threads": 1}
    truth = many[:1].evaluate(player, games=30_000, seed=9, **terms).summary().iloc[1]
    for games in (2, 3, 5, 10, 30):
        table = many.evaluate(player, games=games, seed=games, **terms).summary()
        table = table[table.choice == other]
        for name in ("value", "difference"):
            holds = (table[f"{name}_low"] <= truth[name]) & (truth[name] <= table[f"{name}_high"])
            assert holds.mean() > 0.95 - 3 * (0.95 * 0.05 / REPEATS) ** 0.5, (games, name)


def stall_or_play(copies=1):
    """Picking up leaves too few moves for many of the games to finish."""
    rules = "standard:voluntary_pickup=true,max_moves=5"
    stated = LAST_CARD | {"hand": "3 K", "pile": "Q", "their_face_down": 3}
    return simulator.positions("palace", [stated] * copies, rules=rules)


@pytest.mark.parametrize("drop", [False, True])
@pytest.mark.parametrize(("metric", "worst"), [("loss_rate", 1), ("mean_place", 2)])
def test_an_unfinished_game_is_worth_as_little_as_a_lost_one(metric, worst, drop):
    one = stall_or_play()
    found = one.evaluate("lowest", games=200, metric=metric, drop=drop, **RUN)
    by_wins = one.evaluate("lowest", games=200, drop=drop, **RUN).summary()
    table = found.summary()
    assert table.unfinished.max() > table.games.max() / 4
    assert table.value.tolist() == pytest.approx((worst - by_wins.value).tolist())
    assert table["order"].equals(by_wins["order"])
    assert found.to_dict()["unfinished"] == table.unfinished.sum()
    assert f"Unfinished: {table.unfinished.sum()} of" in repr(found)


def test_unfinished_games_are_counted_alike_for_few_positions_and_for_many():
    many = stall_or_play(70)
    whole, few = (each.evaluate("lowest", games=70, **RUN).summary() for each in (many, many[:2]))
    assert few.unfinished.sum() > 0
    assert_frame_equal(few, whole[: len(few)])


def test_a_rummy_game_that_reaches_its_last_hand_is_unfinished_but_the_hand_is_not():
    one = simulator.positions("rummy", ONE_MORE_CARD, rules="standard:hand_size=7,max_hands=1")
    lead, lost = (one.evaluate("greedy", games=9, metric=m, **RUN) for m in (None, "loss_rate"))
    assert set(lead.summary().unfinished) == {0}
    assert (set(lost.summary().unfinished), set(lost.summary().value)) == ({9}, {1})
    assert (len(lead.best), len(lost.best)) == (1, 0)


@pytest.mark.parametrize("name", ["evaluate", "evaluate-confirmed"])
def test_a_run_of_format_1_says_what_it_did_not_record(name):
    loaded = simulator.load(FORMAT_1 / name)
    assert loaded.to_dict()["unfinished"] is None and loaded.summary().unfinished.isna().all()
    assert "did not record" in repr(loaded) and "as Upcard 0.2 did" in loaded.assumptions[0]
