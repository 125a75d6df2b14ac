import numpy as np
import pytest
from pandas.testing import assert_frame_equal

import simulator
from simulator import InputError
from simulator.rummy.model.cards import card_name, show
from simulator.rummy.model.pile import card_at
from simulator.rummy.view.table_queries import meld_cards

RUN = {"seed": 1, "threads": 1}
SMALL = "standard:hand_size=2"
TURNED = "standard:stock_out=turn_over"
HAND = "5h 6h 9c 9d Ks Qd 2c"


def position(players=3, rules=None, **keys):
    return simulator.positions("rummy", keys, players=players, rules=rules)


def choices(**keys):
    return set(position(**keys).choices.choice)


def advise(rules=SMALL, **keys):
    found = simulator.advise("rummy", seats="greedy", rules=rules, games=400, **keys, **RUN)
    return found, found.summary().set_index("choice").value


def test_a_take_that_wins_the_game_is_best():
    advice, wins = advise(
        hand="5h 6h",
        pile="Kd 7h",
        their_known="Qs 2c",
        total=490,
        their_total=480,
        metric="win_rate",
    )
    assert (advice.best, advice.ties, wins["take 1"]) == ("take 1", [], 1)


def test_a_deep_take_is_worth_just_what_it_melds_and_catches():
    _, lead = advise(hand="5h 6h", pile="7h 8h", their_known="Qs 2c", metric="mean_lead")
    assert lead["take 2"] == 26 + 12


def test_the_discard_that_lets_them_go_out_is_worst():
    advice, wins = advise(
        f"{SMALL},hands=1",
        hand="7h Ks 2d",
        their_known="7c 7d",
        decision="discard",
        metric="win_rate",
    )
    assert wins["discard 7H"] == 0
    assert "discard 7H" not in [advice.best, *advice.ties]


def test_the_last_discard_before_the_hand_ends_should_be_the_dearest_card():
    advice, score = advise(
        f"{SMALL},max_turns=1", hand="As Kd 4c", decision="discard", metric="mean_score"
    )
    assert dict(score) == {"discard AS": -14, "discard KD": -19, "discard 4C": -25}
    assert (advice.best, advice.ties) == ("discard AS", [])


def test_takes_have_their_depth_points_and_deadwood():
    found = position(hand=HAND, pile="7h Jc 9s", their_hand_size="4 / 7", other_melds="As Ad Ac")
    assert found.choices.set_index("choice").drop(columns="position").T.to_dict("list") == {
        "stock": [0, 0, 0, 0, 7, 3, True],
        "take 1": [1, 1, 27, -18, 5, 2, True],
        "take 3": [3, 3, 45, -19, 4, 0, False],
    }
    assert found.features.iloc[0].to_dict() == {
        **{"hand": "2C 9C 9D QD 5H 6H KS", "hand_size": 7, "hand_points": 51, "pile_size": 3},
        **{"stock_size": 28, "turns": 2, "lap": 1, "shortest_opposing_hand": 4},
        **{"next_hand_size": 4, "melds": 1, "played": 0, "total": 0, "lead": 0},
        **{"hand_number": 1, "choice_count": 3, "ready_cards": 0, "unready_cards": 7},
        **{"pile_points": 26, "pile_outs": 0, "own_take": 3, "their_take": 0, "their_known": 0},
        **{"their_last_take": 0},
    }


def test_discards_say_what_they_would_give_away():
    found = position(
        hand=f"{HAND} 4s",
        pile="Kh Kd",
        other_melds="5s 6s 7s",
        their_known="Qc Qh",
        decision="discard",
    ).choices.set_index("choice")
    flags = found[["connected", "lays_off", "completes_pile", "completes_known"]]
    assert {name: " ".join(flags.index[flags[name]].str[8:]) for name in flags} == {
        "connected": "9C 9D 5H 6H",
        "lays_off": "4S",
        "completes_pile": "KS",
        "completes_known": "QD",
    }


@pytest.mark.parametrize(
    ("meld", "fits"),
    [
        ("joker 5s 6s", {"3S", "7S"}),
        ("5s 6s joker", {"4S", "8S"}),
        ("joker 6s 5s", {"4S", "8S"}),
        ("joker=4s 6s 5s", {"3S", "7S"}),
        ("joker = 7♠, 5♠, 6♠", {"4S", "8S"}),
        ("5s joker=6s joker", {"4S", "8S"}),
        ("7c joker=7 joker", {"7S"}),
        (["7c", "7d", "joker"], {"7S"}),
    ],
)
def test_a_wild_stands_for_what_is_said_or_for_where_it_lies(meld, fits):
    found = position(
        hand="3s 4s 7s 8s Kd 2c 10h", melds=meld, decision="discard", rules="standard:jokers=2"
    ).choices
    assert set(found.choice[found.lays_off].str[8:]) == fits


def test_a_card_laid_off_for_a_wild_is_read_with_its_meld():
    found = position(hand=HAND, melds="4s 3d=5s 6s 5s", rules="5000", wild_rank=3)
    assert found.features.played.item() == 5 + 100 + 5 + 5


def test_the_choices_follow_the_rules():
    assert choices(hand=HAND, pile="7h 3c", rules="free-top") == {"stock", "take 1", "take 2"}
    assert "discard KS" not in choices(hand=HAND, rules="free-top", decision="discard", taken="Ks")
    assert choices(hand=f"{HAND} 7h 9s", decision="meld", taken="7h") == {"run 5H 6H 7H"}
    heaps = position(hand=HAND, pile="7h Jc / 9s", rules="throw-down").choices
    assert dict(zip(heaps.choice, heaps.cards, strict=True)) == {
        "stock": 0,
        "take 1": 1,
        "take 3": 2,
    }


def test_real_positions_can_be_stated_again_and_have_the_same_choices():
    real = simulator.sample_positions("rummy", "draw", 60, seats="greedy", **RUN)
    stated = []
    for row in real._packed.unpack():
        view = row.seat_view
        depths, melds = range(view.pile_size, 0, -1), range(1, view.meld_count + 1)
        stated.append(
            {
                "hand": show(view.hand),
                "pile": [card_name(card_at(view._board.pile, depth)) for depth in depths],
                "other_melds": [show(meld_cards(view, number)) for number in melds],
                "stock": view.stock_size,
            }
        )
    again = simulator.positions("rummy", stated)
    assert_frame_equal(again.choices, real.choices.assign(position=again.choices.position))
    same = ["hand", "hand_points", "stock_size", "shortest_opposing_hand", "melds"]
    assert np.array_equal(again.features[same], real.features[same])


@pytest.mark.parametrize("decision", ["draw", "meld", "discard", "call", "swap"])
def test_every_decision_can_be_sampled_and_played_on_with_any_threads(decision):
    table = {
        "rules": "pagat:discards=scattered,wild_swap=true",
        "players": 5,
        "seats": ["greedy", "random"],
    }
    found = []
    for threads in (1, 3):
        run = {"seed": 2, "threads": threads}
        real = simulator.sample_positions("rummy", decision, 80, **table, **run)
        own = real.chosen_by("greedy", **run)
        assert own.groupby(real.choices.position).sum().eq(1).all()
        found.append(real.evaluate("greedy", games=3, baseline=own, **run).summary())
    assert_frame_equal(*found, check_exact=True)
    assert_frame_equal(found[0][real.choices.columns], real.choices)
    assert not set(found[0]) & set(real.features)
    assert not found[0].duplicated(["position", "choice"]).any()


@pytest.mark.parametrize(
    ("preset", "score"),
    [("michigan", 45 - 22), ("throw-down", 45 - 22), ("family", 30 - 25), ("5000", 30)],
)
def test_a_last_turn_scores_as_each_preset_counts(preset, score):
    """The take melds 5-6-7 and three 9s, and leaves a 2, a jack and a queen."""
    keys = {"hand": HAND, "pile": "7h Jc 9s", "wild_rank": "8" if preset == "5000" else None}
    advice, scores = advise(f"{preset}:max_turns=1", players=4, metric="mean_score", **keys)
    assert (advice.best, scores["take 3"]) == ("take 3", score)


def test_advice_counts_on_the_order_of_a_stock_that_was_turned_over():
    keys = {"hand": "5h 6h", "pile": "4h", "stock_order": "7h 2d", "melds": "3s 3d 3h"}
    advice, scores = advise(f"{TURNED},hand_size=4", players=2, metric="mean_score", **keys)
    assert dict(scores) == {"stock": 9 + 18, "take 1": 9 + 15}
    assert "From the top, the stock is 7♥ 2♦" in repr(advice)


def test_partners_sit_opposite_and_share_a_total():
    keys = {"hand": HAND, "total": 90, "their_total": 40}
    assert position(4, "persian", **keys).features.lead.item() == 50
    assert "Your partner holds 7 cards" in repr(advise("persian", **keys)[0])


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ({"hand": HAND, "pile": "5h"}, r"5♥ 2 times \(in hand and pile\)"),
        ({"hand": "5h 6h 9"}, "9 needs a suit"),
        ({"hand": HAND, "pile": "? 3c"}, "name each of them"),
        ({"hand": HAND, "players": 2}, "deal 13 cards.*6 short"),
        ({"hand": HAND, "melds": "3s 4s 6s"}, "not a meld"),
        ({"hand": HAND, "melds": "Kc Ac 2c", "rules": "standard:packs=2"}, "not a meld"),
        ({"hand": HAND, "melds": "3s joker joker", "rules": "pagat"}, "more than one meld"),
        ({"hand": HAND, "stock": 5, "their_hand_size": 7}, "come to 26 cards"),
        ({"hand": HAND, "their_hand_size": 30}, "come to 67 cards"),
        ({"hand": HAND, "their_hand_size": 0}, "their_hand_size: '0' is not allowed"),
        ({"hand": HAND, "their_hand_size": 1, "their_known": "Ac Ad"}, "2 cannot be known"),
        ({"hand": HAND, "total": 510}, "would have ended"),
        ({"hand": HAND, "rules": "5000"}, "give wild_rank"),
        ({"hand": HAND, "wild_rank": 2}, "--set wild_rank"),
        ({"hand": HAND, "decision": "discard", "taken": "Ks"}, "must be played at once"),
        ({"hand": HAND, "decision": "meld", "taken": "Ah"}, "in your hand too"),
        ({"hand": HAND, "stock": 0, "rules": "standard:stock_out=end"}, "the hand is over"),
        ({"hand": HAND, "decision": "knock"}, "unknown decision"),
        ({"hand": HAND, "stock_order": "3c 4c"}, "unless stock_out=turn_over"),
        ({"hand": HAND, "stock_order": "5h", "rules": TURNED}, "5♥ 2 times"),
        ({"hand": HAND, "stock_order": "3c", "stock": 2, "rules": TURNED}, "leave out stock"),
        ({"pile": "3c"}, "say what you hold"),
    ],
)
def test_an_impossible_position_is_refused_with_the_reason(keys, reason):
    with pytest.raises(InputError, match=reason):
        position(**keys)
