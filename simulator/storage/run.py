"""A stored run: its manifest, and its parts, each of which is kept in chunks.

A chunk's name says all about it: `games/PART-FIRST-STOP-CHECKSUM.parquet`. So it is stored by one
rename, and the manifest need not keep up. The manifest's own record of what was stored serves only
to notice what has gone missing.
"""

import os
import re
import secrets
import zlib
from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from simulator.core.contract.game import game_names
from simulator.core.notation.errors import InputError
from simulator.runs.matches.match import Batch, Match
from simulator.storage.codec import Codec, essence
from simulator.storage.folder import Folder, newer, read_manifest, write_manifest
from simulator.storage.parquet import GameLayout, Layout, R, TableLayout, column_names
from simulator.storage.stored_descriptions import Json, stored_game

GAMES = "games"
TABLES = "tables"
_NAME = re.compile(r"(\d+)-(\d+)-(\d+)-[0-9a-f]{8}\.parquet")
_ID_BYTES = 8


class Chunk(NamedTuple):
    first: int
    stop: int
    name: str

    @property
    def items(self) -> range:
        return range(self.first, self.stop)


def list_chunks(folder: Folder) -> dict[int, list[Chunk]]:
    """By part."""
    found = defaultdict(list)
    for shelf in (GAMES, TABLES):
        try:
            names = os.listdir(folder.path / shelf)  # noqa: PTH208 (a Path each would be slow)
        except FileNotFoundError:
            continue
        except OSError as error:
            raise InputError(f"cannot read the run in {folder}: {error.strerror}") from None
        for named in filter(None, map(_NAME.fullmatch, names)):
            part, first, stop = map(int, named.groups())
            if first < stop:
                found[part].append(Chunk(first, stop, f"{shelf}/{named[0]}"))
    return found


class Part:
    def __init__(self, folder: Folder, number: int, entry: Json, chunks: Iterable[Chunk]) -> None:
        """`entry` is the part's own in the manifest, and is kept up to date."""
        self.entry = entry
        self._folder = folder
        self._prefix = f"{GAMES if 'matches' in entry else TABLES}/{number:04}"
        self.chunks: list[Chunk] = []
        """In order, and without overlap."""

        self.surplus: list[Chunk] = []
        """Those that overlap others, as when an old copy of a chunk was put back."""

        for chunk in sorted(chunks, key=lambda chunk: (chunk.first, -chunk.stop)):
            overlaps = self.chunks and chunk.first < self.chunks[-1].stop
            (self.surplus if overlaps else self.chunks).append(chunk)
        for chunk in self.chunks:
            self._note_stored(chunk.items)

    @property
    def has_results(self) -> bool:
        """Whether it has held anything that was played, as a given table never does."""
        return bool(self.entry["stored"]) and "given" not in self.entry

    def plan(self, items: range) -> Iterator[tuple[range, Chunk | None]]:
        """The items in stretches, each with the chunk that holds it if one does."""
        done = items.start
        start = bisect_left(self.chunks, done + 1, key=lambda chunk: chunk.stop)
        for chunk in self.chunks[start:]:
            if max(done, chunk.first) >= items.stop:
                break
            if done < chunk.first:
                yield range(done, chunk.first), None
            yield range(max(done, chunk.first), min(chunk.stop, items.stop)), chunk
            done = chunk.stop
        if done < items.stop:
            yield range(done, items.stop), None

    def missing(self, gap: range) -> str | None:
        """The name of what was once stored in this gap, if anything was."""
        for first, stop in self.entry["stored"]:
            if lost := range(max(first, gap.start), min(stop, gap.stop)):
                return f"{self._stem(lost)}-*.parquet"
        return None

    def read(self, chunk: Chunk) -> bytes | None:
        """The file's content, unless it is damaged or belongs elsewhere."""
        try:
            content = (self._folder.path / chunk.name).read_bytes()
        except PermissionError as error:
            raise InputError(
                f"cannot read {chunk.name} in {self._folder}: {error.strerror}"
            ) from None
        except OSError:
            return None
        return content if self._name(chunk.items, content) == chunk.name else None

    def write(self, items: range, content: bytes) -> None:
        chunk = Chunk(items.start, items.stop, self._name(items, content))
        self._folder.write(chunk.name, content)
        insort(self.chunks, chunk)
        self._note_stored(items)

    def discard(self, chunk: Chunk) -> None:
        self._folder.remove(chunk.name)
        self.chunks.remove(chunk)

    def _note_stored(self, items: range) -> None:
        merged: list[list[int]] = []
        for first, stop in sorted([*self.entry["stored"], [items.start, items.stop]]):
            if merged and first <= merged[-1][1]:
                merged[-1][1] = max(stop, merged[-1][1])
            else:
                merged.append([first, stop])
        self.entry["stored"] = merged

    def _stem(self, items: range) -> str:
        return f"{self._prefix}-{items.start:013}-{items.stop:013}"

    def _name(self, items: range, content: bytes) -> str:
        """The checksum also covers where the chunk belongs, so one from another run fails it."""
        stem = self._stem(items)
        checksum = zlib.crc32(content, zlib.crc32(f"{self.entry['id']} {stem}".encode()))
        return f"{stem}-{checksum:08x}.parquet"


class StoredRun:
    def __init__(self, folder: Folder, manifest: Json) -> None:
        if manifest["game"] not in game_names():
            raise newer(folder, f"is of the game {manifest['game']!r}")
        self.folder = folder
        self.manifest = manifest
        self.game = stored_game(manifest["game"], manifest["columns"])
        self.codec = Codec(self.game, manifest)
        chunks = list_chunks(folder)
        self.parts = [
            Part(folder, number, entry, chunks.pop(number, ()))
            for number, entry in enumerate(manifest["parts"])
        ]
        self.strays = [chunk for each in chunks.values() for chunk in each]
        """Chunks of parts that the manifest does not have."""

    @classmethod
    def open(cls, folder: Folder) -> "StoredRun":
        return cls(folder, read_manifest(folder))

    @property
    def has_results(self) -> bool:
        """A study whose results are not games or tables keeps them in the manifest, as `kept`."""
        return "kept" in self.manifest or any(part.has_results for part in self.parts)

    def save(self, *, waits: bool = True) -> None:
        write_manifest(self.folder, self.manifest, waits=waits)

    def study(self, layout: type) -> Any:
        try:
            return self.codec.decode(layout, self.manifest["study"])
        except KeyError as error:
            raise newer(self.folder, f"has the setting {error}") from None

    def layout(self, part: Part) -> GameLayout:
        """For a part that holds games. Its matches are stand-ins."""
        matches = self.codec.decode(tuple[Match, ...], part.entry["matches"])
        labels = tuple(
            tuple(self.manifest["strategies"][number]["label"] for number in each["lineup"])
            for each in part.entry["matches"]
        )
        return GameLayout(matches, part.entry["first_match"], labels, self._game_columns)

    def table_layout(self, part: Part) -> TableLayout:
        return TableLayout(_stored_columns([part]))

    @cached_property
    def _game_columns(self) -> tuple[str, ...]:
        return _stored_columns(self.game_parts())

    def game_parts(self) -> list[Part]:
        return [part for part in self.parts if "matches" in part.entry]

    def find(self, what: Sequence[Match] | Json) -> Part | None:
        """The part for some matches, or for a table's description."""
        return self._by_key.get(self._key(what))

    def add(self, what: Sequence[Match] | Json) -> Part:
        """A new part. It is on record before any chunk of it is."""
        if isinstance(what, dict):
            described = what
        else:
            first = sum(len(part.entry["matches"]) for part in self.game_parts())
            described = {"first_match": first, "matches": self.codec.encode(what)}
        entry = {"id": secrets.token_hex(_ID_BYTES), **described, "stored": []}
        part = self._by_key[self._key(what)] = Part(self.folder, len(self.parts), entry, ())
        self.parts.append(part)
        self.manifest["parts"].append(entry)
        self.save()
        return part

    @cached_property
    def _by_key(self) -> dict[Hashable, Part]:
        return {
            self._key(part.entry if "table" in part.entry else self.layout(part).matches): part
            for part in self.parts
        }

    def _key(self, what: Sequence[Match] | Json) -> Hashable:
        if isinstance(what, dict):
            return what["table"], *what["items"]
        return tuple(map(essence, what))

    def batches(self, part: Part, deals: range) -> Iterator[Sequence[Batch]]:
        """Games that ought to be there."""
        return self.chunks(part, self.layout(part), deals)

    def chunks(self, part: Part, layout: Layout[R], items: range) -> Iterator[R]:
        for wanted, chunk in part.plan(items):
            content = chunk and part.read(chunk)
            if not chunk or not content:
                raise self.incomplete(loss(part, wanted, chunk) or "some games are missing")
            yield layout.unpack(content, chunk.items, wanted)

    def incomplete(self, what: str) -> InputError:
        return InputError(
            f"in {self.folder}, {what}; to play that again, repeat the command that stored the run"
        )


def _stored_columns(parts: Sequence[Part]) -> tuple[str, ...]:
    contents = (part.read(chunk) for part in parts for chunk in part.chunks)
    return next((column_names(content) for content in contents if content), ())


def loss(part: Part, wanted: range, chunk: Chunk | None) -> str | None:
    """Why a stretch cannot be read, unless it is just that it was never played."""
    if chunk:
        return f"chunk {chunk.name} is damaged"
    name = part.missing(wanted)
    return name and f"chunk {name} is missing"
