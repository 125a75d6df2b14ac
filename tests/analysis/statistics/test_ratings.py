import numpy as np
import pytest

from simulator.analysis.statistics.moments import Means
from simulator.analysis.statistics.ratings import DRAWN, cycles, ratings


def _scores(values, covariance=None):
    size = len(values)
    covariance = np.zeros((size, size)) if covariance is None else covariance
    return Means(np.array(values), covariance, np.zeros(size), np.full(size, 1e6))


def test_ratings_are_recovered_from_the_scores_that_they_expect():
    true = np.array([300, 100, -50, -350])
    chances = 1 / (1 + 10 ** ((true - true[:, None]) / 400))
    scores = 0.5 + (chances - 0.5).sum(axis=1) / 3 / (1 - DRAWN)
    assert ratings(_scores(scores)).values == pytest.approx(true, abs=1e-3)


def test_never_winning_is_1200_points_behind():
    assert ratings(_scores([1.0, 0.0])).values == pytest.approx([600, -600], abs=0.2)


def test_the_error_of_a_rating_follows_its_slope():
    scores, nudge = np.array([0.7, 0.5, 0.3]), np.array([2e-4, -3e-4, 1e-4])
    moved = ratings(_scores(scores + nudge)).values - ratings(_scores(scores - nudge)).values
    errors = ratings(_scores(scores, np.outer(nudge, nudge))).errors
    assert errors == pytest.approx(abs(moved) / 2, rel=1e-2)


@pytest.mark.parametrize(
    ("wins", "expected"),
    [
        ("01 02 12", []),
        ("01 12 20", [[0, 1, 2]]),
        ("01 12 23 30", [[0, 1, 2, 3]]),
        ("01 12 23 30 31", [[1, 2, 3]]),
        ("01 12 20 03 34 45 53", [[0, 1, 2], [3, 4, 5]]),
    ],
)
def test_the_shortest_cycle_of_each_group_is_found(wins, expected):
    beats = np.zeros((6, 6), bool)
    for winner, loser in wins.split():
        beats[int(winner), int(loser)] = True
    assert cycles(beats) == expected
