"""The one way in which every command that plays many games is carried out."""

import secrets
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from typing import Protocol, TypedDict, TypeVar, Unpack

from simulator.core.errors import InputError, match_name
from simulator.core.notices import notice
from simulator.core.plugins import PathLike, load_plugins
from simulator.core.values import Whole
from simulator.core.wording import counted
from simulator.runs.progress import Progress
from simulator.runs.runner import Runner
from simulator.runs.workers import Interpreter, Threads, usable_cores

SEEDS = Whole(0, 2**63 - 1)
THREADS = Whole(1, 1024)
_FRESH_SEEDS = 10**9  # short enough to read out

R_co = TypeVar("R_co", covariant=True)


class RunOptions(TypedDict, total=False):
    """The keyword arguments that every such command takes."""

    seed: int | None
    """Without one, a fresh seed is drawn, and reported."""

    threads: int | None
    """By default, the cores that this process may use."""

    plugins: PathLike | Iterable[PathLike]
    jit: bool
    """False plays the same games as plain Python, slowly, for `print` and `pdb`."""

    progress: bool | None
    """True shows a bar and the timing, False neither. By default, a bar where someone watches."""


class Study(Protocol[R_co]):
    """A question, checked and resolved: a frozen dataclass of matches, strategies and numbers.

    What it finds depends on nothing but its fields and the runner's seed.
    """

    def run(self, runner: Runner) -> R_co: ...


def begin(options: RunOptions) -> None:
    """Check the options and load the plug-ins. This comes before any strategy is looked up."""
    for name in options:
        match_name(name, RunOptions.__annotations__, "option")
    load_plugins(options.get("plugins", ()))


def execute(study: Study[R_co], **options: Unpack[RunOptions]) -> R_co:
    with open_runner(**options) as runner:
        result = study.run(runner)
    if runner.interrupted:
        notice("Stopped by Ctrl-C: the results are partial.")
    if options.get("progress"):
        games, seconds = runner.progress.games, max(runner.progress.seconds, 1e-9)
        notice(
            f"Played {counted(games, 'game')} in {seconds:.2f} s, {games / seconds:,.0f} a second."
        )
    return result


@contextmanager
def open_runner(**options: Unpack[RunOptions]) -> Iterator[Runner]:
    seed = whole_option("seed", options.get("seed"), SEEDS, secrets.randbelow(_FRESH_SEEDS))
    threads = whole_option("threads", options.get("threads"), THREADS, usable_cores())
    workers = Threads(threads) if options.get("jit", True) else Interpreter()
    progress = Progress(False if options.get("progress") is False else None)
    with closing(workers), closing(progress):
        yield Runner(seed, workers, progress)


def whole_option(name: str, value: object, allowed: Whole, default: int) -> int:
    try:
        return default if value is None else int(allowed.parse(value))
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
