"""Packs a job for a worker in another process, on Dask or on this machine, and plays it there.

Our own code goes by name. A user's policy goes by value, as its snapshot or as its Python function,
since a worker has neither their files nor their notebook.
"""

import io
import pickle
import platform
import secrets
import sys
import threading
from collections import OrderedDict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from importlib.metadata import version
from typing import Any, NamedTuple

import cloudpickle

from simulator.compiler.snapshot.origins import is_installed
from simulator.compiler.source_digest import source_digest
from simulator.core.contract.game import Game, find_game
from simulator.core.notation.errors import InputError, RunError
from simulator.policies.policy import Policy
from simulator.runs.tasks.jobs import Job, Played, RunningJob

_DIGITS_SHOWN = 12
_MOST_JOBS_KEPT = 4
_CACHED: Any = type(lru_cache(print))

_running_jobs: OrderedDict[str, RunningJob[Any]] = OrderedDict()
_lock = threading.Lock()


class UnfitWorkerError(RunError):
    """The worker might play other games than this machine would."""


class Label(NamedTuple):
    """What a worker can check before it unpickles a job."""

    token: str
    game: str
    setup: dict[str, str]


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, _CACHED) and not is_installed(value.__module__):
            return _cached, (value.__wrapped__, value.cache_parameters())
        return super().reducer_override(value)


def _cached(function: Any, settings: dict[str, Any]) -> Any:
    return lru_cache(**settings)(function)


def pack(job: Job[Any]) -> tuple[Label, bytes]:
    policies = job.task.policies()
    built_ins = [policy.identity() for policy in policies if policy.built_in]
    try:
        with _by_value(policies):
            _Pickler(content := io.BytesIO()).dump((job, built_ins))
    except Exception as error:  # Any object may refuse to be pickled, in its own way.
        raise InputError(
            f"a policy uses something that cannot go to a cluster or another process: {error}"
        ) from None
    return Label(
        secrets.token_hex(16), job.task.game.name, _setup(job.task.game)
    ), content.getvalue()


@contextmanager
def _by_value(policies: Iterable[Policy]) -> Iterator[None]:
    """For the user's own classes that a snapshot could not copy."""
    homes = {home for each in policies for home in each.own_modules()}
    homes = (homes & set(sys.modules)) - set(cloudpickle.list_registry_pickle_by_value())
    with ExitStack() as stack:
        for module in (sys.modules[home] for home in homes if not is_installed(home)):
            cloudpickle.register_pickle_by_value(module)
            stack.callback(cloudpickle.unregister_pickle_by_value, module)
        yield


def play_pickled(label: Label, content: bytes, items: range) -> Played[Any]:
    """On a worker. The job is opened and compiled for its first chunk, and kept for the next."""
    with _lock:
        if label.token not in _running_jobs:
            _running_jobs[label.token] = _open(label, content)
        _running_jobs.move_to_end(label.token)
        running = _running_jobs[label.token]
        if len(_running_jobs) > _MOST_JOBS_KEPT:
            _running_jobs.popitem(last=False)
    return running.play(items)


def _setup(game: Game) -> dict[str, str]:
    return {
        "Python version": ".".join(platform.python_version_tuple()[:2]),
        "Upcard version": version("upcard"),
        "engine": str(source_digest([game.set_rules.__module__]))[:_DIGITS_SHOWN],
    }


def _open(label: Label, content: bytes) -> RunningJob[Any]:
    for name, own in _setup(find_game(label.game)).items():
        if own != label.setup[name]:
            raise _unfit(f"its {name} is {own}, not {label.setup[name]}")
    job, identities = pickle.loads(content)
    built_ins = [policy for policy in job.task.policies() if policy.built_in]
    for policy, expected in zip(built_ins, identities, strict=True):
        if policy.identity() != expected:
            raise _unfit(f"it has other code for {policy.decision} policy {policy.name}")
    return RunningJob(job)


def _unfit(why: str) -> UnfitWorkerError:
    if "distributed" not in sys.modules:
        return UnfitWorkerError(why)
    from distributed import get_worker

    return UnfitWorkerError(
        f"worker {get_worker().address} is refused: {why}; give it the same set-up as this machine"
    )
