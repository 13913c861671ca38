"""Choices about the time axis: which rows to keep, and which delays to try."""

import numpy as np

from whichway.analysis import autoregression
from whichway.analysis.adjust import standardised
from whichway.analysis.settings import Settings
from whichway.core.arrays import Array

_LONGEST_DELAY = 20
_FEWEST_THINNED_ROWS = 200
# A series is oversampled if a linear model of three lags misses less than this share of its spread.
_OVERSAMPLED = 0.05


def thin(ends: Array, stride: int) -> tuple[Array, Array]:
    """Every `stride`-th row of each trial, and where the trials then end."""
    parts = [np.arange(start, stop, stride) for start, stop in zip([0, *ends], ends, strict=False)]
    return np.concatenate(parts), np.cumsum([len(part) for part in parts])


def stride(series: list[Array], ends: Array) -> int:
    """The least thinning after which some series is no longer a smooth curve.

    From one sample of a smooth curve to the next there is nothing left for a source to predict
    but the error of the interpolation.
    """

    def smooth(values: Array, rows: Array, thinned: Array) -> bool:
        kept = standardised(values)[rows]
        changes = np.diff(kept, prepend=np.nan)
        # A trend is smooth too, but not its changes.
        spread = np.nanvar(changes) if np.isfinite(changes).any() else 0
        return autoregression.fit(kept, thinned, 3).variance < min(_OVERSAMPLED**2, 0.2 * spread)

    step = 1
    while True:
        following = max(step + 1, round(step * 1.4))
        if not series or ends[-1] // following < _FEWEST_THINNED_ROWS:
            return step
        if not all(smooth(values, *thin(ends, step)) for values in series):
            return step
        step = following


def delays(ends: Array, settings: Settings) -> Array:
    """The delays to try, in kept rows: by default as many as the trials' length can spare."""
    step = settings.stride or 1
    if settings.delay is not None:
        return np.array([max(round(settings.delay / step), 1)])
    lengths = np.diff(ends, prepend=0)
    typical = (lengths**2).sum() // max(ends[-1], 1)
    longest = min(typical // 4, ends[-1] // 8, _LONGEST_DELAY)
    return np.arange(1, max(-(-(settings.max_delay or 0) // step) or longest, 1) + 1)
