"""Ordinal patterns: the order of a few samples, as one integer."""

import numpy as np

from whichway.core.arrays import Array
from whichway.core.compiled import inline, kernel
from whichway.core.kernels.counting import conditional_information, join, table_information

# So many rows' samples and codes stay in the fastest cache.
_STRETCH = 1024


@inline
def _add_pattern(channels: Array, taps: Array, start: int, unit: int, out: Array) -> int:
    """Add `unit` times the Lehmer codes of the rows from `start`; return `unit` times their range.

    Of two equal samples, the earlier counts as the lower.
    """
    for later in range(1, len(taps)):
        values = channels[taps[later, 0]][taps[later, 1] + start :]
        for earlier in range(later):
            others = channels[taps[earlier, 0]][taps[earlier, 1] + start :]
            for i in range(len(out)):
                out[i] += np.int32(unit) if others[i] > values[i] else np.int32(0)
        unit *= later + 1
    return unit


@kernel
def tabled_information(
    channels: Array, patterns: Array, keep: Array, rows: int, shape: tuple[int, int, int]
) -> float:
    """I(a; b | given) in nats, where a table of `shape` has a cell for each (given, a, b).

    `patterns[p]` lists the taps of one pattern, oldest first. Those of b come first, then a's.
    """
    table, codes = np.zeros(shape[0] * shape[1] * shape[2], np.int32), np.empty(_STRETCH, np.int32)
    for start in range(0, len(keep), _STRETCH):
        kept = keep[start : start + _STRETCH]
        cells, unit = codes[: len(kept)], 1
        for i in range(len(cells)):
            cells[i] = 0
        for taps in patterns:
            unit = _add_pattern(channels, taps, start, unit, cells)
        for i in range(len(cells)):
            table[np.uint32(cells[i])] += kept[i]
    return table_information(table.reshape(shape)) / rows


@kernel
def joined_information(
    channels: Array, patterns: Array, keep: Array, rows: int, parts: Array
) -> float:
    """The same for any number of cells. `parts[p]` is 0 for b, 1 for a and 2 for what is given."""
    codes, sizes = np.zeros((3, rows), np.int32), np.ones(3, np.int64)
    for p in range(len(patterns)):
        one, row = np.zeros(len(keep), np.int32), 0
        size = _add_pattern(channels, patterns[p], 0, 1, one)
        for i in range(len(keep)):
            one[np.uintp(row)] = one[i]
            row += keep[i]
        sizes[parts[p]] = join(codes[parts[p]], sizes[parts[p]], one, size)
    return conditional_information(codes[1], sizes[1], codes[0], sizes[0], codes[2], sizes[2])
