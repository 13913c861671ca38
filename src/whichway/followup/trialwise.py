"""What each trial has of its own: a level, and a gain on the response that the trials share.

A response that is larger in some trials than in others, and reaches one series first, passes for
a link even when its mean has been subtracted (Wang, Chen and Ding 2008).
"""

from dataclasses import replace

import numpy as np

from whichway.analysis import trials
from whichway.analysis.autoregression import Lagged, z_scores
from whichway.analysis.clock import Times
from whichway.analysis.preparation import Prepared
from whichway.core.arrays import Array
from whichway.inference.leastsquares import f_test

# Gains are allowed for if they show at this level, over all series.
_GAINS_LEVEL = 0.05
# A row whose prediction is this many times less sure than the noise only starts the recursion.
_UNPREDICTABLE = 1e4
# A row is predicted if the error of the gain adds less than this share to its variance.
_SETTLED = 0.2


def levelled(data: Prepared, always: bool) -> tuple[Prepared, list[str]]:
    """The same data without the trials' own gains and levels, and notes on what was done.

    Unless `always`, levels are left to the caller if there are no gains.
    """
    said = ["The course that the trials share was subtracted."] * data.course
    own = [i for i in range(len(data.raw)) if i not in data.common]
    gains = data.course and gains_vary([data.raw[i] for i in own], data.times)
    if gains or data.levels:
        said.append(f"Each trial was given its own level{' and gain on that course' * gains}.")
    if not (gains or (always and data.levels)):
        return data, said
    raw, where = list(data.raw), data.where.copy()
    for i in own:
        course = trials.means(raw[i], data.times.positions) * data.course
        left, settled = without_own_parts(raw[i] - course, data.times, course if gains else None)
        raw[i], where = course + left, where & settled
    return replace(data, raw=raw, where=where, settings=replace(data.settings, shifts=0)), said


def gains_vary(series: list[Array], times: Times) -> bool:
    """Whether the shared course is larger in some trials than in others, in two series or more.

    Gains in one series alone cannot make it seem to drive another.
    """
    p = np.array([_gains_p(z_scores(one), times) for one in series])
    return bool(np.count_nonzero(p * (len(series) - 1) < _GAINS_LEVEL) > 1)


def _gains_p(values: Array, times: Times) -> float:
    """The F test of a slope on the course for each trial, after whitening both.

    Noise that is louder or slower during the response makes those slopes vary too. But it does so
    equally along the course turned by a quarter cycle, so they must also vary more than those do.
    """
    course = trials.means(values, times.positions)
    lagged = Lagged(values - course, times.positions, 2)
    labels, count = times.trials[lagged.rows], len(times.ends)
    if len(labels) <= 3 * count:
        return 1.0
    memory = np.linalg.lstsq(lagged.past.T, lagged.future)[0]
    left = lagged.future - memory @ lagged.past
    left -= trials.means(left, labels)
    profile = np.zeros(times.lengths.max())
    profile[times.positions] = course
    turned = np.fft.irfft(1j * np.fft.rfft(profile), len(profile))

    def explained(profile: Array) -> float:
        shape = np.convolve(profile, np.append(1, -memory))[times.positions[lagged.rows]]
        shape -= trials.means(shape, labels)
        sums, squares = np.bincount(labels, left * shape), np.bincount(labels, shape**2)
        return float(sums**2 @ (1 / (squares + 1e-300)))

    along = explained(profile)
    plain = f_test(along, left @ left - along, count - 1, len(left) - count)
    return float(max(plain, f_test(along, explained(turned), count - 1, 2 * count - 2)))


def without_own_parts(values: Array, times: Times, course: Array | None) -> tuple[Array, Array]:
    """Recursive residuals from each trial's level, and from its gain on any `course`.

    Each sample is measured from a fit to those before it (Brown, Durbin and Evans 1975). That
    removes both exactly, and unlike a fit to the whole trial it tells no row of its future, which
    would let a driven series seem to predict its driver. Also returned is where the gain is known
    well enough for a row to be predicted, which it is not as the response sets in.
    """
    seen, starts = ~np.isnan(values), times.steps - times.positions

    def so_far(terms: Array) -> Array:
        sums = np.append(0, np.cumsum(np.where(seen, terms, 0)))
        return sums[:-1] - sums[starts]

    count = so_far(np.ones(len(values)))
    earlier = np.maximum(count, 1)
    values = values - trials.means(values, times.trials)
    mean = so_far(values) / earlier
    left, doubt = values - mean, np.where(count > 0, 1 / earlier, np.inf)
    settled = np.ones(len(values), bool)
    if course is not None:
        course = z_scores(course)
        centre = so_far(course) / earlier
        squares = np.maximum(so_far(course**2) - count * centre**2, 1e-12)
        left -= (course - centre) * (so_far(course * values) - count * centre * mean) / squares
        doubt += (leverage := (course - centre) ** 2 / squares)
        settled = np.maximum(leverage, np.roll(leverage, 1)) < _SETTLED
    return np.where(doubt < _UNPREDICTABLE, left / np.sqrt(1 + doubt), np.nan), settled
