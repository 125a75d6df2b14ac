"""What differs on Homebrew, on Windows and in a container, as far as Linux can show it."""

import errno
import io
import os
import subprocess
import sys
from pathlib import Path

import pytest

import simulator
from simulator.cli import printing as streams
from simulator.core.notation import files as atomic_files
from simulator.core.notation.specs import command_line
from simulator.runs.cores import usable_cores
from simulator.storage import folder, writing


def test_the_standard_library_is_known_behind_a_link(tmp_path):
    (tmp_path / "prefix").symlink_to(sys.base_prefix)
    code = (
        f"import sys; sys.base_prefix = sys.base_exec_prefix = {str(tmp_path / 'prefix')!r};"
        "import collections, enum, math;"
        "from simulator.compiler.snapshot.origins import is_library;"
        "assert all(map(is_library, ['math', 'enum', 'collections']))"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.fixture
def open_manifest(monkeypatch):
    """As on Windows, while someone reads the manifest: the next so many replacements fail."""
    refusals, replace = [], Path.replace

    def refusing(draft, target):
        if target.name == "manifest.json" and target.exists() and refusals:
            raise PermissionError(errno.EACCES, refusals.pop())
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", refusing)
    monkeypatch.setattr(atomic_files, "sys", type("Windows", (), {"platform": "win32"}))
    monkeypatch.setattr(folder, "_QUIET_SECONDS", 0)
    monkeypatch.setattr(writing, "_LEAST_PATIENCE", 0)
    return refusals


def test_a_run_outlasts_a_reader_of_its_manifest(open_manifest, tmp_path, capsys):
    open_manifest += ["Access denied"] * 20
    simulator.simulate("palace", games=100, seed=1, out=tmp_path)
    assert not open_manifest and not simulator.load(tmp_path).partial
    assert "Waiting for another program to close manifest.json" in capsys.readouterr().err


def test_einval_from_a_pipe_means_that_its_reader_has_left():
    class Failing(io.FileIO):
        def write(self, content):
            raise OSError(errno.EINVAL, "Invalid argument")

    with type("Pipe", (streams._Pipe, Failing), {})(os.devnull, "w") as pipe:
        assert pipe.write(b"text") == 4


def test_commands_for_windows_keep_words_whole(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    words = ["upcard", "lowest:a=1,b=2", "my file.py", "a&b", "%PATH%", "C:\\x y\\"]
    assert command_line(words) == (
        'upcard "lowest:a=1,b=2" "my file.py" "a&b" ""^%"PATH"^%"" "C:\\x y\\\\"'
    )


def test_a_quota_of_processors_limits_the_cores(monkeypatch):
    real_open = open

    def with_a_quota(name, *more, **named):
        is_quota = name == "/sys/fs/cgroup/cpu.max"
        return io.StringIO("300000 100000") if is_quota else real_open(name, *more, **named)

    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(64)))
    monkeypatch.setattr(os.path, "exists", lambda name: name == "/sys/fs/cgroup/cpu.max")
    monkeypatch.setattr("builtins.open", with_a_quota)
    assert usable_cores() == 3
