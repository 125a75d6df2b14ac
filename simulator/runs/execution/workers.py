"""Where chunks are played: on this machine's threads, or in line without compilation."""

import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from typing import Any

from simulator.core.notation.errors import RunError, notice
from simulator.policies.no_jit import STUCK_SECONDS
from simulator.policies.seating import Turn, turn_on
from simulator.policies.user_code import defined_at
from simulator.runs.cores import usable_cores
from simulator.runs.tasks.jobs import Job, Played, RunningJob, T

_PARTING_SECONDS = 0.2
_MOST_THREADS_A_CORE = 4
"""More play no faster, and each takes memory."""


class Workers(ABC):
    width = 1
    """How many chunks can be played at once."""

    chunk_seconds = 0.05
    """How long a chunk should take: long enough to pay for handing it out."""

    most_seconds, most_games = 0.5, 1 << 17
    """Of one chunk, in a run that is long or has many matches."""

    has_spare_core = False

    is_in_line = False
    """Whether the calling thread is playing now, and so cannot look for a Ctrl-C."""

    @abstractmethod
    def prepare(self, job: Job[Any]) -> Future[None]:
        """Compile what the job needs, and forget earlier jobs."""

    @abstractmethod
    def submit(self, items: range) -> Future[Played[Any]]: ...

    def explain(self, error: Exception, items: range) -> Exception:
        """What to raise for a chunk that failed."""
        return error

    @abstractmethod
    def abandon(self) -> None:
        """Stop the job's chunks as soon as may be."""

    @abstractmethod
    def close(self) -> None: ...


def _settle(future: Future[T], work: Callable[[], T]) -> None:
    try:
        future.set_result(work())
    except BaseException as error:  # Whatever it is, someone is waiting to hear of it.
        future.set_exception(error)


def start_thread(work: Callable[[], None]) -> threading.Thread:
    thread = threading.Thread(target=work, daemon=True)
    try:
        thread.start()
    except RuntimeError:
        raise RunError(
            "the system allows no more threads; give a smaller --threads, or raise its limits on "
            "memory and processes (ulimit -v and -u)"
        ) from None
    return thread


def in_background(work: Callable[[], T]) -> Future[T]:
    """Start something that cannot be interrupted, so that the caller still can be."""
    future: Future[T] = Future()
    start_thread(partial(_settle, future, work))
    return future


class Threads(Workers):
    """Daemon threads, so that not even a policy that never returns can hold up Ctrl-C."""

    def __init__(self, width: int) -> None:
        self.width = width
        self.has_spare_core = width < usable_cores()
        self.successor: Workers | None = None
        """Those that have taken over, for Python policies. They close with these."""

        self._running: RunningJob[Any] | None = None
        self._queue: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        self._threads: list[threading.Thread] = []
        self._most_threads = min(width, _MOST_THREADS_A_CORE * usable_cores())

    def prepare(self, job: Job[Any]) -> Future[None]:
        def compile_job() -> None:
            self._running = RunningJob(job)

        return in_background(compile_job)

    def submit(self, items: range) -> Future[Played[Any]]:
        assert self._running
        future: Future[Played[Any]] = Future()
        self._queue.put(partial(_settle, future, self._work(self._running, items)))
        if len(self._threads) < self._most_threads:
            self._add_thread()
        return future

    def _work(self, running: RunningJob[Any], items: range) -> Callable[[], Played[Any]]:
        return partial(running.play, items)

    def _add_thread(self) -> None:
        try:
            self._threads.append(start_thread(self._serve))
        except RunError:
            if not self._threads:
                raise
            self._most_threads = len(self._threads)  # These play the same games.

    def _serve(self) -> None:
        while work := self._queue.get():
            work()

    def abandon(self) -> None:
        if self._running:
            self._running.stop()

    def close(self) -> None:
        if self.successor:
            self.successor.close()
        self.abandon()
        for _ in self._threads:
            self._queue.put(None)
        if self._join(_PARTING_SECONDS):
            self._name_the_stuck()

    def _join(self, seconds: float) -> list[threading.Thread]:
        """Wait for the threads, and return those that run on."""
        deadline = time.monotonic() + seconds
        for thread in self._threads:
            thread.join(deadline - time.monotonic())
        return [thread for thread in self._threads if thread.is_alive()]

    def _name_the_stuck(self) -> None:
        def turns(threads: list[threading.Thread]) -> set[Turn]:
            found = set()
            for thread in threads:
                # A thread that is not stuck may be halfway through a move, which reads as nonsense.
                with suppress(LookupError, ValueError, ArithmeticError):
                    found.add(turn_on(thread))
            return {turn for turn in found if turn and not turn.policy.built_in}

        before = turns(self._threads)
        stuck = before & turns(self._join(STUCK_SECONDS)) if before else before
        for policy, turn in {turn.policy: turn for turn in stuck}.items():
            notice(
                f"{policy.decision} policy {policy.name} has not returned, and may loop for ever\n"
                f"  at {defined_at(policy.function)}\n  {turn.position}\n"
                "  It keeps a core busy until Python exits, or a notebook's kernel is restarted. "
                "--no-jit shows its line."
            )


class Interpreter(Workers):
    """Plays as plain Python in the calling thread, where `print` and `pdb` work."""

    _running: RunningJob[Any]

    def prepare(self, job: Job[Any]) -> Future[None]:
        self._running = RunningJob(job, jit=False)
        return _done(None)

    def submit(self, items: range) -> Future[Played[Any]]:
        self.is_in_line = True
        try:
            return _done(self._running.play(items))
        finally:
            self.is_in_line = False

    def abandon(self) -> None:
        """Nothing runs between calls."""

    def close(self) -> None:
        """Nothing is held."""


def _done(value: T) -> Future[T]:
    future: Future[T] = Future()
    future.set_result(value)
    return future
