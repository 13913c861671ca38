"""A NetCDF file as a Dataset, with the values that netCDF4 masks as missing."""

import contextlib
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from whichway.reading import limits
from whichway.reading.names import listed

if TYPE_CHECKING:
    import xarray as xr

SIGNATURES = (b"CDF\x01", b"CDF\x02", b"CDF\x05", b"\x89HDF")
# netCDF4 has applied these, so xarray must not.
_APPLIED = {"_FillValue", "missing_value", "scale_factor", "add_offset", "_Unsigned", "_Encoding"}


def dataset(data: bytes, group: str | None) -> "xr.Dataset":
    """The variables of every group, or of the one named."""
    import netCDF4
    import xarray as xr

    try:
        with netCDF4.Dataset("in memory", memory=data) as file:
            groups = {one.path.strip("/"): one for one in _groups(file) if one.variables}
            if group is not None and group.strip("/") not in groups:
                raise ValueError(f"it has no group {group!r}, only {listed(groups) or '/'}")
            chosen = groups if group is None else {"": groups[group.strip("/")]}
            sizes = [int(v.size) for one in chosen.values() for v in one.variables.values()]
            limits.check_shape(sum(sizes), 1)
            parts = {path: _decoded(one) for path, one in chosen.items()}
    except (OSError, RuntimeError) as error:
        raise ValueError(f"it is not a readable NetCDF file ({error})") from error
    every = [name for part in parts.values() for name in part.data_vars]
    renamed = [
        part.rename({name: f"{path}/{name}" for name in part if path and every.count(name) > 1})
        for path, part in parts.items()
    ]
    try:
        return xr.merge(renamed, join="outer", compat="override")
    except (ValueError, TypeError) as error:
        raise ValueError(
            f"its groups have different axes; name one of {listed(parts)} with the sheet option"
        ) from error


def _groups(group: Any) -> Iterator[Any]:
    yield group
    for child in group.groups.values():
        yield from _groups(child)


def _decoded(group: Any) -> "xr.Dataset":
    import xarray as xr

    # A group inherits the coordinates of the dimensions that it borrows.
    dimensions = [dim for one in group.variables.values() for dim in one.get_dims()]
    inherited = {d.name: d.group()[d.name] for d in dimensions if d.name in d.group().variables}
    variables = {}
    for name, variable in (inherited | group.variables).items():
        values = np.asanyarray(variable[...])
        if np.ma.is_masked(values) and values.dtype.kind in "fiu":
            values = np.ma.filled(values.astype(float), np.nan)
        attrs = {key: value for key, value in variable.__dict__.items() if key not in _APPLIED}
        dims = variable.dimensions[: values.ndim]
        variables[name] = xr.Variable(dims, np.ma.filled(values), attrs)
    raw = xr.Dataset(variables)
    with contextlib.suppress(ValueError, OverflowError):
        return xr.decode_cf(raw, decode_timedelta=False).load()
    # Units such as "months since 1960" name no dates, but the numbers give the order.
    return xr.decode_cf(raw, decode_timedelta=False, decode_times=False)
