"""What was found under each rule set, and which measures clearly differ from the first one's."""

from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from simulator.analysis.display.blocks import distinct
from simulator.analysis.shared.metrics import COMEBACK
from simulator.analysis.shared.outcomes import Outcomes
from simulator.analysis.shared.result import json_fields
from simulator.analysis.statistics.intervals import UNKNOWN, Estimate, wilson
from simulator.analysis.statistics.moments import Means
from simulator.analysis.variants.levels import GAMES_TO_LEAD, SKILL, games_from
from simulator.analysis.variants.measures import MINUTES, STALEMATES, Finding, Measure
from simulator.analysis.variants.skill import Measured
from simulator.analysis.variants.tables import Tables
from simulator.core.contract.game import Pace
from simulator.core.rules.schema import RuleSet
from simulator.policies.policy import Strategy
from simulator.runs.matches.match import Match


class Variant(NamedTuple):
    """A rule set, and who stands for each level of play under it."""

    rules: RuleSet
    random: Strategy
    sensible: Strategy
    strong: Strategy


class Company(NamedTuple):
    """Who plays under every rule set, and how fast people are taken to."""

    seats: Sequence[Strategy]
    levels: Sequence[Strategy]
    skilled: Strategy | None
    pace: Pace


class Changes(NamedTuple):
    moved: list[Measure]
    unmoved: list[Measure]
    cut: list[Measure]
    """The limit on a game's length may have moved these."""
    unknown: list[Measure]


class Findings:
    def __init__(
        self,
        variants: Sequence[Variant],
        company: Company,
        matches: Sequence[Match],
        tables: Tables,
        measured: Sequence[Measured],
        unused: Sequence[bool],
    ) -> None:
        self.variants, self.company, self.unused = variants, company, unused
        self.game, self.players = matches[0].game, matches[0].players
        self.names = distinct(variant.rules.label for variant in variants)
        self.outcomes = list(map(Outcomes, matches, tables.totals))
        self.spreads, self.games = tables.lengths, tables.moments.deals
        self.seatings = [each for part in measured for each in part.seatings]
        self.measures = {each.name: each for at in self.seatings for each in at.measures}
        self.measured_at = {each.name: at for at in self.seatings for each in at.measures}
        self.of = self._find(Means.independent([part.means for part in measured]))
        """By measure, and then by rule set."""

    def _find(self, means: Means) -> dict[str, list[Finding]]:
        count = len(self.variants)
        from_first = np.eye(count)[1:] - np.eye(count)[0]
        weights = np.kron(np.eye(len(self.measures)), from_first)
        implied = np.flatnonzero(np.repeat([each == MINUTES for each in self.measures], count - 1))
        changes = iter(means.combined(weights).together(implied.tolist()) if count > 1 else ())
        values = iter(zip(means.each(), means.deals, strict=True))
        found: dict[str, list[Finding]] = {name: [] for name in self.measures}
        for measure, index in product(self.measures.values(), range(count)):
            value = _bounded(measure, *next(values), self.outcomes[index].match.sides)
            change = next(changes) if index else Estimate(0.0, 0.0, 0.0)
            change = change.within(-1, 1) if measure.scale.percent else change
            value = (
                games_from(found[SKILL][index].value) if measure.name == GAMES_TO_LEAD else value
            )
            is_unlike = index and measure.name.startswith(COMEBACK) and self.on_comebacks(index)
            found[measure.name].append(Finding(value, UNKNOWN if is_unlike else change))
        return found

    def fields(self, index: int) -> dict[str, Any]:
        """One rule set's measures, for JSON."""
        return {name: json_fields(each[index]._asdict()) for name, each in self.of.items()}

    def on_comebacks(self, index: int) -> str:
        """Why they cannot be compared with the first rule set's, if they cannot."""
        rules = (self.variants[each].rules for each in (index, 0))
        own, firsts = map(self.game.comebacks.half_way, rules)
        if not (own and firsts):
            return "Comebacks do not compare, as a game may have no half-way."
        return "" if own == firsts else f"Comebacks do not compare: {own}, against {firsts}."

    def sides_differ(self, index: int) -> bool:
        return self.outcomes[index].match.sides != self.outcomes[0].match.sides

    def changes(self, index: int) -> Changes:
        moved, unmoved, cut, unknown = found = Changes([], [], [], [])
        for name, measure in self.measures.items():
            change, twin = self.of[name][index].difference, twin_of(measure)
            leeway = self.measured_at[name].leeways.get(name)
            if not measure.is_told or not self._compares(measure, index):
                continue
            if twin and change.sign in (0, self.of[twin][index].difference.sign):
                continue
            if change.sign:
                (cut if leeway and leeway.may_explain(change, index) else moved).append(measure)
            else:
                (unmoved if change.is_known else unknown).append(measure)
        elsewhere = {each.twin for each in moved}
        unmoved[:] = [each for each in unmoved if each.name not in elsewhere]
        return found

    def _compares(self, measure: Measure, index: int) -> bool:
        if measure.name.startswith(COMEBACK):
            return not (self.sides_differ(index) or self.on_comebacks(index))
        return not (self.sides_differ(index) and (measure.scale.change or measure.name[-1] == "]"))


def twin_of(measure: Measure) -> str:
    """The length among strong players is told in its own right."""
    return "" if measure.name == "length_strong" else measure.twin


def _bounded(measure: Measure, found: Estimate, games: float, sides: int) -> Estimate:
    if measure.scale.change:
        return found.within(-1 / sides, 1 - 1 / sides)
    if not measure.scale.percent:
        return found if measure.name == SKILL else found.within(0, np.inf)
    if measure.name.startswith((COMEBACK, STALEMATES)):
        return wilson(round(np.nan_to_num(found.value) * games), int(games))
    return found.within(0, 1)
