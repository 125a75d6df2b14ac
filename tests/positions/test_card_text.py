import pytest

from simulator import InputError
from simulator.core.card_text import parse_cards, split_seats


def spelt(written):
    return " ".join(map(str, parse_cards(written)))


@pytest.mark.parametrize(
    "written",
    [
        "10h Qs 2c",
        "TH,QS,2C",
        " 10♥ ,  Q♠; 2♣ ",
        "10♥️ Q♠️ 2♣️",
        "♡10 ♤Q ♧2",
        "10hqs2c",
        "10 ♥ Q ♠ 2 ♣",
        "ten of hearts, Queen of Spades, 2 clubs",
        "[10h, 'Qs', “2c”]",
        "10h\u00a0Qs\t2c",
        "１０ｈ Ｑｓ ２ｃ",
        ["10h", "QS", "2♣"],
    ],
)
def test_cards_are_read_as_people_write_them(written):
    assert spelt(written) == "10♥ Q♠ 2♣"


@pytest.mark.parametrize(
    ("written", "cards"),
    [
        ("37K210A", "3 7 K 2 10 A"),
        ("3-7-K", "3 7 K"),
        ((3, 10, "ace", 7.0), "3 10 A 7"),
        ("Joker AS", "joker A♠"),
        ("K ?x3", "K ? ? ?"),
        ("2×? ??", "? ? ? ?"),
        ("none", ""),
    ],
)
def test_ranks_alone_and_unknown_cards(written, cards):
    assert spelt(written) == cards


@pytest.mark.parametrize("written", ["1", "11", "Kx", "kings", "JK", "2x7", "?x999", "3 / 4", 7.5])
def test_what_is_no_card_or_could_be_two_things_is_refused(written):
    with pytest.raises(InputError):
        parse_cards(written)


@pytest.mark.parametrize(
    "written",
    ["2 Q / 9", "2,Q|9", "[[2, Q], [9]]", ["2 Q", "9"], [[2, "Q"], [9]]],
)
def test_seats_are_kept_apart(written):
    assert [spelt(part) for part in split_seats(written)] == ["2 Q", "9"]


def test_a_flat_list_of_cards_is_one_seats():
    assert [spelt(part) for part in split_seats([2, "Q", 9])] == ["2 Q 9"]
