"""One column made ready to be a source and a target."""

from dataclasses import dataclass

import numpy as np

from whichway.analysis import autoregression, baseline
from whichway.analysis.adjust import Adjusted, standardised
from whichway.analysis.baseline import Baseline
from whichway.analysis.result import Name
from whichway.analysis.settings import Settings
from whichway.kernels.lanes import Array


@dataclass(frozen=True)
class Column:
    """`values` are adjusted; `source` is those or their differences; `baseline` models `values`."""

    name: Name
    values: Array
    source: Array
    baseline: Baseline | None
    description: str


def prepare(
    name: Name,
    adjusted: Adjusted,
    conditions: list[Array],
    ends: Array,
    reach: int,
    settings: Settings,
) -> Column:
    """Make the column's choices, and put them into words."""
    values, said = adjusted.values, []
    if adjusted.removed:
        said.append("removed " + ", ".join(adjusted.removed))
    source = values
    if autoregression.wanders(values, ends) if settings.difference is None else settings.difference:
        changes = np.diff(values, prepend=np.nan)
        changes[ends[:-1]] = np.nan
        source = standardised(changes)
        said.append("as a source, its changes are used")
    model = baseline.fit(values, conditions, ends, reach, settings)
    if model is not None:
        kind = "linear" if model.linear else "nonlinear"
        said.append(f"as a target, it has a {kind} model with a history of {model.order}")
    return Column(name, values, source, model, "; ".join(said) or "too few rows to model")
