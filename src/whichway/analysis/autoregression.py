"""A series as a linear function of its own past: the yardstick for every other choice."""

from typing import NamedTuple

import numpy as np

from whichway.core.arrays import Array
from whichway.core.embedding import Rows
from whichway.core.kernels.regression import embedded_products, residuals

_LONGEST_ORDER = 24
_ROWS_PER_COEFFICIENT = 10


class Fit(NamedTuple):
    """The order that Akaike's criterion picks, with its residual variance and rows."""

    order: int
    variance: float
    n: int


def own_rows(values: Array, ends: Array, order: int) -> Rows:
    """The next value and then the last `order`, the latest first."""
    return Rows(values[None], [(range(1), range(1, -order, -1))], ends)


def longest_order(values: Array, ends: Array, most: int = _LONGEST_ORDER) -> int:
    """The most lags that gaps, trial boundaries and the length of the series leave room for."""
    full = own_rows(values, ends, 1).n
    for order in range(min(most, full // _ROWS_PER_COEFFICIENT), 1, -1):
        if own_rows(values, ends, order).n >= max(full * 0.6, _ROWS_PER_COEFFICIENT * order * 0.8):
            return order
    return 1


def fit(values: Array, ends: Array, most: int) -> Fit:
    """Choose an order from 1 to `most`, on the rows that they all share."""
    rows = own_rows(values, ends, most)
    if rows.n < most + 3:
        return Fit(1, float(np.nanvar(values)), rows.n)
    gram = embedded_products(rows.channels, rows.taps, rows.keep)
    squares = residuals(gram, np.array([most + 1, *range(1, most + 1), 0]))[1:, 0]
    orders = np.arange(1, most + 1)
    variances = np.maximum(squares / rows.n, 1e-20)
    best = int(np.argmin(rows.n * np.log(variances) + 2 * orders))
    return Fit(best + 1, float(variances[best]), rows.n)


def wanders(values: Array, ends: Array) -> bool:
    """Whether the series drifts like a random walk, by the augmented Dickey–Fuller test."""
    order = fit(values, ends, longest_order(values, ends, 6)).order
    columns = own_rows(values, ends, order).columns
    if columns.shape[1] < order + 5:
        return False
    changes = columns[:-1] - columns[1:]
    design = np.column_stack([columns[1], np.ones(columns.shape[1]), *changes[1:]])
    inverse = np.linalg.pinv(design)
    slopes = inverse @ changes[0]
    variance = ((changes[0] - design @ slopes) ** 2).sum() / (len(design) - len(slopes))
    # −2.86 is the test's 5% point. A short series passes it easily, so the pull must be weak too.
    return bool(slopes[0] > -min(2.86 * np.sqrt(variance * (inverse[0] ** 2).sum()), 0.15))


def onset(source: Array, target: Array, given: Array, longest: int) -> int | None:
    """The first of the source's lags up to `longest` that a linear prediction of `target` needs.

    Each lag of a smooth source stands in for its neighbours, so the lag that predicts best alone
    may come before the source can act. Taken together, the early ones drop out (by Schwarz's
    criterion). None if the rows are too few to tell.
    """
    channels = np.array([target, source, *given.T])
    blocks = (range(1), [1]), (range(2, len(channels)), [0]), (range(1, 2), range(1 - longest, 1))
    rows = Rows(channels, blocks, np.array([len(target)]))
    size = len(rows.taps)
    if rows.n < 5 * size:
        return None
    gram = embedded_products(rows.channels, rows.taps, rows.keep)
    squares = residuals(gram, np.array([size, *range(1, size), 0]))[-longest:, 0]
    scores = rows.n * np.log(squares + 1e-300) + np.log(rows.n) * np.arange(longest)
    return longest - int(np.argmin(scores))


def memory(values: Array) -> int:
    """The first lag at which the autocorrelation is below 1/e."""
    centred = np.nan_to_num(values - np.nanmean(values))
    products = np.fft.irfft(abs(np.fft.rfft(centred, 2 * len(values))) ** 2)[: len(values)]
    return int(np.argmax(products < products[0] / np.e))
