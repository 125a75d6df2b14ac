"""The candidates that were played on fresh deals: whether each meets the goals, and their order."""

import math
from typing import Any, NamedTuple

import numpy as np

from simulator.analysis.design.goals import Goal
from simulator.analysis.design.search import MORE_STALLS, PRICE, cost_of, relative
from simulator.analysis.design.space import in_words
from simulator.analysis.design.trials import DesignSettings
from simulator.analysis.statistics.intervals import Estimate
from simulator.analysis.variants.findings import Findings
from simulator.analysis.variants.measures import MINUTES


class Design(NamedTuple):
    rules: str
    """As `--rules` takes them."""
    changes: dict[str, Any]
    words: str
    misses: list[str]
    """The goals that it does not meet on the fresh deals, and `stalls` if it does that."""
    is_clear: bool
    """It meets every goal by more than luck could account for."""
    place: int
    """Among the findings."""

    @property
    def meets(self) -> bool:
        return not self.misses


STALLS = "stalls"


def ranked_designs(
    plan: DesignSettings, found: Findings, boldness: dict[int, float]
) -> list[Design]:
    """`boldness` is by place among the findings, for each that is an answer."""
    designs = [_design(plan, found, place) for place in boldness]
    return sorted(designs, key=lambda each: _order(plan, found, each, boldness[each.place]))


def _design(plan: DesignSettings, found: Findings, place: int) -> Design:
    schema, rules = found.game.schema, found.variants[place].rules
    margins = {goal: _margin(found, goal, place) for goal in plan.goals if goal.bound is not None}
    misses = [goal.text for goal, each in margins.items() if not each.value >= 0]
    if any(found.of[name][place].difference.value > MORE_STALLS for name in plan.stalls):
        misses.append(STALLS)
    changes = {key: rules.to_dict()[key] for key in rules.changes_from(plan.rules)}
    words = in_words(schema, plan.rules, rules) or "Keep the rules as they are."
    is_clear = not misses and all(each.low >= 0 for each in margins.values())
    return Design(schema.spec(rules), changes, words, misses, is_clear, place)


def _margin(found: Findings, goal: Goal, place: int) -> Estimate:
    """By how much the goal is met. Today's error counts in full, as if they shared no deals."""
    today, own = (found.of[goal.measure][each].value for each in (0, place))
    margin = goal.way * (own.value - goal.threshold(today.value))
    half = own.margin
    if goal.is_multiple and goal.bound:
        half = math.hypot(half, goal.bound * today.margin) if place else abs(goal.bound - 1) * half
    return Estimate(margin, margin - half, margin + half)


def _order(
    plan: DesignSettings, found: Findings, design: Design, boldness: float
) -> tuple[float, ...]:
    if not plan.goals:
        return (found.of[MINUTES][design.place].value.value,)
    short = gain = moved = 0.0
    for goal in plan.goals:
        measure = found.measures[goal.measure]
        today, own = (found.of[goal.measure][each].value.value for each in (0, design.place))
        change = float(np.nan_to_num(relative(measure, own, today)))
        moved += abs(change) / len(plan.goals)
        if goal.bound is None:
            gain += goal.way * change
        else:
            short += max(goal.way * (relative(measure, goal.threshold(today), today) - change), 0)
    cost = PRICE * cost_of(len(design.changes), boldness, moved)
    return (
        STALLS in design.misses,
        not design.meets,
        not design.is_clear,
        short + cost - gain * design.meets,
    )
