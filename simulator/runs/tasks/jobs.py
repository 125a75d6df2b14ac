"""Work that can be cut into chunks, each of which gives the same wherever it is done."""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from simulator.core.contract.game import Game
from simulator.policies.policy import Policy
from simulator.runs.matches.match import Batch, Match
from simulator.runs.matches.match_player import MatchPlayer

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)

_TELLING_SECONDS = 0.02
"""A chunk that takes this long shows the pace of a run."""


class ChunkPlayer(Protocol[T_co]):
    """All that one thread needs to work on a task. Making one compiles whatever it needs."""

    def play(self, items: range) -> T_co: ...

    def stop(self) -> None:
        """From another thread: return from `play` as soon as may be, with anything."""


class Task(Protocol[T_co]):
    """Numbered items to play, such as deals or positions. It must be picklable."""

    @property
    def game(self) -> Game: ...

    @property
    def games_an_item(self) -> int:
        """Roughly, for the progress bar and for the size of a chunk."""

    @property
    def matches(self) -> tuple[Match, ...]:
        """Those whose games it plays or imagines."""

    def policies(self) -> list[Policy]: ...

    def chunk_player(self, seed: int, jit: bool) -> ChunkPlayer[T_co]: ...


@dataclass(frozen=True)
class MatchTask:
    """What the tasks that have one line-up share."""

    match: Match

    @property
    def game(self) -> Game:
        return self.match.game

    @property
    def matches(self) -> tuple[Match, ...]:
        return (self.match,)

    def policies(self) -> list[Policy]:
        return self.match.policies()


@dataclass(frozen=True)
class Games:
    """The task of playing some matches, all on the same deals."""

    matches: tuple[Match, ...]

    @property
    def game(self) -> Game:
        return self.matches[0].game

    @property
    def games_an_item(self) -> int:
        return sum(match.games_a_deal for match in self.matches)

    def policies(self) -> list[Policy]:
        return list(dict.fromkeys(policy for match in self.matches for policy in match.policies()))

    def chunk_player(self, seed: int, jit: bool) -> "MatchPlayers":
        return MatchPlayers([_player(match, seed, jit) for match in self.matches])


def _player(match: Match, seed: int, jit: bool) -> MatchPlayer:
    if not match.counters:
        return MatchPlayer(match, seed, jit=jit)
    from simulator.runs.matches.counting import CountingPlayer

    return CountingPlayer(match, seed, jit=jit)


class MatchPlayers(NamedTuple):
    players: Sequence[MatchPlayer]

    def play(self, items: range) -> Sequence[Batch]:
        return [player.play(player.match.games_of(items)) for player in self.players]

    def stop(self) -> None:
        for player in self.players:
            player.stop()


class Job(NamedTuple, Generic[T]):
    task: Task[Any]
    seed: int

    reduce: Callable[[Any], T]
    """Boils down one chunk, on the worker that played it."""

    spare_items: float = 0
    """Specialising the engine may take as long as one thread takes to play so many items."""


class Played(NamedTuple, Generic[T]):
    value: T
    games: int
    seconds: float


def games_in(task: Task[Any], items: range, results: Any) -> int:
    """How many games a chunk stands for. A table may say so itself, in a column `games`."""
    if isinstance(results, dict) and "games" in results:
        return int(results["games"].sum())
    return len(items) * task.games_an_item


class RunningJob(Generic[T]):
    """A job under way in one process. Any number of threads may play its chunks at once."""

    def __init__(self, job: Job[T], *, jit: bool = True) -> None:
        self._job = job
        self._jit = jit
        self._stopped = False
        self._undecided = threading.Lock()
        self._players: list[ChunkPlayer[Any]] = []
        self._idle = [self._new_player()]

    def _new_player(self) -> ChunkPlayer[Any]:
        chunk_player = self._job.task.chunk_player(self._job.seed, self._jit)
        self._players.append(chunk_player)
        return chunk_player

    def play(self, items: range) -> Played[T]:
        self.check()
        try:
            chunk_player = self._idle.pop()
        except IndexError:
            chunk_player = self._new_player()
            self.check()
        started = time.perf_counter()
        results = chunk_player.play(items)
        seconds = time.perf_counter() - started
        self._idle.append(chunk_player)
        if isinstance(chunk_player, MatchPlayers) and seconds > _TELLING_SECONDS:
            self._specialise(chunk_player.players, self._job.spare_items * seconds / len(items))
        self.check()
        games = games_in(self._job.task, items, results)
        return Played(self._job.reduce(results), games, time.perf_counter() - started)

    def _specialise(self, players: Sequence[MatchPlayer], seconds: float) -> None:
        """Beside the games, which take the new code up when it is ready."""

        def compile_each() -> None:
            for engine in engines:
                if not self._stopped:
                    engine.compile()

        if self._undecided.acquire(blocking=False):
            each = seconds / len(players)
            engines = [p.compiled for p in players if p.compiled and p.compiled.repays(each)]
            if engines:
                with suppress(RuntimeError):  # The system allows no more threads.
                    threading.Thread(target=compile_each, daemon=False).start()

    def stop(self) -> None:
        """From now on `play` is cancelled, so that nobody can take a cut chunk for a whole one."""
        self._stopped = True
        for chunk_player in self._players:
            chunk_player.stop()

    def check(self) -> None:
        if self._stopped:
            raise CancelledError
