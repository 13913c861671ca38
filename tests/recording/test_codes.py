"""Codes for a missing value, and real values that stand out."""

import numpy as np
import pandas as pd
import pytest
from tables import N, X, Y, check, frame, said, without

from whichway.recording import as_recording

RNG = np.random.default_rng(2)
AT = [3, 50, 51, 90]


def having(values, code, at=AT):
    return np.where(np.isin(range(N), at), code, values)


@pytest.mark.parametrize(
    ("values", "code"),
    [
        *((X, code) for code in (-200, -99, -999.25, 99, 8888, 32767, 1e20, -3.4e38, -7)),
        (RNG.lognormal(5, 1, N).round(), -200),
        (RNG.integers(0, 360, N), 999),
        (RNG.integers(1, 6, N), -9),
        (RNG.integers(1, 6, N), 99),
        (X.astype(np.float32), np.float32(-99.9)),
    ],
)
def test_a_repeated_value_far_from_all_others_is_missing(values, code):
    recording = as_recording(frame(z=having(values, code)))
    np.testing.assert_array_equal(recording.series["z"], without(values, *AT))
    assert f"{code:.7g} counted as missing (4 in all)" in said(recording)


def test_several_codes_and_a_code_in_most_rows():
    z, w = having(having(X, -8888), 9999, [7, 8]), having(Y, -200, range(100))
    found = as_recording(frame(z=z, w=w)).series
    np.testing.assert_array_equal(found["z"], without(X, *AT, 7, 8))
    np.testing.assert_array_equal(found["w"], without(Y, *range(100)))


def test_a_code_of_one_column_counts_in_the_others():
    recording = as_recording(pd.DataFrame({"x": having(X, -200), "y": having(Y, -200, [9])}))
    check(recording, values=(without(X, *AT), without(Y, 9)))


@pytest.mark.parametrize(
    "values",
    [
        np.where(RNG.random(N) < 0.7, 0, 5 + RNG.random(N)),
        np.minimum(RNG.normal(90, 10, N), 100).round(),
        np.minimum(RNG.normal(90, 10, N), 99).round(),
        np.maximum(RNG.lognormal(0, 1, N), 0.5),
        having(X, 500, [9]),
        having(RNG.poisson(1, N), 12, [9, 70]),
        RNG.choice([0, 100], N),
        RNG.choice([1, 2, *range(350, 360)], N),
        RNG.choice([*range(10), 500, 501], N),
        RNG.choice([-1, 0, 1], N),
        RNG.choice([1, 2, 3, 50], N),
        RNG.normal(3, 2, N).round().clip(-1),
    ],
)
def test_real_extremes_and_zeros_are_data(values):
    np.testing.assert_array_equal(as_recording(frame(z=values)).series["z"], values)


def test_the_user_names_the_codes():
    data = frame().assign(x=having(X, -200), y=having(Y + 1000, 0))
    assert "0 is far from all other values of y" in said(as_recording(data))
    check(as_recording(data, missing="none"), values=(data["x"], data["y"]))
    check(as_recording(data, missing=[0]), values=(data["x"], without(Y + 1000, *AT)))


def test_many_columns_share_one_note():
    recording = as_recording({f"s{i}": having(X + i, -200) for i in range(40)})
    assert len(recording.notes) == 2
