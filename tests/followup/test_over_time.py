"""Links in windows, and the test of change."""

import json

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from scipy import stats
from typer.testing import CliRunner

import whichway as ww
from whichway import cli
from whichway.analysis.clock import Times
from whichway.followup import results
from whichway.followup.over_time.change import change
from whichway.followup.parts import lag_matrix
from whichway.followup.trialwise import without_own_parts
from whichway.studies.calibration.followups import design
from whichway.studies.calibration.followups.parts import evoked, named, pair

LATE = np.arange(1200) >= 600
XY = {"source": "x", "target": "y"}


def switching(seed=0, coupling=0.5 * LATE):
    return named(pair(np.random.default_rng(seed), len(LATE), coupling))


def test_the_effect_is_the_windows_own_least_squares_slope():
    x, y = pair(np.random.default_rng(1), 1200, 0.5 * LATE) * np.array([[3], [0.2]])
    plain = {"delay": 1, "history": 1, "trend": 0, "season": 0, "nonlinear": False}
    found = ww.over_time({"x": x, "y": y}, window=200, step=100, **plain).sel(XY)
    assert found.time.values.tolist() == list(range(100, 1101, 100))
    for place, start in list(enumerate(found.start.values))[1:]:
        rows = np.arange(start, start + 200)
        columns = np.transpose([x[rows - 1], y[rows - 1], np.ones(200)])
        slopes, square = np.linalg.lstsq(columns, y[rows])[:2]
        error = np.sqrt(square[0] / 197 * np.linalg.inv(columns.T @ columns)[0, 0])
        own = found.isel(time=place)
        assert own.effect == pytest.approx(slopes[0], abs=0.02 * error)
        assert own.high - own.effect == pytest.approx(1.97 * error, rel=0.2)


def test_a_link_that_reverses_is_found_though_it_cancels_over_the_record():
    found = ww.over_time(switching(coupling=0.5 - LATE), window=300).sel(XY)
    assert found.link.all()
    assert np.sign(found.effect).values.tolist() == [1, 1, -1, -1]
    assert (bool(found.changed), found.change_time) == (True, 600)


def test_a_square_is_marked_as_a_curve():
    data = named(pair(np.random.default_rng(6), 1200, 0.5 * LATE, delay=2, through=np.square))
    found = ww.over_time(data, window=300).sel(XY)
    assert found.curved.values.tolist() == [False, False, True, True]
    assert found.delay.values.tolist() == [0, 0, 2, 2]


def test_a_passing_link_is_a_change():
    brief = 0.6 * (abs(np.arange(1200) - 525) < 75)
    found = ww.over_time(switching(coupling=brief), window=150).sel(XY)
    assert np.flatnonzero(found.link).tolist() == [3]
    assert found.changed


@pytest.mark.parametrize(
    "scenario",
    ["spread", "season", "mixture", "evoked_gains", "constant_memory", "constant_levels"],
)
def test_unkind_nulls_seldom_give_a_claim(scenario):
    runs = pd.DataFrame(design.claimed(scenario, run, "over_time") for run in range(5))
    assert (runs.false_link | runs.false_difference).sum() <= 1


@pytest.mark.parametrize("scenario", ["onset", "onset_square", "onset_chain", "onset_trials"])
def test_an_onset_is_placed_within_a_window(scenario):
    assert all(design.claimed(scenario, run, "over_time")["found"] for run in range(2))


def test_trials_give_the_links_at_each_moment():
    random, on = np.random.default_rng(2), np.arange(30) // 10 == 1
    trials = pair(random, (150, 30), 0.7 * on) + evoked(random, 150, 30)
    found = ww.over_time(trials.transpose(1, 0, 2), window=1)
    np.testing.assert_array_equal(found.link[0, 1], on)
    assert not found.link[1, 0].any()


def test_a_condition_that_acts_only_later_is_allowed_for():
    random = np.random.default_rng(3)
    z, a, b = random.normal(size=(3, 1200))
    data = {"x": np.roll(z, 1) + 0.5 * a, "y": LATE * np.roll(z, 3) + b, "z": z}
    assert ww.over_time(data, columns=["x", "y"], window=300).link.sum() == 2
    given = ww.over_time(data, condition="z", window=300)
    assert given.source.values.tolist() == ["x", "y"]
    assert not given.link.any()


def test_a_window_in_a_gap_is_not_tested_and_costs_no_other():
    data = switching(coupling=0.5)
    data["y"][300:600] = np.nan
    found = ww.over_time(data, window=300)
    assert found.link.sel(XY).values.tolist() == [True, False, True, True]
    assert np.isnan(found.p.sel(XY)[1])
    assert not found.changed.any()


def test_threads_change_nothing_and_the_input_stays():
    x, y = pair(np.random.default_rng(4), 16_000, 0.2)
    data, copy = {"x": x, "y": y}, x.copy()
    before = ww.set_threads(1)
    one = ww.over_time(data, nonlinear=False)
    ww.set_threads(2)
    two = ww.over_time(data, nonlinear=False)
    ww.set_threads(before)
    xr.testing.assert_identical(one, two)
    np.testing.assert_array_equal(x, copy)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"window": 2000}, "only 1,200 rows"),
        ({"window": 5}, "must hold 15 rows"),
        ({"window": 2.5}, "window must be a whole number"),
        ({"step": 0}, "step must be at least 1"),
        ({"alpha": 2}, "alpha"),
        ({"columns": ["x"]}, "2 to 200 series"),
        ({"window": 20, "where": np.arange(1200) % 2 == 0}, "Take a longer window"),
    ],
)
def test_bad_options_are_named(options, words):
    with pytest.raises(ValueError, match=words):
        ww.over_time(switching(), **options)


def test_two_blocks_are_compared_by_the_z_test_of_their_slopes():
    scores = np.zeros((2, 3, 3))
    scores[:, :, 0] = [[10, 100, 120], [90, 200, 180]]
    z = (90 / 200 - 10 / 100) / np.sqrt(120 / 100**2 + 180 / 200**2)
    # The lines have half of the error rate.
    assert change(scores) == (pytest.approx(2 * stats.norm.sf(z) / 0.5), 1)


def test_recursive_residuals_are_those_of_a_fit_to_the_rows_before():
    values, course = np.random.default_rng(5).normal(size=(2, 20))
    values[14] = np.nan
    left, _ = without_own_parts(values, Times(np.array([8, 20]), None), course)
    for row in (5, 13, 19):
        before = [one for one in range(8 * (row > 8), row) if one != 14]
        columns, own = np.transpose([course[before], np.ones(len(before))]), [course[row], 1]
        error = values[row] - np.linalg.lstsq(columns, values[before])[0] @ own
        doubt = own @ np.linalg.solve(columns.T @ columns, own)
        assert left[row] == pytest.approx(error / np.sqrt(1 + doubt))
    assert np.isnan(left[[0, 1, 8, 9, 14]]).all()


def test_a_lag_matrix_holds_each_feature_at_each_delay():
    features = np.arange(30.0).reshape(2, 15)
    plain = [[features[f, 5 + t - d] for d in (2, 3, 4) for f in (0, 1)] for t in range(10)]
    np.testing.assert_array_equal(lag_matrix(features, 5, range(2, 5)), plain)


def test_the_command_speaks_in_dates_and_its_file_can_be_drawn(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    dates = pd.date_range("2020-01-01", periods=1200, name="date")
    pd.DataFrame(switching(), dates).rename(columns={"x": "$x_$"}).to_csv("data.csv")
    command = ["over-time", "data.csv", "--window", "300", "--json", "--out", "out.nc"]
    said = json.loads(CliRunner().invoke(cli.app, command, catch_exceptions=False).stdout)
    assert "$x_$ → y is found in 2 of 4 windows (2021-08-23 to 2023-04-14)" in said["sentences"][1]
    assert said["table"][0]["near"] == "2021-08-23"
    figure = results.figure(xr.load_dataset("out.nc"))
    figure.savefig("out.png", dpi=30)
    assert figure.axes[0].get_title("left") == "$x_$ → y, at delay 1"
