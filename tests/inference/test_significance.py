import numpy as np
import pytest
from every_index import NAMES
from scipy import stats

import whichway as ww
from whichway.inference import pvalues, surrogates

X, Y = ww.systems.linear(600, 0.8, seed=4)
METHODS = [{}, {"method": "block"}, {"method": "iaaft"}, {"method": "seasonal", "period": 12}]


@pytest.mark.parametrize("options", METHODS)
def test_a_link_is_found_in_its_direction_only(options):
    s = ww.significance(ww.indices.te_ksg, X, Y, surrogates=49, m=1, **options)
    assert (s.yx.p, len(s.yx.null)) == (1 / 50, 49)
    assert s.xy.p > 0.05
    assert abs(s.yx.null_mean) < 0.02
    assert s.yx.value == ww.indices.te_ksg(X, Y).yx


@pytest.mark.parametrize("name", NAMES)
def test_every_index_can_be_tested(name):
    pair = ww.systems.linear(1500, 1.0)[::-1]
    assert ww.significance(ww.indices.INDICES[name], *pair, surrogates=19).xy.p == 0.05


@pytest.mark.parametrize("options", METHODS)
def test_p_is_uniform_without_a_link(options):
    pairs = (ww.systems.linear(240, 0.0, seed=seed) for seed in range(150))
    p = [
        ww.significance(ww.indices.granger, *pair, surrogates=19, direction="yx", **options).yx.p
        for pair in pairs
    ]
    assert stats.chisquare(np.histogram(p, np.linspace(0.01, 1.01, 6))[0]).pvalue > 0.01


def test_a_seasonal_null_allows_for_a_shared_season():
    random, wave = np.random.default_rng(1), 2 * np.sin(np.arange(600) * np.pi / 6)
    x, y = wave + random.normal(size=(2, 600))
    assert ww.indices.granger(x, y).test_xy.p < 1e-6
    assert ww.significance(ww.indices.granger, x, y, method="seasonal", period=12).xy.p > 0.05


def test_permuting_trials_allows_for_a_stimulus():
    random = np.random.default_rng(2)
    stimulus = random.normal(size=41)
    x, y = (list(2 * part + random.normal(size=(20, 40))) for part in (stimulus[1:], stimulus[:-1]))
    assert ww.significance(ww.indices.granger, x, y).xy.p < 0.01
    assert ww.significance(ww.indices.granger, x, y, method="trials").xy.p > 0.05


def test_swapping_the_series_swaps_the_tests():
    one, other = (
        ww.significance(ww.indices.te_ksg, *way, surrogates=19) for way in ((X, Y), (Y, X))
    )
    assert (one.xy, one.yx) == (other.yx, other.xy)
    np.testing.assert_array_equal(one.xy.null, other.yx.null)


def test_own_surrogates_and_a_plain_function():
    def lagged(x, y, lag):
        return x[:-lag] @ y[lag:], y[:-lag] @ x[lag:]

    own = [np.zeros(600), 2 * Y, Y]
    s = ww.significance(lagged, X, Y, surrogates={"y": own}, lag=1)
    assert s.yx.p == 3 / 4
    assert np.isnan(s.xy.p)
    assert ww.significance(lagged, X, Y, surrogates=3, method=lambda y, _: -y, lag=1).yx.p == 1 / 4


def test_a_short_series_has_few_shifts_and_says_so():
    s = ww.significance(ww.indices.granger, X[:20], Y[:20])
    assert len(s.xy.null) == 19
    assert "only 19" in s.xy.note


def test_an_undefined_index_keeps_its_reason():
    s = ww.significance(ww.indices.te_ksg, X, np.ones(600))
    assert np.isnan([s.xy.p, s.yx.p]).all()
    assert s.xy.note == s.yx.note == "y is constant or all missing"


@pytest.mark.parametrize(
    "options",
    [
        {"method": "seasonal"},
        {"method": "trials"},
        {"method": "x"},
        {"period": 3},
        {"surrogates": 0},
    ],
)
def test_bad_options_are_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        ww.significance(ww.indices.te_ksg, X, Y, **options)


def test_surrogates_keep_what_they_promise():
    gappy = np.where(np.arange(600) % 50, X, np.nan)
    made = surrogates.iaaft([gappy], 0)(3)[0]
    np.testing.assert_array_equal(np.isnan(made), np.isnan(gappy))
    np.testing.assert_array_equal(np.sort(made), np.sort(gappy))
    spectra = [abs(np.fft.rfft(series)) for series in (X, surrogates.iaaft([X], 0)(0)[0])]
    assert np.linalg.norm(spectra[0] - spectra[1]) < 0.05 * np.linalg.norm(spectra[0])
    times = np.arange(103.0)
    assert (surrogates.seasonal([times], 0, 10)(0)[0] % 10 == times % 10).all()
    reordered = surrogates.blocks([times], 0, 10)(0)[0]
    assert sorted(reordered) == list(times)
    assert 90 <= (np.diff(reordered) == 1).sum() < 102


def test_holm():
    adjusted = pvalues.holm(np.array([0.04, 0.01, 0.03, 0.5]))
    np.testing.assert_allclose(adjusted, [0.09, 0.04, 0.09, 0.5])


@pytest.mark.parametrize("law", [stats.norm(), stats.chi2(8)])
def test_the_extrapolated_tail_keeps_its_level(law):
    random, level = np.random.default_rng(0), 1e-3
    cut = []
    for _ in range(200):
        null, values = law.rvs(199, random_state=random), law.isf(np.geomspace(0.03, 1e-6, 40))
        cut.append(law.sf(values[pvalues.extrapolated(values, null) <= level].min(initial=np.inf)))
    assert np.mean(cut) < 2 * level
