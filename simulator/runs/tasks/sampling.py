"""The task of gathering positions from real games."""

from dataclasses import dataclass
from functools import cache
from typing import Any, Final

import numpy as np

from simulator.core.contract.features import Columns
from simulator.core.contract.game import Game
from simulator.core.engine.base_view import MAX_SEATS, BaseView
from simulator.core.engine.policy_calls import Decider, Sites, ask
from simulator.core.engine.random_streams import Stream, deal_key, start_stream, uniform
from simulator.core.jit.kernel import kernel
from simulator.core.jit.primitives import copy_record
from simulator.core.jit.records import array
from simulator.core.search.packed_rows import PackedRows
from simulator.runs.matches.counting import Counting, CountingPlayer, Hook
from simulator.runs.tasks.jobs import MatchTask

_CAPACITY: Final = 1024
_THINNING = 64  # a purpose that none of a game's own streams has


@dataclass(frozen=True)
class Sampling(MatchTask):
    """Its items are games. Its one column, `packed`, holds their positions in some PackedRows."""

    decision: str
    share: float
    games_an_item = 1

    def chunk_player(self, seed: int, jit: bool) -> "Sampler":
        return Sampler(self, seed, jit)


class _Keeping(Counting):
    """A game's own adds `kept`, with room for _CAPACITY positions."""

    share: float
    sampled_policies: list[Decider] = array(MAX_SEATS)  # by entry
    game: int
    stream: Stream
    found: int  # it starts below 0 to pass over some, and runs on when there is no more room


@cache
def _layout(game: Game) -> type:
    position: Any = game.facets.positions.position
    fields = {"__annotations__": {"kept": list[position]}, "kept": array(_CAPACITY)}
    return type("Keeping", (_Keeping,), fields)


@cache
def _keeper(game: Game) -> Hook:
    legal_count = game.steps.legal_count

    @kernel
    def keep_position(view: BaseView, watch: Any) -> int:
        run = watch.table.run
        if run.game != watch.game:
            watch.game = run.game
            start_stream(watch.stream, deal_key(run.seed, run.game), _THINNING, 0)
        if uniform(watch.stream) < watch.share and legal_count(view) > 1:
            if 0 <= watch.found < _CAPACITY:
                position = watch.kept[watch.found]
                position.game, position.entry = run.game, run.entry_at[view.seat]
                copy_record(position.seat_view, view)
            watch.found += 1
        return ask(watch.sampled_policies[run.entry_at[view.seat]], view)

    return keep_position


class _KeepingPlayer(CountingPlayer):
    def __init__(self, task: Sampling, seed: int, jit: bool) -> None:
        self._task = task
        super().__init__(task.match, seed, jit=jit)

    def _watch_fields(self) -> type:
        return _layout(self._task.game)

    def _install_hooks(self) -> Sites:
        task, hooked = self._task, super()._install_hooks()
        decision = list(task.game.decisions).index(task.decision)
        self.watch.share = task.share
        self._intercept(decision, _keeper(task.game), self.watch.sampled_policies)
        return {**hooked, decision: None}


class Sampler:
    def __init__(self, task: Sampling, seed: int, jit: bool) -> None:
        self._player = _KeepingPlayer(task, seed, jit)
        self._watch = self._player.watch
        self._stride = 1

    def stop(self) -> None:
        self._player.stop()

    def play(self, items: range) -> Columns:
        """Play as many games at a time as fill half the room. If it overflows, play them again."""
        parts: list[PackedRows] = []
        while items and not self._player.table.run.stopping:
            games, kept, left = items[: self._stride], 0, 1
            while left > 0:
                self._watch.game, self._watch.found = -1, -kept
                self._player.play(games)
                found = max(int(self._watch.found), 0)
                parts.append(PackedRows.of(self._watch.kept[:found]))
                kept, left = kept + len(parts[-1]), found - _CAPACITY
            items = items[len(games) :]
            self._stride = min(2 * self._stride, 1 + len(games) * _CAPACITY // (2 * kept + 1))
        column = np.empty(min(len(parts), 1), object)
        if parts:
            column[0] = PackedRows.joined(parts)
        return {"packed": column}
