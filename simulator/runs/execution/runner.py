"""Cuts work into chunks, keeps the workers busy, and hands the results back in order."""

import functools
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from simulator.core.contract.decision import Columns
from simulator.runs.execution.progress import Progress
from simulator.runs.execution.workers import Threads, Workers
from simulator.runs.matches.match import Batch, Match, added
from simulator.runs.tasks.jobs import Games, Job, Played, T, Task

if TYPE_CHECKING:
    from simulator.runs.execution.seed_check import SeedCheck

CHUNKS_A_WORKER = 3
"""One being played, and enough in reserve to outlast a slow one ahead of it."""

_FASTEST_GROWTH = 8
_WHILE_GROWING = 2
# Each match has its own overhead in a chunk, so a job of many matches gets longer chunks.
_SECONDS_A_MATCH = 0.00025
# So does a long run, which loses little by a late look at its results.
_SHARE_OF_TIME_SO_FAR = 1 / 10
Reducer = Callable[[Sequence[Batch]], T]
"""Boils down one chunk, a batch for each match, on the worker that played it."""

_POLL_SECONDS = 0.1

# How much of a run's time may go into specialising the engine for it.
_SHARE_FOR_COMPILING = 1 / 6
_SHARE_ON_A_SPARE_CORE = 1 / 2


class ChunkSizes:
    """Chunks start at one item for each worker, and grow until they take the time that suits."""

    def __init__(self, workers: Workers, games_an_item: int, fixed_size: int | None) -> None:
        self._workers = workers
        self._fixed_size = fixed_size
        self._largest = max(1, workers.most_games // games_an_item)
        self._seconds = max(
            workers.chunk_seconds, min(games_an_item * _SECONDS_A_MATCH, workers.most_seconds)
        )
        self._size, self._seconds_so_far = 1, 0.0
        self._settled = fixed_size is not None

    @property
    def most_in_flight(self) -> int:
        """Chunks that are known to be far too small are not worth handing to every worker."""
        if self._settled:
            return CHUNKS_A_WORKER * self._workers.width
        return self._workers.width if self._size == 1 else _WHILE_GROWING

    def next_size(self, items_left: int) -> int:
        """Towards the end chunks get smaller, so that the workers finish together."""
        share = max(self._size // _FASTEST_GROWTH, items_left // self._workers.width + 1)
        return self._fixed_size or min(self._size, share)

    def learn(self, items: int, seconds: float) -> None:
        self._seconds_so_far += seconds / self._workers.width
        long_run = min(self._seconds_so_far * _SHARE_OF_TIME_SO_FAR, self._workers.most_seconds)
        growth = min(max(self._seconds, long_run) / max(seconds, 1e-9), _FASTEST_GROWTH)
        self._size = min(int(items * growth) + 1, self._largest)
        self._settled |= growth < _FASTEST_GROWTH or self._size == self._largest


class Runner:
    """Plays all the games of one command, under one seed."""

    stores = False

    def __init__(self, seed: int, workers: Workers, progress: Progress) -> None:
        self.seed = seed
        self.workers = workers
        self.progress = progress
        self.seed_check: SeedCheck | None = None

        self.chunk_deals: int | None = None
        """By default, chunks are sized to take the time that suits the workers."""

        self.may_stop_early = False
        """The study asks for more games than it expects to need."""

        self.interrupted = False
        """Ctrl-C was pressed. `run` then yields nothing more, and what was gathered is partial."""

    def expect(self, games: int) -> None:
        """Say how many games the whole command will play at most, for the progress bar."""
        self.progress.expected = games

    def pinned(self, value: T) -> T:
        """Lists and numbers that another machine, or version of a library, might not come to again.

        A stored run keeps them and gives the kept ones back, so it always asks for the same games.
        """
        return value

    def given(self, name: str, make: Callable[[], Columns]) -> Columns:
        """A table that a study needs and cannot work out from its fields. A stored run keeps it."""
        return make()

    def run(self, matches: Sequence[Match], deals: range, reduce: Reducer[T]) -> Iterator[T]:
        """Play every match on the same deals, and yield `reduce(batches)` for each chunk in order.

        Chunks vary in size from run to run, so results must not depend on where they are cut.
        `reduce` runs on a worker, maybe on another machine: it must be picklable. The caller may
        stop early, but must not start another run before it has let go of this one.
        """
        for _, value in self._play(Job(Games(tuple(matches)), self.seed, reduce), deals):
            yield value

    def total(self, matches: Sequence[Match], deals: range, reduce: Reducer[T]) -> T:
        """The sum of all that `run` yields."""
        nothing = reduce([match.blank_batch() for match in matches])
        return functools.reduce(added, self.run(matches, deals, reduce), nothing)

    def tabulate(self, name: str, task: Task[Columns], items: range) -> Iterator[Columns]:
        """As `run`, for work that gives a table and not games. A stored run files it by `name`."""
        for _, columns in self._play(Job(task, self.seed, dict), items):
            yield columns

    def stored_games(self, match: Match, deals: range) -> Iterable[Batch]:
        """If `stores`: games that `run` gave for this match alone, read when they are wanted."""
        raise NotImplementedError

    def stored_table(self, name: str, task: Task[Columns]) -> Iterable[Columns]:
        """If `stores`: all that `tabulate` gave for a task that `grows`, read when it is wanted."""
        raise NotImplementedError

    def available(self, matches: Sequence[Match], deals: range) -> range:
        """Those of the deals that `run` can give: all, unless a finished run is being loaded."""
        return deals

    @contextmanager
    def noting_ctrl_c(self) -> Iterator[None]:
        """Turn Ctrl-C into a flag, so that it cannot land amid a study's sums.

        It stays an exception while there is nothing to lose, and when it is pressed again.
        """

        def note(*_: object) -> None:
            if self.interrupted or not self.progress.games or self.workers.is_in_line:
                raise KeyboardInterrupt
            self.interrupted = True

        is_main = threading.current_thread() is threading.main_thread()
        if not is_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
            yield
            return
        signal.signal(signal.SIGINT, note)
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, signal.default_int_handler)

    def _play(self, job: Job[T], items: range) -> Iterator[tuple[range, T]]:
        if self.interrupted or not items:
            return
        in_python = any(policy.is_python for policy in job.task.policies())
        if in_python:
            self._ready_for_python()
        compiling = self.workers.prepare(job._replace(spare_items=self._spare_items(len(items))))
        while not self._is_done(compiling):
            if self.interrupted:
                return
        compiling.result()
        if self.seed_check:
            self.seed_check.watch(job)
        self.progress.start()
        try:
            yield from self._chunks(items, max(1, job.task.games_an_item), in_python)
        finally:
            self.workers.abandon()

    def _ready_for_python(self) -> None:
        from simulator.runs.execution.processes import Processes
        from simulator.runs.execution.seed_check import SeedCheck

        self.seed_check = self.seed_check or SeedCheck()
        if type(self.workers) is Threads:
            self.workers.successor = Processes(self.workers.width, self.seed_check.keeps_state)
            self.workers = self.workers.successor

    @contextmanager
    def checking_the_seed(self) -> Iterator[None]:
        try:
            yield
            if self.seed_check and not self.interrupted:
                self.seed_check.finish()
        finally:
            if self.seed_check:
                self.seed_check.close()

    def _spare_items(self, items: int) -> float:
        share = _SHARE_ON_A_SPARE_CORE if self.workers.has_spare_core else _SHARE_FOR_COMPILING
        return 0 if self.may_stop_early else share * items / self.workers.width

    def _chunks(
        self, items: range, games_an_item: int, is_slow: bool
    ) -> Iterator[tuple[range, Any]]:
        sizes = ChunkSizes(self.workers, games_an_item, self.chunk_deals)
        in_flight: deque[tuple[range, Future[Played[Any]]]] = deque()
        while (items or in_flight) and not self.interrupted:
            oldest_is_ready = in_flight and in_flight[0][1].done()
            if items and len(in_flight) < sizes.most_in_flight and not oldest_is_ready:
                chunk = items[: sizes.next_size(len(items))]
                items = items[len(chunk) :]
                try:
                    in_flight.append((chunk, self.workers.submit(chunk)))
                except KeyboardInterrupt:
                    if self.interrupted or not self.progress.games:
                        raise
                    self.interrupted = True
            elif self._is_done(in_flight[0][1]):
                chunk, future = in_flight.popleft()
                try:
                    value, games, seconds = future.result()
                except Exception as error:
                    raise self.workers.explain(error, chunk) from error.__cause__
                sizes.learn(len(chunk), seconds)
                self.progress.advance(games)
                if is_slow:
                    self.progress.foresee(games, seconds, self.workers.width)
                yield chunk, value

    def _is_done(self, future: Future[Any]) -> bool:
        self.progress.refresh()
        return bool(wait([future], _POLL_SECONDS).done)
