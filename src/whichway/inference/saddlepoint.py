"""The tail of a score whose terms are mostly nothing, as those of events and counts are.

A few coinciding events can be overwhelming evidence, which no variance can express.
"""

import math

import numpy as np

from whichway.core.arrays import Array

# Bins that are fine beside a standard deviation, and more steps than Newton's method needs.
_BINS, _ROUNDS = 48, 40
# Events cluster in ways that a model misses. The tail is that of this much more variance.
_OVERDISPERSION = 1.5


def saddlepoint_p(column: Array, left: Array) -> float:
    """The two-sided p of `column @ left`, were each of `left` drawn from them all at random.

    This is Barndorff-Nielsen's r*, on histograms of both.
    """
    column, left = column / column.std(), (left - left.mean()) / left.std()
    (xs, counts, column), (values, sizes, left) = map(
        _histogram, (column * np.sign(column @ left), left)
    )
    score, products = column @ left, np.outer(xs, values)
    if score <= 0:
        return 1.0

    def cumulants(tilt: float) -> tuple[float, float, float]:
        top = (tilt * products).max(axis=1, keepdims=True)
        masses = sizes / len(left) * np.exp(tilt * products - top)
        whole = masses.sum(axis=1)
        mean, square = ((masses * products**power).sum(axis=1) / whole for power in (1, 2))
        return counts @ (np.log(whole) + top[:, 0]), counts @ mean, counts @ (square - mean**2)

    low, high, tilt = 0.0, math.inf, min(score / len(left), 1 / abs(products).max())
    for _ in range(_ROUNDS):
        generating, mean, variance = cumulants(tilt)
        if abs(mean - score) < 1e-3 * score:
            break
        low, high = (tilt, high) if mean < score else (low, tilt)
        newton = min(tilt + (score - mean) / max(variance, 1e-300), 2 * tilt)
        tilt = newton if low < newton < high else (low + high) / 2
    root = math.sqrt(max(2 * (tilt * score - generating), 1e-12))
    # Where the score is the largest possible, the tilted variance is 0 and the correction fails.
    z = root + min(max(math.log(tilt * math.sqrt(max(variance, 1e-300)) / root) / root, -1), 0)
    return math.erfc(max(z, 0) / math.sqrt(2 * _OVERDISPERSION))


def _histogram(values: Array) -> tuple[Array, Array, Array]:
    """The mean and the count of each bin that has any values, and each value as its bin's mean."""
    bins = ((values - values.min()) / np.ptp(values) * _BINS).astype(int)
    counts = np.bincount(bins)
    means = np.bincount(bins, values) / np.maximum(counts, 1)
    return means[counts > 0], counts[counts > 0], means[bins]
