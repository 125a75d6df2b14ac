"""The task of gathering positions from real games, and the packed form in which they are kept."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from simulator.core.contract.dealing import ALL_EVIDENCE
from simulator.core.contract.decision import Columns
from simulator.core.contract.game import Game
from simulator.core.engine.base_table import MAX_DECISIONS
from simulator.core.engine.base_view import MAX_SEATS, BaseView
from simulator.core.engine.policy_calls import CallSites, Decider, ask
from simulator.core.engine.random_streams import Stream, deal_key, start_stream, uniform
from simulator.core.jit import Rows, array, copy_record, kernel
from simulator.runs.matches.counting import Counting, CountingPlayer, Hook
from simulator.runs.tasks.jobs import MatchTask

Bytes = NDArray[np.uint8]
_CAPACITY: Final = 1024
_THINNING = 64  # a purpose that none of a game's own streams has


@dataclass(frozen=True, eq=False)
class PackedRows:
    dtype: np.dtype[Any]
    common: Bytes
    """One record, for the bytes that all of them share."""

    offsets: NDArray[np.intp]
    varying: Bytes
    """By record, the bytes at those offsets."""

    @classmethod
    def of(cls, rows: Rows) -> "PackedRows":
        table = rows.view(np.uint8).reshape(len(rows), rows.dtype.itemsize)
        common = table[0].copy() if len(rows) else np.zeros(rows.dtype.itemsize, np.uint8)
        offsets = np.flatnonzero((table != common).any(axis=0))
        return cls(rows.dtype, common, offsets, table.take(offsets, axis=1))

    @classmethod
    def joined(cls, parts: Sequence["PackedRows"]) -> "PackedRows":
        filled = [part for part in parts if len(part)] or parts[:1]
        common = filled[0].common
        differs = np.zeros(len(common), bool)
        for part in filled:
            differs |= part.common != common
            differs[part.offsets] = True
        offsets = np.flatnonzero(differs)
        varying, start = np.empty((sum(map(len, filled)), len(offsets)), np.uint8), 0
        for part in filled:
            own = varying[start : (start := start + len(part))]
            own[:] = part.common[offsets]
            own[:, offsets.searchsorted(part.offsets)] = part.varying
        return cls(filled[0].dtype, common, offsets, varying)

    def __len__(self) -> int:
        return len(self.varying)

    def __getitem__(self, chosen: slice | NDArray[Any]) -> "PackedRows":
        return replace(self, varying=self.varying[chosen])

    def unpack(self) -> Rows:
        table = np.tile(self.common, (len(self), 1))
        table[:, self.offsets] = self.varying
        return table.reshape(-1).view(self.dtype)

    def digest(self) -> str:
        parts = (self.common, self.offsets, self.varying)
        return hashlib.sha256(b"".join(part.tobytes() for part in parts)).hexdigest()


@dataclass(frozen=True)
class Sampling(MatchTask):
    """Its items are games. Its one column, `packed`, holds their positions in some PackedRows."""

    decisions: tuple[str, ...]
    share: float
    games_an_item = 1

    def chunk_player(self, seed: int, jit: bool) -> "Sampler":
        return Sampler(self, seed, jit)


class _Keeping(Counting):
    """A game's own adds `kept`, with room for _CAPACITY positions."""

    share: float
    sampled_policies: list[list[Decider]] = array(MAX_DECISIONS, MAX_SEATS)  # as `policies`
    game: int
    step: int
    stream: Stream
    found: int  # it starts below 0 to pass over some, and runs on when there is no more room


@cache
def _layout(game: Game) -> type:
    position: Any = game.facets.positions.position
    fields = {"__annotations__": {"kept": list[position]}, "kept": array(_CAPACITY)}
    return type("Keeping", (_Keeping,), fields)


@cache
def _keeper(game: Game) -> Hook:
    legal_count, decision = game.steps.legal_count, game.steps.decision
    write_real = game.rollouts.dealing.write_real

    @kernel
    def keep_position(view: BaseView, watch: Any) -> int:
        run = watch.table.run
        if run.game != watch.game:
            watch.game, watch.step = run.game, 0
            start_stream(watch.stream, deal_key(run.seed, run.game), _THINNING, 0)
        if uniform(watch.stream) < watch.share and legal_count(view) > 1:
            if 0 <= watch.found < _CAPACITY:
                position = watch.kept[watch.found]
                position.game, position.entry = run.game, run.entry_at[view.seat]
                position.number = watch.step
                copy_record(position.seat_view, view)
                write_real(position.real_cards, watch.table)
                for seat in range(run.players):
                    position.entries[seat] = run.entry_at[seat]
            watch.found, watch.step = watch.found + 1, watch.step + 1
        return ask(watch.sampled_policies[decision(watch.table)][run.entry_at[view.seat]], view)

    return keep_position


class _KeepingPlayer(CountingPlayer):
    def __init__(self, task: Sampling, seed: int, jit: bool) -> None:
        self._task = task
        super().__init__(task.match, seed, jit=jit)

    def _watch_fields(self) -> type:
        return _layout(self._task.game)

    def _install_hooks(self) -> CallSites:
        task, hooked = self._task, super()._install_hooks()
        sampled = [at for at, name in enumerate(task.game.decisions) if name in task.decisions]
        self.watch.share = task.share
        task.game.rollouts.dealing.keep_evidence(self.table, ALL_EVIDENCE)
        for decision in sampled:
            self._intercept(decision, _keeper(task.game), self.watch.sampled_policies[decision])
        return {**hooked, **dict.fromkeys(sampled)}


class Sampler:
    def __init__(self, task: Sampling, seed: int, jit: bool) -> None:
        self._player = _KeepingPlayer(task, seed, jit)
        self._watch = self._player.watch
        self._stride = 1

    def stop(self) -> None:
        self._player.stop()

    def play(self, items: range) -> Columns:
        parts = [PackedRows.of(rows) for rows in self.positions(items)]
        column = np.empty(min(len(parts), 1), object)
        if parts:
            column[0] = PackedRows.joined(parts)
        return {"packed": column}

    def positions(self, items: range) -> Iterator[Rows]:
        """Some at a time, each valid until the next. A position's `number` counts within its game.

        It plays as many games at a time as fill half the room, and again if that overflows.
        """
        while items and not self._player.table.run.stopping:
            games, kept, left = items[: self._stride], 0, 1
            while left > 0:
                self._watch.game, self._watch.found = -1, -kept
                self._player.play(games)
                found = max(int(self._watch.found), 0)
                yield self._watch.kept[:found]
                kept, left = kept + min(found, _CAPACITY), found - _CAPACITY
            items = items[len(games) :]
            self._stride = min(2 * self._stride, 1 + len(games) * _CAPACITY // (2 * kept + 1))
