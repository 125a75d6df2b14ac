"""Where chunks of games are played: on this machine's threads, or in line without compilation."""

import os
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from simulator.runs.dealer import Dealer
from simulator.runs.match import Batch, Match

T = TypeVar("T")
Reducer = Callable[[Sequence[Batch]], T]
"""Boils down one chunk, a batch for each match, on the worker that played it."""


class Job(NamedTuple, Generic[T]):
    """Some matches, all to be played on the same deals."""

    matches: tuple[Match, ...]
    seed: int
    reduce: Reducer[T]


class Played(NamedTuple, Generic[T]):
    value: T
    seconds: float


class Workers(Protocol):
    width: int
    """How many chunks can be played at once."""

    chunk_seconds: float
    """How long a chunk should take: long enough to pay for handing it out."""

    def prepare(self, job: Job[Any]) -> None:
        """Compile what the job needs, and forget earlier jobs."""

    def submit(self, job: Job[T], deals: range) -> Future[Played[T]]: ...

    def abandon(self) -> None:
        """Stop the current job's chunks as soon as may be. Their results must not be used."""

    def close(self) -> None: ...


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def play_chunk(dealers: Sequence[Dealer], job: Job[T], deals: range) -> Played[T]:
    started = time.perf_counter()
    batches = [dealer.play(dealer.match.games_of(deals)) for dealer in dealers]
    return Played(job.reduce(batches), time.perf_counter() - started)


class Threads:
    """Daemon threads, so that not even a policy that never returns can hold up Ctrl-C."""

    chunk_seconds = 0.05

    def __init__(self, width: int) -> None:
        self.width = width
        self._dealers: list[list[Dealer]] = []
        self._tasks: SimpleQueue[Callable[[int], None] | None] = SimpleQueue()
        for index in range(width):
            threading.Thread(target=self._serve, args=(index,), daemon=True).start()

    def _serve(self, index: int) -> None:
        while task := self._tasks.get():
            task(index)

    def prepare(self, job: Job[Any]) -> None:
        self._dealers = [
            [Dealer(match, job.seed) for match in job.matches] for _ in range(self.width)
        ]

    def submit(self, job: Job[T], deals: range) -> Future[Played[T]]:
        future: Future[Played[T]] = Future()
        dealers = self._dealers

        def task(index: int) -> None:
            try:
                future.set_result(play_chunk(dealers[index], job, deals))
            except Exception as error:
                future.set_exception(error)

        self._tasks.put(task)
        return future

    def abandon(self) -> None:
        for dealers in self._dealers:
            for dealer in dealers:
                dealer.stop()

    def close(self) -> None:
        for _ in range(self.width):
            self._tasks.put(None)


class Interpreter:
    """Plays as plain Python in the calling thread, where `print` and `pdb` work."""

    width = 1
    chunk_seconds = 0.05

    def __init__(self) -> None:
        self._dealers: list[Dealer] = []

    def prepare(self, job: Job[Any]) -> None:
        self._dealers = [Dealer(match, job.seed, jit=False) for match in job.matches]

    def submit(self, job: Job[T], deals: range) -> Future[Played[T]]:
        future: Future[Played[T]] = Future()
        future.set_result(play_chunk(self._dealers, job, deals))
        return future

    def abandon(self) -> None:
        pass

    def close(self) -> None:
        pass
