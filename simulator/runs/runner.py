"""Cuts deals into chunks, keeps the workers busy, and hands the results back in order."""

import signal
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager
from dataclasses import dataclass

from simulator.runs.match import Match
from simulator.runs.progress import Progress
from simulator.runs.workers import Job, Played, Reducer, T, Workers

MOST_GAMES_A_CHUNK = 1 << 17
_FASTEST_GROWTH = 8
_POLL_SECONDS = 0.1


@dataclass
class Runner:
    """Plays all the games of one command, under one seed."""

    seed: int
    workers: Workers
    progress: Progress

    chunk_deals: int | None = None
    """By default, chunks are sized to take the time that suits the workers."""

    interrupted: bool = False
    """Ctrl-C was pressed. `run` then yields nothing more, and what was gathered is partial."""

    def expect(self, games: int) -> None:
        """Say how many games the whole command will play at most, for the progress bar."""
        self.progress.expect(games)

    def pinned(self, value: T) -> T:
        """Lists and numbers that another machine, or version of a library, might not come to again.

        A stored run keeps them and gives the kept ones back, so it always asks for the same games.
        """
        return value

    def run(self, matches: Sequence[Match], deals: range, reduce: Reducer[T]) -> Iterator[T]:
        """Play every match on the same deals, and yield `reduce(batches)` for each chunk in order.

        Chunks vary in size from run to run, so results must not depend on where they are cut.
        `reduce` runs on a worker, maybe on another machine: it must be picklable. The caller may
        stop early, but must not start another run before it has let go of this one.
        """
        if self.interrupted or not deals:
            return
        job = Job(tuple(matches), self.seed, reduce)
        self.workers.prepare(job)
        self.progress.start()
        with self._noting_ctrl_c():
            try:
                yield from self._chunks(job, deals)
            finally:
                self.workers.abandon()

    def _chunks(self, job: Job[T], deals: range) -> Iterator[T]:
        games_a_deal = sum(match.games_a_deal for match in job.matches)
        largest = max(1, MOST_GAMES_A_CHUNK // games_a_deal)
        size = self.chunk_deals or 1
        in_flight: deque[tuple[int, Future[Played[T]]]] = deque()
        while (deals or in_flight) and not self.interrupted:
            if deals and self._has_room(in_flight):
                chunk, deals = deals[:size], deals[size:]
                in_flight.append((len(chunk), self.workers.submit(job, chunk)))
            elif wait([in_flight[0][1]], _POLL_SECONDS).done:
                count, future = in_flight.popleft()
                played = future.result()
                pace = self.workers.chunk_seconds / max(played.seconds, 1e-9)
                size = self.chunk_deals or min(int(count * min(pace, _FASTEST_GROWTH)) + 1, largest)
                self.progress.advance(count * games_a_deal)
                yield played.value

    def _has_room(self, in_flight: deque[tuple[int, Future[Played[T]]]]) -> bool:
        """Each worker gets one chunk in reserve, but results that are ready come first."""
        oldest_is_ready = bool(in_flight) and in_flight[0][1].done()
        return len(in_flight) < 2 * self.workers.width and not oldest_is_ready

    @contextmanager
    def _noting_ctrl_c(self) -> Iterator[None]:
        """Turn the first Ctrl-C into a flag, so that it cannot land amid the caller's sums."""

        def note(*_: object) -> None:
            if self.interrupted:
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
