import json
import shlex

import pytest

import simulator
from simulator.cli.main import run

RUN = {"seed": 1, "threads": 1}
HANDS_ONLY = {"face_up": "none", "face_down": 0, "their_face_up": "none", "their_face_down": 0}
FILE = """\
# Late in a family game.
rules = "pub"
hand = 4h 4c 9s Kd
face_up = 2 Q A
pile = 5 7
their_hand_size = 1 / 4
their_face_up = 5 9 9 / 6 J K
stock = 0
"""


def command(capsys, words, status=0):
    assert run(["advise", *words, "--seed", "1", "--threads", "1", "--games", "50"]) == status
    printed = capsys.readouterr()
    return printed.err if status else printed.out


@pytest.mark.parametrize(
    ("keys", "best"),
    [
        ({"hand": "3 10", "their_known": "K"}, "play 10"),  # Burn, and lead the last card.
        ({"hand": "4 K", "their_known": "Q"}, "play K"),  # They pick up.
        ({"hand": "5 5", "their_known": "A"}, "play 5 5"),
        ({"hand": "2 4", "their_known": "A"}, "play 2"),  # A reset plays again.
        ({"hand": "6 6 3", "pile": "6 6", "their_known": "A"}, "play 6 6"),  # Four burn.
        ({"hand": "7 9", "their_known": "K", "rules": "pub"}, "play 7"),  # They must go lower.
        ({"hand": "8 A", "their_known": "2", "rules": "pub"}, "play 8"),  # They miss their turn.
    ],
)
def test_palace_positions_that_one_move_wins_and_all_others_lose(keys, best):
    advice = simulator.advise("palace", HANDS_ONLY | keys, their_hand_size=1, games=50, **RUN)
    assert (advice.best, advice.ties) == (best, [])
    first, *others = advice.summary().value
    assert (first, set(others)) == (1, {0})


def test_a_value_that_can_be_counted():
    """Their last card lies face down, and 15 of the 50 that it may be follow a king."""
    keys = HANDS_ONLY | {"hand": "3 K", "their_face_down": 1, "their_hand_size": 0}
    king = simulator.advise("palace", keys, games=20_000, **RUN).summary().iloc[0]
    assert king.choice == "play K"
    assert king.value == pytest.approx(0.7, abs=4 * (0.7 * 0.3 / 20_000) ** 0.5)


def test_choices_that_come_to_the_same_are_said_to():
    advice = simulator.advise("palace", HANDS_ONLY, hand="2 10", their_known="K", games=50, **RUN)
    assert {advice.best, *advice.ties} == {"play 2", "play 10"}
    assert "‘play 10’ would win too" in repr(advice)


def test_a_forced_move_is_said_to_be_so():
    advice = simulator.advise("palace", hand="3 4 5", pile="K", games=5, **RUN)
    assert "only one legal choice: ‘pick up’" in repr(advice)


def test_what_was_assumed_is_printed(capsys):
    words = ["palace", "--hand", "3,7,10♥", "--seat", "lowest", "--seat", "random"]
    printed = command(capsys, words)
    for line in (
        "The pile is empty.",
        "Your opponent has 3 cards in hand.",
        "Face-up cards that you did not name are dealt at random.",
        "The stock has 34 cards.",
        "From here on you play as lowest, against random.",
    ):
        assert f"- {line}" in printed


def test_a_file_as_people_save_it_gives_what_options_give(capsys, tmp_path):
    options = [
        *("--rules", "pub", "--hand", "4 4 9 K", "--face-up", "2 Q A", "--pile", "5,7"),
        *("--their-hand-size", "1,4", "--their-face-up", "5 9 9/6 J K", "--stock", "0"),
    ]
    expected = command(capsys, ["palace", *options, "--format", "json"])
    assert json.loads(expected)["players"] == 3
    lists = FILE.replace("5 9 9 / 6 J K", '[[5, 9, 9], [6, "J", "K"]]').replace("1 / 4", "[1, 4]")
    for content in (
        FILE.encode(),
        lists.encode(),
        FILE.upper().replace("\n", " \r\n").replace("_", "-").encode("utf-8-sig"),
        FILE.replace("h 4c", "♥ 4♣").encode("utf-16"),
    ):
        (path := tmp_path / "position.toml").write_bytes(content)
        assert command(capsys, ["palace", str(path), "--format", "json"]) == expected


def test_options_have_the_last_word_and_a_rule_file_is_found_beside_the_position(capsys, tmp_path):
    (tmp_path / "ours.toml").write_text('base = "pub"\nreverse = 9\n')
    (path := tmp_path / "position.toml").write_text(FILE.replace('"pub"', "ours.toml"))
    words = ["palace", str(path), "--pile", "8", "--set", "voluntary_pickup=no", "--format=json"]
    found = json.loads(command(capsys, words))
    assert found["rules"]["reverse"] == [9]
    assert {each["choice"] for each in found["choices"]} == {"play 9", "play K"}


def test_the_command_on_the_page_gives_the_same_advice(capsys, tmp_path):
    keys = {"hand": [4, 4, "K"], "their_face_up": [[5, 9, 9], []], "their_hand_size": (1, 4)}
    advice = simulator.advise("palace", keys, games=50, **RUN)
    words = shlex.split(advice._source().line(1, ""))[2:]
    assert json.loads(command(capsys, [*words, "--format=json"])) == advice.to_dict()
    advice.report(tmp_path / "advice.html")
    assert advice.best in (tmp_path / "advice.html").read_text()


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (["palace", "--cards", "K K K K K 2"], "5 kings"),
        (["palace"], "say what you hold"),
        (["palace", "3 7 K 2 10 A"], "--cards"),
        (["palace", "missing.toml"], "cannot read position file"),
        (["palce"], "did you mean 'palace'"),
        (["palace", "--cards", "3 7 K 2 10 A", "--players", "9"], "try packs=2"),
    ],
)
def test_bad_input_gets_one_line(capsys, words, reason):
    (line,) = command(capsys, words, status=2).splitlines()
    assert reason in line


def test_a_mistake_in_a_file_is_given_with_its_line(capsys, tmp_path):
    (path := tmp_path / "position.toml").write_text("hand = 3 4 5\npiel = 3\n")
    assert "line 2: unknown position key 'piel'" in command(capsys, ["palace", str(path)], 2)


def test_a_swap_is_printed_as_the_cards_to_put_face_up_and_kept_as_replays_spell_it():
    advice = simulator.advise("palace", cards="3 7 7 9 K A", seats="lowest", games=20, seed=1)
    printed = repr(advice)
    assert "Choose 3 cards to lie face up." in printed and "put 9 K A" in printed
    assert "keep" not in printed and advice.best not in printed
    assert advice.best.startswith("swap ")


def test_a_take_is_printed_with_its_card():
    position = {"hand": "5h 6h 9c 9d Ks Qd 2c", "pile": "7h Jc 9s"}
    advice = simulator.advise("rummy", position, players=3, seats="greedy", games=20, seed=1)
    assert "take 7♥" in repr(advice) and "take 3" in advice.summary()["choice"].tolist()
