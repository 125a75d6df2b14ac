"""The parts of the Rummy referee, on cases that are small enough to work out from the rules."""

from itertools import product

import pytest

from simulator.core.contract.game import find_game
from simulator.core.notation.errors import InputError
from tests.referee.rummy.cards import value
from tests.referee.rummy.melds import Table
from tests.referee.rummy.pile import Pile, corners, overlap
from tests.referee.rummy.referee import check_rules
from tests.referee.rummy.swaps import MeldedWilds
from tests.referee.transcript import Disagreement

MELD_RULES = {
    "aces": "both",
    "min_run": 3,
    "set_duplicates": True,
    "joker_role": "wild",
    "natural_for_wild": False,
}
VALUES = {
    "values": "none",
    "pips": "face",
    "ace_value": 15,
    "low_ace_value": 1,
    "joker_value": 50,
    "wild_value": 100,
    "wild_ace_value": 200,
}


def plays(hand, melds=(), holding=None, wild_rank=None, **changes):
    """The plays of a hand, after those in `melds`, where 2C stands in for each `wild`."""
    table = Table(MELD_RULES | changes, wild_rank)
    for meld in melds:
        words = meld.split(" on ")[0].replace("(low)", "").split()[1:]
        cards = [word.split("=")[0].replace("wild", "2C") for word in words]
        table.make(next(play for play in table.plays(cards) if str(play) == meld))
    found = [str(play) for play in table.plays(hand.split(), holding)]
    assert len(found) == len(set(found))
    return set(found)


def run_of(ranks):
    return "run " + " ".join(rank + "H" for rank in ranks.split())


def test_every_part_of_a_long_run_or_set_is_a_meld():
    assert plays("5H 6H 7H 8H") == {"run 5H 6H 7H", "run 6H 7H 8H", "run 5H 6H 7H 8H"}
    assert plays("5H 6H 7H 8H", min_run=4) == {"run 5H 6H 7H 8H"}
    assert len(plays("9C 9D 9H 9S")) == 5


@pytest.mark.parametrize(
    ("aces", "expected"),
    [
        ("low", {"run AH(low) 2H 3H"}),
        ("high", {"run QH KH AH"}),
        ("both", {"run AH(low) 2H 3H", "run QH KH AH"}),
    ],
)
def test_where_an_ace_may_lie(aces, expected):
    assert plays("QH KH AH 2H 3H", aces=aces) == expected


def test_round_the_corner_an_ace_is_low_only_without_a_king():
    assert plays("KH AH 2H 3H", aces="around") == {
        "run 2H KH AH",
        "run AH(low) 2H 3H",
        "run 2H 3H KH AH",
    }
    assert plays("KH", ["run AH(low) 2H 3H"], aces="around") == {"lay_off KH on 1"}
    assert plays("KH", ["run AH(low) 2H 3H"]) == set()


@pytest.mark.parametrize("aces", ["both", "around"])
def test_the_thirteenth_card_is_an_ace_at_either_end_and_there_is_no_fourteenth(aces):
    twelve = run_of("2 3 4 5 6 7 8 9 10 J Q K")
    assert plays("AH AH", [twelve], aces=aces) == {"lay_off AH(low) on 1", "lay_off AH on 1"}
    assert plays("AH joker", [twelve, "lay_off AH on 1"], aces=aces) == set()


def test_a_lay_off_may_extend_both_ends_but_leaves_no_gap():
    assert plays("4H 8H 10H", ["run 5H 6H 7H"]) == {
        "lay_off 4H on 1",
        "lay_off 8H on 1",
        "lay_off 4H 8H on 1",
    }


def test_equal_cards_make_one_play_and_only_where_duplicates_are_allowed():
    assert plays("7C 7C 7D 7D") == {"set 7C 7C 7D", "set 7C 7D 7D", "set 7C 7C 7D 7D"}
    assert plays("7C 7C 7D 7D", set_duplicates=False) == set()


def test_a_wild_names_a_suit_only_in_a_set_without_duplicates():
    assert plays("7C 7S joker") == {"set 7C 7S joker=7"}
    assert plays("7C 7S joker", set_duplicates=False) == {
        "set 7C joker=7D 7S",
        "set 7C joker=7H 7S",
    }


def test_a_joker_and_a_wild_differ_and_a_wild_is_not_itself():
    assert plays("3H joker 2H", wild_rank="2", aces="high") == {
        "set 3H joker=3 wild=3",
        "run joker=2H 3H wild=4H",
        "run wild=2H 3H joker=4H",
        "run 3H joker=4H wild=5H",
        "run 3H wild=4H joker=5H",
    }


def test_wilds_alone_meld_only_as_a_set_of_the_wild_rank():
    assert plays("joker joker joker", wild_rank="2") == set()
    assert plays("joker 2C 2D", wild_rank="2") == {"set joker=2 wild=2 wild=2"}


def test_jokers_that_are_not_wild_keep_to_themselves():
    rules = {"joker_role": "set", "wild_rank": "2"}
    assert plays("joker joker 2C 7C", **rules) == set()
    assert plays("joker 2C", ["set joker joker joker"], **rules) == {"lay_off joker on 1"}


def test_a_natural_is_laid_off_for_a_wild_once():
    run = "run 5H joker=6H 7H"
    assert plays("6H", [run]) == set()
    assert plays("6H 8H", [run], natural_for_wild=True) == {
        "lay_off 6H on 1",
        "lay_off 8H on 1",
        "lay_off 6H 8H on 1",
    }
    assert plays("6H", [run, "lay_off 6H on 1"], natural_for_wild=True) == set()


def test_a_natural_takes_no_room_and_is_as_low_as_its_wild():
    rules = {"natural_for_wild": True, "set_duplicates": False, "aces": "around"}
    assert plays("7D 7C", ["set 7C joker=7D 7H 7S"], **rules) == {"lay_off 7D on 1"}
    melds = ["run joker=AH(low) 2H 3H", "lay_off KH on 1"]
    assert plays("AH", melds, **rules) == {"lay_off AH(low) on 1"}


def test_a_wild_that_names_the_chosen_card_does_not_hold_it():
    assert plays("6H joker", ["run 3H 4H 5H"], holding="6H", aces="high") == {
        "lay_off 6H on 1",
        "lay_off joker=2H 6H on 1",
        "lay_off 6H joker=7H on 1",
    }


def test_what_cards_count():
    rules = VALUES
    assert sum(value(card, rules, None) for card in ["9H", "10H", "JH"]) == 29
    assert [value("AH", rules, None, low) for low in (False, True)] == [15, 1]
    assert value("AH", rules, "A", low=True) == 200
    assert [value(card, rules | {"pips": "five"}, None) for card in ["2H", "10H"]] == [5, 10]


def test_a_card_s_value_comes_before_its_rank_s_but_not_before_a_low_ace_s_or_a_wild_s():
    rules = VALUES | {"values": "Q=3 / A=20 / joker=0 / QS=40"}
    cards = ["QS", "QH", "AH", "joker", "9H"]
    assert [value(card, rules, None) for card in cards] == [40, 3, 20, 0, 9]
    assert value("AH", rules, None, low=True) == 1
    assert value("QS", rules, "Q") == 100


def swaps(hand, melds, **changes):
    """What each swap adds to the points of the wild's player. 2s are wild, and 2C is played."""
    rules = MELD_RULES | VALUES | {"wild_swap": True} | changes
    table, wilds = Table(rules, "2"), MeldedWilds(rules, "2")
    for meld in melds:
        words = meld.split(" on ")[0].replace("(low)", "").split()[1:]
        cards = [word.split("=")[0].replace("wild", "2C") for word in words]
        table.make(play := next(play for play in table.plays(cards) if str(play) == meld))
        wilds.note(play, cards, seat=0, times=1)
    return {action: wilds.swap(*swap) for action, swap in wilds.swaps(hand.split()).items()}


def test_a_swap_trades_the_wild_s_value_for_the_natural_s_but_never_uses_the_wild_rank():
    assert swaps("AH 2H 4H", ["run joker=AH(low) wild=2H 3H"]) == {"swap AH for joker on 1": -49}


def test_a_wild_that_names_only_a_rank_goes_for_any_suit():
    assert swaps("7C 8C", ["set 7C joker=7 wild=7"]) == {
        "swap 7C for joker on 1": -43,
        "swap 7C for 2C on 1": -93,
    }


def test_a_wild_stays_once_its_natural_is_laid_off():
    melds = ["run 5H joker=6H 7H", "lay_off 6H on 1"]
    assert swaps("6H", melds[:1], natural_for_wild=True) == {"swap 6H for joker on 1": -44}
    assert swaps("6H", melds, natural_for_wild=True) == {}


def throw(x, y, angle=0):
    return {"x": x, "y": y, "angle": angle}


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        (throw(62, 0), True),
        (throw(64, 0), False),
        (throw(0, 87), True),
        (throw(0, 89), False),
        (throw(75, 0, 90), True),
        (throw(76, 0, 90), False),
        (throw(0, 0, 90), True),  # A cross: neither holds a corner of the other.
        (throw(55, 67, 45), False),  # Its long edge faces the corner, 32.9 mm from its centre.
        (throw(55, 67, 135), True),
    ],
)
def test_overlap(other, expected):
    one, other = corners(throw(0, 0)), corners(other)
    assert overlap(one, other) == overlap(other, one) == expected


@pytest.mark.parametrize(("throw_take", "taken"), [("covering", ["2C", "3C"]), ("single", ["2C"])])
def test_only_direct_cover_is_taken(throw_take, taken):
    pile = Pile({"discards": "scattered", "throw_area": 300, "throw_take": throw_take})
    for card, x in [("2C", 0), ("3C", 50), ("4C", 100)]:
        pile.add(card, throw(x, 0))
    assert pile.offer(3) == taken
    assert pile.depths(limit=len(taken)) == [1, 2, 3]


def test_the_whole_pile_comes_with_the_chosen_card_first():
    pile = Pile({"discards": "pile"})
    for card in ["2C", "3C", "4C"]:
        pile.add(card, None)
    assert pile.depths(limit=2) == [1, 2]
    assert pile.offer(2) == ["3C", "4C"]
    assert pile.offer(2, whole=True) == ["3C", "4C", "2C"]


def is_refused(check, rules):
    try:
        check(rules, 2)
    except (InputError, Disagreement):
        return True
    return False


def test_the_game_refuses_the_takes_and_scores_that_the_manual_refuses_and_no_others():
    """The random draws skip whatever is refused, so they would not notice a needless refusal."""
    schema = find_game("rummy").schema
    choices = {
        "pile_penalty": ["none", 0, 50],
        "discards": ["pile", "scattered"],
        "take_brings": ["above", "pile"],
        "take_with": ["any", "hand"],
        "top_discard": ["meld", "free"],
        "leftovers": ["subtract", "to_winner"],
        **{key: [False, True] for key in ["take_needs_meld", "discard_taken", "meld_points"]},
    }
    for values in product(*choices.values()):
        rules = schema.change(schema.preset(), *zip(choices, values, strict=True))
        expected = is_refused(check_rules, rules.to_dict())
        assert is_refused(schema.check, rules) == expected, rules.label
