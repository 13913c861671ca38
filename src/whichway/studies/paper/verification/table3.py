"""Compare our Table 3 with the printed one, in the columns that the study covers in full."""

import io

import numpy as np
import pandas as pd
import xarray as xr

from whichway.figures import summaries
from whichway.figures.summaries import Cubes
from whichway.studies.paper.verification import causes, paper_options, printed_table3
from whichway.studies.paper.verification.comparison import Comparison

# Half a unit in the third decimal, with room for that bound's own rounding.
_AS_PRINTED = 0.0005 + 1e-12
_COUPLINGS = np.setdiff1d(np.arange(101) / 100, summaries.ULAM_SYNCHRONISED)
_RUNS = np.arange(10)


def compare(cubes: Cubes) -> Comparison:
    result = Comparison("table3", "Printed Table 3", pooled=True, printed_to=_AS_PRINTED)
    names = ("ulam", "ulam_perturbed")
    if not all(name in cubes and _covers(cubes[name]) for name in names):
        why = "it needs ulam and ulam_perturbed at T = 1000, with every coupling and ten runs"
        result.skip("Table 3", [why])
        return result
    # A larger study is cut down to the paper's cells.
    cubes = {
        name: cubes[name].sel(coupling=_COUPLINGS, run=_RUNS, T=cubes[name]["T"] >= 1000)
        for name in names
    }
    cubes["ulam"] = _with_their_ccm_slip(cubes["ulam"])
    ours = summaries.sensitivity(cubes).melt(["method", "column"], None, "quantity", "ours")
    rows = printed().merge(ours)
    for method, part in rows.groupby("method", sort=False):
        lengths = {1000, 100_000} if "length_100000" in part["column"].values else {1000}
        made_with = [*((cubes["ulam"], T) for T in lengths), (cubes["ulam_perturbed"], 1000)]
        departures = {d for cube, T in made_with for d in paper_options.departures(cube, T, method)}
        if departures:
            result.skip(f"{method} in Table 3", sorted(departures))
            continue
        cells = part[["column", "quantity", "reference"]].itertuples(index=False)
        tolerance = [_tolerance(method, *cell) for cell in cells]
        judged = part.assign(experiment="ulam_perturbed", tolerance=tolerance)
        result.frames.append(causes.explain(judged, causes.TABLE_CAUSES))
    if absent := sorted(set(printed()["column"]) - set(rows["column"])):
        result.skip(f"the columns {', '.join(absent)}", ["the study does not run them"])
    return result


def printed() -> pd.DataFrame:
    """Return one row for each printed number, with CCM the right way round."""
    parts = [
        pd.read_csv(io.StringIO(text), sep=r"\s+")
        .melt("column", var_name="method", value_name="reference")
        .assign(quantity=quantity)
        for quantity, text in (("f", printed_table3.F), ("g", printed_table3.G))
    ]
    rows = pd.concat(parts, ignore_index=True)
    # Swapping the directions negates D, and with it the baseline mean and f.
    rows.loc[(rows.method == "ccm") & (rows.quantity == "f"), "reference"] *= -1
    return rows


def _with_their_ccm_slip(cube: xr.Dataset) -> xr.Dataset:
    """Turning the printed CCM row round turns the one cell that was right, so turn ours too."""
    cell = cube.method_name == "ccm"
    for name, label in paper_options.CCM_UNSWAPPED.items():
        cell = cell & (cube[name] == label)
    return cube.assign(value=cube.value.where(~cell, cube.value.roll(direction=1)))


def _covers(cube: xr.Dataset) -> bool:
    needed = {"T": np.array([1000]), "coupling": _COUPLINGS, "run": _RUNS}
    return all(np.isin(values, cube[name]).all() for name, values in needed.items())


def _tolerance(method: str, column: str, quantity: str, reference: float) -> float:
    if method == "pi":
        return 0.015
    if method == "nlgc":
        if column.startswith("scale_"):
            return abs(reference) * {"f": 0.003, "g": 0.04}[quantity]
        return {"f": 0.003, "g": 0.07}[quantity]
    noisy = column.startswith("noise_") and method in ("ctir", "ccm")
    tied = column.startswith("round_") and method in ("si1", "si2", "ccm")
    return 0.07 if noisy or tied else _AS_PRINTED
