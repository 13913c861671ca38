"""Counting along one sorted axis, in the max norm.

The points within a radius on that axis are a strip of the sorted order. Differences are compared
with the radius, as a distance would be: bounds of the form `value ± radius` round otherwise.
"""

import numpy as np

from whichway.compiled import inline, kernel
from whichway.kernels.lanes import WIDTH, Array, Mask, first, load, magnitude, tally
from whichway.parallel import spread_range

_BLOCK = 64
_PART = 8192


class Strips:
    """For each row, the strip of rows whose `values` are strictly within its radius."""

    def __init__(self, values: Array, order: Array, radii: Array) -> None:
        self.order, self.size = order, len(order)
        self.radii, self.bounds = np.empty(self.size), np.empty((2, self.size), np.intp)
        self.counts = np.empty(self.size, np.intp)
        _find_bounds(values, order, radii, self.radii, self.bounds, self.counts)

    def count(self, points: Array, shared: range) -> Array:
        """Count within each row's radius on three sets of axes.

        They are `shared`, whose first is the sorted one; those with all the axes before them;
        and those with all the axes after them.
        """
        arranged, out = _arrange(points, self.order), np.empty((3, self.size), np.intp)
        given = arranged, shared.start, shared.stop, self.order, self.radii, self.bounds
        spread_range(lambda start, stop: _scan(*given, start, stop, out), self.size, _PART)
        return out


@kernel
def suborder(order: Array, times: Array) -> Array:
    """From the order that sorts a series, the order that sorts its samples at `times`."""
    rows = np.full(len(order), -1)
    for row in range(len(times)):
        rows[times[row]] = row
    out, count = np.empty(len(times) + 1, np.intp), 0
    for time in order:
        out[count] = rows[time]
        count += rows[time] >= 0
    return out[:count]


@kernel
def _find_bounds(
    values: Array, order: Array, row_radii: Array, radii: Array, bounds: Array, counts: Array
) -> None:
    size = len(order)
    # An infinity at each end stops every search.
    line = np.empty(size + 2)
    line[0], line[size + 1] = -np.inf, np.inf
    for i in range(size):
        line[i + 1], radii[i] = values[np.uintp(order[i])], row_radii[np.uintp(order[i])]
    low, high = np.empty(_BLOCK, np.intp), np.empty(_BLOCK, np.intp)
    for start in range(0, size, _BLOCK):
        lanes = min(_BLOCK, size - start)
        centres, reach, widest = line[start + 1 :], radii[start:], 0.0
        for i in range(lanes):
            low[i] = high[i] = start + i + 1
            widest = max(widest, reach[i])
        step = 1
        while (
            centres[0] - line[max(start + 1 - step, 0)] < widest
            or line[min(start + lanes + step, size + 1)] - centres[lanes - 1] < widest
        ):
            step *= 2
        # Steps of this and less add up to more than any strip in the block reaches.
        step = max(step, _BLOCK)
        # The block's binary searches advance together, so none waits for its own loads.
        while step:
            for i in range(lanes):
                down, up = max(low[i] - step, 0), min(high[i] + step, size + 1)
                low[i] = down if centres[i] - line[np.uintp(down)] < reach[i] else low[i]
                high[i] = up if line[np.uintp(up)] - centres[i] < reach[i] else high[i]
            step //= 2
        for i in range(lanes):
            stop = high[i] if reach[i] > 0 else low[i] - 1
            bounds[0, start + i], bounds[1, start + i] = low[i] - 1, stop
            counts[np.uintp(order[start + i])] = stop - low[i] + 1


@kernel
def _arrange(points: Array, order: Array) -> Array:
    out = np.empty((len(points), len(order) + WIDTH))
    for axis in range(len(points)):
        for i in range(len(order)):
            out[axis, i] = points[axis, np.uintp(order[i])]
    return out


@inline
def _near(points: Array, axis: int, start: int, centre: float, radius: float) -> Mask:
    return magnitude(load(points, (axis, start)) - centre) < radius


@kernel
def _scan(
    points: Array,
    shared_start: int,
    shared_stop: int,
    order: Array,
    radii: Array,
    bounds: Array,
    begin: int,
    end: int,
    out: Array,
) -> None:
    last = len(points) - 1
    for i in range(begin, end):
        radius, low, high = radii[i], bounds[0, i], bounds[1, i]
        head, tail = points[0, i], points[last, i]
        shared = before = after = 0
        if last == 2:
            # One axis in each set is by far the commonest case, and needs no inner loops.
            shared = high - low
            for j in range(low, high, WIDTH):
                inside = first(high - j)
                before += tally(inside & _near(points, 0, j, head, radius))
                after += tally(inside & _near(points, 2, j, tail, radius))
        else:
            for j in range(low, high, WIDTH):
                inside = first(high - j)
                for axis in range(shared_start + 1, shared_stop):
                    inside = inside & _near(points, axis, j, points[axis, i], radius)
                left = inside & _near(points, 0, j, head, radius)
                for axis in range(1, shared_start):
                    left = left & _near(points, axis, j, points[axis, i], radius)
                right = inside & _near(points, last, j, tail, radius)
                for axis in range(shared_stop, last):
                    right = right & _near(points, axis, j, points[axis, i], radius)
                shared += tally(inside)
                before += tally(left)
                after += tally(right)
        row = np.uintp(order[i])
        out[0, row], out[1, row], out[2, row] = shared, before, after
