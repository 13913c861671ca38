"""The indices against closed forms, and against other programs' results on public data."""

import numpy as np
import pandas as pd
import pytest
from outside import data_file

import whichway as ww
from whichway.systems import gaussian

TRUE_TE = gaussian.transfer_entropy(0.5)[1]


@pytest.mark.parametrize("seed", [0, 1, 2])
@pytest.mark.parametrize(
    "change",
    [
        lambda x, y: (x, y),
        lambda x, y: (x.round(1), y.round(1)),
        lambda x, y: (1000 * x + 273, y / 50),
        ww.perturbations.missing_10,
    ],
    ids=["as it is", "rounded", "other units", "missing"],
)
def test_default_ksg_finds_the_gaussian_value(change, seed):
    result = ww.indices.te_ksg(*change(*ww.systems.linear(10_000, 0.5, seed=seed)))
    assert (result.xy, result.yx) == pytest.approx((0, TRUE_TE), abs=0.02)


def test_granger_is_twice_the_gaussian_transfer_entropy():
    result = ww.indices.granger(*ww.systems.linear(200_000, 0.5))
    assert (result.xy, result.yx) == pytest.approx((0, 2 * TRUE_TE), abs=0.005)


def test_ctir_finds_the_gaussian_value():
    result = ww.indices.ctir(*ww.systems.linear(20_000, 0.5), max_lag=4)
    assert (result.xy, result.yx) == pytest.approx(gaussian.ctir(0.5, 4), abs=0.01)


@pytest.mark.parametrize(("options", "lag"), [({}, 6), ({"lag_limit": 3}, 3)])
def test_ctir_takes_its_lag_from_the_slower_series(options, lag):
    # Uncoupled, x has I(x_t; x_{t+τ}) = −½ ln(1 − 0.64^τ): 0.057 at lag 5 and 0.036 at lag 6.
    pair = ww.systems.linear(50_000, 0.0)
    chosen = ww.indices.ctir(*pair, max_lag="auto", lag_threshold=0.046, **options)
    assert chosen == ww.indices.ctir(*pair, max_lag=lag)


def test_ccm_needs_convergence():
    pair = ww.systems.henon_uni(2000, 0.4)
    assert ww.indices.ccm(*pair).xy > 0.5
    assert ww.indices.ccm(*pair, tolerance=1.9).xy == 0


def test_the_fitted_ccm_limit_is_that_of_an_exponential():
    from scipy.optimize import curve_fit

    pair = ww.systems.henon_uni(1500, 0.4)
    curve = ww.indices.ccm_curve(*pair)
    (limit, _, _), _ = curve_fit(
        lambda size, top, gap, rate: top - gap * np.exp(-rate * size),
        curve.sizes,
        curve.xy,
        (1, 1, 0.01),
    )
    assert ww.indices.ccm(*pair, limit="fit").xy == pytest.approx(limit, abs=1e-3)


@pytest.mark.parametrize("index", [ww.indices.te_ksg, ww.indices.granger])
def test_a_condition_removes_a_common_driver(index):
    z, x, y = np.random.default_rng(0).normal(size=(3, 4000))
    x[1:] += 2 * z[:-1]
    y[2:] += 2 * z[:-2]
    assert index(x, y).xy > 0.3
    assert abs(index(x, y, condition=z, condition_history=2).xy) < 0.02


@pytest.mark.parametrize(
    ("file", "columns", "options", "expected"),
    [
        ("2coupledRandomCols-1.txt", (0, 1), {}, (0.3058006, -0.0029744)),
        ("2coupledRandomCols-1.txt", (0, 1), {"theiler": 10}, (0.2930714, -0.0387031)),
        ("4ColsPairedOneStepNoisyDependence-1.txt", (0, 2), {"m": 2}, (0.1400645, -0.0181459)),
        ("4ColsPairedOneStepNoisyDependence-1.txt", (1, 3), {"m": 2}, (0.1639186, 0.0036976)),
    ],
)
def test_ksg_agrees_with_jidt(file, columns, options, expected):
    result = ww.indices.te_ksg(*np.loadtxt(data_file(file)).T[list(columns)], jitter=0, **options)
    assert (result.xy, result.yx) == pytest.approx(expected, abs=1e-7)


def test_breathing_drives_heart_rate():
    table = np.loadtxt(data_file("SFI-heartRate_breathVol_bloodOx.txt"), comments="%")
    heart, chest, _ = table[2349:3550].T
    result = ww.indices.te_ksg(chest, heart, m=2, jitter=0)
    assert (result.xy, result.yx) == pytest.approx((0.052, 0.006), abs=1e-3)


def test_granger_agrees_with_lmtest():
    table = pd.read_csv(data_file("chicken_egg.csv"))
    result = ww.indices.granger(table.egg, table.chicken, m=3)
    found = result.test_xy.f, result.test_xy.p, result.test_yx.f
    assert found == pytest.approx((5.405, 0.002966, 0.5916), rel=2e-4)


def test_granger_agrees_with_statsmodels():
    growth = np.log(pd.read_csv(data_file("macrodata.csv"))[["realgdp", "realcons"]]).diff()
    result = ww.indices.granger(growth.realgdp, growth.realcons, m=2)
    assert (result.test_xy.f, result.test_yx.f) == pytest.approx((0.243097, 19.0353), rel=1e-5)


def test_ccm_agrees_with_redm():
    table = pd.read_csv(data_file("sardine_anchovy_sst.csv"))
    theirs = pd.read_csv(data_file("CCM_anch_sst_valid.csv"))
    sizes = [*theirs.LibSize, len(table)]
    curve = ww.indices.ccm_curve(table.np_sst, table.anchovy, m=3, sizes=sizes, draws=400)
    assert (curve.xy[-1], curve.yx[-1]) == pytest.approx((0.207855, -0.058974), abs=1e-6)
    # Theirs is a mean of other random libraries.
    np.testing.assert_allclose([curve.xy[:-1], curve.yx[:-1]], theirs.values.T[1:], atol=0.03)


def test_te_kernel_with_boxes_whose_counts_multiply_beyond_32_bits():
    x, y = np.random.default_rng(0).normal(size=(2, 60_000))
    assert ww.indices.te_kernel(x, y, radius=100.0, direction="xy").xy == 0
