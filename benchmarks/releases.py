"""Sets this clone beside an earlier commit, in turns. A missed target exits with 1."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.measuring import Ratio, fastest, print_table, usage
from benchmarks.positions import QUESTIONS
from benchmarks.probe import HINTS
from simulator.compiler.specialised import ALWAYS, SETTING

ROOT = Path(__file__).parents[1]
LONG_RUNS = {"palace": ("lowest", 1_000_000, 0.95), "rummy": ("greedy", 100_000, 1.15)}
MASTERS_GAMES = {"palace": 4000, "rummy": 800}


class Cost(NamedTuple):
    seconds: float
    processor: float
    figure: float


class Release:
    """A fresh copy of a commit, with a cache of its own."""

    def __init__(self, commit: str, folder: Path) -> None:
        folder.mkdir()
        files = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
        subprocess.run(["tar", "x"], input=files, cwd=folder, check=True)
        self._folder, self._cache = folder, {"UPCARD_CACHE_DIR": str(folder / "cache")}
        self._probe: subprocess.Popen[str] | None = None

    def run(self, *words: str) -> float:
        return usage([str(self._folder / "scripts/upcard"), *words], self._cache).seconds

    def ask(self, *question: object) -> Cost:
        self._probe = self._probe or subprocess.Popen(
            [self._folder / ".venv/bin/python", "-P", Path(__file__).with_name("probe.py")],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env={**os.environ, **self._cache, SETTING: ALWAYS},
        )
        assert self._probe.stdin and self._probe.stdout
        print(json.dumps(question), file=self._probe.stdin, flush=True)
        return Cost(*map(float, self._probe.stdout.readline().split()))


def in_turns(pair: list[Release], rounds: int, *question: object) -> list[Cost]:
    """Each one's median, once it is warm."""
    costs = [[each.ask(*question) for each in pair] for _ in range(1 + rounds)][1:]
    return [
        Cost(*map(statistics.median, zip(*own, strict=True))) for own in zip(*costs, strict=True)
    ]


def first_advice(pair: list[Release]) -> Iterator[Ratio]:
    setting_up = [each.run("--version") for each in pair]
    for game, words in QUESTIONS.items():
        new, old = (
            start + each.run("advise", game, *words, "--seed", "1")
            for each, start in zip(pair, setting_up, strict=True)
        )
        name = f"{game}: time from a fresh clone to the first advice"
        detail = "{:.0f} s and {:.0f} s, with {:.0f} and {:.0f} to set up".format(
            new, old, *setting_up
        )
        yield Ratio(name, new / old, detail, at_most=0.7)


def coaching(pair: list[Release], game: str) -> Iterator[Ratio]:
    """An interval's width goes by the root of the time."""
    for command in ("advise", "review"):
        new, old = in_turns(pair, 1, command, game)
        gain = old.processor * old.figure**2 / (new.processor * new.figure**2)
        detail = " and ".join(f"± {50 * e.figure:.2f} in {e.processor:.1f} s" for e in (new, old))
        yield Ratio(f"{game}: speed of `{command}` to a given width", gain, detail, at_least=3)
    new, old = in_turns(pair, 1, "hints", game)
    (start,) = fastest(lambda: usage([sys.executable, "-c", "import numba, pandas"]))
    detail = f"{new.seconds / HINTS:.2f} s and {start:.2f} s; {old.seconds / HINTS:.2f} s before"
    name = f"{game}: time for a hint, against importing Numba and pandas"
    yield Ratio(name, new.seconds / HINTS / start, detail, at_most=2)
    detail = f"± {50 * new.figure:.2f} and ± {50 * old.figure:.2f}"
    yield Ratio(f"{game}: width of a hint's interval", new.figure / old.figure, detail, at_most=1)


def playing(pair: list[Release], game: str) -> Iterator[Ratio]:
    seat, games, least = LONG_RUNS[game]
    runs = [(seat, 2, games, least), (seat, 4, games // 2, least)]
    for seat, players, games, least in [*runs, ("master", 2, MASTERS_GAMES[game], 1)]:
        costs = in_turns(pair, 9, "play", game, seat, players, games)
        new, old = (games * each.figure / each.processor / 1e6 for each in costs)
        name = f"{game}, {players} of `{seat}`: decisions a second"
        yield Ratio(name, new / old, f"{new:.3g} and {old:.3g} million", at_least=least)


def compared(commit: str, folder: Path) -> Iterator[Ratio]:
    pair = [Release("HEAD", folder / "new"), Release(commit, folder / "old")]
    yield from first_advice(pair)
    for game in LONG_RUNS:
        yield from coaching(pair, game)
        yield from playing(pair, game)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="scripts/against", description=__doc__)
    parser.add_argument("commit", help="such as 5344b3a, which is release 0.2")
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(print_table(compared(parser.parse_args().commit, Path(scratch))))
