"""What the benchmarks share: ratios with their targets, and fair ways to time things."""

import json
import os
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

import simulator
from simulator.compiler.specialised import ALWAYS, SETTING

ROUNDS = 7
UPCARD = str(Path(sys.executable).with_name("upcard"))
_build_folder = tempfile.TemporaryDirectory()

# A process's peak memory starts from that of its parent, so commands get a small parent.
_LAUNCHER = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class Ratio(NamedTuple):
    name: str
    value: float
    detail: str
    """The two figures behind it, with their units."""

    at_least: float | None = None
    at_most: float | None = None

    @property
    def met(self) -> bool:
        high_enough = self.at_least is None or self.value >= self.at_least
        return high_enough and (self.at_most is None or self.value <= self.at_most)


class Usage(NamedTuple):
    seconds: float
    peak_megabytes: float


def in_turns(*tasks: Callable[[], object], rounds: int = ROUNDS) -> list[list[float]]:
    """Each task's times. They take turns, so that a busy spell cannot favour one."""
    times: list[list[float]] = [[] for _ in tasks]
    for _ in range(rounds):
        for task, taken in zip(tasks, times, strict=True):
            started = time.perf_counter()
            task()
            taken.append(time.perf_counter() - started)
    return times


def fastest(*tasks: Callable[[], object], rounds: int = ROUNDS) -> list[float]:
    """Each task's best time."""
    return [min(taken) for taken in in_turns(*tasks, rounds=rounds)]


def usage(command: Sequence[str], environment: Mapping[str, str] | None = None) -> Usage:
    """Run a command to its end, in silence."""
    report = subprocess.check_output(
        [sys.executable, "-S", "-c", _LAUNCHER, *command], env={**os.environ, **(environment or {})}
    )
    seconds, peak = map(float, report.split())
    return Usage(seconds, peak * (1 if sys.platform == "darwin" else 1024) / 1e6)


def simulation(game: str, seat: str | Sequence[str], **options: Any) -> Callable[[], Any]:
    """A task that runs `simulate`, on one thread unless told otherwise. It comes compiled."""
    options = {"seed": 1, "threads": 1, "keep_games": False, "progress": False} | options
    just_one: dict[str, Any] = options | {"games": 1}
    simulator.simulate(game, seat, **just_one)
    return lambda: simulator.simulate(game, seat, **options)


def specialised(task: Callable[[], Any]) -> Callable[[], Any]:
    """The same task on the engine of a long run. It comes compiled."""
    on_it: Callable[[], Any] = patch.dict(os.environ, {SETTING: ALWAYS})(task)
    on_it()
    return on_it


@cache
def _yardstick_program(game: str) -> Path:
    program = Path(_build_folder.name) / game
    source = Path(__file__).with_name(f"{game}.c")
    compiler = os.environ.get("CC", "cc")
    subprocess.run([compiler, "-O3", "-march=native", source, "-o", program], check=True)
    return program


def yardstick(game: str, players: int, games: int, copies: int = 1) -> Callable[[], Any]:
    """A task that runs some copies of a game's C program at once."""
    command = [str(_yardstick_program(game)), str(players), str(games)]

    def run() -> Any:
        running = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(copies)]
        return [json.loads(process.communicate()[0]) for process in running]

    return run


def _row(ratio: Ratio) -> str:
    bounds = (("≥", ratio.at_least), ("≤", ratio.at_most))
    target = ", ".join(f"{sign} {bound:,g}" for sign, bound in bounds if bound is not None)
    verdict = "" if ratio.met else " **missed**"
    value = float(f"{ratio.value:.3g}")
    return f"| {ratio.name} | {value:,g} | {target}{verdict} | {ratio.detail} |"


def print_table(ratios: Iterable[Ratio]) -> int:
    """Returns the exit status: 1 if a target is missed."""
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}\n")
    print("| measure | value | target | from |\n|---|---|---|---|")
    all_met = True
    for ratio in ratios:
        print(_row(ratio), flush=True)
        all_met &= ratio.met
    return 0 if all_met else 1
