"""What is written, and that it comes back."""

import subprocess
import sys

import duckdb
import numpy as np
import polars as pl
import pytest

import simulator
from simulator import InputError
from simulator.analysis.study import execute
from simulator.core.contract.game import find_game
from simulator.storage.folder import Folder, read_manifest, write_manifest
from simulator.storage.writing import WritingRunner
from tests.runs.helpers import (
    CALLS,
    QUIET,
    DivisorStudy,
    chunks_in,
    contents,
    forbid_play,
    manifest_of,
    printed,
    stored_rows,
)


@pytest.mark.parametrize("kind", CALLS)
def test_storing_changes_nothing_and_loading_gives_the_same(
    kind, tmp_path, monkeypatch, small_chunks
):
    plain = CALLS[kind](games=400, seed=3, **QUIET)
    stored = CALLS[kind](games=400, seed=3, out=tmp_path, **QUIET)
    before = contents(tmp_path)
    forbid_play(monkeypatch)
    loaded = simulator.load(tmp_path)
    assert type(loaded) is type(plain)
    assert printed(loaded) == printed(stored) == printed(plain)
    assert repr(loaded) == repr(plain)
    assert contents(tmp_path) == before
    assert manifest_of(tmp_path)["kind"] == kind


@pytest.mark.parametrize("kind", CALLS)
def test_an_unfinished_run_loads_as_partial_wherever_it_stopped(kind, tmp_path):
    CALLS[kind](games=60, seed=3, out=tmp_path, **QUIET)
    folder = Folder(tmp_path)
    manifest = read_manifest(folder) | {"finished": False}
    for chunk in reversed(chunks_in(tmp_path)):
        chunk.unlink()
        manifest["parts"][int(chunk.name.split("-")[0])]["stored"] = []
        write_manifest(folder, manifest)
        loaded = simulator.load(tmp_path)
        assert loaded.to_dict()["partial"]
        assert "PARTIAL" in repr(loaded)


@pytest.mark.parametrize("game", ["palace", "rummy"])
def test_the_games_table_is_the_same_from_memory_and_from_disk(game, tmp_path, small_chunks):
    plain = simulator.simulate(game, players=3, games=700, seed=1, **QUIET)
    stored = simulator.simulate(game, players=3, games=700, seed=1, out=tmp_path, **QUIET)
    loaded = simulator.load(tmp_path)
    simulator.simulate(game, players=3, games=900, out=tmp_path, **QUIET)
    assert stored.games.equals(plain.games)
    assert loaded.games.equals(plain.games)


@pytest.mark.parametrize("stored", [False, True])
def test_beyond_the_stated_size_the_games_table_says_what_to_do(stored, tmp_path, monkeypatch):
    monkeypatch.setattr("simulator.analysis.simulate.study.MOST_ROWS_KEPT", 100)
    outs = [tmp_path / name if stored else None for name in "ab"]
    assert len(simulator.simulate("palace", games=50, out=outs[0]).games) == 100
    with pytest.raises(InputError, match="Polars or DuckDB"):
        simulator.simulate("palace", games=51, out=outs[1]).games  # noqa: B018


def test_pandas_polars_and_duckdb_read_the_games_unaided(tmp_path, small_chunks):
    run = simulator.simulate("rummy", players=3, games=1000, seed=1, out=tmp_path, **QUIET)
    files, expected = str(tmp_path / "games" / "*.parquet"), run.summary()
    by_pandas = stored_rows(tmp_path).eval("win = won / tied").groupby("entry")[["win", "score"]]
    means = (pl.col("won") / pl.col("tied")).mean(), pl.col("score").mean()
    by_polars = pl.scan_parquet(files).group_by("entry").agg(*means).sort("entry").drop("entry")
    by_duckdb = duckdb.sql(
        f"SELECT avg(won::INT / tied), avg(score) FROM '{files}' GROUP BY entry ORDER BY entry"
    )
    for found in (by_pandas.mean(), by_polars.collect().to_numpy(), by_duckdb.fetchall()):
        assert np.allclose(found, expected[["win_rate", "mean_score"]], rtol=1e-12)
    shared = ["game", "seat", "entry", "strategy", "score", "finished", "turns"]
    assert stored_rows(tmp_path)[shared].equals(run.games[shared].astype({"strategy": str}))


def test_tables_of_different_sizes_share_one_schema_and_the_manifest_names_each(tmp_path):
    simulator.sweep("palace", vary="players=2..4", games=24, seed=1, out=tmp_path, **QUIET)
    manifest, rows = manifest_of(tmp_path), stored_rows(tmp_path)
    matches = [match for part in manifest["parts"] for match in part["matches"]]
    assert not rows.duplicated(["match", "game", "seat"]).any()
    assert [len(match["lineup"]) for match in matches] == [2, 3, 4]
    for row in rows.itertuples():
        number = matches[row.match]["lineup"][row.entry]
        assert manifest["strategies"][number]["label"] == row.strategy


def test_a_game_takes_a_few_bytes_a_seat(tmp_path):
    simulator.simulate("palace", games=50_000, seed=1, out=tmp_path, **QUIET)
    assert sum(map(len, contents(tmp_path).values())) / (50_000 * 2) < 12


def test_the_manifest_holds_the_resolved_run_and_none_of_our_own_names(tmp_path, plugin):
    out, seats = tmp_path / "run", ["lowest:play=stingy,play.keep=2", "lowest"]
    simulator.simulate("palace", seats, games=5, rules="standard:skip=8", plugins=plugin, out=out)
    manifest = manifest_of(out)
    choice = manifest["strategies"][0]["choices"]["play"]
    assert (manifest["format_version"], manifest["finished"]) == (1, True)
    assert manifest["rule_sets"][0]["keys"].keys() == find_game("palace").schema.preset().keys()
    assert manifest["rule_sets"][0]["keys"]["skip"] == [8]
    assert (manifest["policies"][choice["policy"]]["name"], choice["values"]) == (
        "stingy",
        {"keep": 2},
    )
    text = (out / "manifest.json").read_text()
    assert "simulator" not in text
    assert "Study" not in text


def test_another_process_loads_without_the_plug_in_the_compiler_or_dask(tmp_path, plugin):
    out = tmp_path / "run"
    run = simulator.simulate("palace", "lowest:play=stingy", games=50, plugins=plugin, out=out)
    plugin.write_text("raise SystemExit('stored code was run')")
    script = (
        "import sys; from simulator.cli.main import run\n"
        "run(['report', sys.argv[1], '--format', 'json'])\n"
        "assert not {'numba', 'dask', 'distributed', 'strategies', 'pandas'} & set(sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script, out], capture_output=True, text=True)
    assert (done.returncode, done.stderr, done.stdout) == (0, "", printed(run))


def test_a_searcher_is_stored_with_its_rollout_strategy(tmp_path):
    seats = ["lowest:play=search,play.rollouts=6,play.rollout=random", "lowest"]
    run = simulator.simulate("palace", seats, games=4, seed=1, out=tmp_path, **QUIET)
    assert printed(simulator.load(tmp_path)) == printed(run)
    replayed = simulator.replay(tmp_path, number=3).to_dict()
    assert replayed == simulator.replay("palace", seats, seed=1, number=3).to_dict()
    seats[0] = seats[0].replace("=random", "=lowest")
    with pytest.raises(InputError, match="rollout=random, not "):
        simulator.simulate("palace", seats, games=4, out=tmp_path)


def test_a_table_is_stored_and_resumed_with_its_types(tmp_path, monkeypatch, small_chunks):
    study = DivisorStudy(find_game("palace"), 400)
    plain = execute(study, **QUIET)
    execute(study, out=tmp_path, **QUIET)
    next(tmp_path.glob("tables/*")).unlink()
    mended = execute(study, out=tmp_path, **QUIET)
    monkeypatch.setattr(WritingRunner, "_play", None)
    for table in (mended, execute(study, out=tmp_path, **QUIET)):
        assert [each.dtype for each in table.values()] == [each.dtype for each in plain.values()]
        assert all(np.array_equal(table[name], plain[name]) for name in plain)


def test_report_prints_the_tables_and_writes_the_same_page(tmp_path, command, plugin):
    out, page = tmp_path / "run", tmp_path / "page.html"
    words = ["palace", "lowest:play=stingy", "lowest", "--plugin", plugin, "--games", 100]
    _, tables, _ = command("compare", *words, "--out", out, "--report", page)
    assert command("report", out, "--format", "csv")[1].startswith("strategy_a,")
    assert not (out / "report.html").exists()
    assert command("report", out) == (0, tables, f"The page is {out}/report.html\n")
    assert (out / "report.html").read_text() == page.read_text()
    assert command("compare", *words, "--out", out)[:2] == (0, tables)
