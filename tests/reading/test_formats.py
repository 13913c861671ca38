"""Workbooks, Parquet, NetCDF and other people's files."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from outside import data_file

from whichway.reading import read_table
from whichway.recording import as_recording

VALUES = np.random.default_rng(0).normal(size=(2, 40)).round(3) + 5
FRAME = pd.DataFrame(
    {"date": pd.date_range("2020-01-01", periods=40), "x": VALUES[0], "y": VALUES[1]}
)


def check(path, **options):
    recording = as_recording(read_table(path, **options))
    assert (list(recording.series), recording.step) == (["x", "y"], "1 day")
    np.testing.assert_allclose(list(recording.series.values()), VALUES)


def test_a_workbook_with_a_title_a_margin_and_a_sheet_of_notes(tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        pd.DataFrame({"About": ["Made in 2020"]}).to_excel(book, sheet_name="Notes", index=False)
        pd.DataFrame(columns=["Results"]).to_excel(book, sheet_name="Data", index=False)
        FRAME.to_excel(book, sheet_name="Data", startrow=2, startcol=1, index=False)
    check(tmp_path / "book.xlsx")
    assert list(read_table(tmp_path / "book.xlsx", sheet="Notes")) == ["About"]
    with pytest.raises(ValueError, match="no sheet 'data', only Notes, Data"):
        read_table(tmp_path / "book.xlsx", sheet="data")


def test_parquet_keeps_its_index(tmp_path):
    FRAME.set_index("date").to_parquet(tmp_path / "data.bin")
    check(tmp_path / "data.bin")


@pytest.mark.parametrize("form", ["NETCDF4", "NETCDF3_CLASSIC"])
def test_netcdf(tmp_path, form):
    FRAME.set_index("date").to_xarray().to_netcdf(tmp_path / "data.nc", format=form)
    check(tmp_path / "data.nc")


def test_netcdf_with_stations_and_a_model_calendar(tmp_path):
    time = xr.date_range("2000-02-01", periods=40, calendar="noleap", use_cftime=True)
    dataset = xr.Dataset({"rain": (("site", "time"), VALUES)}, {"site": ["a", "b"], "time": time})
    dataset.to_netcdf(tmp_path / "data.nc")
    recording = as_recording(read_table(tmp_path / "data.nc"))
    assert list(recording.series) == ["rain[a]", "rain[b]"]
    np.testing.assert_array_equal(list(recording.series.values()), VALUES)
    assert len(read_table(tmp_path / "data.nc", trial="site")) == 80


@pytest.mark.parametrize("start", [b"PK\x03\x04", b"PAR1", b"\x89HDF\r\n\x1a\n", b"CDF\x01"])
def test_a_damaged_file_is_named(tmp_path, start):
    (tmp_path / "data").write_bytes(start + bytes(range(256)) + start)
    with pytest.raises(ValueError, match=r"cannot read .* not a readable"):
        read_table(tmp_path / "data")


@pytest.mark.parametrize(
    ("name", "first", "count", "rows", "step"),
    [
        ("gas-furnace.csv", "InputGasRate", 2, 296, ""),
        ("chicken_egg.csv", "chicken", 2, 54, "1"),
        ("macrodata.csv", "realgdp", 12, 203, "1 quarter"),
        ("sardine_anchovy_sst.csv", "anchovy", 4, 78, "1"),
        ("hudson-bay-lynx-hare.csv", "Lynx", 2, 21, "1"),
        ("SFI-heartRate_breathVol_bloodOx.txt", "1", 3, 34000, ""),
        ("4ColsPairedOneStepNoisyDependence-1.txt", "1", 4, 1000, ""),
    ],
)
def test_real_files(name, first, count, rows, step):
    recording = as_recording(read_table(data_file(name)))
    assert (next(iter(recording.series)), len(recording.series)) == (first, count)
    assert (recording.ends.tolist(), recording.step, recording.unusable) == ([rows], step, {})
