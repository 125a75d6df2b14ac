"""A small version of scripts/coverage."""

import pytest
from scipy import stats

from tests.analysis.calibration import TRIALS, Kind, at, coverage, findings, load_turned

pytestmark = pytest.mark.slow


SEEDS = range(150)
LONGER = 100
FEWEST = stats.binom.ppf(0.001, len(SEEDS), 0.95) / len(SEEDS)


def test_each_kind_of_interval_holds_the_truth_as_often_as_it_claims():
    load_turned()
    shares = {
        kind: share
        for trial in TRIALS
        for kind, share in zip(trial.kinds, coverage(trial, SEEDS, LONGER), strict=True)
    }
    assert [kind.name for kind, share in shares.items() if share < FEWEST] == []
    fixed = [share for kind, share in shares.items() if not kind.sequential]
    # All together, their standard error is about 0.005.
    assert sum(fixed) / len(fixed) == pytest.approx(0.95, abs=0.017)


def test_the_study_finds_just_what_the_commands_find():
    load_turned()
    for trial in TRIALS:
        *_, found = findings(trial.study(), [1, 2], chunk_deals=100)
        assert found == trial.command(*trial.arguments, **trial.options, seed=2).to_dict()


def test_a_wrong_truth_is_seen_to_be_missed():
    wrong = Kind("two standard errors off", at("players", 0, "win_rate"), 1 / 3 + 0.04)
    assert coverage(TRIALS[0]._replace(kinds=[wrong]), range(40))[0] < FEWEST
