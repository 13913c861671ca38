"""From a file, as people save them, to a DataFrame. See docs/guides/files.md."""

from pathlib import Path

import pandas as pd

from whichway.reading import archives, arrays, datasets, limits, netcdf, text, workbook
from whichway.reading.options import Missing, Options, checked
from whichway.reading.table import to_frame

__all__ = ["read_table"]


def read_table(
    path: str | Path,
    *,
    sheet: str | None = None,
    time: str | None = None,
    trial: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    header: int | None = None,
    missing: Missing = None,
) -> pd.DataFrame:
    r"""Read text, a workbook, Parquet, NetCDF, or NumPy's or MATLAB's arrays, perhaps compressed.

    The content tells the format, not the name. Numbers and dates come back as such, and labels as
    text. `attrs["notes"]` lists in sentences what was skipped or assumed. A file that is ambiguous
    raises a ValueError that names the line.

    Parameters
    ----------
    path
        The file.
    sheet
        The sheet of a workbook, the file in a zip archive, or the group in a NetCDF file.
    time, trial
        The dimensions of a NetCDF file that hold time and trials, if the file does not tell.
    separator, decimal
        The character between cells, or "tab" or "space"; and the decimal mark.
    header
        The line that holds the names, from 1; or 0 if there is none.
    missing
        The codes for a missing value, or "none". By default, any word that repeats among numbers.

    Returns
    -------
    pandas.DataFrame
        The table, with its values in the file's own units.

    Examples
    --------
    >>> from pathlib import Path
    >>> from whichway.reading import read_table
    >>> _ = Path("flow.csv").write_text("day;flow\n1;2,5\n2;3,25\n")
    >>> read_table("flow.csv").flow.tolist()
    [2.5, 3.25]
    """
    options = checked(separator, decimal, header, missing)
    try:
        limits.check_bytes(Path(path).stat().st_size)
        with open(path, "rb") as file:
            data = limits.read(file)
        data, sheet, notes = archives.unpacked(data, sheet)
        frame = _frame(data, sheet, time, trial, options)
    except ValueError as error:
        raise ValueError(f"cannot read {path}: {error}") from error
    frame.attrs["notes"] = [*notes, *frame.attrs.get("notes", [])]
    return frame


def _frame(
    data: bytes, sheet: str | None, time: str | None, trial: str | None, options: Options
) -> pd.DataFrame:
    if data.startswith(workbook.SIGNATURES):
        return to_frame(workbook.cells(data, sheet), options)
    if data.startswith(netcdf.SIGNATURES):
        return datasets.to_frame(netcdf.dataset(data, sheet), time, trial)
    if sheet is not None:
        raise ValueError("it is not a workbook, so it has no sheets")
    if data.startswith(b"PAR1") and data.endswith(b"PAR1"):
        return arrays.parquet(data)
    if data.startswith(b"\x93NUMPY"):
        return arrays.npy(data)
    if data.startswith(b"MATLAB") and data[126:128] in (b"IM", b"MI"):
        return arrays.mat(data)
    return to_frame(text.cells(data, options.separator), options)
