"""What `variants` measures of a rule set, as whole numbers that each deal gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from simulator.analysis.display.blocks import Scale
from simulator.analysis.metrics import WIN_RATE
from simulator.analysis.paired import count_unfinished
from simulator.analysis.statistics.moments import Integers, Means, Moments, by_deal
from simulator.core.game import Game
from simulator.runs.match import Batch
from simulator.runs.totals import Histogram, Totals

TAIL = 0.05
"""The share of the games that count as the longest."""

_COMEBACK = "comeback"


class Measure(NamedTuple):
    name: str
    scale: Scale

    noun: str
    """What it is called within a sentence."""

    least: float = -np.inf


def table_measures(game: Game) -> list[Measure]:
    """Those of a table of sensible players, in the order of `Tables.moments`."""
    length = game.game_columns[game.length].label
    counts = []
    for name in _counted(game):
        label = game.game_columns[name].label
        label = label if name == _COMEBACK else f"{label} a game"
        counts.append(Measure(name, Scale(label, name == _COMEBACK), label.lower(), 0))
    longest = f"{length} in the longest {TAIL:.0%} of games"
    return [
        counts[0],
        Measure("tail", Scale(longest), longest.lower(), 0),
        Measure("stalemates", Scale("Stalemates", percent=True), "stalemates", 0),
        Measure("seat_advantage", Scale("Advantage of seat 0", True, True), "seat 0's advantage"),
        *counts[1:],
    ]


SKILLS = (
    Measure(
        "skill_sensible",
        Scale("Skill: sensible over random", True, True),
        "the gain of sensible over random play",
    ),
    Measure(
        "skill_strong",
        Scale("Skill: strong over sensible", True, True),
        "the gain of strong over sensible play",
    ),
)


def _counted(game: Game) -> list[str]:
    return [game.length, *(name for name in game.game_columns if name != game.length)]


def _edge(batch: Batch, chosen: Integers | None = None) -> Integers:
    """The win of seat 0, or of the chosen seats, less the table's average, in `_edge_unit`s."""
    players = batch.seats.shape[1]
    wins = WIN_RATE.whole(batch.seats, players)
    own = wins[:, 0] if chosen is None else wins.take(chosen)
    edges: Integers = players * own - by_deal(wins.ravel(), players)
    return edges


def _edge_unit(players: int) -> int:
    return WIN_RATE.unit(players) * players


def lengths_of(game: Game, batches: Sequence[Batch]) -> list[Histogram]:
    return [Histogram.of(batch.games[game.length]) for batch in batches]


def tail_mean(lengths: Histogram) -> float:
    """The mean length of the longest games."""
    start = lengths.quantile(1 - TAIL)
    beyond = (lengths.values - start).clip(0) @ lengths.counts
    return float(start + beyond / (TAIL * max(lengths.counts.sum(), 1)))


@dataclass(frozen=True)
class Tables:
    """What tables of sensible players did under each rule set, on the same deals."""

    totals: Sequence[Totals]
    moments: Moments
    """By measure, and then by rule set."""

    @classmethod
    def of(cls, game: Game, tail_starts: Sequence[int], batches: Sequence[Batch]) -> "Tables":
        """The tail's error is that of the lengths' excess over any point near its start."""
        length, *others = ([each.games[name] for each in batches] for name in _counted(game))
        excess = [(each - start).clip(0) for each, start in zip(length, tail_starts, strict=True)]
        stalemates = [~each.games["finished"] for each in batches]
        counts = [values for column in others for values in column]
        rows = np.array([*length, *excess, *stalemates, *map(_edge, batches), *counts], np.int64)
        return cls([Totals.of(batch) for batch in batches], Moments.of(rows))

    def __add__(self, other: "Tables") -> "Tables":
        totals = [own + others for own, others in zip(self.totals, other.totals, strict=True)]
        return Tables(totals, self.moments + other.moments)

    def means(self, game: Game, players: int) -> Means:
        names = np.repeat([measure.name for measure in table_measures(game)], len(self.totals))
        in_tail = names == "tail"
        units = np.select([in_tail, names == "seat_advantage"], [TAIL, _edge_unit(players)], 1)
        means = self.moments.means(units, np.where(in_tail, 1 / TAIL, 1))
        means.values[in_tail] = [tail_mean(each.by_game[game.length]) for each in self.totals]
        return means


@dataclass(frozen=True)
class Gains:
    """By how much entry 0 wins more than its table's average, in some rotated matches."""

    moments: Moments
    unfinished: Integers

    @classmethod
    def of(cls, batches: Sequence[Batch]) -> "Gains":
        edges = [_edge(batch, np.flatnonzero(batch.seats["entry"] == 0)) for batch in batches]
        deals = by_deal(np.array(edges), batches[0].seats.shape[1])
        return cls(Moments.of(deals), count_unfinished(batches))

    def __add__(self, other: "Gains") -> "Gains":
        return Gains(self.moments + other.moments, self.unfinished + other.unfinished)

    def means(self, players: int) -> Means:
        return self.moments.means(_edge_unit(players) * players, 1 / players)
