"""The task of playing games to learn from. It runs on threads or on a cluster, as any task does."""

import bdb
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, Final, NamedTuple

import numpy as np

from simulator.core.compiler.native import native
from simulator.core.contract.features import Columns
from simulator.core.contract.game import Game
from simulator.core.contract.steps import action_chooser
from simulator.core.engine.base_table import NO_ACTION, NOBODY
from simulator.core.engine.random_streams import deal_key, start_stream
from simulator.core.jit.kernel import kernel
from simulator.core.jit.records import Record, new, new_rows
from simulator.core.network.layers import Network, Sheet
from simulator.core.network.layout import OPPONENT_KINDS, layout
from simulator.core.network.scoring import bind_player
from simulator.core.network.weights import Weights
from simulator.core.notation.errors import USERS_FAILURES, RunError
from simulator.core.notation.value_types import MOST_GAMES
from simulator.core.policies.policy import Policy, Setting, Strategy
from simulator.core.policies.seating import Seating
from simulator.core.rules.keys import RuleSet
from simulator.learning.samples import Diary, Sample, explore, give_credit, note_turn

DECISIONS: Final = 4096
"""A lesson ends with the game in which the learner has made so many."""

FIRST_DEAL: Final = 100 * MOST_GAMES
"""No other command reaches the deals that are trained on, whatever its seed."""

_EXPLORING = 65  # a purpose that none of a game's own streams has
_MOST_DEALS = 30  # a game of beginners may never end
_NETWORKS_KEPT = 12


class Lesson(NamedTuple):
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
def _lesson_kernel(game: Game) -> Callable[..., None]:
    steps, kit = game.steps, game.facets.network
    start, to_move, forced, check = steps.start, steps.to_move, steps.forced, steps.check
    apply, result, next_action = steps.apply, steps.result, action_chooser(steps)
    see_secrets, is_settled = kit.see_secrets, kit.is_settled
    earnings, prospects, show = kit.earnings, kit.prospects, steps.show

    @kernel
    def next_step(table: Any, tally: Tally, sheet: Sheet, diary: Diary, samples: Any) -> int:
        seat, secrets = to_move(table), sheet.secrets
        learns = tally.learners >> table.run.entry_at[seat] & 1 and forced(table) == NO_ACTION
        if learns:
            show(table)
            secrets.items[0], secrets.count = tally.opponent_input, 1
            see_secrets(table, secrets)
        action = next_action(table)  # A learner's own answer is only for the sheet that it fills.
        if learns and sheet.choices > 1:
            taken = explore(diary, sheet)
            note_turn(diary, samples, sheet, taken, seat, earnings(table, seat))
            tally.decisions += 1
            return check(table, sheet.actions[taken])
        return action

    @kernel
    def play_game(table: Any, tally: Tally, sheet: Sheet, diary: Diary, samples: Any) -> None:
        deals = 0
        while to_move(table) != NOBODY and deals < _MOST_DEALS:
            apply(table, next_step(table, tally, sheet, diary, samples))
            if is_settled(table):
                for seat in range(table.run.players):
                    diary.outlooks[seat].earnings = earnings(table, seat)
                    diary.outlooks[seat].prospects = prospects(table, seat)
                give_credit(diary, samples)
                deals = deals + 1 if diary.samples < DECISIONS * 2 else _MOST_DEALS

    @kernel
    def play_lesson(
        table: Any, tally: Tally, sheet: Sheet, diary: Diary, samples: Any, row: Any, seats: Any
    ) -> None:
        run, most_games = table.run, tally.games
        tally.games = 0
        while tally.games < most_games and tally.decisions < DECISIONS and not run.stopping:
            start(table, run.first_game + tally.games)
            play_game(table, tally, sheet, diary, samples)
            result(table, row, seats)
            tally.games += 1
            for seat in range(run.players):
                if seats[seat].entry == 0 and seats[seat].won:
                    tally.wins += 1 / seats[seat].tied

    return play_lesson


@dataclass(frozen=True)
class Lessons:
    """Its items are the numbers of its lessons, to be played one to a chunk."""

    learner: Weights
    stand_in: Strategy
    """It holds the seats of networks until they are bound."""

    lessons: dict[int, Lesson]
    games_an_item = 1
    matches = ()

    @property
    def game(self) -> Game:
        return self.learner.game

    def policies(self) -> list[Policy]:
        opponents = (each.opponent for each in self.lessons.values())
        fixed = {id(each): each for each in opponents if isinstance(each, Strategy)}
        found = (policy for each in (self.stand_in, *fixed.values()) for policy in _policies(each))
        return list(dict.fromkeys(found))

    def chunk_player(self, seed: int, jit: bool) -> "LessonPlayer":
        return LessonPlayer(self, seed, jit)


def _policies(strategy: Strategy) -> list[Policy]:
    choices = strategy.choices.values()
    inner = [each for choice in choices for each in choice.strategies.values()]
    return [choice.policy for choice in choices] + [p for each in inner for p in _policies(each)]


@lru_cache(_NETWORKS_KEPT)
def _network(weights: Weights) -> Network:
    return weights.network()


class LessonPlayer:
    def __init__(self, task: Lessons, seed: int, jit: bool) -> None:
        self._task, self._seed, self._jit = task, seed, jit
        self._network = task.learner.network()
        self._table: Any = None
        self._stopped = False
        self._diary, self._samples = new(Diary), new_rows(Sample, 3 * DECISIONS)
        number, lesson = next(iter(task.lessons.items()))
        self._play(number, lesson._replace(most_games=0))  # This compiles.

    def stop(self) -> None:
        self._stopped = self._table.run.stopping = True

    def play(self, items: range) -> Columns:
        (number,) = items
        tally = self._play(number, self._task.lessons[number])
        counts = {name: np.array([getattr(tally, name)]) for name in ("games", "decisions", "wins")}
        samples = self._samples[: self._diary.samples]
        return {"samples": samples.view(np.uint8).copy().view(samples.dtype), **counts}

    def _play(self, number: int, lesson: Lesson) -> Tally:
        game, diary = self._task.game, self._diary
        table = self._table = new(game.table)  # A table serves only one set of rules.
        setting = Setting(game, lesson.rules, lesson.players, self._jit)
        game.set_rules(table, lesson.rules, lesson.players)
        run = table.run
        run.stopping = self._stopped
        run.seed, run.shuffle_seats, run.games_a_deal = self._seed, True, 1
        run.first_game = FIRST_DEAL + number * DECISIONS
        start_stream(diary.stream, deal_key(self._seed, int(run.first_game)), _EXPLORING, 0)
        diary.samples = diary.length = 0
        tally = new(Tally)
        tally.learners, tally.games = lesson.learners, min(lesson.most_games, DECISIONS)
        kinds = len(layout(game)["secret"].names) - OPPONENT_KINDS
        tally.opponent_input = kinds + min(lesson.kind, OPPONENT_KINDS - 1)
        seating, sheet, _bindings = self._seat(lesson, setting)
        rows = new(game.game_row), new_rows(game.seat_row, lesson.players)
        play_lesson = native(_lesson_kernel(game), jit=self._jit)
        try:
            with seating.playing():
                play_lesson(table, tally, sheet, diary, self._samples, *rows)
        except (bdb.BdbQuit, KeyboardInterrupt):
            raise
        except USERS_FAILURES as error:
            fault = seating.fault(error)
            raise RunError(
                f"{fault.deed}\n  in training under {lesson.rules.label} rules, {fault.position}"
            ) from error
        return tally

    def _seat(self, lesson: Lesson, setting: Setting) -> tuple[Seating, Sheet, object]:
        """The table's deciders are valid for as long as all three live."""
        opponent, learner = lesson.opponent, bind_player(self._network, setting)
        fixed = opponent if isinstance(opponent, Strategy) else self._task.stand_in
        rival = None if fixed is opponent else bind_player(_network(opponent), setting)
        learns = [bool(lesson.learners >> entry & 1) for entry in range(lesson.players)]
        lineup = [self._task.stand_in if each else fixed for each in learns]
        seating = Seating(self._table, lineup, setting)
        for entry, each in enumerate(learns):
            if binding := learner if each else rival:
                for decision in range(len(setting.game.decisions)):
                    binding.install(self._table.run.lineup[entry].deciders[decision])
        return seating, learner.argument, (learner, rival)
