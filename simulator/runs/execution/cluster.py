"""Plays chunks on the workers of a Dask scheduler. Dask is imported only when one is asked for."""

import asyncio
import importlib.util
import logging
import threading
import warnings
from concurrent.futures import CancelledError, Future, wait
from contextlib import suppress
from functools import partial
from typing import Any

from simulator.core.notation.errors import InputError, RunError, UpcardError, notice, quoted
from simulator.runs.execution.workers import Workers, in_background
from simulator.runs.tasks.jobs import Job, Played, RunningJob

CONNECT_SECONDS = 8.0
_GRACE_SECONDS = 2.0
_HEAD_COUNT_SECONDS = 1.0
_PARTING_SECONDS = 0.5
_LARGEST_SENT_EACH_TIME = 1 << 18


def join_cluster(scheduler: object, client: Any) -> "Cluster":
    if not importlib.util.find_spec("distributed"):
        raise InputError(
            "a cluster needs Dask; in your clone of Upcard, run: pip install '.[cluster]'"
        )
    from distributed import Client

    if client is None:
        return Cluster(_connect(scheduler), owned=True)
    if not isinstance(client, Client) or client.asynchronous:
        raise InputError(f"client must be a synchronous distributed.Client, not {quoted(client)}")
    if client.status != "running":
        raise InputError("that client is not connected; make a new one")
    return Cluster(client, owned=False)


def _connect(scheduler: object) -> Any:
    from distributed import Client
    from distributed.comm.addressing import get_address_host_port

    address = scheduler.strip() if isinstance(scheduler, str) else ""
    try:
        host, port = get_address_host_port(address, strict=False)
    except (ValueError, NotImplementedError):
        host, port = "", 0
    if not host or not 0 < port < 1 << 16:
        raise InputError(
            f"a scheduler's address is like tcp://HOST:8786, unlike {quoted(scheduler)}"
        )
    logging.getLogger("distributed.client").addFilter(_is_news)
    connect = partial(Client, address, timeout=CONNECT_SECONDS, set_as_default=False)
    try:
        return in_background(connect).result(CONNECT_SECONDS + _GRACE_SECONDS)
    except Exception as error:  # What answers, if anything does, may not be a scheduler.
        reason = "" if isinstance(error, OSError) else f" ({_one_line(error)})"
        raise RunError(
            f"cannot reach a Dask scheduler at {address}{reason}; check the address, and that "
            "`dask scheduler` is running there"
        ) from None


def _is_news(record: logging.LogRecord) -> bool:
    """Closing a client that has lost its scheduler logs a long traceback, which says nothing."""
    return not (record.exc_info and record.exc_info[0] is asyncio.CancelledError)


class Cluster(Workers):
    """Dask plays a dead worker's chunks again, and gives work to those that join."""

    chunk_seconds = 0.5
    most_seconds, most_games = 2.0, 1 << 20

    _job: Job[Any]
    _pickled: tuple[Any, Any]

    def __init__(self, client: Any, *, owned: bool) -> None:
        self._client = client
        self._owned = owned
        self._executor = client.get_executor(pure=False)
        self._in_flight: list[Future[Any]] = []
        self._cancelling: Future[Any] | None = None
        self._closed = threading.Event()
        in_background(self._count_heads)

    def _count_heads(self) -> None:
        threads = None
        while not self._closed.is_set():
            with suppress(OSError):
                before, threads = threads, sum(self._client.nthreads().values())
                self.width = max(threads, 1)
                if not threads and before != 0 and not self._closed.is_set():
                    notice("The scheduler has no workers. Waiting for `dask worker` to join.")
            self._closed.wait(_HEAD_COUNT_SECONDS)

    def prepare(self, job: Job[Any]) -> Future[None]:
        self._job = job
        return in_background(self._pack)

    def _pack(self) -> None:
        from simulator.runs.execution.job_pickling import pack

        RunningJob(self._job)  # What does not compile is best explained here, where its source is.
        label, content = pack(self._job)
        if len(content) > _LARGEST_SENT_EACH_TIME:
            # As a task and not as scattered data, it outlives the workers that hold it.
            with warnings.catch_warnings(action="ignore", category=UserWarning):
                content = self._client.submit(bytes, content, pure=False)
        self._pickled = label, content

    def submit(self, items: range) -> Future[Played[Any]]:
        from simulator.runs.execution.job_pickling import play_pickled

        try:
            future: Future[Played[Any]] = self._executor.submit(play_pickled, *self._pickled, items)
        except Exception:  # Dask has no one error for a client that has lost its scheduler.
            raise self._lost() from None
        self._in_flight = [*(each for each in self._in_flight if not each.done()), future]
        return future

    def explain(self, error: Exception, items: range) -> Exception:
        from distributed import KilledWorker

        from simulator.runs.execution.job_pickling import UnfitWorkerError

        if isinstance(error, UnfitWorkerError):
            return error
        if isinstance(error, UpcardError):
            # Here the policy's source is at hand, and so are the options that replay the game.
            local = in_background(lambda: RunningJob(self._job).play(items)).exception()
            return local if isinstance(local, UpcardError) else error
        if isinstance(error, CancelledError | OSError):
            return self._lost()
        if isinstance(error, KilledWorker):
            return RunError("one chunk kept killing the workers that played it; see their logs")
        return RunError(
            f"the cluster failed ({_one_line(error)}); the scheduler and every worker need the "
            "same Python, Upcard and Dask as this machine"
        )

    def _lost(self) -> RunError:
        return RunError(
            "the scheduler was lost, or it cancelled the run; start it again, and repeat the "
            "command (with --out, a run carries on where it stopped)"
        )

    def abandon(self) -> None:
        abandoned, self._in_flight = self._in_flight, []
        if abandoned:
            self._cancelling = in_background(lambda: [future.cancel() for future in abandoned])

    def close(self) -> None:
        def leave() -> None:
            if self._cancelling:
                wait([self._cancelling])
            if self._owned:
                self._client.close()

        self.abandon()
        self._closed.set()
        wait([in_background(leave)], _PARTING_SECONDS)


def _one_line(error: BaseException) -> str:
    first = str(error).strip().partition("\n")[0]
    return f"{type(error).__name__}: {first}".rstrip(": ")
