"""Where the learner plays and against whom, and the task of playing those games."""

import bdb
import random
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Final, NamedTuple

import numpy as np

from simulator.compiler.native import native
from simulator.core.contract.decision import Columns
from simulator.core.contract.game import Game
from simulator.core.contract.steps import action_chooser
from simulator.core.engine.base_table import NO_ACTION, NOBODY
from simulator.core.engine.random_streams import deal_key, start_stream
from simulator.core.jit import Record, kernel, new, new_rows
from simulator.core.notation.errors import USERS_FAILURES, InputError, RunError
from simulator.core.notation.ranks import JOKER, RANKS, rank_value
from simulator.core.notation.value_types import (
    MOST_GAMES,
    Flag,
    FlagOr,
    OneOf,
    OneRank,
    Ranks,
    Whole,
)
from simulator.core.rules.schema import Key, RuleSet
from simulator.learning.samples import Sample, Trajectory, explore, give_credit, note_turn
from simulator.network.layers import Workspace
from simulator.network.scoring import bind_player, network_of
from simulator.network.weights import OPPONENT_KINDS, Weights, layout
from simulator.policies.policy import Policy, Setting, Strategy
from simulator.policies.seating import Seating

DECISIONS: Final = 4096
"""A scenario ends with the game in which the learner has made so many."""

FIRST_DEAL: Final = 100 * MOST_GAMES
"""No other command reaches the deals that are trained on, whatever its seed."""

_EXPLORING = 65  # a purpose that none of a game's own streams has
_MOST_DEALS = 30  # a game of beginners may never end
ITSELF, PAST_SELF, FIRST_OPPONENT = range(3)
"""Kinds of opponent. The other fixed ones follow the first."""

_SHARE_OF_PAST = 0.25  # in self-play
_SHARE_OF_FIRST = 0.7  # in the rest, which is against the built-ins
_PAST_SELVES = 8
_MOST_CHANGES = 6
_FEW_VALUES = 12
_EVEN_ENTRIES = 0x155
_ALL_ENTRIES = 0x3FF


class Scenario(NamedTuple):
    """Some games at one table."""

    rules: RuleSet
    players: int
    learners: int  # a bit for each entry that the learner plays
    opponent: Strategy | Weights  # who plays the others
    kind: int  # of opponent, for the critic
    most_games: int


class Tally(Record):
    learners: int
    opponent_input: int
    games: int
    decisions: int
    wins: float  # of entry 0


@cache
def _scenario_kernel(game: Game) -> Callable[..., None]:
    steps, kit = game.steps, game.facets.network
    start, to_move, forced, check = steps.start, steps.to_move, steps.forced, steps.check
    apply, result, next_action = steps.apply, steps.result, action_chooser(steps)
    see_secrets, is_settled = kit.see_secrets, kit.is_settled
    earnings, prospects, show = kit.earnings, kit.prospects, steps.show

    @kernel
    def next_step(
        table: Any, tally: Tally, work: Workspace, trajectory: Trajectory, samples: Any
    ) -> int:
        seat, secrets = to_move(table), work.secrets
        learns = tally.learners >> table.run.entry_at[seat] & 1 and forced(table) == NO_ACTION
        if learns:
            show(table)
            secrets.items[0], secrets.count = tally.opponent_input, 1
            see_secrets(table, secrets)
        action = next_action(
            table
        )  # A learner's own answer is only for the workspace that it fills.
        if learns and work.choices > 1:
            taken = explore(trajectory, work)
            note_turn(trajectory, samples, work, taken, seat, earnings(table, seat))
            tally.decisions += 1
            return check(table, work.actions[taken])
        return action

    @kernel
    def play_game(
        table: Any, tally: Tally, work: Workspace, trajectory: Trajectory, samples: Any
    ) -> None:
        deals = 0
        while to_move(table) != NOBODY and deals < _MOST_DEALS:
            apply(table, next_step(table, tally, work, trajectory, samples))
            if is_settled(table):
                for seat in range(table.run.players):
                    trajectory.outlooks[seat].earnings = earnings(table, seat)
                    trajectory.outlooks[seat].prospects = prospects(table, seat)
                give_credit(trajectory, samples)
                deals = deals + 1 if trajectory.samples < DECISIONS * 2 else _MOST_DEALS

    @kernel
    def play_scenario(
        table: Any,
        tally: Tally,
        work: Workspace,
        trajectory: Trajectory,
        samples: Any,
        row: Any,
        seats: Any,
    ) -> None:
        run, most_games = table.run, tally.games
        tally.games = 0
        while tally.games < most_games and tally.decisions < DECISIONS and not run.stopping:
            start(table, run.first_game + tally.games)
            play_game(table, tally, work, trajectory, samples)
            result(table, row, seats)
            tally.games += 1
            for seat in range(run.players):
                if seats[seat].entry == 0 and seats[seat].won:
                    tally.wins += 1 / seats[seat].tied

    return play_scenario


@dataclass(frozen=True)
class SelfPlay:
    """Its items are the numbers of its scenarios, to be played one to a chunk."""

    learner: Weights
    stand_in: Strategy
    """It holds the seats of networks until they are bound."""

    scenarios: dict[int, Scenario]
    games_an_item = 1
    matches = ()

    @property
    def game(self) -> Game:
        return self.learner.game

    def policies(self) -> list[Policy]:
        opponents = (each.opponent for each in self.scenarios.values())
        fixed = {id(each): each for each in opponents if isinstance(each, Strategy)}
        found = (policy for each in (self.stand_in, *fixed.values()) for policy in _policies(each))
        return list(dict.fromkeys(found))

    def chunk_player(self, seed: int, jit: bool) -> "ScenarioPlayer":
        return ScenarioPlayer(self, seed, jit)


def _policies(strategy: Strategy) -> list[Policy]:
    choices = strategy.choices.values()
    inner = [each for choice in choices for each in choice.strategies.values()]
    return [choice.policy for choice in choices] + [p for each in inner for p in _policies(each)]


class ScenarioPlayer:
    def __init__(self, task: SelfPlay, seed: int, jit: bool) -> None:
        self._task, self._seed, self._jit = task, seed, jit
        self._network = task.learner.network()
        self._table: Any = None
        self._stopped = False
        self._trajectory, self._samples = new(Trajectory), new_rows(Sample, 3 * DECISIONS)
        number, scenario = next(iter(task.scenarios.items()))
        self._play(number, scenario._replace(most_games=0))  # This compiles.

    def stop(self) -> None:
        self._stopped = self._table.run.stopping = True

    def play(self, items: range) -> Columns:
        (number,) = items
        tally = self._play(number, self._task.scenarios[number])
        counts = {name: np.array([getattr(tally, name)]) for name in ("games", "decisions", "wins")}
        samples = self._samples[: self._trajectory.samples]
        return {"samples": samples.view(np.uint8).copy().view(samples.dtype), **counts}

    def _play(self, number: int, scenario: Scenario) -> Tally:
        game, trajectory = self._task.game, self._trajectory
        table = self._table = new(game.table)  # A table serves only one set of rules.
        setting = Setting(game, scenario.rules, scenario.players, self._jit)
        game.set_rules(table, scenario.rules, scenario.players)
        run = table.run
        run.stopping = self._stopped
        run.seed, run.shuffle_seats, run.games_a_deal = self._seed, True, 1
        run.first_game = FIRST_DEAL + number * DECISIONS
        start_stream(trajectory.stream, deal_key(self._seed, int(run.first_game)), _EXPLORING, 0)
        trajectory.samples = trajectory.length = 0
        tally = new(Tally)
        tally.learners, tally.games = scenario.learners, min(scenario.most_games, DECISIONS)
        kinds = len(layout(game)["secret"].names) - OPPONENT_KINDS
        tally.opponent_input = kinds + min(scenario.kind, OPPONENT_KINDS - 1)
        seating, work, _bindings = self._seat(scenario, setting)
        rows = new(game.game_row), new_rows(game.seat_row, scenario.players)
        play_scenario = native(_scenario_kernel(game), jit=self._jit)
        try:
            with seating.playing():
                play_scenario(table, tally, work, trajectory, self._samples, *rows)
        except (bdb.BdbQuit, KeyboardInterrupt):
            raise
        except USERS_FAILURES as error:
            fault = seating.fault(error)
            raise RunError(
                f"{fault.deed}\n  in training under {scenario.rules.label} rules, {fault.position}"
            ) from error
        return tally

    def _seat(self, scenario: Scenario, setting: Setting) -> tuple[Seating, Workspace, object]:
        """The table's deciders are valid for as long as all three live."""
        opponent, learner = scenario.opponent, bind_player(self._network, setting)
        fixed = opponent if isinstance(opponent, Strategy) else self._task.stand_in
        rival = None if fixed is opponent else bind_player(network_of(opponent), setting)
        learns = [bool(scenario.learners >> entry & 1) for entry in range(scenario.players)]
        lineup = [self._task.stand_in if each else fixed for each in learns]
        seating = Seating(self._table, lineup, setting)
        for entry, each in enumerate(learns):
            if binding := learner if each else rival:
                for decision in range(len(setting.game.decisions)):
                    binding.install(self._table.run.lineup[entry].deciders[decision])
        return seating, learner.argument, (learner, rival)


@dataclass
class Curriculum:
    game: Game
    rules: RuleSet
    players: int
    opponents: Sequence[Strategy]
    self_play: bool
    varied: float
    """The share of scenarios that are under other rules, and at any size of table."""

    past_selves: list[Weights] = field(default_factory=list)

    def remember(self, weights: Weights, chance: random.Random) -> None:
        """The older a past self is, the less likely it is to be kept."""
        if len(self.past_selves) == _PAST_SELVES:
            del self.past_selves[chance.randrange(_PAST_SELVES)]
        self.past_selves.append(weights)

    def scenario(self, chance: random.Random, most_games: int) -> Scenario:
        rules, players = self.rules, self.players
        if chance.random() < self.varied:
            rules, players = varied_table(self.game, chance)
        kind = self._kind(chance)
        # Against a named strategy it sits alone, as it will in the trial. Otherwise it takes every
        # other seat, which gives more to learn from.
        shares_table = self.self_play or self.game.has_partners(rules)
        learners = _ALL_ENTRIES if kind == ITSELF else _EVEN_ENTRIES if shares_table else 1
        opponent: Strategy | Weights = self.opponents[max(kind - FIRST_OPPONENT, 0)]
        if kind == PAST_SELF:
            opponent = chance.choice(self.past_selves)
        return Scenario(rules, players, learners, opponent, kind, most_games)

    def is_measured(self, scenario: Scenario) -> bool:
        """Whether it counts for the learning curve."""
        table = scenario.rules, scenario.players
        return scenario.kind == FIRST_OPPONENT and table == (self.rules, self.players)

    def _kind(self, chance: random.Random) -> int:
        if not self.self_play:
            return FIRST_OPPONENT + chance.randrange(len(self.opponents))
        if chance.random() < self.game.facets.network.self_play:
            return PAST_SELF if chance.random() < _SHARE_OF_PAST else ITSELF
        if chance.random() < _SHARE_OF_FIRST:
            return FIRST_OPPONENT
        return FIRST_OPPONENT + chance.randrange(1, len(self.opponents))


def varied_table(game: Game, chance: random.Random) -> tuple[RuleSet, int]:
    """A preset, half the time with some keys changed, and a table, most often a small one."""
    schema = game.schema
    values = {key.name: found for key in schema.keys if (found := _values(game, key))}
    while True:
        rules = schema.preset(chance.choice([*schema.presets, *[next(iter(schema.presets))] * 2]))
        changed = chance.sample(
            list(values), chance.randint(1, _MOST_CHANGES) * chance.randrange(2)
        )
        with suppress(InputError):
            rules = schema.change(rules, *((name, chance.choice(values[name])) for name in changed))
            sizes = game.table_sizes(rules)
            return rules, chance.choices(sizes, [1 / size for size in sizes])[0]


def _values(game: Game, key: Key) -> Sequence[object]:
    """Those worth training on."""
    kind, ranks = key.kind, [rank_value(rank) for rank in RANKS if rank != JOKER]
    if key.name in (variations := game.facets.network.variations):
        return variations[key.name]
    if isinstance(kind, Flag):
        return False, True
    if isinstance(kind, FlagOr):
        return False, True, kind.word
    if isinstance(kind, OneOf):
        return kind.words
    if isinstance(kind, Whole) and kind.high - kind.low <= _FEW_VALUES:
        return [*range(kind.low, kind.high + 1), *kind.words]
    if isinstance(kind, Whole) and isinstance(key.standard, int):
        return max(key.standard // 2, kind.low), min(key.standard * 2, kind.high)
    return [*ranks, "none"] if isinstance(kind, Ranks | OneRank) else ()
