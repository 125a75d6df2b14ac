"""The policies for naming a rank, an order or a victim, answering a gift, and passing."""

import pytest

import simulator
from simulator import palace
from simulator.policies.catalog import catalog
from tests.palace.table import position


def on_the_table(hand, *others, **rules):
    """The others play from their face-up cards, which everyone can see."""
    return position(hand, *[""] * len(others), face_up=["", *others], **rules)


def test_the_defaults_name_low_say_higher_give_to_the_next_and_answer():
    assert position("4 5", "K", any_rank=4).play("4").choice_of("lowest") == "name 3"
    assert position("7 8", "K", choose_order=7).play("7").choice_of("lowest") == "higher"
    game = position("4 A", "5 A", "6", pile="K", give_pile="A", give_to="chosen").play("A")
    assert game.choice_of("lowest") == "give 1"
    assert game.do("give 1").choice_of("lowest") == "answer A"


def test_the_expert_names_a_rank_that_stops_the_next_player():
    game = on_the_table("4 5", "9 A", any_rank=4, only_on="A=K+A").play("4")
    assert game.choice_of("expert") == "name Q"


@pytest.mark.parametrize(("theirs", "order"), [("9 K", "lower"), ("4 5", "higher")])
def test_the_expert_says_the_way_that_stops_the_next_player(theirs, order):
    assert on_the_table("7 8", theirs, choose_order=7).play("7").choice_of("expert") == order


def test_the_expert_gives_to_whoever_is_nearest_out_and_cannot_answer():
    game = on_the_table("4 A", "5 6 7", "8 9", "A", pile="K", give_pile="A", give_to="chosen")
    assert game.play("A").choice_of("expert") == "give 2"


@pytest.mark.parametrize(("hand", "action"), [("2 2 10", "pass"), ("2 5 10", "play 5")])
def test_the_expert_passes_rather_than_spend_a_wild_card(hand, action):
    game = position(hand, "6", stock="10 7", again_must=False).play("2")
    assert game.choice_of("expert") == action


def test_a_strategy_with_only_the_three_first_decisions_is_complete(monkeypatch):
    monkeypatch.setattr(catalog("palace"), "recipes", dict(catalog("palace").recipes))
    palace.strategy("three_policies", swap="none", play="lowest", offer="always")
    options = {"rules": "standard:any_rank=4,choose_order=7,give_pile=A,give_to=chosen"}
    ours, lowest = (
        simulator.simulate("palace", spec, players=3, games=50, seed=1, **options).games["moves"]
        for spec in ("three_policies", "lowest")
    )
    assert ours.equals(lowest)
