"""Archives, arrays, and what NetCDF and workbooks mark as missing or hidden."""

import gzip
import zipfile

import netCDF4
import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import scipy.io
from tables import DAYS, N, X, Y, check, frame, without

from whichway.reading import limits, read_table
from whichway.recording import as_recording

CSV = frame().to_csv(index=False)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "data"


def read(path, **options):
    return as_recording(read_table(path, **options))


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


def test_archives(path):
    path.write_bytes(gzip.compress(CSV.encode()))
    check(read(path))
    check(read(zipped(path, {"d/a.csv": CSV, "__MACOSX/._a.csv": CSV, "README": "Made up"})))
    with pytest.raises(ValueError, match=r"a\.csv, b\.csv; name one with the sheet option"):
        read(zipped(path, {"a.csv": CSV.replace("x", "z"), "b.csv": CSV}))
    check(read(path, sheet="b.csv"))
    path.write_bytes(gzip.compress(CSV.encode())[:-30])
    with pytest.raises(ValueError, match="not a readable archive"):
        read(path)


def test_the_limit_applies_to_the_unpacked_data(path, monkeypatch):
    monkeypatch.setattr(limits, "MOST_BYTES", 10**6)
    text = "1,2\n" * 10**6
    for pack in (
        lambda: path.write_bytes(gzip.compress(text.encode())),
        lambda: zipped(path, {"a": text}),
    ):
        pack()
        with pytest.raises(ValueError, match="more than 1 MB"):
            read(path)


@pytest.mark.parametrize("start", [b"\x89PNG\r\n\x1a\n", b"%PDF-1.7\n", b"BZh91AY", b""])
def test_any_other_binary_file_is_named(path, start):
    path.write_bytes(start + np.random.default_rng(0).bytes(5000))
    with pytest.raises(ValueError, match="binary file"):
        read(path)


def test_numpy(tmp_path):
    path = tmp_path / "data.npy"
    for array in (np.array([X, Y]), np.array([X, Y], ">f8").T):
        np.save(path, array)
        check(read(path), names="12")
    np.save(path, frame().to_records(index=False))
    check(read(path))
    np.save(path, np.array([{}]))
    with pytest.raises(ValueError, match="not a readable NumPy array"):
        read(path)


def test_matlab(tmp_path):
    path = tmp_path / "data.mat"
    scipy.io.savemat(path, {"x": X, "y": Y[:, None], "rate": 100, "who": "me"})
    check(read(path))
    scipy.io.savemat(path, {"s": {"m": np.array([X, Y])}}, do_compression=True)
    check(read(path), names=["s.m[1]", "s.m[2]"])


def test_parquet_dates(path):
    pq.write_table(pa.table({"on": pa.array(DAYS.date, pa.date32()), "x": X, "y": Y}), path)
    check(read(path), "1 day")
    check(as_recording(pd.read_parquet(path, dtype_backend="pyarrow")), "1 day")


def test_a_workbooks_errors_and_hidden_sheets(path):
    book = openpyxl.Workbook()
    shown, hidden = book.active, book.create_sheet("Old")
    hidden.sheet_state = "hidden"
    for i, row in enumerate([("x", "y"), *zip(X, Y, strict=True)]):
        shown.append(["#N/A", "#N/A"] if i == 8 else row)
        hidden.append([*row, *row])
    book.save(path)
    check(read(path), values=(without(X, 7), without(Y, 7)))
    assert read_table(path, sheet="Old").shape == (N, 4)


def add(group, name, values, kind="f8", dims=("k",), **attrs):
    variable = group.createVariable(name, kind, dims)
    variable[:] = values
    variable.setncatts(attrs)


def test_netcdf_masks_flags_and_groups(path):
    with netCDF4.Dataset(path, "w") as file:
        file.createDimension("k", N)
        add(file, "k", np.arange(N), units="days since 2000-01-01")
        add(file, "quality", np.arange(N) % 3, "i1", flag_values=[0, 1, 2])
        add(file.createGroup("air"), "x", np.ma.masked_invalid(without(X, 4)))
        packed = np.where(np.arange(N) == 9, 3000, np.rint(Y * 100))
        add(
            file.createGroup("sea"),
            "y",
            packed,
            "i2",
            valid_range=np.int16([-900, 2000]),
            scale_factor=0.01,
        )
    recording = read(path)
    assert (list(recording.series), recording.step) == (["x", "y"], "1 day")
    np.testing.assert_allclose(list(recording.series.values()), [without(X, 4), without(Y, 9)])
    assert list(read(path, sheet="sea").series) == ["y"]


@pytest.mark.parametrize(
    ("attrs", "stride", "step"),
    [
        ({"axis": "T"}, 2, "2"),
        ({"units": "months since 1960-01-01"}, 1, "1"),
        ({"units": "days since 0001-01-16", "calendar": "360_day"}, 30, "1 month"),
        ({"units": "days since 2000-01-01", "calendar": "360_day"}, 1, "1"),
    ],
)
def test_netcdf_time_is_the_marked_axis(path, attrs, stride, step):
    with netCDF4.Dataset(path, "w") as file:
        file.createDimension("k", N)
        file.createDimension("cell", N + 1)
        add(file, "k", stride * np.arange(N)[::-1], **attrs)
        add(file, "v", np.tile(X[::-1], (N + 1, 1)), dims=("cell", "k"))
    recording = read(path)
    np.testing.assert_array_equal(recording.series["v[3]"], X)
    assert recording.step == step
