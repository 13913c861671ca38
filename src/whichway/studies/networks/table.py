"""The mean scores, from the cubes."""

import json
import math
from collections.abc import Mapping

import pandas as pd
import xarray as xr

from whichway.failures import failure_report
from whichway.studies.networks.design import BASE
from whichway.studies.networks.scoring import SCORES
from whichway.studies.tables import ABSENT, Table

_HEADER = ["System", "Method", "Precision", "Recall", "F1", "Any false link", "CPU seconds"]
_FORMATS = dict(zip((*SCORES, "seconds"), (".2f", ".2f", ".2f", ".0%", ".3f"), strict=True))


def means(cube: xr.Dataset) -> pd.DataFrame:
    """A row for each system, shape and method. `runs` counts those in which it did not raise."""
    found = cube[list(_FORMATS)].mean("run").assign(runs=cube.any_false.count("run"))
    frame = found.to_dataframe(["system", "size", "T", "method_name"]).reset_index()
    return frame.rename(columns={"method_name": "method"})


def network_table(cubes: Mapping[str, xr.Dataset]) -> Table:
    """The base size and length for a reader, and every shape in the tidy form."""
    base = cubes[BASE]
    rows = [
        [row["system"], row["method"]]
        + [
            ABSENT if math.isnan(row[key]) else format(row[key], how)
            for key, how in _FORMATS.items()
        ]
        for row in means(base).to_dict("records")
    ]
    absent = ", ".join(json.loads(base.attrs["not_installed"]))
    caption = [
        f"Direct links among {base['size'].item()} series of {base['T'].item():,} rows: "
        f"means over {base.sizes['run']} networks of each system.",
        *[f"Not installed: {absent}."] * bool(absent),
        *(f"{line}." for line in failure_report(cubes.values())),
    ]
    tidy = pd.concat({name: means(cube) for name, cube in cubes.items()}, names=["sweep", None])
    return Table(" ".join(caption), tidy.reset_index(0).reset_index(drop=True), _HEADER, rows, 2)
