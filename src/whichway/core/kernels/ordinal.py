"""Ordinal patterns: the order of a few samples, as one integer."""

import numpy as np

from whichway.core.arrays import Array
from whichway.core.compiled import inline, kernel
from whichway.core.kernels.counting import conditional_information, join


@inline
def _pattern(channels: Array, taps: Array, keep: Array, out: Array) -> int:
    """Write the complete rows' Lehmer codes to the start of `out`; return how many there can be.

    Of two equal samples, the earlier counts as the lower.
    """
    for i in range(len(keep)):
        out[i] = 0
    size = 1
    for later in range(1, len(taps)):
        values = channels[taps[later, 0]][taps[later, 1] :]
        for earlier in range(later):
            others = channels[taps[earlier, 0]][taps[earlier, 1] :]
            for i in range(len(keep)):
                out[i] += np.int32(size) if others[i] > values[i] else np.int32(0)
        size *= later + 1
    return size


@kernel
def ordinal_information(
    channels: Array, patterns: Array, parts: Array, keep: Array, rows: int
) -> float:
    """I(part 0; part 2 | part 1) in nats.

    `patterns[p]` lists the taps of one pattern, oldest first, and `parts[p]` is its part.
    """
    codes, sizes = np.zeros((3, rows), np.int32), np.ones(3, np.int64)
    one = np.empty(len(keep), np.int32)
    for p in range(len(patterns)):
        size = _pattern(channels, patterns[p], keep, one)
        if rows < len(keep):
            row = 0
            for i in range(len(keep)):
                one[np.uintp(row)] = one[i]
                row += keep[i]
        sizes[parts[p]] = join(codes[parts[p]], sizes[parts[p]], one, size)
    return conditional_information(codes[0], sizes[0], codes[2], sizes[2], codes[1], sizes[1])
