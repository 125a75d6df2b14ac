"""The command as a process of its own: start-up, Ctrl-C, the terminal, and installation."""

import json
import os
import pty
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from simulator.cli.main import COMMANDS

ROOT = Path(__file__).parents[2]
UPCARD = str(Path(sys.executable).with_name("upcard"))
PATIENCE = 300


def run(*command, cwd=None, **environment):
    return subprocess.run(
        command, cwd=cwd, env=os.environ | environment, capture_output=True, text=True, check=False
    )


def test_help_imports_neither_numba_nor_pandas():
    program = (
        "import sys; from simulator.cli.main import run\n"
        f"for name in {('', *COMMANDS)}: assert run([*name.split(), '--help']) == 0\n"
        "print(sorted({'numba', 'pandas', 'matplotlib'} & set(sys.modules)))"
    )
    assert run(sys.executable, "-c", program).stdout.endswith("\n[]\n")


def test_a_warm_palace_run_compiles_nothing_and_loads_nothing_of_rummy(upcard):
    upcard("simulate palace --games 1")
    done = run(UPCARD, "simulate", "palace", "--games", "10", PYTHONVERBOSE="1")
    assert done.returncode == 0
    assert "import 'simulator.palace.engine'" in done.stderr
    assert "Compiling" not in done.stderr and "import 'simulator.rummy" not in done.stderr


def test_a_terminal_shows_progress_and_ctrl_c_prints_what_there_is(upcard):
    upcard("simulate palace --games 1")
    ours, theirs = pty.openpty()
    command = [
        UPCARD,
        "simulate",
        "palace",
        "--games",
        "1e11",
        "--format",
        "json",
        "--threads",
        "1",
    ]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=theirs,
        env=os.environ | {"TERM": "xterm", "COLUMNS": "120"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(theirs)
        try:
            shown = b""
            while b"left" not in shown:
                shown += os.read(ours, 4096)
            process.send_signal(signal.SIGINT)
            found = json.loads(process.communicate(timeout=PATIENCE)[0])
        finally:
            process.kill()
            os.close(ours)
    assert b"games/s" in shown and process.returncode == 130
    assert found["partial"] and 0 < found["games"] < 10**11
    assert found["players"][0]["win_rate"] > 0.5


@pytest.mark.parametrize("package", ["simulator", "strategies"])
def test_a_file_that_hides_one_of_our_packages_is_named(tmp_path, package):
    (tmp_path / f"{package}.py").write_text("raise ImportError('This must not be run.')")
    done = run(UPCARD, "simulate", "palace", PYTHONPATH=str(tmp_path))
    assert done.returncode == 2
    assert f"{package}.py hides" in done.stderr and done.stderr.count("\n") == 1


def test_a_wheel_runs_outside_the_checkout(tmp_path, upcard):
    """Its environment borrows our dependencies, but not the editable install beside them."""
    built = run(sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, ROOT, cwd=tmp_path)
    assert built.returncode == 0, built.stderr
    (wheel,), scripts = tmp_path.glob("*.whl"), tmp_path / "env/bin"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    pip = [sys.executable, "-m", "pip", "--python", scripts / "python", "install", "--quiet"]
    subprocess.run([*pip, "--no-index", "--no-deps", "--no-compile", wheel], check=True)
    (packages,) = tmp_path.glob("env/lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))

    where = run(scripts / "python", "-c", "import strategies; print(strategies)", cwd=tmp_path)
    assert str(packages) in where.stdout
    line = "simulate palace --games 100 --seed 1 --format json"
    assert upcard(line).out == run(scripts / "upcard", *line.split(), cwd=tmp_path).stdout
    for folder in ("simulator", "strategies"):
        sources = [path for path in (ROOT / folder).rglob("*.*") if path.suffix != ".pyc"]
        assert [path for path in sources if not (packages / path.relative_to(ROOT)).exists()] == []
