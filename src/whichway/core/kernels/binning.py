"""Equal-width histograms."""

import numpy as np

from whichway.core.arrays import Array
from whichway.core.compiled import kernel
from whichway.core.embedding import column
from whichway.core.kernels.counting import conditional_information, join
from whichway.core.kernels.lanes import WIDTH, highest, least, load, lowest, most, splat


@kernel
def _cells(values: Array, bins: int, out: Array) -> None:
    """The cell of each value, among `bins` from the least to the greatest, the last closed."""
    lows = highs = splat(values[0])
    whole = len(values) - len(values) % WIDTH
    for j in range(0, whole, WIDTH):
        lows, highs = least(load(values, j), lows), most(load(values, j), highs)
    low, high = lowest(lows), highest(highs)
    for value in values[whole:]:
        low, high = min(low, value), max(high, value)
    width = (high - low) / bins
    if width > 1e-12 * max(-low, high, 1e-280):
        scale = 1 / width
        for i in range(len(values)):
            # The edges are low + cell * width as rounded, which the quotient may miss by one.
            cell = np.floor((values[i] - low) * scale)
            cell += (values[i] >= (cell + 1) * width + low) - (values[i] < cell * width + low)
            out[i] = np.int32(min(cell, bins - 1.0))
    else:
        # Cells as narrow as rounding errors: edges may coincide, so compare with each.
        for i in range(len(values)):
            out[i] = 0
        for edge in range(1, bins):
            for i in range(len(values)):
                out[i] += values[i] >= edge * width + low


@kernel
def binned_information(
    channels: Array, taps: Array, keep: Array, rows: int, edges: Array, bins: int
) -> float:
    """I(a; b | given) in nats, where `edges` parts an embedding's columns into a, given and b."""
    codes, sizes, spare = np.empty((4, rows), np.int32), np.empty(3, np.int64), np.empty(rows)
    for part in range(3):
        sizes[part] = bins
        _cells(column(channels, taps[edges[part]], keep, spare), bins, codes[part])
        for tap in range(edges[part] + 1, edges[part + 1]):
            _cells(column(channels, taps[tap], keep, spare), bins, codes[3])
            sizes[part] = join(codes[part], sizes[part], codes[3], bins)
    return conditional_information(codes[0], sizes[0], codes[2], sizes[2], codes[1], sizes[1])
