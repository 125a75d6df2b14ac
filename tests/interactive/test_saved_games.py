"""A saved game reads back as it was, or is refused with the step at fault."""

import json
from pathlib import Path

import pytest

import simulator
from simulator import InputError
from simulator.interactive import saved_games
from tests.interactive.cases import each_rule_set, play_out, short

pytestmark = pytest.mark.slow


FIRST_VERSION = Path(__file__).with_name("saved")


def palace():
    return play_out(simulator.new_game("palace", seed=1), "lowest").to_dict()


@each_rule_set
def test_a_game_reads_back_as_it_was_saved(game, rules, tmp_path):
    played = play_out(simulator.new_game(game.name, seed=1, **short(game, rules)), "random")
    for each in (played, played.before(len(played.history) // 2)):
        simulator.save_game(each, path := tmp_path / "game.json")
        assert json.loads(path.read_text()) == {"version": 1, **each.to_dict()}
        assert simulator.load_game(path).to_dict() == each.to_dict()


@pytest.mark.parametrize("name", ["palace", "rummy"])
def test_files_of_the_first_version_still_load(name):
    path = FIRST_VERSION / f"{name}.json"
    assert (
        simulator.load_game(path).result["wins"] == json.loads(path.read_text())["result"]["wins"]
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_replay_that_windows_redirected_into_a_file_is_read(upcard, encoding):
    printed = upcard("replay rummy --seat greedy:recall=0.5 --rules pagat --seed 4 --format json")
    Path("game.json").write_text(printed.out, encoding, newline="\r\n")
    assert simulator.load_game("game.json").result == printed.json["result"]


def in_step(number, **changes):
    return lambda data: data["steps"][number - 1].update(changes)


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        (in_step(5, action="play A A A A"), "step 5 of the replay: 'play A A A A' is not legal"),
        (in_step(6, hand=["A"]), "step 6 of the replay: it gives hand as ['A']"),
        (in_step(3, drew=["joker"]), "step 3 of the replay: it gives drew"),
        (in_step(7, seat=9), "step 7 of the replay: seat"),
        (in_step(4, action=None), "step 4 of the replay: it has no action"),
        (lambda data: data["steps"].pop(0), "step 1 of the replay"),
        (lambda data: data.update(steps=data["steps"][:9]), "step 10 is missing"),
        (lambda data: data.update(steps=data["steps"] * 2), "the game is over before"),
        (lambda data: data.update(steps="none"), "steps must be a list"),
        (lambda data: data["result"]["wins"].reverse(), "the replay's end: it gives wins"),
        (lambda data: data["deal"]["stock"].reverse(), "deal is not that of game 0"),
        (lambda data: data.update(version=3), "newer Upcard"),
        (lambda data: data.update(version="1"), "version is damaged"),
        (lambda data: data.pop("seed"), "'seed' is missing"),
        (lambda data: data.update(players=99), "99"),
        (lambda data: data["rules"].update(skipp=8), "skipp"),
    ],
)
def test_an_edited_game_is_refused(upcard, edit, reason):
    edit(data := palace())
    Path("game.json").write_text(json.dumps(data))
    refusal = upcard("review game.json").refusal
    assert refusal.startswith("Error: game.json: ") and reason in refusal


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "not JSON"),
        ("Palace, standard rules", "line 1, column 1"),
        ("[1, 2]", "a JSON object"),
        ("[" * 100_000, "too deep"),
        ("1" * 10_000, "too long"),
        ("\0\1\2", "not plain text"),
    ],
    ids=lambda text: repr(text[:12]),
)
def test_a_file_that_is_no_game_is_refused(upcard, text, reason):
    Path("game.json").write_text(text)
    assert reason in upcard("review game.json").refusal


def test_a_file_that_was_cut_short_is_refused_with_its_step(upcard):
    Path("game.json").write_text('"action"'.join(json.dumps(palace()).split('"action"')[:13]))
    assert "damaged near step 12" in upcard("review game.json").refusal


def test_a_file_that_is_missing_or_too_large_is_refused(upcard, monkeypatch):
    monkeypatch.setattr(saved_games, "LARGEST_MIB", 2)
    Path("game.json").write_text(json.dumps(palace()) + " " * (2 << 20))
    assert "limit of 2 MiB" in upcard("review game.json").refusal
    assert "cannot read saved game gone.json" in upcard("review gone.json").refusal


def test_a_game_that_cannot_be_saved_says_why(tmp_path):
    with pytest.raises(InputError, match=r"cannot save the game as .*: No such file"):
        simulator.save_game(simulator.new_game("palace"), tmp_path / "gone" / "game.json")
