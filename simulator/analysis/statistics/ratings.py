"""Ratings by Bradley and Terry's model, on Elo's scale, and the cycles that no rating can show."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from simulator.analysis.statistics.moments import Means
from simulator.runs.totals import Floats

ELO = 400 / math.log(10)

DRAWN = 0.002
"""This share of all meetings counts as drawn, so that never winning gives a finite rating."""


def ratings(scores: Means) -> Means:
    """Ratings that average zero, from each entrant's mean score against equally many of each other.

    They are those that expect just these scores. Their errors come by the delta method.
    """
    from scipy.optimize import minimize
    from scipy.special import expit

    count = len(scores.values)
    leads = (1 - DRAWN) * (count - 1) * (scores.values - scores.values.mean())
    centring = np.full((count, count), 1 / count)

    def misfit(strengths: Floats) -> tuple[float, Floats]:
        gaps = strengths[:, None] - strengths
        pull = centring @ strengths
        loss = np.logaddexp(gaps / 2, -gaps / 2).sum() / 2 + (pull / 2 - leads) @ strengths
        return float(loss), (expit(gaps) - 0.5).sum(axis=1) - leads + pull

    def curvature(strengths: Floats) -> Floats:
        chances = expit(strengths[:, None] - strengths)
        weights = chances * (1 - chances)
        return np.asarray(np.diag(weights.sum(axis=1)) - weights + centring)

    fit = minimize(
        misfit, np.zeros(count), jac=True, hess=curvature, method="trust-exact", tol=1e-9
    )
    slopes = (np.linalg.inv(curvature(fit.x)) - centring) * (1 - DRAWN) * (count - 1)
    return replace(scores.combined(ELO * slopes), values=ELO * fit.x)


def cycles(beats: NDArray[np.bool_]) -> list[list[int]]:
    """The shortest cycle in each group whose members all lead round to one another."""
    from scipy.sparse.csgraph import connected_components, shortest_path

    _, groups = connected_components(beats, connection="strong")
    distances, previous = shortest_path(beats, unweighted=True, return_predecessors=True)
    round_trips = np.where(beats.T, distances, np.inf)
    found = []
    for group in np.flatnonzero(np.bincount(groups) > 1):
        inside = np.where((groups == group)[:, None], round_trips, np.inf)
        first, last = map(int, np.unravel_index(inside.argmin(), inside.shape))
        cycle = [last]
        while cycle[0] != first:
            cycle.insert(0, int(previous[first, cycle[0]]))
        found.append(cycle)
    return sorted(found)
