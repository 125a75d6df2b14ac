"""The game and the policies as a stored run knew them. They describe, and cannot play.

A study that is made of these depends on no plug-in, and on nothing that a release may change:
built-in policies, which rules are allowed, the columns of results or the bins of tallies.
"""

from dataclasses import dataclass, field, replace
from typing import Annotated, Any, NoReturn

import numpy as np

from simulator.core.contract.game import Column, Game, Tally, find_game
from simulator.core.engine.base_table import BaseGameRow, Standing
from simulator.core.engine.base_view import MAX_SEATS
from simulator.core.jit import Record, dtype_of
from simulator.policies.policy import Param, Policy
from simulator.policies.user_code import COUNTER, FEATURE
from simulator.runs.matches.match import tally_bins

Json = Any


@dataclass(frozen=True, eq=False)
class StoredPolicy(Policy):
    def check(self, game: Game) -> None:
        """It has no code."""


@dataclass(frozen=True, eq=False, repr=False)
class StoredGame(Game):
    columns: Json = field(default=None, kw_only=True)

    def __reduce__(self) -> tuple[Any, ...]:
        return stored_game, (self.name, self.columns)


def _inert(*_: object) -> NoReturn:
    raise TypeError("a stored policy cannot play")


def describe_policy(policy: Policy) -> Json:
    """Upcard's own are known by how they play, so that their code is free to change."""
    digest, blind_spot = ("", "") if policy.built_in else policy.identity()
    return {
        "decision": policy.decision,
        "name": policy.name,
        "built_in": policy.built_in,
        "hash": digest,
        "doubt": blind_spot,
        "params": describe_params(policy),
        "strategy_params": dict(policy.strategy_params),
        **({"counter": True} if policy.kind is COUNTER else {}),
        **({"feature": True} if policy.kind is FEATURE else {}),
        **({"forced": True} if policy.forced else {}),
    }


def describe_params(policy: Policy) -> Json:
    return {
        name: {"default": param.default, "low": param.low, "high": param.high}
        for name, param in policy.params.items()
    }


def stored_policy(data: Json) -> StoredPolicy:
    params = {
        name: Param(each["default"], low=each["low"], high=each["high"])
        for name, each in data["params"].items()
    }
    return StoredPolicy(
        data["decision"],
        data["name"],
        _inert,
        params,
        doc="",
        strategy_params=data["strategy_params"],
        forced=data.get("forced", False),
    )


def describe_columns(game: Game) -> Json:
    """The results that the game adds to those of every game."""

    def columns(row: type, meanings: Any) -> Json:
        return {
            name: {
                "type": dtype_of(row)[name].name,
                "label": each.label,
                "meaning": each.meaning,
                "distribution": each.distribution,
            }
            for name, each in meanings.items()
        }

    return {
        "game": columns(game.game_row, {**game.game_columns, **game.comebacks.reached}),
        "seat": columns(game.seat_row, game.seat_columns),
        "tallies": {
            name: {
                "label": each.label,
                "low": each.low,
                "width": each.width,
                "bins": tally_bins(game, name),
            }
            for name, each in game.tallies.items()
        },
    }


def stored_game(name: str, columns: Json) -> Game:
    game, tallies = find_game(name), columns["tallies"]
    shapes = {name: (MAX_SEATS, each["bins"]) for name, each in tallies.items()}
    counts = _record(Record, dict.fromkeys(tallies, int), shapes)
    return replace(
        StoredGame(**vars(game), columns=columns),
        schema=replace(game.schema, check=lambda *_: None),
        table=_record(Record, {"tallies": counts}, {}),
        game_row=_row(BaseGameRow, columns["game"]),
        seat_row=_row(Standing, columns["seat"]),
        game_columns=_meanings(columns["game"], game),
        seat_columns=_meanings(columns["seat"], game),
        tallies={
            name: Tally(each["label"], each["low"], each["width"]) for name, each in tallies.items()
        },
    )


def _meanings(columns: Json, game: Game) -> dict[str, Column]:
    shares = {name: each.share_of for name, each in game.game_columns.items()}
    return {
        name: Column(each["label"], each["meaning"], each["distribution"], shares.get(name, ""))
        for name, each in columns.items()
        if name not in game.comebacks.reached
    }


def _row(base: type, columns: Json) -> Any:
    hints = {name: Annotated[int, np.dtype(each["type"])] for name, each in columns.items()}
    return _record(base, hints, {})


def _record(base: type, hints: dict[str, Any], shapes: dict[str, Any]) -> Any:
    return type("Stored", (base,), {"__annotations__": hints, **shapes})
