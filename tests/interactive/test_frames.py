"""What the card table is given to draw."""

import pytest

import simulator
from simulator.core.contract.game import find_game
from tests.interactive.cases import play_out

SUBTRACTING = [
    name
    for name in find_game("rummy").schema.presets
    if (rules := find_game("rummy").schema.preset(name))["leftovers"] == "subtract"
    and rules["stock_out_penalty"]
    and not (rules["out_bonus"] or rules["rummy_doubles"] or rules["partners"])
]


def number(cell):
    return int(cell.replace("−", "-").replace(",", ""))


def frames_of(rules, players=3):
    played = simulator.new_game("rummy", rules=rules, players=players, seed=5)
    replay = play_out(played, "greedy").replay()
    return replay._film(0).frames(), replay.to_dict()["hands"]


@pytest.mark.parametrize("rules", [*SUBTRACTING, "standard:jokers=2,packs=2,pile_penalty=50"])
def test_each_hand_of_rummy_ends_with_a_sheet_that_adds_up(rules):
    frames, hands = frames_of(rules)
    endings = [each for each in frames if "news" in each]
    others = [each for each in frames[:-1] if "news" not in each]  # The last gives the places.
    assert not any("sheet" in each["scene"] for each in others)
    for frame, hand in zip(endings, hands, strict=True):
        columns = frame["scene"]["sheet"]["columns"]
        sheet = {name: [*map(number, cells)] for name, cells in columns}
        parts = zip(sheet["Melded"], sheet["In hand"], sheet.get("Penalty", [0] * 3), strict=True)
        assert [melded - held - lost for melded, held, lost in parts] == hand["scores"]
        assert (sheet["Score"], sheet["Total"]) == (hand["scores"], hand["totals"])
        assert [seat["hand"] for seat in frame["scene"]["seats"]] == hand["left"]


def test_the_sheet_takes_the_place_of_the_sentences_on_scores_but_the_log_keeps_them():
    ending = next(each for each in frames_of("standard")[0] if "sheet" in each["scene"])
    assert sum("total" in line for line in ending["lines"]) == 3
    assert ending["news"] == [line for line in ending["lines"] if "total" not in line] != []


def test_partners_are_told_that_a_score_is_their_sides():
    frames, hands = frames_of("persian", players=4)
    scores = dict(frames[-1]["scene"]["sheet"]["columns"])["Side's score"]
    assert [*map(number, scores)] == hands[-1]["scores"]
