"""No game is lost: not to another terminal, a signal, a look at its file, or a change of folder."""

import io
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import simulator
from simulator.interactive import saved_games
from simulator.network.player import weights_of
from simulator.policies.strategy_specs import parse_strategy
from tests.games.cases import GAMES

PLAY = "play palace --seed 1 --seat lowest"


def labels(name):
    return json.loads(Path(name).read_text())["seats"]


def test_a_file_that_another_terminal_has_written_is_left_to_it(typing, monkeypatch):
    typing(f"{PLAY} --save g.json", "1")
    finished = simulator.load_game("g.json")
    while not finished.over:
        finished.step("lowest")

    class Keyboard(io.StringIO):
        def readline(self, *_):
            simulator.save_game(finished, "g.json")
            return super().readline()

    monkeypatch.setattr("sys.stdin", Keyboard("1\n"))
    played = simulator.play("g.json")
    assert simulator.load_game("g.json").over
    assert simulator.load_game("g-2.json").history == played.history != finished.history


@pytest.mark.parametrize("ending", [signal.SIGHUP, signal.SIGTERM])
def test_a_closed_terminal_or_a_shutdown_rescues_the_game(ending, tmp_path):
    command = [Path(sys.executable).with_name("upcard"), *PLAY.split()]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    state = os.environ | {"XDG_STATE_HOME": str(tmp_path)}
    with subprocess.Popen(command, env=state, **pipes) as process:
        process.stdin.write("1\n1\nhelp\n")
        process.stdin.flush()
        next(line for line in process.stdout if line.startswith("help "))
        process.stdout.close()
        process.send_signal(ending)
        assert process.wait(timeout=60) == -ending
    (rescued,) = tmp_path.glob("upcard/*.json")
    assert sum(each.seat == 0 for each in simulator.load_game(rescued).history) == 2


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("yes please", "palace-1.json"),
        ("Yes, save it", "palace-1.json"),
        ("save the game", "palace-1.json"),
        ("save as mine.json", "mine.json"),
        ("yes, as mine.json please", "mine.json"),
        ("yes mine.json", "mine.json"),
        ("my game.json", "my game.json"),
        ("save 'game'", "game"),
    ],
)
def test_the_words_around_a_name_are_no_part_of_it(typed, name, typing):
    typing(PLAY, "1", "quit", typed)
    assert [each.name for each in Path().iterdir()] == [name]


def test_a_refusal_speaks_to_you(typing):
    assert "or name cards: you have 8 K A" in " ".join(typing(PLAY, "1", "9").out.split())


@pytest.mark.parametrize("options", ["", "--you 1", "--seat random", "--save g.json"])
def test_looking_at_a_saved_game_changes_nothing(options, typing):
    typing(f"{PLAY} --save g.json", "1", "1")
    before = Path("g.json").read_bytes(), Path("g.json").stat().st_mtime_ns
    assert typing(f"play g.json {options}", "undo", "quit").status == 0
    assert (Path("g.json").read_bytes(), Path("g.json").stat().st_mtime_ns) == before
    assert os.listdir() == ["g.json"]  # noqa: PTH208


def test_playing_on_from_another_seat_is_another_game(typing):
    typing(f"{PLAY} --save g.json", "1", "1")
    typing("play g.json --you 1", "1")
    assert (labels("g.json"), labels("g-2.json")) == (["you", "lowest"], ["master", "you"])


def test_millions_of_legal_plays_leave_a_file_that_loads(typing):
    rules = "standard:wild_rank=2,jokers=4,packs=2,hand_size=50,hands=1"
    typing(f"play rummy --rules {rules} --seat greedy --seed 51 --save g.json", *"1" * 6)
    assert Path("g.json").stat().st_size < 1 << 20
    assert len(simulator.load_game("g.json").history) > 1


def test_what_could_not_be_loaded_is_not_called_saved(monkeypatch, tmp_path):
    monkeypatch.setattr(saved_games, "LARGEST_MIB", 0)
    with pytest.raises(simulator.InputError, match="over the limit"):
        simulator.save_game(simulator.new_game("palace"), tmp_path / "g.json")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("home", ["first", "one, two"])
@pytest.mark.parametrize("file", ["g.json", "saved/g.json"])
def test_a_game_against_your_own_weights_resumes_from_any_folder(
    home, file, typing, monkeypatch, tmp_path
):
    for folder in ("mine", "saved"):
        Path(home, folder).mkdir(parents=True)
    shutil.copy(weights_of(parse_strategy(GAMES[0], "master")).path, f"{home}/mine/w")
    monkeypatch.chdir(home)
    typing(f"play palace --seat master:weights=mine/w --seed 2 --save {file}", "keep")
    for folder in (tmp_path, tmp_path / home / "saved"):
        monkeypatch.chdir(folder)
        before = len(simulator.load_game(tmp_path / home / file).history)
        assert typing(f"play '{tmp_path / home / file}'", "1").status == 0
        assert len(simulator.load_game(tmp_path / home / file).history) > before
