import shlex

import pytest

from simulator.runs.store import writing
from simulator.runs.workers import Threads
from tests.runs.helpers import PLUGIN


@pytest.fixture
def command(upcard):
    """As `upcard`, for words that may be paths and numbers."""
    return lambda *words: upcard(shlex.join(map(str, words)))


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
