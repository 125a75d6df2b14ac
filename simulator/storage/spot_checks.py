"""Finds out whether today's policies are a stored run's, and still play as they did."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulator.core.contract.decision import Columns
from simulator.core.contract.game import Game, find_game
from simulator.core.notation.errors import InputError
from simulator.policies.catalog import catalog, is_released
from simulator.policies.policy import Policy
from simulator.runs.execution.progress import Progress
from simulator.runs.execution.workers import Workers
from simulator.runs.matches.match import Batch, Match
from simulator.runs.tasks.jobs import Games, Job, T, Task
from simulator.storage.codec import Codec
from simulator.storage.format1 import was_built_in, why_unchecked
from simulator.storage.parquet import GameLayout, Layout, TableLayout
from simulator.storage.reading import WHOLE, ReadingRunner, described_table
from simulator.storage.run import Chunk, Part, StoredRun
from simulator.storage.stored_descriptions import Json, describe_columns, describe_params

SECONDS = 2.0
"""The sample of a whole run takes about so long at most, but has a deal of each part."""

_SPOTS = (0, 1, 1 / 2, 1 / 4, 3 / 4, 1 / 8, 7 / 8, 3 / 8)
"""Where in a part samples are taken, in an order that stays spread out if time runs out."""

_MOST_ITEMS_A_SPOT = 256
_ROUNDING = 1e-9


class UnvouchedError(InputError):
    """A clause that says why today's games might not be those of a stored run."""


def reviver(stored: StoredRun, game: Game, *, allow_blind_spots: bool = False) -> Codec:
    """Decodes values that can play. The run must have been brought up to date.

    With `allow_blind_spots`, a user's policy will do unless it is known to have been edited.
    """
    return Codec(game, stored.manifest, partial(_todays_policy, stored, allow_blind_spots))


def _todays_policy(stored: StoredRun, allow_blind_spots: bool, entry: Json) -> Policy:
    game = find_game(stored.game.name)
    name, policy = _namesake(stored, entry)
    is_own_searcher = bool(entry["strategy_params"]) and not is_released(
        stored.game.name, entry["decision"], entry["name"]
    )
    if was_built_in(stored.game.name, entry) and not is_own_searcher:
        if policy is None:
            raise UnvouchedError(f"it needs the built-in {name}, which this Upcard lacks")
        if not policy.built_in:
            raise UnvouchedError(f"it needs the built-in {name}; leave out your own of that name")
        return policy
    if policy is None or (policy.built_in and not is_own_searcher):
        files = ", ".join(stored.manifest["plugins"])
        whose = "your own " if policy is not None else ""
        raise UnvouchedError(
            f"it needs {whose}{name}; give --plugin{f' ({files})' if files else ''}"
        )
    if is_own_searcher:  # Its code is Upcard's, and only its defaults are the user's.
        defaults = describe_params(policy), policy.strategy_params
        if defaults != (entry["params"], entry["strategy_params"]):
            raise UnvouchedError(f"the definition of {name} has changed since; use it as it was")
        return policy
    policy = policy.frozen(game) if policy.is_python else policy
    identity, blind_spot = policy.identity(), why_unchecked(stored, entry)
    if policy.params.keys() != entry["params"].keys() or (
        not blind_spot and identity.digest != entry["hash"]
    ):
        raise UnvouchedError(f"the code of {name} has changed since; use it as it was")
    if (blind_spot := blind_spot or identity.blind_spot) and not allow_blind_spots:
        raise UnvouchedError(f"there is no telling whether {name} was edited, since {blind_spot}")
    return policy


def _namesake(stored: StoredRun, entry: Json) -> tuple[str, Policy | None]:
    """What to call a stored policy or counter, and today's of that name."""
    decision, name = entry["decision"], entry["name"]
    if entry.get("feature"):
        feature = catalog(stored.game.name).features[decision].get(name)
        return f"{decision} feature {name}", feature and feature.frozen(find_game(stored.game.name))
    if not entry.get("counter"):
        return f"{decision} policy {name}", catalog(stored.game.name).policies[decision].get(name)
    from simulator.policies.counter import known_counters

    game = find_game(stored.game.name)
    counter = known_counters(game).get(name)
    if counter and counter.decision != decision:
        raise UnvouchedError(
            f"counter {name} was for {decision}, and is now for {counter.decision}"
        )
    if counter and counter.forced != entry.get("forced", False):
        raise UnvouchedError(f"counter {name} did not have forced={counter.forced}")
    return f"counter {name}", counter and counter.frozen(game)


class SpotPlayer:
    """Plays stretches of one part, and keeps track of the time that is left for it."""

    def __init__(self, workers: Workers, job: Job[Any], seconds: float) -> None:
        self._workers = workers
        self._allowed = seconds
        self._seconds = 0.0
        self._items = 0
        workers.prepare(job).result()

    def play(self, items: range) -> Any:
        try:
            results, _, seconds = self._workers.submit(items).result()
        except Exception as error:
            raise self._workers.explain(error, items) from error.__cause__
        self._seconds += seconds
        self._items += len(items)
        return results

    def close(self) -> None:
        self._workers.abandon()

    def has_time_for(self, items: int) -> bool:
        return self._seconds * (self._items + items) <= self._allowed * self._items

    def spots(self, part: Part) -> Iterator[tuple[Chunk, bytes, int, int]]:
        """Chunks that can be read, each with its content, an item, and how many to play there."""
        ends = np.cumsum([len(chunk.items) for chunk in part.chunks])
        for offset in dict.fromkeys(int(spot * (ends[-1] - 1)) for spot in _SPOTS):
            if not self.has_time_for(1):
                return
            index = int(ends.searchsorted(offset, "right"))
            for chunk in part.chunks[index:] + part.chunks[:index]:
                if content := part.read(chunk):
                    item = chunk.stop - int(ends[index] - offset)
                    yield (
                        chunk,
                        content,
                        max(item, chunk.first),
                        min(self._size(), len(chunk.items)),
                    )
                    break

    def _size(self) -> int:
        size = _MOST_ITEMS_A_SPOT if self._items else 1
        while size > 1 and not self.has_time_for(size * len(_SPOTS) // 2):
            size //= 2
        return size


def vouch_for_games(stored: StoredRun, workers: Workers) -> None:
    """Raise an UnvouchedError unless a sample of every match ends as it was stored."""
    game, parts = find_game(stored.game.name), stored.game_parts()
    codec = reviver(stored, game)
    if parts:
        _check_columns(stored)
    for part in parts:
        matches = codec.decode(tuple[Match, ...], part.entry["matches"])
        if part.chunks:
            job = Job(Games(matches), stored.manifest["seed"], list)
            with closing(SpotPlayer(workers, job, SECONDS / len(parts))) as sampler:
                _sample_games(stored, part, sampler)


def _check_columns(stored: StoredRun) -> None:
    """A run goes on with the columns and tallies that it has, so none may be gone."""
    today = describe_columns(find_game(stored.game.name))
    for kind, columns in stored.manifest["columns"].items():
        for name, old in columns.items():
            new = today[kind].get(name)
            if new is None or any(old.get(key) != new.get(key) for key in ("low", "width", "bins")):
                raise UnvouchedError(f"Upcard no longer counts {name} as it did")


def _sample_games(stored: StoredRun, part: Part, sampler: SpotPlayer) -> None:
    layout, done = stored.layout(part), set()

    def check(chunk: Chunk, content: bytes, deals: range) -> None:
        if deals in done:
            return
        done.add(deals)
        kept = layout.unpack(content, chunk.items, deals)
        if found := next(_of_batches(layout, kept, sampler.play(deals), deals == chunk.items), ""):
            raise play_has_changed(stored, found)

    for chunk, content, deal, size in sampler.spots(part):
        first = min(deal, chunk.stop - size)
        check(chunk, content, range(first, first + size))
    # Tallies are stored for a whole chunk.
    smallest = min(part.chunks, key=lambda chunk: len(chunk.items))
    wanted = stored.game.tallies and sampler.has_time_for(len(smallest.items))
    if wanted and (whole := part.read(smallest)):
        check(smallest, whole, smallest.items)


def _of_batches(
    layout: GameLayout, kept: Sequence[Batch], again: Sequence[Batch], with_tallies: bool
) -> Iterator[str]:
    for number, (old, new) in enumerate(zip(kept, again, strict=True), layout.first_match):
        yield from game_differences(number, old, new)
        for name, counted in old.counts.items():
            if (row := _first_unlike(counted, new.counts[name])) >= 0:
                yield f"game {old.first + row} now gives another count of {name}"
        for name, counts in old.tallies.items() if with_tallies else ():
            if not np.array_equal(counts, new.tallies[name]):
                games = f"games {old.first} to {old.first + len(old.games) - 1}"
                yield f"{games} of match {number} now give another tally of {name}"


def game_differences(match: int, kept: Batch, again: Batch) -> Iterator[str]:
    """Clauses for the same games, by the columns that both have."""
    for old, new in ((kept.games, again.games), (kept.seats, again.seats)):
        for name in old.dtype.names or ():
            if (
                name in (new.dtype.names or ())
                and (row := _first_unlike(old[name], new[name])) >= 0
            ):
                yield (
                    f"game {kept.first + row} of match {match} no longer ends as it did, with "
                    f"{name} {_shown(new[name][row])} in place of {_shown(old[name][row])}"
                )


def play_has_changed(stored: StoredRun, found: str) -> UnvouchedError:
    version = stored.manifest["upcard_version"]
    return UnvouchedError(f"play has changed since Upcard {version} stored it: {found}")


def vouch_for_tables(stored: StoredRun, study: Any, workers: Workers, *, check_given: bool) -> None:
    """As `vouch_for_games`. With `check_given`, the study's given tables are compared too."""
    if any(part.has_results and "table" in part.entry for part in stored.parts):
        with suppress(_RunOutError):
            study.run(_TableVoucher(stored, workers, check_given))


class _RunOutError(Exception):
    """The study has asked for something that is not stored."""


class _TableVoucher(ReadingRunner):
    """Checks tables as the study asks for them, since only it knows what they are of."""

    def __init__(self, stored: StoredRun, workers: Workers, check_given: bool) -> None:
        super().__init__(stored, workers, Progress(shown=False))
        self._check_given = check_given

    def given(self, name: str, make: Callable[[], Columns]) -> Columns:
        today, part = make(), self._part({"table": name, "items": [WHOLE.start, WHOLE.stop]})
        for chunk in part.chunks if part and self._check_given else ():
            if part and (content := part.read(chunk)):
                kept = TableLayout().unpack(content, WHOLE, WHOLE)
                if found := next(_of_columns(kept, today), ""):
                    raise UnvouchedError(f"it is of other positions: in its {name}, {found}")
        return today

    def tabulate(self, name: str, task: Task[Columns], items: range) -> Iterator[Columns]:
        part = self._part(described_table(name, task, items))
        if part and part.chunks:
            with closing(SpotPlayer(self.workers, Job(task, self.seed, dict), SECONDS)) as sampler:
                self._sample(part, sampler)
        return super().tabulate(name, task, items)

    def _sample(self, part: Part, sampler: SpotPlayer) -> None:
        """An item has any number of rows, so only those at the ends of a chunk can be found."""
        done = set()
        for chunk, content, item, size in sampler.spots(part):
            at_start = item - chunk.first <= chunk.stop - 1 - item
            items = chunk.items[:size] if at_start else chunk.items[-size:]
            if items in done:
                continue
            done.add(items)
            layout, again = TableLayout(), sampler.play(items)
            kept, rows = layout.unpack(content, chunk.items, chunk.items), layout.rows(again)
            own = slice(rows) if at_start else slice(max(layout.rows(kept) - rows, 0), None)
            if gone := sorted(kept.keys() - again.keys()):
                raise UnvouchedError(f"Upcard no longer counts {gone[0]} as it did")
            if found := next(_of_columns({key: kept[key][own] for key in kept}, again), ""):
                raise play_has_changed(self.stored, f"in the sums of {chunk.name}, {found}")

    def _fill(
        self, part: Part, layout: Layout[Any], job: Job[T], gap: range, damaged: Chunk | None
    ) -> Iterator[T]:
        raise _RunOutError

    def _run_out(self) -> None:
        raise _RunOutError


def _of_columns(kept: Columns, again: Columns) -> Iterator[str]:
    """Clauses for the same rows, by the columns that both have."""
    for name in [name for name in kept if name in again]:
        old, new = kept[name], again[name]
        if len(old) != len(new):
            yield f"there are now {len(new)} rows in place of {len(old)}"
        elif (row := _first_unlike(old, new)) >= 0:
            yield f"{name} is now {_shown(new[row])} in place of {_shown(old[row])}"


def _first_unlike(old: NDArray[Any], new: NDArray[Any]) -> int:
    """The number of the first row that differs, or -1."""
    is_close = partial(np.isclose, rtol=_ROUNDING, atol=_ROUNDING, equal_nan=True)
    alike = is_close(old, new) if old.dtype.kind == "f" else old == new
    rows = np.nonzero(~alike)[0]
    return int(rows[0]) if len(rows) else -1


def _shown(value: Any) -> str:
    return json.dumps(np.asarray(value).tolist(), ensure_ascii=False)
