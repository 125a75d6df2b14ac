"""How long the command takes to start: with nothing compiled yet, and from then on."""

import sys
import tempfile
from collections.abc import Iterator

from benchmarks.measuring import UPCARD, Ratio, fastest, usage

MOST_COMPILING_SECONDS = {"palace": 30, "rummy": 60}


def measure() -> Iterator[Ratio]:
    for game, most_seconds in MOST_COMPILING_SECONDS.items():
        with tempfile.TemporaryDirectory() as folder:
            yield from _first_and_later_runs(game, most_seconds, {"UPCARD_CACHE_DIR": folder})


def _first_and_later_runs(game: str, most_seconds: int, cache: dict[str, str]) -> Iterator[Ratio]:
    command = [UPCARD, "simulate", game, "--games", "1000"]
    first = usage(command, cache).seconds
    yield Ratio(f"{game}: seconds for the first run", first, "an empty cache", at_most=most_seconds)
    later, imports = fastest(
        lambda: usage(command, cache),
        lambda: usage([sys.executable, "-c", "import numba, pandas"]),
        rounds=5,
    )
    yield Ratio(
        f"{game}: a later run of 1,000 games against importing Numba and pandas",
        later / imports,
        f"{later:.2f} s and {imports:.2f} s",
        at_most=2,
    )
