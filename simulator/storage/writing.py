"""A runner that reads what is stored, plays the rest, and stores that too."""

import json
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from simulator.core.contract.decision import Columns
from simulator.core.notation.errors import notice
from simulator.runs.execution.progress import Progress
from simulator.runs.execution.workers import Workers
from simulator.runs.matches.match import Match
from simulator.runs.tasks.jobs import Job, T
from simulator.storage.format1 import in_todays_game
from simulator.storage.parquet import Layout, TableLayout
from simulator.storage.reading import WHOLE, ReadingRunner
from simulator.storage.run import Chunk, Part, StoredRun, loss
from simulator.storage.stored_descriptions import Json

ROWS_FOR_A_FILE = 1 << 16
"""A worker packs a chunk of so many rows itself. Smaller ones are gathered until there are."""

# Slow games are written after a share of the time so far: files stay few, and little is at risk.
_SHARE_AT_RISK = 0.05
_LEAST_PATIENCE = 1.0
_MOST_PATIENCE = 30.0
_CHUNK_SECONDS = 0.5


@dataclass
class _Gathered:
    """The results of consecutive small chunks, which are not on disk yet."""

    part: Part
    layout: Layout[Any]
    pieces: list[tuple[range, Any]] = field(default_factory=list)
    rows: int = 0

    def write(self) -> None:
        items = range(self.pieces[0][0].start, self.pieces[-1][0].stop)
        joined = self.layout.join([results for _, results in self.pieces])
        self.part.write(items, self.layout.pack(joined))


class WritingRunner(ReadingRunner):
    def __init__(self, stored: StoredRun, workers: Workers, progress: Progress) -> None:
        super().__init__(stored, workers, progress)
        workers.chunk_seconds = max(workers.chunk_seconds, _CHUNK_SECONDS)
        self._gathered: _Gathered | None = None
        self._opened = self._saved = time.monotonic()

    def pinned(self, value: T) -> T:
        pins = self.stored.manifest["pinned"]
        if not self.interrupted and self._pins_given == len(pins):
            pins.append(json.loads(json.dumps(value, default=lambda each: np.array(each).tolist())))
        return super().pinned(value)

    def save(self, *, waits: bool = True) -> None:
        """Put all that has been played on disk. The chunks are safe even if the manifest lags."""
        self._write_gathered()
        self.stored.save(waits=waits)
        self._saved = time.monotonic()

    def available(self, matches: Sequence[Match], deals: range) -> range:
        """What is not there will be played."""
        return deals

    def _part(self, what: Json) -> Part:
        # A caller that stops early leaves results behind: a closing generator cannot report errors.
        self._write_gathered()
        return self.stored.find(what) or self.stored.add(what)

    def _fill(
        self, part: Part, layout: Layout[Any], job: Job[T], gap: range, damaged: Chunk | None
    ) -> Iterator[T]:
        self._clear(part, gap, damaged)
        keeping = Job(
            in_todays_game(job.task), job.seed, partial(_reduce_and_keep, job.reduce, layout)
        )
        for items, (value, kept) in self._play(keeping, gap):
            self._keep(part, layout, items, kept)
            yield value
        self._write_gathered()

    def _give(self, part: Part, damaged: Chunk | None, make: Callable[[], Columns]) -> Columns:
        self._clear(part, WHOLE, damaged)
        columns = make()
        part.write(WHOLE, TableLayout().pack(columns))
        return columns

    def _clear(self, part: Part, gap: range, damaged: Chunk | None) -> None:
        if lost := loss(part, gap, damaged):
            notice(f"In {self.stored.folder}, {lost}. Playing it again.")
        if damaged:
            part.discard(damaged)

    def _keep(self, part: Part, layout: Layout[Any], items: range, kept: Any) -> None:
        if isinstance(kept, bytes):
            self._write_gathered()
            part.write(items, kept)
        else:
            gathered = self._gathered = self._gathered or _Gathered(part, layout)
            gathered.pieces.append((items, kept))
            gathered.rows += layout.rows(kept)
            if gathered.rows >= ROWS_FOR_A_FILE:
                self._write_gathered()
        now = time.monotonic()
        patience = min(max((now - self._opened) * _SHARE_AT_RISK, _LEAST_PATIENCE), _MOST_PATIENCE)
        if now - self._saved >= patience:
            self.save(waits=False)

    def _write_gathered(self) -> None:
        gathered, self._gathered = self._gathered, None
        if gathered and gathered.pieces:
            gathered.write()


def _reduce_and_keep(
    reduce: Callable[[Any], T], layout: Layout[Any], results: Any
) -> tuple[T, Any]:
    results = layout.fit(results)
    is_large = layout.rows(results) >= ROWS_FOR_A_FILE
    return reduce(results), layout.pack(results) if is_large else results
