"""One sweep's estimates as a cube. See docs/cubes.md."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from whichway import __version__
from whichway.cubes import FORMAT_VERSION
from whichway.studies.accuracy.cases import key
from whichway.studies.accuracy.plan import Sweep
from whichway.studies.accuracy.published import CITATION, Quote, quote

_DIRECTIONS = ["xy", "yx"]
_NOTHING = Quote(np.nan)


def assemble(
    study: str, sweep: Sweep, estimates: pd.DataFrame, options: Mapping[str, Mapping[str, Any]]
) -> xr.Dataset:
    """Build the cube of the methods in `options` from rows of `measure`, which may hold more."""
    axes = {"method_name": list(options), "direction": _DIRECTIONS, **sweep.axes}
    dims, shape = tuple(axes), [len(labels) for labels in axes.values()]
    wanted = pd.MultiIndex.from_product([list(options), _DIRECTIONS, [*map(key, sweep.cases)]])
    rows = estimates.set_index(["method_name", "direction", "case"]).loc[wanted]
    variables: dict[str, Any] = {
        name: xr.Variable(dims, rows[name].to_numpy(float).reshape(shape))
        for name in ("value", "se", "gap", "reliable", "seconds")
    }
    variables["seconds"].attrs["units"] = "s"
    for name in ("note", "recipe"):
        variables[name] = _coded(dims, rows[name].fillna("").to_numpy(str).reshape(shape))

    # The first run stands for all: what follows depends on the settings alone.
    settings = sweep.cases[:: shape[-1]]
    quotes = [quote(case, way) or _NOTHING for way in _DIRECTIONS for case in settings]
    values, remarks = (np.reshape(column, shape[1:-1]) for column in zip(*quotes, strict=True))
    truth = np.transpose([case.truth for case in settings]).reshape(shape[1:-1])
    # Rounding would otherwise leave a true zero at ±1e-16.
    variables["truth"] = xr.Variable(dims[1:-1], truth.round(12) + 0.0)
    variables["published"] = xr.Variable(dims[1:-1], values, {"source": CITATION})
    variables["published_remark"] = _coded(dims[1:-1], remarks)
    return xr.Dataset(
        variables,
        coords=axes,
        attrs={
            "study": study,
            "experiment": sweep.name,
            "settings": json.dumps(sweep.fixed),
            "options": json.dumps(options),
            "units": json.dumps(dict.fromkeys(options, "nats")),
            "whichway_version": __version__,
            "format_version": FORMAT_VERSION,
        },
    )


def _coded(dims: tuple[str, ...], texts: np.ndarray) -> xr.Variable:
    """Store texts as `whichway.cubes.notes` reads them. NetCDF cannot checksum strings."""
    meanings = np.union1d(texts, [""])
    codes = np.searchsorted(meanings, texts).astype(np.int32)
    return xr.Variable(dims, codes, {"meanings": json.dumps(meanings.tolist())})
