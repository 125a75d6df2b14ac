"""Every key matters: in whole games, and in the words that explain the rules."""

from pathlib import Path

import pytest

from simulator import InputError
from simulator.core.rules.rule_sets import resolve_rules
from simulator.rummy.model.presets import SCHEMA
from tests.rummy.table import whole_games

EXAMPLES = sorted((Path(__file__).parents[3] / "examples/rules/rummy").glob("*.toml"))

# A key's other values, and whatever else it needs to matter.
CHANGES = {
    "packs": ([2], {}),
    "jokers": ([1, "auto"], {}),
    "joker_role": (["set"], {"jokers": 4}),
    "wild_rank": ([2, "dealer"], {"hand_size": "upcard"}),
    "natural_for_wild": ([True], {"jokers": 4}),
    "hand_size": ([6, "upcard"], {}),
    "target": ([400], {}),
    "hands": ([2], {}),
    "partners": ([True], {}),
    "aces": (["high", "low", "around"], {}),
    "pips": (["five"], {}),
    "ace_value": ([11], {}),
    "low_ace_value": ([5], {}),
    "joker_value": ([50], {"jokers": 2}),
    "wild_value": ([20], {"wild_rank": 2}),
    "wild_ace_value": ([20], {"wild_rank": "A"}),
    "min_run": ([4], {}),
    "set_duplicates": ([False], {"packs": 2}),
    "top_discard": (["free"], {}),
    "take_for": (["new_meld"], {}),
    "lay_off_needs_meld": ([True], {}),
    "go_out": (["discard", "keep"], {}),
    "out_bonus": ([25], {}),
    "game_bonus": ([50], {}),
    "four_doubles": ([True], {}),
    "leftovers": (["to_winner"], {}),
    "stock_out": (["end", "reshuffle", "turn_over"], {}),
    "call": (["rummy", "stop", "card"], {}),
    "discards": (["scattered"], {}),
    "throw_area": ([100], {"discards": "scattered"}),
    "throw_take": (["single"], {"discards": "scattered"}),
    "show_takes": ([True], {}),
    "max_turns": ([10], {}),
    "max_hands": ([2], {}),
    "values": (["QS=40", "10=5"], {}),
    "upcard": (["discard"], {}),
    "take_depth": ([1, 3], {}),
    "call_depth": ([1], {"call": "rummy"}),
    "take_brings": (["pile"], {}),
    "take_with": (["hand"], {}),
    "first_meld": ([30], {}),
    "lay_off": (["own", "none"], {}),
    "wild_swap": ([True], {"jokers": 4}),
    "stock_out_penalty": ([False], {"stock_out": "end"}),
    "rummy_doubles": ([True], {"hand_size": 3}),
    "pile_penalty": ([0, 50], {}),
    "take_needs_meld": ([True], {}),
    "discard_taken": ([True], {"top_discard": "free"}),
    "meld_points": ([False], {"leftovers": "to_winner"}),
    "target_winner": (["out"], {"target": 30, "game_bonus": 1}),
}


def test_no_key_and_no_word_is_left_out():
    assert CHANGES.keys() == {key.name for key in SCHEMA.keys}
    for key in SCHEMA.keys:
        assert set(getattr(key.kind, "words", ())) <= {key.standard, *CHANGES[key.name][0]}


@pytest.mark.parametrize("key", CHANGES)
def test_each_value_of_a_key_gives_other_games(key):
    def scores(rules):
        seats = ["random", "greedy:discard=safe,recall=0.3", "greedy"]
        return tuple(whole_games(seats, players=4, games=30, rules=rules)["score"])

    values, others = CHANGES[key]
    outcomes = {scores(others), *(scores(others | {key: value}) for value in values)}
    assert len(outcomes) == 1 + len(values)


@pytest.mark.parametrize("key", CHANGES)
def test_and_is_explained_in_other_words(key):
    def words(rules):
        return tuple(SCHEMA.told(resolve_rules(SCHEMA, rules)))

    values, others = CHANGES[key]
    assert len({words(others), *(words(others | {key: value}) for value in values)}) == 1 + len(
        values
    )


def test_peoples_own_words_lead_to_each_key_and_to_no_other():
    for key in SCHEMA.keys:
        assert key.also_called, key.name
        for word in key.also_called:
            with pytest.raises(InputError, match=rf"mean '?{key.name}\b"):
                SCHEMA.key(word)


def test_each_published_rule_set_plays_its_own_games_to_the_end():
    played = [whole_games(["expert", "greedy"], games=20, rules=path) for path in EXAMPLES]
    assert len({tuple(games["score"]) for games in played}) == len(EXAMPLES) >= 5
    assert all(games["finished"].all() for games in played)
