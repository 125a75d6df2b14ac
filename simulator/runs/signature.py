"""One short text that changes whenever a game's play does."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from simulator.core.game import Game
from simulator.core.strategy import parse_strategy
from simulator.runs.dealer import Dealer
from simulator.runs.match import Match

_SEED = 500
_GAMES_A_MATCH = 64
_PATCHY_RECALL = 0.5
_USUAL_TABLE = 4
_DIGITS = 16


@cache
def behaviour_signature(game: Game) -> str:
    """A hash of the results of fixed games. It is the same on every machine."""
    digest = hashlib.sha256()
    for match in _matches(game):
        batch = Dealer(match, _SEED).play(range(_GAMES_A_MATCH))
        columns = {
            name: rows[name]
            for rows in (batch.games, batch.seats)
            for name in rows.dtype.names or ()
        }
        for _, values in sorted({**columns, **batch.tallies}.items()):
            digest.update(values.astype("<i8").tobytes())
    return digest.hexdigest()[:_DIGITS]


def _matches(game: Game) -> Iterator[Match]:
    """Every preset at its smallest, a usual and its largest table, with a mixed line-up."""
    sensible = parse_strategy(game, game.baselines.sensible)
    random = parse_strategy(game, game.baselines.random)
    entries = (sensible, replace(random, recall=_PATCHY_RECALL), sensible, random)
    for name in sorted(game.schema.presets):
        rules = game.schema.preset(name)
        sizes = game.table_sizes(rules)
        for players in sorted({sizes[0], _USUAL_TABLE, sizes[-1]}.intersection(sizes)):
            lineup = tuple(entries[entry % len(entries)] for entry in range(players))
            yield Match(game, rules, lineup, rotate=players == _USUAL_TABLE)
