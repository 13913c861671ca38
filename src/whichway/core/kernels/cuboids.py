"""Counting the rows in three strips at once, for boxes that are all of one size.

As in `rectangles`, a coarse grid covers most of a box and its six thin faces are scanned. The grid
is never held whole: boxes of one size move steadily along an axis, and take one plane with them.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np

from whichway.core.arrays import Array
from whichway.core.compiled import inline, kernel, signed
from whichway.core.kernels.axis import Axis
from whichway.core.kernels.integers import RUN, bit_count, ranks_between
from whichway.core.kernels.lanes import prefetch
from whichway.core.parallel import spread

_AHEAD, _PART = 12, 1 << 18


def count_in_cuboids(axes: Sequence[Axis], strips: Sequence[Array]) -> Array:
    """How many rows lie in each row's strips on the first two axes; on the last two; and on all."""
    size = axes[0].size
    # Faces grow thinner, and planes larger, with the number of cells.
    shift = size.bit_length() // 2 + 1
    bounds = np.empty((size, 3, 2), np.int32)
    for axis, strip in enumerate(strips):
        bounds[:, axis, 0], bounds[:, axis, 1] = strip[:2]

    def along(axis: int) -> Array:
        order, crossed = axes[axis].order, np.zeros((2, size + (1 << shift) + RUN), np.uint32)
        for line, other in enumerate((1 if axis == 0 else 0, 1 if axis == 2 else 2)):
            crossed[line, :size] = axes[other].ranks.take(order)
        counts = np.empty((size, 3), np.int32)
        steps = [partial(_faces, axis, order, bounds, crossed, shift, counts)]
        if axis == 1:
            plane = np.zeros(((size >> shift) + 2,) * 2, np.int32)
            cells = _by_slab(axes[0].order, axes[1].ranks, axes[2].ranks, shift)
            steps.append(partial(_sweep, order, bounds, cells, shift, plane, np.zeros(2, int), counts))
        for start in range(0, size, _PART):
            for step in steps:
                step(start, min(start + _PART, size))
        return counts.take(axes[axis].ranks, axis=0)

    first, second, third = spread(along, range(3), rows=size)
    return (first + second + third).T


@inline
def _cell(rank: int, shift: int) -> int:
    """The nearest line of the grid."""
    return (signed(rank) + (1 << shift - 1)) >> shift


@kernel
def _faces(
    axis: int,
    order: Array,
    bounds: Array,
    crossed: Array,
    shift: int,
    out: Array,
    begin: int,
    end: int,
) -> None:
    """What is lost by moving each box's ends on `axis` to the grid, after those on earlier axes."""
    one, other = 1 if axis == 0 else 0, 1 if axis == 2 else 2
    for rank in range(begin, end):
        if rank + _AHEAD < end:
            prefetch(bounds, (signed(order[rank + _AHEAD]), 0, 0))
            prefetch(bounds, (signed(order[rank + _AHEAD]), 2, 1))
        row = np.uintp(order[rank])
        a, b = signed(bounds[row, one, 0]), signed(bounds[row, one, 1])
        c, d = signed(bounds[row, other, 0]), signed(bounds[row, other, 1])
        if one < axis:
            a, b = _cell(a, shift) << shift, _cell(b, shift) << shift
        if other < axis:
            c, d = _cell(c, shift) << shift, _cell(d, shift) << shift
        with_one = with_other = with_both = 0
        for side in range(2):
            bound = signed(bounds[row, axis, side])
            line = _cell(bound, shift) << shift
            start, stop = min(bound, line), min(max(bound, line), len(order))
            ones = others = both = 0
            for j in range(start, stop, RUN):
                first = ranks_between(crossed, (0, j), stop - j, a, b)
                second = ranks_between(crossed, (1, j), stop - j, c, d)
                ones, others = ones + bit_count(first), others + bit_count(second)
                both += bit_count(first & second)
            sign = 1 if (line < bound) == side else -1
            with_one, with_other = with_one + sign * ones, with_other + sign * others
            with_both += sign * both
        out[rank, 0] = with_one if axis < 2 else 0
        out[rank, 1] = with_other if axis > 0 else 0
        out[rank, 2] = with_both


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
    bounds: Array,
    cells: Array,
    shift: int,
    plane: Array,
    slabs: Array,
    out: Array,
    begin: int,
    end: int,
) -> None:
    """Add the whole cells. `plane` counts, below each corner, the rows between the two `slabs`."""
    running, top = np.empty(len(plane), np.int32), len(plane) - 1
    for rank in range(begin, end):
        if rank + _AHEAD < end:
            prefetch(bounds, (signed(order[rank + _AHEAD]), 0, 0))
            prefetch(bounds, (signed(order[rank + _AHEAD]), 2, 1))
        row = np.uintp(order[rank])
        for side in range(2):
            while slabs[side] < _cell(bounds[row, 1, side], shift):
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
        a, b = np.uintp(_cell(bounds[row, 0, 0], shift)), np.uintp(_cell(bounds[row, 0, 1], shift))
        c, d = np.uintp(_cell(bounds[row, 2, 0], shift)), np.uintp(_cell(bounds[row, 2, 1], shift))
        out[rank, 0] += plane[b, top] - plane[a, top]
        out[rank, 1] += plane[top, d] - plane[top, c]
        out[rank, 2] += plane[b, d] - plane[a, d] - plane[b, c] + plane[a, c]
