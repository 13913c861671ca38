"""Dependence within one step, between what the lagged models leave."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from whichway.core.arrays import Array
from whichway.inference.leastsquares import f_test, leverages, orthonormal, residual, robust_p
from whichway.inference.nodes import ranks
from whichway.inference.pvalues import SMALLEST_P

# A series joins another's neighbours at this p, or at one that lets in half a false one in all.
_NEIGHBOUR_LEVEL, _MOST_NEIGHBOURS = 0.05, 10
# One factor is reported if it moves this many series, and most of them, by this correlation each.
_FEWEST_FOR_A_FACTOR, _LOADING = 4, 0.3


class Together(NamedTuple):
    """Matrices over pairs of series.

    Attributes
    ----------
    correlation, p
        The partial correlation given the neighbours that explain most of it, and its p.
    factor
        The share of the variance that one factor has, if it moves most series; or else 0.
    """

    correlation: Array
    p: Array
    factor: float


def sizes(innovations: Array) -> Array:
    """The ranks of the magnitudes, about 0, with NaN kept."""
    seen, out = ~np.isnan(innovations), innovations.copy()
    out[seen] = ranks(abs(innovations[seen])) - 0.5
    return out


def together(innovations: Array) -> Together:
    """`innovations[series, sample]` have NaN where a series has none."""
    count, seen = len(innovations), ~np.isnan(innovations)
    values = np.nan_to_num(innovations)
    shared = seen.astype(float) @ seen.T
    # Each pair's correlation comes from the rows that it has, so the whole need not be definite.
    squares = values**2 @ seen.T
    plain = values @ values.T / np.sqrt(squares * squares.T + 1e-300)
    p = f_test(plain**2, 1 - plain**2, 1, shared - 1)
    level = min(_NEIGHBOUR_LEVEL, 0.5 / count)
    neighbours = [_neighbours(plain, shared, i, level) for i in range(count)]
    correlation, found = plain.copy(), np.ones((count, count))
    for i, j in combinations(range(count), 2):
        if shared[i, j] < 5 or p[i, j] > _NEIGHBOUR_LEVEL:
            found[i, j] = found[j, i] = p[i, j] if shared[i, j] >= 5 else np.nan
            continue
        rows = seen[i] & seen[j]
        given = _separating(plain, i, j, [neighbours[i] - {j}, neighbours[j] - {i}])
        own, r = _partial(values[i, rows], values[j, rows], values[given][:, rows])
        found[i, j] = found[j, i] = max(own, SMALLEST_P)
        correlation[i, j] = correlation[j, i] = r
    return Together(correlation, found, _factor(plain, shared))


def _neighbours(correlations: Array, shared: Array, series: int, level: float) -> set[int]:
    """The series that best predict this one, by forward selection."""
    left, chosen = correlations.copy(), set[int]()
    while len(chosen) < _MOST_NEIGHBOURS and left[series, series] > 1e-6:
        variances = left.diagonal()
        shares = np.where(variances > 1e-6, left[series] ** 2 / np.maximum(variances, 1e-6), 0)
        shares[series] = 0
        best = int((shares * shared[series]).argmax())
        rest = left[series, series] - shares[best]
        if (
            not shares[best]
            or f_test(shares[best], rest, 1, shared[series, best] - len(chosen) - 1) > level
        ):
            break
        chosen.add(best)
        left = left - np.outer(left[best], left[best]) / left[best, best]
    return chosen


def _separating(correlations: Array, a: int, b: int, neighbours: list[set[int]]) -> list[int]:
    """The set of either's neighbours that leaves least of their dependence, as in the PC algorithm.

    Small sets are tried as well as whole ones: two causes of a third series become dependent only
    once it is given.
    """
    best, least = list[int](), np.inf
    for size in sorted({0, 1, 2, *map(len, neighbours)}):
        sizable = [sorted(own) for own in neighbours if size <= 2 or size == len(own)]
        if sets := sorted({subset for own in sizable for subset in combinations(own, size)}):
            places = np.array([(a, b, *subset) for subset in sets])
            blocks = correlations[places[:, :, None], places[:, None, :]]
            inverse = np.linalg.inv(blocks + 1e-9 * np.eye(size + 2))
            left = inverse[:, 0, 1] ** 2 / abs(inverse[:, 0, 0] * inverse[:, 1, 1])
            if left.min() < least:
                best, least = list(sets[left.argmin()]), left.min()
    return best


def _partial(a: Array, b: Array, given: Array) -> tuple[float, float]:
    basis = orthonormal(np.concatenate([np.ones((1, len(a))), given]))
    added, left = orthonormal(a[None], basis), residual(b, basis)
    p = robust_p(added, left, len(a) - len(basis), leverages(basis))
    return p, float((added @ left).sum() / np.sqrt(left @ left + 1e-300))


def _factor(correlations: Array, shared: Array) -> float:
    count, rows = len(correlations), np.median(shared)
    if count < _FEWEST_FOR_A_FACTOR or not rows:
        return 0.0
    variances, vectors = np.linalg.eigh(correlations)
    # What the factor adds to chance, whose largest eigenvalue is Marchenko and Pastur's edge.
    excess = variances[-1] - (1 + np.sqrt(count / rows)) ** 2
    moved = np.count_nonzero(abs(vectors[:, -1]) * np.sqrt(max(excess, 0)) > _LOADING)
    return (
        float(variances[-1] / count) if moved >= max(_FEWEST_FOR_A_FACTOR, count * 2 / 3) else 0.0
    )
