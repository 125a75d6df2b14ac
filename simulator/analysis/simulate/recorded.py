"""What `record=` keeps, and the part of `simulate`'s result that it and the counters fill."""

import operator
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, reduce
from typing import TYPE_CHECKING, Any

import numpy as np

from simulator.analysis.display.blocks import Axes, DataFrame, distinct
from simulator.analysis.shared.outcomes import Outcomes
from simulator.analysis.shared.result import Result, categorical, tidy
from simulator.core.contract.decision import Columns
from simulator.core.contract.game import Game
from simulator.core.jit import Rows
from simulator.core.notation.errors import InputError, counted, match_name
from simulator.runs.execution.runner import Reducer, Runner
from simulator.runs.matches.match import Batch, Match
from simulator.runs.tasks.jobs import T
from simulator.runs.tasks.recording import DECISIONS, HANDS, RecordedTable, Recording

if TYPE_CHECKING:
    from simulator.analysis.simulate.counted import Counted, CountFindings, Split

    pass

MOST_BYTES = 2 * 10**9
"""Of recorded rows in memory."""

_MOST_GAMES_A_CHUNK = 4096
_GAMES_TO_JUDGE_BY = 1000
_SURELY_OVER = 1.2


def parse_record(game: Game, names: Sequence[str], alternatives: bool) -> tuple[str, ...]:
    """At most one decision, and then the hands if they are wanted."""
    known = [*game.decisions, HANDS] if game.hands else [*game.decisions]
    chosen = {match_name(name, known, "thing to record") for name in names}
    decisions = sorted(chosen - {HANDS})
    if len(decisions) > 1:
        raise InputError(
            f"a run records one decision, not {' and '.join(decisions)}; for another, play the "
            "same games again by giving the same seed"
        )
    if alternatives and not decisions:
        raise InputError(f"alternatives need a decision to record, such as {known[1]}")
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
    def __init__(self, match: Match, record: Sequence[str], alternatives: bool) -> None:
        decision = next((name for name in record if name != HANDS), None)
        self._task = Recording(match, decision, alternatives)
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
                replace(task.match, counters=()), decision, task.alternatives, table
            )
            for _ in runner.tabulate(table, own, range(games)):
                pass
            self._stored[table] = runner.stored_table(table, own)
        runner.workers.most_games = most_games

    @property
    def features(self) -> list[str]:
        features = self._task.features
        return features.names if features else []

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
        columns: dict[str, Any] = {name: rows[name] for name in self._task.columns(table)}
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


class CountsAndRecords(Result):
    _found: Outcomes
    _counted: "Counted | None"
    _recorded: "Recorded | None"

    def counts(self) -> "DataFrame":
        """One row for each counter and entry, with the mean and quantiles of a seat in a game."""
        return tidy(self._with_counters().count_rows())

    def by(self, column: str | None = None) -> "DataFrame":
        """One row for each entry and each value of the run's `by`, or of another column."""
        return tidy(self._findings().split_rows(self._split(column)))

    def plot_by(
        self, ax: "Axes | None" = None, *, column: str | None = None, metric: str = "win_rate"
    ) -> "Axes":
        """Each entry's win rate, or another metric, along the values of a column."""
        return self._findings().plot_split(ax, self._split(column), metric)

    def plot_count(self, ax: "Axes | None" = None, *, counter: str | None = None) -> "Axes":
        """Each entry's spread in a counter: by default, the first."""
        return self._with_counters().plot_count(ax, counter)

    @cached_property
    def decisions(self) -> "DataFrame":
        """One row for each time that a policy made the decision that `record` names."""
        return self._with_table("decisions", "a decision").frame("decisions")

    @cached_property
    def hands(self) -> "DataFrame":
        """With `record="hands"`, one row for each game, hand and seat."""
        return self._with_table("hands", '"hands", in a game that has any').frame("hands")

    @property
    def features(self) -> list[str]:
        """The columns of `decisions` that describe the position and the action."""
        return self._with_table("decisions", "a decision").features

    @abstractmethod
    def _batches(self) -> Iterable[Batch]:
        """The single games, if they were kept."""

    def _note(self) -> str:
        return counted(self._found.totals.games, "game")

    def _main_table(self) -> "DataFrame":
        return self.by() if self._counted and self._counted.split else self.summary()

    def _findings(self) -> "CountFindings":
        from simulator.analysis.simulate.counted import Counted, CountFindings

        found, kept = self._found, self._counted or Counted({}, None)
        return CountFindings(found, kept, distinct(found.labels), self._note())

    def _with_counters(self) -> "CountFindings":
        if not self._found.match.counters:
            raise InputError("this run has no counters; name some with counts=[...]")
        return self._findings()

    def _with_table(self, table: str, what: str) -> "Recorded":
        if not self._recorded or table not in self._recorded.tables:
            raise InputError(f"this run recorded no {table}; with record=, name {what}")
        return self._recorded

    def _split(self, typed: str | None) -> "Split":
        from simulator.analysis.simulate.counted import Split, find_column

        match, own = self._found.match, self._counted and self._counted.split
        if own and typed in (None, own.column):
            return own
        if typed is None:
            raise InputError("name a column to split the results by, here or with by=")
        column = find_column(match.game, typed, [each.name for each in match.counters])
        return reduce(operator.add, (Split.of(batch, column) for batch in self._batches()))
