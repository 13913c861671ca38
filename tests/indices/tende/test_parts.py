"""The integral of the scores, and the linear fits, against plain formulas."""

import numpy as np
import pytest
from scipy.stats import norm

pytest.importorskip("jax")

from whichway.indices.tende import denoising, linear, network
from whichway.indices.tende.link import Link
from whichway.indices.tende.rows import Split, View, compress_tails


@pytest.mark.parametrize("variant", ["c", "sigma-c", "j"])
@pytest.mark.parametrize("spread", [0.9, 0.3, 0.01])
def test_gaussian_scores_integrate_to_the_gaussian_information(variant, spread):
    random, n = np.random.default_rng(0), 32 * network.BATCH
    shift = np.sqrt(1 - spread**2) * random.normal(size=n)
    model = np.c_[shift + spread * random.normal(size=n), shift, np.full(n, np.log(spread))]
    link = network.single(Link(model[None, :, :, None], np.zeros((1, n, 1)), np.ones((1, 1, 1))))
    weights = denoising.untrained(link, 4, random).average
    found = [
        denoising.integrate(weights, link, rows[None], denoising.probes(random, 1), variant)
        for rows in network.in_batches(np.arange(n))
    ]
    _, value, kl, gap = np.mean(found, axis=(0, 1, 2))
    assert (value, kl) == pytest.approx([-np.log(spread)] * 2, rel=0.03)
    log_ratio = norm.logpdf(model[:, 0], shift, spread) - norm.logpdf(model[:, 0])
    assert gap == pytest.approx(log_ratio.mean(), rel=0.03)


def test_a_sparse_regression_finds_its_columns_and_a_dense_one_takes_all():
    random = np.random.default_rng(1)
    given, source, noise = random.normal(size=(3, 3000, 30))
    future = noise[:, :2] + np.c_[source[:, 7], 0.05 * source.sum(axis=1)]
    fits = linear.fit(View(future, given, source), np.ones(3000, bool))
    slopes = np.linalg.lstsq(source, fits.shift * fits.spread)[0]
    assert np.flatnonzero(abs(slopes[:, 0]) > 0.01).tolist() == [7]
    assert slopes[:, 1] == pytest.approx(np.linalg.lstsq(source, future[:, 1])[0], abs=0.005)


@pytest.mark.parametrize(("n", "folds"), [(50, 20), (51, 2), (1201, 5)])
def test_each_row_is_held_out_once(n, folds):
    held = ~Split.of(n, folds).train
    assert (held.sum(axis=0) == 1).all()
    assert held.any(axis=1).all()


def test_taming_keeps_the_order():
    values = np.random.default_rng(2).standard_cauchy((500, 2))
    assert (np.argsort(compress_tails(values), axis=0) == np.argsort(values, axis=0)).all()
    assert abs(compress_tails(values)).max() < 15


def test_products_are_asked_for_in_full_precision():
    matrix = np.ones((2, 2), np.float32)
    assert "HIGHEST" in network.compiled(lambda a: a @ a).lower(matrix).as_text()
