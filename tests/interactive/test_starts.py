"""Games that begin from a position, or from a move of another game."""

import io
import json
from pathlib import Path

import pytest

import simulator
from tests.interactive.cases import play_out
from tests.runs.helpers import QUIET

SAVED = Path(__file__).parent / "saved"
STARTS = {
    "palace": {"hand": "3 3 9 K", "face_up": "10 A A", "pile": "5 8", "stock": 7},
    "rummy": {
        "hand": "7C 7D 2S 9H 2C 4D 5H 6S 8C 10D",
        "pile": "KS 7H",
        "melds": "JH JD JC",
        "total": 420,
        "their_total": 380,
    },
}
each_game = pytest.mark.parametrize("game", STARTS)


@each_game
def test_what_is_stated_is_so_and_the_rest_follows_the_seed(game):
    games = [simulator.new_game(game, start=STARTS[game], seed=seed) for seed in (1, 1, 2)]
    for played in games:
        assert sorted(map(str, played.observe(0).hand)) == sorted(STARTS[game]["hand"].split())
    first, again, other = (each.observe(1).hand for each in games)
    assert first == again != other


@each_game
def test_it_is_saved_as_version_2_and_opens_in_review(game, tmp_path):
    played = play_out(simulator.new_game(game, start=STARTS[game], seed=1), "expert")
    simulator.save_game(played, path := tmp_path / "game.json")
    assert json.loads(path.read_text())["version"] == 2
    assert simulator.load_game(path).to_dict() == played.to_dict()
    assert "stated position" in played.replay().text()
    assert len(simulator.review(path, games=20, seed=1, **QUIET).summary())


def test_the_totals_of_a_stated_position_count_in_the_result():
    played = play_out(simulator.new_game("rummy", start=STARTS["rummy"], seed=1), "expert")
    hands = played.to_dict()["hands"]
    scores = [sum(hand["scores"][seat] for hand in hands) for seat in (0, 1)]
    assert played.result["score"] == [420 + scores[0], 380 + scores[1]]


@each_game
def test_a_released_file_of_version_2_opens_whole(game):
    data = json.loads((path := SAVED / f"{game}-from-a-position.json").read_text())
    assert simulator.load_game(path).result == data["result"]


def test_play_from_a_move_starts_a_new_game_and_never_writes_the_file(upcard, monkeypatch):
    played = play_out(simulator.new_game("palace", seed=1), "lowest")
    simulator.save_game(played, "old.json")
    before = Path("old.json").read_bytes()
    monkeypatch.setattr("sys.stdin", io.StringIO("quit\n"))
    assert upcard("play old.json --from 9 --save new.json").status == 0
    assert simulator.load_game("new.json").history == played.history[:8]
    assert "old.json" in upcard("play old.json --from 9 --save old.json").refusal
    assert "give 1 to" in upcard("play old.json --from 999").refusal
    assert Path("old.json").read_bytes() == before


def test_play_begins_from_a_position_file(upcard, monkeypatch):
    Path("here.toml").write_text('hand = "3 3 9 K"\npile = "5 8"\nplayers = 3\n')
    monkeypatch.setattr("sys.stdin", io.StringIO("9\nquit\n"))
    assert upcard("play palace here.toml --seat lowest --save new.json").status == 0
    played = simulator.load_game("new.json")
    assert (played.players, played.history[0].action.text) == (3, "play 9")


def test_many_games_are_reviewed_by_player_and_metrics_are_never_pooled(upcard):
    for name, (game, seed) in {"a": ("palace", 1), "b": ("palace", 2), "c": ("rummy", 1)}.items():
        played = simulator.new_game(game, start=STARTS[game], seed=seed)
        simulator.save_game(play_out(played, "expert"), f"{name}.json")
    found = upcard("review a.json b.json c.json --games 20 --seed 1 --format json").json
    assert [each["file"] for each in found["reviews"]] == ["a.json", "b.json", "c.json"]
    assert [each["game"] for each in found["by_player"]] == ["palace", "rummy"]
    assert {"label", "metric", "mean_cost", "mean_cost_ci"} <= found["by_player"][0].keys()
    one = upcard("review a.json --games 20 --seed 1 --format json").json
    assert {"decisions", "reviews", "by_player"} <= one.keys()
    assert one["reviews"][0] == found["reviews"][0]


def test_long_paths_of_reviewed_games_are_told_apart(tmp_path):
    files = [tmp_path / f"{'long' * 20}-{end}.json" for end in "ab"]
    for file in files:
        played = simulator.new_game("palace", start=STARTS["palace"], seed=1)
        simulator.save_game(play_out(played, "expert"), file)
    printed = str(simulator.review(files, games=20, seed=1, progress=False))
    assert "-a.json" in printed and "-b.json" in printed
