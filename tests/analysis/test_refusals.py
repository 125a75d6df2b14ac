"""Bad input gets one line that names the cause, before any game is played."""

import pytest

import simulator
from simulator import InputError, palace
from simulator.runs.execution.runner import Runner

COMPARE = "compare palace lowest random"
SWEEP = "sweep palace --seat lowest:play=split --vary"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (f"{COMPARE} --metric mean_score", "Palace has no metric 'mean_score'"),
        (f"{COMPARE} --metric moves", "choose from win_rate, loss_rate, mean_place"),
        (f"{COMPARE} --precision 0", "precision must be a number above 0"),
        (f"{COMPARE} --precision nan", "precision must be a number above 0"),
        (f"{COMPARE} --precision 0.5", "± 50 games in 100; did you mean 0.5%?"),
        ("compare rummy greedy random --metric mean_score --precision 5%", "without a %"),
        ("simulate palace lowest random", "--seat before each strategy"),
        (f"{COMPARE} --out runs --report other/a.html", "there is no folder 'other'"),
        (f"{COMPARE} --players 2 --against lowest --against lowest", "do not fit a table of 2"),
        (f"{COMPARE} --plot nowhere/a.png", "there is no folder 'nowhere'"),
        (f"{COMPARE} --plot folder.png", "it is a folder"),
        (f"{COMPARE} --plot mine.py", "ends in .png or .svg or .pdf"),
        (f"{COMPARE} --report ours.toml", "ends in .html"),
        ("simulate palace --report nowhere/a.html", "there is no folder"),
        ("tournament palace lowest", "takes 2 to 60 strategies, not 1"),
        ("tournament palace", "takes 2 to 60 strategies, not 0"),
        ("tournament palace --players 5" + " lowest" * 20, "15,504 tables"),
        (f"{SWEEP} play.split_from=9..3", "is empty"),
        (f"{SWEEP} play.split_from=,", "has no values"),
        (f"{SWEEP} play.split_from", "expected KEY=VALUE"),
        (f"{SWEEP} play.split_from=3..", "is not a range"),
        (f"{SWEEP} play.split_from=3...5", "is not a range"),
        (f"{SWEEP} play.split_from=3..nan", "is not a range"),
        (f"{SWEEP} play.split_from=3..99", "from 2 to 15, not '16'"),
        (f"{SWEEP} play.split_from=3,3.0", "the value 3 twice"),
        (f"{SWEEP} play.split=3", "did you mean 'split_from'"),
        (f"{SWEEP} recall=0.1..0.9", "needs a step"),
        (f"{SWEEP} recall=0..1:0", "needs a step"),
        (f"{SWEEP} recall=0..1:1e-30", "at most 1,000 values"),
        (f"{SWEEP} recall=0..1:0.01 --vary max_moves=1..100", "not 10,100"),
        (f"{SWEEP} recall=0 --vary Recall=1", "recall is varied twice"),
        (f"{SWEEP} recall=0 --vary skip=8 --vary players=2", "one key or two, not 3"),
        (f"{SWEEP} player=2", "did you mean 'players'"),
        (f"{SWEEP} players=2..6", "deal 54 cards to 6 players"),
        (f"{SWEEP} players=two", "players must be a whole number"),
        (f"{SWEEP} players=2,3 --players 4", "both set and varied"),
        (f"{SWEEP} swap=higher", "did you mean 'high'"),
        ("variants palace pub", "2 to 40 rule sets, not 1"),
        ("variants palace standard pubb", "did you mean 'pub'"),
        ("variants palace standard pub pub --strong lowest --strong random", "each of the 3"),
        ("variants palace standard:packs=2 pub --players 7", "deal 63 cards to 7 players"),
    ],
)
def test_refused(line, cause, upcard, tmp_path, monkeypatch):
    monkeypatch.setattr(Runner, "run", lambda *_: pytest.fail("games were played"))
    (tmp_path / "folder.png").mkdir()
    assert cause in upcard(line).refusal
    assert [path.name for path in tmp_path.iterdir()] == ["folder.png"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"seat": "lowest"}, "unknown option 'seat'; did you mean 'seats'"),
        ({"Seed": 1}, "did you mean 'seed'"),
        ({"fixed_seats": "perhaps"}, "fixed_seats: 'perhaps' is not true or false"),
        ({"plugins": [pytest]}, "plugins are paths"),
        ({"seats": {"me": "lowest"}}, "give a list of specs"),
        ({"seats": 3}, "a strategy is given as text"),
    ],
)
def test_refused_in_python(arguments, cause):
    with pytest.raises(InputError, match=cause):
        simulator.simulate("palace", games=1, **arguments)


def test_a_policy_is_not_a_seat_but_a_strategy_is():
    @palace.policy("offer")
    def shy(view, params):
        return False

    with pytest.raises(InputError, match="write lowest:offer=shy"):
        simulator.simulate("palace", [shy, "lowest"])
    seat = palace.strategy("timid", base="lowest", offer=shy)
    run = simulator.simulate("palace", [seat, "lowest"], games=2, fixed_seats="no", jit=False)
    assert (run.summary()["strategy"][0], run.to_dict()["fixed_seats"]) == ("timid", False)
    with pytest.raises(InputError, match="drawn on an Axes"):
        run.plot("loss_rate")
