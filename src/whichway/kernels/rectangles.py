"""Counting the rows that lie in two strips at once, in a time that does not depend on their width.

Ranks on two axes make a square with one row in each line and column. A coarse grid of cumulative
counts covers most of any rectangle, and its four edges, each under one cell thick, are scanned.
"""

import numpy as np

from whichway.compiled import inline, kernel
from whichway.kernels.lanes import Array, count_between
from whichway.kernels.strips import Strips
from whichway.parallel import spread_range

_RUN = 64
_CELLS_PER_ROW = 8


def count_overlaps(one: Strips, other: Strips) -> Array:
    """For each row, how many rows lie in both of its strips."""
    size, shift = len(one.order), 6
    while (size >> shift) ** 2 > _CELLS_PER_ROW * size:
        shift += 1
    square, out = _square(one.order, other.order, shift), np.empty(size, np.intp)
    given = one.order, one.bounds, other.bounds, *square, shift
    spread_range(lambda start, stop: _count(*given, start, stop, out), size, 16384)
    return out


@kernel
def _square(order: Array, other_order: Array, shift: int) -> tuple[Array, Array, Array]:
    """Each rank's rank on the other axis, both ways, and the rows below each grid corner."""
    size = len(order)
    across, back = np.empty(size + _RUN, np.int32), np.empty(size + _RUN, np.int32)
    for rank in range(size):
        back[np.uintp(other_order[rank])] = rank
    for rank in range(size):
        across[rank] = back[np.uintp(order[rank])]
    for rank in range(size):
        back[np.uintp(across[rank])] = rank
    cells = (size >> shift) + 1
    grid, added = np.empty((cells, cells), np.int32), np.zeros(cells + 1, np.int32)
    for line in range(cells):
        running = 0
        for column in range(cells):
            running += added[column]
            grid[line, column] = running
        for rank in range(line << shift, min((line + 1) << shift, size)):
            added[np.uintp((across[np.uintp(rank)] >> shift) + 1)] += 1
    return across, back, grid


@inline
def _edge(ranks: Array, stop: int, shift: int, low: int, high: int) -> int:
    """How many of `ranks`, from the grid line before `stop` up to it, are in `range(low, high)`."""
    start = stop >> shift << shift
    count = count_between(ranks, start, stop - start, low, high)
    for j in range(start + _RUN, stop, _RUN):
        count += count_between(ranks, j, stop - j, low, high)
    return count


@kernel
def _count(
    order: Array,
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
    for i in range(begin, end):
        row = np.uintp(order[np.uintp(i)])
        left, right = np.intp(bounds[row, 0]), np.intp(bounds[row, 1])
        low, high = np.intp(other_bounds[row, 0]), np.intp(other_bounds[row, 1])
        a, b = np.uintp(left >> shift), np.uintp(right >> shift)
        c, d = np.uintp(low >> shift), np.uintp(high >> shift)
        count = grid[b, d] - grid[a, d] - grid[b, c] + grid[a, c]
        count += _edge(across, right, shift, low, high) - _edge(across, left, shift, low, high)
        left, right = left >> shift << shift, right >> shift << shift
        count += _edge(back, high, shift, left, right) - _edge(back, low, shift, left, right)
        out[row] = count
