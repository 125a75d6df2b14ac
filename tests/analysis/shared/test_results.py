"""What holds for every command that answers a question."""

import csv
import html
import io
import json
import re
import tracemalloc
from pathlib import Path
from unittest.mock import patch

import pandas as pd
import pytest

import simulator
from simulator.analysis.shared.result import as_json
from simulator.runs.execution.runner import Runner
from tests.analysis.helpers import QUESTIONS, ask

DOCS = Path(__file__).parents[3] / "docs"
every_command = pytest.mark.parametrize("command", QUESTIONS)


def runners_with(**settings):
    start = Runner.__init__

    def started(runner, *arguments):
        start(runner, *arguments)
        vars(runner).update(settings)

    return patch.object(Runner, "__init__", started)


@pytest.mark.parametrize(
    ("command", "options"),
    [
        *((command, {}) for command in QUESTIONS),
        ("compare", {"precision": 0.03, "games": None}),
        ("compare", {"until_decided": True, "against": "random", "games": 3000}),
    ],
)
def test_chunks_and_threads_change_nothing(command, options):
    usual = as_json(ask(command, **options).to_dict())
    with runners_with(chunk_deals=37):
        assert as_json(ask(command, **options, threads=2).to_dict()) == usual


@every_command
def test_the_command_on_the_page_gives_the_same_findings(command, tmp_path, upcard):
    result = ask(command, games=301)
    with patch.object(type(result), "_pictures", lambda _: ()):
        result.report(tmp_path / "page.html")
    [shown] = re.findall("<code>(.*)</code>", (tmp_path / "page.html").read_text(encoding="utf-8"))
    line = html.unescape(re.sub("</?span>", "", shown)).removeprefix("upcard ")
    assert upcard(f"{line} --format json")[:2] == (0, as_json(result.to_dict()))


@every_command
def test_a_stored_run_opens_with_the_same_findings(command, tmp_path):
    ask(command, games=150, out=tmp_path / "run")
    ask(command, out=tmp_path / "run")
    assert simulator.load(tmp_path / "run").to_dict() == ask(command).to_dict()


@every_command
@pytest.mark.parametrize("interrupted", [False, True])
def test_one_deal_or_none_can_still_be_shown(command, interrupted, tmp_path):
    with runners_with(interrupted=interrupted):
        result = ask(command, games=1)
    assert json.loads(as_json(result.to_dict()))["partial"] == interrupted
    assert ("PARTIAL" in repr(result)) == interrupted
    assert not re.search(r"\bnan\b", repr(result))
    assert len(result.summary())
    for picture in result._pictures()[:: len(result._pictures()) - 1]:
        assert picture.draw(_axes()).get_title("left")


def _axes():
    from matplotlib.figure import Figure

    return Figure().add_subplot()


@every_command
def test_frames_have_categorical_names_and_ordered_intervals(command):
    frame = ask(command).summary()
    for name, column in frame.items():
        assert isinstance(column.dtype, pd.CategoricalDtype) or column.dtype.kind in "if"
        if f"{name}_low" in frame:
            assert column.between(frame[f"{name}_low"], frame[f"{name}_high"]).all()


@every_command
def test_every_column_and_field_is_documented(command):
    pages = (DOCS / f"{name}.md" for name in ("commands", "questions", "variants"))
    known = set(re.findall(r"`([\w.]+)", "".join(page.read_text("utf-8") for page in pages)))
    result = ask(command, **{"vary": "recall=0,1"} if command == "sweep" else {})
    tables = ("summary", "seats", "places", "means", "lengths", "pairings")
    columns = [name for each in tables if hasattr(result, each) for name in getattr(result, each)()]
    names = {re.sub("_(low|high|ci)$", "", name) for name in (*result.to_dict(), *columns)}
    assert names - known == set()


@every_command
def test_memory_does_not_grow_with_the_games(command):
    def peak(games):
        options = {"keep_games": False} if command == "simulate" else {}
        tracemalloc.start()
        with runners_with(chunk_deals=250):
            ask(command, games=games, **options)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    ask(command)
    # Keeping the rows would take over 25 bytes for each further game.
    assert peak(40_000) - peak(4000) < 400_000


@pytest.mark.parametrize(
    "line",
    [
        "sweep palace --vary swap=none,high --players 3",
        "sweep palace --vary players=2..4",
        "tournament palace lowest random lowest:swap=high lowest:offer=never --players 3",
        "variants palace standard pub --players 3",
    ],
)
def test_the_games_to_be_played_are_announced_exactly(line, upcard):
    said = upcard(f"{line} --games 100").err
    planned, done = re.findall(r"Play(?:ing|ed) ([\d,]+) games", said)
    assert planned == done


def test_a_name_that_starts_like_a_formula_stays_text_in_csv(tmp_path, upcard):
    (tmp_path / "=1+1.toml").write_text("skip = [8]\n")
    printed = upcard("variants palace pub =1+1.toml --games 50 --format csv").out
    rows = list(csv.DictReader(io.StringIO(printed)))
    assert rows[-1]["rules"].startswith("'=1+1")
    assert min(float(row["difference_low"] or 0) for row in rows) < 0
