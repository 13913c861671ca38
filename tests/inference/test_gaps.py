"""Surrogate tests on series with gaps."""

import numpy as np
import pytest
from scipy import signal, stats

import whichway as ww

T = 400
TIME = np.arange(T)
SCHEMES = {"shift": {}, "block": {}, "iaaft": {}, "seasonal": {"period": 25}, "trials": {}}
APART, TOGETHER = (TIME < 160, TIME >= 240), (abs(TIME - 200) < 80,) * 2


def pair(seed, gaps, coupling=0.0):
    noise = np.random.default_rng(seed).normal(size=(2, T + 50))
    x = signal.lfilter([1], [1, -0.6], noise[0])
    y = signal.lfilter([1], [1, -0.6], noise[1] + coupling * np.roll(x, 1))
    return np.where(gaps, np.nan, [x[50:], y[50:]])


def p_value(scheme, x, y, seed):
    if scheme == "discrete":
        ones = {"target_history": 1, "source_history": 2, "source_lag": 1}
        return ww.discrete.shift_test(np.sign(x), np.sign(y), **ones, shifts=range(20, T, 20)).p
    if scheme == "trials":
        x, y = list(x.reshape(10, -1)), list(y.reshape(10, -1))
    options = {"method": scheme, "surrogates": 19, "direction": "xy", **SCHEMES[scheme]}
    return ww.significance(ww.indices.te_hist, x, y, seed=seed, bins=4, **options).xy.p


@pytest.mark.parametrize("gaps", [APART, TOGETHER], ids=["apart", "together"])
@pytest.mark.parametrize("scheme", ["shift", "block", "seasonal", "trials", "discrete"])
def test_null_runs_pass_at_their_level(scheme, gaps):
    runs = 300
    p = np.array([p_value(scheme, *pair(seed, gaps), seed) for seed in range(runs)])
    assert (p <= 0.05).sum() <= stats.binom.isf(0.001, runs, 0.05)
    # Surrogates with fewer rows than the estimate would make the test too cautious.
    assert (p <= 0.25).sum() >= stats.binom.ppf(0.001, runs, 0.25)


@pytest.mark.parametrize("scheme", [*SCHEMES, "discrete"])
def test_a_link_is_found_across_gaps(scheme):
    found = [p_value(scheme, *pair(seed, TOGETHER, 0.8), seed) <= 0.05 for seed in range(20)]
    assert sum(found) >= 18


@pytest.mark.parametrize("scheme", SCHEMES)
def test_every_surrogate_has_the_rows_of_the_estimate(scheme):
    random = np.random.default_rng(0)
    values = np.where(random.random((3, 6, 100)) < 0.15, np.nan, random.normal(size=(3, 6, 100)))
    values[0, 1], values[0, 2, 30:90] = np.nan, np.nan
    x, y, z = map(list, values)
    seen = []

    def rows(x, y):
        seen.append(np.array(x))
        return ww.indices.granger(x, y, condition=z).n, 0

    found = ww.significance(rows, x, y, method=scheme, direction="xy", **SCHEMES[scheme]).xy
    assert set(found.null) == {found.value}
    for made in seen[1:]:
        np.testing.assert_array_equal(np.isnan(made), np.isnan(x))
        np.testing.assert_array_equal(np.sort(made, None), np.sort(x, None))
    assert np.mean([made == x for made in seen[1:]]) < 0.5


@pytest.mark.parametrize("scheme", ["seasonal", "trials"])
def test_gaps_do_not_put_values_out_of_phase(scheme):
    x = np.where(np.random.default_rng(0).random(T) < 0.3, np.nan, TIME % 25)
    x = list(x.reshape(4, -1))
    found = ww.significance(
        lambda x, y: (np.nansum(np.not_equal(x, y) * np.add(x, 1)), 0),
        x,
        x,
        method=scheme,
        **SCHEMES[scheme],
    )
    assert not found.xy.null.any()


def test_own_surrogates_get_the_gaps_or_a_warning():
    x, y = pair(0, APART)

    def rows(x, y):
        return np.isfinite(x + y).sum(), 0

    whole = ww.significance(rows, x, y, surrogates={"x": [np.ones(T)]}).xy
    assert (whole.null.tolist(), whole.note) == ([whole.value], "")
    moved = ww.significance(rows, x, y, surrogates=3, method=lambda x, _: x[::-1]).xy
    assert "different rows" in moved.note
