"""Two Hénon maps, of which x drives y."""

import numpy as np

from whichway.core.arrays import Array, Pair
from whichway.core.checks import whole
from whichway.core.compiled import kernel
from whichway.systems.orbit import INITIAL_SD, bounded, finite, random_stream

_BURN = 100_000


def henon_uni(T: int, coupling: float, seed: int = 0) -> Pair:
    """Return `T` steps of a Hénon map x and of a second map y that it drives.

    x₂ = 1.4 − x₁² + 0.3 x₀ and y₂ = 1.4 − (coupling·x₁ + (1 − coupling)·y₁)·y₁ + 0.3 y₀.
    The first 10⁵ steps are discarded.

    Parameters
    ----------
    T
        Steps to return.
    coupling
        From 0 to 1. The maps synchronise from 0.7.
    seed
        Fixes the first values, which are Gaussian with standard deviation 0.1. The second are 0.

    Returns
    -------
    x, y
        Float64 arrays of length `T`, with no unit.

    Raises
    ------
    DivergenceError
        If the orbit overflows.

    References
    ----------
    Edinburgh, Eglen and Ercole (2021), arXiv:2104.00718, equation 3.

    Examples
    --------
    >>> import whichway as ww
    >>> x, y = ww.systems.henon_uni(1000, 0.9)
    >>> bool(abs(x - y).max() < 1e-6)
    True
    """
    T, coupling = whole("T", T), finite("coupling", coupling)
    x0, y0 = random_stream(seed).normal(0, INITIAL_SD, 2)
    x, y = np.empty(T), np.empty(T)
    _iterate(x0, y0, coupling, x, y)
    return bounded((x, y), "henon_uni", coupling=coupling, seed=seed)


@kernel
def _iterate(x0: float, y0: float, coupling: float, xs: Array, ys: Array) -> None:
    x1 = y1 = 0.0
    for step in range(-_BURN, len(xs)):
        if step >= 0:
            xs[step], ys[step] = x0, y0
        # The maps are chaotic: any other order of operations gives another orbit.
        x2 = 1.4 - x1 * x1 + 0.3 * x0
        y2 = 1.4 - (coupling * x1 + (1 - coupling) * y1) * y1 + 0.3 * y0
        x0, x1, y0, y1 = x1, x2, y1, y2
