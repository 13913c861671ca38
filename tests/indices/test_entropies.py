"""The ordinal, kernel and second KSG transfer entropies."""

import numpy as np
import plain
import pytest

import whichway as ww
from whichway import indices

RAW = {"standardise": False}


@pytest.fixture(params=["henon", "gaps", "ties"])
def pair(request):
    if request.param == "henon":
        return ww.systems.henon_uni(203, 0.3, seed=1)
    x, y = ww.systems.linear(221, 0.7, seed=2)
    if request.param == "ties":
        return np.round(4 * x) / 4, np.round(4 * y) / 4
    x[[5, 90, 91]] = y[[40, 200]] = np.nan
    return x, y


@pytest.mark.parametrize(
    ("order", "m", "tau", "delay"), [(3, 1, 1, 1), (2, 3, 1, 2), (4, 2, 2, 1), (12, 1, 1, 3)]
)
def test_ordinal_against_plain(pair, order, m, tau, delay):
    future, source, target, _ = plain.rows(*pair, m + order - 1, tau, delay=delay)
    result = indices.te_ordinal(*pair, order=order, m=m, tau=tau, delay=delay, direction="xy")
    assert result.xy == pytest.approx(plain.te_ordinal(future, source, [target], order), abs=1e-12)
    assert result.n == len(future)


@pytest.mark.parametrize(("m", "tau", "delay", "theiler"), [(1, 1, 1, 0), (2, 2, 3, 5)])
def test_kernel_and_second_ksg_against_plain(pair, m, tau, delay, theiler):
    future, source, target, times = plain.rows(*pair, m, tau, delay=delay)
    options = {"m": m, "tau": tau, "delay": delay, "theiler": theiler, **RAW}
    expected = plain.te_kernel(future, source, [target], times, 0.5, theiler)
    assert indices.te_kernel(*pair, **options).xy == pytest.approx(expected, abs=1e-12)
    local = indices.te_ksg(*pair, algorithm=2, k=3, jitter=0, local=True, **options).local_xy
    expected = plain.ksg2(future, source, [target], times, 3, theiler)
    np.testing.assert_allclose(local[times + 1], expected, atol=1e-12)


def test_conditions_and_vectors_against_plain():
    x, y, z = np.random.default_rng(0).normal(size=(3, 200, 2))
    y[1:] += x[:-1]
    rows = y[1:], x[:-1], [y[:-1], z[:-1]], np.arange(199)
    found = indices.te_kernel(x, y, condition=z, radius=1.5, **RAW).xy
    assert found == pytest.approx(plain.te_kernel(*rows, 1.5))
    found = indices.te_ksg2(x, y, condition=z, jitter=0, **RAW).xy
    assert found == pytest.approx(plain.ksg2(*rows).mean())
    future, source, target, _ = plain.rows(x[:, 0], y[:, 0], 2)
    given = [target, *plain.rows(*z.T, 2)[1:3]]
    found = indices.te_ordinal(x[:, 0], y[:, 0], condition=z, order=2).xy
    assert found == pytest.approx(plain.te_ordinal(future, source, given, 2))


def test_gaussian_transfer_entropy_is_reached():
    x, y = np.random.default_rng(1).normal(size=(2, 20_000))
    y[1:] += x[:-1]
    # The second algorithm's bias, about 0.02 at k = 4, falls as k grows.
    second, kernel = indices.te_ksg(x, y, algorithm=2, k=16), indices.te_kernel(x, y, radius=0.35)
    assert (second.xy, second.yx) == pytest.approx((np.log(2) / 2, 0), abs=0.015)
    assert (kernel.xy, kernel.yx) == pytest.approx((np.log(2) / 2, 0), abs=0.04)


def test_a_copy_gives_all_that_its_next_pattern_holds():
    x = np.random.default_rng(2).normal(size=50_000)
    # Noise goes on in the same direction a third of the time.
    expected = np.log(3) - 2 / 3 * np.log(2)
    result = indices.te_ordinal(x[1:], np.exp(x[:-1]), order=2)
    assert result.xy == pytest.approx(expected, abs=0.005)


def test_empty_boxes_and_impossible_options_are_named():
    x, y = ww.systems.linear(200, 0.5)
    assert "raise radius" in indices.te_kernel(x, y, m=5, radius=0.01).note
    with pytest.raises(ValueError, match="margin needs algorithm=1"):
        indices.te_ksg(x, y, algorithm=2, margin=1e-16)
    with pytest.raises(ValueError, match="algorithm must be at most 2"):
        indices.te_ksg(x, y, algorithm=3)


def test_against_infomeasure():
    im = pytest.importorskip("infomeasure", reason="needs the group `peers`")
    x, y = ww.systems.henon_uni(500, 0.3)
    options = {"base": "e", "src_hist_len": 2, "dest_hist_len": 2}
    theirs = im.transfer_entropy(x, y, approach="ordinal", embedding_dim=3, **options)
    assert indices.te_ordinal(x, y, m=2).xy == pytest.approx(theirs)
    theirs = im.transfer_entropy(x, y, approach="kernel", kernel="box", bandwidth=0.6, **options)
    assert indices.te_kernel(x, y, m=2, radius=0.3, **RAW).xy == pytest.approx(theirs)
