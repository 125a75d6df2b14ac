import pytest

from simulator.cli.main import run
from simulator.runs.store import writing
from simulator.runs.workers import Threads
from tests.runs.helpers import PLUGIN


@pytest.fixture
def command(capsys):
    """Run a command line. Gives (status, stdout, stderr)."""

    def call(*words):
        capsys.readouterr()
        return run([str(word) for word in words]), *capsys.readouterr()

    return call


@pytest.fixture
def small_chunks(monkeypatch):
    """A few thousand games then make many files, packed both ways."""
    monkeypatch.setattr(Threads, "most_games", 256)
    monkeypatch.setattr(writing, "ROWS_FOR_A_FILE", 300)


@pytest.fixture
def plugin(tmp_path):
    path = tmp_path / "mine.py"
    path.write_text(PLUGIN)
    return path
