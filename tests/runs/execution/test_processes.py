"""Python policies use further cores through processes, and play the same games there."""

import os
import time
from pathlib import Path
from unittest.mock import Mock

import pytest

import simulator
from simulator import RunError
from simulator.runs.execution import processes, seed_check
from tests.runs.helpers import printed

PLUGIN = """import functools, os, threading, time
from simulator import palace

HOME, TURNS, LOCK = os.getpid(), [], threading.Lock()


@functools.cache
def triangle(number):
    return number and number + triangle(number - 1)

class Picker:
    def pick(self, seen):
        return seen.legal_actions[triangle(seen.pile_size) % 2 and -1]

PICKER = Picker()

@palace.policy("swap", python=True)
def roaming(seen, params):
    if os.getpid() != HOME:
        open("elsewhere", "w").close()
    elif {waits} and not os.path.exists("elsewhere"):
        time.sleep(0.05)
    {deed}
    return PICKER.pick(seen) if seen.rng.random() < 0.5 else seen.legal_actions[-1]
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    """The policy dawdles here until another process has had a chunk."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(processes, "ALONE_SECONDS", 0)
    monkeypatch.setattr(processes, "usable_cores", lambda: 2)
    # The processes that check the seed would be taken for those that play.
    monkeypatch.setattr(seed_check, "WorkerProcess", Mock(side_effect=OSError))

    def simulate(deed="pass", waits=True, threads=2, games=2000):
        Path("bot.py").write_text(PLUGIN.format(deed=deed, waits=waits))
        options = {"games": games, "seed": 1, "threads": threads, "plugins": "bot.py"}
        return simulator.simulate("palace", ["lowest:swap=roaming", "lowest"], **options)

    return simulate


def has_children():
    time.sleep(0.2)
    return any(path.read_text() for path in Path(f"/proc/{os.getpid()}/task").glob("*/children"))


def test_other_processes_play_the_same_games_and_end_with_the_run(run):
    had_children = has_children()
    spread = run()
    assert Path("elsewhere").exists() and has_children() <= had_children
    assert printed(spread) == printed(run(threads=1))


def test_a_fault_in_another_process_is_explained_with_the_users_line(run):
    with pytest.raises(
        RunError, match=r"(?s)ZeroDivision.*bot.py, line 23 \(`1 /.*--plugin bot.py"
    ):
        run("1 / (not os.path.exists('elsewhere'))")


def test_a_process_that_dies_is_reported(run):
    with pytest.raises(RunError, match="ended with status 7"):
        run("os.getpid() == HOME or os._exit(7)")


@pytest.mark.parametrize(
    ("deed", "reason"),
    [("TURNS.append(1)", "changes TURNS as it plays"), ("LOCK.locked()", "cannot go to")],
)
def test_a_policy_that_cannot_be_shared_plays_on_one_core(run, capsys, deed, reason):
    alone = run(deed, waits=False, games=50)
    assert reason in capsys.readouterr().err
    assert printed(alone) == printed(run(deed, waits=False, games=50, threads=1))
