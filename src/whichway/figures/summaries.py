"""Reduce cubes to the statistics that the figures and tables show.

Means skip NaN, and standard deviations are over runs with divisor n.
"""

from collections.abc import Mapping
from typing import Literal

import numpy as np
import pandas as pd
import xarray as xr

Cubes = Mapping[str, xr.Dataset]

# Couplings at which the Ulam lattice locks, so that cause and effect cannot be told apart.
ULAM_SYNCHRONISED = (0.16, 0.17, 0.18, 0.19, 0.81, 0.82, 0.83, 0.84)
# From this coupling on, the driven Hénon map follows its driver.
HENON_UNI_SYNCHRONISED_FROM = 0.7
HENON_BI = ("henon_identical", "henon_different")


def net(value: xr.DataArray) -> xr.DataArray:
    """Return the net index D = xy − yx."""
    return value.sel(direction="xy", drop=True) - value.sel(direction="yx", drop=True)


def mean_and_sd(value: xr.DataArray) -> tuple[xr.DataArray, xr.DataArray]:
    """Return the mean and the standard deviation over runs."""
    mean = value.mean("run")
    return mean, ((value - mean) ** 2).mean("run") ** 0.5


def without_synchronised(value: xr.DataArray) -> xr.DataArray:
    """Blank the synchronised couplings of the Ulam lattice."""
    return value.where(~value.coupling.isin(ULAM_SYNCHRONISED))


def without_unstable_egc(value: xr.DataArray, experiment: str) -> xr.DataArray:
    """Blank EGC where synchrony makes it a ratio of rounding errors."""
    if experiment == "henon_uni":
        unstable = value.coupling >= HENON_UNI_SYNCHRONISED_FROM
    else:
        # In shorter Ulam series the paper's figures keep whatever values there are.
        unstable = value.coupling.isin(ULAM_SYNCHRONISED) & (value["T"] >= 100_000)
    return value.where(~(unstable & (value.method_name == "egc")))


def percentile_limit(values: np.ndarray, tail: float, *, padded: bool = False) -> float:
    """Return max(|p_tail|, |p_100−tail|), plus the gap between the two if `padded`."""
    finite = values[np.isfinite(values)]
    if not finite.size:
        return np.nan
    low, high = np.percentile(finite, [tail, 100 - tail])
    return float(max(abs(low), abs(high)) + padded * (high - low))


def without_outliers(net_index: xr.DataArray) -> xr.DataArray:
    """Blank the cells of a two-way Hénon grid that would dominate a correlation.

    These are the couplings at which some index has no value in any run, and the values far
    outside the bulk of their index's run means.
    """
    means = net_index.mean("run")
    # An index that has no value anywhere must not empty the grid for the others.
    defined = means.notnull().any(["coupling_xy", "coupling_yx"])
    complete = (means.notnull() | ~defined).all("method_name")
    limits = [
        percentile_limit(means.sel(method_name=method).values, 5, padded=True)
        for method in means.method_name.values
    ]
    limit = xr.DataArray(limits, coords={"method_name": means.method_name.values})
    return net_index.where(complete & (abs(net_index) <= limit))


def correlations(
    value: xr.DataArray, experiment: str, kind: Literal["pearson", "spearman"]
) -> pd.DataFrame:
    """Correlate every pair of indices over the runs and couplings of one length of series."""
    if experiment == "ulam":
        value = without_synchronised(value)
    elif experiment == "henon_uni":
        value = without_unstable_egc(value, experiment)
    elif experiment in HENON_BI:
        value = without_outliers(value)
    methods = value.method_name.values
    rows = value.transpose(..., "method_name").values.reshape(-1, len(methods))
    return pd.DataFrame(rows, columns=methods).corr(kind)


def variants(cubes: Cubes) -> xr.DataArray:
    """Stack the Ulam results along `variant`: `baseline`, other lengths, then perturbations.

    The baseline is the shortest length that both cubes have. Only the methods, couplings and
    runs that both have are kept, so that like is compared with like.
    """
    clean, perturbed = cubes["ulam"].value, cubes["ulam_perturbed"].value
    lengths = np.intersect1d(clean["T"], perturbed["T"])
    if not lengths.size:
        raise ValueError("ulam and ulam_perturbed share no length T, so there is no baseline")
    base = lengths[0]
    parts = {"baseline": clean.sel(T=base)}
    parts |= {f"length_{T}": clean.sel(T=T) for T in clean["T"].values if base != T}
    for name in perturbed.perturbation.values:
        parts[str(name)] = perturbed.sel(T=base).sel(perturbation=name, drop=True)
    return xr.concat(
        list(parts.values()),
        pd.Index(list(parts), name="variant"),
        join="inner",
        coords=["T"],
        compat="equals",
    )


def sensitivity(cubes: Cubes) -> pd.DataFrame:
    """Return f, the shift in the mean of D, and g, the change in its spread, for each variant.

    The `baseline` rows hold the mean and the mean standard deviation of D instead.
    """
    d = without_synchronised(net(variants(cubes))).drop_vars("T")
    base = d.sel(variant="baseline", drop=True)
    spread = mean_and_sd(d)[1].mean("coupling")
    base_spread = spread.sel(variant="baseline", drop=True)
    f = (base - d).mean(["coupling", "run"]) / abs(base.mean("run")).mean("coupling")
    changed = d.variant != "baseline"
    table = xr.Dataset(
        {
            "f": f.where(changed, base.mean(["coupling", "run"])),
            "g": (spread / base_spread).where(changed, base_spread),
        }
    )
    frame = table.to_dataframe(["method_name", "variant"]).reset_index()
    return frame.rename(columns={"method_name": "method", "variant": "column"})


def correlations_with_baseline(cubes: Cubes) -> pd.DataFrame:
    """Return the Pearson correlation of D with the baseline's: variants by methods."""
    d = without_synchronised(net(variants(cubes)))
    table = {}
    for method in d.method_name.values:
        rows = d.sel(method_name=method).transpose(..., "variant").values
        frame = pd.DataFrame(rows.reshape(-1, d.variant.size), columns=d.variant.values)
        table[method] = frame.corr()["baseline"].drop("baseline")
    return pd.DataFrame(table)
