"""Which series the model can hold, and how many lags it needs."""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtr

from whichway.core.arrays import Array
from whichway.followup.spectral.model import Model, floored
from whichway.followup.spectral.windows import Record, Windows
from whichway.inference.design import FEWEST_ROWS

MOST_LAGS, MOST_COLUMNS = 200, 2600
# The search starts from 1.5 √(a trial's length) lags, between these, if most rows have that many.
_FIRST_LIMITS, _KEPT = (20, 100), 0.6
# Gaps leave long windows only in a few calm stretches, which do not stand for the record.
_LEAST_KEPT, _ALWAYS_TRIED = 1 / 3, 4
_ROWS_PER_COEFFICIENT = 3
# The chance that noise in a single coefficient raises the order.
_LEVEL = 0.005
# A series is left out if the others explain all but this share of the variance of its changes.
_DEPENDENT = 1e-4


class Order(NamedTuple):
    """The number of lags, that by Schwarz's criterion, the most tried, and their windows."""

    lags: int
    sure: int
    limit: int
    windows: Windows


def rows_needed(count: int, lags: Array | int) -> Array | int:
    return count * (lags + 1) + FEWEST_ROWS


def choose(record: Record, most: int | None, levels: bool, spent: float) -> Order:
    """Try twice as many lags for as long as the best order is in the upper half of those tried.

    `spent` is the share of the rows that cleaning has used up.
    """
    count, typical = len(record.values), record.times.typical
    room, lags = record.room(MOST_LAGS)[1:], np.arange(1, MOST_LAGS + 1)
    needed = np.maximum(rows_needed(count, lags), _ROWS_PER_COEFFICIENT * count * lags)
    ceiling = min(int((room * (1 - spent) >= needed).sum()), MOST_COLUMNS // count - 1)
    ceiling = min(ceiling, max(int((room >= _LEAST_KEPT * room[0]).sum()), _ALWAYS_TRIED))
    # Measured from its own mean, a short trial seems to remember more than it does.
    ceiling = max(min(ceiling, most or MOST_LAGS, typical // 4 if levels else MOST_LAGS), 1)
    usual = most or int(np.clip(1.5 * typical**0.5, *_FIRST_LIMITS))
    limit = min(ceiling, usual, int((room >= _KEPT * room[0]).sum()))
    # Rows that go to a long history are lost to the choice among short ones.
    limit = limit if most else max(min(limit, len(record.known) // 8), 1)
    best = sure = 1
    while True:
        windows = Windows(record, limit)
        found = _best(windows, len(windows.rows) * (1 - spent))
        best, sure = max(best, found[0]), max(sure, found[1])
        if 2 * best <= limit or limit == ceiling:
            return Order(best, sure, limit, windows)
        limit = min(2 * limit, ceiling)


def _best(windows: Windows, rows: float) -> tuple[int, int]:
    """The order by Akaike's criterion as Hurvich and Tsai correct it, or the last lag that shows.

    The criterion charges a lag for every pair, so it would miss one link at a long delay. The
    order by Schwarz's criterion, which noise seldom raises, comes second.
    """
    count, lags = windows.count, np.arange(1, windows.lags + 1)
    turned = np.roll(floored(windows.gram), -count, axis=(0, 1))
    factor = np.linalg.cholesky(turned)
    # What each lag adds to the prediction, in orthonormal coordinates.
    added = factor[-count:, :-count].reshape(count, -1, count).transpose(1, 0, 2)
    gains, last = added @ added.mT, factor[-count:, -count:] @ factor[-count:, -count:].T
    left = last + np.cumsum(gains[::-1], axis=0)[::-1] - gains
    free = np.maximum(rows - count * lags - 1, 1)
    penalty = count * (rows + count * lags) / np.maximum(free - count - 1, 1e-9)
    misfit = np.linalg.slogdet(left)[1]
    akaike = int(np.argmin(misfit + penalty)) + 1
    schwarz = int(np.argmin(misfit + count**2 * lags * np.log(rows) / rows)) + 1

    blocks = factor.reshape(len(lags) + 1, count, -1, count)[lags - 1, :, lags - 1]
    inverses = np.linalg.inv(blocks)
    variances = left.diagonal(axis1=1, axis2=2)[..., None] * (inverses**2).sum(axis=1)[:, None]
    largest = ((added @ inverses) ** 2 / variances).max(axis=(1, 2)) * free
    shown = 2 * stdtr(free, -np.sqrt(largest)) * count**2 * len(lags) < _LEVEL
    return max(akaike, int(lags[shown].max(initial=1))), schwarz


def pruned(windows: Windows, spent: float) -> int:
    """The order, less the last lags that showed only by the bias from the trials' levels."""
    count = windows.count
    for lags in range(windows.lags, 1, -1):
        model = Model(windows, lags, round(spent * len(windows.rows)))
        variances = model.precision[:, -1, -1, None] * model.covariance.diagonal()
        squares = model.coefficients[..., -1] ** 2 / variances
        p = 2 * stdtr(model.free, -np.sqrt(squares.max())) * count**2
        if squares.mean() > 2 or p < _LEVEL:
            return lags
    return 1


def dependent(windows: Windows) -> dict[int, list[int]]:
    """Each series that earlier ones determine within the step, with those that it is made of."""
    count, gram = windows.count, windows.gram
    now, before = slice(count), slice(count, 2 * count)
    changes = gram[now, now] + gram[before, before] - gram[now, before] - gram[before, now]
    sizes = np.sqrt(np.maximum(changes.diagonal(), 1e-300))
    left, made_of, found = changes / np.outer(sizes, sizes), np.eye(count), {}
    for i in range(count):
        if left[i, i] < _DEPENDENT:
            found[i] = np.flatnonzero(abs(made_of[i, :i]) > 3 * _DEPENDENT**0.5).tolist()
        else:
            slopes = left[i + 1 :, i] / left[i, i]
            made_of[i + 1 :] -= np.outer(slopes, made_of[i])
            left[i + 1 :] -= np.outer(slopes, left[i])
    return found
