"""Advice covers offers and calls, and its reasons are true of the rollouts."""

import re

import pytest

import simulator
from simulator import InputError
from simulator.coach.choices.reasons import NO_REASON

RUN = {"seats": "expert", "games": 1000, "seed": 1, "threads": 1}
HANDS_ONLY = {"face_up": "none", "face_down": 0, "their_face_up": "none", "their_face_down": 0}
LAST_CARD = HANDS_ONLY | {"their_known": "A", "their_hand_size": 1}
CALL = {"decision": "call", "hand": "4d 9s", "melds": "10h Jh Qh", "pile": "2c Kh"}


def test_a_reason_has_figures_that_can_be_counted():
    """Of the 50 cards that their last may be, 15 follow a king, and all follow a 3."""
    keys = HANDS_ONLY | {"hand": "3 K", "their_face_down": 1, "their_hand_size": 0}
    advice = simulator.advise("palace", keys, **RUN)
    reason = advice.to_dict()["reason"]
    told = r"After ‘play K’, they go out before your next turn (\d+)% of the time, against 100% "
    assert int(re.match(told, reason)[1]) == pytest.approx(30, abs=4 * 2.05)
    assert advice.reasons == {"play 3": reason} and reason in " ".join(repr(advice).split())


def test_choices_that_come_to_the_same_get_no_reason():
    advice = simulator.advise("palace", LAST_CARD, hand="2 10", **RUN)
    assert list(advice.reasons.values()) == [NO_REASON] and "Why" not in repr(advice)


def test_a_discard_that_they_can_use_is_explained():
    keys = {"hand": "Kh 9h", "decision": "discard", "pile": "2c", "their_known": "Kc Kd"}
    advice = simulator.advise("rummy", keys, rules="standard:hand_size=1", their_hand_size=2, **RUN)
    assert advice.best == "discard 9H"
    assert re.search(r"they (take|meld|go out)", advice.reasons["discard KH"])


@pytest.mark.parametrize(
    ("rule", "keys", "if_declined"),
    [
        ("any", {"hand": "5", "pile": "5"}, 0),  # A drawn match.
        ("match", {"hand": "5", "pile": "5"}, 1),  # Your own turn is next.
        ("any", {"hand": "5 5", "pile": "5 5", "players": 3}, 1),
        ("any", {"hand": "5 5", "pile": "5 5", "players": 3, "whose_turn": 1}, 0),
    ],
)
def test_an_offer_that_goes_out_wins(rule, keys, if_declined):
    stated = LAST_CARD | keys | {"rules": f"standard:out_of_turn={rule}", "decision": "offer"}
    if "players" in keys:
        stated |= {"their_known": "A / A", "their_face_up": "none / none"}
    found = simulator.advise("palace", stated, metric="win_rate", **RUN).to_dict()
    values = {each["choice"]: each["value"] for each in found["choices"]}
    assert (found["decision"], values) == ("offer", {"accept": 1, "decline": if_declined})
    assert f"You may add {keys['hand']} " in found["position"][-1]
    assert (found["best"], found["choices"][0]["proved"]) == ("accept", "win")


@pytest.mark.parametrize("call", ["rummy", "stop", "card"])
def test_a_call_scores_the_card_that_the_next_player_would(call):
    rules = f"standard:call={call},hand_size=4,hands=1,max_turns=9"
    stated = CALL | {"players": 3, "whose_turn": 1, "their_hand_size": "4 / 4"}
    found = simulator.advise("rummy", stated, rules=rules, metric="mean_lead", **RUN).to_dict()
    assert (found["decision"], found["best"], found["ties"]) == ("call", "call 1", [])
    assert "meld" in found["reason"] or "take" in found["reason"]


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ({"rules": "standard:hand_size=4"}, "these rules have no calls"),
        ({"pile": "2c 3d"}, "you can call no card"),
        ({"whose_turn": 0}, "whose_turn"),
        ({"decision": "draw", "whose_turn": 1}, "whose_turn is for decision=call"),
    ],
)
def test_a_call_that_cannot_arise_is_refused(keys, reason):
    with pytest.raises(InputError, match=reason):
        simulator.advise("rummy", CALL | {"rules": "standard:hand_size=4,call=rummy"} | keys, **RUN)


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ({"rules": "standard:drawn_match=false,out_of_turn=never"}, "needs drawn_match or out_of"),
        ({"rules": "standard:out_of_turn=any", "whose_turn": 1}, "nothing to add"),
        ({"rules": "standard:drawn_match=true", "pile": "4"}, "nothing to add"),
        ({"decision": "play", "whose_turn": 1}, "whose_turn is for decision=offer"),
    ],
)
def test_an_offer_that_cannot_arise_is_refused(keys, reason):
    with pytest.raises(InputError, match=reason):
        simulator.advise(
            "palace", {"hand": "5 9 K", "pile": "5", "decision": "offer"} | keys, **RUN
        )
