"""Counting the rows that lie in two strips at once, in a time that does not depend on their width.

Ranks on two axes make a square with one row in each line and column. A coarse grid of cumulative
counts covers most of any rectangle, and its four thin edges are scanned.
"""

import numpy as np

from whichway.core.arrays import Array
from whichway.core.compiled import inline, kernel
from whichway.core.kernels.lanes import count_between
from whichway.core.kernels.strips import Strips
from whichway.core.parallel import spread_range

_RUN = 64
_CELLS_PER_ROW = 8


def count_overlaps(one: Strips, other: Strips) -> Array:
    """For each row, how many rows lie in both of its strips."""
    size, shift = len(one.order), 7
    while (size >> shift) ** 2 > _CELLS_PER_ROW * size:
        shift += 1
    cells, out = (size >> shift) + 2, np.empty(size, np.intp)
    across, back = np.full((2, cells << shift), -1, np.int32)
    square = across, back, np.empty((cells, cells), np.int32)
    _square(one.order, other.order, shift, *square)
    given = one.bounds, other.bounds, *square, shift
    spread_range(lambda start, stop: _count(*given, start, stop, out), size, 16384)
    return out


@kernel
def _square(
    order: Array, other_order: Array, shift: int, across: Array, back: Array, grid: Array
) -> None:
    """Fill in each rank's rank on the other axis, both ways, and the rows below each corner."""
    size, cells = len(order), len(grid)
    for rank in range(size):
        back[np.uintp(other_order[rank])] = rank
    for rank in range(size):
        across[rank] = back[np.uintp(order[rank])]
    for rank in range(size):
        back[np.uintp(across[rank])] = rank
    added = np.zeros(cells + 1, np.int32)
    for line in range(cells):
        running = 0
        for column in range(cells):
            running += added[column]
            grid[line, column] = running
        for rank in range(line << shift, min((line + 1) << shift, size)):
            added[np.uintp((across[np.uintp(rank)] >> shift) + 1)] += 1


@inline
def _edge(ranks: Array, line: int, stop: int, low: int, high: int) -> int:
    """How many of `ranks[line:stop]` are in `range(low, high)`; negative if `stop` comes first."""
    start, number = min(line, stop), abs(stop - line)
    count = count_between(ranks, start, number, low, high)
    for j in range(_RUN, number, _RUN):
        count += count_between(ranks, start + j, number - j, low, high)
    return count if line < stop else -count


@kernel
def _count(
    bounds: Array,
    other_bounds: Array,
    across: Array,
    back: Array,
    grid: Array,
    shift: int,
    begin: int,
    end: int,
    out: Array,
) -> None:
    half = 1 << shift - 1
    for row in range(begin, end):
        left, right = bounds[row, 0], bounds[row, 1]
        low, high = other_bounds[row, 0], other_bounds[row, 1]
        a, b = left + half >> shift, right + half >> shift
        c, d = low + half >> shift, high + half >> shift
        count = grid[b, d] - grid[a, d] - grid[b, c] + grid[a, c]
        a, b, c, d = a << shift, b << shift, c << shift, d << shift
        count += _edge(across, b, right, low, high) - _edge(across, a, left, low, high)
        out[row] = count + _edge(back, d, high, a, b) - _edge(back, c, low, a, b)
