"""The rates at which `analyse` errs, from the scenarios' cubes."""

import numpy as np
import pandas as pd
import xarray as xr

from whichway.studies.calibration.scenarios import SCENARIOS
from whichway.studies.tables import ABSENT, Table


def claims(cube: xr.Dataset) -> pd.DataFrame:
    """For each run in a cube, whether x → y and y → x were claimed."""
    ways = cube.claimed.squeeze("method_name", drop=True).astype(bool).to_dataset("direction")
    return ways.to_dataframe(["scenario", "run"]).reset_index()


def error_rates(found: pd.DataFrame) -> Table:
    """The share of runs that find every true link, and that claim any false one."""
    records, rows = [], []
    for name, runs in found.groupby("scenario", sort=False):
        scenario = SCENARIOS[name]
        true = [way for way in ("xy", "yx") if getattr(scenario, way)]
        false = [way for way in ("xy", "yx") if way not in true]
        right = runs[true].all(axis=1).mean() if true else np.nan
        wrong = runs[false].any(axis=1).mean() if false else np.nan
        records.append((name, len(runs), right, wrong))
        shares = [ABSENT if np.isnan(share) else f"{share:.1%}" for share in (right, wrong)]
        rows.append([scenario.description + " (open problem)" * scenario.open_problem, *shares])
    tidy = pd.DataFrame(records, columns=["scenario", "runs", "found", "false"])
    caption = f"What the analysis claims in {tidy['runs'].max()} runs of each kind of data."
    return Table(caption, tidy, ["Data", "True links found", "A false link claimed"], rows)
