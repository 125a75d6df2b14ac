"""Files of the largest size. Each takes a second or so; a quadratic reader would take hours."""

import pytest

from simulator import InputError
from simulator.core.notation.cards import parse_cards, split_seats
from simulator.core.notation.files import LARGEST_FILE

ROOM = LARGEST_FILE - 100


def test_a_list_with_a_line_for_each_item(upcard, tmp_path):
    (tmp_path / "big.toml").write_text("skip = [\n" + "8,\n" * 340_000 + "]\n")
    long = upcard("rules palace big.toml --format json").json
    assert long == upcard("rules palace standard:skip=8 --format json").json


@pytest.mark.parametrize(
    "text",
    [
        "skip" + " " * ROOM + "8 :",
        "skip = " + "'\"" * (ROOM // 2),
        "skip = " + "[" * (ROOM // 2) + "]" * (ROOM // 2),
        "skip = {" + "a." * (ROOM // 2) + "a = 1}",
        "jokers = 0x" + "f" * ROOM,
        "jokers = a" + "\u0301\u0316" * (ROOM // 4),
    ],
    ids=["spaces", "quotes", "brackets", "a dotted key", "digits", "accents"],
)
def test_a_long_line_gets_a_short_refusal(upcard, tmp_path, text):
    (tmp_path / "big.toml").write_text(text, encoding="utf-8")
    assert len(upcard("rules palace big.toml").refusal) < 300


@pytest.mark.parametrize("written", ["/" * ROOM, [8] * ROOM], ids=["slashes", "a list"])
def test_more_seats_or_melds_than_there_are_cards(written):
    with pytest.raises(InputError, match="more cards than there are"):
        split_seats(written)


def test_cards_far_apart():
    (part,) = split_seats("[7]" + " " * ROOM + "K")
    assert list(map(str, parse_cards(part))) == ["7", "K"]


@pytest.mark.parametrize("piece", ["7", "?x200 ", "a", "7h"])
def test_more_cards_than_there_are(piece):
    with pytest.raises(InputError, match="more cards than there are"):
        parse_cards(piece * (ROOM // len(piece)))
