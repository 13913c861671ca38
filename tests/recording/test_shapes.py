"""Long tables, times across, years by months, panels, and different rates."""

import calendar

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from tables import DAYS, N, X, Y, check, frame, recorded, said, without

from whichway.recording import as_recording, join

RNG = np.random.default_rng(3)
LONG = frame(date=DAYS).melt("date", var_name="what", value_name="reading")
SMOOTH = (50 + RNG.normal(size=480).cumsum()).round(2)


def csv(data, **options):
    return data.to_csv(index=False, **options)


@pytest.mark.parametrize(
    "data",
    [
        LONG,
        LONG.sort_values("date")[["reading", "what", "date"]],
        LONG.sample(frac=1, random_state=1).sort_values("what", kind="stable"),
        LONG.assign(unit=np.repeat(["m", "kg"], N), code=np.repeat([61, 65], N), flag="ok"),
        LONG.assign(date=np.tile(DAYS.strftime("%Y%m%d"), 2)).rename(columns={"date": "tag"}),
        LONG.assign(date=np.tile(np.arange(1900, 1900 + N), 2)).rename(columns={"date": "anno"}),
        LONG.assign(date=np.tile(np.arange(N), 2))
        .rename(columns={"date": "k"})
        .sort_values(["k", "what"]),
        LONG.rename(columns={"what": "id"}),
    ],
)
def test_a_long_table(tmp_path, data):
    check(recorded(tmp_path, csv(data)))


def test_a_long_table_with_gaps_two_labels_or_two_values():
    check(
        as_recording(LONG.drop([5, N + 9]), columns=["x", "y"]),
        values=(without(X, 5), without(Y, 9)),
    )
    sites = pd.concat([LONG.assign(site="a"), LONG.assign(site="b")], ignore_index=True)
    check(as_recording(sites), names=["x a", "y a", "x b", "y b"], values=(X, Y, X, Y))
    check(as_recording(sites, trial="site"), values=(np.tile(X, 2), np.tile(Y, 2)))
    both = LONG.assign(other=-LONG["reading"])
    assert as_recording(both).ends.tolist() == [N, 2 * N]
    names = ["reading[x]", "other[x]", "reading[y]", "other[y]"]
    check(as_recording(both, shape="long"), names=names, values=(X, -X, Y, -Y))


@pytest.mark.parametrize(
    "titles",
    [
        range(1900, 1900 + N),
        [f"{year} [YR{year}]" for year in range(1900, 1900 + N)],
        [f"X{year}" for year in range(1900, 1900 + N)],
        DAYS.strftime("%m/%d/%y"),
        pd.period_range("1990", periods=N, freq="Q").astype(str),
        pd.period_range("1990", periods=N, freq="M").strftime("%Y%m"),
    ],
)
@pytest.mark.parametrize("top", ["", '"Source","Made up",\n\n"Updated","2024-01-31",\n\n'])
@pytest.mark.parametrize("way", [1, -1])
def test_times_across(tmp_path, titles, top, way):
    data = pd.DataFrame([X, Y], columns=titles).iloc[:, ::way]
    data = pd.concat(
        [pd.DataFrame({"Name": ["x", "y"], "Code": ["A", "B"], "Unit": "t"}), data], axis=1
    )
    check(recorded(tmp_path, top + csv(data)))


def test_stations_with_numbers_are_not_years(tmp_path):
    data = pd.DataFrame({"date": DAYS, 2001: X, 2002: Y, 2003: -X})
    check(recorded(tmp_path, csv(data)), "1 day", ["2001", "2002", "2003"], (X, Y, -X))


def by_month(values, titles):
    data = pd.DataFrame(np.reshape(values, (-1, 12)), columns=titles)
    data.insert(0, "Anno", 1950 + np.arange(len(data)))
    return data


ITALIAN = ["gen", "feb", "mar", "apr", "mag", "giu", "lug", "ago", "set", "ott", "nov", "dic"]


@pytest.mark.parametrize("titles", [calendar.month_abbr[1:], calendar.month_name[1:], ITALIAN])
@pytest.mark.parametrize("way", [1, -1])
def test_year_by_month(tmp_path, titles, way):
    values = without(X, N - 2, N - 1)
    data = by_month(values, titles).assign(Annual=X[:10])[::way]
    check(recorded(tmp_path, csv(data, na_rep="-99.99")), "1 month", ["value"], [values])


def test_months_with_no_names_are_known_by_running_on_or_refused(tmp_path):
    text = " 1950 1989\n" + csv(by_month(SMOOTH, None), sep=" ", header=False) + " -99\n An index\n"
    check(recorded(tmp_path, text), "1 month", ["value"], [SMOOTH])
    noise = csv(by_month(RNG.permutation(SMOOTH), None), header=False)
    with pytest.raises(ValueError, match="shape option to months or columns"):
        recorded(tmp_path, noise)
    assert len(recorded(tmp_path, noise, "months").series) == 1
    assert len(recorded(tmp_path, noise, "columns").series) == 12


@pytest.mark.parametrize("seed", range(10))
def test_twelve_real_series_stay_twelve(seed):
    rng = np.random.default_rng(seed)
    values = 100 + rng.normal(size=(40, 1)).cumsum(0) * 3 + rng.normal(size=(40, 12)).cumsum(0)
    assert len(as_recording(by_month(values, list("abcdefghijkl"))).series) == 12


@pytest.mark.parametrize("length", [3, 4, 30])
@pytest.mark.parametrize("time", [("visit", 1), ("year", 2001), ("Welle", 0)])
@pytest.mark.parametrize(
    ("label", "kind"), [("participant", int), ("Betrieb", int), ("Land", "L{}".format)]
)
def test_a_panel_under_any_label(length, time, label, kind):
    members, steps = np.divmod(np.arange(N), length)
    data = frame(
        **{label: [kind(m) for m in members], time[0]: steps + time[1]}, age=members * 1.5 % 7
    )
    recording = as_recording(data)
    check(recording)
    assert recording.ends.tolist() == list(range(length, N + 1, length))


def test_blocks_of_a_label_are_trials():
    assert as_recording(frame(animal=np.repeat(["a", "b"], 60))).ends.tolist() == [60, N]


def test_a_weekly_series_meets_weekly_means():
    recording = as_recording(frame(date=DAYS).assign(y=np.where(np.arange(N) % 7, np.nan, Y))[:119])
    np.testing.assert_allclose(recording.series["x"], X[:119].reshape(-1, 7).mean(1))
    np.testing.assert_array_equal(recording.series["y"], Y[:119:7])
    assert "step of y is 1 week" in said(recording)


def test_values_missing_at_random_are_not_a_rate():
    y = np.where(RNG.random(N) < 0.7, np.nan, Y)
    check(as_recording(frame(date=DAYS).assign(y=y)), "1 day", values=(X, y))


def test_tables_are_joined_on_the_times_they_share():
    first = pd.DataFrame({"date": DAYS, "flow": X})[:100]
    second = pd.DataFrame({"Tag": DAYS.strftime("%Y%m%d"), "flow": Y})[:19:-1].drop(50)
    recording = as_recording(join({"a": first, "b": second}))
    check(recording, "1 day", ["flow[a]", "flow[b]"], (X[20:100], without(Y, 50)[20:100]))
    with pytest.raises(ValueError, match="share no times"):
        join({"a": first[:10], "b": second})
    with pytest.raises(ValueError, match=r"b: it has no time.*time option"):
        join({"a": first, "b": frame()})
    check(as_recording(join({"a": frame()[["x"]], "b": frame()[["y"]]}, time="none")))


@pytest.mark.parametrize(("coarse", "period"), [("MS", "M"), ("ME", "M"), ("QE", "Q"), ("YS", "Y")])
def test_rates_meet_at_the_coarser(coarse, period):
    days = pd.date_range("2000", "2011-12-31")
    fine = pd.Series(RNG.normal(size=len(days)), days).mask(np.arange(len(days)) % 50 == 0)
    means = fine.groupby(days.to_period(period)).mean()
    times = pd.date_range("2000", periods=len(means), freq=coarse)
    slow = pd.DataFrame(
        {"when": times.year if period == "Y" else times, "y": RNG.normal(size=len(means))}
    )
    recording = as_recording(join({"a": fine.fillna(-200).to_frame("x"), "b": slow}))
    np.testing.assert_allclose(list(recording.series.values()), [means, slow["y"]])
    assert "x were averaged" in said(recording)


def test_arrays():
    pair = np.array([X, Y])
    for array in (pair, pair.T):
        check(as_recording(array), names=[0, 1])
    epochs = pair.reshape(2, 4, 30).transpose(1, 0, 2)
    labelled = xr.DataArray(epochs, {"channel": ["x", "y"]}, ("epoch", "channel", "time"))
    for data, names in ((epochs, [0, 1]), (labelled, "xy")):
        check(as_recording(data), names=names)
        assert as_recording(data).ends.tolist() == [30, 60, 90, N]
    with pytest.raises(ValueError, match="trials, channels, time"):
        as_recording(epochs.transpose(0, 2, 1))
