"""Trials that each have a level of their own.

A trial's mean is made partly of its future, so subtracting it lets the past of one series predict
another that only drives it. The shorter and the more the trials, the worse. Here whatever predicts
is measured from the trial's past alone, and whatever is predicted from its future alone: the
forward orthogonal deviations of panel econometrics.
"""

import numpy as np

from whichway.core.arrays import Array
from whichway.core.embedding import trial_of


def matter(ends: Array) -> bool:
    """Whether the trials are short and many enough for plain means to mislead."""
    return bool(len(ends) > 1 and 10 * len(ends) ** 2 > ends[-1])


def differ(values: Array, ends: Array) -> bool:
    """Whether the trials' means vary three times as much as those of independent samples would."""
    seen = np.flatnonzero(~np.isnan(values))
    trials = trial_of(seen, ends)
    counts, sums = np.bincount(trials), np.bincount(trials, values[seen] - values[seen].mean())
    between, groups = (sums**2 / np.maximum(counts, 1)).sum(), np.count_nonzero(counts)
    within = values[seen].var() * len(seen) - between
    return bool(between * (len(seen) - groups) > 3 * within * (groups - 1))


def from_past(rows: Array, trials: Array) -> Array:
    """Each row less the mean of those before it in its trial, scaled to keep its variance.

    The first row of a trial becomes NaN.
    """
    starts = np.flatnonzero(np.diff(trials, prepend=np.nan))
    first = np.repeat(starts, np.diff(starts, append=len(trials)))
    before, earlier = np.cumsum(rows, axis=0) - rows, (np.arange(len(trials)) - first)[:, None]
    means = (before - before[first]) / np.where(earlier, earlier, np.nan)
    return (rows - means) * np.sqrt(earlier / (earlier + 1))


def from_future(rows: Array, trials: Array) -> Array:
    """The same, from the rows after it."""
    return from_past(rows[::-1], trials[::-1])[::-1]


def series_from_past(values: Array, ends: Array) -> Array:
    """`from_past` for a series with gaps."""
    seen, out = np.flatnonzero(~np.isnan(values)), np.full(len(values), np.nan)
    out[seen] = from_past(values[seen, None], trial_of(seen, ends))[:, 0]
    return out


def regress(future: Array, past: Array, trials: Array) -> tuple[Array, Array, Array]:
    """Fit `future` on `past`. Returns the rows that are left, their residuals and their past."""
    known, ahead = from_past(past, trials), from_future(np.column_stack([future, past]), trials)
    kept = ~np.isnan(known[:, 0] + ahead[:, 0])
    known, ahead = known[kept], ahead[kept]
    slopes = np.linalg.lstsq(known.T @ ahead[:, 1:], known.T @ ahead[:, 0])[0]
    return kept, ahead[:, 0] - ahead[:, 1:] @ slopes, known
