"""Counting the rows in three strips at once, for boxes that are all of one size.

As in `rectangles`, a coarse grid covers most of a box and its six thin faces are scanned. The grid
is never held whole: boxes of one size move steadily along an axis, and take one plane with them.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np

from whichway.core.arrays import Array
from whichway.core.compiled import bare_kernel, inline, kernel, signed
from whichway.core.kernels.axis import Axis
from whichway.core.kernels.integers import RUN, bit_count, low_bits, ranks_between
from whichway.core.kernels.lanes import prefetch
from whichway.core.kernels.rectangles import lines_of_ranks
from whichway.core.parallel import spread_range

_AHEAD, _PART, _COUNTS = 12, 1 << 15, 6
_OTHERS = (1, 2), (0, 2), (0, 1)


def count_in_cuboids(axes: Sequence[Axis], strips: Sequence[Array]) -> Array:
    """How many rows lie in each row's strips on the first two axes; on the last two; and on all."""
    size = axes[0].size
    # Faces grow thinner, and planes larger, with the number of cells.
    shift = max(size.bit_length() // 2 + 1, 7)
    # A row's bounds and then its counts lie together, so that it costs one cache miss in each pass.
    records = np.zeros((size, _COUNTS + 3), np.int32)
    for axis, strip in enumerate(strips):
        records[:, 2 * axis], records[:, 2 * axis + 1] = strip[:2]
    length = (size >> shift) + 1 << shift
    crossed = lines_of_ranks(length, np.uint32)
    runs = lines_of_ranks(length, np.uint16 if length < RUN << 16 else np.uint32)
    crossed[:, size:] = length
    for axis, others in enumerate(_OTHERS):
        for line, other in zip(crossed, others, strict=True):
            line[:size] = axes[other].ranks.take(axes[axis].order)
        np.floor_divide(crossed, RUN, out=runs, casting="unsafe")
        faces = partial(_faces, axis, *others, axes[axis].order, crossed, runs, shift, records)
        spread_range(faces, size, _PART)
    plane, slabs = np.zeros(((size >> shift) + 2,) * 2, np.int32), np.zeros(2, np.intp)
    cells = _by_slab(axes[0].order, axes[1].ranks, axes[2].ranks, shift)
    for start in range(0, size, _PART):
        _sweep(axes[1].order, cells, shift, plane, slabs, records, start, min(start + _PART, size))
    return records[:, _COUNTS:].T


@inline
def _next_row(order: Array, rank: int, records: Array) -> int:
    ahead = signed(order[min(rank + _AHEAD, len(order) - 1)])
    prefetch(records, (ahead, 0))
    prefetch(records, (ahead, _COUNTS + 2))
    return np.uintp(order[rank])  # type: ignore[return-value]


@inline
def _cell(rank: int, shift: int) -> int:
    """The nearest line of the grid."""
    return (signed(rank) + (1 << shift - 1)) >> shift


@inline
def _ends(records: Array, row: int, axis: int, moved: bool) -> tuple[int, int]:
    whole = -RUN if moved else -1
    return records[row, 2 * axis] & whole, records[row, 2 * axis + 1] & whole


@inline
def _in_runs(records: Array, row: int, axis: int, moved: bool, shift: int) -> tuple[int, int]:
    low, high = signed(records[row, 2 * axis]), signed(records[row, 2 * axis + 1])
    if moved:
        low, high = _cell(low, shift) << shift, _cell(high, shift) << shift
    return low // RUN, high // RUN


@bare_kernel
def _faces(
    axis: int,
    one: int,
    other: int,
    order: Array,
    crossed: Array,
    runs: Array,
    shift: int,
    records: Array,
    begin: int,
    end: int,
) -> None:
    """Add what is lost by moving each box's ends on `axis` to a whole run, and on to the grid.

    Every axis makes the first move before any makes the second, which can thus go by `runs`, in
    sixteen bits. In each move, the earlier axes have gone first.
    """
    for rank in range(begin, end):
        row = _next_row(order, rank, records)
        exact = _ends(records, row, one, one < axis) + _ends(records, row, other, other < axis)
        a, b = _in_runs(records, row, one, one < axis, shift)
        c, d = _in_runs(records, row, other, other < axis, shift)
        with_one = with_other = with_both = 0
        for side in range(2):
            bound = signed(records[row, 2 * axis + side])
            line, part = _cell(bound, shift) << shift, bound & -RUN
            ones = others = both = 0
            for j in range(min(line, part), max(line, part), RUN):
                first, second = ranks_between(runs, (0, j), a, b), ranks_between(runs, (1, j), c, d)
                ones, others = ones + bit_count(first), others + bit_count(second)
                both += bit_count(first & second)
            first = ranks_between(crossed, (0, part), exact[0], exact[1]) & low_bits(bound - part)
            second = ranks_between(crossed, (1, part), exact[2], exact[3]) & low_bits(bound - part)
            sign = 1 if line <= part else -1
            with_one = sign * ones + bit_count(first) - with_one
            with_other = sign * others + bit_count(second) - with_other
            with_both = sign * both + bit_count(first & second) - with_both
        records[row, _COUNTS] += with_one if axis < 2 else 0
        records[row, _COUNTS + 1] += with_other if axis > 0 else 0
        records[row, _COUNTS + 2] += with_both


@kernel
def _by_slab(order: Array, middle: Array, last: Array, shift: int) -> Array:
    """Each row's cell on the outer axes, by slab of the middle axis and then along the first."""
    cells, free = np.empty((len(order), 2), np.int32), np.arange(0, len(order), 1 << shift)
    for rank in range(len(order)):
        row = np.uintp(order[rank])
        slab = np.uintp(middle[row] >> shift)
        cells[free[slab], 0], cells[free[slab], 1] = rank >> shift, last[row] >> shift
        free[slab] += 1
    return cells


@kernel
def _sweep(
    order: Array,
    cells: Array,
    shift: int,
    plane: Array,
    slabs: Array,
    records: Array,
    begin: int,
    end: int,
) -> None:
    """Add the whole cells. `plane` counts, below each corner, the rows between the two `slabs`."""
    running, top = np.empty(len(plane), np.int32), len(plane) - 1
    for rank in range(begin, end):
        row = _next_row(order, rank, records)
        for side in range(2):
            while slabs[side] < _cell(records[row, 2 + side], shift):
                i, stop = slabs[side] << shift, min(slabs[side] + 1 << shift, len(cells))
                for column in range(len(plane)):
                    running[column] = 0
                for line in range(1, len(plane)):
                    while i < stop and cells[i, 0] < line:
                        later = running[cells[i, 1] + 1 :]
                        for column in range(len(later)):
                            later[column] += 2 * side - 1
                        i += 1
                    for column in range(len(plane)):
                        plane[line, column] += running[column]
                slabs[side] += 1
        a, b = np.uintp(_cell(records[row, 0], shift)), np.uintp(_cell(records[row, 1], shift))
        c, d = np.uintp(_cell(records[row, 4], shift)), np.uintp(_cell(records[row, 5], shift))
        records[row, _COUNTS] += plane[b, top] - plane[a, top]
        records[row, _COUNTS + 1] += plane[top, d] - plane[top, c]
        records[row, _COUNTS + 2] += plane[b, d] - plane[a, d] - plane[b, c] + plane[a, c]
