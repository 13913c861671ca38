"""Projections, and a test of added columns that stays valid when the spread changes.

Columns are the rows of an array, so that each is contiguous.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from whichway.core.arrays import Array
from whichway.core.kernels.lagged import whitening

# Long columns are taken so many rows at a time. That spares copies, and lets Ctrl-C through.
_STRETCH = 8192


def _stretches(columns: Array) -> list[slice]:
    return [slice(at, at + _STRETCH) for at in range(0, columns.shape[-1], _STRETCH)]


def inner(columns: Array, others: Array) -> Array:
    """`columns @ others.T`."""
    if columns.shape[-1] <= _STRETCH:
        return columns @ others.T
    return np.sum([columns[..., part] @ others[:, part].T for part in _stretches(columns)], axis=0)


def combined(coefficients: Array, columns: Array, overwrite: bool = False) -> Array:
    """`coefficients @ columns`, which may `overwrite` the columns if it has no more of them."""
    if columns.shape[-1] <= _STRETCH:
        return coefficients @ columns
    count = len(coefficients)
    out = columns[:count] if overwrite else np.empty((count, columns.shape[-1]))
    for part in _stretches(columns):
        out[:, part] = coefficients @ columns[:, part]
    return out


def residual(columns: Array, *bases: Array) -> Array:
    """What is left of `columns` beyond orthonormal bases that are orthogonal to each other."""
    left = columns
    for basis in filter(len, bases):
        along = inner(left, basis)
        if left.shape[-1] <= _STRETCH:
            left = left - along @ basis
            continue
        before, left = left, np.empty(left.shape) if left is columns else left
        for part in _stretches(left):
            np.subtract(before[..., part], along @ basis[:, part], out=left[..., part])
    return left


def in_turn(columns: Array, *bases: Array) -> Array:
    """Each column made orthonormal to `bases` and to those before it, or 0 if nothing is left."""
    triangle, left = _whitened(columns, bases)
    return combined(triangle, left, overwrite=left is not columns)


def orthonormal(columns: Array, *bases: Array, overwrite: bool = False) -> Array:
    """An orthonormal basis of what `columns` add to `bases`. It may `overwrite` them."""
    triangle, left = _whitened(columns, bases)
    return combined(triangle[triangle.diagonal() != 0], left, overwrite or left is not columns)


def _whitened(columns: Array, bases: tuple[Array, ...]) -> tuple[Array, Array]:
    left = residual(columns, *bases)
    return whitening(inner(left, left), np.vecdot(columns, columns)), left


def extended(basis: Array, columns: Array) -> Array:
    """An orthonormal basis with what `columns` add. A second pass keeps errors from piling up."""
    return np.concatenate([basis, orthonormal(orthonormal(columns, basis), basis)])


def leverages(basis: Array) -> Array:
    """How much of each row an orthonormal basis can fit by itself."""
    return np.einsum("ij,ij->j", basis, basis)


def f_test(
    explained: Array | float, left: Array | float, added: Array | int, free: Array | float
) -> Array:
    """The p of `added` columns that explain so much of a square and leave so much."""
    from scipy.special import betainc  # Slow to import.

    share = np.clip(left / np.maximum(left + explained, 1e-300), 0, 1)
    return betainc(np.maximum(free - added, 0.5) / 2, np.maximum(added, 1e-9) / 2, share)


@lru_cache(maxsize=256)
def null_log_ratios(width: int, free: int) -> Array:
    """Evenly spaced quantiles of the log ratio of squares for a block that adds nothing."""
    from scipy.special import betaincinv  # Slow to import.

    return -np.log(betaincinv(max(free - width, 1) / 2, width / 2, np.arange(99.5, 0, -1) / 100))


class Sandwich(NamedTuple):
    """The covariance of coefficients on orthonormal columns, and its degrees of freedom."""

    covariance: Array
    df: float


def sandwich(
    added: Array, left: Array, leverage: Array | float, clusters: Array | None
) -> Sandwich:
    """White's covariance in its unbiased form, HC2, with Satterthwaite's degrees of freedom.

    Those fall to the number of rows that carry the columns, so a few coinciding spikes count as
    the few observations that they are. Rows of one cluster may depend on each other.
    """
    own, size, fitted = leverages(added), len(added), added @ left @ added
    # A row that has a column to itself is fitted exactly, and its residual says nothing.
    squares = (left - fitted) ** 2 / np.maximum(1 - leverage - own, 1e-4) + (own * fitted) ** 2
    scores = added * np.copysign(np.sqrt(squares), left - fitted)
    if clusters is not None:
        scores = np.array([np.bincount(clusters, score) for score in scores])
        own = np.bincount(clusters, own)
    covariance = scores @ scores.T
    # A misfit that lasts makes successive scores alike. Two standard errors of that are chance.
    memory = np.vecdot(scores[:, 1:], scores[:, :-1]).sum() / max(covariance.trace(), 1e-300)
    df = size * (size + 1) / (2 * own @ own)
    memory = min(max(memory - 2 / np.sqrt(3 * df), 0), 0.95)
    return Sandwich(covariance * (1 + memory) / (1 - memory), df)


def robust_p(
    added: Array, left: Array, free: float, leverage: Array | float, clusters: Array | None = None
) -> float:
    """The p of the orthonormal columns `added`, given the residual `left` that they might explain.

    It is the largest of three. The F test fails when the spread changes, and Wald's test with the
    sandwich when skewed scores happen to lack their rare large values. Each may fail for another
    combination of the columns, so the third takes the larger variance in every direction.
    """
    size = len(added)
    if not size or free <= size:
        return 1.0
    slopes = added @ left
    covariance, df = sandwich(added, left, leverage, clusters)
    variances, directions = (
        np.linalg.eigh(covariance) if size > 1 else (covariance[0], np.ones((1, 1)))
    )
    along, free = (slopes @ directions) ** 2, free - size
    plain = max((left @ left - slopes @ slopes) / free, 1e-300)
    statistics = along / [
        np.maximum(variances, 1e-300),
        [plain] * size,
        np.maximum(variances, plain),
    ]
    # Wald's statistic has Hotelling's distribution: an explained square beside `df` left over.
    df = min(df, free)
    return float(
        f_test(
            statistics.sum(axis=1),
            np.array([df, free, free]),
            size,
            np.array([df + 1, free + size, free + size]),
        ).max()
    )
