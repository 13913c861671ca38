"""Dates in their spellings."""

import pandas as pd
import pytest

from whichway.reading import read_table

DAYS = pd.date_range("2023-12-20", periods=30)
HOURS = pd.date_range("2024-02-01", periods=72, freq="h")
MONTHS = pd.date_range("1965-01-01", periods=80, freq="MS")


@pytest.fixture
def read(tmp_path):
    def read(dates):
        rows = "".join(f'"{date}",{i}.5\n' for i, date in enumerate(dates))
        (tmp_path / "data.csv").write_text(f"when,x\n{rows}")
        return read_table(tmp_path / "data.csv")

    return read


@pytest.mark.parametrize(
    ("dates", "form"),
    [
        *((DAYS, form) for form in ("%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y")),
        *(
            (DAYS, form)
            for form in ("%d %b %Y", "%B %d, %Y", "%d-%b-%y", "%m/%d/%y", "%a %d %b %Y")
        ),
        *((HOURS, form) for form in ("%Y-%m-%dT%H:%M:%S", "%d/%m/%Y %H:%M", "%m/%d/%Y %I:%M %p")),
        *((MONTHS, form) for form in ("%Y-%m", "%YM%m", "%b %Y", "%b-%y", "%d/%m/%Y", "%m/%d/%Y")),
    ],
)
def test_spellings(read, dates, form):
    assert read(dates.strftime(form))["when"].tolist() == dates.tolist()


def test_quarters_and_weeks(read):
    starts = [pd.Timestamp("1999-10-01"), pd.Timestamp("2000-01-01")]
    assert read(["1999Q4", "2000Q1"])["when"].tolist() == starts
    assert read(["Q4 1999", "Q1 2000"])["when"].tolist() == starts
    assert read(["2020-W53", "2021-W01"])["when"].diff()[1] == pd.Timedelta(days=7)


@pytest.mark.parametrize("form", ["%Y-%m-%dT%H:%M:%S%z", "%d %b %Y %H:%M %z"])
def test_offsets_that_change(read, form):
    dates = pd.date_range("2024-03-30", periods=72, freq="h", tz="Europe/Berlin")
    assert read(dates.strftime(form))["when"].tolist() == dates.tolist()


def test_an_order_chosen_by_spacing_is_reported(read):
    assert "was read day first" in read(MONTHS.strftime("%d/%m/%Y")).attrs["notes"][0]


def test_an_order_that_nothing_decides_is_refused(read):
    with pytest.raises(ValueError, match=r"'01/02/2024' in line 2 of when .* like 2024-01-31"):
        read(["01/02/2024", "02/03/2024", "05/06/2024", "06/07/2024"])


def test_an_impossible_date_is_named(read):
    frame = read([*DAYS.strftime("%Y-%m-%d"), "2024-02-30"])
    assert frame["when"].isna().sum() == 1
    assert "'2024-02-30' in line 32" in frame.attrs["notes"][0]
