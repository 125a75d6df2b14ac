"""Carrying on, and all that must be refused."""

import shutil

import pytest

import simulator
from simulator import InputError, RunError
from simulator.analysis.tune import space
from simulator.storage.folder import Folder
from simulator.storage.writing import WritingRunner
from tests.runs.helpers import (
    CALLS,
    PLUGIN,
    QUIET,
    chunks_in,
    contents,
    manifest_of,
    printed,
    rewrite,
    stored_rows,
)


def palace(out, seats=None, **more):
    return simulator.simulate("palace", seats, out=out, **{"games": 2000, **QUIET, **more})


@pytest.fixture
def played(monkeypatch):
    """The deals that are played from now on, but for the sample that vouches for a run."""
    deals, play = [], WritingRunner._play
    monkeypatch.setattr(
        WritingRunner,
        "_play",
        lambda self, job, items: deals.extend(items) or play(self, job, items),
    )
    return deals


def test_the_same_command_plays_nothing_and_more_games_play_only_the_rest(tmp_path, played):
    first = palace(tmp_path)
    played.clear()
    assert printed(palace(tmp_path)) == printed(first)
    assert played == []
    longer = palace(tmp_path, games=2500)
    assert played == list(range(2000, 2500))
    assert printed(longer) == printed(palace(None, games=2500, seed=first.seed))


@pytest.mark.parametrize("kind", [kind for kind in CALLS if kind != "tune"])
def test_an_extended_run_is_the_same_as_one_that_was_long_from_the_start(kind, tmp_path):
    CALLS[kind](games=101, seed=8, out=tmp_path, **QUIET)
    extended = CALLS[kind](games=333, out=tmp_path, **QUIET)
    assert printed(extended) == printed(CALLS[kind](games=333, seed=8, **QUIET))
    assert printed(simulator.load(tmp_path)) == printed(extended)
    assert not stored_rows(tmp_path).duplicated(["match", "game", "seat"]).any()


def test_more_generations_extend_a_tuning(tmp_path):
    def tune(generations, **more):
        options = {"games": 40, "population": 4, "seed": 2, **QUIET, **more}
        return printed(
            simulator.tune("palace", "lowest:play=spend", generations=generations, **options)
        )

    tune(2, out=tmp_path)
    assert tune(4, out=tmp_path) == tune(4) == printed(simulator.load(tmp_path))


def test_a_tuning_opens_though_its_library_would_now_try_other_points(tmp_path, monkeypatch):
    tuned = CALLS["tune"](games=40, seed=2, out=tmp_path, **QUIET)
    ask = space.Evolution.ask
    monkeypatch.setattr(
        space.Evolution, "ask", lambda self: [[x / 2 for x in point] for point in ask(self)]
    )
    assert printed(CALLS["tune"](games=40, seed=2, **QUIET)) != printed(tuned)
    assert printed(simulator.load(tmp_path)) == printed(tuned)


def test_another_spelling_of_the_same_run_carries_on(tmp_path, played):
    (tmp_path / "ours.toml").write_text("skip = 8")
    palace(tmp_path / "run", "lowest", rules="standard:skip=8")
    played.clear()
    palace(tmp_path / "run", ["LOWEST:swap=none", "lowest"], rules=tmp_path / "ours.toml")
    assert played == []


@pytest.mark.parametrize(
    ("words", "named"),
    [
        ("simulate palace --seed 2", "it has seed 1, not 2"),
        ("simulate palace --set skip=8", "its rules have skip=none, not 8"),
        ("simulate palace --seat random", "its line-up has lowest:swap=high, not random"),
        ("simulate palace --players 3", "the number of its players is 2, not 3"),
        ("simulate palace --fixed-seats", "its seats are drawn, not fixed"),
        ("simulate palace --games 99", "it has games 100, not 99"),
        ("simulate rummy", "it is `simulate palace`, not `simulate rummy`"),
        ("compare palace lowest random", "it is `simulate palace`, not `compare palace`"),
    ],
)
def test_a_different_run_is_refused_saying_what_differs(tmp_path, command, words, named):
    palace(tmp_path, games=100, seed=1)
    before = contents(tmp_path)
    name, *rest = words.split()
    status, out, err = command(name, "--games", 100, *rest, "--out", tmp_path)
    assert (status, out) == (2, "")
    assert f"holds a different run: {named}" in err.splitlines()[-1]
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("LIMIT = 12", "LIMIT = 11", "the code of play policy stingy has changed"),
        ("rank >= LIMIT", "rank > LIMIT", "the code of play policy stingy has changed"),
        ("Param(1,", "Param(2,", "its lowest:play=stingy has play.keep=1, not 2"),
    ],
)
def test_an_edited_plug_in_is_refused(tmp_path, plugin, old, new, named):
    palace(tmp_path / "run", "lowest:play=stingy", plugins=plugin)
    plugin.write_text(PLUGIN.replace(old, new))
    with pytest.raises(InputError, match=named):
        palace(tmp_path / "run", "lowest:play=stingy", plugins=plugin)


def test_a_plug_in_that_was_only_moved_and_commented_carries_on(tmp_path, plugin, played):
    palace(tmp_path / "run", "lowest:play=stingy", plugins=plugin)
    moved = tmp_path / "moved.py"
    moved.write_text("# Ours.\n\n" + PLUGIN.replace("slowly", "one by one"))
    played.clear()
    palace(tmp_path / "run", "lowest:play=stingy", plugins=moved)
    assert played == []


def test_a_policy_that_never_played_can_be_mended(tmp_path, plugin):
    plugin.write_text(PLUGIN.replace("min(held, params.keep) if is_high(rank) else held", "9"))
    with pytest.raises(RunError, match="illegal action"):
        palace(tmp_path / "run", "lowest:play=stingy", plugins=plugin)
    plugin.write_text(PLUGIN)
    assert not palace(tmp_path / "run", "lowest:play=stingy", plugins=plugin).partial


def test_an_unfinished_run_can_be_cut_down_to_what_it_has(tmp_path):
    first = palace(tmp_path)
    rewrite(tmp_path, finished=False, study=manifest_of(tmp_path)["study"] | {"games": 10**9})
    with pytest.raises(InputError, match="it has games 1000000000, not 1999"):
        palace(tmp_path, games=1999)
    assert printed(palace(tmp_path)) == printed(first) == printed(simulator.load(tmp_path))


def flip_a_bit(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 3] ^= 1
    path.write_bytes(content)


@pytest.mark.parametrize("which", [0, 2, -1])
@pytest.mark.parametrize(
    ("harm", "state"),
    [
        (flip_a_bit, "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:-9]), "damaged"),
        (lambda path: path.write_bytes(b""), "damaged"),
        (lambda path: path.unlink(), "missing"),
    ],
)
def test_a_lost_chunk_is_named_and_played_again(
    tmp_path, small_chunks, played, capsys, which, harm, state
):
    first, rows = printed(palace(tmp_path)), stored_rows(tmp_path)
    chunk = chunks_in(tmp_path)[which]
    part, start, stop, _ = chunk.name.split("-")
    harm(chunk)
    with pytest.raises(InputError, match=f"games/{part}-{start}-{stop}-.* is {state}"):
        simulator.load(tmp_path)
    played.clear()
    assert printed(palace(tmp_path)) == first
    assert f"games/{part}-{start}-{stop}-" in capsys.readouterr().err
    assert played == list(range(int(start), int(stop)))
    assert stored_rows(tmp_path).equals(rows)


def test_a_chunk_of_another_run_or_an_old_copy_is_never_counted(tmp_path, small_chunks):
    ours, theirs = tmp_path / "ours", tmp_path / "theirs"
    first, rows = printed(palace(ours, seed=1)), stored_rows(ours)
    palace(theirs, seed=1, rules="pub", games=1500)
    for chunk in chunks_in(theirs):
        shutil.copy(chunk, ours / "games")
    shutil.copy(chunk, ours / "games" / chunk.name.replace("0000-", "0007-", 1))
    assert printed(palace(ours)) == first
    assert stored_rows(ours).equals(rows)


def test_a_second_writer_is_refused_while_a_reader_is_not(tmp_path):
    first = palace(tmp_path)
    with Folder(tmp_path).locked():
        with pytest.raises(InputError, match="another run is writing"):
            palace(tmp_path)
        assert printed(simulator.load(tmp_path)) == printed(first)


@pytest.mark.parametrize(
    ("name", "text"),
    [("notes.txt", "mine"), ("games/a.parquet", ""), ("manifest.json", '{"name": "my app"}'),
     ("manifest.json", "[1]"), ("manifest.json", "\xff not JSON"), ("manifest.json/x", "")],
)  # fmt: skip
def test_someone_elses_folder_is_never_written_into(tmp_path, command, name, text):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text(text)
    before = contents(tmp_path)
    for words in (["simulate", "palace", "--out"], ["report"], ["replay"]):
        status, _, err = command(*words, tmp_path)
        assert (status, err.count("\n")) == (2, 1)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("place", ["file", "file/run", "x" * 300])
def test_a_place_where_no_folder_can_be_is_refused(tmp_path, place):
    (tmp_path / "file").write_text("mine")
    with pytest.raises(InputError, match="cannot store a run in"):
        palace(tmp_path / place)
    assert contents(tmp_path) == {tmp_path / "file": b"mine"}


@pytest.mark.parametrize(
    "edit",
    [lambda text: text[:500], lambda _: "", lambda text: text.replace('"seed": 1', '"seed": 2')],
)
def test_a_damaged_manifest_is_noticed_and_left_alone(tmp_path, edit):
    palace(tmp_path, seed=1)
    path = tmp_path / "manifest.json"
    path.write_text(edit(path.read_text()))
    before = contents(tmp_path)
    for attempt in (palace, simulator.load):
        with pytest.raises(InputError, match="damaged or was edited"):
            attempt(tmp_path)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_manifest_that_an_editor_saved_again_still_opens(tmp_path, encoding):
    first, path = palace(tmp_path), tmp_path / "manifest.json"
    path.write_text(path.read_text(), encoding, newline="\r\n")
    assert printed(simulator.load(tmp_path)) == printed(first)


@pytest.mark.parametrize(
    "changes", [{"format_version": 2}, {"kind": "ladder"}, {"game": "whist"}, {"study": {"new": 1}}]
)
def test_what_a_later_release_stored_is_refused_clearly(tmp_path, changes):
    palace(tmp_path)
    rewrite(tmp_path, **changes)
    with pytest.raises(InputError, match=r"newer than Upcard .* upgrade"):
        simulator.load(tmp_path)
    before = contents(tmp_path)
    with pytest.raises(InputError):
        palace(tmp_path)
    assert contents(tmp_path) == before
