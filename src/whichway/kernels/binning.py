"""Equal-width histograms."""

import numpy as np

from whichway.compiled import kernel
from whichway.kernels.counting import conditional_information, join
from whichway.kernels.lanes import WIDTH, Array, highest, least, load, lowest, most, splat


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
            out[i] = min(np.int64(cell), bins - 1)
    else:
        # Cells as narrow as rounding errors: edges may coincide, so compare with each.
        for i in range(len(values)):
            out[i] = 0
        for edge in range(1, bins):
            for i in range(len(values)):
                out[i] += values[i] >= edge * width + low


@kernel
def _states(columns: Array, start: int, stop: int, bins: int, out: Array, spare: Array) -> int:
    _cells(columns[start], bins, out)
    size = bins
    for column in range(start + 1, stop):
        _cells(columns[column], bins, spare)
        size = join(out, size, spare, bins)
    return size


@kernel
def binned_information(columns: Array, edges: Array, bins: int) -> float:
    """I(a; b | given) in nats, where `edges` parts the first columns into a, given and b."""
    codes = np.empty((4, columns.shape[1]), np.int64)
    a = _states(columns, edges[0], edges[1], bins, codes[0], codes[3])
    given = _states(columns, edges[1], edges[2], bins, codes[1], codes[3])
    b = _states(columns, edges[2], edges[3], bins, codes[2], codes[3])
    return conditional_information(codes[0], a, codes[2], b, codes[1], given)
