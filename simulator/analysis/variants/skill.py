"""The tables of `variants` beyond the first: what better play gains, and how long it lasts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from simulator.analysis.display.blocks import Scale
from simulator.analysis.display.figures import RATE_UNIT
from simulator.analysis.shared.metrics import WIN_RATE, Metric, still_playing
from simulator.analysis.shared.paired import count_unfinished
from simulator.analysis.statistics.moments import Integers, Means, Moments, by_deal
from simulator.analysis.variants.measures import Measure, either
from simulator.analysis.variants.tables import (
    Leeway,
    Reckoning,
    Tables,
    edge,
    edge_unit,
    has_winner,
)
from simulator.runs.matches.match import Batch, Summable

LEVEL_BELOW = {"sensible": "random", "strong": "sensible"}


class Seating(NamedTuple):
    """One of the tables that each rule set is played at."""

    name: str
    who: str
    measures: Sequence[Measure]
    games: int
    unfinished: Sequence[int]
    """By rule set."""

    leeways: Mapping[str, Leeway]
    """By measure."""


class Measured(NamedTuple):
    """Tables that played the same deals."""

    seatings: Sequence[Seating]
    means: Means
    """By table, then by measure, then by rule set."""


def _skill(better: str, rate: Metric) -> Measure:
    worse = LEVEL_BELOW[better]
    if rate == WIN_RATE:
        return Measure(
            f"skill_{better}",
            Scale(f"Extra wins of {better} over {worse}", percent=True, change=True),
            f"what {better} play gains",
            either(f"{better.capitalize()} play gains {{}} over {worse} play", "more", "less"),
            f" {RATE_UNIT}",
        )
    return Measure(
        f"not_last_{better}",
        Scale(f"Last places saved by {better} over {worse}", percent=True, change=True),
        f"the last places that {better} play saves",
        either(f"{better.capitalize()} play saves {{}} last places", "more", "fewer"),
        f" {RATE_UNIT}",
    )


@dataclass(frozen=True)
class Gains(Summable):
    """By how much entry 0 does better than its table's average, in some rotated matches."""

    moments: Moments
    """By level of play, then by rate, then by rule set."""

    unfinished: Integers

    left_open: Integers
    """As `moments`: the games that stopped before the rate was settled for entry 0."""

    @classmethod
    def of(cls, rates: Sequence[Metric], sides: Sequence[int], batches: Sequence[Batch]) -> "Gains":
        """`sides` is by rule set. `batches` are by level of play, and then by rule set."""
        cases = [
            (batch, count, rate)
            for start in range(0, len(batches), len(sides))
            for rate in rates
            for batch, count in zip(batches[start:], sides, strict=False)
        ]
        edges = [edge(*case, np.flatnonzero(case[0].seats["entry"] == 0)) for case in cases]
        left_open = [
            np.count_nonzero(~has_winner(batch) if rate == WIN_RATE else still_playing(batch)[:, 0])
            for batch, _, rate in cases
        ]
        deals = by_deal(np.array(edges), batches[0].seats.shape[1])
        return cls(Moments.of(deals), count_unfinished(batches), np.array(left_open))

    def measured(self, levels: Sequence[str], rates: Sequence[Metric], players: int) -> Measured:
        games, seatings = self.moments.deals * players, []
        unfinished = self.unfinished.reshape(len(levels), -1).tolist()
        open_shares = self.left_open.reshape(len(levels), len(rates), -1) / max(games, 1)
        for level, stopped, shares in zip(levels, unfinished, open_shares, strict=True):
            measures = [_skill(level, rate) for rate in rates]
            leeways = {each.name: Leeway(own) for each, own in zip(measures, shares, strict=True)}
            who = f"One {level} among {LEVEL_BELOW[level]} players"
            seatings.append(Seating(f"skill_{level}", who, measures, games, stopped, leeways))
        return Measured(seatings, self.moments.means(edge_unit(players) * players, 1 / players))


def at_one_table(reckoning: Reckoning, tables: Tables, players: int, level: str) -> Measured:
    """The measures of a table of one's own, or of one at which all play at this level."""
    measures, leeways = reckoning.measures, tables.leeways(reckoning)
    if level != "sensible":
        measures = [
            each.among(level, "length" if each.name == reckoning.game.length else each.name)
            for each in measures
        ]
        leeways = {each.name: leeways[each.twin] for each in measures if each.twin in leeways}
    unfinished = [each.unfinished for each in tables.totals]
    who = "Your table" if reckoning.seats else f"All {level} players"
    seating = Seating(level, who, measures, tables.moments.deals, unfinished, leeways)
    return Measured([seating], tables.means(reckoning, players))
