"""All that `runs`, `analysis` and `cli` know about a game."""

import importlib
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from simulator.core.contract.positions import PositionKit
from simulator.core.contract.rollouts import RolloutKit
from simulator.core.contract.steps import Steps
from simulator.core.engine.base_table import BaseGameRow, BaseTable
from simulator.core.engine.base_view import MAX_SEATS, BaseView
from simulator.core.engine.standings import Standing
from simulator.core.jit.records import Rows
from simulator.core.notation.errors import InputError, match_name
from simulator.core.rules.keys import RuleSet
from simulator.core.rules.schema import Schema


class Column(NamedTuple):
    """How to present a field that a game adds to its rows of results."""

    label: str
    meaning: str
    distribution: bool = False  # whether summaries draw it, beside giving its mean
    share_of: str = ""  # the column of which it counts a part, such as the hands


class Tally(NamedTuple):
    """Counts of something that happens many times a game, kept for each entry of the line-up.

    The table's `tallies` record has a field of this name, indexed by entry and then by bin. Bin
    `i` holds the values from `low + i * width` on; the end bins also hold all that lies beyond.
    """

    label: str
    low: int
    width: int = 1


class Question(NamedTuple):
    """The decision at which a table stands."""

    seat: int
    decision: str
    position: str  # what that seat has before it, in words


class Comebacks(NamedTuple):
    """When the column `comeback` means that the winner came from behind."""

    half_way: Callable[[RuleSet], str]
    """The point at which the winner was behind, or nothing if these rules have no such point."""

    reached: Mapping[str, Column] = {}
    """A flag in a game's row, if not every game gets there. It is stored, not shown."""


class Baselines(NamedTuple):
    """The strategies that stand for levels of play."""

    random: str
    sensible: str
    ordinary: str
    """Plays as a person with some practice might. Advice is checked against it."""

    skilled: str
    """The best that never changes its play, so that a seed gives the same positions for good."""

    strong: str


@dataclass(frozen=True, eq=False)
class Game:
    name: str
    title: str
    schema: Schema
    decisions: Mapping[str, str]
    """What each decision settles, in the order of `Player.deciders`."""

    baselines: Baselines
    default_lineup: tuple[str, ...]
    default_games: int

    view: type[BaseView]
    table: type[BaseTable]
    game_row: type[BaseGameRow]
    seat_row: type[Standing]

    game_columns: Mapping[str, Column]
    """They include `decisions` (with more than one legal action) and `comeback` (0 or 1)."""

    seat_columns: Mapping[str, Column]
    length: str
    """The game column that says how long a game was."""

    limit: str
    """The rule key at which a game is left unfinished."""

    comebacks: Comebacks

    set_rules: Callable[[Any, RuleSet, int], None]
    """Given (table, rules, players), write the rules into the table."""

    steps: Steps
    play_batch: Callable[..., int]
    """The kernel (table, game rows, seat rows). It returns how many games it played."""

    question: Callable[[Any], Question]
    action_text: Callable[[Any, int], str]
    """Given (table, action), an action in words, even an illegal one."""

    record: Callable[[Any, Rows, list[int]], dict[str, Any]]
    """Given a table, and the notes and legal actions of its game, that game as data for JSON."""

    narrate: Callable[[Mapping[str, Any], int | None], list[str]]
    """Given (replay, viewer), a game as a player would tell it. No viewer sees every card."""

    rollouts: RolloutKit
    positions: PositionKit

    forced_steps: Mapping[str, str] = field(default_factory=dict)
    """By decision, what the engine does without asking, as there is no alternative."""

    default_policies: Mapping[str, str] = field(default_factory=dict)
    """For each decision that only house rules bring, the policy of a strategy that names none."""

    idle_decisions: Callable[[RuleSet], Collection[str]] = lambda _: ()
    """Those that these rules never ask. They are neither sampled nor tuned."""

    tallies: Mapping[str, Tally] = field(default_factory=dict)
    has_partners: Callable[[RuleSet], bool] = lambda _: False

    ordinary_share: float = 1.0
    """Of `advise`'s games, how many are played again against ordinary opponents. It keeps that
    check to less than half the time of the rest."""

    def table_sizes(self, rules: RuleSet) -> list[int]:
        """How many can play by these rules. If nobody can, the error says why."""
        sizes, errors = [], []
        for players in range(2, MAX_SEATS + 1):
            try:
                self.schema.check(rules, players)
                sizes.append(players)
            except InputError as error:
                errors.append(error)
        if not sizes:
            raise errors[0]
        return sizes

    def __reduce__(self) -> tuple[Any, ...]:
        return find_game, (self.name,)

    def __repr__(self) -> str:
        return f"<Game {self.name}>"


def game_names() -> list[str]:
    """A game is a folder of `simulator` whose `description.py` defines `GAME`."""
    return sorted(path.parent.name for path in Path(__file__).parents[2].glob("*/description.py"))


def find_game(typed: str) -> Game:
    name = match_name(str(typed), game_names(), "game")
    game: Game = importlib.import_module(f"simulator.{name}.description").GAME
    return game
