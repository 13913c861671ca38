"""Regression in trials that each have a level of their own.

A trial's mean is made partly of its future, so conditioning on it lets a driven series seem to
predict its driver (Nickell's bias). Here what is predicted is measured from the later rows of its
trial, and instrumented by the same columns measured from the earlier rows: the forward orthogonal
deviations of Arellano and Bover.
"""

from typing import NamedTuple

import numpy as np

from whichway.core.arrays import Array
from whichway.inference.leastsquares import orthonormal, residual


def from_past(columns: Array, trials: Array) -> Array:
    """Each row less the mean of those before it in its trial, scaled to keep its variance.

    The first row of a trial becomes 0.
    """
    starts = np.flatnonzero(np.diff(trials, prepend=np.nan))
    first = np.repeat(starts, np.diff(starts, append=len(trials)))
    before, earlier = np.cumsum(columns, axis=-1) - columns, np.arange(len(trials)) - first
    means = (before - before[..., first]) / np.maximum(earlier, 1)
    return (columns - means) * np.sqrt(earlier / (earlier + 1))


def from_future(columns: Array, trials: Array) -> Array:
    """The same, from the rows after it."""
    return from_past(columns[..., ::-1], trials[::-1])[..., ::-1]


class Lagging(NamedTuple):
    """Columns that know of the response, and for each what was known of it at a trial's first row.

    That row has no earlier one to be measured from, so its instrument is `opening`, or else 0.
    """

    values: Array
    opening: Array


class Deviations:
    """A response given `clock` columns, which know nothing of it, and `past` columns, which do.

    `kept` are the rows that are not last in their trial, and `left` their residuals.
    """

    def __init__(self, response: Array, clock: Array, past: Lagging, trials: Array) -> None:
        self._trials, self._first = trials, np.diff(trials, prepend=np.nan) != 0
        self.kept = np.diff(trials, append=np.nan) == 0
        self._given = self.ahead(np.concatenate([clock, past.values]))
        self._instruments = np.concatenate([self._given[: len(clock)], self._behind(past)])
        self._inverse = np.linalg.pinv(self._instruments @ self._given.T, rcond=1e-9)
        future = self.ahead(response)
        self.left = future - self._fitted(future)
        self.free = len(self.left) - len(self._given)

    def _fitted(self, columns: Array) -> Array:
        return columns @ self._instruments.T @ self._inverse.T @ self._given

    def ahead(self, columns: Array) -> Array:
        return from_future(columns, self._trials)[..., self.kept]

    def _behind(self, columns: Lagging) -> Array:
        behind = np.where(self._first, columns.opening, from_past(columns.values, self._trials))
        return behind[..., self.kept]

    def instruments(self, columns: Lagging) -> Array:
        """Instruments for further columns, which no error in the fitted coefficients can reach."""
        behind = self._behind(columns)
        return behind - behind @ self._given.T @ self._inverse @ self._instruments

    def tested(self, columns: Lagging) -> tuple[Array, Array]:
        """Orthonormal instruments for `columns`, and a residual to test them against.

        Its part along them is that of `left`. The rest gives the variance. A persistent series has
        weak instruments, whose fit can be far off, so the errors are those of least squares. That
        fits too well, and is scaled up to the instruments' fit, as far as its bias can explain.
        """
        instruments, ahead = self.instruments(columns), self.ahead(columns.values)
        slopes = np.linalg.lstsq(instruments @ ahead.T, instruments @ self.left)[0]
        instrumented = self.left - slopes @ (ahead - self._fitted(ahead))
        errors = residual(self.left, orthonormal(np.concatenate([self._given, ahead])))
        most = len(self.kept) / max((self.kept & ~self._first).sum(), 1)
        errors *= np.sqrt(min(instrumented @ instrumented / (errors @ errors + 1e-300), most))
        added = orthonormal(instruments)
        return added, residual(errors, added) + added @ self.left @ added
