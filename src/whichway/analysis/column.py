"""One column made ready to be a source and a target."""

from dataclasses import dataclass

import numpy as np

from whichway.analysis import autoregression, baseline, levels
from whichway.analysis.adjust import Adjusted, standardised
from whichway.analysis.baseline import Baseline
from whichway.analysis.result import Name
from whichway.analysis.settings import Settings
from whichway.core.arrays import Array

_CLEARLY = 0.9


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
    raw, values = adjusted.values + adjusted.removed, adjusted.values.copy()
    for jump in (jump for pattern in adjusted.patterns for jump in pattern.jumps):
        # A shift placed one step off would leave a spike at the same time in every series.
        values[max(jump - 2, 0) : jump + 2] = np.nan
    labels = list(dict.fromkeys(pattern.label for pattern in adjusted.patterns))
    model = baseline.fit(
        standardised(values), conditions, ends, reach, settings, adjusted.own_levels
    )
    if labels and model and not (settings.trend or settings.season or settings.shifts):
        # A rhythm that the series makes by itself is part of its state, and has to stay.
        own = baseline.fit(standardised(raw), conditions, ends, reach, settings, False)
        if own and not own.linear and own.variance < _CLEARLY * model.variance * np.nanvar(values):
            values, model, labels = raw, own, []
    said = ["took logarithms"] * adjusted.logarithm + ["removed " + ", ".join(labels)] * bool(
        labels
    )
    source = values = standardised(values)
    # Where level shifts were found, smaller ones were missed, and only changes are free of them.
    shifting = bool(labels) and any(pattern.jumps for pattern in adjusted.patterns)
    if (
        (shifting or autoregression.wanders(values, ends))
        if settings.difference is None
        else settings.difference
    ):
        changes = np.diff(values, prepend=np.nan)
        changes[ends[:-1]] = np.nan
        source = standardised(changes)
        said.append("as a source, its changes are used")
    elif labels and adjusted.own_levels:
        source = levels.series_from_past(values, ends)
    if model is not None:
        kind = "linear" if model.linear else "nonlinear"
        said.append(f"as a target, it has a {kind} model with a history of {model.order}")
    return Column(name, values, source, model, "; ".join(said) or "too few rows to model")
