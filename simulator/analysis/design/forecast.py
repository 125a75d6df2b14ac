"""Guesses a measure under every candidate, from noisy trials of a few.

A candidate's effect is the sum of its steps' effects, and of a term for each pair of them, which is
likely to be larger the larger those are. This is a Gaussian process with that as its kernel. A
library's would need the whole space as a matrix, where this looks each term up in a table.
"""

import itertools
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulator.runs.matches.match import Counts
from simulator.runs.matches.totals import Floats

_OF_PAIRS, _OF_THE_REST = 0.4, 0.15  # their spread, as a share of that of the steps' effects
_LEAST_EFFECT = 0.1  # of the usual one
_VAGUE = 3.0
_DIGITS = 8  # Beyond these, processors may differ.


class Guess(NamedTuple):
    """By candidate."""

    values: Floats
    errors: Floats


def forecast(candidates: NDArray[Any], steps: int, tried: Counts, found: Guess) -> Guess:
    """`found` is by each of `tried`, of which the first is the candidate that changes nothing."""
    rows, effects = candidates[tried], found.values - found.values[0]
    sizes, of_steps = _sizes(rows, steps, effects, found.errors)
    of_pairs = _OF_PAIRS**2 * np.outer(sizes, sizes)
    places = list(itertools.combinations(range(candidates.shape[1]), 2))
    pairs = np.unique(
        [(row[a], row[b]) for row in rows for a, b in places] or np.zeros((0, 2), int), axis=0
    )
    has = (rows[:, :, None] == np.arange(steps + 1)).any(axis=1)
    terms = np.hstack([has, has[:, pairs[:, 0]] & has[:, pairs[:, 1]]]).astype(float)
    priors = np.append(of_steps, of_pairs[*pairs.T])
    shared = found.errors[0] ** 2  # Today's value is in every effect.
    kernel = (terms * priors) @ terms.T + np.diag(_of_the_rest(rows, sizes)) + shared
    noise = np.diag(found.errors**2)
    inverse = np.linalg.inv(kernel + noise)
    weights = priors * (terms.T @ inverse @ effects)
    doubts = priors - priors**2 * ((terms.T @ inverse) * terms.T).sum(axis=1)

    def summed(by_term: Floats, by_pair: Floats) -> Floats:
        by_pair[*pairs.T] = by_term[steps + 1 :]
        total: Floats = by_term[candidates].sum(axis=1)
        for a, b in places:
            total += by_pair[candidates[:, a], candidates[:, b]]
        return total

    values = summed(weights, np.zeros_like(of_pairs))
    variances = summed(doubts, of_pairs) + _of_the_rest(candidates, sizes) + shared
    values[tried] = kernel @ inverse @ effects
    variances[tried] = (noise - noise @ inverse @ noise).diagonal()
    errors = np.sqrt(variances.clip(0))
    return Guess((found.values[0] + values).round(_DIGITS), errors.round(_DIGITS))


def _sizes(
    rows: NDArray[Any], steps: int, effects: Floats, errors: Floats
) -> tuple[Floats, Floats]:
    """By step, how large its effect seems, and the variance to allow it. The filler has none."""
    is_single = (rows < steps).sum(axis=1) == 1
    singles, seen = rows[is_single, 0], np.hypot(effects, errors)[is_single]
    usual = float(np.sqrt(np.mean(seen**2))) if len(seen) else 1.0
    sizes, variances = np.full(steps + 1, usual), np.full(steps + 1, usual**2)
    sizes[singles] = seen + _LEAST_EFFECT * usual
    variances[singles] = (_VAGUE * sizes[singles]) ** 2
    sizes[-1] = variances[-1] = 0
    return sizes, variances


def _of_the_rest(rows: NDArray[Any], sizes: Floats) -> Floats:
    """The variance of what neither steps nor pairs account for, which takes three steps."""
    own = sizes[rows]
    variances: Floats = (_OF_THE_REST * own.sum(axis=1)) ** 2 * (np.count_nonzero(own, axis=1) > 2)
    return variances
