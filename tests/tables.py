"""One table of two series, for tests that write it in many ways."""

import numpy as np
import pandas as pd

from whichway.reading import read_table
from whichway.recording import as_recording

N = 120
X, Y = (np.random.default_rng(0).normal(size=(2, N)) * 3 + [[20], [5]]).round(2)
DAYS = pd.date_range("2021-11-20", periods=N)


def frame(**columns):
    return pd.DataFrame({**columns, "x": X, "y": Y})


def lines(separator=",", **columns):
    return frame(**columns).to_csv(sep=separator, index=False, header=False).splitlines()


def recorded(folder, text, shape=None, **options):
    """The recording in a file of `text`, or of such lines."""
    path = folder / "data.txt"
    path.write_text(text if isinstance(text, str) else "\n".join(text) + "\n", encoding="utf-8")
    return as_recording(read_table(path, **options), shape=shape, missing=options.get("missing"))


def check(recording, step=None, names=("x", "y"), values=(X, Y)):
    assert list(recording.series) == list(names), recording.notes
    np.testing.assert_array_equal(list(recording.series.values()), values)
    assert step in (None, recording.step), recording.notes


def without(values, *places):
    return np.where(np.isin(range(len(values)), places), np.nan, values)


def said(recording):
    return " ".join(recording.notes)
