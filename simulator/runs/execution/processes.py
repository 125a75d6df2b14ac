"""Plays Python policies on every core. Threads cannot, so further chunks go to other processes.

This process plays from the start, and the others join in once they are ready.
"""

import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import cache, partial
from typing import Any

from simulator.core.notation.errors import RunError, UpcardError, notice
from simulator.runs.cores import usable_cores
from simulator.runs.execution.job_pickling import Label, pack, play_pickled
from simulator.runs.execution.workers import Threads, start_thread
from simulator.runs.tasks.jobs import Job, Played, RunningJob

ALONE_SECONDS = 0.3
"""A run that is over by then starts no process."""

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


class Processes(Threads):
    """One thread plays here. Each of the others passes its chunks to a process of its own."""

    chunk_seconds = 0.2

    def __init__(self, width: int, keeps_state: Callable[[], bool]) -> None:
        super().__init__(min(width, usable_cores()))
        self._most_threads = 1
        self._helpers: dict[threading.Thread, WorkerProcess] = {}
        self._keeps_state = keeps_state
        self._seconds_alone = 0.0
        self._is_decided = self.width == 1
        self._is_closed = False

    def prepare(self, job: Job[Any]) -> Future[None]:
        self._packed = cache(partial(pack, job))
        return super().prepare(job)

    def _work(self, running: RunningJob[Any], items: range) -> Any:
        return partial(self._play, running, self._packed, items)

    def _play(self, running: RunningJob[Any], packed: Any, items: range) -> Played[Any]:
        if helper := self._helpers.get(threading.current_thread()):
            running.check()
            reply = helper.play(packed(), items)
            if isinstance(reply, Played):
                return reply
            running.play(items)  # Here the user's source is at hand, to explain the error with.
            raise RunError(reply)
        started = time.perf_counter()
        played = running.play(items)
        self._seconds_alone += time.perf_counter() - started
        if not self._is_decided and self._seconds_alone > ALONE_SECONDS:
            self._is_decided = True
            self._spread(packed)
        return played

    def _spread(self, packed: Any) -> None:
        if self._keeps_state():
            self.width = 1
            return
        try:
            packed()
            for _ in range(self.width - 1):
                self._threads.append(start_thread(partial(self._help, packed)))
        except UpcardError as error:
            self._stay_alone(str(error))

    def _help(self, packed: Any) -> None:
        try:
            helper = self._helpers[threading.current_thread()] = WorkerProcess()
        except OSError as error:
            self._stay_alone(f"no other process could be started ({error})")
            return
        try:
            reply = None if self._is_closed else helper.play(packed(), range(0))
            if isinstance(reply, Played):
                self._serve()
            elif reply:
                self._stay_alone(f"another process could not take the policies ({reply})")
        except RunError as error:
            self._stay_alone(str(error))
        finally:
            helper.close()

    def _stay_alone(self, why: str) -> None:
        if self.width > 1 and not self._is_closed:
            self.width = 1
            notice(f"Note: playing on one core, because {why}.")

    def close(self) -> None:
        self._is_closed = True
        for helper in list(self._helpers.values()):
            helper.kill()
        super().close()


class WorkerProcess:
    """A process that plays chunks. Ctrl-C does not reach it, and it ends when its input does."""

    def __init__(self, hash_seed: int | None = None, is_silent: bool = False) -> None:
        hashing = {} if hash_seed is None else {"PYTHONHASHSEED": str(hash_seed)}
        self._process: Any = subprocess.Popen(
            [sys.executable, "-c", _START, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL if is_silent else None,
            env=_ONE_THREAD | dict(os.environ) | hashing,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),  # for Windows
        )
        self._token = ""

    def play(self, job: tuple[Label, bytes], items: range) -> Played[Any] | str:
        """What was played, or the message of an error."""
        label, content = job
        is_new, self._token = label.token != self._token, label.token
        try:
            pickle.dump((label, content if is_new else None, items), self._process.stdin)
            self._process.stdin.flush()
            reply: Played[Any] | str = pickle.load(self._process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            raise RunError(
                f"a process that played Python policies ended with status {self._process.wait()}"
                "; a crash in a library or a want of memory would do that, so try --threads 1"
            ) from None
        return reply

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        with suppress(OSError), self._process:
            self.kill()


def serve() -> None:
    """The life of a helper's process. What its policies print goes to standard error."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    sys.stdout = sys.stderr
    os.dup2(2, 1)
    content = b""
    with suppress(EOFError, BrokenPipeError), replies:
        while True:
            label, sent, items = pickle.load(requests)
            content = sent or content
            try:
                reply = pickle.dumps(play_pickled(label, content, items))
            except Exception as error:
                kind = "" if isinstance(error, UpcardError) else f"{type(error).__name__}: "
                reply = pickle.dumps(f"{kind}{error}")
            replies.write(reply)
            replies.flush()
