"""Machine code on disk is reused, is never stale, and is never needed."""

import os
import subprocess
import sys
import time

import numba
import pytest

from simulator import palace
from simulator.compiler import disk_cache as cache
from simulator.compiler import machine_code as compiler
from simulator.compiler import source_digest as sources
from simulator.compiler.native import native
from simulator.compiler.snapshot.copier import Copier
from simulator.core.contract.game import find_game
from simulator.core.engine.policy_calls import Binding, Decider, ask
from simulator.core.jit import new
from simulator.core.notation.errors import notice_once

SOURCE = """\
STEP = 1

def callee(number):
    return number + STEP

def entry(view, params):
    return callee(view.moves) * 2
"""


@pytest.fixture
def later_run(tmp_path, monkeypatch, capsys):
    """Runs a policy as a new process would: the result, and whether it said it was compiling."""
    view, decider = new(find_game("palace").view), new(Decider)
    view.moves = 10

    def run(source=SOURCE):
        names = {}
        exec(source, names)
        monkeypatch.setattr(compiler, "_results", {})
        notice_once.cache_clear()
        capsys.readouterr()
        address = compiler.policy_address(Copier().snapshot(names["entry"]), view, decider)
        compiled = capsys.readouterr().err.startswith("Compiling")
        Binding(None, decider, address).install(decider)
        return native(ask)(decider, view), compiled

    run()
    monkeypatch.setenv("UPCARD_CACHE_DIR", str(tmp_path / "cache"))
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


def test_one_of_numbas_settings_compiles_afresh(later_run, monkeypatch):
    later_run()
    monkeypatch.setattr(numba.config, "LOOP_VECTORIZE", 0)
    assert later_run() == (22, True)


def test_an_edit_deep_in_an_engine_changes_its_key(tmp_path, monkeypatch):
    def digest():
        sources._source.cache_clear()
        sources._digest.cache_clear()
        return sources.source_digest([find_game("palace").play_batch.__module__])

    before, real_path = digest(), sources._path
    module = palace.play.__module__
    edited = tmp_path / "edited.py"
    edited.write_text(real_path(module).read_text().replace("_BYTE = 0xFF", "_BYTE = 0x7F"))
    monkeypatch.setattr(
        sources, "_path", lambda name: edited if name == module else real_path(name)
    )
    assert digest() is None  # It is newer than the code that this process runs.
    os.utime(edited, (time.time(), 0))
    assert digest() not in (None, before)
    monkeypatch.undo()
    assert digest() == before is not None


@pytest.mark.parametrize("length", [0, 500])
def test_a_damaged_entry_is_compiled_again(later_run, length):
    later_run()
    (entry,) = cache.folder().glob("*.*")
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
    assert sorted(path.suffix for path in cache.folder().glob("*.*")) == [".code", ".code", ".txt"]
    assert later_run(SOURCE.replace("STEP = 1", "STEP = 5")) == (30, False)


def test_two_processes_do_not_compile_the_same_kernel(tmp_path):
    code = """
import sys, time
from pathlib import Path
from simulator.compiler import machine_code
from simulator.compiler.native import native
from simulator.core.engine.random_streams import scramble

def slowly(*arguments, build=machine_code.whole_program, **options):
    print("built")
    time.sleep(1)
    return build(*arguments, **options)

machine_code.whole_program = slowly
Path(sys.argv[1]).touch()
while not Path(sys.argv[2]).exists():
    time.sleep(0.01)
print(native(scramble)(1))
"""
    env, flags = os.environ | {"UPCARD_CACHE_DIR": str(tmp_path)}, [tmp_path / "a", tmp_path / "b"]
    both = [
        subprocess.Popen([sys.executable, "-c", code, *each], env=env, stdout=subprocess.PIPE)
        for each in (flags, flags[::-1])
    ]
    built, loaded = sorted((each.communicate()[0].split() for each in both), key=len, reverse=True)
    assert built == [b"built", *loaded] and len(loaded) == 1
