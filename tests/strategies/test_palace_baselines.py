"""Whole runs against figures from elsewhere, and the keys at work in whole games."""

import math

import pytest

import simulator
from simulator.palace.model.rule_schema import SCHEMA

GAMES = 200_000
REFERENCE_GAMES = 10_000_000

# From benchmarks/palace.c: moves, pick-ups, unfinished, and how often seat 0 wins and loses.
REFERENCE = {
    2: (66.64, 5.788, 0.000003, 0.5000, 0.5000),
    3: (80.29, 9.613, 0.000068, 0.3350, 0.3320),
    4: (90.66, 12.394, 0.000198, 0.2535, 0.2473),
    5: (100.18, 14.937, 0.000192, 0.2035, 0.1964),
}


def close_to(expected, deviation, rounding):
    error = deviation * math.sqrt(1 / GAMES + 1 / REFERENCE_GAMES)
    return pytest.approx(expected, abs=4 * error + rounding)


def close_to_rate(rate):
    return close_to(rate, math.sqrt(rate * (1 - rate)), 1 / GAMES)


@pytest.mark.parametrize("players", REFERENCE)
def test_tables_of_lowest_agree_with_the_c_program(players):
    moves, pickups, unfinished, wins, losses = REFERENCE[players]
    run = simulator.simulate("palace", "lowest", players=players, games=GAMES, seed=1, threads=1)
    found = run.to_dict()
    assert found["means"]["moves"] == close_to(moves, run.games["moves"].std(), 0.005)
    assert found["means"]["pickups"] == close_to(pickups, run.games["pickups"].std(), 0.0005)
    assert found["unfinished"] / GAMES == close_to_rate(unfinished)
    assert found["seats"][0]["win_rate"] == close_to_rate(wins)
    assert found["seats"][0]["loss_rate"] == close_to_rate(losses)


def test_swapping_high_wins_five_games_in_eight():
    run = simulator.simulate("palace", ["lowest:swap=high", "lowest"], games=GAMES, seed=1)
    assert run.to_dict()["players"][0]["win_rate"] == close_to(0.625, 0.5, 0.0005)


# A key's other value, and whatever else it needs to matter.
CHANGES = {
    "packs": (2, {}),
    "jokers": (1, {}),
    "hand_size": (4, {}),
    "table_size": (2, {}),
    "swap": (False, {}),
    "start": ("face_up", {}),
    "lead_lowest": (True, {}),
    "reset": (5, {}),
    "reset_plays_again": (False, {}),
    "burn": (9, {}),
    "transparent": (3, {}),
    "lower": (7, {}),
    "lower_blocks": (10, {"lower": 7}),
    "skip": (8, {}),
    "skip_stacks": (False, {"skip": 8}),
    "reverse": (9, {}),
    "again": (6, {}),
    "wild": (4, {}),
    "in_rank": (10, {}),
    "four_burns": (False, {}),
    "four_through_transparent": (True, {"transparent": 3}),
    "out_of_turn": ("triple", {}),
    "drawn_match": (False, {}),
    "voluntary_pickup": (True, {}),
    "chance_draw": (True, {}),
    "failed_face_up": ("take_one", {}),
    "after_pickup": ("previous", {}),
    "no_finish_on": ("2+10", {}),
    "max_moves": (50, {}),
    "face_down": (1, {}),
    "face_up": (1, {}),
    "stock": (4, {}),
    "start_card": (True, {}),
    "equal_allowed": (False, {}),
    "only_on": ("A=J-K", {}),
    "any_rank": (4, {}),
    "choose_order": (7, {}),
    "mirror": (3, {}),
    "give_pile": (4, {}),
    "give_to": ("chosen", {"give_pile": 4}),
    "again_must": (False, {}),
    "face_up_to_hand": (True, {}),
    "face_up_sets": (False, {}),
    "hand_with_face_up": (True, {}),
    "most_cards": (1, {}),
    "no_lead": (3, {}),
    "after_burn": ("next", {}),
}


@pytest.mark.parametrize("key", [key.name for key in SCHEMA.keys])
def test_changing_any_key_changes_the_games(key):
    def moves(rules):
        run = simulator.simulate("palace", "random", players=4, games=100, seed=1, rules=rules)
        return run.games["moves"].tolist()

    value, others = CHANGES[key]
    assert moves(others | {key: value}) != moves(others)
