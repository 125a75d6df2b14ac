"""The task of recording a match's decisions and hands."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from simulator.core.compiler.native import native
from simulator.core.contract.features import Columns, RowWriter, each_distinct
from simulator.core.contract.game import find_game
from simulator.core.engine.policy_calls import Sites
from simulator.core.jit.records import Rows, dtype_of
from simulator.core.notation.errors import InputError
from simulator.runs.matches.counting import CountingPlayer
from simulator.runs.matches.match import Batch
from simulator.runs.matches.tape import (
    DECISIONS,
    HANDS,
    MOST_ROWS_A_GAME,
    copy_with_wins,
    decision_hook,
    hand_hook,
    tape_layout,
)
from simulator.runs.matches.totals import Standings
from simulator.runs.tasks.jobs import MatchTask


class Piece(NamedTuple):
    """Consecutive games, with their rows by the name of the table."""

    batch: Batch
    tables: Mapping[str, Rows]


@dataclass(frozen=True)
class Recording(MatchTask):
    """Its items are games. A chunk gives `pieces`, which is a list of Pieces."""

    decision: str | None
    alternatives: bool
    """Each legal action has a row, and not only the chosen one."""

    games_an_item = 1

    def chunk_player(self, seed: int, jit: bool) -> "Recorder":
        return Recorder(self, seed, jit)

    @property
    def features(self) -> RowWriter | None:
        return self.game.decisions[self.decision].features if self.decision else None

    @property
    def hands(self) -> RowWriter | None:
        return self.game.hands

    def spell(self, action: int) -> str:
        return self.game.decisions[str(self.decision)].spell(action)

    def columns(self, table: str) -> list[str]:
        """Those of a table's rows that users get, in order."""
        hands, features = self.hands, self.features
        if hands and table == HANDS:
            return ["game", "hand", "seat", "entry", *hands.names, "win"]
        assert features
        where = ["game", *["hand"] * bool(hands), "step", "seat", "entry"]
        what = ["choices", "action", *["chosen"] * self.alternatives]
        return [*where, *what, "win", *["hand_score"] * bool(hands), *features.names]

    def blank(self, table: str) -> Rows:
        tape: type = tape_layout(self.features, self.hands)
        return np.zeros(0, (np.record, dtype_of(tape)[table].base))


class _TapedPlayer(CountingPlayer):
    def __init__(self, task: Recording, seed: int, jit: bool) -> None:
        self._task = task
        # An older run has a stand-in for the game, with its own columns, which cannot play.
        super().__init__(replace(task.match, game=find_game(task.game.name)), seed, jit=jit)

    def _watch_fields(self) -> type:
        return tape_layout(self._task.features, self._task.hands)

    def _install_hooks(self) -> Sites:
        task, hooked = self._task, dict(super()._install_hooks())
        if task.hands:
            self._hook(hand_hook(task.hands)).install(self.table.run.after_hand)
        if task.features:
            hook = decision_hook(task.game.steps, task.features, task.alternatives)
            decision = list(task.game.decisions).index(str(task.decision))
            hooked[decision] = None
            self._intercept(decision, hook, self.watch.recorded_policies)
        return hooked


class Recorder:
    def __init__(self, task: Recording, seed: int, jit: bool) -> None:
        player = _TapedPlayer(task, seed, jit)
        self._player, self._tape = player, player.watch
        self._tables = [DECISIONS] * bool(task.features) + [HANDS] * bool(task.hands)
        self._copy_with_wins: Any = native(copy_with_wins, jit=jit)
        self._stride = MOST_ROWS_A_GAME
        self._piece(range(0))

    def stop(self) -> None:
        self._player.stop()

    def play(self, items: range) -> dict[str, Any]:
        return {"pieces": list(self._pieces(items))}

    def _pieces(self, games: range) -> Iterator[Piece]:
        """If the tape overflows, play the games again, fewer at a time."""
        while games and not self._player.table.run.stopping:
            tried = games[: self._stride]
            if piece := self._piece(tried):
                games = games[len(tried) :]
                yield piece
            elif len(tried) == 1:
                raise InputError(
                    f"game {tried[0]} has more than {MOST_ROWS_A_GAME:,} rows to record, which is "
                    "the limit for one game; leave out the alternatives, or shorten the games"
                )
            else:
                self._stride = max(1, len(tried) * MOST_ROWS_A_GAME // (2 * max(self._found())))

    def _found(self) -> list[int]:
        return [int(self._tape[f"{table}_found"]) for table in self._tables]

    def _piece(self, games: range) -> Piece | None:
        self._tape.game, self._tape.decisions_found, self._tape.hands_found = -1, 0, 0
        batch = self._player.play(games)
        if max(self._found()) > MOST_ROWS_A_GAME:
            return None
        tables, wins = {}, Standings.of(batch.seats).win
        for table, found in zip(self._tables, self._found(), strict=True):
            rows = self._tape[table][:found]
            rows = rows.view((np.record, rows.dtype))
            tables[table] = np.empty(found, rows.dtype)
            self._copy_with_wins(tables[table], rows, wins, batch.first)
        if len(tables) > 1:
            decisions, hands = tables[DECISIONS], tables[HANDS]
            starts = np.ascontiguousarray(hands["game"]).searchsorted(decisions["game"])
            own = starts + decisions["hand"].astype(int) * wins.shape[1] + decisions["seat"]
            decisions["hand_score"] = hands["score"][own]
        return Piece(batch, tables)


@dataclass(frozen=True)
class RecordedTable(Recording):
    """One of the tables, as plain columns to store."""

    table: str
    grows = True

    def chunk_player(self, seed: int, jit: bool) -> "TableRecorder":
        return TableRecorder(self, seed, jit)


class TableRecorder(Recorder):
    def __init__(self, task: RecordedTable, seed: int, jit: bool) -> None:
        super().__init__(task, seed, jit)
        self._task = task

    def play(self, items: range) -> Columns:
        task = self._task
        parts = [piece.tables[task.table] for piece in self._pieces(items)]
        rows = parts[0] if len(parts) == 1 else np.concatenate([task.blank(task.table), *parts])
        columns = {name: np.ascontiguousarray(rows[name]) for name in task.columns(task.table)}
        if task.table == DECISIONS:
            columns["action"] = each_distinct(task.spell, columns["action"])
        return columns
