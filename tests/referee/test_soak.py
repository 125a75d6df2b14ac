"""The soak reports a disagreement, a crash and a hang, each with the game that it was in."""

import json
import os
import shlex
import time

import pytest

from simulator.cli.main import run
from simulator.core.contract.game import find_game
from tests.referee import trials
from tests.referee.soak import plan, verdicts
from tests.referee.transcript import Disagreement
from tests.referee.trials import Trial, Verdict

pytestmark = pytest.mark.slow


class Mishap:
    """Stands in for a trial whose machine code goes wrong in game 3."""

    def __init__(self, how):
        self.how = how

    def run(self, games, on_game):
        on_game(3)
        if self.how == "crash":
            os._exit(9)
        if self.how == "hang":
            time.sleep(60)
        return Verdict(games)

    def failure(self, number, what):
        return Verdict(number, what)


def test_the_soak_outlives_a_crash_and_a_hang():
    jobs = [(Mishap(how), 5) for how in ["crash", "hang", "none"]]
    assert list(verdicts(jobs, processes=1, patience=2)) == [
        Verdict(3, "The process died with exit code 9."),
        Verdict(3, "The game hangs: it was not over in 2 s."),
        Verdict(5),
    ]


def test_the_plan_holds_all_the_games_and_every_preset():
    jobs = plan("palace", games=11, rule_sets=3, seed=1)
    assert [games for _, games in jobs[:3]] == [4, 4, 3]
    assert {trial.name for trial, _ in jobs[3:]} == set(find_game("palace").schema.presets)


def test_a_disagreement_comes_with_the_command_that_replays_the_game(monkeypatch, capsys):
    seen = []

    def object_to_game_two(replay):
        seen.append(replay)
        if replay["number"] == 2:
            raise Disagreement("no")

    monkeypatch.setattr(trials, "judge", object_to_game_two)
    for game in ["palace", "rummy"]:
        verdict = Trial(game, 1, 0).run(5)
        assert verdict.games == 2
        assert verdict.fault.startswith("The referee disagrees: no\n")
        run([*shlex.split(verdict.fault.split("To see the game: upcard ")[1]), "--format", "json"])
        assert json.loads(capsys.readouterr().out) == seen[-1]
