"""Order, steps, gaps and trials."""

import numpy as np
import pandas as pd
import pytest

from whichway.recording import arrange, as_recording, sources

N = 60
X, Y = np.random.default_rng(0).normal(size=(2, N))
MONTHS = pd.date_range("2000-01-01", periods=N, freq="MS")


def frame(**columns):
    return pd.DataFrame({**columns, "x": X, "y": Y})


def said(recording):
    return " ".join(recording.notes)


def dates(freq, start="2021-03-01", **options):
    return pd.date_range(start, periods=N, freq=freq, **options)


AXES = {
    "months": ({"date": MONTHS}, "1 month"),
    "month ends": ({"date": dates("ME")}, "1 month"),
    "quarters": ({"date": dates("QS")}, "1 quarter"),
    "years": ({"date": dates("YE")}, "1 year"),
    "30 days": ({"date": dates("30D")}, "30 days"),
    "weeks": ({"date": dates("W")}, "1 week"),
    "business days": ({"date": dates("B")}, "1 business day"),
    "days in a zone": ({"date": dates("D", tz="Europe/London")}, "1 day"),
    "hours in a zone": ({"date": dates("h", "2021-10-30", tz="Europe/Berlin")}, "1 hour"),
    "periods": ({"when": MONTHS.to_period()}, "1 month"),
    "text": ({"when": MONTHS.strftime("%b %Y")}, "1 month"),
    "digits": ({"date": dates("D").strftime("%Y%m%d").astype(int)}, "1 day"),
    "serial": ({"Date": 44000 + np.arange(N)}, "1 day"),
    "unix": ({"timestamp": 1_600_000_000 + 60 * np.arange(N)}, "1 minute"),
    "year and month": ({"Year": MONTHS.year, "Month": MONTHS.month_name()}, "1 month"),
    "year and quarter": (
        {"year": 1990 + np.arange(N) // 4, "quarter": np.arange(N) % 4 + 1},
        "1 quarter",
    ),
    "date and clock": ({"day": dates("h").date, "clock": dates("h").strftime("%H:%M")}, "1 hour"),
    "clock past midnight": ({"time": dates("min", "2021-01-01 23:30").time}, "1 minute"),
    "stopwatch": ({"time": dates("10s").strftime("%M:%S.5")}, "10 seconds"),
    "seconds": ({"Time (s)": np.arange(N) / 4}, "0.25"),
    "counter": ({"k": 10 + np.arange(N)}, "1"),
}


@pytest.mark.parametrize("kind", AXES)
def test_regular_times_have_no_gaps_and_a_skipped_one_is_a_gap(kind):
    columns, step = AXES[kind]
    whole = as_recording(frame(**columns))
    assert (list(whole.series), whole.step, len(whole.notes)) == (["x", "y"], step, 1)
    np.testing.assert_array_equal(whole.series["x"], X)

    gapped = as_recording(frame(**columns).drop([7, 8, 40]).reset_index(drop=True))
    np.testing.assert_array_equal(
        gapped.series["x"], np.where(np.isin(range(N), [7, 8, 40]), np.nan, X)
    )
    np.testing.assert_array_equal(gapped.time, whole.time)
    assert "3 steps in 2 gaps" in said(gapped)


@pytest.mark.parametrize("start", ["2021-03-27", "2021-10-30"])
@pytest.mark.parametrize("freq", ["h", "30min"])
def test_a_clock_change_in_local_time_is_no_gap_and_no_repeat(start, freq):
    recording = as_recording(frame(t=dates(freq, start, tz="Europe/Berlin").tz_localize(None)))
    np.testing.assert_array_equal(recording.series["x"], X)
    assert "clocks changed" in said(recording)


@pytest.mark.parametrize(("zone", "skipped"), [("UTC", [26]), (None, [5, 26, 40])])
def test_a_gap_on_a_spring_sunday_can_be_just_a_gap(zone, skipped):
    recording = as_recording(frame(t=dates("h", "2021-03-27", tz=zone)).drop(skipped))
    assert np.isnan(recording.series["x"]).nonzero()[0].tolist() == skipped


@pytest.mark.parametrize("order", [np.arange(N)[::-1], np.random.default_rng(1).permutation(N)])
@pytest.mark.parametrize("time", [MONTHS, np.arange(1900, 1900 + N)])
def test_time_sets_the_order(order, time):
    recording = as_recording(frame(time=time).set_index("time").iloc[order])
    np.testing.assert_array_equal(recording.series["y"], Y)
    assert "were sorted" in said(recording)


def test_a_huge_gap_ends_a_trial():
    recording = as_recording(frame(time=np.arange(N) + 10**15 * (np.arange(N) >= 25)))
    assert recording.ends.tolist() == [25, N]
    assert "long gap" in said(recording)


def test_uneven_times_go_onto_a_grid():
    times = np.random.default_rng(2).exponential(size=N).cumsum()
    recording, step = as_recording(frame(time=times)), np.median(np.diff(times))
    np.testing.assert_allclose(np.diff(recording.time), step)
    for time, value in zip(recording.time, recording.series["x"], strict=True):
        away = abs(times - time)
        np.testing.assert_equal(value, X[away.argmin()] if away.min() <= step / 2 else np.nan)
    assert "sampling is uneven" in said(recording)


def test_a_clock_with_much_jitter_loses_no_row():
    times = np.arange(N) + np.random.default_rng(2).uniform(-0.35, 0.35, N)
    np.testing.assert_array_equal(as_recording(frame(time=times)).series["x"], X)


def test_a_misprinted_time_leaves_its_row_in_place():
    recording = as_recording(frame(time=np.where(np.arange(N) == 30, 28.9, np.arange(N))))
    np.testing.assert_array_equal([recording.time, recording.series["x"]], [np.arange(N), X])
    assert "misprint" in said(recording)


def test_dates_in_no_order_and_with_no_step_are_not_time():
    days = pd.Timestamp("1950") + pd.to_timedelta(
        np.random.default_rng(3).choice(20000, N, False), "D"
    )
    with pytest.raises(ValueError, match=r"born is in no order.*time option"):
        as_recording(frame(born=days))
    np.testing.assert_array_equal(as_recording(frame(t=range(N), born=days)).series["x"], X)


def test_a_rounded_clock_is_regular():
    recording = as_recording(frame(clock=(np.arange(N) / 256).round(3)))
    assert list(recording.series) == ["x", "y"]
    np.testing.assert_array_equal(recording.series["x"], X)


@pytest.mark.parametrize(
    "columns",
    [
        {"Trial": np.repeat([3, 1, 2], 20)},
        {"trial": np.repeat(["a", "b", "a"], 20)},
        {"trial_id": np.repeat([1, 2, 3], 20), "t": np.tile(np.arange(20), 3)},
        {"time": np.tile(np.arange(20) / 10, 3)},
        {"date": np.tile(MONTHS[:20], 3), "site": np.repeat(["a", "b", "c"], 20)},
        {"subject": np.repeat([1, 1, 2], 20), "trial": np.repeat([1, 2, 2], 20)},
    ],
)
def test_trials_are_recognised(columns):
    recording = as_recording(frame(**columns))
    assert (list(recording.series), recording.ends.tolist()) == (["x", "y"], [20, 40, 60])
    np.testing.assert_array_equal(recording.series["x"], X)


@pytest.mark.parametrize("trial", [None, "site"])
def test_interleaved_trials_are_separated(trial):
    data = frame(date=np.repeat(MONTHS[:30], 2), site=["a", "b"] * 30)
    np.testing.assert_array_equal(as_recording(data, trial=trial).series["x"], [*X[::2], *X[1::2]])


def test_a_repeated_time_is_refused_unless_the_row_is_a_copy():
    data = frame(date=MONTHS[[0, 1, 1, *range(3, N)]])
    with pytest.raises(ValueError, match="date is 2000-02-01 in both data rows 2 and 3"):
        as_recording(data)
    np.testing.assert_array_equal(as_recording(data, time="none").series["x"], X)
    copied = frame(date=MONTHS).iloc[[0, 1, 1, *range(2, N)]]
    np.testing.assert_array_equal(as_recording(copied).series["x"], X)


def test_rows_dropped_from_a_frame_are_gaps():
    assert np.isnan(as_recording(frame().drop([5])).series["x"]).nonzero()[0].tolist() == [5]


def test_labels_can_be_put_on_the_grid():
    data = pd.DataFrame({"t": [0, 1, 2, 4, 5], "eye": list("LRRLR")})
    grid = arrange(sources.table(data), keep=["eye"])
    assert "".join(grid.place(data["eye"].to_numpy(), "?")) == "LRR?LR"
