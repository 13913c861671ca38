"""Time that is known by its values, and series that only look like it."""

import numpy as np
import pandas as pd
import pytest
from tables import DAYS, N, X, check, frame, without

from whichway.recording import as_recording

RNG = np.random.default_rng(1)


def times(freq, start="2020-12-31 22:00"):
    return pd.date_range(start, periods=N, freq=freq)


def digits(dates, form):
    return dates.strftime(form).astype(np.int64)


MONTHS, HOURS, MINUTES, TENS = times("MS", "1995-04"), times("h"), times("min"), times("10min")
LATE = HOURS - pd.Timedelta("1h")
AXES = {
    "6 digits": (MONTHS, [digits(MONTHS, "%Y%m")]),
    "a year of 2 digits": (DAYS, [digits(DAYS, "%y%m%d")]),
    "compact": (TENS, [TENS.strftime("%Y%m%dT%H%M")]),
    "compact with seconds": (TENS, [TENS.strftime("%Y%m%d:%H%M%S")]),
    "date, clock with points": (TENS, [TENS.normalize(), TENS.strftime("%H.%M.%S")]),
    "year, M01": (MONTHS, [MONTHS.year, MONTHS.strftime("M%m")]),
    "7 digits": (DAYS, [digits(DAYS, "%Y%j")]),
    "8 digits": (DAYS, [digits(DAYS, "%Y%m%d")]),
    "10 digits": (HOURS, [digits(HOURS, "%Y%m%d%H")]),
    "10 digits to hour 24": (HOURS, [digits(LATE, "%Y%m%d%H") + 1]),
    "12 digits, twice": (TENS, [digits(t, "%Y%m%d%H%M") for t in (TENS, TENS.shift(1))]),
    "14 digits": (times("5s"), [digits(times("5s"), "%Y%m%d%H%M%S")]),
    "year, month, decimal year": (
        MONTHS,
        [MONTHS.year, MONTHS.month, np.round(MONTHS.year + (MONTHS.month - 0.5) / 12, 3)],
    ),
    "month, year": (MONTHS, [MONTHS.month, MONTHS.year]),
    "year, quarter": (q := times("QS", "1970"), [q.year, q.quarter]),
    "year, month, day": (DAYS, [DAYS.year, DAYS.month, DAYS.day]),
    "day, month, year": (DAYS, [DAYS.day, DAYS.month, DAYS.year]),
    "month, day, year": (DAYS, [DAYS.month, DAYS.day, DAYS.year]),
    "year, day of year": (DAYS, [DAYS.year, DAYS.day_of_year]),
    "year, day of year, month, day": (DAYS, [DAYS.year, DAYS.day_of_year, DAYS.month, DAYS.day]),
    "five parts": (TENS, [TENS.year, TENS.month, TENS.day, TENS.hour, TENS.minute]),
    "five parts in one day": (
        m := times("min", "2021-03-01"),
        [m.year, m.month, m.day, m.hour, m.minute],
    ),
    "HHMM": (MINUTES, [MINUTES.year, MINUTES.day_of_year, digits(MINUTES, "%H%M")]),
    "HHMM to 2400": (HOURS, [LATE.year, LATE.day_of_year, 100 * LATE.hour + 100]),
    "fractional hour": (
        TENS,
        [TENS.year, TENS.day_of_year, np.round(TENS.hour + TENS.minute / 60, 3)],
    ),
    "stamp, hour 24": (HOURS, [digits(LATE, "%Y%m%d"), LATE.hour + 1]),
    "date, HHMM": (TENS, [TENS.normalize(), digits(TENS, "%H%M")]),
    "date, HHMMSS": (s := times("30s", "2021-01-01 23:30"), [s.normalize(), digits(s, "%H%M%S")]),
    "stamp, clock": (TENS, [digits(TENS, "%Y%m%d"), TENS.strftime("%H:%M")]),
}


@pytest.mark.parametrize("kind", AXES)
@pytest.mark.parametrize("way", ["plain", "newest first", "last", "gaps"])
def test_time_needs_no_name(kind, way):
    expected, parts = AXES[kind]
    data = frame(**{f"c{i}": np.asarray(part) for i, part in enumerate(parts)})
    data = {
        "plain": data,
        "newest first": data[::-1],
        "last": data[["x", "y", *data.columns[:-2]]],
        "gaps": data.drop([7, 8, 40]),
    }[way]
    recording = as_recording(data.reset_index(drop=True))
    assert list(recording.series) == ["x", "y"], recording.notes
    np.testing.assert_array_equal(
        recording.series["x"], without(X, 7, 8, 40) if way == "gaps" else X
    )
    np.testing.assert_array_equal(recording.time, expected)


@pytest.mark.parametrize("way", [1, -1])
def test_months_in_another_language(way):
    words = np.array("janv févr mars avr mai juin juil août sept oct nov déc".split())  # noqa: SIM905
    data = frame(an=MONTHS.year, mois=words[MONTHS.month - 1])[::way]
    check(as_recording(data.reset_index(drop=True)), "1 month")


def test_a_clock_named_as_time():
    check(as_recording(frame(time=digits(times("min", "2021-01-01 09:30"), "%H%M"))), "1 minute")


def test_shuffled_parts_with_names():
    data = frame(year=DAYS.year, mo=DAYS.month, dy=DAYS.day).sample(frac=1, random_state=0)
    check(as_recording(data.reset_index(drop=True)), "1 day")


LOOKALIKES = {
    "eight digits": RNG.integers(20_100_000, 20_200_000, N),
    "eight digits that rise": 20_100_101 + RNG.integers(1, 900, N).cumsum(),
    "six digits in one year": 201_001 + RNG.integers(0, 12, N),
    "about 2000": 2000 + RNG.integers(-3, 4, N).cumsum(),
    "a cumulative count": RNG.poisson(1, N).cumsum(),
    "a cumulative count near 2000": 1900 + RNG.poisson(0.8, N).cumsum(),
    "ranks": RNG.permutation(N),
    "one to twelve": RNG.integers(1, 13, N),
    "slow whole degrees": np.rint(12 + 8 * np.sin(np.arange(N) / 9)),
}


@pytest.mark.parametrize("kind", LOOKALIKES)
@pytest.mark.parametrize("before", [{}, {"date": DAYS}, {"year": 1900 + np.arange(N)}])
@pytest.mark.parametrize("name", ["T", "n"])
def test_a_series_that_looks_like_time_is_a_series(kind, before, name):
    recording = as_recording(frame(**before, **{name: LOOKALIKES[kind]}))
    assert list(recording.series) == [name, "x", "y"], recording.notes
    np.testing.assert_array_equal(recording.series["x"], X)


def test_a_record_number_that_slips_is_no_series():
    check(as_recording(frame(date=DAYS, record=np.arange(N) - 2 * (np.arange(N) > 60))))
