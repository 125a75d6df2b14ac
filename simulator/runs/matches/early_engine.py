"""On a first run, a second process compiles the engine while this one compiles the policies.

Numba compiles one thing at a time in a process. The result comes back through the cache on disk, so
if anything goes wrong over there, the engine is compiled here as usual.
"""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from simulator.compiler.native import awaits_compiling, native
from simulator.core.contract.game import Game, find_game
from simulator.core.jit import new, new_rows
from simulator.runs.cores import usable_cores


@contextmanager
def engine_compiling_aside(game: Game) -> Iterator[None]:
    process = None
    if usable_cores() > 1 and awaits_compiling(game.play_batch, _empty_batch(game)):
        with suppress(OSError):
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, game.name],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
    try:
        yield
        if process:
            process.wait()
    finally:
        if process:
            process.kill()
            process.wait()


def _empty_batch(game: Game) -> tuple[Any, Any, Any]:
    return new(game.table), new_rows(game.game_row, 0), new_rows(game.seat_row, 0, 0)


if __name__ == "__main__":
    named = find_game(sys.argv[1])
    native(named.play_batch)(*_empty_batch(named))
