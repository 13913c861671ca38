"""A response whose size and latency change from trial to trial (Truccolo et al. 2002).

Taking out the mean course leaves those changes. They are shared, so the series that responds first
would seem to drive the others.
"""

import numpy as np

from whichway.analysis.clock import Times
from whichway.core.arrays import Array
from whichway.inference.leastsquares import f_test


def variation(course: Array, errors: Array, slopes: Array, times: Times) -> tuple[float, Array]:
    """The p of a response that never varies, and each trial's departure from the course.

    A departure is a multiple of the `course` and of its slope. It is fitted to the `errors` of the
    series' own autoregression, which has these `slopes`.
    """
    shapes = np.array([course, np.gradient(course)])
    whitened = np.array([np.convolve(one, [1, *-slopes])[: len(course)] for one in shapes])
    seen = errors != 0
    sizes, explained = within_trials(whitened[:, times.positions] * seen, errors, times)
    left = np.square(errors, dtype=float).sum() - explained
    p = f_test(explained, left, sizes.size, seen.sum() - len(course))
    return float(p), (sizes[:, times.trials] * shapes[:, times.positions]).sum(axis=0)


def within_trials(columns: Array, values: Array, times: Times) -> tuple[Array, float]:
    """Each column's slope in each trial, by least squares, and the square that they explain."""
    starts = times.ends - times.lengths
    grams = np.add.reduceat(columns[:, None] * columns, starts, axis=2).T
    products = np.add.reduceat(columns * values, starts, axis=1).T
    slopes = (np.linalg.pinv(grams, 1e-9, hermitian=True) @ products[..., None])[..., 0]
    return slopes.T, float(np.vdot(slopes, products))
