"""What `record=` keeps: tables of decisions and of hands, in memory or in a stored run."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from simulator.analysis.display.blocks import DataFrame
from simulator.analysis.shared.result import categorical
from simulator.core.contract.decision import Columns
from simulator.core.contract.game import Game
from simulator.core.jit import Rows
from simulator.core.notation.errors import InputError, match_name
from simulator.runs.execution.runner import Reducer, Runner
from simulator.runs.matches.match import Batch, Match
from simulator.runs.tasks.jobs import T
from simulator.runs.tasks.recording import DECISIONS, HANDS, RecordedTable, Recording

MOST_BYTES = 2 * 10**9
"""Of recorded rows in memory."""

_MOST_GAMES_A_CHUNK = 4096
_GAMES_TO_JUDGE_BY = 1000
_SURELY_OVER = 1.2


def parse_record(
    game: Game, names: Sequence[str], alternatives: bool, cards: bool
) -> tuple[str, ...]:
    """At most one decision, and then the hands if they are wanted."""
    known = [*game.decisions, HANDS] if game.hands else [*game.decisions]
    chosen = {match_name(name, known, "thing to record") for name in names}
    decisions = sorted(chosen - {HANDS})
    if len(decisions) > 1:
        raise InputError(
            f"a run records one decision, not {' and '.join(decisions)}; for another, play the "
            "same games again by giving the same seed"
        )
    if (alternatives or cards) and not decisions:
        wanted = "alternatives" if alternatives else "cards"
        raise InputError(f"{wanted} need a decision to record, such as {known[1]}")
    return (*decisions, *chosen & {HANDS})


class _Growing:
    """Rows in one block of memory, with room ahead. Room that is never used takes no memory."""

    def __init__(self, blank: Rows) -> None:
        self.rows = self._room = blank

    def append(self, more: Rows, share: float) -> None:
        """With these, that share of the games has been played."""
        kept, count = len(self.rows), len(self.rows) + len(more)
        if count > len(self._room):
            room = min(int(count * (2 / share - 1)), MOST_BYTES // more.itemsize)
            self._room = np.empty(max(room, count), more.dtype)
            _copy(self._room[:kept], self.rows)
        _copy(self._room[kept:count], more)
        self.rows = self._room[:count]


def _copy(target: Rows, source: Rows) -> None:
    target.view(np.uint8)[:] = source.view(np.uint8)  # NumPy would go field by field.


class Recorded:
    def __init__(
        self, match: Match, record: Sequence[str], alternatives: bool, cards: bool
    ) -> None:
        decision = next((name for name in record if name != HANDS), None)
        self._task = Recording(match, decision, alternatives, cards)
        self.tables = [HANDS if name == HANDS else DECISIONS for name in record]
        self._kept = {table: _Growing(self._task.blank(table)) for table in self.tables}
        self._stored: dict[str, Iterable[Columns]] = {}

    def play(self, runner: Runner, games: int, reduce: Reducer[T]) -> Iterator[T]:
        """As `runner.run`, for the match's first games. The tables are whole once it has ended."""
        if not runner.stores:
            runner.expect(games)
            yield from (reduce([batch]) for batch in self._keep(runner, games))
            return
        runner.expect(games * (1 + len(self.tables)))
        self._store(runner, 0)  # So that a run that resumes has its tables checked beforehand.
        yield from runner.run([self._task.match], range(games), reduce)
        self._store(runner, games)

    def _keep(self, runner: Runner, games: int) -> Iterator[Batch]:
        """Play the games, and keep their rows in memory."""
        runner.workers.most_games = _MOST_GAMES_A_CHUNK
        size = played = 0
        for chunk in runner.tabulate(DECISIONS, self._task, range(games)):
            for batch, tables in chunk["pieces"]:
                played += len(batch.games)
                size += sum(tables[table].nbytes for table in self.tables)
                _check_room(size, played, games)
                for table, kept in self._kept.items():
                    kept.append(tables[table], played / games)
                yield batch

    def _store(self, runner: Runner, games: int) -> None:
        """Play the games once more for each table, which goes straight to the run's folder."""
        task, most_games = self._task, runner.workers.most_games
        runner.workers.most_games = _MOST_GAMES_A_CHUNK
        for table in self.tables:
            decision = task.decision if table == DECISIONS else None
            own = RecordedTable(
                replace(task.match, counters=()), decision, task.alternatives, task.cards, table
            )
            for _ in runner.tabulate(table, own, range(games)):
                pass
            self._stored[table] = runner.stored_table(table, own)
        runner.workers.most_games = most_games

    @property
    def features(self) -> list[str]:
        """A stored run has those of the release that began it."""
        first = next(iter(self._stored.get(DECISIONS, ())), None)
        return [name for name in self._task.feature_names if first is None or name in first]

    def frame(self, table: str) -> "DataFrame":
        import pandas as pd

        columns = self._read(table) if table in self._stored else self._as_columns(table)
        frame = pd.DataFrame(columns, copy=False)
        strategies: Any = categorical(
            [each.label for each in self._task.match.lineup], columns["entry"]
        )
        frame.insert(list(columns).index("entry") + 1, "strategy", strategies)
        return frame

    def _as_columns(self, table: str) -> dict[str, Any]:
        import pandas as pd

        rows = self._kept[table].rows
        columns: dict[str, Any] = self._task.columns(table, rows)
        if table == DECISIONS:
            which, actions = pd.factorize(columns["action"])
            columns["action"] = categorical(list(map(self._task.spell, actions.tolist())), which)
        return columns

    def _read(self, table: str) -> dict[str, Any]:
        import pandas as pd

        chunks: list[dict[str, Any]] = []
        size = 0
        for chunk in self._stored[table]:
            chunks.append(chunk)
            if table == DECISIONS:
                which, texts = pd.factorize(chunk["action"])
                chunks[-1]["action"] = categorical(texts.tolist(), which)
            size += sum(column.nbytes for column in chunk.values())
            if size > MOST_BYTES:
                raise InputError(
                    f"the run's {table} take more than {_limit()} in memory, which is the limit; "
                    "read the files in its folder `tables` with Polars or DuckDB"
                )
        if not chunks:
            return self._as_columns(table)
        join: Any = {"action": pd.api.types.union_categoricals}
        return {
            name: join.get(name, np.concatenate)([chunk.pop(name) for chunk in chunks])
            for name in list(chunks[0])
        }


def _check_room(size: int, played: int, games: int) -> None:
    """Refuse as soon as the games so far show that the rest will not fit."""
    expected = size * games / played
    if size > MOST_BYTES or (played >= _GAMES_TO_JUDGE_BY and expected > _SURELY_OVER * MOST_BYTES):
        fitting = float(f"{0.9 * MOST_BYTES * played / size:.2g}")
        raise InputError(
            f"recording {games:,} games would take about {expected / 1e9:,.1f} GB, and the limit "
            f"in memory is {_limit()}; play at most {fitting:,.0f} games, or give out=DIR to "
            "write them all as Parquet"
        )


def _limit() -> str:
    return f"{MOST_BYTES / 1e9:g} GB"
