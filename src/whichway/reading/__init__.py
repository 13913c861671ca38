"""From a file, as people save them, to a DataFrame. See docs/files.md."""

from pathlib import Path

import pandas as pd

from whichway.reading import limits, stored, text, workbook
from whichway.reading.table import to_frame

__all__ = ["read_table"]

_WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_NETCDF = (b"CDF\x01", b"CDF\x02", b"CDF\x05", b"\x89HDF")


def read_table(
    path: str | Path, *, sheet: str | None = None, time: str | None = None, trial: str | None = None
) -> pd.DataFrame:
    """Read delimited text, a workbook, Parquet or NetCDF. The content tells which, not the name.

    Numbers and dates come back as such, and labels as text. `attrs["notes"]` lists in sentences
    what was skipped or assumed. A file that is ambiguous raises a ValueError that names the line.

    Parameters
    ----------
    sheet
        The sheet of a workbook. By default, the one with the most numbers.
    time, trial
        The dimensions of a NetCDF file that hold time and trials, if their names do not tell.
    """
    try:
        limits.check_bytes(Path(path).stat().st_size)
        with open(path, "rb") as file:
            # A pipe has no size to check beforehand.
            data = file.read(limits.MOST_BYTES + 1)
        limits.check_bytes(len(data))
        if data.startswith(_WORKBOOK):
            return to_frame(workbook.cells(data, sheet))
        if sheet is not None:
            raise ValueError("it is not a workbook, so it has no sheets")
        if data.startswith(b"PAR1") and data.endswith(b"PAR1"):
            return stored.parquet(data)
        if data.startswith(_NETCDF):
            return stored.netcdf(data, time, trial)
        return to_frame(text.cells(data))
    except ValueError as error:
        raise ValueError(f"cannot read {path}: {error}") from error
