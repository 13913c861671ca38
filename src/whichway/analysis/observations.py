"""Which values of a series are observations, and on which scale to take them."""

from collections.abc import Iterator

import numpy as np

from whichway.analysis.autoregression import LONGEST_HISTORY, Lagged
from whichway.core.arrays import Array

# A pattern is artificial if it occurs this many times as often as its nearest neighbour does.
_EXCESS = 3
# A value that starts this share of the runs is a state of the series, as 0 is of rain.
_STATE = 0.1
# So many outliers at either end are too few to show a link. More are events, and may be the signal.
_ISOLATED = 5
# Twice the log likelihood ratio that is taken as decisive (Kass and Raftery 1995).
_DECISIVE = 10
# A logarithm beyond this would overflow a square.
_HUGE = 100


def observed(values: Array, positions: Array) -> tuple[Array, list[str]]:
    """Which values were neither filled in nor lie far out alone, and phrases on the others."""
    values, said = values / np.nanmax(abs(values)), []
    for wrong, what in _suspects(values, positions):
        if count := int(wrong.sum()):
            values[wrong] = np.nan
            said.append(f"left out {count:,} {what.format('s' * (count > 1))}")
    return ~np.isnan(values), said


def _suspects(values: Array, positions: Array) -> Iterator[tuple[Array, str]]:
    """Each kind in turn, among the values that the caller has not blanked by then."""
    distinct, levels = np.unique(values, return_inverse=True)
    distinct = distinct[~np.isnan(distinct)]
    if len(distinct) < 3:
        return

    def steps() -> Array:
        return np.where(positions > 0, np.diff(values, prepend=np.nan), np.nan)

    yield _held(steps(), levels), "held value{}"
    yield _interpolated(steps(), float(np.median(np.diff(distinct)))), "interpolated value{}"
    yield _outlying(values), "isolated outlier{}"


def _held(steps: Array, levels: Array) -> Array:
    """Repeats of the last value, in a series that otherwise seldom moves to an adjacent value."""
    repeats, moves = steps == 0, abs(steps) > 0
    runs = np.bincount(levels[repeats & ~np.roll(repeats, 1)], minlength=levels.max() + 1)
    repeats &= runs[levels] < max(_STATE * runs.sum(), _EXCESS)
    slight = np.count_nonzero(moves & (abs(np.diff(levels, prepend=0)) == 1))
    return repeats & (repeats.sum() > _EXCESS * (slight + 1)) & (_EXCESS * slight < moves.sum())


def _interpolated(steps: Array, resolution: float) -> Array:
    """Points on the line between their neighbours, if far fewer lie just off it."""
    # Rounding three points can bend their line by two units.
    bends, rounding = abs(np.diff(steps, append=np.nan)), max(2.5 * resolution, 1e-12)
    # Any flat stretch is straight, so only slopes can show whether the series was interpolated.
    sloping = bends[abs(steps) > 2 * rounding]
    straight, nearly = (np.count_nonzero(sloping <= reach * rounding) for reach in (1, 3))
    nearly -= straight
    filled = straight > _EXCESS * (nearly + 1) and _EXCESS * nearly < len(sloping) - straight
    return (bends <= rounding) & filled


def _outlying(values: Array) -> Array:
    """The few values that lie beyond all the others by half their range. One could decide a fit."""
    seen = np.sort(values[~np.isnan(values)])
    if len(seen) < 10 * _ISOLATED or seen[_ISOLATED] == seen[-1 - _ISOLATED]:
        return np.zeros(len(values), bool)
    low, high = seen[_ISOLATED], seen[-1 - _ISOLATED]
    return abs(values - (low + high) / 2) > high - low


def grow_in_proportion(series: list[Array], positions: Array) -> bool:
    """Whether all are positive, and are predicted far better as logarithms (Box and Cox 1964).

    The history is long, or a cycle that it cannot predict would outweigh the noise on both scales.
    All share one scale: a link that is linear would not stay so between two different scales.
    """
    if not series or not all(np.nanmin(values) > 0 for values in series):
        return False
    gains = []
    for values in series:
        logs = np.log(values) - np.nanmean(np.log(values))
        plain, logged = (
            Lagged(one, positions, LONGEST_HISTORY)
            for one in (np.exp(logs.clip(-_HUGE, _HUGE)), logs)
        )
        gains.append(len(plain.rows) * np.log(plain.error() / logged.error()))
    return bool(min(gains) > -_DECISIVE and sum(gains) > _DECISIVE * len(gains))
