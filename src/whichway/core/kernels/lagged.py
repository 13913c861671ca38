"""Inner products with delayed features, and what each block of them adds to a regression.

`features[channel, feature, time]` is read in place, so no matrix of delayed copies is ever made.
Row k of `blocks` is (channel, first time, width, first column): `width` features of one channel,
whose results go to successive columns. Vectors have a whole number of lanes, and cover
the stretch of time from `begin` on.
"""

import math

import numpy as np

from whichway.core.arrays import Array
from whichway.core.compiled import inline, kernel
from whichway.core.kernels.lanes import WIDTH, load, splat, total

# A column is dropped if earlier ones explain all but this share of its square: beyond that, an
# inner product of float64 no longer resolves it.
COLLINEAR = 1e-10


@kernel
def lagged_products(features: Array, blocks: Array, begin: int, vectors: Array, out: Array) -> None:
    """Add each vector's inner product with each column to `out[vector, column]`."""
    count, length = vectors.shape
    for k in range(len(blocks)):
        channel, first = blocks[k, 0], blocks[k, 1] + begin
        for i in range(blocks[k, 2]):
            column, v = blocks[k, 3] + i, 0
            while v < count:
                a = b = c = d = splat(0.0)
                # Four vectors share each load of the column, which straddles cache lines.
                four, t = v + 4 <= count, 0
                while t < length:
                    lagged = load(features, (channel, i, first + t))
                    a = a + lagged * load(vectors, (v, t))
                    if four:
                        b = b + lagged * load(vectors, (v + 1, t))
                        c = c + lagged * load(vectors, (v + 2, t))
                        d = d + lagged * load(vectors, (v + 3, t))
                    t += WIDTH
                out[v, column] += total(a)
                if four:
                    out[v + 1, column] += total(b)
                    out[v + 2, column] += total(c)
                    out[v + 3, column] += total(d)
                v += 4 if four else 1


@kernel
def lagged_grams(features: Array, blocks: Array, begin: int, weights: Array, out: Array) -> None:
    """Add weighted inner products within each block to `out[column, earlier feature]`."""
    for k in range(len(blocks)):
        channel, first = blocks[k, 0], blocks[k, 1] + begin
        for i in range(blocks[k, 2]):
            for j in range(i + 1):
                summed, t = splat(0.0), 0
                while t < len(weights):
                    left = load(features, (channel, i, first + t)) * load(weights, t)
                    summed = summed + left * load(features, (channel, j, first + t))
                    t += WIDTH
                out[blocks[k, 3] + i, j] += total(summed)


@kernel
def factorise(
    blocks: Array, grams: Array, projections: Array, sizes: Array, inverse: Array
) -> None:
    """Turn each block of `grams` into its Cholesky factor. A dependent column gets zeros.

    What lies along orthonormal vectors, given as `projections[vector, column]`, is taken out first.
    `sizes` are the columns' squares before anything was. Unless it is empty, `inverse` holds zeros,
    and gets the lower triangles that make the columns orthonormal in turn.
    """
    for block in range(len(blocks)):
        at = blocks[block, 3]
        for i in range(blocks[block, 2]):
            row = at + i
            for j in range(i + 1):
                left = grams[row, j]
                for v in range(len(projections)):
                    left -= projections[v, row] * projections[v, at + j]
                for k in range(j):
                    left -= grams[row, k] * grams[at + j, k]
                if j < i:
                    grams[row, j] = left / grams[at + j, j] if grams[at + j, j] else 0.0
                else:
                    grams[row, i] = math.sqrt(left) if left > COLLINEAR * sizes[row] else 0.0
            if len(inverse) and grams[row, i]:
                inverse[row, i] = 1 / grams[row, i]
                for k in range(i):
                    for j in range(k + 1):
                        inverse[row, j] -= grams[row, k] * inverse[at + k, j] / grams[row, i]


def whitening(gram: Array, sizes: Array) -> Array:
    """The lower triangle that makes columns orthonormal in turn, with zeros for dependent ones.

    `sizes` are their squares before anything was projected out of them.
    """
    out, block = np.zeros(gram.shape), np.array([[0, 0, len(gram), 0]])
    factorise(block, gram.copy(), out[:0], sizes, out)
    return out


def log_tail(statistic: float, df: int) -> float:
    """Nearly the logarithm of a chi-square's upper tail, without underflow. It ranks terms."""
    if df == 0 or statistic <= df:
        return 0.0
    half, shape = statistic / 2, df / 2
    tail = shape * math.log(half) - half - math.lgamma(shape) - math.log(half - shape + 1)
    return 0.0 if tail > 0 else tail


_log_tail = inline(log_tail)


@kernel
def best_widths(
    blocks: Array,
    factors: Array,
    products: Array,
    squares: Array,
    free: float,
    log_shares: Array,
    out: Array,
) -> None:
    """For each block, the leading columns and the residual that they explain best.

    `products[residual, column]`, which are overwritten, and `squares[residual]` are inner products,
    with `free` degrees of freedom. A width w is tried if `log_shares[w]` is finite, and its p is
    divided by that share. If the log of that is below `out[0, k]`, column k of `out` gets it, the
    width, the residual, and the log ratio of squares.
    """
    for k in range(len(blocks)):
        at = blocks[k, 3]
        for r in range(len(squares)):
            explained, rank = 0.0, 0
            for i in range(blocks[k, 2]):
                along = 0.0
                if factors[at + i, i]:
                    along = products[r, at + i]
                    for j in range(i):
                        along -= factors[at + i, j] * products[r, at + j]
                    along /= factors[at + i, i]
                    rank += 1
                products[r, at + i] = along
                explained += along * along
                if log_shares[i + 1] > -math.inf:
                    left = 1 - explained / squares[r]
                    ratio = -math.log(1e-12 if left < 1e-12 else left)
                    score = _log_tail((free - rank / 2 - 1) * ratio, rank) - log_shares[i + 1]
                    if score < out[0, k]:
                        out[0, k], out[1, k], out[2, k], out[3, k] = score, i + 1, r, ratio
