"""What trials have in common, and what sets each apart."""

import numpy as np

from whichway.analysis.autoregression import Lagged
from whichway.analysis.clock import Times
from whichway.core.arrays import Array
from whichway.inference.design import FEWEST_ROWS
from whichway.inference.leastsquares import f_test, leverages, orthonormal, robust_p

# With fewer trials, their mean course is mostly noise, and the clock's polynomials serve.
_TRIALS_FOR_A_COURSE = 5
# A series must forget its past this often in a trial, or its drift would pass for a level. A random
# walk seems to forget it 3 times on average, and seldom more than 10.
_MEMORIES_IN_A_TRIAL = 10
# In trials up to this long, a second lag would leave nothing for a level to show in.
_SHORT_TRIAL = 8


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
    """The p of all trials having one level, by the least of three tests.

    A pooled autoregression takes up much of such levels, and how they still show depends on the
    trials' length and the series' memory.
    """
    lagged = Lagged(values, times.positions, 1 + (times.typical > _SHORT_TRIAL))
    if len(lagged.rows) < FEWEST_ROWS:
        return 1.0
    left, trials = lagged.left(), times.trials[lagged.rows]
    plain = _honda(left, trials), _f_of_levels(lagged, left, trials, times.typical)
    return 2 * min(*plain, _running_mean_p(values, lagged, left, times))


def _running_mean_p(values: Array, lagged: Lagged, left: Array, times: Times) -> float:
    """Whether the mean of a trial so far adds to its last values."""
    seen, starts = ~np.isnan(values), times.steps - times.positions
    sums, counts = (np.append(0, np.cumsum(one)) for one in (np.where(seen, values, 0), seen))
    rows, basis = lagged.rows, lagged.basis()
    so_far = (sums[rows] - sums[starts[rows]]) / (counts[rows] - counts[starts[rows]])
    return robust_p(
        orthonormal(so_far[None], basis), left, len(rows) - len(basis), leverages(basis)
    )


def _f_of_levels(lagged: Lagged, left: Array, trials: Array, length: int) -> float:
    """The F test of the levels, for trials that are long beside the series' memory."""
    if length <= _MEMORIES_IN_A_TRIAL:
        return 1.0
    future, *past = (one - means(one, trials) for one in (lagged.future, *lagged.past))
    slopes = np.linalg.lstsq(np.transpose(past), future)[0]
    if length * (1 - slopes.sum()) < _MEMORIES_IN_A_TRIAL:
        return 1.0
    within, count = np.square(future - slopes @ past).sum(), len(np.unique(trials))
    return float(f_test(left @ left - within, within, count - 1, len(left) - lagged.order - 1))


def _honda(left: Array, trials: Array) -> float:
    """Honda's test that errors within a trial are uncorrelated, on both sides."""
    sums, squares, fourths = (np.bincount(trials, left**power) for power in (1, 2, 4))
    variance = 2 * (squares**2 - fourths).sum()
    excess = (sums**2 - squares).sum()
    return float(f_test(excess**2, variance * len(left), 1, len(left) + 1)) if variance > 0 else 1.0
