"""Which columns are series, and the kinds of input."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr

from whichway.recording import as_recording

N = 60
X, Y, Z = np.random.default_rng(0).normal(size=(3, N))


def frame(**columns):
    return pd.DataFrame({**columns, "x": X, "y": Y})


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("population", np.exp(np.arange(N) / 100).round(3)),
        ("total", np.random.default_rng(0).poisson(3, N).cumsum()),
        ("rise", np.arange(N) + Z / 20),
        ("T", (20 + np.sin(np.arange(N) / 9)).round(1)),
        ("time", abs(Z)),
        ("index", 100 + Z.cumsum()),
        ("HR", np.random.default_rng(0).integers(5, 20, N)),
        ("on", Z > 0),
    ],
)
def test_a_real_series_is_not_taken_for_time(name, values):
    recording = as_recording(frame(**{name: values}))
    assert (list(recording.series), recording.time) == ([name, "x", "y"], None)


def test_labels_and_spare_clocks_are_left_out_and_named():
    days = pd.date_range("2020-01-01", periods=N)
    recording = as_recording(frame(n=range(N), date=days, month=days.month, site=["a", "b"] * 30))
    assert list(recording.series) == ["x", "y"]
    assert recording.notes == [
        "Time is taken from date, with a step of 1 day.",
        "Left out as times or row numbers: n, month.",
        "Left out as labels: site.",
    ]


@pytest.mark.parametrize(
    ("values", "reason"),
    [
        (1.0, "constant"),
        (np.nan, "missing"),
        (np.where(np.arange(N) == 4, np.inf, Z), "infinite in data row 5"),
        ([*Z[:-1], "broken"], "'broken' in data row 60"),
    ],
)
def test_a_bad_column_is_set_aside(values, reason):
    recording = as_recording(frame(bad=values))
    assert list(recording.series) == ["x", "y"]
    assert reason in recording.unusable["bad"]
    with pytest.raises(ValueError, match="cannot condition on bad"):
        as_recording(frame(bad=values), condition=["bad"])


def test_a_code_for_missing_is_missing_only_if_it_stands_apart():
    first = np.arange(N) == 0
    recording = as_recording(frame(a=np.where(first, -999, Z), b=np.where(first, -999, 1000 * Z)))
    assert np.isnan(recording.series["a"][0])
    assert recording.series["b"][0] == -999


def test_columns_and_conditions():
    recording = as_recording(frame(z=Z, ramp=range(N)), columns=["y", "ramp", "z"], condition=["z"])
    assert (list(recording.series), list(recording.conditions)) == (["y", "ramp"], ["z"])


@pytest.mark.parametrize("option", ["columns", "time", "trial", "condition"])
def test_an_unknown_name_gets_a_suggestion(option):
    with pytest.raises(ValueError, match=f"{option}: there is no column 'presure'.*'Pressure'"):
        as_recording(frame(Pressure=Z), **{option: "presure"})


def test_the_input_is_not_modified_or_shared():
    data = frame(t=np.arange(N)[::-1], z=np.where(np.arange(N) == 3, -9999, Z))
    before = data.copy(deep=True)
    for values in as_recording(data).series.values():
        values[:] = 0
    pd.testing.assert_frame_equal(data, before)


def test_mappings():
    masked = np.ma.masked_array(X, np.arange(N) == 2)
    recording = as_recording({"x": masked, 0: list(Y), "z": pd.array([None, *Z[1:]], "Float64")})
    assert [np.isnan(values).sum() for values in recording.series.values()] == [1, 0, 1]
    assert as_recording({"x": [X[:25], X[25:]], "y": [Y[:25], Y[25:]]}).ends.tolist() == [25, N]
    with pytest.raises(ValueError, match="x has 60 and y has 59"):
        as_recording({"x": X, "y": Y[1:]})
    with pytest.raises(TypeError, match="not list"):
        as_recording([X, Y])


def test_a_dataset_with_trials():
    dataset = xr.Dataset(
        {"x": (("trial", "time"), X.reshape(3, 20)), "y": (("time", "trial"), Y.reshape(3, 20).T)}
    )
    recording = as_recording(dataset)
    assert recording.ends.tolist() == [20, 40, 60]
    np.testing.assert_array_equal(list(recording.series.values()), [X, Y])
