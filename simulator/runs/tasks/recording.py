"""The task of recording a match's decisions and hands, and the hooks that write the rows."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, reduce
from typing import Any, Final, NamedTuple

import numpy as np

from simulator.compiler.native import native
from simulator.core.contract.decision import (
    NO_FEATURES,
    Columns,
    RowWriter,
    each_distinct,
    side_by_side,
)
from simulator.core.contract.game import find_game
from simulator.core.contract.steps import Steps
from simulator.core.engine.base_table import NO_ACTION
from simulator.core.engine.base_view import MAX_SEATS, BaseView
from simulator.core.engine.policy_calls import CallSites, Decider, ask
from simulator.core.jit import (
    Int8,
    Int16,
    Int32,
    Record,
    Rows,
    array,
    clear_record,
    copy_record,
    dtype_of,
    kernel,
    rarely,
)
from simulator.core.notation.errors import InputError
from simulator.policies.feature import FeatureCalls, install_features, measure
from simulator.policies.seating import Fault
from simulator.runs.matches.counting import Counting, CountingPlayer
from simulator.runs.matches.match import Batch
from simulator.runs.matches.match_player import MatchPlayer
from simulator.runs.matches.totals import Standings
from simulator.runs.tasks.jobs import MatchTask

DECISIONS: Final = "decisions"
HANDS: Final = "hands"
_OWN: Final = "own"

MOST_ROWS_A_GAME: Final = 1 << 20
"""It is also the room for each table in the buffer. Only the part that is used takes memory."""


class Row(Record):
    game: int
    win: float
    seat: Int8
    entry: Int8
    hand: Int16


class DecisionRow(Row):
    step: Int32  # which of its game's recorded decisions this is, from 0
    action: int
    choices: Int32
    chosen: bool


class DecisionInHand(DecisionRow):
    hand_score: Int32


class RowBuffer(Counting):
    """A recording's own adds the rows: `decisions`, and `hands` if the game has any."""

    recorded_policies: list[Decider] = array(MAX_SEATS)  # by entry
    decisions_found: int  # these two run on when there is no more room
    hands_found: int

    game: int
    step: int
    hand: int
    own_features: FeatureCalls


@cache
def buffer_layout(features: RowWriter | None, hands: RowWriter | None) -> type[RowBuffer]:
    hints, shapes = {}, {}
    decision = DecisionInHand if hands else DecisionRow
    for name, writer, base in ((DECISIONS, features, decision), (HANDS, hands, Row)):
        if writer:
            row: Any = type("Recorded", (writer.layout, base), {})
            hints[name], shapes[name] = list[row], array(MOST_ROWS_A_GAME)
    return type("RowBuffer", (RowBuffer,), {"__annotations__": hints, **shapes})


@cache
def _own_numbers(count: int) -> RowWriter:
    """Room in a row for the user's features. The hook fills it, as only it can call them."""
    fields = {"__annotations__": {_OWN: list[float]}, _OWN: array(count)}
    return replace(NO_FEATURES, layout=type("Own", (Record,), fields), unrecorded=(_OWN,))


@kernel
def _follow_game(buffer: Any) -> None:
    if rarely(buffer.game != buffer.table.run.game):
        buffer.game, buffer.step, buffer.hand = buffer.table.run.game, 0, 0


@kernel
def _begin_row(row: Row, buffer: Any, seat: int) -> None:
    clear_record(row)
    row.game, row.hand = buffer.game, buffer.hand
    row.seat, row.entry = seat, buffer.table.run.entry_at[seat]


@kernel
def _write_own(buffer: Any, view: BaseView, action: int, row: Any) -> None:
    measure(buffer.own_features, view, action, row.own, 0)


@kernel
def _write_none(buffer: Any, view: BaseView, action: int, row: Any) -> None:
    pass


@cache
def _row_adder(features: RowWriter) -> Callable[..., None]:
    write = features.write
    write_own = _write_own if _OWN in features.unrecorded else _write_none

    @kernel
    def add_row(buffer: Any, view: BaseView, action: int, chosen: int, choices: int) -> None:
        if buffer.decisions_found < MOST_ROWS_A_GAME:
            row = buffer.decisions[buffer.decisions_found]
            _begin_row(row, buffer, view.seat)
            row.step, row.choices = buffer.step, choices
            row.action, row.chosen = action, action == chosen
            write(view, action, row)
            write_own(buffer, view, action, row)
        buffer.decisions_found += 1

    return add_row


@cache
def decision_hook(
    steps: Steps[Any, Any], features: RowWriter, alternatives: bool
) -> Callable[..., int]:
    check, legal_count, legal_action = steps.check, steps.legal_count, steps.legal_action
    add_row = _row_adder(features)

    @kernel
    def add_each_action(
        buffer: Any, view: BaseView, _action: int, chosen: int, choices: int
    ) -> None:
        if buffer.decisions_found + choices > MOST_ROWS_A_GAME:
            buffer.decisions_found += choices
            return
        for index in range(choices):
            add_row(buffer, view, legal_action(view, index), chosen, choices)

    add = add_each_action if alternatives else add_row

    @kernel
    def record_decision(view: BaseView, buffer: Any) -> int:
        answer = ask(buffer.recorded_policies[buffer.table.run.entry_at[view.seat]], view)
        action = check(buffer.table, answer)
        if action != NO_ACTION:  # Otherwise the engine is about to refuse it.
            _follow_game(buffer)
            add(buffer, view, action, action, legal_count(view))
            buffer.step += 1
        return answer

    return record_decision


@cache
def hand_hook(hands: RowWriter) -> Callable[..., int]:
    write = hands.write

    @kernel
    def record_hand(view: BaseView, buffer: Any) -> int:
        _follow_game(buffer)
        for seat in range(view.players):
            if buffer.hands_found < MOST_ROWS_A_GAME:
                _begin_row(buffer.hands[buffer.hands_found], buffer, seat)
                write(buffer.table, seat, buffer.hands[buffer.hands_found])
            buffer.hands_found += 1
        buffer.hand += 1
        return 0

    return record_hand


@kernel
def copy_with_wins(kept: list[Row], rows: list[Row], wins: list[list[float]], first: int) -> None:
    for index in range(len(rows)):
        row = kept[index]
        copy_record(row, rows[index])
        row.win = wins[row.game - first][row.seat]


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
    cards: bool
    """Each decision's row has the cards that the seat saw."""

    games_an_item = 1

    def chunk_player(self, seed: int, jit: bool) -> "Recorder":
        return Recorder(self, seed, jit)

    @property
    def features(self) -> RowWriter | None:
        """All that is written of a decision."""
        if not self.decision:
            return None
        writers = [self.game.decisions[self.decision].features]
        writers += [_own_numbers(len(self.match.features))] if self.match.features else []
        return reduce(side_by_side, writers + ([self.game.cards.writer] if self.cards else []))

    @property
    def feature_names(self) -> list[str]:
        built_in = self.game.decisions[self.decision].features.names if self.decision else []
        return [*built_in, *(each.name for each in self.match.features)]

    @property
    def hands(self) -> RowWriter | None:
        return self.game.hands

    def spell(self, action: int) -> str:
        return self.game.decisions[str(self.decision)].spell(action)

    def columns(self, table: str, rows: Rows) -> Columns:
        """Those of a table's rows that users get, in order. An action is still a number."""
        hands = self.hands
        if hands and table == HANDS:
            return {
                name: rows[name] for name in ("game", "hand", "seat", "entry", *hands.names, "win")
            }
        where = ["game", *(["hand"] if hands else []), "step", "seat", "entry"]
        what = ["choices", "action", *(["chosen"] if self.alternatives else [])]
        names = [*where, *what, "win", *(["hand_score"] if hands else []), *self.feature_names]
        own = {each.name: rows[_OWN][:, index] for index, each in enumerate(self.match.features)}
        columns = {name: own[name] if name in own else rows[name] for name in names}
        return columns | (self.game.cards.texts(rows) if self.cards else {})

    def blank(self, table: str) -> Rows:
        buffer: type = buffer_layout(self.features, self.hands)
        return np.zeros(0, (np.record, dtype_of(buffer)[table].base))


class _RecordingPlayer(CountingPlayer):
    def __init__(self, task: Recording, seed: int, jit: bool) -> None:
        self._task = task
        # An older run has a stand-in for the game, with its own columns, which cannot play.
        super().__init__(replace(task.match, game=find_game(task.game.name)), seed, jit=jit)

    def _watch_fields(self) -> type:
        return buffer_layout(self._task.features, self._task.hands)

    def _install_hooks(self) -> CallSites:
        task, hooked = self._task, dict(super()._install_hooks())
        if task.hands:
            self._hook(hand_hook(task.hands)).install(self.table.run.after_hand)
        if task.features:
            hook = decision_hook(task.game.steps, task.features, task.alternatives)
            decision = list(task.game.decisions).index(str(task.decision))
            hooked[decision] = None
            self._intercept(decision, hook, self.watch.recorded_policies)
            calls = self.watch.own_features
            self._hooks += install_features(task.game, task.match.features, calls, self.jit)
        return hooked

    def _fault(self, error: BaseException) -> Fault:
        if not (calling := self.watch.own_features.calling):
            return super()._fault(error)
        feature = self.match.features[calling - 1]
        deed = f"{feature.decision} feature {feature.name} {feature.deed(error)}"
        return Fault(feature, deed, self._seating.position())

    def _as_python(self) -> MatchPlayer:
        return _RecordingPlayer(self._task, self.seed, jit=False)


class Recorder:
    def __init__(self, task: Recording, seed: int, jit: bool) -> None:
        player = _RecordingPlayer(task, seed, jit)
        self._player, self._buffer = player, player.watch
        self._tables = ([DECISIONS] if task.features else []) + ([HANDS] if task.hands else [])
        self._copy_with_wins: Any = native(copy_with_wins, jit=jit)
        self._stride = MOST_ROWS_A_GAME
        self._piece(range(0))

    def stop(self) -> None:
        self._player.stop()

    def play(self, items: range) -> dict[str, Any]:
        return {"pieces": list(self._pieces(items))}

    def _pieces(self, games: range) -> Iterator[Piece]:
        """If the buffer overflows, play the games again, fewer at a time."""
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
        return [int(self._buffer[f"{table}_found"]) for table in self._tables]

    def _piece(self, games: range) -> Piece | None:
        self._buffer.game, self._buffer.decisions_found, self._buffer.hands_found = -1, 0, 0
        batch = self._player.play(games)
        if max(self._found()) > MOST_ROWS_A_GAME:
            return None
        tables, wins = {}, Standings.of(batch.seats).win
        for table, found in zip(self._tables, self._found(), strict=True):
            rows = self._buffer[table][:found]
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
        columns = {
            name: np.ascontiguousarray(each)
            for name, each in task.columns(task.table, rows).items()
        }
        if task.table == DECISIONS:
            columns["action"] = each_distinct(task.spell, columns["action"])
        return columns
