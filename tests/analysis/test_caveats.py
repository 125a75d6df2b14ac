"""Where a true figure could mislead, or a setting does nothing, the result or a note says so."""

from pathlib import Path

import numpy as np
import pytest

import simulator
from simulator.core.notation.errors import notice_once
from tests.analysis.helpers import QUIET
from tests.runs.helpers import PLUGIN


def test_an_even_share_leaves_out_the_games_that_nobody_wins():
    run = simulator.simulate("palace", "lowest", rules={"max_moves": 70}, games=2000, **QUIET)
    unfinished = run.to_dict()["unfinished"] / 2000
    said = " ".join(repr(run).split())
    assert f"not clearly different from an even share of {50 * (1 - unfinished):.3g}%" in said
    assert f"Nobody wins {unfinished:.1%} of them" in said


@pytest.mark.parametrize(("limit", "named"), [(70, True), (100_000, False)])
def test_a_comparison_names_its_unfinished_games_where_there_are_many(limit, named):
    options = {"rules": {"max_moves": limit}, "games": 1000, **QUIET}
    found = simulator.compare("palace", "lowest:swap=high", "lowest", **options).to_dict()
    assert (f"{found['unfinished_a'] / 1000:.1%} of A's" in found["sentence"]) == named


def test_strategies_that_never_differ_are_said_to_play_alike():
    found = simulator.compare("rummy", "greedy:call=never", "greedy", games=100, **QUIET)
    assert "may play alike" in found.to_dict()["sentence"] and "Using the same deals" not in repr(
        found
    )
    assert found.a.value == found.b.value == 0.5


def test_a_sweep_of_equal_points_names_no_best():
    found = simulator.sweep("palace", vary="recall=0..1", games=100, **QUIET)
    assert "recall may do nothing here" in found.to_dict()["sentence"]


def test_few_games_give_no_impossible_difference():
    swept = simulator.sweep("palace", vary={"recall": np.linspace(0, 1, 4)}, games=5, **QUIET)
    varied = simulator.variants("palace", ["standard", "pub"], strong="lowest", games=4, **QUIET)
    rates = varied.summary().query("measure in ('stalemates', 'comeback', 'skill_strong')")
    for table in (swept.summary(), rates):
        assert (table["difference_low"].min(), table["difference_high"].max()) == (-1, 1)


def test_a_rating_of_zero_is_not_shown_as_noise():
    found = simulator.tournament(
        "palace", ["lowest:swap=high", "lowest", "random"], games=1, **QUIET
    )
    assert "e-" not in repr(found)


@pytest.mark.parametrize(
    ("line", "note"),
    [
        ("sweep palace --vary skip=none,8 --set skip=9", "skip=9 does nothing, as skip is varied"),
        ("sweep palace --vary swap=none,pairs", "swap=high does nothing, as swap is varied"),
        ("sweep rummy --vary wild_value=10,50", "wild_value does nothing while wild_rank=none"),
        ("simulate palace --rules pub:skip=J --set skip=9", "skip=9 takes the place of skip=J"),
    ],
)
def test_a_setting_that_does_nothing_gets_a_note(upcard, line, note):
    status, out, err = upcard(f"{line} --games 2")
    assert status == 0 and f"Note: {note}." in err
    assert "skip=9 rules," not in out or "pub:skip=9 rules," in out


def test_a_dict_of_rules_gets_its_note_once_and_is_named_by_what_differs(capsys):
    notice_once.cache_clear()
    rules = {"skip": [], "reverse": "joker"}
    runs = [simulator.simulate("palace", rules=rules, games=2, **QUIET) for _ in range(2)]
    assert capsys.readouterr().err.count("does nothing for jokers") == 1
    assert "standard:reverse=joker rules" in repr(runs[0])


def test_two_plug_ins_may_not_define_one_policy(upcard):
    for name in ("one.py", "two.py"):
        Path(name).write_text(PLUGIN)
    assert upcard("strategies palace --plugin one.py --plugin ./one.py").status == 0
    line = upcard("strategies palace --plugin one.py --plugin two.py").refusal
    assert "one.py and two.py both define policy stingy" in line


def test_a_page_may_go_into_the_folder_that_the_run_makes(upcard):
    assert upcard("simulate palace --games 2 --report runs/a/p.html --out runs/a").status == 0
    assert Path("runs/a/p.html").is_file()
