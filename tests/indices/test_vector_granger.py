"""Granger causality between vector-valued series, against least squares and its null law."""

import numpy as np
import pytest
from scipy import stats

from whichway import systems
from whichway.indices import granger


def stack(T=400, copies=3):
    return systems.rotated(*systems.stacked(systems.linear, T, 0.6, copies=copies))


def plain(source, target, m, *condition):
    def past(series):
        return [series[m - lag : -lag] for lag in range(1, m + 1)]

    def log_volume(*series):
        design = np.column_stack([np.ones(len(target) - m), *(c for s in series for c in past(s))])
        errors = target[m:] - design @ np.linalg.lstsq(design, target[m:])[0]
        return np.linalg.slogdet(errors.T @ errors / (len(design) - design.shape[1]))[1]

    return log_volume(target, *condition) - log_volume(target, *condition, source)


@pytest.mark.parametrize(("wide_x", "wide_y", "m"), [(3, 3, 1), (3, 1, 2), (2, 3, 3)])
@pytest.mark.parametrize("conditioned", [False, True])
def test_against_least_squares(wide_x, wide_y, m, conditioned):
    x, y = stack()
    x, y = x[:, :wide_x], y[:, :wide_y]
    given = [np.random.default_rng(0).normal(size=(400, 2))] * conditioned
    result = granger(x, y, m=m, condition=given[0] if given else None)
    expected = plain(x, y, m, *given), plain(y, x, m, *given)
    assert (result.xy, result.yx) == pytest.approx(expected, abs=1e-10)


@pytest.mark.parametrize(("wide_x", "wide_y"), [(1, 2), (4, 5)])
def test_p_values_are_uniform_without_a_link(wide_x, wide_y):
    random = np.random.default_rng(1)
    pairs = (
        (random.normal(size=(25, wide_x)), random.normal(size=(25, wide_y))) for _ in range(1500)
    )
    p = [granger(x, y, direction="xy").test_xy.p for x, y in pairs]
    assert stats.kstest(p, "uniform").pvalue > 0.01
    assert granger(*stack()).test_yx.p < 1e-20


def test_repeated_and_constant_channels_add_nothing():
    x, y = stack()
    padded = np.column_stack([np.ones(400), x, x[:, 0] - 2 * x[:, 1]])
    found, expected = granger(padded, y), granger(x, y)
    assert (found.xy, found.yx) == pytest.approx((expected.xy, expected.yx), abs=1e-9)
    assert found.test_yx.df == expected.test_yx.df


def test_undefined_values_say_why():
    x, y = stack()
    assert "too few complete rows" in granger(x[:9], y[:9]).note
    y[1:, 1] = x[:-1, 0] + x[:-1, 2]
    result = granger(x, y, direction="xy")
    assert np.isnan(result.xy)
    assert "exact linear function of the source's past" in result.note
