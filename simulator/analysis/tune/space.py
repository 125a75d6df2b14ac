"""The parameters to tune, and the CMA-ES search over them."""

import math
import warnings
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from simulator.core.notation.errors import InputError, match_name, normal_name, quoted
from simulator.policies.policy import LEVELS, Param, Strategy, parse_param
from simulator.runs.matches.totals import Floats

_DIGITS_OF_RANGE = 3
_LEAST_DIMENSIONS = 2  # the library does not search a line, so that gets an idle second axis
_LEAST_SPREAD = 0.005
_NEAR_BOUND = 0.02  # of the range, since the search comes ever closer to a bound
_LEAST_WHOLE_SPREAD = 0.25  # of a step, so that the neighbouring whole numbers are still tried

Wanted = str | Sequence[str] | Mapping[str, object] | None


class Axis(NamedTuple):
    """One parameter, with its range laid over the interval from 0 to 1."""

    key: str
    low: int | float
    high: int | float
    whole: bool
    start: int | float

    @property
    def span(self) -> float:
        """Each whole number gets an equal stretch, those at the ends too."""
        return self.high - self.low + self.whole

    def place(self, value: float) -> float:
        return min(max((value - self.low + self.whole / 2) / self.span, 0.0), 1.0)

    def value(self, place: float) -> float:
        """Rounded to about a thousandth of the range, so that a spec is short and exact."""
        exact = self.low + place * self.span
        if self.whole:
            return int(min(math.floor(exact), self.high))
        digits = _DIGITS_OF_RANGE - round(math.log10(self.span))
        return float(min(max(round(exact, digits) + 0.0, self.low), self.high))

    def is_at_bound(self, value: float) -> bool:
        """A switch, which has nothing but its two ends, is not."""
        if self.whole:
            return self.high - self.low > 1 and value in (self.low, self.high)
        return min(value - self.low, self.high - value) <= _NEAR_BOUND * self.span

    @property
    def text(self) -> str:
        return f"{self.key}={self.low}..{self.high}"


def choose_axes(strategy: Strategy, wanted: Wanted, idle: Collection[str]) -> tuple[Axis, ...]:
    """The parameters that are named, each as `KEY`, `KEY=LOW..HIGH` or a decision; or else all."""
    free = {
        f"{decision}.{name}": Axis(
            f"{decision}.{name}", param.low, param.high, param.whole, choice.values[name]
        )
        for decision, choice in strategy.choices.items()
        for name, param in choice.policy.params.items()
        if param.low < param.high and param is not LEVELS and decision not in idle
    }
    if isinstance(wanted, Mapping):
        wanted = [_ranged(key, ends) for key, ends in wanted.items()]
    texts = [wanted] if isinstance(wanted, str) else wanted or ()
    named = [part for text in texts for part in str(text).split(",") if part.strip()]
    for text in named:
        if (decision := normal_name(text.partition(".")[0])) in idle:
            raise InputError(f"these rules have no decision {decision}, so it cannot be tuned")
    if not free:
        raise InputError(
            f"{strategy.label} has no parameters to tune under these rules; "
            "`upcard strategies GAME` lists the policies that have some"
        )
    chosen = {axis.key: axis for text in named for axis in _named_axes(free, text)}
    return tuple((chosen or free).values())


def _ranged(key: str, ends: object) -> str:
    if isinstance(ends, range) and ends:
        ends = ends[0], ends[-1]
    return f"{key}={'..'.join(map(str, ends)) if isinstance(ends, tuple | list) else ends}"


def _named_axes(free: dict[str, Axis], text: str) -> list[Axis]:
    typed, ranged, limits = text.partition("=")
    decisions = {key.partition(".")[0]: None for key in free}
    name = match_name(typed, free if ranged else [*free, *decisions], "parameter")
    if name in decisions:
        return [axis for key, axis in free.items() if key.startswith(f"{name}.")]
    return [_narrowed(free[name], limits) if ranged else free[name]]


def _narrowed(axis: Axis, limits: str) -> Axis:
    kind = int if axis.whole else float
    param = Param(kind(axis.start), low=axis.low, high=axis.high)
    ends = [parse_param(param, axis.key, end) for end in limits.split("..")]
    if len(ends) != 2 or ends[0] >= ends[1]:
        raise InputError(f"give a range from low to high, as in {axis.text}, not {quoted(limits)}")
    return axis._replace(low=ends[0], high=ends[1])


def usual_population(axes: Sequence[Axis]) -> int:
    """Twice what CMA-ES takes for exact figures, since ours are noisy."""
    return 2 * (4 + int(3 * math.log(len(axes))))


class Evolution:
    """CMA-ES on the unit cube. It leaves no files, and leaves NumPy's global generator alone."""

    def __init__(self, axes: Sequence[Axis], population: int, spread: float, seed: int) -> None:
        with warnings.catch_warnings(action="ignore"):
            import cma

        idle = max(0, _LEAST_DIMENSIONS - len(axes))
        least = [_LEAST_WHOLE_SPREAD / axis.span if axis.whole else 0 for axis in axes] + [0] * idle
        generator = np.random.default_rng(seed)
        options = {
            "bounds": [0, 1],
            "popsize": population,
            "minstd": np.maximum(least, min(_LEAST_SPREAD, spread)),
            "randn": lambda *shape: generator.standard_normal(shape),
            "seed": math.nan,
            "verbose": -10,
        }
        start = [axis.place(axis.start) for axis in axes] + [0.5] * idle
        self._strategy = cma.CMAEvolutionStrategy(start, spread, options)

    def ask(self) -> list[list[float]]:
        return [point.tolist() for point in self._strategy.ask()]

    def tell(self, points: Sequence[Sequence[float]], merits: Floats) -> None:
        with warnings.catch_warnings(action="ignore"):  # Equal merits are no cause for alarm.
            self._strategy.tell([np.array(point) for point in points], (-merits).tolist())

    def centre(self) -> list[float]:
        return [float(place) for place in self._strategy.result.xfavorite]
