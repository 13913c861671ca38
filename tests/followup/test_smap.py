"""The S-map, its test of nonlinearity, and its command."""

import json

import numpy as np
import pandas as pd
import plain
import pytest
import xarray as xr
from scipy.signal import lfilter
from typer.testing import CliRunner

import whichway as ww
from whichway.analysis.clock import Times
from whichway.cli import app
from whichway.followup import results
from whichway.followup.smap import autoregression
from whichway.followup.smap.surrogates import Gaussian, Transformed, both_kinds


def competition(T, seed=0):
    """Two Ricker populations, of which x holds y back."""
    random, out = np.random.default_rng(seed), np.full((T, 2), 0.5)
    for t in range(1, T):
        x, y = out[t - 1]
        growth = np.array([2.8 * (1 - x), 2.7 * (1 - y) - 0.5 * x]) + 0.01 * random.normal(size=2)
        out[t] = out[t - 1] * np.exp(growth)
    return pd.DataFrame(out, columns=["x", "y"])


@pytest.mark.parametrize("standardise", [True, False])
@pytest.mark.parametrize(("m", "tau", "horizon", "theiler"), [(1, 1, 1, 0), (2, 3, 2, 4)])
def test_against_plain(standardise, m, tau, horizon, theiler):
    frame = competition(150) * [1, 40] + [0, 300]
    frame.loc[[20, 77], "y"] = np.nan
    options = {"m": m, "tau": tau, "horizon": horizon, "theiler": theiler, "surrogates": 0}
    found = ww.smap(frame, target="y", theta=[0, 1, 2, 5], standardise=standardise, **options)
    found = found.sel(target="y")

    future, *pasts, times = plain.rows(*frame.to_numpy().T, m, tau, horizon=horizon)
    spreads = np.repeat(frame.std(ddof=0).to_numpy(), m) if standardise else 1
    states = np.column_stack([past[:, ::-1] for past in pasts]) / spreads
    fits = [plain.smap(states, future, times, theta, theiler) for theta in found.theta.values]
    errors = [np.sqrt(np.mean((predicted - future) ** 2)) for predicted, _ in fits]
    np.testing.assert_allclose(found.error, errors, rtol=1e-7)
    np.testing.assert_allclose(found.skill, [np.corrcoef(one, future)[0, 1] for one, _ in fits])
    predicted, coefficients = fits[np.argmin(errors)]
    assert found.best_theta == found.theta[np.argmin(errors)]
    assert found.n == found.predicted.count() == len(times)
    rows = found.isel(time=times)
    np.testing.assert_allclose([rows.predicted, rows.observed], [predicted, future])
    np.testing.assert_allclose(rows.intercept, coefficients[:, 0], rtol=1e-5)
    slopes = (coefficients[:, 1:] / spreads).T
    np.testing.assert_allclose(rows.coefficient, slopes[::m], rtol=1e-5, atol=1e-6)
    if m > 1:
        by_lag = rows.coefficient_by_lag.values.reshape(2 * m, -1)
        np.testing.assert_allclose(by_lag, slopes, rtol=1e-5, atol=1e-6)


def test_against_pyedm():
    pyedm = pytest.importorskip("pyEDM", reason="needs the group `peers`")
    frame, names = pyedm.sampleData["block_3sp"], ["x_t", "y_t", "z_t"]
    rows = {"lib": [1, len(frame)], "pred": [1, len(frame)]}
    theirs = pyedm.SMap(frame, columns=names, target="x_t", embedded=True, theta=3, **rows)
    found = ww.smap(frame, columns=names, target="x_t", theta=3, standardise=False)
    # pyEDM labels a fit by the time that it predicts.
    expected = theirs["coefficients"].to_numpy()[1:-1, 2:].astype(float)
    np.testing.assert_allclose(found.coefficient[:, 0, :-1].T, expected, atol=1e-8)


def test_strengths_follow_the_jacobian():
    frame = competition(600)
    found = ww.smap(frame, surrogates=39)
    strength = found.coefficient.sel(source="x", target="y").values[:-1]
    assert np.corrcoef(strength, -0.5 * frame["y"][1:])[0, 1] > 0.85
    assert np.median(strength) == pytest.approx(-0.5 * frame["y"].median(), abs=0.1)
    assert abs(found.coefficient.sel(source="y", target="x")).median() < 0.05
    assert found.nonlinear.all() and (found.p_adjusted == 1 / 40).all()


def test_an_exact_line_with_a_copied_series_is_linear():
    x = np.random.default_rng(0).normal(size=100)
    found = ww.smap({"x": x, "copy": 2 * x, "y": np.roll(3 * x + 1, 1)}, target="y").squeeze()
    assert found.best_theta == 0 and found.p > 0.05
    np.testing.assert_allclose(found.coefficient[:, :-1].T, [[1.5, 0.75, 0]] * 99, atol=0.01)


def test_linear_series_are_seldom_called_nonlinear():
    claims = 0
    for seed in range(40):
        x, y = ww.systems.linear(80, 0.5, seed=seed)
        data = {"x": x, "y": y} if seed % 2 else {"x": np.exp(2 * x), "y": np.exp(2 * y)}
        claims += ww.smap(data, surrogates=19, seed=seed).nonlinear.any().item()
    assert claims <= 4


def test_a_season_is_no_nonlinearity_on_either_scale():
    claims = 0
    for seed in range(20):
        values = np.array(ww.systems.linear(200, 0.5, seed=seed))
        values += 2 * np.sin(2 * np.pi * np.arange(200) / 12 + [[0], [1]])
        x, y = values if seed % 2 else np.exp(values / 2)
        claims += ww.smap({"x": x, "y": y}, surrogates=19, seed=seed).nonlinear.any().item()
    assert claims <= 3


def smooth(T, seed):
    """Noise that was smoothed four times, and a series that follows it."""
    noise = np.random.default_rng(seed).normal(size=(2, T + 200))
    x = lfilter([1], np.poly([0.9] * 4), noise[0])
    pair = np.array([x, lfilter([1], [1, -0.4], noise[1] + 0.6 * np.roll(x, 1))])[:, 200:]
    return (pair - pair.mean(axis=1, keepdims=True)) / pair.std(axis=1, keepdims=True)


def test_short_smooth_series_are_seldom_called_nonlinear():
    claims = 0
    for seed in range(25):
        data = dict(zip("xy", smooth(60, seed), strict=True))
        claims += ww.smap(data, time="none", surrogates=19, seed=seed).nonlinear.any().item()
    assert claims <= 4


@pytest.mark.parametrize("scale", [np.positive, np.exp])
def test_surrogates_are_as_smooth_as_the_series_despite_gaps(scale):
    values = scale(smooth(100, 0))
    values[:, [0, 30, 31, 60]] = np.nan
    channels = (values.T - np.nanmean(values, axis=1)) / np.nanstd(values, axis=1)
    maker = both_kinds(values, channels.T, Times(np.array([100]), None))[0]
    made = np.array([maker.draw(np.random.default_rng(seed))[0] for seed in range(20)])
    ours, real = (np.nanmedian(abs(np.diff(one, 4))) for one in (made, channels[:, 0]))
    assert 0.5 < ours / real < 2


def test_surrogates_keep_a_shift_of_level_sharp():
    channels = np.random.default_rng(0).normal(size=(2, 300)) + 3 * (np.arange(300) >= 100)
    maker = Gaussian(channels, Times(np.array([300]), None))
    mean = np.mean([maker.draw(np.random.default_rng(seed)) for seed in range(100)], axis=0)
    assert (mean[:, 100:103].mean(axis=1) - mean[:, 97:100].mean(axis=1) > 2).all()


def test_an_autoregression_gives_its_series_back_in_every_trial():
    channels, times = np.hstack([smooth(50, 1), smooth(50, 2)]), Times(np.array([50, 100]), None)
    model = autoregression.fitted(channels, times, np.ones((1, 100)))
    assert model.errors.std() < 0.01
    again = autoregression.driven((model.forcing + model.errors).reshape(2, 2, 50), model.weights)
    np.testing.assert_allclose(again.reshape(2, 100), channels, atol=1e-6)


@pytest.mark.parametrize("kind", [Gaussian, Transformed])
def test_surrogates_keep_gaps_and_lagged_correlations(kind):
    x = np.random.default_rng(0).normal(size=2001)
    channels = np.array([x, np.roll(x, 1)])
    channels[0, 7] = np.nan
    made = kind(channels, Times(np.array([500, 1000, 2001]), None)).draw(np.random.default_rng(1))
    np.testing.assert_array_equal(np.isnan(made), np.isnan(channels))
    assert np.corrcoef(made[0, 10:-1], made[1, 11:])[0, 1] > 0.98
    assert abs(np.corrcoef(made[1], channels[1])[0, 1]) < 0.1


def test_trials_gaps_conditions_and_marks():
    frame, options = competition(120), {"theta": 2, "m": 2, "theiler": 2}
    trials = ww.smap({name: np.split(frame[name].to_numpy(), [50]) for name in frame}, **options)
    gapped = {name: np.insert(frame[name].to_numpy(), [50] * 5, np.nan) for name in frame}
    apart = ww.smap(gapped, **options).dropna("time").coefficient
    np.testing.assert_allclose(trials.dropna("time").coefficient, apart)
    assert (trials.trial[50], trials.time[50]) == (1, 0)

    given = ww.smap(frame, condition="x", **options).coefficient
    xr.testing.assert_allclose(given, ww.smap(frame, **options).coefficient[1:, 1:])
    marked = ww.smap(frame, where=np.arange(120) >= 60, **options)
    assert marked.dropna("time").time.values.tolist() == list(range(59, 119))


def test_a_target_is_the_same_alone_in_any_units_and_on_any_threads():
    frame = competition(700)
    frame.loc[30, "x"] = np.nan
    before = frame.copy()
    options = {"theta": [0, 4], "surrogates": 19}
    both, threads = ww.smap(frame, **options), ww.set_threads(3)
    try:
        alone = ww.smap(frame, target="y", **options)
    finally:
        ww.set_threads(threads)
    xr.testing.assert_equal(
        alone.drop_vars("p_adjusted"), both[list(alone)].isel(target=[1]).drop_vars("p_adjusted")
    )
    scaled = ww.smap(frame * 1e200, theta=4)
    xr.testing.assert_allclose(scaled.coefficient, both.coefficient, atol=1e-7)
    pd.testing.assert_frame_equal(frame, before)


def test_a_lone_series_has_the_dimension_that_simplex_finds():
    found = ww.smap(pd.Series(ww.systems.henon_uni(300, 0)[0]), surrogates=0)
    assert found.lag.values.tolist() == [0, 1]
    assert found.coefficient_by_lag.sel(lag=1).median() == pytest.approx(0.3, abs=0.05)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"target": "z"}, "no series 'z'. They are x, y"),
        ({"target": "x", "condition": "x"}, "it is a condition"),
        ({"theta": -1}, "theta"),
        ({"theta": []}, "theta"),
        ({"m": "all"}, "m must be"),
        ({"m": 30}, "50 coordinates at most"),
        ({"theiler": 30}, "too few complete rows: at least 65"),
        ({"surrogates": 5}, "at least 19"),
    ],
)
def test_nonsense_is_refused_by_name(options, message):
    with pytest.raises(ValueError, match=message):
        ww.smap(competition(60), **options)


def test_the_command_writes_every_output(tmp_path):
    frame = competition(80).rename(columns={"x": "<b>$x$"})
    frame.insert(0, "date", pd.date_range("2000-01-01", periods=80, freq="MS"))
    frame.to_csv(tmp_path / "in.csv", index=False)
    outputs = [f"--out={tmp_path}/s.nc", f"--report={tmp_path}/s.html", "--json"]
    given = ["smap", str(tmp_path / "in.csv"), "--target", "<b>$x$", "--theta", "0,4", *outputs]
    run = CliRunner().invoke(app, given)
    assert "of <b>$x$ depend on the state" in json.loads(run.stdout)["sentences"][0]
    stored = xr.load_dataset(tmp_path / "s.nc")
    xr.testing.assert_allclose(stored, ww.smap(frame, target="<b>$x$", theta=[0, 4]))
    assert "<b>" not in (tmp_path / "s.html").read_text()
    assert len(results.tidy(stored)) == 2 * 80 + 2
