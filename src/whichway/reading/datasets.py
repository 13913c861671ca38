"""From an xarray Dataset to a table, by the CF conventions."""

from collections.abc import Hashable
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from whichway.reading import limits, names

if TYPE_CHECKING:
    import xarray as xr


def to_frame(dataset: "xr.Dataset", time: Hashable, trial: Hashable) -> pd.DataFrame:
    """One row for each time of each trial. Any other dimension is spread into columns."""
    dataset = dataset.squeeze(drop=True)
    if not dataset.sizes:
        raise ValueError("no variable has more than one value")
    named = [dim for dim in dataset.sizes if names.is_trial(dim) or names.is_group(dim)]
    across = _dimension(dataset, trial) or next(iter(named), None)
    clocks = {one.dims[0]: name for name, one in dataset.variables.items() if _is_time(one)}
    along = _dimension(dataset, time) or max(
        (dim for dim in dataset.sizes if dim != across or len(dataset.sizes) == 1),
        key=lambda dim: (dim in clocks or names.is_time(dim), dataset.sizes[dim]),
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
    flags = [name for name in chosen if _is_flag(dataset[name].attrs)]
    widths = [dataset[name].size // dataset.sizes[along] for name in chosen]
    limits.check_shape(rows, sum(widths) * dataset.sizes[along] // max(rows, 1))

    columns = {}
    for name in dict.fromkeys([*labels, *chosen]):
        variable = dataset[name].variable
        extra = [dim for dim in variable.dims if dim not in dims]
        whole = variable.set_dims(sizes | {dim: dataset.sizes[dim] for dim in extra})
        values = whole.transpose(*dims, *extra).values.reshape(rows, -1)
        # As categories, flags are not series but can still serve as states.
        kind = pd.Categorical if name in flags else np.asarray
        if not extra:
            columns[name] = kind(_plain(values[:, 0]))
            continue
        places = pd.MultiIndex.from_product([_plain(dataset[dim].values) for dim in extra])
        for place, column in zip(places, values.T, strict=True):
            columns[names.of_part(name, " ".join(map(str, place)))] = kind(_plain(column))
    frame = pd.DataFrame(columns)
    if clocks.get(along) in columns and columns[clocks[along]].dtype.kind != "M":
        frame.attrs["time"] = clocks[along]
    if untimed := [name for name in dataset.data_vars if name not in [*timed, *labels]]:
        frame.attrs["notes"] = [f"Left out, not being along {along}: {names.listed(untimed)}."]
    return frame


def _is_time(variable: "xr.Variable") -> bool:
    said = variable.attrs
    marked = said.get("axis") == "T" or said.get("standard_name") == "time"
    since = " since " in str(said.get("units", variable.encoding.get("units")))
    return variable.ndim == 1 and (marked or since or variable.dtype.kind == "M")


def _is_flag(attrs: dict[Hashable, object]) -> bool:
    named = str(attrs.get("standard_name")).endswith("_flag")
    return named or any(str(key).startswith("flag_") for key in attrs)


def _dimension(dataset: "xr.Dataset", name: Hashable) -> Hashable:
    """The dimension that is `name`, or along which the variable `name` lies."""
    if name in dataset.sizes:
        return name
    return dataset[name].dims[0] if name in dataset.variables and dataset[name].ndim == 1 else None


def _plain(values: np.ndarray) -> np.ndarray:
    if values.dtype.kind == "S":
        return np.char.decode(values, "utf-8", "replace")
    if values.dtype.kind == "O" and len(values) and hasattr(values[0], "calendar"):
        days = np.array([(value - values[0]).total_seconds() / 86400 for value in values])
        if (np.diff(np.unique(days)) >= 28).all():
            months = np.array([12 * (value.year - 1970) + value.month - 1 for value in values])
            return months.astype("M8[M]").astype("M8[s]")
        # A model's calendar, with 360 days or no leap years, is regular only in its own days.
        return days
    return values.astype(values.dtype.newbyteorder("="), copy=False)
