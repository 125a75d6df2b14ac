"""A short text for each preset that changes whenever its play does, and at no other time."""

import hashlib
from dataclasses import replace

from simulator.policies.strategy_specs import parse_strategy
from simulator.runs.matches.match import Match
from simulator.runs.matches.match_player import MatchPlayer

_SEED = 500
_GAMES_A_MATCH = 64
_PATCHY_RECALL = 0.5
_USUAL_TABLE = 4
_DIGITS = 16

# Named here, so that a new column or another baseline alters no signature.
_SENSIBLE = {"palace": "lowest:swap=high", "rummy": "greedy"}
_COMMON = ("finished", "entry", "place", "tied", "won", "lost", "decisions", "comeback")
_COLUMNS = {
    "palace": (*_COMMON, "moves", "pickups"),
    "rummy": (
        *_COMMON,
        "hands",
        "turns",
        "went_out",
        "stock_outs",
        "capped",
        "score",
        "tally of hand_scores",
        "tally of takes",
    ),
}


def behaviour_signature(game, preset):
    """A hash of the results of fixed games. It is the same on every machine."""
    digest = hashlib.sha256()
    for match in _matches(game, game.schema.preset(preset)):
        batch = MatchPlayer(match, _SEED).play(range(_GAMES_A_MATCH))
        columns = {
            name: rows[name] for rows in (batch.games, batch.seats) for name in rows.dtype.names
        }
        columns |= {f"tally of {name}": counts for name, counts in batch.tallies.items()}
        for name in _COLUMNS[game.name]:
            digest.update(columns[name].astype("<i8").tobytes())
    return digest.hexdigest()[:_DIGITS]


def _matches(game, rules):
    """The smallest, a usual and the largest table, with a mixed line-up."""
    sensible, random = (parse_strategy(game, spec) for spec in (_SENSIBLE[game.name], "random"))
    entries = (sensible, replace(random, recall=_PATCHY_RECALL), sensible, random)
    sizes = game.table_sizes(rules)
    for players in sorted({sizes[0], _USUAL_TABLE, sizes[-1]}.intersection(sizes)):
        lineup = tuple(entries[entry % len(entries)] for entry in range(players))
        yield Match(game, rules, lineup, rotate=players == _USUAL_TABLE)
