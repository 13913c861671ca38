import numpy as np
import pytest
import xarray as xr
from scipy import stats

from whichway.studies.scorecard.intervals import jackknife, rate


def outcomes(values):
    return xr.DataArray(np.asarray(values, float), dims=("method_name", "run", "case"))


@pytest.mark.parametrize("hits", [0, 40])
def test_an_extreme_rate_has_wilsons_interval(hits):
    score = rate(outcomes([[[run < hits] for run in range(40)]]))
    expected = stats.binomtest(hits, 40).proportion_ci(method="wilson")
    assert (score.low.item(), score.high.item()) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("shared", [False, True])
def test_the_interval_covers_whether_or_not_a_runs_outcomes_go_together(shared):
    draws = np.random.default_rng(0).random((1000, 40, 1 if shared else 8)) < 0.3
    score = rate(outcomes(np.broadcast_to(draws, (1000, 40, 8))))
    assert 0.93 < ((score.low < 0.3) & (score.high > 0.3)).mean() < 0.98


def test_the_jackknife_of_a_mean_is_students_interval():
    values = np.random.default_rng(1).normal(size=12)
    score = jackknife(lambda runs: values[runs].mean(), 12)
    assert (score.low, score.high) == pytest.approx(
        stats.ttest_1samp(values, 0).confidence_interval()
    )
