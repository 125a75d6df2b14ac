"""Goals, such as `moves<=0.75x` or `skill=max`."""

import itertools
import math
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from simulator.analysis.display.blocks import listed
from simulator.analysis.variants.measures import Measure
from simulator.core.notation.errors import (
    LONGEST_QUOTE,
    InputError,
    normal_name,
    quoted,
    suggestion,
)

MOST_GOALS = 10
_SIGNS = str.maketrans(
    {"≤": "<=", "≥": ">=", "×": "x", "−": "-", "’": "", "‘": "", "'": "", '"': ""}
)
_GOAL = re.compile(r"(?P<name>[^<>=]*)(?P<sign>[<>=]*)(?P<value>.*)")
_VALUE = re.compile(r"(?P<number>[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?)(?P<unit>[x%]?)")
_WAYS = {"<=": -1, "<": -1, "=<": -1, ">=": 1, ">": 1, "=>": 1}
_ENDS = {"min": -1, "max": 1}


class Goal(NamedTuple):
    measure: str
    way: int
    """1 if more is wanted, and -1 if less is."""
    bound: float | None
    """Without one, as much or as little as can be."""
    is_multiple: bool = False

    @property
    def text(self) -> str:
        if self.bound is None:
            return f"{self.measure}={'max' if self.way > 0 else 'min'}"
        sign = ">=" if self.way > 0 else "<="
        return f"{self.measure}{sign}{self.bound:.12g}{'x' * self.is_multiple}"

    def threshold(self, today: float) -> float:
        assert self.bound is not None
        return self.bound * today if self.is_multiple else self.bound

    def in_words(self, measure: Measure, today: float) -> str:
        label = measure.scale.label[0].lower() + measure.scale.label[1:]
        if self.bound is None:
            return f"the {'highest' if self.way > 0 else 'lowest'} {label.partition(',')[0]}"
        value = self.threshold(today) * (100 if measure.scale.percent else 1)
        number = f"{float(f'{value:.3g}'):,g}{'%' * measure.scale.percent}"
        number = f"{self.bound:g} times today's" if math.isnan(value) else number
        return f"{label} {'at least' if self.way > 0 else 'at most'} {number}"


def read_goals(typed: Sequence[object], measures: Mapping[str, Measure]) -> tuple[Goal, ...]:
    goals = tuple(dict.fromkeys(_read_goal(str(each), measures) for each in typed))
    if len(goals) > MOST_GOALS:
        raise InputError(f"give at most {MOST_GOALS} goals, not {len(goals)}")
    for one, other in itertools.permutations(goals, 2):
        is_opposed = (one.measure, one.is_multiple, one.way) == (
            other.measure,
            other.is_multiple,
            -other.way,
        )
        if is_opposed and one.way > 0 and _clash(one.bound, other.bound):
            raise InputError(f"no game has both {one.text} and {other.text}; keep one")
    return goals


def _clash(least: float | None, most: float | None) -> bool:
    return least is most if least is None or most is None else least > most


def _read_goal(typed: str, measures: Mapping[str, Measure]) -> Goal:
    text = "".join(typed[:LONGEST_QUOTE].translate(_SIGNS).split()).casefold()
    parts = _GOAL.fullmatch(text)
    assert parts
    measure = _find_measure(parts["name"], measures)
    name, sign, value = measure.name, parts["sign"], parts["value"]
    if sign in ("=", "==") and value[:3] in _ENDS:
        return Goal(name, _ENDS[value[:3]], None)
    number = _VALUE.fullmatch(value)
    if sign not in _WAYS or not number or not math.isfinite(float(number["number"])):
        near = _VALUE.search(value.replace(",", "."))
        like = (
            f"{name}={value[:3]}"
            if value[:3] in _ENDS
            else f"{name}{'>=' if '>' in sign else '<='}{near[0] if near else '0.75x'}"
        )
        raise InputError(
            f"cannot read the goal {quoted(typed)}; did you mean '{like}'? A goal has <= or >= "
            "and a number, a percentage or a multiple, or else =min or =max. Quote it for the shell"
        )
    bound, unit = float(number["number"]), number["unit"]
    if unit == "%" and not measure.scale.percent:
        raise InputError(f"{name} is not a rate; did you mean '{name}{sign}{bound / 100:g}x'?")
    if measure.scale.percent and not unit and abs(bound) > 1:
        raise InputError(f"{name} is a rate, up to 1; did you mean '{name}{sign}{bound:g}%'?")
    if unit == "x" and bound <= 0:
        raise InputError(f"a multiple must be above 0, unlike that of {quoted(typed)}")
    return Goal(name, _WAYS[sign], bound / 100 if unit == "%" else bound, unit == "x")


def _find_measure(typed: str, measures: Mapping[str, Measure]) -> Measure:
    name = normal_name(typed)
    if name in measures:
        return measures[name]
    if rate := re.match(r"(win|loss)_rate", name):
        seats = [each for each in measures if each.startswith(rate[0])]
        way_out = (
            f"there are {listed(seats)}" if seats else "name who sits at your table with --seat"
        )
        raise InputError(f"{rate[0]}[N] is for the Nth --seat, from 0; {way_out}")
    plain = ", ".join(each.name for each in measures.values() if not each.twin)
    raise InputError(
        f"unknown measure {quoted(typed)}; {suggestion(name, measures, f'choose from {plain}')}"
    )
