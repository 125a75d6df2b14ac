"""Finds out whether a run's Python policies follow its seed, and says so if they do not.

A policy that changes a value outside itself shows in its fingerprint. One that might stray in any
other way, as by the order of a set or an unseeded generator, plays a few games twice, in fresh
processes and in opposite orders.
"""

import hashlib
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, closing, suppress
from functools import partial
from typing import Any

from simulator.compiler.snapshot.fingerprint import Fingerprint, fingerprint
from simulator.core.notation.errors import UpcardError, notice
from simulator.policies.policy import Policy
from simulator.runs.execution.job_pickling import Label, pack
from simulator.runs.execution.processes import WorkerProcess
from simulator.runs.execution.workers import in_background
from simulator.runs.matches.match import Batch
from simulator.runs.tasks.jobs import Games, Job, Played

_MOST_DEALS = 200
_MOST_SECONDS = 0.5
_SAFE = "seen.memory and seen.rng are safe"

_trusted: set[frozenset[str]] = set()
"""The digests of policies that have passed together in this process."""


class SeedCheck:
    def __init__(self) -> None:
        self._before: dict[Policy, Fingerprint] = {}
        self._trials: list[tuple[list[Policy], Future[bool]]] = []
        self._processes = ExitStack()
        self._has_told = False

    def watch(self, job: Job[Any]) -> None:
        """Call this once the job is compiled, and before any of it is played."""
        new = [each for each in job.task.policies() if each.is_python and each not in self._before]
        self._before |= {each: fingerprint(each.function) for each in new}
        suspects = [each for each in new if self._before[each].may_stray]
        if suspects and job.task.matches and self._digests(suspects) not in _trusted:
            with suppress(UpcardError, OSError):  # What cannot leave this process is only watched.
                packed = pack(Job(Games(job.task.matches), job.seed, _digest))
                pair = [WorkerProcess(hash_seed=each, is_silent=True) for each in (1, 2)]
                for process in pair:
                    self._processes.enter_context(closing(process))
                plays = (partial(_play, each, packed) for each in pair)
                self._trials.append((suspects, in_background(partial(_agree, *plays))))

    def keeps_state(self) -> bool:
        """Whether a policy has changed something outside itself. It says so the first time."""
        for policy, before in self._before.items() if not self._has_told else ():
            now = fingerprint(policy.function).parts
            for name in (name for name, was in before.parts.items() if now.get(name) != was):
                self._tell(
                    f"{_title(policy)} changes {name} as it plays ({_SAFE}), so its games depend "
                    "on their order, and may not follow the seed. It keeps to one core"
                )
        return self._has_told

    def finish(self) -> None:
        for suspects, trial in () if self.keeps_state() else self._trials:
            with suppress(UpcardError):
                if trial.result():
                    _trusted.add(self._digests(suspects))
                else:
                    self._tell(
                        f"{' or '.join(map(_title, suspects))} does not follow the seed: the same "
                        "deal, played twice, gave different games. Look for random numbers, the "
                        f"order of a set, or something kept between games ({_SAFE})"
                    )

    def close(self) -> None:
        self._processes.close()

    def _digests(self, policies: Sequence[Policy]) -> frozenset[str]:
        return frozenset(self._before[each].digest for each in policies)

    def _tell(self, text: str) -> None:
        if not self._has_told:
            notice(f"Note: {text}.")
        self._has_told = True


def _title(policy: Policy) -> str:
    return f"{policy.decision} policy {policy.name}"


def _digest(batches: Sequence[Batch]) -> bytes:
    rows = (each for batch in batches for each in (batch.games, batch.seats))
    return hashlib.sha256(repr([each.tolist() for each in rows]).encode()).digest()


def _play(process: WorkerProcess, job: tuple[Label, bytes], deals: range) -> Played[bytes]:
    reply = process.play(job, deals)
    if isinstance(reply, str):
        raise UpcardError(reply)
    return reply


def _agree(
    first: Callable[[range], Played[bytes]], second: Callable[[range], Played[bytes]]
) -> bool:
    starting = in_background(partial(second, range(0)))
    games, seconds = list[bytes](), 0.0
    while len(games) < 2 or (len(games) < _MOST_DEALS and seconds < _MOST_SECONDS):
        played = first(range(len(games), len(games) + 1))
        seconds += played.seconds if games else 0  # The first may have had to import.
        games.append(played.value)
    starting.result()
    backwards = reversed(range(len(games)))
    return all(second(range(deal, deal + 1)).value == games[deal] for deal in backwards)
