"""Two Hénon maps that drive each other."""

import numpy as np

from whichway.core.arrays import Array, Pair
from whichway.core.checks import whole
from whichway.core.compiled import kernel
from whichway.systems.orbit import INITIAL_SD, bounded, finite, random_stream

_BURN = 100_000


def henon_bi(
    T: int,
    coupling_xy: float,
    coupling_yx: float,
    b_x: float = 0.3,
    b_y: float = 0.3,
    seed: int = 0,
) -> Pair:
    """Return `T` steps of two Hénon maps; `coupling_xy` is how strongly x drives y.

    x₂ = 1.4 − x₁² + b_x·x₀ + coupling_yx·(x₁² − y₁²), and likewise for y. The first 10⁵ steps
    are discarded.

    Parameters
    ----------
    T
        Steps to return.
    coupling_xy, coupling_yx
        How strongly x drives y, and y drives x. The paper takes each from 0 to 0.4.
    b_x, b_y
        Each map's weight on its value two steps back.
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
    Edinburgh, Eglen and Ercole (2021), arXiv:2104.00718, equation 4.

    Examples
    --------
    >>> import whichway as ww
    >>> x, y = ww.systems.henon_bi(1000, 0.1, 0.05, b_y=0.1)
    >>> x.shape
    (1000,)
    """
    T = whole("T", T)
    given = {"coupling_xy": coupling_xy, "coupling_yx": coupling_yx, "b_x": b_x, "b_y": b_y}
    parameters = {name: finite(name, value) for name, value in given.items()}
    x0, y0 = random_stream(seed).normal(0, INITIAL_SD, 2)
    x, y = np.empty(T), np.empty(T)
    _iterate(x0, y0, xs=x, ys=y, **parameters)
    return bounded((x, y), "henon_bi", **parameters, seed=seed)


@kernel
def _iterate(
    x0: float,
    y0: float,
    coupling_xy: float,
    coupling_yx: float,
    b_x: float,
    b_y: float,
    xs: Array,
    ys: Array,
) -> None:
    x1 = y1 = 0.0
    for step in range(-_BURN, len(xs)):
        if step >= 0:
            xs[step], ys[step] = x0, y0
        # The maps are chaotic: any other order of operations gives another orbit.
        a, b = x1 * x1, y1 * y1
        x2 = 1.4 - a + b_x * x0 + coupling_yx * (a - b)
        y2 = 1.4 - b + b_y * y0 + coupling_xy * (b - a)
        x0, x1, y0, y1 = x1, x2, y1, y2
