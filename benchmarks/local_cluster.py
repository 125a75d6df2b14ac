"""A real Dask scheduler and workers, as processes that listen on loopback alone."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping
from pathlib import Path

_LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
_STARTING_SECONDS = 120


class LocalCluster:
    """Its processes run in an empty folder, so they see none of the caller's files."""

    def __init__(self) -> None:
        self._folder = tempfile.TemporaryDirectory()
        self.processes: list[subprocess.Popen[bytes]] = []
        record = Path(self._folder.name) / "scheduler.json"
        self.scheduler = self._start(["scheduler", "--port", "0", "--scheduler-file", str(record)])
        deadline = time.monotonic() + _STARTING_SECONDS
        while not (record.exists() and record.read_text().rstrip().endswith("}")):
            if self.scheduler.poll() is not None or time.monotonic() > deadline:
                self.close()
                raise RuntimeError("the scheduler did not start")
            time.sleep(0.05)
        self.address: str = json.loads(record.read_text())["address"]

    def add_worker(self, *options: str) -> subprocess.Popen[bytes]:
        return self._start(["worker", self.address, "--nthreads", "1", "--no-nanny", *options])

    def _start(self, words: list[str]) -> subprocess.Popen[bytes]:
        quiet: Mapping[str, str] = {"DASK_TEMPORARY_DIRECTORY": self._folder.name}
        process = subprocess.Popen(
            [sys.executable, "-m", "dask", *words, *_LOOPBACK],
            cwd=self._folder.name,
            env={**os.environ, **quiet, "OPENBLAS_NUM_THREADS": "1"},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        self.processes.append(process)
        return process

    def close(self) -> None:
        for process in self.processes:
            process.kill()
            process.wait()
        self._folder.cleanup()
