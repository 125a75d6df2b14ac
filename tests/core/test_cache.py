"""Machine code on disk is reused, is never stale, and is never needed."""

import pytest

from simulator.core import cache, compiler
from simulator.core.dependencies import fingerprint, reachable
from simulator.core.game import find_game
from simulator.core.kernel import native
from simulator.core.notices import notice_once
from simulator.palace import pile, turns

SOURCE = """\
from simulator.core.kernel import kernel

STEP = 1

@kernel
def callee(number):
    return number + STEP

@kernel
def entry(number):
    return callee(number) * 2
"""


@pytest.fixture
def later_run(tmp_path, monkeypatch, capsys):
    """Runs a kernel as a new process would: the result, and whether it said it was compiling."""
    monkeypatch.setenv("UPCARD_CACHE_DIR", str(tmp_path / "cache"))

    def run(source=SOURCE):
        names = {}
        exec(source, names)
        monkeypatch.setattr(compiler, "_results", {})
        notice_once.cache_clear()
        return native(names["entry"])(10), capsys.readouterr().err.startswith("Compiling")

    return run


def test_a_later_run_does_not_compile(later_run):
    assert [later_run(), later_run()] == [(22, True), (22, False)]
    assert later_run(f"# A comment.\n\n{SOURCE}") == (22, False)


@pytest.mark.parametrize(
    ("old", "new", "result"), [("STEP = 1", "STEP = 2", 24), ("+", "-", 18), ("* 2", "* 3", 33)]
)
def test_an_edit_to_a_constant_or_to_any_function_takes_effect(later_run, old, new, result):
    later_run()
    assert later_run(SOURCE.replace(old, new)) == (result, True)
    assert later_run() == (22, False)


def test_an_edit_deep_in_an_engine_changes_its_key(monkeypatch):
    play_batch = find_game("palace").play_batch
    assert pile.burn_pile in reachable(play_batch)
    before = fingerprint(play_batch)
    monkeypatch.setattr(turns, "FOUR", 5)
    assert fingerprint(play_batch) != before


@pytest.mark.parametrize("length", [0, 500])
def test_a_damaged_entry_is_compiled_again(later_run, length):
    later_run()
    (entry,) = cache.folder().iterdir()
    entry.write_bytes(entry.read_bytes()[:length])
    assert [later_run(), later_run()] == [(22, True), (22, False)]


def test_with_no_writable_place_every_run_compiles(later_run, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("UPCARD_CACHE_DIR", str(tmp_path / "file/cache"))
    assert [later_run(), later_run()] == [(22, True), (22, True)]


def test_old_entries_are_pruned_and_other_files_left(later_run, monkeypatch):
    monkeypatch.setattr(cache, "MOST_ENTRIES", 2)
    cache.folder().mkdir()
    (cache.folder() / "notes.txt").touch()
    for step in "345":
        later_run(SOURCE.replace("STEP = 1", f"STEP = {step}"))
    assert sorted(path.suffix for path in cache.folder().iterdir()) == [".code", ".code", ".txt"]
    assert later_run(SOURCE.replace("STEP = 1", "STEP = 5")) == (30, False)
