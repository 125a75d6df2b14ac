"""All that the rest of the program knows about a game."""

import importlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from numpy.typing import NDArray

from simulator.core.contract.decision import CardColumns, Decision, RowWriter
from simulator.core.contract.events import Passage
from simulator.core.contract.network import NetworkKit, ReadingKit
from simulator.core.contract.phrases import Phrases
from simulator.core.contract.positions import PositionKit
from simulator.core.contract.proofs import Prover
from simulator.core.contract.rollouts import Consequences, RolloutKit
from simulator.core.contract.scenes import Scenes
from simulator.core.contract.steps import Steps
from simulator.core.contract.words import Actions, Text, TypedMoves
from simulator.core.engine.base_table import BaseGameRow, BaseTable, Standing
from simulator.core.engine.base_view import MAX_SEATS, BaseView
from simulator.core.jit import Rows
from simulator.core.notation.errors import InputError, match_name, normal_name, quoted
from simulator.core.rules.customs import Custom
from simulator.core.rules.schema import RuleSet, Schema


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
    levels: tuple[str, str]
    """A better and a worse level of the strong player, between which skill is measured."""


class Pace(NamedTuple):
    """An assumption about people at a table, in seconds."""

    turn: float
    deal: float
    """To shuffle and deal, and to set out or score the cards."""


class Encoding(NamedTuple):
    """A game in numbers, for learning libraries: observations as vectors, and a fixed set of steps.

    An action is a *head*, such as `discard 7H` or `run in hearts`, and for some heads a few
    *parts*, such as the cards. A step picks one of these. Each of `Decision.actions` is a head.
    """

    more_heads: Mapping[tuple[str, int], str]
    """By decision and number, the name of each."""
    parts: Sequence[str]
    heads_of: Callable[[str, Actions], Actions]
    """Given (decision, actions), the number of each one's head."""
    parts_of: Callable[[Actions], NDArray[Any]]
    """For actions that share a head, a row each: how many of each part it has."""
    vector: Callable[[Any], Iterable[float]]
    """Given an observation. Its length depends on the number of players alone."""


class Replays(NamedTuple):
    record: Callable[[Any, Rows, list[int]], dict[str, Any]]
    """Given a table, and the notes and legal actions of its game, that game as data for JSON."""
    story: Callable[[Any, Rows, Mapping[str, Any]], Iterable[Passage]]
    """Given the table, the notes and that data, its events."""


class Facets(Protocol):
    """The parts of a game that most runs do without. Each is imported when it is asked for."""

    @property
    def observation(self) -> Callable[..., Any]:
        """The game's own kind of `Observation`."""

    @property
    def text(self) -> Text[Any]: ...

    @property
    def typed_moves(self) -> TypedMoves[Any]: ...

    @property
    def replays(self) -> Replays: ...

    @property
    def positions(self) -> PositionKit: ...

    @property
    def consequences(self) -> Consequences: ...

    @property
    def encoding(self) -> Encoding: ...

    @property
    def network(self) -> NetworkKit: ...
    @property
    def customs(self) -> Sequence[Custom]: ...
    @property
    def reading(self) -> ReadingKit: ...
    @property
    def scenes(self) -> Scenes[Any]: ...

    @property
    def phrases(self) -> Phrases: ...

    @property
    def prover(self) -> Prover: ...


@dataclass(frozen=True, eq=False)
class Game:
    name: str
    title: str
    schema: Schema
    decisions: Mapping[str, Decision[Any]]
    """By name, in the order of `Steps.decision`."""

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

    pace: Pace
    """For each unit of its length, and for each deal."""
    comebacks: Comebacks

    set_rules: Callable[[Any, RuleSet, int], None]
    """Given (table, rules, players), write the rules into the table."""

    steps: Steps[Any, Any]
    play_batch: Callable[..., int]
    """The kernel (table, game rows, seat rows). It returns how many games it played."""

    redeal: Callable[[Any, Any, Any, int], int]
    """The kernel (table, a copy to work on, a dealing, seat): deal afresh what it cannot know.

    It draws on `run.key`, which is new. The same seat is left to decide. If its new cards leave it
    no choice the kernel returns the one action, and otherwise NO_ACTION.
    """
    rollouts: RolloutKit
    facets: Facets
    cards: CardColumns
    hands: RowWriter | None = None
    """The writer (table, seat, row) of a hand that has just been scored. It has a `score`."""
    deals: str = ""
    """The game column that counts them, if there can be more than one."""
    stalls: tuple[str, ...] = ()
    """The game columns that count a part of the game that reached its limit."""
    tallies: Mapping[str, Tally] = field(default_factory=dict)
    has_partners: Callable[[RuleSet], bool] = lambda _: False

    def idle_decisions(self, rules: RuleSet) -> list[str]:
        """Those that these rules never ask."""
        return [name for name, each in self.decisions.items() if not each.is_asked(rules)]

    def decision_at(self, index: int) -> Decision[Any]:
        return list(self.decisions.values())[index]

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


def counts(cards: Iterable[Any], places: Mapping[Any, int]) -> list[float]:
    """How many there are of each card. None is no card."""
    found = [0.0] * len(places)
    for card in cards:
        if card is not None:
            found[places[card]] += 1
    return found


def game_names() -> list[str]:
    """A game is a folder of `simulator` whose `description.py` defines `GAME`."""
    return sorted(path.parent.name for path in Path(__file__).parents[2].glob("*/description.py"))


def find_game(typed: str) -> Game:
    try:
        name = match_name(str(typed), game_names(), "game")
    except InputError:
        _refuse_a_preset(str(typed))
        raise
    game: Game = importlib.import_module(f"simulator.{name}.description").GAME
    return game


def _refuse_a_preset(typed: str) -> None:
    """People know a game by the name of their own rules, such as Shithead."""
    found = [
        f"give the game '{name}', with the rules '{preset}'"
        for name in game_names()
        for preset in find_game(name).schema.presets
        if normal_name(preset) == normal_name(typed)
    ]
    if len(found) == 1:
        raise InputError(f"{quoted(typed)} is a preset, not a game; {found[0]}") from None


def asked_decision(game: Game, rules: RuleSet, typed: object) -> str:
    """The name of a decision that these rules have."""
    name = match_name(str(typed), game.decisions, "decision")
    if name in game.idle_decisions(rules):
        raise InputError(f"these rules have no decision {name}: {game.decisions[name].meaning}")
    return name
