"""The one way in which every command that plays many games is carried out."""

import inspect
import secrets
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import closing, contextmanager
from typing import Any, ClassVar, Protocol, TypedDict, TypeVar, Unpack

from simulator.core.notation.errors import InputError, about, notice, quoted, suggestion
from simulator.core.notation.value_types import Flag, Whole
from simulator.policies.catalog import PathLike, load_plugins
from simulator.runs.cores import usable_cores
from simulator.runs.execution.progress import Progress
from simulator.runs.execution.runner import Runner
from simulator.runs.execution.workers import Interpreter, Threads, Workers

SEEDS = Whole(0, 2**63 - 1)
THREADS = Whole(1, 1024)
FRESH_SEEDS = 10**9  # short enough to read out

R_co = TypeVar("R_co", covariant=True)


class RunOptions(TypedDict, total=False):
    """The keyword arguments that every such command takes."""

    seed: int | None
    """Without one, a stored run's own is taken. Failing that a fresh one is drawn, and reported."""

    threads: int | None
    """By default, the cores that this process may use."""

    plugins: PathLike | Iterable[PathLike]
    jit: bool
    """False plays the same games as plain Python, slowly, for `print` and `pdb`."""

    progress: bool | None
    """A bar shows on a terminal or in a notebook. False hides it, and True adds the timing."""

    out: PathLike | None
    """A folder to store the run in. The same call again resumes it."""

    scheduler: str | None
    """The address of a Dask scheduler, whose workers then play the games."""

    client: Any
    """A `distributed.Client`, in place of `scheduler`. It is left open."""


class Study(Protocol[R_co]):
    """A question, checked and resolved: a frozen dataclass of matches, strategies and numbers.

    What it finds depends on nothing but its fields and the runner's seed. A stored run is opened
    by running its study again over the stored games, in any later release. So these are all part
    of the stored format: `kind`, the names of the fields, and which games `run` asks for. A field
    that is added needs a default, and one with `compare=False` is not stored. `run` must not look
    anything up in the catalog, nor call a policy.

    On resuming, it is the stored study that runs, with today's policies. So the default of a field
    that is added must be what earlier runs did. The field `games` may be larger, and a class
    variable `grows` names other such fields.
    """

    kind: ClassVar[str]

    def run(self, runner: Runner) -> R_co: ...


def begin(options: RunOptions, function: Callable[..., object]) -> None:
    """Check a function's options, and load the plug-ins before any strategy is looked up."""
    for name in options:
        if name not in RunOptions.__annotations__:
            own = inspect.signature(function).parameters.keys() - {"options", "keys"}
            hint = suggestion(name, [*sorted(own), *RunOptions.__annotations__])
            raise InputError(f"unknown option {quoted(name)}; {hint}")
    load_plugins(options.get("plugins", ()))


def refuse_storing(options: RunOptions, what: str) -> None:
    if options.get("out") is not None:
        raise InputError(
            f"{what} stores nothing, as its seed gives the same again; leave out `out`"
        )


def not_given(**arguments: object) -> set[str]:
    """The names of those that the caller left out, for `execute`."""
    return {
        name
        for name, value in arguments.items()
        if value is None or (isinstance(value, tuple | list) and not value)
    }


def execute(
    asked: Study[R_co], unset: Collection[str] = (), /, **options: Unpack[RunOptions]
) -> R_co:
    """`unset` names the fields, at any depth, that hold a default. A stored run keeps its own.

    For a study's matches, it may name `rules`, `players`, `seats`, or `against`: all but the first.
    """
    with (
        _opened(asked, unset, options) as (study, runner),
        runner.checking_the_seed(),
        runner.noting_ctrl_c(),
    ):
        result = study.run(runner)
    if runner.interrupted:
        way_on = "" if options.get("out") is None else " The same command carries on from here."
        notice(f"Stopped by Ctrl-C: the results are partial.{way_on}")
    if options.get("progress"):
        notice(runner.progress.summary())
    return result


@contextmanager
def _opened(
    study: Study[R_co], unset: Collection[str], options: RunOptions
) -> Iterator[tuple[Study[R_co], Runner]]:
    typed_seed, out = options.get("seed"), options.get("out")
    seed = whole_option("seed", typed_seed, SEEDS, secrets.randbelow(FRESH_SEEDS))
    shown = options.get("progress") is not False and options.get("jit", True)
    with closing(_workers(options)) as workers, closing(Progress(shown)) as progress:
        if out is None:
            yield study, Runner(seed, workers, progress)
            return
        from simulator.storage.opening import resume

        unset = {*unset, *not_given(seed=typed_seed)}
        with resume(out, study, seed, unset, workers, progress) as opened:
            yield opened


def _workers(options: RunOptions) -> Workers:
    threads = whole_option("threads", options.get("threads"), THREADS, usable_cores())
    scheduler, client = options.get("scheduler"), options.get("client")
    if scheduler is None and client is None:
        return Threads(threads) if options.get("jit", True) else Interpreter()
    if scheduler is not None and client is not None:
        raise InputError("give a scheduler or a client, not both")
    if not options.get("jit", True):
        raise InputError("--no-jit plays on this machine alone; leave out the cluster to debug")
    from simulator.runs.execution.cluster import join_cluster

    cluster = join_cluster(scheduler, client)
    if options.get("threads") is not None:
        notice("On a cluster --threads does nothing: each worker has its own --nthreads.")
    return cluster


def whole_option(name: str, value: object, allowed: Whole, default: int) -> int:
    with about(name):
        return default if value is None else int(allowed.parse(value))


def flag_option(name: str, value: object) -> bool:
    with about(name):
        return value is not None and Flag().parse(value)
