"""Inputs have names that say what turns them on."""

import random

import pytest

from simulator.core.contract.network import (
    LONG_LIST,
    SHORT_LIST,
    InputList,
    Inputs,
    LongInputList,
    row,
    see,
    see_amount,
    see_difference,
)
from simulator.core.jit import new
from simulator.core.rules.rule_sets import resolve_rules
from simulator.learning.curriculum import Scenario, varied_table
from simulator.learning.self_play import SelfPlay
from simulator.network.scoring import workspace_for
from simulator.network.weights import PLAYER, layout, rule_inputs
from simulator.policies.policy import Setting
from simulator.policies.strategy_specs import parse_strategy
from tests.games.cases import GAMES, each_game, each_preset
from tests.learning.agreement import master_weights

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


def test_a_long_list_that_is_full_takes_no_more():
    seen = new(LongInputList)
    for _ in range(300):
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


def rule_names(game, spec):
    work = workspace_for(Setting(game, resolve_rules(game.schema, spec), 2, True), PLAYER)
    return {
        layout(game)["position"].names[each] for each in work.position.items[: work.rule_inputs]
    }


@pytest.mark.parametrize(
    ("spec", "effect"),
    [
        ("lower=7", "lowers: plain -6"),
        ("lower=7,transparent=8", "lowers: plain -5"),
        ("skip=K", "skips: plain -1"),
        ("only_on=10=3-9", "goes on less: burn"),
        ("only_on=4=3-K", "goes on more: plain -9"),
    ],
)
def test_a_rule_is_seen_by_what_it_does_to_a_rank(spec, effect):
    palace = GAMES[0]
    added = rule_names(palace, f"standard:{spec}") - rule_names(palace, "standard")
    assert {each for each in added if each.startswith("rule power")} == {f"rule power: {effect}"}


@pytest.mark.slow
@each_game
def test_the_lists_of_inputs_have_room_to_spare_under_any_rules(game):
    chance, expert = random.Random(1), parse_strategy(game, "expert")
    scenarios = {n: Scenario(*varied_table(game, chance), 0x3FF, expert, 0, 99) for n in range(60)}
    player = SelfPlay(master_weights(game), expert, scenarios, 1000).chunk_player(1, True)
    for number in scenarios:
        samples = player.play(range(number, number + 1))["samples"]
        assert samples["position"]["count"].max() < LONG_LIST - 20
        assert (
            max(samples[name]["count"].max() for name in ("compared", "secrets")) < SHORT_LIST - 5
        )
