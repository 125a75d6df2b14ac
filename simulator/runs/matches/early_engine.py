"""On a first run, a second process compiles the engine while this one compiles the policies."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

from simulator.compiler.aside import running_aside
from simulator.compiler.native import awaits_compiling, native
from simulator.core.contract.game import Game, find_game
from simulator.core.jit import new, new_rows
from simulator.runs.cores import usable_cores


@contextmanager
def engine_compiling_aside(game: Game) -> Iterator[None]:
    is_due = usable_cores() > 1 and awaits_compiling(game.play_batch, _empty_batch(game))
    with running_aside(__name__, game.name) if is_due else nullcontext() as process:
        yield
        if process:
            process.wait()


def _empty_batch(game: Game) -> tuple[Any, Any, Any]:
    return new(game.table), new_rows(game.game_row, 0), new_rows(game.seat_row, 0, 0)


if __name__ == "__main__":
    named = find_game(sys.argv[1])
    native(named.play_batch)(*_empty_batch(named))
