"""A stored run: its manifest and its parts."""

import secrets
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from typing import Any

from simulator.core.contract.game import game_names
from simulator.core.notation.errors import InputError
from simulator.runs.matches.match import Batch, Match
from simulator.runs.store.codec import Codec
from simulator.runs.store.folder import Folder
from simulator.runs.store.manifest import newer, read_manifest, write_manifest
from simulator.runs.store.parquet import GameLayout, Layout, R, TableLayout, column_names
from simulator.runs.store.parts import Chunk, Part, list_chunks
from simulator.runs.store.stored_descriptions import Json, stored_game
from simulator.runs.store.study_differences import essence

_ID_BYTES = 8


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
