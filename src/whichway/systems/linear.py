"""Two autoregressive Gaussian processes, of which y drives x."""

import math

import numpy as np

from whichway.core.arrays import Array, Pair
from whichway.core.checks import whole
from whichway.core.compiled import kernel
from whichway.systems.orbit import INITIAL_SD, bounded, finite, random_stream

MEMORY_X = 0.8
MEMORY_Y = 0.4
NOISE_VARIANCE = 0.2
_BURN = 10_000


def linear(T: int, coupling: float, seed: int = 0) -> Pair:
    """Return `T` steps of x' = 0.8 x + coupling·y + noise, y' = 0.4 y + noise.

    The two noises are independent, with variance 0.2. The first 10⁴ steps are discarded.

    Parameters
    ----------
    T
        Steps to return.
    coupling
        How strongly y drives x.
    seed
        Fixes the noise and the initial values.

    Returns
    -------
    x, y
        Float64 arrays of length `T`, with no unit.

    References
    ----------
    Edinburgh, Eglen and Ercole (2021), arXiv:2104.00718, equation 1.

    Examples
    --------
    >>> import whichway as ww
    >>> x, y = ww.systems.linear(1000, 0.5)
    >>> ww.indices.granger(x, y).net < 0
    True
    """
    T, coupling = whole("T", T), finite("coupling", coupling)
    random = random_stream(seed)
    x0, y0 = random.normal(0, INITIAL_SD, 2)
    noise = random.normal(0, math.sqrt(NOISE_VARIANCE), (_BURN + T, 2))
    x, y = np.empty(T), np.empty(T)
    _iterate(x0, y0, coupling, noise, x, y)
    return bounded((x, y), "linear", coupling=coupling, seed=seed)


@kernel
def _iterate(
    x: float,
    y: float,
    coupling: float,
    noise: Array,
    xs: Array,
    ys: Array,
) -> None:
    for step in range(len(noise)):
        if step >= _BURN:
            xs[step - _BURN], ys[step - _BURN] = x, y
        x, y = MEMORY_X * x + coupling * y + noise[step, 0], MEMORY_Y * y + noise[step, 1]
