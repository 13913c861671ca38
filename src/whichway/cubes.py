"""One sweep's results as a labelled array, and its NetCDF file. See docs/reference/cubes.md."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from whichway.core.atomic import Paths, replacing

FORMAT_VERSION = 1


def write_cube(cube: xr.Dataset, path: str | Path) -> None:
    """Write `cube` to `path`, which never holds part of a file."""
    # With checksums, a damaged file fails to open and does not pass for other numbers.
    encoding = {name: {"zlib": True, "complevel": 1, "fletcher32": True} for name in cube.data_vars}
    with replacing(path) as partial:
        cube.to_netcdf(partial, engine="netcdf4", encoding=encoding)


def open_cube(path: str | Path) -> xr.Dataset:
    """Read a whole cube into memory and close its file.

    Parameters
    ----------
    path
        A file such as `results/paper/cubes/linear.nc`.

    Returns
    -------
    xarray.Dataset
        The cube. Its attribute `units` has each method's unit.

    Raises
    ------
    ValueError
        If it is no cube, or has another format version. The package's version does not matter.

    Examples
    --------
    >>> import xarray as xr
    >>> from whichway.cubes import open_cube, write_cube
    >>> marks = {"format_version": 1, "experiment": "toy"}
    >>> write_cube(xr.Dataset({"value": ("run", [0.1, 0.2])}, attrs=marks), "toy.nc")
    >>> open_cube("toy.nc").value.values
    array([0.1, 0.2])
    """
    try:
        cube = xr.load_dataset(path, engine="netcdf4", decode_timedelta=False)
    except (OSError, RuntimeError) as error:
        error.add_note(f"If {path} is damaged, delete it and run again.")
        raise
    found = cube.attrs.get("format_version")
    if found is None:
        raise ValueError(f"{path} is not a cube: it has no format_version")
    if found != FORMAT_VERSION:
        raise ValueError(f"{path} has cube format {found}; this whichway reads {FORMAT_VERSION}")
    return cube


def open_cubes(paths: Paths) -> dict[str, xr.Dataset]:
    """Read the cubes of one study, by their experiments.

    Parameters
    ----------
    paths
        Their files.

    Returns
    -------
    dict
        Each cube, under its attribute `experiment`.

    Examples
    --------
    >>> import xarray as xr
    >>> from whichway.cubes import open_cubes, write_cube
    >>> marks = {"format_version": 1, "experiment": "toy"}
    >>> write_cube(xr.Dataset({"value": ("run", [0.1, 0.2])}, attrs=marks), "toy.nc")
    >>> list(open_cubes(["toy.nc"]))
    ['toy']
    """
    return {cube.attrs["experiment"]: cube for cube in map(open_cube, paths)}


def values_checksum(cube: xr.Dataset) -> str:
    """Return the SHA-256 of the values alone: the file also holds timings, which never repeat."""
    values = cube.value.values
    # NaN has many bit patterns, and processors differ in which they produce.
    return hashlib.sha256(np.where(np.isnan(values), np.nan, values).astype("<f8").data).hexdigest()


def attributes(values: Mapping[str, Any]) -> dict[str, Any]:
    """Store all but numbers and texts as JSON, since NetCDF has no nested attributes."""
    return {
        key: value if isinstance(value, str | int | float) else json.dumps(value, default=str)
        for key, value in values.items()
    }


def coded(texts: xr.Variable) -> xr.Variable:
    """Store texts as `notes` reads them. NetCDF cannot checksum strings."""
    meanings = sorted({"", *texts.values.flat})
    code = np.vectorize({text: n for n, text in enumerate(meanings)}.get, [np.int32])
    return xr.Variable(texts.dims, code(texts.values), {"meanings": json.dumps(meanings)})


def notes(cube: xr.Dataset, variable: str = "note") -> xr.DataArray:
    """Return, as text, why each undefined value is NaN. A defined value has the empty string.

    Parameters
    ----------
    cube
        As from `open_cube`.
    variable
        This may name another variable that holds text in the same way.

    Returns
    -------
    xarray.DataArray
        Strings, over the variable's dimensions.

    Examples
    --------
    >>> import xarray as xr
    >>> from whichway.cubes import notes
    >>> cube = xr.Dataset({"note": ("run", [0, 1], {"meanings": '["", "x is constant"]'})})
    >>> notes(cube).values.tolist()
    ['', 'x is constant']
    """
    codes = cube[variable]
    meanings = np.array(json.loads(codes.attrs["meanings"]), dtype=object)
    return xr.DataArray(meanings[codes.values], codes.coords, codes.dims)
