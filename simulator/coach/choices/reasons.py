"""Why one choice is better than another, in words that come from playing both on."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from simulator.analysis.statistics.intervals import ALPHA, critical_value
from simulator.coach.choices.kernels import follower
from simulator.coach.choices.objective import unseen_error
from simulator.coach.choices.rollouts import ChoiceSet, RolloutTable
from simulator.core.contract.decision import Columns
from simulator.core.contract.rollouts import Consequence
from simulator.core.jit import new_rows
from simulator.runs.execution.runner import Runner
from simulator.runs.matches.match import Match
from simulator.runs.matches.totals import Floats
from simulator.runs.tasks.jobs import MatchTask

NO_REASON = "No single reason stands out."

_MOST_GAMES = 1000
_STAGE = 1 << 20  # It shares no samples with the stages that pick and measure.
_MOST_TOLD = 2
_LEAST_TOLD = 0.2  # of what is notable
_SECOND_TOLD = 0.3  # of the first


@dataclass(frozen=True)
class Following(MatchTask):
    """Its items are positions. It gives a row for each choice, and a column for each consequence,
    of `means`, and of the standard `errors` of the differences from the position's first choice."""

    choice_set: ChoiceSet
    samples: int
    stage: int

    @property
    def games_an_item(self) -> int:
        return self.samples * int(self.choice_set.sizes.max(initial=1))

    def chunk_player(self, seed: int, jit: bool) -> "ChoiceFollower":
        return ChoiceFollower(self, seed, jit)


class ChoiceFollower(RolloutTable):
    def __init__(self, task: Following, seed: int, jit: bool) -> None:
        super().__init__(
            task.match, task.choice_set.reading, follower(task.game), seed, jit, varies=True
        )
        self._task, self._kit = task, task.game.facets.consequences
        self.settings.stage = task.stage
        self._follow(range(0))

    def play(self, items: range) -> Columns:
        found = np.concatenate([self._follow(range(item, item + 1)) for item in items], axis=2)
        values, differences = found
        errors = differences.std(axis=0) / np.sqrt(max(self._task.samples - 1, 1))
        return {"means": values.mean(axis=0), "errors": errors}

    def _follow(self, item: range) -> Any:
        part = self._task.choice_set.part(item)
        aftermaths = new_rows(self._kit.record, self._task.samples, len(part.entrants))
        self.call(part.rows(), part.entrants, aftermaths)
        values = np.stack([aftermaths[name] for name in self._kit.meanings], -1, dtype=float)
        return np.stack([values, values - values[:, :1]])


def find_reasons(
    runner: Runner, match: Match, choice_set: ChoiceSet, names: list[str], games: int
) -> list[str]:
    """For each choice but a position's first, why the first is better. None after Ctrl-C."""
    games = max(min(games, _MOST_GAMES), 2)
    task = Following(match, choice_set, games, _STAGE)
    parts = list(runner.tabulate("consequences", task, range(len(choice_set.numbers))))
    if runner.interrupted or not parts:
        return []
    means, errors = (np.concatenate([part[name] for part in parts]) for name in parts[0])
    firsts = choice_set.starts[:-1].repeat(choice_set.sizes).tolist()
    return [
        _sentence(match, (names[first], names[row]), means[[first, row]], errors[row], games)
        for row, first in enumerate(firsts)
        if row != first
    ]


def _sentence(
    match: Match, names: tuple[str, str], means: Floats, errors: Floats, games: int
) -> str:
    """It tells the largest gains among those that are clear, allowing for their number."""
    kinds = list(match.game.facets.consequences.meanings.values())
    gains = (means[0] - means[1]) * [kind.sign for kind in kinds]
    margins = critical_value(games - 1, ALPHA / len(kinds)) * np.maximum(
        errors, unseen_error(games, 1)
    )
    sizes = np.where(gains > margins, gains / [kind.notable for kind in kinds], 0)
    least = max(_LEAST_TOLD, _SECOND_TOLD * sizes.max())
    told = [at for at in np.argsort(-sizes, kind="stable")[:_MOST_TOLD] if sizes[at] > least]
    if not told:
        return NO_REASON
    they = "they" if match.players == 2 else "your opponents"
    first, *more = (_clause(kinds[at], they, *means[:, at]) for at in told)
    return "; and ".join([f"After {names[0]}, {first} after {names[1]}", *more]) + "."


def _clause(kind: Consequence, they: str, better: float, worse: float) -> str:
    scale, unit = (100, "%") if kind.is_rate else (1, "")
    is_fine = scale * abs(better - worse) < (2 if kind.is_rate else 5)
    decimals = int(is_fine or (not kind.is_rate and round(better) == 1))  # Not "1 cards".
    one, other = (f"{scale * each:z.{decimals}f}{unit}" for each in (better, worse))
    return (
        f"{kind.words.format(they=they, often=f'{one} of the time', amount=one)}, against {other}"
    )
