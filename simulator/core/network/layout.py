"""All the inputs of a game's network: the game's own, and those for its rule keys."""

from copy import deepcopy
from functools import cache
from typing import Final

from simulator.core.contract.game import Game
from simulator.core.contract.network import Inputs
from simulator.core.network.layers import MOST_INPUTS
from simulator.core.notation.value_types import Flag, FlagOr, OneOf, Whole, as_text
from simulator.core.rules.keys import Key, RuleSet

OPPONENT_KINDS: Final = 8
"""The critic is told whom the learner plays, by the last of its inputs."""

_FEW = 13


@cache
def layout(game: Game) -> dict[str, Inputs]:
    """By the table of rows that they pick from."""
    kit = game.facets.network
    position, secret = deepcopy(kit.position_inputs), deepcopy(kit.secret_inputs)
    for key in game.schema.keys:
        position.kinds(f"rule {key.name}", _departures(key))
    secret.kinds("opponent", range(OPPONENT_KINDS))
    tables = {"position": position, "action": kit.action_inputs, "secret": secret}
    for inputs in tables.values():
        assert len(set(inputs.names)) == len(inputs.names) <= MOST_INPUTS
    return tables


def rule_inputs(game: Game, rules: RuleSet) -> list[int]:
    """Only what differs from `standard` is on, so a new key changes nothing until it is used."""
    rows = _position_rows(game)
    changes = rules.changes_from(standard := game.schema.preset())
    names = (
        f"rule {name}: {word}"
        for name, value in changes.items()
        for word in dict.fromkeys(["other", _comparison(value, standard[name]), as_text(value)])
    )
    return [rows[name] for name in names if name in rows]


@cache
def _position_rows(game: Game) -> dict[str, int]:
    return {name: index for index, name in enumerate(layout(game)["position"].names)}


def _departures(key: Key) -> list[object]:
    kind = key.kind
    if isinstance(kind, Flag):
        return [as_text(not key.standard)]
    if isinstance(kind, FlagOr):
        return [as_text(not key.standard), kind.word]
    if isinstance(kind, OneOf):
        return [word for word in kind.words if word != key.standard]
    if isinstance(kind, Whole):
        few = range(kind.low, kind.high + 1) if kind.high - kind.low < _FEW else ()
        return ["other", "less", "more", *few, *kind.words]
    return ["other", "less", "more"]


def _comparison(value: object, standard: object) -> str:
    """Of numbers, or of the lengths of lists."""
    if isinstance(value, tuple) and isinstance(standard, tuple):
        value, standard = len(value), len(standard)
    if isinstance(value, int) and isinstance(standard, int) and value != standard:
        return "more" if value > standard else "less"
    return ""
