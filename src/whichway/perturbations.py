"""Defects of real data, applied to a clean pair. Each is a function `(x, y, **options) -> (x, y)`.

The results are new arrays. The random perturbations draw from NumPy's legacy generator, whose
stream is frozen across NumPy versions: first for x, then for y.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from whichway.core.arrays import Pair
from whichway.core.series import standardised


def standardise(x: ArrayLike, y: ArrayLike) -> Pair:
    """Give both series mean 0 and population standard deviation 1. A constant becomes 0."""
    x, y = (standardised(one, ~np.isnan(one), flat=0) for one in _copies(x, y))
    return x, y


def scale_x(x: ArrayLike, y: ArrayLike, *, factor: float = 10.0) -> Pair:
    """Multiply x by `factor`."""
    x, y = _copies(x, y)
    return x * factor, y


def scale_y(x: ArrayLike, y: ArrayLike, *, factor: float = 10.0) -> Pair:
    """Multiply y by `factor`."""
    return scale_x(y, x, factor=factor)[::-1]


def round_x(x: ArrayLike, y: ArrayLike, *, decimals: int = 1) -> Pair:
    """Round x to `decimals` places."""
    x, y = _copies(x, y)
    return x.round(decimals), y


def round_y(x: ArrayLike, y: ArrayLike, *, decimals: int = 1) -> Pair:
    """Round y to `decimals` places."""
    return round_x(y, x, decimals=decimals)[::-1]


def round_both(x: ArrayLike, y: ArrayLike, *, decimals: int = 2) -> Pair:
    """Round both series to `decimals` places."""
    x, y = _copies(x, y)
    return x.round(decimals), y.round(decimals)


def missing_10(x: ArrayLike, y: ArrayLike, *, seed: int = 0) -> Pair:
    """Replace each value by NaN with probability 0.1, independently in x and y."""
    return _blank(x, y, 0.1, seed)


def missing_20(x: ArrayLike, y: ArrayLike, *, seed: int = 0) -> Pair:
    """Replace each value by NaN with probability 0.2, independently in x and y."""
    return _blank(x, y, 0.2, seed)


def noise_both(x: ArrayLike, y: ArrayLike, *, sd: float = 0.1, seed: int = 0) -> Pair:
    """Add independent Gaussian noise of standard deviation `sd` to both series."""
    random = np.random.RandomState(seed)
    x, y = (s + random.normal(0, sd, len(s)) for s in _copies(x, y))
    return x, y


def noise_x(x: ArrayLike, y: ArrayLike, *, sd: float = 1.0, seed: int = 0) -> Pair:
    """Add Gaussian noise of standard deviation `sd` to x."""
    x, y = _copies(x, y)
    return x + np.random.RandomState(seed).normal(0, sd, len(x)), y


def noise_y(x: ArrayLike, y: ArrayLike, *, sd: float = 1.0, seed: int = 0) -> Pair:
    """Add Gaussian noise of standard deviation `sd` to y."""
    return noise_x(y, x, sd=sd, seed=seed)[::-1]


_EXACT = standardise, scale_x, scale_y, round_x, round_y, round_both
_RANDOM = missing_10, missing_20, noise_both, noise_x, noise_y
PERTURBATIONS: dict[str, Callable[..., Pair]] = {one.__name__: one for one in (*_EXACT, *_RANDOM)}


def _copies(x: ArrayLike, y: ArrayLike) -> Pair:
    x, y = np.array(x, dtype=np.float64), np.array(y, dtype=np.float64)
    if x.ndim != 1 or x.shape != y.shape:
        raise ValueError(f"expected two series of one length, not shapes {x.shape} and {y.shape}")
    return x, y


def _blank(x: ArrayLike, y: ArrayLike, probability: float, seed: int) -> Pair:
    random = np.random.RandomState(seed)
    pair = _copies(x, y)
    for series in pair:
        series[random.binomial(1, probability, len(series)) == 1] = np.nan
    return pair
