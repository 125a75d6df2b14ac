"""The task of playing the games that a learner learns from."""

import bdb
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, Final

import numpy as np

from simulator.compiler.native import native
from simulator.core.contract.dealing import CLUES
from simulator.core.contract.decision import Columns
from simulator.core.contract.game import Game
from simulator.core.contract.steps import action_chooser
from simulator.core.engine.base_table import NO_ACTION, NOBODY
from simulator.core.engine.random_streams import deal_key, start_stream
from simulator.core.jit import Record, kernel, new, new_rows
from simulator.core.notation.errors import USERS_FAILURES, RunError
from simulator.core.notation.value_types import MOST_GAMES
from simulator.learning.curriculum import Scenario
from simulator.learning.samples import Sample, Trajectory, explore, give_credit, note_turn
from simulator.network.layers import Workspace
from simulator.network.scoring import bind_player, blank_table, network_of
from simulator.network.weights import Weights, opponent_input
from simulator.policies.policy import Policy, Setting, Strategy
from simulator.policies.seating import Seating

FIRST_DEAL: Final = 100 * MOST_GAMES
"""No other command reaches the deals that are trained on, whatever its seed."""

_MOST_GAMES = 1 << 14  # of one scenario
_EXPLORING = 65  # a purpose that none of a game's own streams has
_MOST_DEALS = 30  # a game of beginners may never end


class Tally(Record):
    learners: int
    opponent_input: int
    games: int
    decisions: int
    wanted: int  # decisions
    wins: float  # of entry 0


@cache
def _scenario_kernel(game: Game) -> Callable[..., None]:
    steps, kit = game.steps, game.facets.network
    start, to_move, forced, check = steps.start, steps.to_move, steps.forced, steps.check
    apply, result, next_action = steps.apply, steps.result, action_chooser(steps)
    see_secrets, is_settled = kit.see_secrets, kit.is_settled
    values, show = kit.values, steps.show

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
            note_turn(trajectory, samples, work, taken, seat, values(table, seat))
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
                    for index, value in enumerate(values(table, seat)):
                        trajectory.outlooks[seat][index] = value
                give_credit(trajectory, samples)
                deals = deals + 1 if trajectory.samples < tally.wanted * 2 else _MOST_DEALS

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
        while tally.games < most_games and tally.decisions < tally.wanted and not run.stopping:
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
    decisions: int
    """A scenario ends with the game in which the learner has made so many."""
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
        self._trajectory, self._samples = new(Trajectory), new_rows(Sample, 3 * task.decisions)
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
        table = self._table = blank_table(game, scenario.rules, scenario.players)
        setting = Setting(game, scenario.rules, scenario.players, self._jit)
        run = table.run
        run.stopping = self._stopped
        run.seed, run.shuffle_seats, run.games_a_deal = self._seed, True, 1
        run.first_game = FIRST_DEAL + number * _MOST_GAMES
        start_stream(trajectory.stream, deal_key(self._seed, int(run.first_game)), _EXPLORING, 0)
        trajectory.samples = trajectory.length = 0
        tally = new(Tally)
        tally.learners, tally.games = scenario.learners, min(scenario.most_games, _MOST_GAMES)
        tally.wanted = self._task.decisions
        tally.opponent_input = opponent_input(game, scenario.kind)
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
        setting.game.rollouts.dealing.keep_evidence(self._table, CLUES)
        for entry, each in enumerate(learns):
            if binding := learner if each else rival:
                for decision in range(len(setting.game.decisions)):
                    binding.install(self._table.run.lineup[entry].deciders[decision])
        return seating, learner.argument, (learner, rival)
