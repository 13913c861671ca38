"""Counting the rows that lie in two strips at once, in a time that does not depend on their width.

Ranks on two axes make a square with one row in each line and column. A coarse grid of cumulative
counts covers most of any rectangle, and its four thin edges are scanned.
"""

from functools import partial

import numpy as np

from whichway.core.arrays import Array
from whichway.core.compiled import bare_kernel, inline, kernel, signed
from whichway.core.kernels.axis import Axis
from whichway.core.kernels.integers import RUN, bit_count, few_between, low_bits, ranks_between
from whichway.core.kernels.lanes import WIDTH, aligned, prefetch
from whichway.core.parallel import spread_range

_AHEAD = 8
_CELLS_PER_ROW = 8


def count_overlaps(one: Axis, other: Axis, strips: Array, other_strips: Array) -> Array:
    """For each strip of one axis, how many of its rows lie in the matching strip of the other."""
    # The younger axis keeps the square, which is then freed with the axis of a surrogate.
    young, old = (one, other) if one.number > other.number else (other, one)
    if old.number not in young.squares:
        young.squares[old.number] = _square(young, old)
    crossed, coarse, grid, shift, dropped = young.squares[old.number]
    out = np.empty(strips.shape[1], np.int32)
    given = strips, other_strips, int(young is other), crossed, coarse, grid, shift, dropped
    spread_range(partial(_count, *given, out), len(out), 16384)
    return out


def _square(one: Axis, other: Axis) -> tuple[Array, Array, Array, int, int | None]:
    size, shift = one.size, 7
    while (size >> shift) ** 2 > _CELLS_PER_ROW * size:
        shift += 1
    cells = (size >> shift) + 3
    crossed = lines_of_ranks(cells << shift, np.uint16 if cells << shift < 2**16 else np.uint32)
    grid = np.zeros((cells, cells), np.int32)
    _fill(one.ranks, other.ranks, shift, crossed, grid)
    if 1 << shift <= 2 * RUN:
        return crossed, crossed, grid, shift, None
    # Edges of several runs are scanned in sixteen bits, with the ranks' last bits dropped.
    dropped, coarse = (cells << shift).bit_length() - 16, lines_of_ranks(cells << shift, np.uint16)
    np.right_shift(crossed, dropped, out=coarse, casting="unsafe")
    return crossed, coarse, grid, shift, dropped


def lines_of_ranks(length: int, kind: type[np.unsignedinteger]) -> Array:
    """Room for two lines, a multiple of `RUN` long, in which each run starts on a cache line."""
    return aligned((2, length // (4 if kind is np.uint16 else 2))).view(kind)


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
def _edge(ranks: Array, half: int, stop: int, low: int, high: int) -> int:
    """How many of the ranks from the nearest line of the grid to `stop` are in `range(low, high)`;
    negative if `stop` comes first. Cells are two `half`s wide.
    """
    start, number, back = stop & -half, stop & half - 1, -signed(stop & half != 0)
    count = bit_count(ranks_between(ranks, start, low, high) & (low_bits(number) ^ back))
    # A loop of fixed length is never mispredicted.
    for done in range(RUN, half, RUN):
        wanted = low_bits(max(number - done, 0)) ^ back
        count += bit_count(ranks_between(ranks, start + done, low, high) & wanted)
    return -count if back else count


@inline
def _sliver(crossed: Array, start: int, stop: int, low: int, high: int) -> int:
    """The same on the second axis, for the few ranks that dropping bits has passed over."""
    count = bit_count(few_between(crossed, (1, start), low, high) & low_bits(stop - start))
    for j in range(start + WIDTH, stop, WIDTH):
        count += bit_count(few_between(crossed, (1, j), low, high) & low_bits(stop - j))
    return count


@bare_kernel
def _count(
    strips: Array,
    other_strips: Array,
    side: int,
    crossed: Array,
    coarse: Array,
    grid: Array,
    shift: int,
    dropped: int | None,
    out: Array,
    begin: int,
    end: int,
) -> None:
    """`side` is the line of `crossed` that is in the order of the axis of `strips`."""
    half, across, back = 1 << shift - 1, coarse[0], coarse[1]
    for i in range(begin, end):
        row = np.uintp(i)
        if crossed.itemsize > 2 and i + _AHEAD < end:
            # A large square is not in the cache.
            for bound in range(2):
                own = signed(strips[bound, row + np.uintp(_AHEAD)])
                other = signed(other_strips[bound, row + np.uintp(_AHEAD)])
                prefetch(coarse, (side, own))
                prefetch(coarse, (1 - side, other))
                if dropped is not None:
                    prefetch(crossed, (1, own if side else other))
                    for corner in range(2):
                        other = signed(other_strips[corner, row + np.uintp(_AHEAD)])
                        cell = own + half >> shift, other + half >> shift
                        prefetch(grid, (cell[1], cell[0]) if side else cell)
        left, right = signed(strips[0, row]), signed(strips[1, row])
        low, high = signed(other_strips[0, row]), signed(other_strips[1, row])
        if right - left <= 2 * RUN:
            head = ranks_between(crossed, (side, left), low, high) & low_bits(right - left)
            rest = low_bits(right - left - RUN if right - left > RUN else 0)
            rest &= ranks_between(crossed, (side, left + RUN), low, high)
            out[row] = bit_count(head) + bit_count(rest)
            continue
        if side:
            left, right, low, high = low, high, left, right
        a, b = np.uintp(left + half >> shift), np.uintp(right + half >> shift)
        c, d = np.uintp(low + half >> shift), np.uintp(high + half >> shift)
        count = grid[b, d] - grid[a, d] - grid[b, c] + grid[a, c]
        west, east = signed(a) << shift, signed(b) << shift
        lower, upper = low, high
        if dropped is not None:
            lower, upper = low >> dropped, high >> dropped
            count += _sliver(crossed, upper << dropped, high, left, right)
            count -= _sliver(crossed, lower << dropped, low, left, right)
            low, high = lower << dropped, upper << dropped
            west, east = west >> dropped, east >> dropped
        count += _edge(across, half, right, lower, upper) - _edge(across, half, left, lower, upper)
        out[row] = count + _edge(back, half, high, west, east) - _edge(back, half, low, west, east)
