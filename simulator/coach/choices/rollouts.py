"""The tasks of playing positions on: every choice on the same samples, or a strategy's own."""

import bdb
import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from simulator.coach.choices.kernels import (
    SKETCH_BITS,
    SKETCH_WORDS,
    THINNING,
    Entrant,
    Pair,
    RolloutSettings,
    usual_finder,
    weigher,
)
from simulator.coach.choices.objective import Objective
from simulator.coach.choices.styles import REAL, Reading
from simulator.compiler.native import native
from simulator.core.contract.decision import Columns
from simulator.core.jit import Rows, new, new_rows
from simulator.core.notation.errors import USERS_FAILURES, RunError
from simulator.network.player import weights_of
from simulator.network.reader import bind_reader
from simulator.network.scoring import bind_judge, blank_table, network_in
from simulator.policies.policy import Setting
from simulator.policies.seating import Seating
from simulator.runs.matches.match import Counts, Match
from simulator.runs.matches.totals import Floats
from simulator.runs.tasks.jobs import MatchTask
from simulator.runs.tasks.sampling import PackedRows

_LEAST_GAMES = 64  # a position, as far as chunks go, so that few positions are unpacked at once
SEEN = tuple(f"seen_{word}" for word in range(SKETCH_WORDS))
_NEARLY_FULL = 0.85


class ChoiceSet(NamedTuple):
    """Some positions with the choices to play on."""

    positions: PackedRows
    numbers: Counts
    starts: Counts
    """Where each position's entrants start, and where the last one's end."""

    entrants: Rows
    reading: Reading = Reading()

    @classmethod
    def of(
        cls, positions: PackedRows, numbers: Counts, sizes: Any, actions: Any, baselines: Any
    ) -> "ChoiceSet":
        entrants = new_rows(Entrant, len(actions))
        entrants["action"], entrants["is_baseline"] = actions, baselines
        return cls(positions, numbers, np.cumsum([0, *sizes]), entrants)

    @property
    def owners(self) -> Counts:
        """By entrant, the index of its position."""
        return np.arange(len(self.numbers)).repeat(self.sizes)

    @property
    def sizes(self) -> Counts:
        return np.diff(self.starts)

    def part(self, items: range) -> "ChoiceSet":
        own, starts = slice(items.start, items.stop), self.starts[items.start : items.stop + 1]
        entrants = self.entrants[starts[0] : starts[-1]]
        positions, numbers = self.positions[own], self.numbers[own]
        return ChoiceSet(positions, numbers, starts - starts[0], entrants, self.reading)

    def digest(self, origin: str) -> str:
        """`origin` stands for the positions, whose records hold leftovers of earlier games."""
        parts = self.numbers, self.starts, self.entrants["action"], self.entrants["is_baseline"]
        return hashlib.sha256(origin.encode() + b"".join(map(bytes, parts))).hexdigest()

    def rows(self) -> Rows:
        rows = self.positions.unpack()
        rows["number"], rows["choices"] = self.numbers, self.sizes
        return rows


@dataclass(frozen=True)
class Rollouts(MatchTask):
    """Its items are positions, and it gives the columns of `against_baseline`. An unfinished game
    counts as the worst result, so that stalling never pays.

    With `block`, its items are blocks of so many samples of all the positions, so that a few
    positions can keep many threads busy. It then gives each block's sums, to be added up: a row
    for each pair of choices, of which the first rows also hold each choice's `unfinished` and SEEN.
    """

    choice_set: ChoiceSet
    objective: Objective
    samples: int
    stage: int
    drop: float
    block: int = 0
    horizon: int = 0
    """So many of the seat's turns are played, and then the critic judges. 0 is all."""

    @property
    def items(self) -> range:
        return range(-(-self.samples // self.block) if self.block else len(self.choice_set.numbers))

    @property
    def games_an_item(self) -> int:
        choices = len(self.choice_set.entrants)
        if self.block:
            return self.block * choices
        return max(self.samples * choices // max(len(self.choice_set.numbers), 1), _LEAST_GAMES)

    def chunk_player(self, seed: int, jit: bool) -> "ChoiceWeigher":
        return ChoiceWeigher(self, seed, jit)


@dataclass(frozen=True)
class UsualActions(MatchTask):
    """Its items are positions, and it gives the `action` that the first entry takes in each."""

    choice_set: ChoiceSet
    games_an_item = _LEAST_GAMES

    def chunk_player(self, seed: int, jit: bool) -> "UsualChooser":
        return UsualChooser(self, seed, jit)


class RolloutTable:
    """One thread's table for imagined games, with a kernel to run on it."""

    def __init__(
        self,
        match: Match,
        reading: Reading,
        function: Callable[..., None],
        seed: int,
        jit: bool,
        *,
        varies: bool = False,
        plays_on: bool = True,
    ) -> None:
        """Play is never varied from the real cards, so that it is that of real games.

        Unless it `plays_on`, it asks one question at a time, which a Python policy can answer too.
        """
        game, is_real = match.game, reading.hidden == REAL
        scratch = self.scratch = blank_table(
            game, match.rules, match.players, game.rollouts.scratch
        )
        self.settings = new(RolloutSettings)
        self.settings.seed, self.settings.keeps_real_cards = seed, is_real
        self.settings.styles[:] = reading.styles
        self._spare = new(game.facets.positions.position)
        self._kernel = native(function, jit=jit)
        memories: dict[int, Any] | None = None if plays_on else {}
        setting = Setting(game, match.rules, match.players, jit, memories, varies and not is_real)
        self._seating, self._setting = Seating(self.scratch, match.lineup, setting), setting
        if any(reading.styles):
            self._reader = bind_reader(setting)
            self._reader.install(scratch.dealing.reader)

    def stop(self) -> None:
        self.scratch.run.stopping = True

    def call(self, *arrays: Rows) -> None:
        try:
            with self._seating.playing():
                self._kernel(self.scratch, self.settings, self._spare, *arrays)
        except bdb.BdbQuit:
            raise
        except USERS_FAILURES as error:
            if not len(arrays[0]):  # Nothing was played, so no policy is to blame.
                raise
            fault = self._seating.fault(error)
            where = f"in playing on from position {self.settings.number}, {fault.position}"
            raise RunError(f"{fault.deed}\n  {where}") from None


class UsualChooser(RolloutTable):
    def __init__(self, task: UsualActions, seed: int, jit: bool) -> None:
        reading = task.choice_set.reading
        super().__init__(task.match, reading, usual_finder(task.game), seed, jit, plays_on=False)
        self._choice_set = task.choice_set
        self.play(range(0))

    def play(self, items: range) -> Columns:
        return {"action": self.actions(self._choice_set.part(items).rows())}

    def actions(self, positions: Rows) -> Counts:
        actions = np.zeros(len(positions), np.int64)
        self.call(positions, actions)
        return actions


class ChoiceWeigher(RolloutTable):
    def __init__(self, task: Rollouts, seed: int, jit: bool) -> None:
        super().__init__(
            task.match, task.choice_set.reading, weigher(task.game), seed, jit, varies=True
        )
        self._task = task
        self.scratch.metric = task.objective.metric.code
        self.settings.worst, self.settings.better = task.objective.worst, task.objective.better
        self.settings.stage, self.settings.drop = task.stage, task.drop
        if task.horizon:
            self._cut_short(task)
        self._weigh(task.choice_set.part(range(0)), range(0))

    def _cut_short(self, task: Rollouts) -> None:
        game, scratch, weights = task.game, self.scratch, weights_of(task.match.lineup[0])
        assert weights
        self._judge = bind_judge(network_in(game, weights), self._setting)
        self._judge.install(scratch.judge)
        scratch.horizon = task.horizon
        scratch.judged = game.facets.network.cutting.judged[task.objective.name]
        doubts = (each**2 * task.samples for each in task.objective.doubts)
        self.settings.doubt_of_value, self.settings.doubt_of_difference = doubts

    def play(self, items: range) -> Columns:
        task = self._task
        if not task.block:
            choice_set = task.choice_set.part(items)
            entrants, pairs = self._weigh(choice_set, range(task.samples))
            counts = entrants["games"], entrants["unfinished"], entrants["seen"]
            return against_baseline(task, choice_set, *counts, pairs)
        blocks = (range(task.samples)[item * task.block :][: task.block] for item in items)
        played, sums = zip(*(self._weigh(task.choice_set, block) for block in blocks), strict=True)
        pairs = np.concatenate(sums)
        games, unfinished, *seen = np.zeros((2 + SKETCH_WORDS, len(sums), len(sums[0])), np.int64)
        entrants = np.stack(played)
        games[:, 0] = entrants["games"].sum(axis=1)  # for the progress bar
        unfinished[:, : entrants.shape[1]] = entrants["unfinished"]
        for word, column in enumerate(seen):
            column[:, : entrants.shape[1]] = entrants["seen"][..., word]
        return {
            "games": games.ravel(),
            "total": pairs["total"],
            "squares": pairs["squares"],
            "unfinished": unfinished.ravel(),
            **{name: column.ravel() for name, column in zip(SEEN, seen, strict=True)},
        }

    def _weigh(self, choice_set: ChoiceSet, samples: range) -> tuple[Rows, Rows]:
        entrants = choice_set.entrants.copy()
        return entrants, self._pairs(choice_set.rows(), entrants, samples)

    def totals(self, positions: Rows, actions: Counts) -> Floats:
        """By action, the sum of its values. Each position says how many of the actions are its."""
        entrants, sizes = new_rows(Entrant, len(actions)), positions["choices"]
        entrants["action"] = actions
        pairs = self._pairs(positions, entrants, range(self._task.samples))
        index = np.arange(len(actions)) - (np.cumsum(sizes) - sizes).repeat(sizes)
        corners = (np.cumsum(sizes**2) - sizes**2).repeat(sizes)
        totals: Floats = pairs["total"][corners + index * (sizes.repeat(sizes) + 1)]
        return totals

    def _pairs(self, positions: Rows, entrants: Rows, samples: range) -> Rows:
        self.settings.first_sample, self.settings.samples = samples.start, len(samples)
        sizes = positions["choices"]
        pairs = new_rows(Pair, int(sizes @ sizes))
        self.call(positions, entrants, pairs, np.zeros(sizes.max(initial=0), np.int64))
        return pairs


def against_baseline(
    task: Rollouts, choice_set: ChoiceSet, games: Counts, unfinished: Any, seen: Counts, pairs: Any
) -> Columns:
    """By choice, the sums of its values, and of its differences from the baseline or the best.

    `order` counts from 1. Proofs aside, those that played longest come first, then those that did
    best, and then those that finished more games. A choice that is proved has no `different` games.
    """
    owner = choice_set.owners
    first, size = choice_set.starts[owner], choice_set.sizes[owner]
    corner = (np.cumsum(choice_set.sizes**2) - choice_set.sizes**2)[owner]
    index = np.arange(len(owner)) - first
    itself = corner + index * size + index
    total, squares = pairs["total"], pairs["squares"]
    order = np.empty_like(index)
    entrants, better = choice_set.entrants, task.objective.better
    keys = (
        -better * entrants["hope"],
        unfinished,
        -better * total[itself],
        -games,
        -entrants["merit"],
    )
    order[np.lexsort((*keys, owner))] = index + 1
    is_baseline = entrants["is_baseline"]
    baseline = index[is_baseline if is_baseline.any() else order == 1][owner]
    there, back = corner + index * size + baseline, corner + baseline * size + index
    different = np.where(entrants["is_proved"], 0, _different_games(seen, games))
    both = np.stack([different, different[first + baseline]])
    return {
        "games": np.array(games),
        "order": order,
        "total": total[itself],
        "squares": squares[itself],
        "paired_games": np.minimum(games, games[first + baseline]),
        "paired_total": total[there] - total[back],
        "paired_squares": np.where(index == baseline, 0, squares[there]),
        "unfinished": np.array(unfinished),
        "different": different,
        "paired_different": np.where(both.min(axis=0) > 0, both.min(axis=0), both.max(axis=0)),
    }


def _different_games(seen: Counts, games: Counts) -> Counts:
    """Roughly, by linear counting. Beyond some thousands, they are taken all to differ."""
    found = np.array(games)
    for word in reversed(range(SKETCH_WORDS)):
        share = np.bitwise_count(seen[:, word]) / SKETCH_BITS
        counts = -np.log1p(-share.clip(max=_NEARLY_FULL)) * SKETCH_BITS * THINNING**word
        found = np.where(share < _NEARLY_FULL, np.rint(counts).astype(int), found)
    return np.where(seen[:, 0] == 0, games, np.minimum(found, games))
