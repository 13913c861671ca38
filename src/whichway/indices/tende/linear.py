"""The linear-Gaussian part of the model. The networks learn only what it leaves."""

from typing import NamedTuple

import numpy as np

from whichway.core.arrays import Array
from whichway.indices.tende.rows import View

EXACT = 1e-10
"""A residual variance below this, in a column of variance 1, is rounding error."""


class Fits(NamedTuple):
    """Each channel of the future, regressed without the source and with it.

    `residual` is the future less `own`, its prediction without the source, over `spread`. That
    changes no information. The source then predicts `shift` of it, and leaves `variance`.
    """

    residual: Array
    own: Array
    shift: Array
    spread: Array
    variance: Array


def fit(view: View, train: Array, chained: bool = True) -> Fits:
    """Fit on the training rows. If `chained`, each channel is also given those before it."""
    columns, n, is_source = view.columns, int(train.sum()), view.is_source
    gram = columns[train].T @ columns[train] / n
    without, full = np.zeros((2, view.size, view.future.shape[1]))
    for j, inputs in enumerate(view.inputs(chained)):
        without[:, j] = _regress(gram, j, n, [np.flatnonzero(inputs & ~is_source)], np.arange(0))
        groups = [np.flatnonzero(inputs), np.flatnonzero(is_source)]
        both = _regress(gram, j, n, groups, np.flatnonzero(without[:, j]))
        full[:, j] = both if both[is_source].any() else without[:, j]
    own = columns @ without
    spread = (view.future - own)[train].std(axis=0)
    # A channel that is known exactly has nothing left to learn: it becomes 0.
    scale = np.where(spread**2 > EXACT, spread, np.inf)
    residual, shift = (view.future - own) / scale, columns @ (full - without) / scale
    variance = np.where(spread**2 > EXACT, (residual - shift)[train].var(axis=0), 1.0)
    return Fits(residual, own, shift, spread, variance)


def _regress(gram: Array, target: int, n: int, groups: list[Array], kept: Array) -> Array:
    """Coefficients for `kept` and the few columns that earn their place, or for a whole group.

    The first group holds every column allowed. One that is picked from many must gain ln n in twice
    the log likelihood. Taking a group involves no search, and costs Akaike's 2 for each column.
    """
    picked = _forward(gram, target, n, groups[0], kept)
    options = [(picked, np.log(n))]
    options += [(np.union1d(kept, group), 2) for group in groups if 2 * len(group) < n]

    def scored(columns: Array, price: float) -> tuple[float, Array]:
        coefficients = _solve(gram, target, columns)
        left = max(gram[target, target] - gram[target] @ coefficients, EXACT)
        return n * np.log(left) + price * (len(columns) - len(kept)), coefficients

    return min((scored(*option) for option in options), key=lambda one: one[0])[1]


def _forward(gram: Array, target: int, n: int, allowed: Array, kept: Array) -> Array:
    """Forward selection, by a Cholesky factor that grows one pivot at a time."""
    factor = np.empty((len(allowed), len(gram)))
    left, cross = gram.diagonal().copy(), gram[target].copy()
    chosen: list[int] = []
    waiting = list(kept)
    while len(chosen) < min(len(allowed), n // 2) and left[target] > EXACT:
        if waiting:
            best = waiting.pop()
            if left[best] <= EXACT:
                continue
        else:
            gains = cross[allowed] ** 2 / np.where(left[allowed] > EXACT, left[allowed], np.inf)
            best = allowed[gains.argmax()]
            if n * gains.max() < np.log(n) * (left[target] - gains.max()):
                break
        earlier = factor[: len(chosen)]
        row = factor[len(chosen)] = (gram[best] - earlier[:, best] @ earlier) / np.sqrt(left[best])
        left -= row**2
        cross -= row * row[target]
        chosen.append(best)
    return np.array(chosen, int)


def _solve(gram: Array, target: int, columns: Array) -> Array:
    coefficients = np.zeros(len(gram))
    # The ridge only settles columns that repeat one another.
    square = gram[np.ix_(columns, columns)] + EXACT * np.eye(len(columns))
    coefficients[columns] = np.linalg.solve(square, gram[columns, target])
    return coefficients
