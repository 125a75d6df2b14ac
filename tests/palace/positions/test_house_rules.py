"""Positions, advice and search under the keys that bring decisions or hide cards."""

import pytest

import simulator
from simulator import InputError, palace
from simulator.core.engine.random_streams import Stream
from simulator.core.jit import new
from simulator.palace.engine.hidden_cards import imagine_state
from simulator.palace.model.state import State
from tests.palace.positions.test_reader import choices, completed, position
from tests.policies.imagining import evenly_dealt

RULES = "standard:any_rank=4,choose_order=7,mirror=3,give_pile=A,give_to=chosen,again_must=no"


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"pile": "K 4", "named": 8}, "play 9"),
        ({"pile": "K 4 3", "named": 5}, "play 5, play 9"),
        ({"pile": "7", "order": "lower"}, "play 5"),
        ({"pile": "7 5 6"}, "play 9"),
        ({"pile": "K 2", "again": "yes"}, "play 5, play 9, pass"),
        ({"pile": "7", "decision": "order"}, "higher, lower"),
        ({"pile": "K", "decision": "victim", "players": 3}, "give 1, give 2"),
        ({"pile_size": 9, "decision": "gift", "hand": "5 A"}, "answer A, pick_up"),
    ],
)
def test_a_stated_position_has_the_choices_of_the_rules(keys, expected):
    assert choices(**{"hand": "5 9", "rules": RULES} | keys) == expected.split(", ")


def test_a_pile_may_hold_a_set_though_equal_cards_may_not_follow():
    assert choices(hand="6 9", pile="6 6", rules="standard:equal_allowed=no") == ["play 9"]


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ({"pile": "4"}, "one of any_rank, so give named too"),
        ({"pile": "7 3"}, "one of choose_order, so give order too"),
        ({"pile": "4", "named": 10}, "named: 10 is not a plain rank"),
        ({"pile": "5", "order": "lower"}, "order is for a play on a card of choose_order"),
        ({"pile": "5 A"}, "the ace would have left the game"),
        ({"pile": "5 5 3 3"}, "four 5s would have burnt it"),
        ({"pile": "5", "decision": "name"}, "needs your card of any_rank on top"),
        ({"decision": "gift"}, "and a pile to give"),
        ({"pile": "5", "again": "yes"}, "again: this is for a play on your own card"),
        ({"stock": 9, "rules": "standard:stock=8"}, "stock: '9' is not allowed"),
        ({"face_down": 2, "rules": "standard:face_down=1"}, "face_down: '2' is not allowed"),
    ],
)
def test_an_impossible_position_is_refused_with_the_reason(keys, reason):
    with pytest.raises(InputError, match=reason):
        position(**{"hand": "5 9 K", "rules": RULES} | keys)


@pytest.mark.parametrize("keys", [{"hand": "5 9 K"}, {"cards": "3 4 5 6 7 8"}])
def test_cards_that_were_set_aside_are_imagined_out_of_the_game(keys):
    state = new(State)
    for view in completed(position(rules="standard:stock=6", **keys), 3):
        imagine_state(state, view, evenly_dealt("palace", view, 1), new(Stream))
        assert (state.stock_size, palace.size(state.set_aside), state.burnt) == (6, 28, 0)


def test_advice_names_the_rank_that_the_opponent_cannot_follow():
    stated = {"hand": "5", "face_up": "none", "face_down": 0, "pile": "6 4", "decision": "name"}
    stated |= {"their_known": "K", "their_hand_size": 1, "their_face_down": 0}
    advice = simulator.advise("palace", position=stated, rules={"any_rank": 4}, games=50, seed=1)
    assert advice.to_dict()["best"] == "name A"


@pytest.mark.parametrize("decision", ["name", "order", "victim", "gift"])
def test_each_decision_can_be_sampled_from_games_and_played_on(decision):
    table = {"rules": f"{RULES},stock=12", "players": 3, "seed": 1}
    found = simulator.sample_positions("palace", decision, 5, **table)
    assert len(found.evaluate(games=4, seed=1).summary()) == len(found.choices) >= 10


def test_a_decision_that_the_rules_never_ask_is_refused_at_once():
    with pytest.raises(InputError, match="these rules have no decision gift"):
        simulator.sample_positions("palace", "gift", 5)
