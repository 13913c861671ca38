"""Inner products with delayed features, and what each block of them adds to a regression.

`features[channel, feature, time]` is read in place, so no matrix of delayed copies is ever made.
Row k of `blocks` is (channel, first time, width, first column): `width` features of one channel,
whose results go to successive columns. Vectors have a whole number of lanes.
"""

import math

import numpy as np

from whichway.core.arrays import Array
from whichway.core.compiled import inline, kernel
from whichway.core.kernels.lanes import WIDTH, load, splat, total

# Time is taken in stretches that stay in the processor's cache while every block reads them.
_STRETCH = 64 * WIDTH
# A column is dropped if earlier ones explain all but this share of its square: beyond that, an
# inner product of float64 no longer resolves it.
COLLINEAR = 1e-10


@kernel
def lagged_products(features: Array, blocks: Array, vectors: Array, out: Array) -> None:
    """Add each vector's inner product with each column to `out[vector, column]`."""
    for begin in range(0, vectors.shape[1], _STRETCH):
        end = min(begin + _STRETCH, vectors.shape[1])
        for k in range(len(blocks)):
            channel, first = blocks[k, 0], blocks[k, 1]
            for i in range(blocks[k, 2]):
                column, whole = blocks[k, 3] + i, len(vectors) - len(vectors) % 4
                # Four vectors share each load of the column, which straddles cache lines.
                for v in range(0, whole, 4):
                    a = b = c = d = splat(0.0)
                    for t in range(begin, end, WIDTH):
                        lagged = load(features, (channel, i, first + t))
                        a = a + lagged * load(vectors, (v, t))
                        b = b + lagged * load(vectors, (v + 1, t))
                        c = c + lagged * load(vectors, (v + 2, t))
                        d = d + lagged * load(vectors, (v + 3, t))
                    out[v, column] += total(a)
                    out[v + 1, column] += total(b)
                    out[v + 2, column] += total(c)
                    out[v + 3, column] += total(d)
                for v in range(whole, len(vectors)):
                    a = splat(0.0)
                    for t in range(begin, end, WIDTH):
                        a = a + load(features, (channel, i, first + t)) * load(vectors, (v, t))
                    out[v, column] += total(a)


@kernel
def lagged_grams(features: Array, blocks: Array, weights: Array, out: Array) -> None:
    """Add weighted inner products within each block to `out[column, earlier feature]`."""
    for begin in range(0, len(weights), _STRETCH):
        end = min(begin + _STRETCH, len(weights))
        for k in range(len(blocks)):
            channel, first = blocks[k, 0], blocks[k, 1]
            for i in range(blocks[k, 2]):
                for j in range(i + 1):
                    summed = splat(0.0)
                    for t in range(begin, end, WIDTH):
                        left = load(features, (channel, i, first + t)) * load(weights, t)
                        summed = summed + left * load(features, (channel, j, first + t))
                    out[blocks[k, 3] + i, j] += total(summed)


@kernel
def projected_grams(blocks: Array, grams: Array, projections: Array, out: Array) -> None:
    """`grams` less what lies along orthonormal vectors, given as `projections[vector, column]`."""
    for k in range(len(blocks)):
        at = blocks[k, 3]
        for i in range(blocks[k, 2]):
            for j in range(i + 1):
                left = grams[at + i, j]
                for v in range(len(projections)):
                    left -= projections[v, at + i] * projections[v, at + j]
                out[at + i, j] = left


@inline
def _factorise(gram: Array, at: int, width: int, sizes: Array, factor: Array) -> None:
    """Cholesky's factor of the block whose first row is `at`. A dependent column gets zeros."""
    for i in range(width):
        for j in range(i + 1):
            left = gram[at + i, j]
            for k in range(j):
                left -= factor[i, k] * factor[j, k]
            if j < i:
                factor[i, j] = left / factor[j, j] if factor[j, j] else 0.0
            else:
                factor[i, i] = math.sqrt(left) if left > COLLINEAR * sizes[at + i] else 0.0


@kernel
def whitening(gram: Array, sizes: Array) -> Array:
    """The lower triangle that makes columns orthonormal in turn, with zeros for dependent ones.

    `sizes` are their squares before anything was projected out of them.
    """
    width = len(gram)
    factor, out = np.empty((width, width)), np.zeros((width, width))
    _factorise(gram, 0, width, sizes, factor)
    for i in range(width):
        if factor[i, i]:
            out[i, i] = 1 / factor[i, i]
            for k in range(i):
                for j in range(k + 1):
                    out[i, j] -= factor[i, k] * out[k, j] / factor[i, i]
    return out


@kernel
def log_tail(statistic: float, df: int) -> float:
    """Nearly the logarithm of a chi-square's upper tail, without underflow. It ranks terms."""
    if df == 0 or statistic <= df:
        return 0.0
    half, shape = statistic / 2, df / 2
    return min(shape * math.log(half) - half - math.lgamma(shape) - math.log(half - shape + 1), 0.0)


@kernel
def best_widths(
    blocks: Array,
    grams: Array,
    sizes: Array,
    products: Array,
    squares: Array,
    free: float,
    log_shares: Array,
    out: Array,
) -> None:
    """For each block, the leading columns and the residual that they explain best.

    `products[residual, column]` and `squares[residual]` are inner products, with `free` degrees
    of freedom. A width w is tried if `log_shares[w]` is finite, and its p is divided by that share.
    Column k of `out` gets the log of that p, the width, the residual, and the log ratio of squares.
    """
    most = grams.shape[1]
    factor, along = np.empty((most, most)), np.empty(most)
    for k in range(len(blocks)):
        width, at = blocks[k, 2], blocks[k, 3]
        _factorise(grams, at, width, sizes, factor)
        out[0, k], out[1, k], out[2, k], out[3, k] = np.inf, 1, 0, 0
        for r in range(len(squares)):
            explained, rank = 0.0, 0
            for i in range(width):
                left = products[r, at + i]
                for j in range(i):
                    left -= factor[i, j] * along[j]
                along[i] = left / factor[i, i] if factor[i, i] else 0.0
                explained += along[i] ** 2
                rank += factor[i, i] > 0
                if log_shares[i + 1] > -np.inf:
                    ratio = -math.log(max(1 - explained / squares[r], 1e-12))
                    score = log_tail((free - rank / 2 - 1) * ratio, rank) - log_shares[i + 1]
                    if score < out[0, k]:
                        out[0, k], out[1, k], out[2, k], out[3, k] = score, i + 1, r, ratio
