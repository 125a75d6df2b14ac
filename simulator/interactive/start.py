"""Lays a stated position out on a table, so that a game can be played from there.

What it leaves unsaid is dealt evenly, by the seed. A saved game holds only the statement and the
seed, so how they are turned into cards is part of the saved format.
"""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from simulator.core.contract.dealing import ALL_EVIDENCE, dealer
from simulator.core.contract.game import Game
from simulator.core.contract.positions import Statement, as_written, players_named, stated_keys
from simulator.core.engine.random_streams import Stream, next_word
from simulator.core.jit import new
from simulator.core.notation.cards import parse_cards
from simulator.core.notation.errors import InputError, quoted
from simulator.core.rules.rule_sets import read_settings
from simulator.core.rules.schema import RuleSet
from simulator.policies.catalog import PathLike
from simulator.runs.matches.match import table_size

TABLE_KEYS = ("players", "rules")
Start = tuple[tuple[str, str], ...]
"""A statement's keys, each with its value as an option takes it."""


def read_position(game: Game, position: PathLike | Mapping[str, object] | None) -> dict[str, Any]:
    """What a file or a dict says, which may include `players` and `rules`."""
    keys = [*game.facets.positions.keys, *TABLE_KEYS]
    if position is None or isinstance(position, Mapping):
        return stated_keys(position or {}, keys)
    if not isinstance(position, str | os.PathLike):
        raise InputError("give the position as a file, a dict, or keywords such as hand=")
    path = Path(position).expanduser()
    if not os.path.exists(path) and _is_cards(str(position)):  # noqa: PTH110 (it never raises)
        first = next(iter(game.facets.positions.keys))
        raise InputError(f"there is no file {quoted(str(position))}; give cards as --{first} …")
    stated = read_settings(path, "position", list(keys))
    # A rule file that a position file names is looked for beside it first.
    if "rules" in stated and os.path.isfile(beside := path.parent / str(stated["rules"])):  # noqa: PTH113 (it never raises)
        stated["rules"] = beside
    return stated


def _is_cards(text: str) -> bool:
    with suppress(InputError):
        return bool(parse_cards(text))
    return False


def stated_size(
    game: Game,
    rules: RuleSet,
    players: object,
    stated: Iterable[Mapping[str, object]],
    entries: int = 1,
) -> int:
    """The table's size: as given, or else enough for everyone who is mentioned."""
    if players is None:
        players = max(game.table_sizes(rules)[0], entries, *map(players_named, stated))
    return table_size(game, rules, players, 1)


def start_of(game: Game, stated: Mapping[str, object]) -> Start:
    """Only the keys of a position are taken, so it can name no file."""
    known = stated_keys(stated, game.facets.positions.keys)
    if not known:
        raise InputError("the position is empty; state at least your hand")
    return tuple((key, as_written(key, value)) for key, value in known.items())


def lay_out(game: Game, rules: RuleSet, table: Any, start: Start) -> None:
    """`table` has been dealt, which gave it its key. This is done once, so it is not compiled."""
    kit, run = game.rollouts, table.run
    scratch: Any = new(kit.scratch)
    position: Any = new(game.facets.positions.position)
    game.set_rules(scratch, rules, int(run.players))
    kit.dealing.keep_evidence(scratch, ALL_EVIDENCE)
    scratch.run = run
    game.facets.positions.read(Statement(dict(start), rules, int(run.players)), scratch, position)
    stream = new(Stream)
    stream.position = run.key
    with np.errstate(over="ignore"):
        if position.has_gaps:
            game.facets.positions.fill_gaps(position, stream)
        key = next_word(stream)
        dealer(kit.dealing)(scratch.dealing, position.seat_view, key)
        kit.imagine(scratch, position.seat_view, scratch.dealing.hidden, key)
        kit.restart(scratch)
    for name in table.dtype.names:
        table[name] = run if name == "run" else scratch[name]
    run.is_laid_out = True
