"""On a first run, a second process compiles the coach: beside advice, or while a person plays."""

import sys
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import numpy as np

from simulator.coach.choices.kernels import Entrant, Pair, RolloutSettings, follower, weigher
from simulator.coach.choices.objective import FEWEST_GAMES
from simulator.coach.hint import hint
from simulator.compiler.aside import running_aside
from simulator.compiler.native import awaits_compiling, native
from simulator.core.contract.game import Game, find_game
from simulator.core.jit import new, new_rows
from simulator.interactive.game import new_game
from simulator.policies.policy import Setting
from simulator.policies.seating import Seating
from simulator.runs.cores import usable_cores
from simulator.runs.matches.match import line_up


def coach_compiling_aside(
    game: Game, jit: bool, *, is_waited_for: bool = True
) -> AbstractContextManager[object]:
    """With one core, that pays only while nobody waits."""
    is_due = jit and (usable_cores() > 1 or not is_waited_for)
    if is_due and awaits_compiling(weigher(game), _weighing(game)):
        return running_aside(__name__, game.name)
    return nullcontext()


def _rollout(game: Game) -> tuple[Any, ...]:
    position = game.facets.positions.position
    return new(game.rollouts.scratch), new(RolloutSettings), new(position), new_rows(position, 0)


def _weighing(game: Game) -> tuple[Any, ...]:
    return *_rollout(game), new_rows(Entrant, 0), new_rows(Pair, 0), np.zeros(0, np.int64)


def _compile(game: Game) -> None:
    """It starts with what the other process comes to last, which begins with the network."""
    aftermaths = new_rows(game.facets.consequences.record, 0, 0)
    native(weigher(game))(*_weighing(game))
    native(follower(game))(*_rollout(game), new_rows(Entrant, 0), aftermaths)
    rules = game.schema.preset()
    lineup = line_up(game, rules, game.baselines.ordinary, 2)
    Seating(new(game.table), lineup, Setting(game, rules, 2, True))
    played = new_game(game.name, seed=0)
    hint(played, games=FEWEST_GAMES, threads=1, progress=False)


if __name__ == "__main__":
    _compile(find_game(sys.argv[1]))
