"""What is public is promised for good, so a helper of ours must not show there by accident."""

import simulator


def public(thing, beyond=object):
    return {name for name in set(dir(thing)) - set(dir(beyond)) if not name.startswith("_")}


def test_a_difference_is_only_its_three_numbers():
    found = simulator.compare("palace", "lowest", "random", games=20, seed=1, threads=1)
    assert public(found.difference, tuple) == {"value", "low", "high"}


def test_positions_offer_only_what_the_manual_tells():
    found = simulator.positions("palace", [{"hand": "3 4 5"}])
    assert public(found) == {"features", "choices", "chosen_by", "evaluate", "seed"}


def test_a_parameter_only_describes_itself():
    assert public(simulator.Param(1, low=0, high=2)) == {"default", "low", "high", "doc", "whole"}
