"""What the tests of runs share."""

import json
import pickle
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import numpy as np
import pandas as pd
import pytest

import simulator
from simulator.analysis.shared.result import as_json
from simulator.core.contract.game import Game, find_game
from simulator.policies import catalog
from simulator.runs.matches.match import Match, line_up
from simulator.runs.matches.match_player import MatchPlayer
from simulator.storage.folder import Folder, read_manifest, write_manifest

QUIET = {"threads": 1, "progress": False}

PLUGIN = '''
from simulator import Param, palace

LIMIT = 12

def is_high(rank):
    return rank >= LIMIT

@palace.policy("play", keep=Param(1, low=1, high=4))
def stingy(view, params):
    """Part with high cards slowly."""
    rank = palace.lowest(view.playable)
    held = palace.count(view.playable, rank)
    return palace.play(rank, min(held, params.keep) if is_high(rank) else held)
'''

CALLS = {
    "simulate": lambda **more: simulator.simulate("rummy", players=3, **more),
    "compare": lambda **more: simulator.compare(
        "palace", "lowest:swap=high", "lowest", precision=0.04, **more
    ),
    "tournament": lambda **more: simulator.tournament(
        "rummy", ["greedy", "random", "greedy:recall=0.5"], **more
    ),
    "sweep": lambda **more: simulator.sweep(
        "palace", ["lowest:play=split", "lowest"], vary="play.split_from=10..12", **more
    ),
    "variants": lambda **more: simulator.variants(
        "palace", ["standard", "pub"], strong="lowest:play=split,swap=high", players=3, **more
    ),
    "tune": lambda **more: simulator.tune(
        "palace", "lowest:play=spend", generations=3, population=4, **more
    ),
}
"""A small run of each command."""


def printed(result):
    return as_json(result.to_dict())


def match_of(game="palace", seats=None, players=None, **more):
    found = find_game(game)
    rules = found.schema.preset()
    return Match(found, rules, line_up(found, rules, seats, players), **more)


def chunks_in(folder):
    return sorted(Path(folder).glob("games/*.parquet"))


def stored_rows(folder):
    """As someone would read them who has only pandas."""
    rows = pd.read_parquet(Path(folder) / "games").astype({"strategy": str})
    return rows.sort_values(["match", "game", "seat"], ignore_index=True)


def manifest_of(folder):
    return json.loads((Path(folder) / "manifest.json").read_text())


def rewrite(folder, **changes):
    """As another release would have written the manifest."""
    write_manifest(Folder(folder), read_manifest(Folder(folder)) | changes)


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def forbid_play(monkeypatch):
    def refuse(*_, **__):
        pytest.fail("nothing may be played, looked up or unpickled")

    for holder, name in ((MatchPlayer, "__init__"), (catalog, "entry_points"), (pickle, "loads")):
        monkeypatch.setattr(holder, name, refuse)
    monkeypatch.setattr(catalog, "_catalogs", {})


def numbers_of(batches):
    return list(range(batches[0].first, batches[0].first + len(batches[0].games)))


@dataclass(frozen=True)
class Divisors:
    """A task that is not games: a row for each divisor of each item, so none for some chunks."""

    game: Game
    games_an_item: int = 1

    def policies(self):
        return []

    def chunk_player(self, seed, jit):
        return self

    def play(self, items):
        pairs = [(n, d) for n in items for d in range(2, n) if n % d == 0]
        number, divisor = np.array(pairs, np.int64).reshape(-1, 2).T
        return {
            "number": number,
            "share": (divisor / number).astype(np.float32),
            "even": divisor % 2 == 0,
            "words": np.array([f"{d}♠" for d in divisor], str),
        }

    def stop(self):
        pass


@dataclass(frozen=True)
class DivisorStudy:
    kind: ClassVar[str] = "divisors"

    game: Game
    below: int

    def run(self, runner):
        parts = list(runner.tabulate("divisors", Divisors(self.game), range(self.below)))
        return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
