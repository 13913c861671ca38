"""What passes for a link in a linear, stationary model, and what must still be found beside it."""

import numpy as np
import pytest
from scipy.signal import butter, filtfilt, lfilter

import whichway as ww
from whichway.followup.spectral import components, confirming, wording
from whichway.followup.spectral.deviations import Own
from whichway.studies.calibration.scenarios import SCENARIOS

DELAYS = np.array([0, 4, 9])[:, None]


def series(random, trials, rows):
    """Trials by series by time. The first rings and drives the second; the third stands apart."""
    noise = random.normal(size=(3, trials, rows + 100))
    first = lfilter([1], [1, -0.9, 0.6], noise[0])
    second = lfilter([1], [1, -0.5], 0.4 * np.roll(first, 1, -1) + noise[1])
    return np.stack([first, second, lfilter([1], [1, -0.7], noise[2])], axis=1)[..., 100:]


def response(random, trials, jitter, signs=(1,)):
    time = np.arange(120) - 50 - DELAYS - random.normal(0, jitter, (trials, 1, 1))
    size = random.normal(12, 3, (trials, 1, 1)) * np.resize(signs, (trials, 1, 1))
    return size * np.exp(-((time / 6) ** 2)) * np.cos(time / 3)


def links(found):
    return np.argwhere(found["link"].any("band").values).tolist()


@pytest.mark.parametrize(
    ("trials", "jitter", "signs", "rows_go"),
    [(40, 2, [1], False), (40, 1, [1, -1], False), (12, 5, [1], True)],
)
def test_a_varying_response_makes_no_link(trials, jitter, signs, rows_go):
    random = np.random.default_rng(0)
    values = series(random, trials, 120)
    found = ww.spectral(values + response(random, trials, jitter, signs))
    assert links(found) == [[0, 1]]
    assert ("were left out" in found.attrs["notes"]) == rows_go
    assert abs(found["total"] - ww.spectral(values)["total"]).max() < (0.1 if rows_go else 0.03)


def test_a_varying_response_with_gaps_and_unequal_trials():
    random = np.random.default_rng(1)
    values = series(random, 40, 120) + response(random, 40, 2)
    values[random.random(values.shape) < 0.01] = np.nan
    lengths = random.integers(90, 121, 40)
    data = {i: [one[i, :n] for one, n in zip(values, lengths, strict=True)] for i in range(3)}
    assert links(ww.spectral(data)) == [[0, 1]]


def test_a_marker_with_a_varying_onset_still_drives():
    random = np.random.default_rng(2)
    marker = 1.0 * (np.arange(100) == random.integers(30, 45, (40, 1)))
    driven = lfilter([1], [1, -0.8], 8 * np.roll(marker, 2, -1) + random.normal(size=marker.shape))
    assert [0, 1] in links(ww.spectral({"marker": list(marker), "driven": list(driven)}))


@pytest.mark.parametrize("shape", [(40, 300), (300, 40), (650, 700)])
def test_planted_components_are_counted(shape):
    random = np.random.default_rng(3)
    planted = random.normal(size=(shape[0], 3)) @ random.normal(size=(3, shape[1]))
    noise, known = random.normal(size=shape), np.ones(shape[1])
    squares = components.components(noise + planted, shape[0], known, None)[0]
    assert squares == pytest.approx(np.linalg.svd(noise + planted, compute_uv=False)[:3] ** 2)
    assert len(components.components(noise, shape[0], known, None)[0]) == 0


def test_deviations_are_the_errors_of_fits_to_one_side():
    random = np.random.default_rng(4)
    values, positions = random.normal(size=(1, 30)), np.sort(random.choice(40, 30, replace=False))
    shapes = np.array(
        [np.ones(30), np.cos(0.4 * np.pi * positions), np.sin(0.4 * np.pi * positions)]
    )
    ahead = values.copy()
    behind = Own(True, (0.2,)).deviate(ahead, positions, np.array([0, 30]))
    for found, side in ((behind, slice(12)), (ahead, slice(13, None))):
        weights = shapes[:, 12] @ np.linalg.pinv(shapes[:, side].T)
        error = (values[0, 12] - weights @ values[0, side]) / np.sqrt(1 + weights @ weights)
        assert found[0, 12] == pytest.approx(error)


def test_hum_in_many_short_trials_leaves_no_bias():
    random = np.random.default_rng(5)
    values = series(random, 1500, 40)
    hum = 4 * np.sin(2 * np.pi * (0.17 * (np.arange(40) - DELAYS) + random.random((1500, 1, 1))))
    found = ww.spectral(values + hum)
    assert "a line at 0.1" in found.attrs["removed"] and links(found) == [[0, 1]]
    assert found["total"][1, 0] < 2e-4


@pytest.mark.parametrize("cuts", [[1100], [300, 700, 1200, 1650]])
def test_unmarked_shifts_are_cut_at(cuts):
    random = np.random.default_rng(6)
    steps = np.arange(2000) >= np.array(cuts)[:, None]
    sizes = random.choice([-3, 3], (3, len(cuts)))
    found = ww.spectral((series(random, 1, 2000)[0] + sizes @ steps).T)
    assert (links(found), found.attrs["trials"], found.attrs["order"]) == (
        [[0, 1]],
        len(cuts) + 1,
        2,
    )


def test_shifts_that_one_series_hands_on_are_a_link():
    random = np.random.default_rng(7)
    switch = np.cumsum(random.random(1000) < 0.015) % 2 + random.normal(0, 0.03, 1000)
    driven = lfilter([1], [1, -0.5], 2 * np.roll(switch, 2) + random.normal(size=1000))
    found = ww.spectral({"switch": switch, "driven": driven})
    assert (links(found), found.attrs["trials"]) == ([[0, 1]], 1)


@pytest.mark.parametrize(
    ("name", "true"), [("conditioned_nonlinear", []), ("rossler_to_lorenz", [[0, 1]])]
)
def test_a_curve_that_explains_a_link_removes_it(name, true):
    found = ww.spectral(**SCENARIOS[name].arguments(np.random.default_rng(0)))
    assert links(found) == true and not found["mixed"].any()
    assert found["p_nonlinear"].max() > 0.05
    assert "not confirmed once curved" in " ".join(wording.sentences(found))
    assert "RESET" in wording.methods(found)
    assert "RESET" not in wording.methods(found.drop_vars("p_nonlinear"))


def test_a_product_of_two_series_makes_no_link():
    a, b, x, y = np.random.default_rng(8).normal(size=(4, 1000))
    found = ww.spectral({"a": a, "b": b, "x": x + np.roll(a * b, 1), "y": y + np.roll(a * b, 2)})
    assert found["p"][2, 3].min() < 1e-6 and [2, 3] not in links(found)


def test_linear_series_with_a_changing_spread_need_no_second_test(monkeypatch):
    monkeypatch.delattr(confirming, "prepare")
    random = np.random.default_rng(9)
    spread = np.exp(lfilter([0.1], [1, -0.97], random.normal(size=3000)))
    x, noise = spread * random.standard_t(5, (2, 3000))
    found = ww.spectral({"x": x, "y": 0.4 * np.roll(x, 1) + noise})
    assert links(found) == [[0, 1]] and found["p_nonlinear"].isnull().all()


def test_a_clear_link_in_a_long_record_is_confirmed_on_its_start(monkeypatch):
    lengths, prepare = [], confirming.prepare

    def noting(recording, settings):
        lengths.append(recording.ends[-1])
        return prepare(recording, settings)

    monkeypatch.setattr(confirming, "prepare", noting)
    x, noise = np.random.default_rng(10).normal(size=(2, 8000))
    found = ww.spectral({"x": x, "y": np.roll(np.maximum(x, 0), 1) + noise})
    assert (links(found), lengths) == ([[0, 1]], [2000])


def test_noise_that_is_louder_during_a_stimulus_costs_no_rows():
    louder = 1 + 2 * np.exp(-(((np.arange(120) - 60) / 15) ** 2))
    x, noise = louder * np.random.default_rng(11).normal(size=(2, 40, 120))
    found = ww.spectral({"x": list(x), "y": list(0.2 * np.roll(x, 1, -1) + noise)})
    assert links(found) == [[0, 1]] and "left out" not in found.attrs["notes"]


def test_very_smooth_trials_with_levels_can_be_fitted():
    random = np.random.default_rng(12)
    smooth = filtfilt(*butter(4, 0.5), series(random, 2, 1000)) + random.normal(0, 5, (2, 3, 1))
    found = ww.spectral(smooth, order=35, frequencies=2)
    assert "level" in found.attrs["removed"] and found["p"].count() == 30
