"""Inputs have names that say what turns them on."""

import pytest

from simulator.core.contract.network import InputList, Inputs, row, see, see_amount, see_difference
from simulator.core.jit import new
from simulator.core.rules.rule_sets import resolve_rules
from simulator.network.weights import layout, rule_inputs
from tests.games.cases import GAMES, each_preset

INPUTS = Inputs()
CARDS = INPUTS.amount("cards", 20, ("own", "next"))
LEAD = INPUTS.difference("lead", 10)
SUIT = INPUTS.kinds("suit", "♣♦♥♠")


@pytest.mark.parametrize(
    ("how", "group", "number", "names"),
    [
        (see_amount, CARDS, 0, []),
        (see_amount, CARDS, 7, ["cards: own: 7"]),
        (see_amount, row(CARDS, 1), 11, ["cards: next: 10"]),
        (see_amount, CARDS, 500, ["cards: own: 20"]),
        (see_difference, LEAD, 0, ["lead: 0"]),
        (see_difference, LEAD, -9, ["lead: -8"]),
        (see_difference, LEAD, 99, ["lead: 10"]),
        (see, SUIT, 2, ["suit: ♥"]),
    ],
)
def test_a_number_turns_on_the_step_that_it_has_reached(how, group, number, names):
    seen = new(InputList)
    how(seen, group, number)
    assert [INPUTS.names[each] for each in seen.items[: seen.count]] == names


def test_a_full_list_takes_no_more():
    seen = new(InputList)
    for _ in range(100):
        see(seen, SUIT, 0)
    assert seen.count == len(seen.items) - 1


def test_the_rules_are_seen_by_how_they_differ_from_standard():
    game = next(each for each in GAMES if each.name == "palace")
    rules = resolve_rules(game.schema, "standard:hand_size=5,skip=8,after_pickup=previous")
    assert {layout(game)["position"].names[each] for each in rule_inputs(game, rules)} == {
        *(
            "rule hand_size: other",
            "rule hand_size: more",
            "rule hand_size: 5",
            "rule skip: other",
            "rule skip: more",
        ),
        "rule after_pickup: previous",
    }


@each_preset
def test_every_change_of_a_preset_is_seen(game, preset):
    rules, names = game.schema.preset(preset), layout(game)["position"].names
    seen = {names[each].split(":")[0] for each in rule_inputs(game, rules)}
    assert seen == {f"rule {key}" for key in rules.changes_from(game.schema.preset())}
