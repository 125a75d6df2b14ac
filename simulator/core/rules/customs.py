"""The ways in which households really change a game, and how common each is."""

import random
from collections.abc import Mapping, Sequence

from simulator.core.notation.specs import split_setting
from simulator.core.rules.schema import RuleSet, Schema

Custom = Mapping[str, float]
"""Alternatives for one matter, each spelt as after the colon of `--rules`, with the share of
households that play it. The shares are rough guesses from published rules."""


def changes_of(alternative: str) -> list[tuple[str, str]]:
    return [split_setting(each) for each in alternative.split(",")]


def household(schema: Schema, customs: Sequence[Custom], chance: random.Random) -> RuleSet:
    """One at random. Its keys may contradict each other."""
    changes: dict[str, str] = {}
    for custom in customs:
        shares = [*custom.values(), 1 - sum(custom.values())]
        (drawn,) = chance.choices([*custom, ""], shares)
        changes |= changes_of(drawn) if drawn else ()
    return schema.change(schema.preset(), *changes.items())
