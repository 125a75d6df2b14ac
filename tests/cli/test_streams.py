"""Output that nobody reads, or that has few characters."""

import io
import os
import subprocess
import sys
from pathlib import Path

import pytest

from simulator.cli.printing import prepare_streams
from tests.cli.test_process import UPCARD, run

SIMULATE = "simulate palace --games 4 --seed 1 --no-jit --report page.html --plot plot.svg"


@pytest.mark.parametrize("redirection", ["2>&1", ">&- 2>&-"], ids=["a closed pipe", "no streams"])
def test_files_are_written_though_nobody_reads_the_output(tmp_path, redirection):
    reading, writing = os.pipe()
    os.close(reading)
    command = ["sh", "-c", f'"$0" {SIMULATE} {redirection}', UPCARD]
    done = subprocess.run(command, stdout=writing, cwd=tmp_path, check=False)
    os.close(writing)
    assert done.returncode == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == ["page.html", "plot.svg"]


def test_files_are_written_though_printing_fails(upcard, monkeypatch):
    def fail(*_arguments):
        raise OSError("No space left on device")

    monkeypatch.setattr("simulator.cli.printing.print_text", fail)
    status, _, err = upcard(SIMULATE)
    assert status == 1 and "No space left" in err
    assert Path("page.html").exists() and Path("plot.svg").exists()


def test_a_link_that_leads_back_to_itself_is_refused_before_play(upcard):
    Path("page.html").symlink_to("page.html")
    assert "cannot write a page" in upcard(SIMULATE).refusal


@pytest.mark.parametrize(
    ("encoding", "shown"),
    [
        ("utf-8", "A♣ 2♦ K♥ 10♠ ± é 王"),
        ("cp1252", "AC 2D KH 10S ± é \\u738b"),
        ("ascii", "AC 2D KH 10S +- \\xe9 \\u738b"),
    ],
)
@pytest.mark.parametrize("name", ["stdout", "stderr"])
def test_what_an_encoding_lacks_is_spelt_out(monkeypatch, name, encoding, shown):
    for each in ("stdout", "stderr"):
        monkeypatch.setattr(sys, each, io.TextIOWrapper(io.BytesIO(), encoding))
    prepare_streams()
    stream = getattr(sys, name)
    print("A♣ 2♦ K♥ 10♠ ± é 王", end="", file=stream, flush=True)
    assert stream.buffer.getvalue().decode(encoding) == shown


def test_a_replay_keeps_its_suits_in_windows_1252(upcard):
    line = "replay rummy --seed 1 --game 0 --set hands=1 --no-jit"
    with_symbols = upcard(line).out
    assert "♥" in with_symbols
    piped = run(UPCARD, *line.split(), PYTHONIOENCODING="cp1252").stdout
    assert piped == with_symbols.translate(str.maketrans("♣♦♥♠", "CDHS"))


def test_hidden_cards_do_not_read_as_a_three(upcard):
    out = upcard("replay palace --seat lowest --seat lowest --seed 1 --view 0 --no-jit").out
    assert "Seat 0 is dealt 6 8 K in hand, 5 5 A face up, 3 cards face down." in out
    assert "Seat 1 is dealt 3 cards in hand, 9 J A face up, 3 cards face down." in out


def test_a_run_that_reads_no_file_does_not_import_ftfy():
    done = run(UPCARD, "rules", "palace", "pub", PYTHONVERBOSE="1")
    assert "import 'simulator.core.notation.files'" in done.stderr and "ftfy" not in done.stderr
