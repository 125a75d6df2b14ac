"""A runner that serves a study from a stored run, and plays nothing."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, cast

from simulator.core.contract.decision import Columns
from simulator.core.notation.errors import InputError
from simulator.runs.execution.progress import Progress
from simulator.runs.execution.runner import Reducer, Runner
from simulator.runs.execution.workers import Workers
from simulator.runs.matches.match import Batch, Match
from simulator.runs.tasks.jobs import Games, Job, T, Task, games_in
from simulator.storage.folder import Folder
from simulator.storage.parquet import Layout, TableLayout
from simulator.storage.run import Chunk, Part, StoredRun, loss
from simulator.storage.stored_descriptions import Json

WHOLE = range(1)
"""The items of a table that is stored in one piece."""


def described_table(name: str, task: Task[Columns], items: range) -> Json:
    """A task that `grows` gives the same rows for an item however many follow: it has no end."""
    stop = None if getattr(task, "grows", False) else items.stop
    return {"table": name, "items": [items.start, stop]}


class ReadingRunner(Runner):
    """Where an unfinished run's games end, it is as if Ctrl-C had been pressed."""

    stores = True

    def __init__(self, stored: StoredRun, workers: Workers, progress: Progress) -> None:
        super().__init__(stored.manifest["seed"], workers, progress)
        self.stored = stored
        self._pins_given = 0

    def pinned(self, value: T) -> T:
        pins = self.stored.manifest["pinned"]
        if self.interrupted or self._pins_given == len(pins):
            return value
        self._pins_given += 1
        return cast(T, deepcopy(pins[self._pins_given - 1]))

    def given(self, name: str, make: Callable[[], Columns]) -> Columns:
        part = self._part({"table": name, "items": [WHOLE.start, WHOLE.stop], "given": True})
        if part is None:
            raise self.stored.incomplete(f"the table {name} is missing")
        ((_, chunk),) = part.plan(WHOLE)
        if chunk and (content := part.read(chunk)):
            return TableLayout().unpack(content, WHOLE, WHOLE)
        return self._give(part, chunk, make)

    def run(self, matches: Sequence[Match], deals: range, reduce: Reducer[T]) -> Iterator[T]:
        job = Job(Games(tuple(matches)), self.seed, reduce)
        return self._serve(matches, self.stored.layout, job, deals)

    def tabulate(self, name: str, task: Task[Columns], items: range) -> Iterator[Columns]:
        table = described_table(name, task, items)
        return self._serve(table, self.stored.table_layout, Job(task, self.seed, dict), items)

    def stored_games(self, match: Match, deals: range) -> Iterable[Batch]:
        part = self.stored.find([match])
        if part is None or not deals:
            return [match.blank_batch()]
        return _GamesOnDisk(self.stored.folder, part.entry["id"], deals)

    def stored_table(self, name: str, task: Task[Columns]) -> Iterable[Columns]:
        part = self.stored.find(described_table(name, task, range(0)))
        return _TableOnDisk(self.stored.folder, part.entry["id"]) if part else ()

    def available(self, matches: Sequence[Match], deals: range) -> range:
        """A finished run holds all that it ever will, whatever its study would ask for today."""
        if not self.stored.manifest["finished"]:
            return deals
        part = self.stored.find(matches)
        spans = part.entry["stored"] if part else []
        stop = max((stop for first, stop in spans if first < deals.stop), default=deals.start)
        return deals[: max(stop - deals.start, 0)]

    def _serve(
        self, what: Json, layout_of: Callable[[Part], Layout[Any]], job: Job[T], items: range
    ) -> Iterator[T]:
        if self.interrupted or not items:
            return
        part = self._part(what)
        if part is None:
            self._run_out()
            return
        layout = layout_of(part)
        for wanted, chunk in part.plan(items):
            if chunk and (content := part.read(chunk)):
                results = layout.unpack(content, chunk.items, wanted)
                self.progress.advance(games_in(job.task, wanted, results), read=True)
                yield job.reduce(results)
            else:
                yield from self._fill(part, layout, job, wanted, chunk)
            if self.interrupted:
                return

    def _part(self, what: Json) -> Part | None:
        return self.stored.find(what)

    def _fill(
        self, part: Part, layout: Layout[Any], job: Job[T], gap: range, damaged: Chunk | None
    ) -> Iterator[T]:
        """What stands in for a stretch that cannot be read."""
        if lost := loss(part, gap, damaged):
            raise self.stored.incomplete(lost)
        self._run_out()
        return iter(())

    def _give(self, part: Part, damaged: Chunk | None, make: Callable[[], Columns]) -> Columns:
        """What stands in for a given table that cannot be read."""
        raise self.stored.incomplete(loss(part, WHOLE, damaged) or "a table is missing")

    def _run_out(self) -> None:
        if self.stored.manifest["finished"]:
            raise self.stored.incomplete("some games are missing")
        self.interrupted = True


@dataclass(frozen=True)
class _OnDisk:
    folder: Folder
    part_id: str

    def _opened(self) -> tuple[StoredRun, Part]:
        stored = StoredRun.open(self.folder)  # It may have been mended since, under other names.
        part = next((each for each in stored.parts if each.entry["id"] == self.part_id), None)
        if part is None:
            raise InputError(f"{self.folder} now holds another run; load it again")
        return stored, part


@dataclass(frozen=True)
class _GamesOnDisk(_OnDisk):
    deals: range

    def __iter__(self) -> Iterator[Batch]:
        stored, part = self._opened()
        for (batch,) in stored.batches(part, self.deals):
            yield batch


class _TableOnDisk(_OnDisk):
    def __iter__(self) -> Iterator[Columns]:
        stored, part = self._opened()
        end = max((stop for _, stop in part.entry["stored"]), default=0)
        return stored.chunks(part, TableLayout(), range(end))
