import unicodedata
from pathlib import Path

import pytest

from simulator import InputError
from simulator.core.notation.cards import parse_cards, split_seats
from simulator.core.rules.rule_sets import read_settings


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


@pytest.mark.parametrize(
    ("written", "cards"),
    [
        ("two 7s, K", "7 7 K"),
        ("Three Kings two 10s", "K K K 10 10"),
        ("2 sevens, 3 Q's, two Js, 2 7’s", "7 7 Q Q Q J J 7 7"),
        ("a pair of 9s, pair of sixes, two jokers", "9 9 6 6 joker joker"),
        ("two seven king", "2 7 K"),
        ("7s 10s", "7♠ 10♠"),
        ("2, 7s", "2 7♠"),
        ("2 7♠ 2 7h 2 7 of spades", "2 7♠ 2 7♥ 2 7♠"),
        ("2s 7s", "2♠ 7♠"),
        ("jack, Jack of Hearts, jack♣, two jacks", "J J♥ J♣ J J"),
        ("a k q", "A K Q"),
        ("K A joker", "K A joker"),
        ("0C 0h 10d", "10♣ 10♥ 10♦"),
        ("1h 2h 10s 11s 12s 13s", "A♥ 2♥ 10♠ J♠ Q♠ K♠"),
        ("1h11h12♦ S13, 1 of clubs", "A♥ J♥ Q♦ K♠ A♣"),
        ("🂡🂺 🃋,🃝 🂮", "A♠ 10♥ J♦ Q♣ K♠"),
        ("🃏 🂿 🃟 🂠", "joker joker joker ?"),
    ],
)
def test_counts_numbers_and_card_characters_are_read_as_meant(written, cards):
    assert spelt(written) == cards


def test_every_card_character_is_the_card_that_unicode_names():
    for character in map(chr, range(0x1F0A1, 0x1F100)):
        name = unicodedata.name(character, "").removeprefix("PLAYING CARD ")
        if " OF " in name and "KNIGHT" not in name:
            assert spelt(character) == spelt(name)
        elif "JOKER" not in name:
            with pytest.raises(InputError, match="is not a card"):
                parse_cards(character)


@pytest.mark.parametrize(
    "written",
    [
        *("2 7s", "3 Ks", "K 2 10S", "27s", "2-7s", "two 7", "three K", "two 7h", "two 🂧", "3 ?s"),
        *("7 x2", "7x2", "2 x 7", "2×K", "7*2", "7 (2)", "(2) 7", "7²", "three ?", "pair of 9"),
        *("tens", "7's", "jacks", "pair", "two pairs", "two 7s of hearts", "three of a kind"),
        *("a king", "a joker", "a 7, a K", "a K", "5h-9h", "3 - 7", "5-9h", "that", "jac"),
        *("1 0", "1 0h", "0", "12", "14h", "20h", "01h", "0 hearts", "one K", "?x400 ?x400"),
    ],
)
def test_a_count_an_article_or_a_range_is_never_taken_for_a_card(written):
    with pytest.raises(InputError):
        parse_cards(written)


def test_a_refusal_gives_both_ways_to_write_it():
    with pytest.raises(InputError, match="write 7 7, or 2, 7s with a comma"):
        parse_cards("2 7s")


@pytest.mark.parametrize(
    ("game", "name", "hand"),
    [
        ("palace", "counted_cards_hand", "7 7 K"),
        ("palace", "unicode_cards", "A♠ 3♠ 4♠"),
        ("rummy", "ace_as_one", "A♥ 2♥ J♠ Q♠ K♠ 5♦ 9♣"),
        ("rummy", "zero_for_ten", "10♣ 9♣ 2♦ 5♥ K♠ Q♦ 4♠"),
    ],
)
def test_a_position_file_gets_the_advice_of_its_plain_spelling(upcard, game, name, hand):
    file = Path(__file__).with_name("typed") / f"{name}.toml"
    seat = {"palace": "lowest", "rummy": "greedy"}[game]
    line = f"advise {game} '{file}' --seat {seat} --games 2 --seed 1 --format json"
    assert upcard(line).json["choices"] == upcard(f"{line} --hand '{hand}'").json["choices"]


@pytest.mark.parametrize("value", ["two 7's, K", '"2 7\'s, K"', "[two 7’s, K]", "'two 7s, K'"])
def test_a_plural_in_a_file_stays_a_plural(tmp_path, value):
    (file := tmp_path / "position.toml").write_text(f"hand = {value}", encoding="utf-8")
    assert spelt(read_settings(file, "position", ["hand"])["hand"]) == "7 7 K"
