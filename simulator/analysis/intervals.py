"""Estimates with their 95% intervals."""

import math
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Z = NormalDist().inv_cdf(0.975)


class Estimate(NamedTuple):
    """What there are too few games to tell is NaN."""

    value: float
    low: float
    high: float


UNKNOWN = Estimate(math.nan, math.nan, math.nan)


def wilson(successes: float, trials: int) -> Estimate:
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
    half = student_t(total - 1) * math.sqrt(variance / total) or Z**2 / (total + Z**2)
    return Estimate(mean, mean - half, mean + half)


def rate_of(shares: NDArray[Any], counts: NDArray[Any]) -> Estimate:
    """The mean of shares from 0 to 1: by Wilson if all are whole, and otherwise by the variance."""
    if np.all((shares == 0) | (shares == 1) | (counts == 0)) or counts.sum() == 1:
        return wilson(math.fsum(shares * counts), int(counts.sum()))
    value, low, high = mean_of(shares, counts)
    return Estimate(value, max(low, 0.0), min(high, 1.0))


def student_t(freedom: int) -> float:
    """The 97.5% point. SciPy is slow to import, and for many games a series gives six digits."""
    if freedom >= 200:
        return Z + (Z**3 + Z) / (4 * freedom) + (5 * Z**5 + 16 * Z**3 + 3 * Z) / (96 * freedom**2)
    from scipy.special import stdtrit

    return float(stdtrit(freedom, 0.975))
