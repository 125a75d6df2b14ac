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

pytestmark = pytest.mark.slow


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
    assert "import 'simulator.palace.engine.moves'" in done.stderr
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


def test_a_file_that_hides_our_package_is_named(tmp_path):
    (tmp_path / "simulator.py").write_text("raise ImportError('This must not be run.')")
    done = run(UPCARD, "simulate", "palace", PYTHONPATH=str(tmp_path))
    assert done.returncode == 2
    assert "simulator.py hides" in done.stderr and done.stderr.count("\n") == 1


@pytest.mark.parametrize(
    ("files", "module"),
    [
        (["strategies.py"], "strategies"),
        (["strategies/mine.py"], "strategies.mine"),
        (["strategies/__init__.py", "strategies/palace.py"], "strategies.palace"),
    ],
)
def test_a_users_own_strategies_work_beside_ours(tmp_path, files, module):
    for name in files:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("OWN = 1")
    (tmp_path / "mine.py").write_text(f"from {module} import OWN")
    play = "import simulator, mine; simulator.simulate('palace', games=2, jit=False)"
    assert run(sys.executable, "-c", play, cwd=tmp_path).returncode == 0
    assert run(UPCARD, "strategies", "palace", "--plugin", "mine.py", cwd=tmp_path).returncode == 0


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

    where = run(scripts / "python", "-c", "import simulator; print(simulator)", cwd=tmp_path)
    assert str(packages) in where.stdout
    line = "simulate palace --games 100 --seed 1 --format json"
    assert upcard(line).out == run(scripts / "upcard", *line.split(), cwd=tmp_path).stdout
    assert not (packages / "strategies").exists()
    for folder, package in {"simulator": "simulator", "strategies": "upcard_strategies"}.items():
        assert sources(ROOT / folder) == sources(packages / package)


def sources(folder):
    paths = folder.rglob("*.*")
    return {path.relative_to(folder) for path in paths if path.suffix not in (".pyc", ".md")}
