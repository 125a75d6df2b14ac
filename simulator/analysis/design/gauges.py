"""The tables of `variants`, each as a way to measure one candidate at a time."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from simulator.analysis.shared.metrics import Metric
from simulator.analysis.variants.findings import Variant
from simulator.analysis.variants.levels import Leads
from simulator.analysis.variants.measures import Measure
from simulator.analysis.variants.skill import LEVEL_BELOW, Gains, Measured, at_one_table
from simulator.analysis.variants.study import FIRST, VariantsStudy, opponents_at
from simulator.analysis.variants.tables import Reckoning, Tables
from simulator.runs.matches.match import Batch, Match


class Gauge(NamedTuple):
    share: float
    """Of the first table's games."""
    match: Callable[[Variant], Match]
    sums: Callable[[Match, Batch], Any]
    """It runs on a worker. What it gives can be added up."""
    read: Callable[[Any], Measured]

    def blank(self, variant: Variant) -> Any:
        match = self.match(variant)
        return self.sums(match, match.blank_batch())


def gauges_of(study: VariantsStudy) -> dict[str, Gauge]:
    """By the name of the table."""
    size, shares = study.players, {"strong": study.strong_share}
    rates = study.rates([study.tables_of(FIRST)[0].sides])
    found = {}
    for level in (FIRST, "strong", "skilled"):
        reckoning = study.reckoning(level)
        read = partial(at_one_table, reckoning, players=size, level=level)
        sums = partial(_at_one_table, reckoning)
        found[level] = Gauge(shares.get(level, 1), partial(study.table_of, level), sums, read)
    for level in LEVEL_BELOW:
        read = partial(Gains.measured, levels=[level], rates=rates, players=size)
        match = partial(study.challenge, level)
        found[f"skill_{level}"] = Gauge(shares.get(level, 1), match, partial(_gains, rates), read)
    share = study.level_games / study.games
    found["levels"] = Gauge(
        share, study.between_levels, _leads, partial(Leads.measured, players=size)
    )
    return found


def measures_of(study: VariantsStudy) -> dict[str, tuple[str, Measure]]:
    """By name, each with the name of its table."""
    return {
        measure.name: (name, measure)
        for name, gauge in gauges_of(study).items()
        for measure in gauge.read(gauge.blank(study.variants[0])).seatings[0].measures
    }


def _at_one_table(reckoning: Reckoning, match: Match, batch: Batch) -> Tables:
    """With no start for the tail, its error is overstated, which only slows the search."""
    return Tables.of(reckoning, [match], [0], [0], [batch])


def _gains(rates: Sequence[Metric], match: Match, batch: Batch) -> Gains:
    return Gains.of(rates, [match.sides], [batch])


def _leads(match: Match, batch: Batch) -> Leads:
    return Leads.of(opponents_at([match]), [batch])


def sums_of_each(
    sums: Callable[[Match, Batch], Any], matches: Sequence[Match], batches: Sequence[Batch]
) -> list[Any]:
    return list(map(sums, matches, batches))
