import numpy as np

from simulator.analysis.statistics.intervals import Bets, mean_of

VALUES = np.array([-1.0, 0.0, 1.0])


def test_looking_often_fools_a_plain_interval_but_not_the_sequence():
    runs, looks = 200, 40
    draws = np.random.default_rng(3).multinomial(25, [0.25, 0.5, 0.25], (runs, looks))
    plain = sequential = 0
    for run in draws.cumsum(axis=1):
        plain += any(mean_of(VALUES, counts).sign for counts in run)
        sequential += any(Bets(VALUES, counts, -1, 1).rule_out(0) for counts in run)
    assert sequential <= 0.05 * runs < 0.2 * runs < plain


def test_the_interval_is_all_that_is_not_ruled_out():
    bets = Bets(VALUES, np.array([200, 500, 300]), -1, 1)
    value, low, high = bets.interval()
    assert value == 0.1
    tried = [low - 1e-6, low + 1e-6, high - 1e-6, high + 1e-6]
    assert [bets.rule_out(mean) for mean in tried] == [True, False, False, True]


def test_the_sequence_is_less_than_twice_as_wide_as_a_plain_interval():
    for deals in (10**2, 10**4, 10**6):
        counts = np.array([1, 2, 1]) * deals
        ratio = Bets(VALUES, counts, -1, 1).interval().high / mean_of(VALUES, counts).high
        assert 1 < ratio < 2


def test_deals_that_never_differ_decide_nothing():
    _, low, high = Bets(np.array([0.0]), np.array([1000]), -1, 1).interval()
    assert -0.01 < low < 0 < high < 0.01
