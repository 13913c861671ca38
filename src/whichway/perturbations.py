"""Defects of real data, applied to a clean pair. Each is a function `(x, y, **options) -> (x, y)`.

The results are new arrays. The random perturbations draw from NumPy's legacy generator, whose
stream is frozen across NumPy versions: first for x, then for y. `PERTURBATIONS` maps the names to
the functions.
"""

from collections.abc import Callable
from inspect import cleandoc
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from whichway.core.arrays import Pair
from whichway.core.series import standardised

_Perturbation = TypeVar("_Perturbation", bound=Callable[..., Pair])
_SHARED = """Returns
-------
x, y
    New arrays, in the units of the input unless they are scaled or standardised.

References
----------
Edinburgh, Eglen and Ercole (2021), arXiv:2104.00718, Table 3.

"""


def _documented(function: _Perturbation) -> _Perturbation:
    function.__doc__ = cleandoc(function.__doc__ or "").replace("Examples", _SHARED + "Examples")
    return function


@_documented
def standardise(x: ArrayLike, y: ArrayLike) -> Pair:
    """Give both series mean 0 and population standard deviation 1. A constant becomes 0.

    Parameters
    ----------
    x, y
        Two series of one length.

    Examples
    --------
    >>> from whichway.perturbations import standardise
    >>> standardise([1, 3], [5, 5])
    (array([-1.,  1.]), array([0., 0.]))
    """
    x, y = (standardised(one, ~np.isnan(one), flat=0) for one in _copies(x, y))
    return x, y


@_documented
def scale_x(x: ArrayLike, y: ArrayLike, *, factor: float = 10.0) -> Pair:
    """Multiply x by `factor`.

    Parameters
    ----------
    x, y
        Two series of one length.
    factor
        The multiplier.

    Examples
    --------
    >>> from whichway.perturbations import scale_x
    >>> scale_x([1, 2], [1, 2])
    (array([10., 20.]), array([1., 2.]))
    """
    x, y = _copies(x, y)
    return x * factor, y


@_documented
def scale_y(x: ArrayLike, y: ArrayLike, *, factor: float = 10.0) -> Pair:
    """Multiply y by `factor`.

    Parameters
    ----------
    x, y
        Two series of one length.
    factor
        The multiplier.

    Examples
    --------
    >>> from whichway.perturbations import scale_y
    >>> scale_y([1, 2], [1, 2])
    (array([1., 2.]), array([10., 20.]))
    """
    return scale_x(y, x, factor=factor)[::-1]


@_documented
def round_x(x: ArrayLike, y: ArrayLike, *, decimals: int = 1) -> Pair:
    """Round x to `decimals` places.

    Parameters
    ----------
    x, y
        Two series of one length.
    decimals
        Places after the point.

    Examples
    --------
    >>> from whichway.perturbations import round_x
    >>> round_x([0.123], [0.123])
    (array([0.1]), array([0.123]))
    """
    x, y = _copies(x, y)
    return x.round(decimals), y


@_documented
def round_y(x: ArrayLike, y: ArrayLike, *, decimals: int = 1) -> Pair:
    """Round y to `decimals` places.

    Parameters
    ----------
    x, y
        Two series of one length.
    decimals
        Places after the point.

    Examples
    --------
    >>> from whichway.perturbations import round_y
    >>> round_y([0.123], [0.123])
    (array([0.123]), array([0.1]))
    """
    return round_x(y, x, decimals=decimals)[::-1]


@_documented
def round_both(x: ArrayLike, y: ArrayLike, *, decimals: int = 2) -> Pair:
    """Round both series to `decimals` places.

    Parameters
    ----------
    x, y
        Two series of one length.
    decimals
        Places after the point.

    Examples
    --------
    >>> from whichway.perturbations import round_both
    >>> round_both([0.123], [0.456])
    (array([0.12]), array([0.46]))
    """
    x, y = _copies(x, y)
    return x.round(decimals), y.round(decimals)


@_documented
def missing_10(x: ArrayLike, y: ArrayLike, *, seed: int = 0) -> Pair:
    """Replace each value by NaN with probability 0.1, independently in x and y.

    Parameters
    ----------
    x, y
        Two series of one length.
    seed
        Fixes which values go.

    Examples
    --------
    >>> from whichway.perturbations import missing_10
    >>> missing_10([1, 2, 3], [1, 2, 3], seed=4)
    (array([nan,  2., nan]), array([1., 2., 3.]))
    """
    return _blank(x, y, 0.1, seed)


@_documented
def missing_20(x: ArrayLike, y: ArrayLike, *, seed: int = 0) -> Pair:
    """Replace each value by NaN with probability 0.2, independently in x and y.

    Parameters
    ----------
    x, y
        Two series of one length.
    seed
        Fixes which values go.

    Examples
    --------
    >>> from whichway.perturbations import missing_20
    >>> missing_20([1, 2, 3], [1, 2, 3], seed=4)
    (array([nan,  2., nan]), array([1., 2., 3.]))
    """
    return _blank(x, y, 0.2, seed)


@_documented
def noise_both(x: ArrayLike, y: ArrayLike, *, sd: float = 0.1, seed: int = 0) -> Pair:
    """Add independent Gaussian noise of standard deviation `sd` to both series.

    Parameters
    ----------
    x, y
        Two series of one length.
    sd
        In the series' units.
    seed
        Fixes the noise.

    Examples
    --------
    >>> from whichway.perturbations import noise_both
    >>> [one.round(2).tolist() for one in noise_both([0], [0])]
    [[0.18], [0.04]]
    """
    random = np.random.RandomState(seed)
    x, y = (s + random.normal(0, sd, len(s)) for s in _copies(x, y))
    return x, y


@_documented
def noise_x(x: ArrayLike, y: ArrayLike, *, sd: float = 1.0, seed: int = 0) -> Pair:
    """Add Gaussian noise of standard deviation `sd` to x.

    Parameters
    ----------
    x, y
        Two series of one length.
    sd
        In the series' units.
    seed
        Fixes the noise.

    Examples
    --------
    >>> from whichway.perturbations import noise_x
    >>> [one.round(2).tolist() for one in noise_x([0], [0])]
    [[1.76], [0.0]]
    """
    x, y = _copies(x, y)
    return x + np.random.RandomState(seed).normal(0, sd, len(x)), y


@_documented
def noise_y(x: ArrayLike, y: ArrayLike, *, sd: float = 1.0, seed: int = 0) -> Pair:
    """Add Gaussian noise of standard deviation `sd` to y.

    Parameters
    ----------
    x, y
        Two series of one length.
    sd
        In the series' units.
    seed
        Fixes the noise.

    Examples
    --------
    >>> from whichway.perturbations import noise_y
    >>> [one.round(2).tolist() for one in noise_y([0], [0])]
    [[0.0], [1.76]]
    """
    return noise_x(y, x, sd=sd, seed=seed)[::-1]


_EXACT = standardise, scale_x, scale_y, round_x, round_y, round_both
_RANDOM = missing_10, missing_20, noise_both, noise_x, noise_y
PERTURBATIONS: dict[str, Callable[..., Pair]] = {one.__name__: one for one in (*_EXACT, *_RANDOM)}
__all__ = ["PERTURBATIONS", *PERTURBATIONS]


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
