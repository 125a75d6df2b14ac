"""What earlier releases stored still opens, whole.

If a change breaks one of these tests, it breaks users' runs too: mend the code, not the fixture.
"""

import importlib
import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

import simulator
from simulator.core.contract.game import Column, Tally, game_names
from simulator.core.jit import Int32
from simulator.loading import STUDIES
from simulator.runs.execution.runner import Runner
from simulator.storage.folder import FORMAT_VERSION
from tests.runs.helpers import CALLS, QUIET, forbid_play, manifest_of, printed, stored_rows
from tests.storage.make_fixtures import FINDINGS

FIXTURES = sorted(path.parent for path in Path(__file__).parent.glob(f"format-*/*/{FINDINGS}"))
each_fixture = pytest.mark.parametrize(
    "folder", FIXTURES, ids=lambda path: f"{path.parent.name}/{path.name}"
)


def assert_holds(found, expected, where="findings"):
    """Fields may have been added, sentences reworded, and the last digits rounded otherwise."""
    if isinstance(expected, dict):
        for key in expected.keys() - {"sentence"}:
            assert_holds(found[key], expected[key], f"{where}.{key}")
    elif isinstance(expected, list):
        for index, pair in enumerate(zip(found, expected, strict=True)):
            assert_holds(*pair, f"{where}[{index}]")
    elif isinstance(expected, float):
        assert found == pytest.approx(expected, rel=1e-6, abs=1e-9), where
    else:
        assert found == expected, where


def test_todays_format_has_a_fixture_of_each_kind_and_of_each_game():
    manifests = [manifest_of(folder) for folder in FIXTURES]
    current = [each for each in manifests if each["format_version"] == FORMAT_VERSION]
    assert {each["kind"] for each in current} == STUDIES.keys()
    assert {each["game"] for each in current} == set(game_names())


@each_fixture
def test_it_gives_the_findings_that_it_gave(folder, monkeypatch):
    forbid_play(monkeypatch)
    monkeypatch.chdir(folder.parent)  # What `learn` found includes the name of its folder.
    result = simulator.load(folder.name)
    assert_holds(json.loads(printed(result)), json.loads((folder / FINDINGS).read_text()))
    assert len(result.summary())
    assert "seed 1" in repr(result)
    if manifest_of(folder)["kind"] == "simulate":
        assert result.games["entry"].equals(stored_rows(folder)["entry"])


@each_fixture
def test_it_does_not_mind_how_the_game_has_changed(folder, monkeypatch):
    before = printed(simulator.load(folder))
    description = importlib.import_module(f"simulator.{manifest_of(folder)['game']}.description")
    game = description.GAME

    class SeatRow(game.seat_row):
        bluffs: Int32

    later = replace(
        game,
        schema=replace(game.schema, check=lambda *_: pytest.fail("those rules are now refused")),
        baselines=None,
        default_lineup=(),
        default_games=7,
        seat_row=SeatRow,
        seat_columns={"bluffs": Column("Bluffs", ""), **game.seat_columns},
        tallies={name: Tally("Other bins", 3, 7) for name in [*game.tallies, "sighs"]},
    )
    monkeypatch.setattr(description, "GAME", later)
    assert printed(simulator.load(folder)) == before


def test_the_page_of_an_old_run_names_its_plug_in(command):
    folder = Path(__file__).with_name("format-1") / "simulate-plug-in"
    assert command("report", folder, "--report", "page.html").status == 0
    assert "--plugin mine.py" in re.sub("<.*?>", "", Path("page.html").read_text())


FRESH = 10**12
DEALS_AT_TEN_MILLION_GAMES = {
    "simulate": [(0, 10_000_000)],
    "compare": [(0, 20), (0, 5_000_000), (20, 24)],
    "tournament": [(0, 2_500_000)],
    "sweep": [(0, 5_000_000), (FRESH, 5_000_000)],
    "variants": [
        (0, 1_250_000),
        (0, 10_000_000),
        (FRESH, 3_333_334),
        (3 * FRESH, 10_000_000),
        (5 * FRESH, 333_334),
    ],
    "tune": [
        *((generation * 5_000_000, 5_000_000) for generation in range(3)),
        (FRESH, 25_000_000),
        (2 * FRESH, 100_000_000),
    ],
}
"""The first deal and the number of deals, for each request of the runs in `CALLS`."""


@pytest.mark.parametrize("kind", CALLS)
def test_a_large_run_asks_for_the_deals_that_format_1_stored(kind, monkeypatch):
    """Fixtures are too small to show how a study shares out a large effort."""
    asked, run = [], Runner.run

    def play_a_few(runner, matches, deals, reduce):
        asked.append((deals.start, len(deals)))
        return run(runner, matches, deals[:40], reduce)

    monkeypatch.setattr(Runner, "run", play_a_few)
    CALLS[kind](games="10M", seed=1, **QUIET)
    assert asked == DEALS_AT_TEN_MILLION_GAMES[kind]
