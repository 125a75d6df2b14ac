import numpy as np
import pytest
from scipy import stats

from simulator.analysis.statistics.intervals import critical_value, mean_of, rate_of, wilson
from simulator.analysis.statistics.moments import Means, Moments


@pytest.mark.parametrize(("successes", "trials"), [(0, 10), (3, 10), (625, 1000), (7, 7)])
def test_wilson_agrees_with_scipy(successes, trials):
    expected = stats.binomtest(successes, trials).proportion_ci(method="wilson")
    assert wilson(successes, trials)[1:] == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("freedom", [1, 30, 199, 200, 10**6])
@pytest.mark.parametrize("alpha", [0.05, 1e-4])
def test_the_critical_value_is_students(freedom, alpha):
    assert critical_value(freedom, alpha) == pytest.approx(stats.t.isf(alpha / 2, freedom), 1e-5)


def test_a_mean_from_counts_is_the_t_interval():
    values, counts = np.array([1, 2, 7]), np.array([5, 9, 3])
    expected = stats.ttest_1samp(values.repeat(counts), 0).confidence_interval()
    assert mean_of(values, counts)[1:] == pytest.approx(expected)


def test_shared_wins_narrow_a_rate():
    shares = np.array([0, 0.5, 1])
    assert rate_of(shares, np.array([50, 0, 50])) == wilson(50, 100)
    assert rate_of(shares, np.array([5, 90, 5])).half_width < wilson(50, 100).half_width / 2


def test_values_that_never_differed_still_get_a_width():
    assert mean_of(np.array([3]), np.array([1000])).half_width > 0
    same = Moments.of(np.tile(np.arange(1000) % 2, (2, 1))).means(1, 1)
    # The rule of three: no event in 1,000 leaves room for a rate of about 3 in 1,000.
    assert 0.003 < same.less(0).each()[0].high < 0.004


def test_a_paired_difference_is_the_paired_t_interval():
    luck, noise = np.random.default_rng(1).integers(0, 1000, (2, 400))
    values = np.array([luck, luck + noise // 10])
    expected = stats.ttest_rel(values[1], values[0]).confidence_interval()
    assert Moments.of(values).means(1, 0).less(0).each()[0][1:] == pytest.approx(expected)


@pytest.mark.parametrize("largest", [100, 10**8])
def test_products_of_many_figures_are_exact(largest):
    values = np.random.default_rng(2).integers(-largest, largest, (40, 50))
    exact = values.astype(object)
    assert (Moments.of(values).products == exact @ exact.T).all()


def test_sums_outgrow_machine_words_without_loss():
    total = Moments.of(np.array([[2**31]]))
    for _ in range(5):
        total += total
    assert total.products[0, 0] == 2**67


def _means(covariance):
    size = len(covariance)
    return Means(np.zeros(size), covariance, np.zeros(size), np.full(size, 1e9))


@pytest.mark.parametrize("count", [10, 400])
def test_independent_intervals_that_hold_together_are_as_wide_as_sidaks(count):
    expected = stats.norm.isf((1 - 0.95 ** (1 / count)) / 2)
    assert _means(np.eye(count)).together()[0].high == pytest.approx(expected, abs=0.03)


def test_copies_of_one_figure_need_no_correction():
    assert _means(np.ones((10, 10))).together()[0].high == pytest.approx(1.96, abs=0.03)
