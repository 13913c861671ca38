"""The principal components of a table of trials that stand above white noise."""

import numpy as np

from whichway.core.arrays import Array
from whichway.inference.leastsquares import orthonormal

MOST_COMPONENTS = 60
# Tracy and Widom's law exceeds this once in a hundred times.
_BEYOND_NOISE = 2.0
# A table whose sides are both longer is first reduced by so many steps of subspace iteration.
_LARGE, _STEPS = 600, 6


class Table:
    """Trials by columns. Its gaps hold the last fit, which may be that of the table `last`."""

    def __init__(self, values: Array, last: "Table | None" = None) -> None:
        unknown = np.isnan(values)
        self.gaps = unknown & ~unknown.all(axis=0)
        self.known = 1 - unknown.mean(axis=0)
        self.values = np.where(unknown, 0, values)
        if last is not None:
            self.values[self.gaps] = last.values[self.gaps]

    def fit(self, weights: Array, shares: Array) -> Array:
        """These `shares` of what the table has along orthonormal combinations of the trials."""
        fitted = (weights * shares) @ (weights.T @ self.values)
        self.values[self.gaps] = fitted[self.gaps]
        return fitted


def components(table: Array, free: int, known: Array, count: int | None) -> tuple[Array, Array]:
    """The highest squared singular values and their left vectors: `count`, or those above noise.

    Noise of variance 1 fills `free` rows, and these shares of the columns are `known`. A fit that
    fills the rest finds more in noise, so it must stand higher.
    """
    if min(table.shape) > _LARGE:
        loudest = np.argsort(-np.vecdot(table.T, table.T), kind="stable")
        basis = orthonormal(table.T[loudest[: 2 * MOST_COMPONENTS]])
        for _ in range(_STEPS):
            basis = np.linalg.qr(table @ (basis @ table).T)[0].T
        squares, vectors = _decomposed(basis @ table)
        vectors = basis.T @ vectors
    else:
        squares, vectors = _decomposed(table)
    if count is None:
        width = int(np.count_nonzero(known))
        ranks = np.arange(min(free - 2, width - 1, len(squares)))
        edge = _edge(free - ranks, width - ranks) * width / (known.sum() + 1e-300)
        count = int(np.cumprod(squares[ranks] > edge).sum())
    return squares[:count], vectors[:, :count]


def _decomposed(table: Array) -> tuple[Array, Array]:
    wide = len(table) <= table.shape[1]
    squares, vectors = np.linalg.eigh(table @ table.T if wide else table.T @ table)
    kept = np.flatnonzero(squares > 1e-12 * squares.max(initial=0))[::-1][:MOST_COMPONENTS]
    squares, vectors = squares[kept], vectors[:, kept]
    return squares, vectors if wide else table @ vectors / np.sqrt(squares)


def _edge(rows: Array, columns: Array) -> Array:
    """What the largest squared singular value of white noise seldom exceeds (Johnstone 2001)."""
    a, b = np.sqrt(rows), np.sqrt(columns)
    return (a + b) ** 2 + _BEYOND_NOISE * (a + b) * (1 / a + 1 / b) ** (1 / 3)
