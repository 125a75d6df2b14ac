from collections import Counter

import numpy as np
import pandas as pd
import pytest

import simulator
from simulator import InputError, palace
from simulator.core.engine.random_streams import Stream
from simulator.core.jit import new
from simulator.palace.positions.stated_position import fill_gaps


def position(players=None, rules=None, **keys):
    return simulator.positions("palace", keys, players=players, rules=rules)


def choices(**keys):
    return list(position(**keys).choices.choice)


def completed(found, samples):
    stream = new(Stream)
    for _ in range(samples):
        row = found._packed.unpack()[0]
        fill_gaps(row, stream)
        yield row.seat_view


def test_a_holding_has_each_different_choice_of_face_up_cards_once():
    found = position(cards="K K K 2 2 5").choices.set_index("choice")
    assert len(found) == 6
    assert found.loc["swap 2 5 K"].to_dict() == {
        **{"position": 0, "kept": "2 K K", "wilds_up": 1, "ranks_up": 3},
        **{"lowest_up": 5, "ranks_kept": 2, "lowest_kept": 13, "highest_kept": 13},
    }


@pytest.mark.parametrize(
    ("pile", "wilds", "lowest"), [("9 2 5 2 K", 2, 5), ("? Q A", 0, 12), ("2", 1, 0)]
)
def test_the_pile_is_described_by_its_named_cards(pile, wilds, lowest):
    features = position(hand="4 10 A", pile=pile).features.iloc[0]
    assert (features.pile_wilds, features.pile_lowest) == (wilds, lowest)


def test_a_play_has_the_features_that_were_stated():
    found = position(hand="4 4 2 K", pile="3 4 4", pile_size=6, stock=5, their_hand_size="7 / 3")
    assert found.features.iloc[0].to_dict() == {
        **{"hand": "2 4 4 K", "face_up": "? ? ?", "hand_size": 4, "cards_left": 10, "wilds": 1},
        **{"plain_plays": 2, "top": 4, "to_follow": 4, "pile_size": 6, "stock_size": 5},
        **{"next_hand_size": 7, "next_cards_left": 13, "fewest_cards_left": 9},
        **{"players_left": 3, "moves": 1, "choice_count": 4, "pile_wilds": 0, "pile_lowest": 3},
        **{"hand_lowest": 4, "hand_ranks": 2, "next_hidden": 7, "next_lowest": 0, "next_wilds": 0},
        **{"next_ranks": 0, "stuck_ranks": 0},
    }
    flags = found.choices.set_index("choice")[["wild", "burns", "splits"]]
    assert {name: list(flags.index[flags[name]]) for name in flags} == {
        "wild": ["play 2"],
        "burns": ["play 4 4"],
        "splits": ["play 4"],
    }


def test_the_choices_follow_the_rules():
    assert choices(hand="4 9 K", pile="7 3", rules="pub") == ["play 4", "pick_up"]
    assert choices(hand="4 5 6", pile="K") == ["pick_up"]
    assert choices(hand="none", face_up="4 9", pile="K", rules="shithead") == [
        "pick_up 4",
        "pick_up 9",
    ]
    assert choices(hand="2 4 9", rules="standard:lead_lowest=yes") == ["play 4"]
    assert len(choices(hand="2 4 9", stock=9, rules="standard:lead_lowest=yes")) == 3


def test_real_positions_can_be_stated_again_and_have_the_same_choices():
    table = {"rules": "shithead:chance_draw=yes", "players": 2}
    real = simulator.sample_positions("palace", "play", 300, seats="random", seed=1, **table)
    features = real.features
    stated = pd.DataFrame(
        {
            "hand": features.hand,
            "face_up": features.face_up,
            "pile": features.top.map(lambda rank: palace.show(palace.cards_of(rank, rank > 0))),
            "pile_size": features.pile_size,
            "stock": features.stock_size,
        }
    )
    again = simulator.positions("palace", stated, **table)
    assert again.choices.choice.equals(real.choices.choice)


def test_gaps_are_filled_from_the_cards_that_are_left():
    found = position(hand="A A A", pile="? ? 9", stock=4, their_face_up="A ? ? / ", their_known="K")
    for view in completed(found, 30):
        assert palace.size(view.pile) == view.pile_size == 3
        assert not palace.has(view.pile, 10)
        assert [palace.size(palace.face_up(view, seat)) for seat in range(3)] == [3, 3, 3]
        assert view.face_up == palace.face_up(view, 0)
        assert palace.size(palace.unseen(view)) == 4 + 9 + 2 + 3
        assert not palace.has(palace.unseen(view), palace.ACE)


def test_a_swap_is_made_from_any_seat_with_any_cards_dealt_face_up():
    found = position(cards="3 4 5 6 7 8", their_face_up="K K K / A A A")
    seats, face_up = Counter(), Counter()
    for view in completed(found, 300):
        assert palace.show(view.hand + view.face_up) == "3 4 5 6 7 8"
        assert view.face_up == palace.face_up(view, view.seat)
        assert palace.show(palace.face_up(view, (view.seat + 1) % 3)) == "K K K"
        seats[view.seat] += 1
        face_up.update(palace.show(view.face_up).split())
    assert np.allclose([seats[seat] for seat in range(3)], 100, atol=4 * (300 * 2 / 9) ** 0.5)
    assert np.allclose([face_up[rank] for rank in "345678"], 150, atol=4 * (300 / 4) ** 0.5)


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ({"cards": "K K K K K 2"}, r"5 kings \(in cards\), but these rules have only 4"),
        ({"hand": "K K 3", "pile": "K", "their_known": "K K"}, "5 kings"),
        ({"hand": "Kh 3 4", "pile": "Kh"}, "K♥ 2 times"),
        ({"hand": "joker 3 4"}, "1 joker .* have none"),
        ({"cards": "3 4 5 6 7"}, "deal 6 cards, not 5"),
        ({"cards": "3 4 5 6 7 ?"}, "name each of them"),
        ({"cards": "3 4 5 6 7 8", "pile": "3"}, "pile has no place in the swap"),
        ({"cards": "3 4 5 6 7 8", "hand": "3"}, "not both"),
        ({"cards": "3 4 5 6 7 8", "rules": "standard:swap=no"}, "no swap"),
        ({"pile": "3"}, "say what you hold"),
        ({"hand": " ", "face_up": "3 4 5"}, "say what you hold"),
        ({"hand": "none"}, "give face_up"),
        ({"hand": "3 4", "stock": 5}, "while the stock lasts.*unlike you"),
        ({"hand": "3 4 5", "stock": 40}, "58 cards in all"),
        ({"hand": "3 4 5", "pile": "K 6"}, "6 cannot go on K"),
        ({"hand": "3 4 5", "pile": "6 10"}, "the 10 would have burnt it"),
        ({"hand": "3 4 5", "pile": "6 6 6 6"}, "four 6s would have burnt it"),
        ({"hand": "3 4 5", "pile": "6 ?"}, "name the card that has to be followed"),
        ({"hand": "4 4 5", "pile": "? 3", "rules": "pub"}, "has to be followed"),
        ({"hand": "3 4 5", "pile": "6 7", "pile_size": 1}, "pile_size is 1"),
        ({"hand": "3", "face_up": "4 5 6 7"}, "deal only 3"),
        ({"hand": "3", "face_up": "4", "face_down": 2}, "still face down"),
        ({"hand": "3", "their_known": "4 5", "their_hand_size": 1}, "2 cannot be known"),
        ({"hand": "3", "their_hand_size": 0, "their_face_down": 0}, "still in"),
        ({"hand": "3", "their_hand_size": "1 2 3", "players": 3}, "given for 3 others"),
        ({"hand": "3", "stock": "many"}, "stock: 'many' is not allowed"),
        ({"hnad": "3"}, "did you mean 'hand'"),
    ],
)
def test_an_impossible_position_is_refused_with_the_reason(keys, reason):
    with pytest.raises(InputError, match=reason):
        position(**keys)


def test_a_batch_is_of_one_decision_and_its_errors_say_which_position():
    with pytest.raises(InputError, match="position 1: this is a play"):
        simulator.positions("palace", [{"cards": "3 4 5 6 7 8"}, {"hand": "3 4 5"}])
