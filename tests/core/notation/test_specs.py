"""Strategies, as specs name them and as plug-ins define them."""

import pytest

from simulator import InputError, Param, palace
from simulator.core.contract.game import find_game
from simulator.policies.policy import parse_param
from simulator.policies.strategy_specs import parse_strategy

PALACE = find_game("palace")


def parse(spec):
    return parse_strategy(PALACE, spec)


@pytest.mark.parametrize(
    "spec",
    [
        "lowest:play=split,play.split_from=11,recall=0.5",
        "LOWEST : Play = Split , play.split-from = 11 , Recall = .5 ,",
        "lowest:recall=0.50,play.split_from=11.0,play=split",
    ],
)
def test_spelling_and_order_do_not_matter(spec):
    strategy = parse(spec)
    names = [strategy.choices[each].policy.name for each in ("swap", "play", "offer")]
    assert names == ["none", "split", "always"]
    assert (strategy.choices["play"].values, strategy.recall) == ({"split_from": 11}, 0.5)


def test_a_named_strategy_builds_on_its_base():
    palace.strategy("mine", "Mine.", base="lowest:play=split,play.split_from=9", swap="high")
    assert parse("mine").plays_like(parse("lowest:swap=high,play=split,play.split_from=9"))
    assert parse("mine:play=hoard").choices["play"].values == {"max_pile": 2}


def test_a_name_that_differs_only_in_case_is_replaced():
    palace.strategy("mine", "First.", base="lowest")
    palace.strategy("Mine", "Second.", base="lowest")
    palace.strategy("mine", "Third.", base="random")
    assert parse("mine").plays_like(parse("random"))


def test_built_in_names_cannot_be_taken():
    with pytest.raises(InputError, match="built-in strategy called Lowest"):
        palace.strategy("Lowest", "Mine.", base="random")
    with pytest.raises(InputError, match="built-in swap policy called high"):

        @palace.policy("swap")
        def high(view, params):
            return view.face_up


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"base": "mine"}, "in terms of itself"), ({"swap": "high"}, "no policy for play")],
)
def test_a_strategy_that_cannot_play(settings, message):
    palace.strategy("mine", "Mine.", **settings)
    with pytest.raises(InputError, match=message):
        parse("mine")


def test_a_parameter_is_whole_only_if_all_its_numbers_are():
    assert parse_param(Param(1, low=0, high=2.0), "x", "1.5") == 1.5
    with pytest.raises(InputError, match="x must be a whole number from 0 to 2"):
        parse_param(Param(1, low=0, high=2), "x", "1.5")
    with pytest.raises(InputError, match="must lie between low and high"):
        Param(3, low=0, high=2)
