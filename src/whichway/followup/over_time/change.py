"""Whether a link is the same in all blocks of a record.

Every other coefficient, and the spread, may differ from block to block. Three tests share the
error rate: of one lasting change (Andrews 1993), of a passing one, and of any differences at all
(Cochran 1954).
"""

import numpy as np

from whichway.core.arrays import Array
from whichway.inference.dictionary import delay_shares

# Splits that lie closer together than this many do would only repeat each other.
_SPLITS = 15
# Of the error rate: to the lines, to the squares, and to the size of the whole link.
_SHARES = 0.5, 0.1, 0.4


def change(scores: Array) -> tuple[float, int]:
    """The p of no change, and the block before which one split fits best.

    `scores` are those of `local.Finding` for each block, with zeros where there are too few rows.
    """
    from scipy.special import chdtrc  # Slow to import.

    held = np.flatnonzero(scores[:, 1].any(axis=1))
    if (count := len(held)) < 2:
        return np.nan, 0
    scores, by_delay = scores[held], delay_shares(scores.shape[2] // 2)
    shares = np.concatenate([_SHARES[0] * by_delay, _SHARES[1] * by_delay, _SHARES[2:]])
    sums = np.concatenate([0 * scores[:1], np.cumsum(scores, axis=0)])

    def contrast(starts: Array, stops: Array) -> Array:
        """The chi-square of the slope within each stretch of blocks against that outside it."""
        inside = sums[stops] - sums[starts]
        (s, i, v), (t, j, w) = inside.swapaxes(0, 1), (sums[-1] - inside).swapaxes(0, 1)
        both = np.minimum(i, j) > 1e-9 * (i + j)
        return both * (s * j - t * i) ** 2 / np.where(both, v * j**2 + w * i**2 + 1e-300, 1)

    splits = contrast(np.zeros(count - 1, int), np.arange(1, count))
    tried = np.unique(np.linspace(0, count, _SPLITS + 2).round().clip(1, count - 1)).astype(int)
    tests = [chdtrc(1, splits[tried - 1].max(axis=0)) * len(tried)]
    if count > 2:
        # Stretches of 1, 2, 4, ... blocks that overlap by half. Each length has an equal share.
        lengths = [2**power for power in range(count.bit_length() - 1)]
        starts = [np.arange(0, count - one + 1, max(one // 2, 1)) for one in lengths]
        passing = [
            chdtrc(1, contrast(first, first + one).max(axis=0)) * len(first)
            for first, one in zip(starts, lengths, strict=True)
        ]
        score, size, variance = scores.swapaxes(0, 1)
        left = score - size * sums[-1, 0] / (sums[-1, 1] + 1e-300)
        cochran = (left**2 / (variance + 1e-300)).sum(axis=0)
        free = np.maximum((size > 0).sum(axis=0) - 1, 1)
        tests = [
            2 * tests[0],
            4 * len(lengths) * np.min(passing, axis=0),
            4 * chdtrc(free, cochran),
        ]
    p = np.min(tests, axis=0) / shares
    best = (splits.max(axis=0) / 2 + np.log(shares)).argmax()
    return min(float(p.min()), 1.0), int(held[splits[:, best].argmax() + 1])
