"""The spectra of known models, and the sums and tails beneath the tests, against plain versions."""

import numpy as np
import pytest
from scipy import linalg, stats

from whichway.analysis.clock import Times
from whichway.followup.spectral import testing
from whichway.followup.spectral.deviations import Own
from whichway.followup.spectral.geweke import Geweke
from whichway.followup.spectral.model import Model
from whichway.followup.spectral.uncertainty import scatter
from whichway.followup.spectral.windows import Record, Windows
from whichway.inference import panel

MIDDLES = (np.arange(2000) + 0.5) / 4000


def links_of(lags, covariance):
    """`lags` is lag by target by source."""
    return Geweke(np.array(lags, float).T, np.array(covariance, float))


def random_model(seed, count, order):
    random = np.random.default_rng(seed)
    lags = random.normal(size=(order, count, count)) * 0.5 / (count * order) ** 0.5
    lags[0] += 0.2 * np.eye(count)
    mixing = np.eye(count) + 0.2 * random.normal(size=(count, count))
    return lags, mixing @ mixing.T


def barnett_and_seth(lags, covariance, source, target, frequencies):
    """Their formulas as printed, on the whole state and a frequency at a time."""
    order, count, _ = lags.shape
    size, kept = order * count, [i for i in range(count) if i != source]
    c, k = np.hstack(lags), np.eye(size, count)
    a = np.eye(size, k=-count) + k @ c
    r, s = covariance[np.ix_(kept, kept)], k @ covariance[:, kept]
    p = linalg.solve_discrete_are(a.T, c[kept].T, k @ covariance @ k.T, r, s=s)
    reduced = c[kept] @ p @ c[kept].T + r
    gain, place = (a @ p @ c[kept].T + s) @ np.linalg.inv(reduced), kept.index(target)
    partial = covariance - np.outer(
        covariance[target], covariance[target] / covariance[target, target]
    )
    out = []
    for z in np.exp(2j * np.pi * frequencies):
        full = np.eye(count) + c @ np.linalg.solve(z * np.eye(size) - a, k)
        without = np.eye(count - 1) + c[kept] @ np.linalg.solve(z * np.eye(size) - a, gain)
        q = np.linalg.solve(without, full[kept])[place]
        out.append(-np.log(1 - (q @ partial @ q.conj()).real / reduced[place, place]))
    return np.array(out), np.log(reduced[place, place] / covariance[target, target])


def test_a_pair_matches_its_closed_form():
    memory, coupling = 0.9, 0.7
    found = links_of([[[memory, 0], [coupling, 0.4]]], np.eye(2))
    power = 1 / (1 + memory**2 - 2 * memory * np.cos(2 * np.pi * MIDDLES))
    assert found.spectrum(MIDDLES)[0, 1] == pytest.approx(np.log1p(coupling**2 * power), abs=1e-12)
    middle = (1 + memory**2 + coupling**2) / 2
    assert found.total[0, 1] == pytest.approx(np.log(middle + (middle**2 - memory**2) ** 0.5))
    assert found.spectrum(MIDDLES)[1, 0].max() < 1e-12


@pytest.mark.parametrize(("count", "order"), [(2, 1), (3, 2), (5, 4), (3, 25)])
def test_any_model_matches_the_whole_state_space(count, order):
    lags, covariance = random_model(order, count, order)
    found, frequencies = links_of(lags, covariance), np.linspace(0, 0.5, 9)
    for pair in [(0, 1), (count - 1, 0)]:
        spectrum, total = barnett_and_seth(lags, covariance, *pair, frequencies)
        assert found.spectrum(frequencies)[pair] == pytest.approx(spectrum, abs=1e-9)
        assert found.total[pair] == pytest.approx(total, abs=1e-10)


@pytest.mark.parametrize("seed", range(5))
def test_the_mean_over_frequency_is_the_total_and_bands_are_exact(seed):
    found = links_of(*random_model(seed, 4, 3))
    spectrum = found.spectrum(MIDDLES)
    assert spectrum.mean(axis=-1) == pytest.approx(found.total, abs=1e-10)
    averages = found.averages(np.array([[0, 0.5], [0.1, 0.25]]))
    assert averages[..., 0] == pytest.approx(found.total, abs=1e-10)
    assert averages[..., 1] == pytest.approx(spectrum[..., 400:1000].mean(axis=-1), abs=1e-6)


def test_an_indirect_path_gives_zero():
    lags = [[[0.9, 0, 0], [0.8, 0.3, 0], [0, 0.8, 0.5]], np.diag([-0.5, 0, 0])]
    spectrum = links_of(lags, np.eye(3) + 0.3).spectrum(MIDDLES)
    assert spectrum[0, 2].max() < 1e-12
    assert min(spectrum[0, 1].max(), spectrum[1, 2].max()) > 0.5


def test_the_tested_form_is_a_weak_links_average():
    lags, covariance = random_model(0, 3, 3)
    lags[:, 1, 0] = 1e-3, -2e-3, 1.5e-3
    found, bands = links_of(lags, covariance), np.array([[0, 0.1], [0.1, 0.5]])
    forms = found.forms(0, bands)[1] @ lags[:, 1, 0] @ lags[:, 1, 0]
    assert forms == pytest.approx(found.averages(bands)[0, 1], rel=0.01)


@pytest.mark.parametrize(("size", "free"), [(1, 10.0), (1, 1e5), (6, 40.0)])
def test_tails_match_the_f_distribution(size, free):
    p = np.array([0.6, 0.05, 1e-3, 1e-8])
    found = testing._tails(np.full((4, size), 2.0), 2 * size * stats.f.isf(p, size, free), free)
    assert found == pytest.approx(p, rel=0.15)


@pytest.fixture
def gappy():
    """A record with trials, gaps and unmarked rows, and the plain matrix of its windows."""
    random = np.random.default_rng(0)
    values = random.standard_t(5, (3, 2600)) + 0.5
    values[random.random(values.shape) < 0.01] = np.nan
    times, where = Times(np.array([2, 300, 1200, 1900, 2600]), None), random.random(2600) < 0.9
    lagged = np.concatenate([np.roll(values, lag, axis=1) for lag in range(3)])
    rows = np.flatnonzero(where & (times.positions >= 2) & np.isfinite(lagged).all(axis=0))
    return Record(values, times, where), rows, lagged[:, rows]


def test_windows_never_cross_a_gap_or_a_trial(gappy):
    record, rows, plain = gappy
    expected = np.cov(plain, bias=True) * len(rows)
    assert Windows(record, 2).gram == pytest.approx(expected, abs=1e-9)
    assert Windows(record, 4).shortened(record, 2, None, None).gram == pytest.approx(expected)
    trials = record.times.trials[rows]
    across = panel.from_past(plain, trials) @ panel.from_future(plain, trials).T
    assert Windows(record, 2, Own(level=True)).grams[0] == pytest.approx(across, abs=1e-9)


def test_the_fit_and_its_sandwich_match_least_squares(gappy):
    record, rows, plain = gappy
    clock = (record.times.steps / 2600) ** np.c_[0:3]
    windows = Windows(record, 2, clock=clock)
    forward, backward = (Model(windows, 2, 2, way) for way in (False, True))
    solver = np.linalg.pinv(design := np.concatenate([plain[3:], clock[:, rows]]).T)
    slopes = solver @ plain[:3].T
    assert forward.slopes == pytest.approx(slopes[:6], abs=1e-9)
    reverse = np.linalg.lstsq(np.vstack([plain[3:6], plain[:3], clock[:, rows]]).T, plain[6:].T)[0]
    assert backward.slopes == pytest.approx(reverse[:6], abs=1e-9)
    errors, influences = (plain[:3].T - design @ slopes)[:, 2], solver[[1, 4]]
    scores = influences * errors / (1 - np.diag(np.linalg.pinv(influences) @ influences))
    expected = scores @ scores.T * (len(rows) - 1) / (len(rows) - 7)
    assert scatter(windows, forward, backward).sandwich[1, 2] == pytest.approx(expected, rel=1e-6)
