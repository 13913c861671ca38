"""What trials have in common, and what sets each apart."""

import numpy as np

from whichway.analysis.autoregression import Lagged
from whichway.analysis.clock import Times
from whichway.core.arrays import Array
from whichway.inference.leastsquares import f_test

# With fewer trials, their mean course is mostly noise, and the clock's polynomials serve.
_TRIALS_FOR_A_COURSE = 5
# A series must forget its past this often in a trial, or its drift would pass for a level. A random
# walk seems to forget it 3 times on average, and seldom more than 10.
_MEMORIES_IN_A_TRIAL = 10


def means(values: Array, groups: Array) -> Array:
    """For each sample, the mean of the known values in its group."""
    seen, size = ~np.isnan(values), groups.max() + 1
    counts = np.bincount(groups[seen], minlength=size)
    return (np.bincount(groups[seen], values[seen], size) / np.maximum(counts, 1))[groups]


def is_common(values: Array, times: Times) -> bool:
    """Whether the series is the same in every trial, as a market index or a stimulus is."""
    shared = np.bincount(times.positions)[times.positions] > 1
    spread = (values - means(values, times.positions))[shared]
    return np.isfinite(spread).any() and bool(np.nanmax(abs(spread)) < 1e-9)


def course_p(values: Array, times: Times) -> float:
    """The p of there being no course that trials share: an analysis of variance of the errors."""
    lagged = Lagged(values, times.positions, 2)
    if len(times.ends) < _TRIALS_FOR_A_COURSE or len(lagged.rows) < 2 * times.typical:
        return 1.0
    left, positions = lagged.left(), times.positions[lagged.rows]
    course, count = means(left, positions), len(np.unique(positions))
    free = len(left) - lagged.order - 1
    return float(f_test(course @ course, np.square(left - course).sum(), count - 1, free))


def levels_p(values: Array, times: Times) -> float:
    """The p of all trials having one level: whether errors within a trial are uncorrelated.

    This is Honda's test, on both sides, since a pooled autoregression overshoots such levels. In
    long trials that autoregression can hide them, and an F test of the levels serves as well.
    """
    lagged = Lagged(values, times.positions, 2)
    left, trials = lagged.left(), times.trials[lagged.rows]
    return min(_honda(left, trials), _f_of_levels(lagged, left, trials, times.typical))


def _f_of_levels(lagged: Lagged, left: Array, trials: Array, length: int) -> float:
    if length <= _MEMORIES_IN_A_TRIAL or not len(left):
        return 1.0
    future, *past = (one - means(one, trials) for one in (lagged.future, *lagged.past))
    slopes = np.linalg.lstsq(np.transpose(past), future)[0]
    if length * (1 - slopes.sum()) < _MEMORIES_IN_A_TRIAL:
        return 1.0
    within, count = np.square(future - slopes @ past).sum(), len(np.unique(trials))
    return float(f_test(left @ left - within, within, count - 1, len(left) - lagged.order - 1))


def _honda(left: Array, trials: Array) -> float:
    sums, squares, fourths = (np.bincount(trials, left**power) for power in (1, 2, 4))
    variance = 2 * (squares**2 - fourths).sum()
    excess = (sums**2 - squares).sum()
    return float(f_test(excess**2, variance * len(left), 1, len(left) + 1)) if variance > 0 else 1.0
