"""Formats that store their own types: Parquet, and NetCDF or any xarray Dataset."""

from collections.abc import Hashable
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import pyarrow as pa

from whichway.reading import limits, names

if TYPE_CHECKING:
    import xarray as xr


def parquet(data: bytes) -> pd.DataFrame:
    """The table in a Parquet file, with any index that pandas stored."""
    from pyarrow.parquet import ParquetFile

    try:
        file = ParquetFile(pa.BufferReader(data))
        limits.check_shape(file.metadata.num_rows, file.metadata.num_columns)
        return file.read().to_pandas()
    except (OSError, pa.ArrowException) as error:
        raise ValueError(f"it is not a readable Parquet file ({error})") from error


def netcdf(data: bytes, time: Hashable, trial: Hashable) -> pd.DataFrame:
    """The series in a NetCDF file."""
    import netCDF4
    import xarray as xr

    try:
        with netCDF4.Dataset("in memory", memory=data) as file:
            store = xr.backends.NetCDF4DataStore(file)
            try:
                dataset = xr.open_dataset(store, decode_timedelta=False)
            except ValueError:
                # Units such as "months since 1960" name no dates, but the numbers give the order.
                dataset = xr.open_dataset(store, decode_timedelta=False, decode_times=False)
            return from_dataset(dataset, time, trial)
    except (OSError, RuntimeError) as error:
        raise ValueError(f"it is not a readable NetCDF file ({error})") from error


def from_dataset(dataset: "xr.Dataset", time: Hashable, trial: Hashable) -> pd.DataFrame:
    """One row for each time of each trial. Any other dimension is spread into columns."""
    dataset = dataset.squeeze(drop=True)
    if not dataset.sizes:
        raise ValueError("no variable has more than one value")
    named = [dim for dim in dataset.sizes if names.is_trial(dim) or names.is_group(dim)]
    across = _dimension(dataset, trial) or next(iter(named), None)
    along = _dimension(dataset, time) or max(
        (dim for dim in dataset.sizes if dim != across or len(dataset.sizes) == 1),
        key=lambda dim: (dataset[dim].dtype.kind in "Mm" or names.is_time(dim), dataset.sizes[dim]),
    )
    dims = [along] if across in (None, along) else [across, along]
    sizes = {dim: dataset.sizes[dim] for dim in dims}
    rows = int(np.prod(list(sizes.values())))
    bounds = {variable.attrs.get("bounds") for variable in dataset.variables.values()}
    timed = [name for name in dataset.data_vars if along in dataset[name].dims]
    chosen = [name for name in timed if name not in bounds]
    asked = [name for name in (trial, time) if name in dataset.variables]
    coordinates = [name for name in dataset.coords if dataset[name].dims == (along,)]
    labels = [*dims[:-1], *asked, *(coordinates or [along])]
    widths = [dataset[name].size // dataset.sizes[along] for name in chosen]
    limits.check_shape(rows, sum(widths) * dataset.sizes[along] // max(rows, 1))

    columns = {}
    for name in dict.fromkeys([*labels, *chosen]):
        variable = dataset[name].variable
        extra = [dim for dim in variable.dims if dim not in dims]
        whole = variable.set_dims(sizes | {dim: dataset.sizes[dim] for dim in extra})
        values = whole.transpose(*dims, *extra).values.reshape(rows, -1)
        if not extra:
            columns[name] = _plain(values[:, 0])
            continue
        places = pd.MultiIndex.from_product([_plain(dataset[dim].values) for dim in extra])
        for place, column in zip(places, values.T, strict=True):
            columns[f"{name}[{' '.join(map(str, place))}]"] = _plain(column)
    frame = pd.DataFrame(columns)
    if untimed := [name for name in dataset.data_vars if name not in [*timed, *labels]]:
        frame.attrs["notes"] = [f"Left out, not being along {along}: {names.listed(untimed)}."]
    return frame


def _dimension(dataset: "xr.Dataset", name: Hashable) -> Hashable:
    """The dimension that is `name`, or along which the variable `name` lies."""
    if name in dataset.sizes:
        return name
    return dataset[name].dims[0] if name in dataset.variables and dataset[name].ndim == 1 else None


def _plain(values: np.ndarray) -> np.ndarray:
    if values.dtype.kind == "S":
        return np.char.decode(values, "utf-8", "replace")
    if values.dtype.kind == "O" and len(values) and hasattr(values[0], "calendar"):
        # A model's calendar, with 360 days or no leap years, is regular only in its own days.
        return np.array([(value - values[0]).total_seconds() / 86400 for value in values])
    return values.astype(values.dtype.newbyteorder("="), copy=False)
