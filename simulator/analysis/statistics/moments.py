"""Means over deals, for figures that were measured on the same deals and so move together."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from simulator.analysis.statistics.intervals import (
    ALPHA,
    UNKNOWN,
    Estimate,
    Z,
    critical_value,
    tail_beyond,
)
from simulator.runs.matches.match import Summable
from simulator.runs.matches.totals import Floats

Integers = NDArray[Any]

_EXACT_IN_FLOATS = 1 << 53
_FEW_FIGURES = 128  # Below this BLAS saves little, and its idle threads spin on the games' cores.
_MOST_DRAWN = 300  # Past this, the plain correction of Bonferroni stands in.
_DRAWS = 20_000


def by_deal(values: Integers, games_a_deal: int) -> Integers:
    """Add up each deal's games, along the last axis."""
    totals = values[..., ::games_a_deal].astype(np.int64)
    for turn in range(1, games_a_deal):
        totals += values[..., turn::games_a_deal]
    return totals


def _products(values: Integers) -> Integers:
    """Floats multiply many figures far faster, and are exact while the sums stay small."""
    figures, deals = values.shape
    if figures > _FEW_FIGURES and deals * int(abs(values).max(initial=0)) ** 2 < _EXACT_IN_FLOATS:
        floats = values.astype(float)
        return np.asarray(floats @ floats.T, np.int64)
    return np.asarray(np.einsum("id,jd->ij", values, values))


@dataclass(frozen=True)
class Moments(Summable):
    """The sums, and the sums of products, of some whole numbers that each deal gives."""

    deals: int
    sums: Integers
    products: Integers

    @classmethod
    def of(cls, values: Integers) -> "Moments":
        """`values` is by figure, then by deal."""
        wide = values.astype(np.int64, copy=False)
        return cls(wide.shape[1], wide.sum(axis=1), _products(wide))

    def means(self, units: ArrayLike, steps: ArrayLike) -> "Means":
        """The mean of each figure, divided by its unit.

        A figure's step is how far one game that went otherwise would move its deal's value.
        """
        count, ones = max(self.deals, 1), np.ones(len(self.sums))
        unit, sums = ones * np.asarray(units), self.sums.astype(float)
        scatter = self.products.astype(float) - np.outer(sums, sums) / count
        covariance = scatter / np.outer(unit, unit) / (count * max(count - 1, 1))
        slack = (ones * Z * np.asarray(steps) / count) ** 2
        return Means(sums / (unit * count), covariance, slack, ones * self.deals)


@dataclass(frozen=True)
class Means:
    """Some means, with all that is needed to give an interval for any weighted sum of them."""

    values: Floats
    covariance: Floats

    slack: Floats
    """Variance allowed for what is too rare to have been seen yet, as in Wilson's interval."""

    deals: Floats

    @classmethod
    def independent(cls, parts: Sequence["Means"]) -> "Means":
        """The means of runs that shared no deal, one after another."""
        values = np.concatenate([part.values for part in parts])
        covariance, start = np.zeros((len(values), len(values))), 0
        for part in parts:
            block = slice(start, start := start + len(part.values))
            covariance[block, block] = part.covariance
        slack = np.concatenate([part.slack for part in parts])
        return cls(values, covariance, slack, np.concatenate([part.deals for part in parts]))

    def combined(self, weights: ArrayLike) -> "Means":
        """A weighted sum for each row of weights."""
        rows = np.atleast_2d(np.asarray(weights, float))
        return Means(
            rows @ self.values,
            rows @ self.covariance @ rows.T,
            (rows**2 * self.slack).max(axis=1),
            np.where(rows != 0, self.deals, self.deals.max()).min(axis=1),
        )

    def chosen(self, indices: ArrayLike) -> "Means":
        return self.combined(np.eye(len(self.values))[np.asarray(indices)])

    def less(self, index: int) -> "Means":
        """Each of the other means, less this one."""
        each = np.eye(len(self.values))
        return self.combined(np.delete(each, index, axis=0) - each[index])

    @property
    def errors(self) -> Floats:
        errors: Floats = np.sqrt(self.covariance.diagonal().clip(0) + self.slack)
        return errors

    def each(self, alpha: float = ALPHA) -> list[Estimate]:
        """Intervals of which each misses with a chance of `alpha`."""
        return [
            _estimate(float(value), float(error), int(deals), alpha)
            for value, error, deals in zip(self.values, self.errors, self.deals, strict=True)
        ]

    def together(self, implied: Sequence[int] = ()) -> list[Estimate]:
        """Intervals that all hold at once, 95% of the time: the single-step max-t method.

        Figures that are `implied` by others, as minutes are by moves, are no further comparisons.
        """
        if len(self.values) <= 1:
            return self.each()
        if len(self.values) > _MOST_DRAWN:
            return self.each(ALPHA / len(self.values))
        correlation = self.covariance / np.outer(self.errors, self.errors)
        np.fill_diagonal(correlation, 1)
        correlation = np.delete(np.delete(correlation, [*implied], 0), [*implied], 1)
        spreads, axes = np.linalg.eigh(correlation)
        root = (axes * np.sqrt(spreads.clip(0))) @ axes.T
        worst = abs(root @ _normal_draws(len(root))).max(axis=0)
        return self.each(min(ALPHA, 2 * tail_beyond(float(np.quantile(worst, 1 - ALPHA)))))


def _estimate(value: float, error: float, deals: int, alpha: float) -> Estimate:
    half = critical_value(deals - 1, alpha) * error if deals > 1 else math.nan
    return Estimate(value, value - half, value + half) if deals else UNKNOWN


@lru_cache(maxsize=2)
def _normal_draws(figures: int) -> Floats:
    """Always the same, so that an interval depends on the games alone."""
    return np.random.default_rng(0).standard_normal((figures, _DRAWS))
