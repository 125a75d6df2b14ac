"""`record=`: tables of decisions and of hands."""

import subprocess
import sys

import pandas as pd
import pytest

import simulator
from simulator import InputError
from simulator.analysis.simulate import recorded
from simulator.core.contract.game import find_game, game_names
from simulator.core.engine.base_table import NO_ACTION, NOBODY
from simulator.core.jit import new
from simulator.core.rules.rule_sets import resolve_rules
from simulator.interactive.replay import record_game
from simulator.observations.observation import Observer
from simulator.runs.matches.match import Match, line_up
from simulator.runs.matches.match_player import MatchPlayer
from simulator.runs.tasks import recording

GIFTS = {"any_rank": "9", "choose_order": "7", "give_pile": "3", "give_to": "chosen"}
SHORT = {"palace": GIFTS | {"max_moves": 60}, "rummy": {"hands": 1, "call": "rummy"}}
DECISIONS = [(game, decision) for game in game_names() for decision in find_game(game).decisions]


def play(game="palace", seats=None, games=40, **options):
    return simulator.simulate(game, seats, games=games, seed=5, **{"threads": 1} | options)


def stepped_rows(name, decision, rules):
    """Game 0 by its `Steps`, with the features of each legal action from the seat's observation."""
    game = find_game(name)
    rule_set = resolve_rules(game.schema, rules)
    player = MatchPlayer(Match(game, rule_set, line_up(game, rule_set, None, 3)), 5, jit=False)
    actions = record_game(player, 0)._notes["action"].tolist()
    steps, table, view = game.steps, player.table, new(game.view)
    steps.start(table, 0)
    while (seat := steps.to_move(table)) != NOBODY:
        action = actions.pop(0)
        if steps.forced(table) == NO_ACTION:
            if [*game.decisions][steps.decision(table)] == decision:
                steps.observe(table, seat, view)
                legal = [steps.legal_action(view, at) for at in range(steps.legal_count(view))]
                yield (
                    Observer(game, rule_set, False)
                    .of_view(view, decision)
                    .features()
                    .assign(
                        seat=seat, chosen=[each == action for each in legal], choices=len(legal)
                    )
                )
            steps.check(table, action)
        steps.apply(table, action)


@pytest.mark.parametrize(("game", "decision"), DECISIONS)
def test_the_rows_are_those_of_stepping_through_the_game(game, decision):
    options = {"players": 3, "rules": SHORT[game], "record": decision, "jit": False}
    run = play(game, games=1, alternatives=True, **options)
    expected = list(stepped_rows(game, decision, SHORT[game]))
    assert run.decisions.step.nunique() == len(expected)
    for step, rows in enumerate(expected):
        assert list(rows.columns[:-3]) == run.features
        own = run.decisions[run.decisions.step == step]
        assert own[rows.columns].to_numpy(int).tolist() == rows.to_numpy(int).tolist()


def test_the_actions_are_those_of_the_replay():
    rows = play(record="play").decisions.query("game == 7 and choices > 1")
    events = simulator.replay("palace", seed=5, number=7).to_dict()["steps"]
    asked = [each for each in events if each["decision"] == "play" and len(each["legal"]) > 1]
    assert list(zip(rows.seat, rows.action, strict=True)) == [
        (each["seat"], each["action"]) for each in asked
    ]


def test_recording_changes_no_game_and_each_row_has_its_seats_result():
    run = play(record="play", counts="wilds_played", players=4, threads=2)
    assert run.to_dict() == play(counts="wilds_played", players=4).to_dict()
    rows = run.decisions.assign(wilds_played=lambda rows: rows.wild * rows.number)
    by_seat = rows.groupby(["game", "seat"]).agg(
        {"entry": "max", "strategy": "first", "win": "mean", "wilds_played": "sum"}
    )
    expected = run.games.set_index(["game", "seat"])[by_seat.columns]
    pd.testing.assert_frame_equal(by_seat, expected, check_dtype=False)


def test_compiled_rows_are_those_of_python_and_the_chosen_among_the_alternatives():
    rows = play(record="play", games=2).decisions
    every = play(record="play", games=2, alternatives=True, jit=False).decisions
    chosen = every[every.chosen].drop(columns="chosen").reset_index(drop=True)
    pd.testing.assert_frame_equal(chosen.astype({"action": str}), rows.astype({"action": str}))


@pytest.mark.parametrize("rules", find_game("rummy").schema.presets)
def test_hands_add_up_to_the_game_and_each_decision_has_its_hands_score(rules):
    run = play("rummy", games=10, rules=rules, record=["draw", "hands"])
    by_seat, games = run.hands.groupby(["game", "seat"]), run.games.set_index(["game", "seat"])
    assert (by_seat.size() == games.hands).all()
    assert (by_seat.score.cumsum() == run.hands.total).all()
    bonus = run.to_dict()["rules"]["game_bonus"] * (games.win > 0)
    assert (by_seat.total.last() + bonus == games.score).all()
    both = run.decisions.merge(run.hands, on=["game", "hand", "seat"], suffixes=("", "_after"))
    assert len(both) == len(run.decisions) > 0
    assert (both.hand_score == both.score).all() and (both.hand + 1 == both.hand_number).all()


def test_rows_that_overflow_the_tape_are_played_again(monkeypatch):
    expected = play(record="play", games=4, jit=False).decisions
    monkeypatch.setattr(recording, "MOST_ROWS_A_GAME", expected.groupby("game").size().max())
    pd.testing.assert_frame_equal(play(record="play", games=4, jit=False).decisions, expected)
    monkeypatch.setattr(recording, "MOST_ROWS_A_GAME", 5)
    with pytest.raises(InputError, match="game 0 has more than 5 rows"):
        play(record="play", jit=False)


@pytest.mark.parametrize(("game", "record"), [("palace", "play"), ("rummy", "draw,hands")])
def test_a_stored_recording_loads_grows_and_is_plain_parquet(game, record, tmp_path):
    play(game, record=record, out=tmp_path, games=15)
    grown, fresh = play(game, out=tmp_path), play(game, record=record)
    for number, table in enumerate(["decisions", "hands"][: len(record.split(","))], 1):
        expected = getattr(fresh, table)
        for run in (grown, simulator.load(tmp_path)):
            pd.testing.assert_frame_equal(getattr(run, table), expected)
        files = pd.read_parquet(sorted(tmp_path.glob(f"tables/{number:04}-*.parquet")))
        assert files.astype(str).equals(expected.drop(columns="strategy").astype(str))


def test_a_damaged_table_is_noticed_and_played_again(tmp_path):
    expected = play(record="play", out=tmp_path).decisions
    next(tmp_path.glob("tables/*.parquet")).write_bytes(b"oops")
    with pytest.raises(InputError, match="is damaged"):
        simulator.load(tmp_path)
    pd.testing.assert_frame_equal(play(record="play", out=tmp_path).decisions, expected)


def test_a_recording_that_would_not_fit_is_refused_at_the_start():
    with pytest.raises(InputError, match=r"the limit in memory is 2 GB; play at most [\d,]+ games"):
        play(record="play", games="1000M")


def test_beyond_the_limit_a_run_can_be_stored_but_not_read_into_memory(monkeypatch, tmp_path):
    monkeypatch.setattr(recorded, "MOST_BYTES", 10_000)
    with pytest.raises(InputError, match="give out=DIR"):
        play(record="play")
    run = play(record="play", out=tmp_path)
    with pytest.raises(InputError, match="Polars or DuckDB"):
        _ = run.decisions


def test_a_table_that_was_not_recorded_says_how_to_get_it():
    with pytest.raises(InputError, match="with record=, name a decision"):
        _ = play().decisions


def test_a_plain_run_imports_nothing_for_counting_or_recording():
    code = "import simulator, sys; repr(simulator.simulate('palace', games=9)); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    ends = (
        "counter",
        "counters",
        "counting",
        "counted",
        "findings",
        "recording",
        "recorded",
        ".tape",
    )
    assert "simulator.analysis.study" in modules
    assert [name for name in modules if name.endswith(ends)] == []
