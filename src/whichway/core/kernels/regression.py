"""Least squares through the matrix of inner products."""

import numpy as np

from whichway.core.arrays import Array
from whichway.core.compiled import inline, kernel
from whichway.core.kernels.lanes import WIDTH, aligned, load, splat, store, total

# A regressor is dropped if the earlier ones explain all but this share of its square.
_COLLINEAR = 1e-12
_BATCH = 512


@inline
def add_products(columns: Array, count: int, places: Array, gram: Array) -> None:
    """Add inner products of `columns[i, :count]` to the lower triangle of `gram`, at `places[i]`.

    `places` must increase. The vector after each column's end is overwritten.
    """
    for i in range(len(places)):
        store(columns, (i, count), 0.0)
        for j in range(i + 1):
            product = splat(0.0)
            for start in range(0, count, WIDTH):
                product = product + load(columns, (i, start)) * load(columns, (j, start))
            gram[places[i], places[j]] += total(product)


@kernel
def embedded_products(channels: Array, taps: Array, keep: Array) -> Array:
    """The lower triangle of inner products of an embedding's columns and, last, of 1.

    Each column is measured from its mean, so that the sums lose nothing to a large offset.
    """
    size = len(taps) + 1
    gram, places, origins = np.zeros((size, size)), np.arange(size), np.zeros(len(taps))
    batch = aligned((size, _BATCH + WIDTH))
    for centred in (False, True):
        for start in range(0, len(keep), _BATCH):
            kept = keep[start : start + _BATCH]
            for i in range(len(kept)):
                batch[size - 1, i] = kept[i]
            for tap in range(len(taps)):
                line = channels[taps[tap, 0]][taps[tap, 1] + start :]
                for i in range(len(kept)):
                    batch[tap, i] = line[i] - origins[tap] if kept[i] else 0.0
            add_products(batch, len(kept), places, gram)
            # The mean of the first rows is near enough.
            if not centred and gram[-1, -1] >= WIDTH:
                break
        if not centred:
            for tap in range(len(taps)):
                origins[tap] = gram[size - 1, tap] / gram[size - 1, size - 1]
            gram = np.zeros((size, size))
    return gram


@kernel
def residuals(gram: Array, order: Array) -> Array:
    """Regress the last variable of `order` on ever more of those before it.

    Row i of the result is the residual sum of squares and the rank after the first i + 1.
    """
    size = len(order)
    work, out, rank = np.empty((size, size)), np.empty((size - 1, 2)), 0
    for i in range(size):
        for j in range(i, size):
            work[i, j] = gram[max(order[i], order[j]), min(order[i], order[j])]
    largest = 0.0
    for i in range(size - 1):
        largest = max(largest, work[i, i])
    for i in range(size - 1):
        # As in a singular value cut-off, a column that is rounding noise beside the rest is nil.
        if work[i, i] > max(_COLLINEAR * gram[order[i], order[i]], 1e-28 * largest):
            rank += 1
            for j in range(i + 1, size):
                factor, pivot, line = work[i, j] / work[i, i], work[i][j:], work[j][j:]
                for column in range(size - j):
                    line[column] -= factor * pivot[column]
        left = work[size - 1, size - 1]
        out[i, 0] = left if left > 1e-15 * gram[order[size - 1], order[size - 1]] else 0.0
        out[i, 1] = rank
    return out
