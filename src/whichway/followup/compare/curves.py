"""The curves of series that follow a course or a clock.

A pattern may be added to a series' dynamics, as an evoked response is to the background. Then a
curved link acts on what is left without the pattern. Or it may be part of the dynamics, as the
rhythm of a chaotic flow or the forcing of a population is. Then curves act on the recorded values,
and those of what is left fit nothing: a driver's link is lost, and its echo stays. So the curves
can be taken first, and then lose whatever the series lose. The series' own pasts tell which is so.
"""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from whichway.analysis.autoregression import SHORT_HISTORY, Lagged, z_scores
from whichway.analysis.clock import Times
from whichway.analysis.preparation import Prepared
from whichway.core.arrays import Array
from whichway.inference.leastsquares import orthonormal, residual
from whichway.inference.nodes import Timeline

FEATURES = (0, 2, 3, 4)
"""Of a timeline's features: the value, its square, and two cosines of its rank."""
# Twice the log likelihood ratio that is decisive (Kass and Raftery 1995), in a typical recording.
_DECISIVE = 10


def curves_of(values: Array) -> Array:
    """From series by time, their curves by series, feature and time, with the same gaps."""
    scores = np.array([z_scores(one) for one in values])
    timeline = Timeline(scores, np.array([values.shape[1]]), 0, True, {}, False)
    curves = timeline.features[:, FEATURES[1:], : timeline.length]
    return np.where(np.isnan(values)[:, None], np.nan, curves)


def as_series(data: Prepared) -> Prepared:
    """A recording of the curves of these series, each named by its series and its number."""
    curves = curves_of(np.array(data.raw))
    names: list[Hashable] = [(name, k) for name in data.names for k in range(curves.shape[1])]
    return replace(data, names=names, conditions=[], raw=list(np.concatenate(curves)))


def without_clock(curves: Prepared, names: Sequence[Hashable], clock: Array) -> Array:
    """What `as_series` gave, less the columns `clock`, by series of `names`, feature and time."""
    out = np.zeros((len(names), len(FEATURES) - 1, curves.times.length), np.float32)
    whole = orthonormal(clock)
    for label, values in zip(curves.names, curves.raw, strict=True):
        name, k = cast(tuple[Hashable, int], label)
        if (seen := ~np.isnan(values)).any():
            basis = whole if seen.all() else orthonormal(clock[:, seen])
            # Rounding errors are no curve.
            out[names.index(name), k, seen] = residual(values[seen], basis).round(9)
    return out


def predict_better(recordings: Sequence[tuple[Array, Array, Times]]) -> bool:
    """Whether the curves given with these values predict them better than their own curves do."""
    gain = 0.0
    for values, recorded, times in recordings:
        for one, *rivals in zip(values, curves_of(values), recorded, strict=True):
            lagged = Lagged(one, times.positions, SHORT_HISTORY)
            at = lagged.rows - np.arange(1, lagged.order + 1)[:, None]
            if len(lagged.rows) > 2 * len(FEATURES) * lagged.order:
                bases = (lagged.basis(*curves[:, at]) for curves in rivals)
                own, given = (np.square(residual(lagged.future, b)).mean() + 1e-12 for b in bases)
                gain += len(lagged.rows) * np.log(own / given)
    return gain > _DECISIVE * len(recordings)
