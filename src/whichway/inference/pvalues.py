"""From a null sample to p-values, and from many p-values to corrected ones."""

from collections.abc import Callable

import numpy as np

from whichway.core.arrays import Array
from whichway.core.montecarlo import exceedances

# With this many surrogates at or above the estimate, counting them is accurate enough.
_ENOUGH_EXCEEDANCES = 10
# A null may be as skewed as a chi-square, whose skew a sample understates by about this factor.
_SKEW_MARGIN = 1.5
SMALLEST_P = 1e-12


def extrapolated(values: Array, null: Array) -> Array:
    """Plus-one p-values or, beyond their reach, the tail of a gamma curve with the null's moments.

    A negative skew counts as none, and the tail is widened for the error in the moments.
    """
    from scipy import special  # Slow to import.

    reached = np.array([exceedances(value, null) for value in np.nan_to_num(values)])
    p, deviation = (reached + 1) / (len(null) + 1), null.std(ddof=1)
    if deviation > 0:
        skew = _SKEW_MARGIN * max(float((((null - null.mean()) / deviation) ** 3).mean()), 1e-3)
        t = (values - null.mean()) / deviation / np.sqrt(1 + 1 / len(null))
        z, shape = -special.ndtri(special.stdtr(len(null) - 1, -t)), 4 / skew**2
        tail = special.gammaincc(shape, np.maximum(shape + z * np.sqrt(shape), 0))
        # The curve may not claim less than the surrogates that did reach the estimate.
        tail = np.maximum(np.maximum(tail, reached / (len(null) + 1)), SMALLEST_P)
        p = np.where(reached >= _ENOUGH_EXCEEDANCES, p, tail)
    return np.where(np.isnan(values), np.nan, p)


def holm(p: Array) -> Array:
    """Holm's correction, which bounds the chance of any false claim for tests of any kind."""
    order, out = np.argsort(p, kind="stable"), np.empty(len(p))
    out[order] = np.minimum(np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)), 1)
    return out


def false_discovery(p: Array, alpha: float) -> Array:
    """A correction that bounds the expected share of false claims by `alpha`.

    It is Benjamini and Hochberg's, in the two stages of Benjamini, Krieger and Yekutieli (2006):
    what the first claims is not counted among the tests that could be false.
    """
    order, out = np.argsort(p, kind="stable")[::-1], np.empty(len(p))
    out[order] = np.minimum.accumulate(p[order] * len(p) / np.arange(len(p), 0, -1)) * (1 + alpha)
    return np.clip(out * (out > alpha).sum() / max(len(p), 1), p, 1)


CORRECTIONS: dict[str, Callable[[Array, float], Array]] = {
    "familywise": lambda p, alpha: holm(p),
    "fdr": false_discovery,
}
