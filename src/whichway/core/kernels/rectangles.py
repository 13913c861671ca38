"""Counting the rows that lie in two strips at once, in a time that does not depend on their width.

Ranks on two axes make a square with one row in each line and column. A coarse grid of cumulative
counts covers most of any rectangle, and its four thin edges are scanned.
"""

from functools import partial

import numpy as np

from whichway.core.arrays import Array
from whichway.core.compiled import inline, kernel, signed
from whichway.core.kernels.axis import Axis
from whichway.core.kernels.integers import RUN, bit_count, ranks_between
from whichway.core.kernels.lanes import prefetch
from whichway.core.parallel import spread_range

_AHEAD = 8
_CELLS_PER_ROW = 8


def count_overlaps(one: Axis, other: Axis, strips: Array, other_strips: Array) -> Array:
    """For each strip of one axis, how many of its rows lie in the matching strip of the other."""
    # The younger axis keeps the square, which is then freed with the axis of a surrogate.
    young, old = (one, other) if one.number > other.number else (other, one)
    if old.number not in young.squares:
        young.squares[old.number] = _square(young, old)
    crossed, grid, shift = young.squares[old.number]
    out = np.empty(strips.shape[1], np.int32)
    count = partial(_count, strips, other_strips, int(young is other), crossed, grid, shift, out)
    spread_range(count, len(out), 16384)
    return out


def _square(one: Axis, other: Axis) -> tuple[Array, Array, int]:
    size, shift = one.size, 7
    while (size >> shift) ** 2 > _CELLS_PER_ROW * size:
        shift += 1
    cells = (size >> shift) + 3
    crossed = np.empty((2, cells << shift), np.uint16 if cells << shift < 2**16 else np.uint32)
    grid = np.zeros((cells, cells), np.int32)
    _fill(one.ranks, other.ranks, shift, crossed, grid)
    return crossed, grid, shift


@kernel
def _fill(ranks: Array, other_ranks: Array, shift: int, crossed: Array, grid: Array) -> None:
    """Fill in each rank's rank on the other axis, both ways, and the rows below each corner."""
    size = len(ranks)
    for row in range(size):
        crossed[0, np.uintp(ranks[row])] = other_ranks[row]
        crossed[1, np.uintp(other_ranks[row])] = ranks[row]
    for rank in range(size, crossed.shape[1]):
        crossed[0, rank] = crossed[1, rank] = -1
    for rank in range(size):
        grid[np.uintp((rank >> shift) + 1), np.uintp((signed(crossed[0, rank]) >> shift) + 1)] += 1
    for line in range(1, len(grid)):
        running = 0
        for column in range(len(grid)):
            running += grid[np.uintp(line), column]
            grid[np.uintp(line), column] = running + grid[np.uintp(line - 1), column]


@inline
def _edge(ranks: Array, line: int, stop: int, low: int, high: int) -> int:
    """How many of the ranks from `line` to `stop` are in `range(low, high)`; negative if `stop`
    comes first.
    """
    start, number = (line, stop - line) if line < stop else (stop, line - stop)
    count = bit_count(ranks_between(ranks, start, number, low, high))
    while number > RUN:
        start, number = start + RUN, number - RUN
        count += bit_count(ranks_between(ranks, start, number, low, high))
    return count if line < stop else -count


@kernel
def _count(
    strips: Array,
    other_strips: Array,
    side: int,
    crossed: Array,
    grid: Array,
    shift: int,
    out: Array,
    begin: int,
    end: int,
) -> None:
    """`side` is the line of `crossed` that is in the order of the axis of `strips`."""
    half, across, back = 1 << shift - 1, crossed[0], crossed[1]
    for i in range(begin, end):
        row = np.uintp(i)
        if crossed.itemsize > 2 and i + _AHEAD < end:
            # A large square is not in the cache.
            for bound in range(2):
                own, other = strips[bound, i + _AHEAD], other_strips[bound, i + _AHEAD]
                prefetch(crossed, (side, signed(own)))
                prefetch(crossed, (1 - side, signed(other)))
        left, right = signed(strips[0, row]), signed(strips[1, row])
        low, high = signed(other_strips[0, row]), signed(other_strips[1, row])
        if right - left <= 2 * RUN:
            count = bit_count(ranks_between(crossed, (side, left), right - left, low, high))
            rest = right - left - RUN if right - left > RUN else 0
            out[row] = count + bit_count(ranks_between(crossed, (side, left + RUN), rest, low, high))
            continue
        if side:
            left, right, low, high = low, high, left, right
        a, b = np.uintp(left + half >> shift), np.uintp(right + half >> shift)
        c, d = np.uintp(low + half >> shift), np.uintp(high + half >> shift)
        count = grid[b, d] - grid[a, d] - grid[b, c] + grid[a, c]
        west, east = signed(a) << shift, signed(b) << shift
        south, north = signed(c) << shift, signed(d) << shift
        count += _edge(across, east, right, low, high) - _edge(across, west, left, low, high)
        count += _edge(back, north, high, west, east) - _edge(back, south, low, west, east)
        out[row] = count
