"""Killed processes and full disks."""

import errno
import subprocess
import sys
from pathlib import Path

import pytest

import simulator
from simulator import RunError
from tests.runs.helpers import CALLS, QUIET, chunks_in, printed, stored_rows
from tests.storage import killing

pytestmark = pytest.mark.slow


def assert_carries_on_as_if_unbroken(folder, **run):
    resumed = simulator.simulate(**run, out=folder)
    unbroken = simulator.simulate(**run, seed=resumed.seed, out=folder.with_name("unbroken"))
    assert printed(resumed) == printed(unbroken)
    assert stored_rows(folder).equals(stored_rows(folder.with_name("unbroken")))


def test_twenty_kills_lose_and_repeat_nothing(tmp_path, capsys):
    out, root = tmp_path / "run", Path(__file__).parents[2]
    done = subprocess.run(
        [sys.executable, "-m", killing.__name__, out], cwd=root, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    so_far = simulator.load(out).to_dict()
    assert so_far["partial"]
    assert len(chunks_in(out)) >= killing.KILLS * 4 // 5
    assert_carries_on_as_if_unbroken(out, **killing.RUN, games=so_far["games"] + 500)
    assert "chunk" not in done.stderr + capsys.readouterr().err


def test_a_file_size_limit_gives_one_clear_line_and_loses_nothing(tmp_path):
    out, kilobytes = tmp_path / "run", 30
    upcard = Path(sys.executable).with_name("upcard")
    command = [upcard, "simulate", "palace", "--games=50k", "--out", out]
    simulator.simulate("palace", games=1000, out=out)
    done = subprocess.run(
        ["bash", "-c", f'ulimit -f {kilobytes}; exec "$@"', "-", *command],
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith(f"Error: could not write to {out}: File too large.")
    assert done.stderr.count("\n") == 1
    assert 1000 <= simulator.load(out).to_dict()["games"] < 50_000
    assert_carries_on_as_if_unbroken(out, game="palace", games=50_000)


@pytest.mark.parametrize("kind", ["compare", "tune"])
def test_the_disk_may_fill_at_any_write(kind, tmp_path, monkeypatch):
    run, replace, room = {"games": 40, "seed": 1, **QUIET}, Path.replace, 0

    def replace_while_there_is_room(draft, target):
        nonlocal room
        if draft.name == ".upcard-draft" and (room := room - 1) < 0:
            raise OSError(errno.ENOSPC, "No space left on device")
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", replace_while_there_is_room)
    unbroken = printed(CALLS[kind](**run))
    room = 1000
    CALLS[kind](**run, out=tmp_path / "unbroken")
    for writes in range(1000 - room):
        out, room = tmp_path / str(writes), writes
        with pytest.raises(RunError, match=r"No space left on device.*same command carries on"):
            CALLS[kind](**run, out=out)
        assert not (out / ".upcard-draft").exists()
        room = 1000
        assert printed(CALLS[kind](**run, out=out)) == unbroken
        assert stored_rows(out).equals(stored_rows(tmp_path / "unbroken"))
