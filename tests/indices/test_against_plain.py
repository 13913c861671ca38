"""Every index against its slow implementation, on seeded series of several kinds."""

import sys

import numpy as np
import plain
import pytest

import whichway as ww
from whichway import indices
from whichway.core.kernels.kmeans import kmeans
from whichway.core.kernels.shuffle import shuffle

RAW = {"standardise": False}
SHAPES = [(1, 1), (2, 1), (3, 2)]


@pytest.fixture(params=["linear", "henon", "gaps", "heavy tails"])
def pair(request):
    random = np.random.default_rng(7)
    if request.param == "henon":
        return ww.systems.henon_uni(403, 0.3, seed=1)
    x, y = ww.systems.linear(421, 0.7, seed=2)
    if request.param == "gaps":
        x[random.random(len(x)) < 0.07] = y[random.random(len(y)) < 0.07] = np.nan
    if request.param == "heavy tails":
        x, y = x / random.random(len(x)), y / random.random(len(y))
    return x, y


def check(result, pair, reference, tolerance=1e-10):
    expected = reference(*pair), reference(*pair[::-1])
    assert (result.xy, result.yx) == pytest.approx(expected, rel=tolerance, abs=tolerance)


@pytest.mark.parametrize(("m", "tau"), [*SHAPES, (12, 1)])
@pytest.mark.parametrize("decimals", [1, 15])
def test_te_hist(pair, m, tau, decimals):
    pair = [series.round(decimals) for series in pair]
    result = indices.te_hist(*pair, m=m, tau=tau, **RAW)
    check(result, pair, lambda x, y: plain.te_hist(*plain.rows(x, y, m, tau)[:3]))
    assert result.n == len(plain.rows(*pair, m, tau)[0])


@pytest.mark.parametrize("replace", [False, True])
def test_ete_hist(pair, replace):
    random, T = np.random.RandomState(5), len(pair[0])
    draws = random.randint(T, size=(3, T))
    if not replace:
        for draw, key in zip(draws, np.random.default_rng(5).integers(2**63, size=3), strict=True):
            shuffle(np.arange(T), key, draw)

    def reference(x, y):
        values = [plain.te_hist(*plain.rows(x[draw], y)[:3]) for draw in [slice(None), *draws]]
        return values[0] - np.mean(values[1:])

    check(indices.ete_hist(*pair, shuffles=3, replace=replace, seed=5, **RAW), pair, reference)


def test_a_series_partition_gives_the_maximum_its_own_cell():
    x = np.array([0.0, 0.9, 1.0, 0.0, 1.0, 0.9, 0.9, 1.0, 0.0, 0.0, 0.9, 0.0])
    y = np.roll(x, 1)
    cells = [np.digitize(series, [0, 0.5, 1]).astype(float) for series in (x, y)]
    result = indices.te_hist(x, y, bins=2, partition="series", **RAW)
    check(result, cells, lambda x, y: plain.te_hist(*plain.rows(x, y)[:3], bins=3))
    assert result.xy != pytest.approx(indices.te_hist(x, y, bins=2).xy)


@pytest.mark.parametrize(("m", "tau"), SHAPES)
@pytest.mark.parametrize(
    ("decimals", "options"),
    [(15, {}), (1, {}), (1, {"margin": 1e-16}), (15, {"theiler": 6, "k": 7}), (1, {"theiler": 2})],
)
def test_te_ksg(pair, m, tau, decimals, options):
    pair = [series.round(decimals) for series in pair]

    def reference(x, y):
        future, source, target, times = plain.rows(x, y, m, tau)
        return plain.ksg(future, source, [target], times, **options).mean()

    check(indices.te_ksg(*pair, m=m, tau=tau, jitter=0, **options, **RAW), pair, reference)


def test_te_ksg_with_a_delay_histories_and_local_values(pair):
    options = {"delay": 3, "source_history": 2, "target_history": 1, "local": True, "jitter": 0}
    result = indices.te_ksg(*pair, **options, **RAW)
    future, source, target, times = plain.rows(*pair, delay=3, k=2)
    expected = np.full(len(pair[0]), np.nan)
    expected[times + 1] = plain.ksg(future, source, [target], times)
    np.testing.assert_allclose(result.local_xy, expected, atol=1e-10)
    assert np.nanmean(result.local_yx) == pytest.approx(result.yx)


def test_te_ksg_with_vectors_and_a_condition():
    x, y, z = np.random.default_rng(0).normal(size=(3, 300, 2))
    y[1:] += x[:-1]
    result = indices.te_ksg(x, y, condition=z, jitter=0, **RAW)
    times = np.arange(299)
    check(result, (x, y), lambda x, y: plain.ksg(y[1:], x[:-1], [y[:-1], z[:-1]], times).mean())


@pytest.mark.parametrize("options", [{}, {"theiler": 5, "k": 6}])
def test_ctir(pair, options):
    result = indices.ctir(*pair, max_lag=3, jitter=0, **options, **RAW)
    check(result, pair, lambda x, y: plain.ctir(x, y, 3, **options))


@pytest.mark.parametrize("in_pieces", [False, True])
@pytest.mark.parametrize(("m", "tau"), SHAPES)
def test_egc(pair, m, tau, in_pieces, monkeypatch):
    if in_pieces:
        module = sys.modules[indices.egc.__module__]
        monkeypatch.setattr(module, "_BRANCH_ROWS", 50)
        monkeypatch.setattr(module, "_PRODUCTS_FOR_A_CALL", 100)
    options = {"neighbourhoods": 12, "radius": 1.5 * m, "min_neighbours": 20, "seed": 3}
    result = indices.egc(*pair, m=m, tau=tau, **options, **RAW)
    check(result, pair, lambda x, y: plain.egc(*plain.rows(x, y, m, tau)[:3], **options), 1e-8)


@pytest.mark.parametrize(("m", "delay", "width"), [(1, 1, 0.05), (2, 1, 0.5), (2, 3, 0.3)])
def test_nlgc(pair, m, delay, width):
    def reference(x, y):
        future, source, target, _ = plain.rows(x, y, m, delay=delay)
        centres = [kmeans(past.T.copy(), 6, 0).T for past in (source, target)]
        return plain.nlgc(future, source, target, *centres, width)

    result = indices.nlgc(*pair, m=m, delay=delay, centres=6, width=width, **RAW)
    check(result, pair, reference, 1e-8)


@pytest.mark.parametrize(("m", "tau"), SHAPES)
@pytest.mark.parametrize("decimals", [1, 15])
@pytest.mark.parametrize(
    "options", [{"neighbours": 1, "include_self": True}, {"neighbours": 9, "theiler": 4}]
)
def test_pi(pair, m, tau, decimals, options):
    pair = [series.round(decimals) for series in pair]
    result = indices.pi(*pair, m=m, tau=tau, horizon=2, **options, **RAW)
    check(result, pair, lambda x, y: plain.pi(*plain.rows(x, y, m, tau, horizon=2), **options))


@pytest.mark.parametrize(("m", "tau"), SHAPES)
@pytest.mark.parametrize(("neighbours", "theiler"), [(1, 0), (10, 5), (70, 0)])
@pytest.mark.parametrize("which", [0, 1])
def test_similarity(pair, m, tau, neighbours, theiler, which):
    def reference(x, y):
        _, *rows = plain.rows(x, y, m, tau, horizon=None)
        return plain.similarity(*rows, neighbours, theiler)[which]

    index = (indices.si1, indices.si2)[which]
    options = {"m": m, "tau": tau, "neighbours": neighbours, **RAW}
    check(index(*pair, theiler=theiler, **options), pair, reference)
    if not theiler:
        check(index(*pair, exclude="first", **options), pair, reference)


@pytest.mark.parametrize(("m", "tau"), [*SHAPES, (17, 1)])
@pytest.mark.parametrize(("delay", "theiler"), [(0, 0), (2, 3)])
def test_ccm(pair, m, tau, delay, theiler):
    if np.isnan(pair).any() and m > 3:
        m = 4

    def skill(x, y):
        _, *rows = plain.rows(x, y, m, tau, delay=delay + 1, horizon=None)
        return plain.cross_map(*rows, theiler)

    options = {"m": m, "tau": tau, "delay": delay, "theiler": theiler, **RAW}
    curve = indices.ccm_curve(*pair, sizes=[10**6], **options)
    assert (*curve.xy, *curve.yx) == pytest.approx((skill(*pair), skill(*pair[::-1])), abs=1e-10)
    result = indices.ccm(*pair, **options)
    assert result.xy in (0, pytest.approx(curve.xy[0]))
    assert result.yx in (0, pytest.approx(curve.yx[0]))


@pytest.mark.parametrize(("m", "tau"), SHAPES)
def test_granger(pair, m, tau):
    def reference(x, y):
        future, source, target, _ = plain.rows(x, y, m, tau)
        full = plain.residual_variance(future, source, target)
        return np.log(plain.residual_variance(future, target) / full)

    check(indices.granger(*pair, m=m, tau=tau), pair, reference)


@pytest.mark.parametrize("theiler", [0, 4])
def test_listed_neighbours_give_the_curve_of_a_fresh_search(pair, theiler, monkeypatch):
    options = {"sizes": [20, 90, 110, 200, 290], "draws": 37, "theiler": theiler}
    listed = indices.ccm_curve(*pair, **options)
    monkeypatch.setattr("whichway.indices._crossmap._MOST_LISTED_ROWS", 0)
    searched = indices.ccm_curve(*pair, **options)
    np.testing.assert_allclose([listed.xy, listed.yx_sd], [searched.xy, searched.yx_sd], atol=1e-12)


def test_a_library_one_row_short_is_one_of_those_that_there_are():
    x, y = ww.systems.henon_uni(40, 0.3)
    _, *rows = plain.rows(x, y, 2, horizon=None)
    possible = [plain.cross_map(*rows, library=np.delete(np.arange(39), row)) for row in range(39)]
    (found,) = indices.ccm_curve(x, y, sizes=[38], draws=1).xy
    assert min(abs(found - np.array(possible))) < 1e-10
