"""Runs slow work in other processes, where it never holds up a move and can be stopped."""

import os
import secrets
import signal
import threading
from collections import deque
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from typing import Any

from loky.backend import get_context

from simulator.analysis.shared.result import without_nan
from simulator.core.notation.errors import InputError, UpcardError
from simulator.runs.execution.progress import watching

MOST_WAITING = 8
"""In each lane."""
WAITING, RUNNING, DONE, FAILED, STOPPED = "waiting", "running", "done", "failed", "stopped"
_MOST_KEPT = 32
_NICENESS = 10

Work = Callable[[Callable[[Any], None]], Any]
"""It is given a function for what it has found so far. It must be picklable."""


class TooMuchWorkError(InputError):
    pass


@dataclass(eq=False)
class Job:
    work: Work
    key: Hashable
    """While a job with this key is to be had, it is not done again."""
    when_done: Callable[[Any], object]
    name: str = field(default_factory=lambda: secrets.token_hex(8))
    news: dict[str, Any] = field(default_factory=lambda: {"state": WAITING})

    def to_dict(self) -> dict[str, Any]:
        return {"job": self.name, **self.news}


class Lane:
    """One job at a time, in a process that stays warm between jobs."""

    def __init__(self, *, is_background: bool = False) -> None:
        self._is_background, self._changed = is_background, threading.Condition()
        self._waiting: deque[Job] = deque()
        self._jobs: dict[str, Job] = {}
        self._process: Any = None
        self._is_closed = False
        threading.Thread(target=self._keep_working, daemon=True).start()

    def submit(self, work: Work, key: Hashable, when_done: Callable[[Any], object] = bool) -> Job:
        with self._changed:
            for job in self._jobs.values():
                if job.key == key and job.news["state"] not in (FAILED, STOPPED):
                    return job
            if len(self._waiting) >= MOST_WAITING:
                raise TooMuchWorkError(
                    f"{MOST_WAITING} jobs are waiting already; stop one, or wait"
                )
            job = Job(work, key, when_done)
            self._jobs = dict([*self._jobs.items(), (job.name, job)][-_MOST_KEPT:])
            self._waiting.append(job)
            self._changed.notify()
            return job

    def find(self, name: str) -> Job | None:
        return self._jobs.get(name)

    def stop(self, job: Job) -> None:
        with self._changed:
            if job in self._waiting:
                self._waiting.remove(job)
            elif job.news["state"] == RUNNING:
                self._end_process()
            else:
                return
            job.news = {"state": STOPPED}

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._end_process()
            self._changed.notify()

    def _end_process(self) -> None:
        if self._process:
            self._process.terminate()
            self._process.join()
        self._process = None

    def _keep_working(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting or self._is_closed)
                if self._is_closed:
                    return
                job = self._waiting.popleft()
                job.news = {"state": RUNNING}
                if not (self._process and self._process.is_alive()):
                    pipe = self._start_process()
            self._follow(job, pipe)

    def _start_process(self) -> Any:
        context = get_context("loky")  # It does not run the user's main script again.
        ours, theirs = context.Pipe()
        self._process = context.Process(
            target=_serve, args=(theirs, self._is_background), daemon=True
        )
        self._process.start()
        theirs.close()
        return ours

    def _follow(self, job: Job, pipe: Any) -> None:
        with suppress(EOFError, OSError):
            pipe.send(job.work)
            while job.news["state"] == RUNNING:
                news = pipe.recv()
                if news.get("state") == DONE:
                    with suppress(UpcardError):
                        job.when_done(news["result"])
                with self._changed:
                    job.news = job.news | news if job.news["state"] == RUNNING else job.news
        if job.news["state"] == RUNNING:
            job.news = {"state": FAILED, "error": "the work ended unexpectedly; try it again"}


def _serve(pipe: Connection, is_background: bool) -> None:
    """It ends with the server, as soon as it finds the pipe closed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if is_background and hasattr(os, "nice"):
        os.nice(_NICENESS)
    with (
        suppress(EOFError, OSError),
        watching(lambda done, all_: pipe.send({"progress": all_ and done / all_})),
    ):
        while True:
            work = pipe.recv()
            try:
                result = work(lambda so_far: pipe.send({"result": without_nan(so_far)}))
                pipe.send({"state": DONE, "result": without_nan(result)})
            except UpcardError as error:
                pipe.send({"state": FAILED, "error": str(error)})
