"""A sweep's estimates as its cube. See docs/reference/cubes.md."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import xarray as xr

from whichway import __version__
from whichway.core.arrays import Array
from whichway.cubes import FORMAT_VERSION, attributes, coded
from whichway.studies.estimates import Estimates, estimate
from whichway.studies.sweep import Sweep


def assemble(study: str, sweep: Sweep, estimates: Iterable[Estimates] | None = None) -> xr.Dataset:
    """Build the cube from the estimates of `sweep.jobs()`, or else compute them here and now."""
    jobs, axes = sweep.jobs(), {"method_name": list(sweep.methods), **sweep.axes}
    parts = (estimate(*job) for job in jobs) if estimates is None else estimates
    shape = [len(labels) for labels in axes.values()]
    variables, coords = dict[str, Any](), dict(axes)
    tables = _tables(sweep, zip(jobs, parts, strict=True))
    attrs = {"study": study, "experiment": sweep.name, **sweep.attrs}
    if "unit" in tables:
        attrs["units"] = dict(zip(sweep.methods, tables.pop("unit").max(axis=1), strict=True))
    for name, table in tables.items():
        if table.ndim == 2:
            variables[name] = xr.Variable(tuple(axes), table.reshape(shape))
        else:
            coords["direction"] = ["xy", "yx"]
            both = xr.Variable((*axes, "direction"), table.reshape([*shape, 2]))
            variables[name] = both.transpose("method_name", "direction", ...)
    variables["seconds"].attrs["units"] = "s"
    variables |= {name: xr.Variable(*known) for name, known in sweep.constants.items()}
    attrs |= {"whichway_version": __version__, "format_version": FORMAT_VERSION}
    stored = {name: one if one.dtype.kind == "f" else coded(one) for name, one in variables.items()}
    return xr.Dataset(stored, coords, attributes(attrs))


def _tables(sweep: Sweep, parts: Iterable[tuple[Any, Estimates]]) -> dict[str, Array]:
    """Each variable by method and cell. It is NaN, or empty, for a method that lacks it."""
    places, tables = {cell: place for place, cell in enumerate(sweep.cells)}, {}
    for (shard, method), estimates in parts:
        # A shard may hold cells of other sweeps too.
        at = np.array([places.get(cell, -1) for cell in shard.cells])
        for name, rows in estimates.items():
            if len(rows) != len(at):
                raise ValueError(f"{shard.group} has {len(at)} cells but {len(rows)} estimates")
            if name not in tables:
                blank = np.array("", object) if rows.dtype.kind == "U" else np.nan
                tables[name] = np.full((len(sweep.methods), len(places), *rows.shape[1:]), blank)
            tables[name][list(sweep.methods).index(method), at[at >= 0]] = rows[at >= 0]
    return tables
