"""White noise x, which drives y only while y is at or above a threshold."""

import math

from whichway.core.arrays import Array, Pair
from whichway.core.checks import whole
from whichway.core.compiled import kernel
from whichway.systems.orbit import finite, random_stream

RHO = 0.9


def threshold(T: int, coupling: float, seed: int = 0, rho: float = RHO) -> Pair:
    """Return `T` steps of y' = z if y < coupling, and otherwise rho·x + √(1 − rho²)·z.

    x and z are independent standard normal noise. `coupling` is the threshold λ, so the link
    weakens as it grows. y is standard normal from its first step, and nothing is discarded.

    Parameters
    ----------
    T
        Steps to return.
    coupling
        The threshold, in standard deviations of y.
    seed
        Fixes the noise.
    rho
        The correlation of x with the next y while the link is on.

    Returns
    -------
    x, y
        Float64 arrays of length `T`, with no unit.

    References
    ----------
    Galeano Muñoz et al. (2026), arXiv:2510.14096.

    Examples
    --------
    >>> import whichway as ww
    >>> x, y = ww.systems.threshold(1000, 0.0)
    >>> ww.indices.te_ksg(x, y).net > 0.3
    True
    """
    T, coupling, rho = whole("T", T), finite("coupling", coupling), _correlation(rho)
    noise = random_stream(seed).standard_normal((T, 2))
    x, y = noise[:, 0].copy(), noise[:, 1].copy()
    _drive(x, y, coupling, rho)
    return x, y


def transfer_entropy(coupling: float, rho: float = RHO) -> tuple[float, float]:
    """Return the exact `(xy, yx)` in nats: a Gaussian channel, times the share of time it is on."""
    active = math.erfc(finite("coupling", coupling) / math.sqrt(2)) / 2
    return -active * math.log1p(-(_correlation(rho) ** 2)) / 2, 0.0


def _correlation(rho: float) -> float:
    if abs(finite("rho", rho)) >= 1:
        raise ValueError(f"rho must lie strictly between -1 and 1, not {rho}")
    return float(rho)


@kernel
def _drive(x: Array, y: Array, level: float, rho: float) -> None:
    """Turn `y` from z into the driven series."""
    for t in range(1, len(y)):
        if y[t - 1] >= level:
            y[t] = rho * x[t - 1] + math.sqrt(1 - rho * rho) * y[t]
