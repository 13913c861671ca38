"""How far the corrections move the net index."""

import math

import pandas as pd
import xarray as xr

from whichway import indices
from whichway.core import labels
from whichway.figures import summaries
from whichway.figures.summaries import Cubes
from whichway.studies.tables import ABSENT, Table


def shared_cells(published: xr.Dataset, corrected: xr.Dataset) -> tuple[xr.DataArray, xr.DataArray]:
    """Return each cube's net index, for the methods and cells that both have."""
    before, after = xr.align(*(summaries.net(c.value) for c in (published, corrected)))
    for dimension, size in before.sizes.items():
        if not size:
            raise ValueError(f"the two {published.attrs['experiment']} cubes share no {dimension}")
    return before, after


def changes(published: Cubes, corrected: Cubes) -> Table:
    """Compare the means over runs, for each experiment, length, perturbation and method."""
    records, rows = [], []
    for experiment in labels.ordered_experiments(published):
        before, after = shared_cells(published[experiment], corrected[experiment])
        means = xr.Dataset({"before": before, "after": after}).mean("run")
        if published[experiment].attrs["system"] == "ulam":
            means = means.map(summaries.without_synchronised)
        cells = means.to_dataframe().reset_index()
        cells["perturbation"] = cells.get("perturbation", "")
        for (T, perturbation, method), part in cells.groupby(
            ["T", "perturbation", "method_name"], sort=False
        ):
            numbers = _compare(part[["before", "after"]].dropna())
            records.append((experiment, T, perturbation, method, *numbers))
            case = [labels.experiment(experiment), labels.length(T), labels.variant(perturbation)]
            shown = [f"{number:.3g}" if math.isfinite(number) else ABSENT for number in numbers]
            rows.append([", ".join(filter(None, case)), indices.label(method), *shown])
    keys = ["experiment", "T", "perturbation", "method"]
    tidy = pd.DataFrame(
        records, columns=[*keys, "published", "corrected", "largest_change", "same_sign"]
    )
    caption = (
        "The net index D, averaged over runs, with the published and the corrected settings. Only "
        "couplings and runs that both studies have count, less the synchronised Ulam couplings "
        "and those where either has no value. Size is the mean of |D| over the couplings."
    )
    header = ["Case", "Index", "Size, published", "Size, corrected", "Largest change", "Same sign"]
    return Table(caption, tidy, header, rows, names=2)


def _compare(means: pd.DataFrame) -> tuple[float, ...]:
    before, after = means["before"], means["after"]
    return (
        before.abs().mean(),
        after.abs().mean(),
        (after - before).abs().max(),
        ((before > 0).eq(after > 0) & (before < 0).eq(after < 0)).mean(),
    )
