"""A quick look at each series' own errors, which says where a full search could find something.

What escapes it is too faint to matter in a long record. A short record is always searched.
"""

from functools import cached_property

import numpy as np
from scipy import fft

from whichway.analysis.background import EXACT
from whichway.analysis.clock import Times
from whichway.core.arrays import Array
from whichway.core.compiled import kernel
from whichway.core.kernels.lagged import whitening
from whichway.inference.design import FEWEST_ROWS
from whichway.inference.leastsquares import f_test

LONG_RECORD = 5000
# The chance that a look at plain noise starts a search.
LEVEL = 0.01
_ORDER = 4
# The size of errors is compared over so many rows at a time, given so many trials.
_BLOCK, _TRIALS_FOR_A_RESPONSE = 8, 5
# No Gaussian error is so many standard deviations, and few values are held or on a line by chance.
_WILD, _COINCIDENCES = 6.5, 3
# An autoregression takes up trends and levels by seeming to remember. So a series is searched if
# it forgets its past fewer times than this in the record, or in a trial.
_MEMORIES, _MEMORIES_IN_A_TRIAL = 200, 10


class Screen:
    """The errors of a short autoregression of each standardised series, with 0 for gaps."""

    def __init__(self, values: Array, times: Times) -> None:
        self.times, count = times, len(values)
        self.errors = np.zeros(values.shape, np.float32)
        self._at_position = np.zeros((count, times.lengths.max() if len(times.ends) > 1 else 0, 2))
        self._in_trial = np.zeros((count, len(times.ends), 2))
        self.slopes, found = np.zeros((count, _ORDER)), []
        for i, series in enumerate(values):
            gram, flat = _own_gram(series, times.ends)
            factor = whitening(gram[1:, 1:], gram.diagonal()[1:].copy())
            self.slopes[i] = slopes = factor.T @ (factor @ gram[1:, 0])
            sums = self._at_position[i], self._in_trial[i]
            square, peak = _own_errors(series, times.ends, slopes, self.errors[i], *sums)
            found.append((1 - slopes.sum(), flat, square + 1e-300, peak))
        self._forgetting, self._flat, self._square, self._peak = np.transpose(found)
        self._rows = self._in_trial[..., 1].sum(axis=1)
        self.short = self._rows.min() <= LONG_RECORD

    @cached_property
    def _wild(self) -> Array:
        return self._peak * self._rows > _WILD**2 * self._square

    @property
    def irregular(self) -> Array:
        """Which series may have held, interpolated or outlying values."""
        return self.short | self._wild | (self._flat > _COINCIDENCES)

    @property
    def exact(self) -> Array:
        """Which series their own past predicts but for rounding, as it does a wave."""
        return (self._square < EXACT * self._rows) & (self._rows >= FEWEST_ROWS)

    def _equal_means(self, sums: Array) -> Array:
        """The p of an analysis of variance, from each group's sum and count."""
        between = (sums[..., 0] ** 2 / np.maximum(sums[..., 1], 1)).sum(axis=1)
        groups = np.count_nonzero(sums[..., 1], axis=1)
        return f_test(between, self._square - between, groups, self._rows)

    @property
    def with_course(self) -> Array:
        """Which series have a course that the trials share."""
        return self._equal_means(self._at_position) * len(self._rows) < LEVEL

    @property
    def with_response(self) -> Array:
        """Which series have larger errors in one part of the trials than in another.

        A response whose phase or sign varies has no mean course, but shows so. Each trial counts
        as one observation of each part.
        """
        blocks = (self.times.lengths.max() - _ORDER) // _BLOCK
        if len(self.times.ends) < _TRIALS_FOR_A_RESPONSE or blocks < 2:
            return np.zeros(len(self._rows), bool)
        sums = np.zeros((3, len(self._rows), blocks))
        _sizes_by_block(self.errors, self.times.ends, sums)
        counts, rows = sums[0], sums[0].sum(axis=1)
        fitted = (sums[1] ** 2 / counts.clip(1)).sum(axis=1)
        between = fitted - sums[1].sum(axis=1) ** 2 / rows.clip(1)
        groups = np.count_nonzero(counts, axis=1)
        p = f_test(between, sums[2].sum(axis=1) - fitted, groups - 1, rows - 1)
        return (p * len(p) < LEVEL) & (groups > 1)

    @property
    def with_levels(self) -> Array:
        """Which series may have a level for each trial."""
        p = self._equal_means(self._in_trial)
        persistent = self._forgetting * self.times.typical < _MEMORIES_IN_A_TRIAL
        return self.short | persistent | (2 * np.minimum(p, 1 - p) * len(p) < LEVEL)

    @property
    def with_clock(self) -> Array:
        """Which series may have a trend, a cycle or a jump: Fisher's test on the periodogram."""
        if self.short:
            return np.ones(len(self._rows), bool)
        size = fft.next_fast_len(self.times.length, real=True)
        highest = abs(fft.rfft(self.errors, size)).max(axis=1) ** 2
        peaked = highest > self._square * np.log(size * len(highest) / LEVEL)
        return peaked | self._wild | (self._forgetting * self.times.length < _MEMORIES)


@kernel
def _own_gram(values: Array, ends: Array) -> tuple[Array, int]:
    """Inner products of a series' lags, and how many of its values are held or on a line."""
    gram, flat, start = np.zeros((_ORDER + 1, _ORDER + 1)), 0, 0
    for end in ends:
        while start < end:
            stop = start
            while stop < end and values[stop] == values[stop]:
                stop += 1
            run, start = values[start:stop], min(stop + 1, end)
            if len(run) <= _ORDER:
                continue
            a = b = c = d = e = 0.0
            for t in range(len(run) - _ORDER):
                now = run[t + 4]
                a, b, c = a + now * now, b + now * run[t + 3], c + now * run[t + 2]
                d, e = d + now * run[t + 1], e + now * run[t]
                step = now - run[t + 3]
                flat += (step == 0) | (abs(step - run[t + 3] + run[t + 2]) < 1e-12)
            # Each step down a diagonal gains one product at the start and loses one at the end.
            for lag, total in enumerate((a, b, c, d, e)):
                for i in range(_ORDER + 1 - lag):
                    gram[i, i + lag] += total
                    gram[i + lag, i] = gram[i, i + lag]
                    if i + lag < _ORDER:
                        first, last = _ORDER - 1 - i, len(run) - 1 - i
                        total += run[first] * run[first - lag] - run[last] * run[last - lag]
    return gram, flat


@kernel
def _own_errors(
    values: Array, ends: Array, slopes: Array, errors: Array, at_position: Array, in_trial: Array
) -> tuple[float, float]:
    """Fill in the errors and their sums and counts. Return their square, and the largest square."""
    square, peak, start = 0.0, 0.0, 0
    a, b, c, d = slopes[0], slopes[1], slopes[2], slopes[3]
    for trial, end in enumerate(ends):
        run, out, total, count = values[start:end], errors[start:end], 0.0, 0
        for t in range(len(run) - _ORDER):
            error = run[t + 4] - (a * run[t + 3] + b * run[t + 2] + c * run[t + 1] + d * run[t])
            if error == error:
                out[t + 4] = error
                if len(at_position):
                    at_position[t + 4, 0] += error
                    at_position[t + 4, 1] += 1
                total, count = total + error, count + 1
                square, peak = square + error * error, max(peak, error * error)
        in_trial[trial, 0], in_trial[trial, 1], start = total, count, end
    return square, peak


@kernel
def _sizes_by_block(errors: Array, ends: Array, sums: Array) -> None:
    """Over trials, the count, the sum and the square of the fourth root of a block's mean error."""
    for i in range(len(errors)):
        start = 0
        for end in ends:
            run, start = errors[i, start + _ORDER : end], end
            for block in range(len(run) // _BLOCK):
                part, total, count = run[block * _BLOCK :], 0.0, 0
                for t in range(_BLOCK):
                    total, count = total + abs(part[t]), count + (part[t] != 0)
                if count:
                    size = np.sqrt(np.sqrt(total / count))
                    sums[0, i, block] += 1
                    sums[1, i, block] += size
                    sums[2, i, block] += size * size
