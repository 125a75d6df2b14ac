"""Estimates with their 95% intervals, and intervals that hold however often they are looked at.

A gambler who thinks that a mean is not `m` stakes a fixed share of their wealth on each value's
falling above `m`, or below it. If the mean is `m` the bets are fair, and by Ville's inequality the
wealth ever grows twentyfold with a chance of 5% at most. The interval holds each `m` against which
it has not. See Waudby-Smith and Ramdas, "Estimating means of bounded random variables by betting".

The money is split between gamblers with fixed stakes, so the order of the values does not matter,
and their counts are all that has to be kept.
"""

import math
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulator.runs.matches.match import Counts
from simulator.runs.matches.totals import Floats

ALPHA = 0.05
Z = NormalDist().inv_cdf(1 - ALPHA / 2)
_ENOUGH_VARIETY = 30  # values that differ from the commonest, for their variance to be trusted
# Bold stakes find large differences soonest, and timid ones small differences.
_STAKES = 0.95 * 0.5 ** (np.arange(32) / 2)
_PURSES = 0.92 ** np.arange(len(_STAKES))
_LOG_PURSES = np.log(np.tile(_PURSES / _PURSES.sum() / 2, 2))
_MARGIN = 1e-12


class Interval(NamedTuple):
    """An estimate as users get it, with nothing else to keep working."""

    value: float
    low: float
    high: float


class Estimate(NamedTuple):
    """What there are too few games to tell is NaN."""

    value: float
    low: float
    high: float

    @property
    def half_width(self) -> float:
        return (self.high - self.low) / 2

    @property
    def margin(self) -> float:
        """The distance to the further end, so that `value ± margin` covers the interval."""
        return max(self.value - self.low, self.high - self.value)

    @property
    def is_known(self) -> bool:
        """Whether there were enough games for an interval."""
        return not math.isnan(self.half_width)

    @property
    def sign(self) -> int:
        """1 or -1 if the whole interval lies on that side of zero, and otherwise 0."""
        return int(self.low > 0) - int(self.high < 0)

    def shifted(self, by: float) -> "Estimate":
        return Estimate(self.value + by, self.low + by, self.high + by)

    def within(self, least: float, most: float) -> "Estimate":
        """Without the part of the interval that is impossible."""
        return Estimate(self.value, max(self.low, least), min(self.high, most))


UNKNOWN = Estimate(math.nan, math.nan, math.nan)


def wilson(successes: float, trials: float) -> Estimate:
    """A rate over independent games."""
    if not trials:
        return UNKNOWN
    rate = successes / trials
    centre = (successes + Z**2 / 2) / (trials + Z**2)
    half = Z * math.sqrt(trials * rate * (1 - rate) + Z**2 / 4) / (trials + Z**2)
    return Estimate(rate, max(0.0, min(rate, centre - half)), min(1.0, max(rate, centre + half)))


def mean_of(values: NDArray[Any], counts: NDArray[Any]) -> Estimate:
    """The mean of independent values, each of which came up so many times."""
    total = int(counts.sum())
    if not total:
        return UNKNOWN
    mean = math.fsum(values * counts) / total
    if total == 1:
        return Estimate(mean, math.nan, math.nan)
    variance = math.fsum((values - mean) ** 2 * counts) / (total - 1)
    # Values that have not yet differed still may: allow for one unit, at Wilson's rate for none.
    half = critical_value(total - 1) * math.sqrt(variance / total) or Z**2 / (total + Z**2)
    return Estimate(mean, mean - half, mean + half)


def bounded_mean(values: NDArray[Any], counts: NDArray[Any], least: float, most: float) -> Estimate:
    """As `mean_of`, for values between known bounds.

    Where few have differed, their variance says too little. The interval then also covers that of
    Agresti and Coull, who add about two values at each bound.
    """
    found = mean_of(values, counts)
    _, kinds = np.unique(values, return_inverse=True)
    if counts.any() and counts.sum() - np.bincount(kinds, counts).max() < _ENOUGH_VARIETY:
        padded, weights = np.append(values, [least, most]), np.append(counts, [Z**2 / 2] * 2)
        total = math.fsum(weights)
        centre = math.fsum(padded * weights) / total
        half = Z * math.sqrt(math.fsum((padded - centre) ** 2 * weights)) / total
        low, high = np.fmin(found.low, centre - half), np.fmax(found.high, centre + half)
        found = Estimate(found.value, float(low), float(high))
    return found.within(least, most)


def rate_of(shares: NDArray[Any], counts: NDArray[Any]) -> Estimate:
    """The mean of shares from 0 to 1: by Wilson if all are whole, and otherwise by the variance."""
    if np.all((shares == 0) | (shares == 1) | (counts == 0)) or counts.sum() == 1:
        return wilson(math.fsum(shares * counts), int(counts.sum()))
    return bounded_mean(shares, counts, 0.0, 1.0)


def critical_value(freedom: float, alpha: float = ALPHA) -> float:
    """Student's two-sided point. SciPy is slow to import, and for many games a series will do."""
    if freedom >= 200:
        z = -NormalDist().inv_cdf(alpha / 2)
        return z + (z**3 + z) / (4 * freedom) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * freedom**2)
    from scipy.special import stdtrit

    return -float(stdtrit(freedom, alpha / 2))


def tail_beyond(z: float) -> float:
    return NormalDist().cdf(-z)


class Bets(NamedTuple):
    """Independent values that lie between known bounds, and how often each came up."""

    values: Floats
    counts: Counts
    least: float
    most: float

    def rule_out(self, mean: float) -> bool:
        return self._evidence(mean) > 0

    def interval(self) -> Estimate:
        if not self.counts.sum():
            return UNKNOWN
        mean = float(self.values @ self.counts / self.counts.sum())
        return Estimate(mean, self._edge(mean, self.least), self._edge(mean, self.most))

    def _evidence(self, mean: float) -> float:
        """The logarithm of the wealth won against this mean, over that which rules it out."""
        room_below, room_above = max(mean - self.least, _MARGIN), max(self.most - mean, _MARGIN)
        stakes = np.concatenate([_STAKES / room_below, -_STAKES / room_above])
        growth = np.log1p(np.outer(stakes, self.values - mean)) @ self.counts
        return float(np.logaddexp.reduce(growth + _LOG_PURSES)) + math.log(ALPHA)

    def _edge(self, mean: float, bound: float) -> float:
        from scipy.optimize import brentq

        return float(brentq(self._evidence, mean, bound)) if self.rule_out(bound) else bound


def clustered_mean(sums: Any, counts: Any, is_rate: bool) -> Estimate:
    """The ratio of two sums over games. A rate has Wilson's interval, for as many independent
    trials as would give its variance, after Korn and Graubard."""
    games, rows = len(sums), int(counts.sum())
    mean = math.fsum(sums) / rows
    if games == 1:
        return Estimate(mean, math.nan, math.nan)
    scatter = math.fsum(np.square(sums - mean * counts)) * games / (games - 1)
    half = critical_value(games - 1) * math.sqrt(scatter) / rows
    if not is_rate:
        return Estimate(mean, mean - half, mean + half)
    trials = min(rows, mean * (1 - mean) * (Z / half) ** 2) if half else games
    return wilson(mean * trials, trials)._replace(value=mean)


def rate_by_game(games: Any, flags: Any) -> Estimate:
    """How often a flag is set, in rows of which those from one game are not independent."""
    if not len(games):
        return Estimate(math.nan, math.nan, math.nan)
    _, which = np.unique(games, return_inverse=True)
    return clustered_mean(np.bincount(which, flags), np.bincount(which), is_rate=True)
