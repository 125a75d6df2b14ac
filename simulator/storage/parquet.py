"""How a chunk's results become a Parquet file, and come back."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from simulator.core.contract.decision import Columns
from simulator.core.jit import Rows
from simulator.runs.matches.match import Batch, Match, joined_batches

R = TypeVar("R")

_TALLIES = "upcard.tallies"
_VALUES_AT_ONCE = 1 << 14


class Layout(Protocol[R]):
    def rows(self, results: R) -> int: ...

    def fit(self, results: R) -> R:
        """What today's code gave, with only the columns that the run has always had."""

    def join(self, pieces: Sequence[R]) -> R:
        """The results of consecutive chunks, as one."""

    def pack(self, results: R) -> bytes: ...

    def unpack(self, content: bytes, items: range, wanted: range) -> R:
        """Of the chunk that holds `items`, the results of those that are wanted."""


@dataclass(frozen=True)
class GameLayout:
    """A row for each game and seat: match after match, and game after game."""

    matches: tuple[Match, ...]
    first_match: int
    labels: tuple[tuple[str, ...], ...]
    """By match and entry, as the run first spelled them."""

    names: tuple[str, ...] = ()
    """The columns of the chunks that are stored, if any are, in their order."""

    def rows(self, results: Sequence[Batch]) -> int:
        return sum(batch.seats.size for batch in results)

    def fit(self, results: Sequence[Batch]) -> Sequence[Batch]:
        return [_fitted(match, batch) for match, batch in zip(self.matches, results, strict=True)]

    def join(self, pieces: Sequence[Sequence[Batch]]) -> Sequence[Batch]:
        return [joined_batches(parts) for parts in zip(*pieces, strict=True)]

    def pack(self, results: Sequence[Batch]) -> bytes:
        labels = list(dict.fromkeys(label for lineup in self.labels for label in lineup))
        parts = [self._columns(index, batch, labels) for index, batch in enumerate(results)]
        columns = {name: _array(each) for name, each in _joined(parts).items()}
        columns["strategy"] = pa.DictionaryArray.from_arrays(columns["strategy"], _texts(labels))
        columns = {name: columns[name] for name in self.names or columns}
        tallies = [{name: each.tolist() for name, each in b.tallies.items()} for b in results]
        return _parquet(columns, {_TALLIES: json.dumps(tallies, separators=(",", ":"))})

    def _columns(self, index: int, batch: Batch, labels: list[str]) -> Columns:
        (games, players), seats = batch.seats.shape, batch.seats.ravel()
        codes = np.array([labels.index(label) for label in self.labels[index]], np.int32)
        return {
            "match": np.full(len(seats), self.first_match + index, np.int32),
            "game": np.arange(batch.first, batch.first + games, dtype=np.int64).repeat(players),
            "seat": np.tile(np.arange(players, dtype=np.int8), games),
            "strategy": codes.take(seats["entry"]),
            **{name: seats[name] for name in seats.dtype.names or ()},
            **{name: batch.games[name].repeat(players) for name in batch.games.dtype.names or ()},
            **{name: counts.ravel() for name, counts in batch.counts.items()},
        }

    def unpack(self, content: bytes, items: range, wanted: range) -> Sequence[Batch]:
        """Tallies cannot be cut, so they all go with the chunk's first deal."""
        batches = [match.blank_batch(match.games_of(wanted)) for match in self.matches]
        file = pq.ParquetFile(pa.BufferReader(content))
        game_names, seat_names = batches[0].games.dtype.names, batches[0].seats.dtype.names
        for name in (*(game_names or ()), *(seat_names or ()), *batches[0].counts):
            values = _numbers(file.read([name], use_threads=False).column(0))
            for match, batch in zip(self.matches, batches, strict=True):
                held, players = match.games_of(items), match.players
                own, values = np.split(values, [len(held) * players])
                by_game = own.reshape(-1, players)[batch.first - held.start :][: len(batch.games)]
                if name in batch.counts:
                    batch.counts[name][:] = by_game
                elif name in (seat_names or ()):
                    batch.seats[name] = by_game
                else:
                    batch.games[name] = by_game[:, 0]
        if wanted.start == items.start:
            stored = json.loads(file.metadata.metadata[_TALLIES.encode()])
            for batch, tallies in zip(batches, stored, strict=True):
                for name, counts in batch.tallies.items():
                    counts += tallies[name]
        return batches


def _fitted(match: Match, batch: Batch) -> Batch:
    blank = match.blank_batch()
    games, seats = _as_rows(batch.games, blank.games), _as_rows(batch.seats, blank.seats)
    tallies = {name: batch.tallies[name] for name in blank.tallies}
    return batch._replace(games=games, seats=seats, tallies=tallies)


def _as_rows(rows: Rows, model: Rows) -> Rows:
    if _types(rows) == _types(model):
        return rows
    fitted = np.zeros(rows.shape, model.dtype)
    for name in model.dtype.names or ():
        fitted[name] = rows[name]
    return fitted


def _types(rows: Rows) -> dict[str, np.dtype[Any]]:
    return {name: rows.dtype[name] for name in rows.dtype.names or ()}


@dataclass(frozen=True)
class TableLayout:
    """Columns as a task gives them. Its chunks are only ever wanted whole."""

    names: tuple[str, ...] = ()
    """The columns of the chunks that are stored, if any are."""

    def rows(self, results: Columns) -> int:
        return len(next(iter(results.values())))

    def fit(self, results: Columns) -> Columns:
        return {name: results[name] for name in self.names or results}

    def join(self, pieces: Sequence[Columns]) -> Columns:
        return _joined(pieces)

    def pack(self, results: Columns) -> bytes:
        return _parquet({name: _array(each) for name, each in results.items()}, {})

    def unpack(self, content: bytes, items: range, wanted: range) -> Columns:
        table = pq.ParquetFile(pa.BufferReader(content)).read(use_threads=False)
        return {
            name: np.array(each.to_pylist(), str) if each.type == pa.string() else _numbers(each)
            for name, each in zip(table.column_names, table.columns, strict=True)
        }


def column_names(content: bytes) -> tuple[str, ...]:
    return tuple(pq.ParquetFile(pa.BufferReader(content)).schema_arrow.names)


def _joined(pieces: Sequence[Columns]) -> Columns:
    if len(pieces) == 1:
        return pieces[0]
    return {name: np.concatenate([each[name] for each in pieces]) for name in pieces[0]}


# Arrow's own conversions from and to NumPy import pandas, which takes longer than most runs do.
def _array(values: NDArray[Any]) -> Any:
    if values.dtype.kind in "OU":
        return _texts(values.tolist())
    bits = np.packbits(values, bitorder="little") if values.dtype == bool else values
    buffers = [None, pa.py_buffer(np.ascontiguousarray(bits))]
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), buffers)


def _texts(texts: Sequence[str]) -> Any:
    encoded = [text.encode() for text in texts]
    ends = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    return pa.StringArray.from_buffers(len(texts), *map(pa.py_buffer, (ends, b"".join(encoded))))


def _numbers(column: Any) -> NDArray[Any]:
    array = pa.concat_arrays(column.chunks) if len(column) else pa.nulls(0, column.type)
    data = array.buffers()[1] or b""
    if array.type == pa.bool_():
        bits = np.frombuffer(data, np.uint8)
        return np.unpackbits(bits, count=len(array), bitorder="little").view(bool)
    name = {"float": "float32", "halffloat": "float16"}.get(str(array.type), str(array.type))
    return np.frombuffer(data, name, len(array))


def _parquet(columns: dict[str, Any], notes: dict[str, str]) -> bytes:
    """Deltas cost half the time of Parquet's usual dictionaries here, and take half the room."""
    schema = pa.schema([pa.field(name, each.type, False) for name, each in columns.items()])
    whole = [name for name, each in columns.items() if pa.types.is_integer(each.type)]
    sink = pa.BufferOutputStream()
    with pq.ParquetWriter(
        sink,
        schema,
        compression="snappy",
        use_dictionary=[name for name in columns if name not in whole],
        column_encoding=dict.fromkeys(whole, "DELTA_BINARY_PACKED"),
        write_statistics=[name for name in ("match", "game") if name in columns],
        write_batch_size=_VALUES_AT_ONCE,
    ) as writer:
        writer.write_batch(pa.RecordBatch.from_arrays(list(columns.values()), schema=schema))
        writer.add_key_value_metadata(notes)
    return bytes(sink.getvalue())
