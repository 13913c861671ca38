"""From a null sample to p-values, and from many p-values to corrected ones."""

import numpy as np

from whichway.core.arrays import Array
from whichway.core.montecarlo import exceedances, plus_one

# With this many surrogates at or above the estimate, counting them is accurate enough.
_ENOUGH_EXCEEDANCES = 10
SMALLEST_P = 1e-12


def extrapolated(value: float, null: Array, skew_margin: float = 1.0) -> float:
    """`plus_one` or, beyond its reach, the tail of a gamma curve with the null's three moments.

    A negative skew counts as none, and the tail is widened for the error in the moments. The skew
    is multiplied by `skew_margin`.
    """
    from scipy import special  # Slow to import.

    deviation = null.std(ddof=1)
    if exceedances(value, null) >= _ENOUGH_EXCEEDANCES or not deviation > 0:
        return plus_one(value, null)
    skew = skew_margin * max(float((((null - null.mean()) / deviation) ** 3).mean()), 1e-3)
    t = (value - null.mean()) / deviation / np.sqrt(1 + 1 / len(null))
    z = -special.ndtri(special.stdtr(len(null) - 1, -t))
    shape = 4 / skew**2
    tail = special.gammaincc(shape, max(shape + z * np.sqrt(shape), 0))
    # The curve may not claim less than the surrogates that did reach the estimate.
    return max(float(tail), exceedances(value, null) / (len(null) + 1), SMALLEST_P)


def holm(p: Array) -> Array:
    """Holm's correction, which bounds the chance of any false claim for tests of any kind."""
    order, out = np.argsort(p, kind="stable"), np.empty(len(p))
    out[order] = np.minimum(np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)), 1)
    return out
