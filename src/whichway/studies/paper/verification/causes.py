"""The known reasons for which a value of ours can differ from a published one."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from whichway.figures.summaries import HENON_UNI_SYNCHRONISED_FROM, ULAM_SYNCHRONISED
from whichway.studies.paper.verification.comparison import agrees, difference

_SMALL_RHO = 0.025


@dataclass(frozen=True)
class Cause:
    """A disagreement has this cause if its index, its cell and its size all fit."""

    description: str
    methods: tuple[str, ...]
    applies: Callable[[pd.DataFrame], pd.Series]
    # The largest difference that it explains. Without a bound it explains a NaN as well.
    bound: Callable[[pd.DataFrame], pd.Series | float] | None = None
    # An exception takes its cells out of the share that must agree. Other causes count against it.
    exception: bool = True


def _ulam_synchronised(rows: pd.DataFrame) -> pd.Series:
    return (rows.experiment == "ulam") & rows.coupling.isin(ULAM_SYNCHRONISED)


def _periodic(rows: pd.DataFrame) -> pd.Series:
    # The sample marks the locked cells. Those of identical maps stay chaotic.
    sampled = (rows.experiment == "henon_different") & rows.degenerate.eq(True)
    return _ulam_synchronised(rows) | sampled


def _locked(rows: pd.DataFrame) -> pd.Series:
    following = (rows.experiment == "henon_uni") & (rows.coupling >= HENON_UNI_SYNCHRONISED_FROM)
    return _ulam_synchronised(rows) | following | rows.degenerate.eq(True)


def _rho_zeroed(rows: pd.DataFrame) -> pd.Series:
    """Find the rows whose published value is ours with a small ρ, or two, set to zero."""
    xy, yx = (rows[d].mask(rows[d].between(0, _SMALL_RHO, "left"), 0.0) for d in ("xy", "yx"))
    candidates = {"xy": [xy], "yx": [yx], "net": [xy - rows.yx, rows.xy - yx, xy - yx]}
    matches = [
        (rows.quantity == quantity) & agrees(rows.assign(ours=value))
        for quantity, values in candidates.items()
        for value in values
    ]
    return np.logical_or.reduce(matches) & ~agrees(rows)


CAUSES = {
    "subsampled_si1": Cause(
        "The authors estimated SI1's mean distance from a subsample (henon_uni, T = 10⁵; "
        "differences up to 0.03).",
        ("si1",),
        lambda rows: (rows.experiment == "henon_uni") & (rows["T"] == 100_000),
        bound=lambda rows: 0.03,
    ),
    "tied_neighbours": Cause(
        "Rounded data has tied neighbours, whose order is arbitrary.",
        ("si1", "si2", "ccm"),
        lambda rows: rows.perturbation.isin(["round_x", "round_y", "round_both"]),
        bound=lambda rows: np.inf,
    ),
    "egc_rounding_noise": Cause(
        "In synchronised or periodic cells, EGC is a ratio of rounding errors.", ("egc",), _locked
    ),
    "histogram_constant": Cause(
        "The authors' histogram estimates are NaN where both series are constant; ours are 0.",
        ("te_hist", "ete_hist"),
        lambda rows: _ulam_synchronised(rows) & rows.reference.isna() & (rows.ours == 0),
        exception=False,
    ),
    "ccm_periodic": Cause(
        "In periodic cells, CCM's neighbours tie and its correlation may be undefined.",
        ("ccm",),
        _periodic,
    ),
    "ccm_zeroed": Cause(
        f"The authors' convergence check set a ρ under {_SMALL_RHO} to zero.", ("ccm",), _rho_zeroed
    ),
    "nlgc_periodic": Cause(
        "In periodic cells the authors' NLGC is NaN or, where ours is 0, a singular fit's noise.",
        ("nlgc",),
        lambda rows: (
            _periodic(rows)
            & (rows.reference.isna() | (rows.degenerate.eq(True) & (rows.ours.abs() < 1e-9)))
        ),
    ),
    "egc_early_synchrony": Cause(
        "Some runs of henon_uni synchronise at 0.69 already. Our EGC is then 0, and the authors' "
        "is rounding noise (differences up to 0.001).",
        ("egc",),
        lambda rows: (rows.experiment == "henon_uni") & (rows.coupling == 0.69) & (rows.ours == 0),
        bound=lambda rows: 1e-3,
        exception=False,
    ),
    "nlgc_optimum": Cause(
        "k-means reached other optima than the authors' (differences up to twice the tolerance).",
        ("nlgc",),
        lambda rows: rows.reference.notna(),
        bound=lambda rows: 2 * rows.tolerance,
        exception=False,
    ),
}

# Table 3 averages over cells, so only what is left to chance in every cell can move it.
TABLE_CAUSES = {
    "nlgc_optimum": CAUSES["nlgc_optimum"],
    "tie_order": Cause(
        "Tied neighbours in rounded data came in another order than the authors' "
        "(differences up to twice the tolerance).",
        ("si1", "si2", "ccm"),
        lambda rows: rows["column"].str.startswith("round_"),
        bound=lambda rows: 2 * rows.tolerance,
        exception=False,
    ),
}


def explain(rows: pd.DataFrame, causes: dict[str, Cause] = CAUSES) -> pd.DataFrame:
    """Add the columns `cause`, for disagreements that have one, and `excepted`."""
    columns = rows.columns.union(["coupling", "perturbation", "degenerate"])
    rows = rows.reset_index(drop=True).reindex(columns=columns).assign(cause=None, excepted=False)
    for name, cause in causes.items():
        covered = rows[rows.method.isin(cause.methods)]
        covered = covered[cause.applies(covered)]
        rows.loc[covered.index, "excepted"] |= cause.exception
        explained = ~agrees(covered) & covered.cause.isna()
        if cause.bound is not None:
            explained &= difference(covered) <= cause.bound(covered)
        rows.loc[covered.index[explained], "cause"] = name
    return rows
