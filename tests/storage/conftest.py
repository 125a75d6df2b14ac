import shlex
import shutil

import pytest

from simulator.runs.execution.workers import Threads
from simulator.storage import writing
from tests.runs.helpers import PLUGIN
from tests.storage.carrying_on import RELEASED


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
def released(tmp_path):
    """Makes a copy of a run that the first release stored."""
    return lambda name: shutil.copytree(RELEASED / name, tmp_path / name)


@pytest.fixture
def plugin(tmp_path):
    path = tmp_path / "mine.py"
    path.write_text(PLUGIN)
    return path
