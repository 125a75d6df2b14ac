"""Two local Dask workers against two threads, and what it costs to hand out a chunk."""

import os
import time
from collections.abc import Iterator
from contextlib import closing
from typing import Any
from unittest.mock import patch

from benchmarks.local_cluster import LocalCluster
from benchmarks.measuring import Ratio, fastest, simulation

SECONDS = float(os.environ.get("UPCARD_CLUSTER_SECONDS", 65))
_WORKERS = 2
_TRIAL_GAMES = 1_000_000
_TINY_CHUNKS = 1000
_SEATS = ("lowest:swap=high", "lowest")


def measure() -> Iterator[Ratio]:
    from distributed import Client

    with closing(LocalCluster()) as machines:
        for _ in range(_WORKERS):
            machines.add_worker()
        with Client(machines.address, set_as_default=False) as client:
            client.wait_for_workers(_WORKERS)
            yield _speed(client)
            yield from _chunk_costs(client)


def _speed(client: Any) -> Ratio:
    def tasks(games: int) -> Any:
        return (
            simulation("palace", _SEATS, games=games, threads=_WORKERS),
            simulation("palace", _SEATS, games=games, threads=None, client=client),
        )

    trial, _ = fastest(*tasks(_TRIAL_GAMES), rounds=2)
    games = int(_TRIAL_GAMES * SECONDS / trial)
    threads, workers = fastest(*tasks(games), rounds=1)
    detail = f"{games / 1e6:.1f}M games in {workers:.1f} s, and in {threads:.1f} s"
    return Ratio("speed of two Dask workers, over two threads", threads / workers, detail, 0.85)


def _chunk_costs(client: Any) -> Iterator[Ratio]:
    """Each process has one core to give, so a chunk's length over its cost is the most threads."""
    from simulator.runs.cluster import Cluster

    def clocks() -> tuple[float, float]:
        return client.run_on_scheduler(time.process_time), time.process_time()

    task = simulation("palace", _SEATS, games=_TINY_CHUNKS, threads=None, client=client)
    with patch.object(Cluster, "most_games", 1):
        before = clocks()
        task()
        after = clocks()
    for name, start, end in zip(("scheduler", "client"), before, after, strict=True):
        cost = (end - start) / _TINY_CHUNKS
        yield Ratio(
            f"worker threads that one {name} can keep busy",
            Cluster.chunk_seconds / cost,
            f"chunks of {Cluster.chunk_seconds} s, {cost * 1e3:.2f} ms of its CPU for each",
        )
