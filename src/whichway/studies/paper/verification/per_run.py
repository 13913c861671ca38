"""Compare every cell that a cube shares with the published files."""

import numpy as np
import pandas as pd
import xarray as xr

from whichway.figures.summaries import Cubes
from whichway.studies.paper.verification import causes, paper_options
from whichway.studies.paper.verification.comparison import MEAN, PLACE, Comparison

EXACT = 1e-9
TOLERANCES = dict.fromkeys(paper_options.METHODS, EXACT) | {"egc": 1e-6, "pi": 2e-3}
# Fewer runs than this say too little about NLGC's spread to set a tolerance.
_RUNS_FOR_A_SPREAD = 5
_STANDARD_ERRORS = 4


def compare(cubes: Cubes, published: dict[str, pd.DataFrame] | None) -> Comparison:
    result = Comparison("published", "Published per-run values")
    if published is None:
        result.skip("the authors' files", ["add `--config published=DIR_OR_URL` to use them"])
        return result
    for experiment, cube in cubes.items():
        if experiment not in published:
            result.skip(experiment, ["the location has no file for it"])
            continue
        rows = _overlap(cube, published[experiment])
        if rows.empty:
            result.skip(experiment, ["it shares no cell with the published file"])
            continue
        for (T, method), part in rows.groupby(["T", "method"], sort=False):
            if departures := paper_options.departures(cube, T, method):
                result.skip(f"{method} in {experiment} at T = {T}", departures)
                continue
            part = part.assign(tolerance=TOLERANCES[method])
            if method == "nlgc":
                part, unjudged = _nlgc(part, published[experiment], cube)
                if unjudged:
                    why = f"fewer than {_RUNS_FOR_A_SPREAD} runs to estimate their spread from"
                    result.skip(f"{unjudged} nlgc values in {experiment} at T = {T}", [why])
            result.frames.append(part)
    result.frames = [causes.explain(pd.concat(result.frames))] if result.frames else []
    return result


def _overlap(cube: xr.Dataset, published: pd.DataFrame) -> pd.DataFrame:
    """Join the cube to the published rows. Both of our directions stay, as `xy` and `yx`."""
    ours = cube.value.rename(method_name="method").to_dataset("direction").to_dataframe()
    rows = published.merge(ours.reset_index(), on=list(ours.index.names))
    chosen = [rows.quantity == "xy", rows.quantity == "yx"]
    return rows.assign(ours=np.select(chosen, [rows.xy, rows.yx], rows.xy - rows.yx))


def _nlgc(
    rows: pd.DataFrame, published: pd.DataFrame, cube: xr.Dataset
) -> tuple[pd.DataFrame, int]:
    """Replace the runs of each cell by their mean, with a tolerance of four standard errors.

    Both sides average the same n runs, so their difference has the standard error s·√(2/n).
    The spread s never comes from our values under test, where a wrong one would excuse itself.
    Returns the rows, and the number of values whose spread is unknown.
    """
    cell = [name for name in ["experiment", "method", *PLACE] if name in rows and name != "run"]
    missing = rows.reference.isna()
    known = rows[~missing]
    if not published.sampled.any():
        spread = published.groupby(cell).reference.agg(["std", "count"])
        groups = known.groupby(cell)
        means = groups[["ours", "reference"]].mean(skipna=False).assign(n=groups.size(), run=MEAN)
        judged = means.join(spread).reset_index()
    else:
        others = [_other_runs(cube, row) for _, row in known.iterrows()]
        judged = known.assign(n=1, std=[o.std() for o in others], count=[o.count() for o in others])
    enough = judged["count"] >= _RUNS_FOR_A_SPREAD
    tolerance = _STANDARD_ERRORS * judged["std"] * np.sqrt(2 / judged.n)
    judged = judged.assign(tolerance=np.maximum(tolerance, EXACT))
    return pd.concat([judged[enough], rows[missing]]), int(judged.n[~enough].sum())


def _other_runs(cube: xr.Dataset, row: pd.Series) -> pd.Series:
    """Return our values in the cell of a sampled run, without that run."""
    place = {name: row[name] for name in cube.value.dims if name in row and name != "run"}
    runs = cube.value.sel(place).sel(method_name=row.method, direction=row.quantity)
    return runs.to_series().drop(row.run)
