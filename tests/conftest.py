"""What all the tests share."""

import json
import shlex
import signal
from typing import NamedTuple

import pytest

from simulator.cli.main import run
from simulator.core.contract.game import game_names
from simulator.core.notation.errors import notice_once
from simulator.policies import catalog as plugins
from simulator.policies.catalog import catalog
from simulator.runs.execution.workers import Threads
from simulator.storage import writing
from tests.browsing import CHROMIUM, OFFLINE
from tests.runs.helpers import PLUGIN

pytest.register_assert_rewrite("tests.palace.table", "tests.rummy.table", "tests.games.adapters")


def pytest_configure():
    # A shell starts a background job with Ctrl-C ignored, and `nohup` with hang-ups ignored. Some
    # tests send these. A child forgets a handler, but would go on ignoring.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if signal.getsignal(signal.SIGHUP) is signal.SIG_IGN:
        signal.signal(signal.SIGHUP, signal.SIG_DFL)


@pytest.fixture(autouse=True)
def _own_catalog(monkeypatch):
    """The policies, strategies and plug-ins that a test defines end with it."""
    monkeypatch.setattr(plugins, "_loaded", dict(plugins._loaded))
    notice_once.cache_clear()
    found = [catalog(name) for name in game_names()]
    tables = [
        table
        for each in found
        for table in (each.recipes, each.counters, each.features, *each.policies.values())
    ]
    before = [dict(table) for table in tables]
    yield
    for table, entries in zip(tables, before, strict=True):
        table.clear()
        table.update(entries)


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)

    @property
    def refusal(self):
        """The one line with which bad input was turned away."""
        lines = [line for line in self.err.splitlines() if not line.startswith("Compiling")]
        assert (self.status, self.out, len(lines)) == (2, "", 1), self
        return lines[0]


@pytest.fixture
def upcard(capsys, monkeypatch, tmp_path):
    """Carries out a command line in this process, in a scratch folder."""
    monkeypatch.chdir(tmp_path)

    def carry_out(line):
        capsys.readouterr()
        return Outcome(run(shlex.split(line)), *capsys.readouterr())

    return carry_out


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
