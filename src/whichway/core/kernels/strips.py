"""Counting along one sorted axis, in the max norm.

The points within a radius on that axis are a strip of the sorted order. Differences are compared
with the radius, as a distance would be: bounds of the form `value ± radius` round otherwise.
"""

import numpy as np

from whichway.core.arrays import Array
from whichway.core.compiled import inline, kernel
from whichway.core.kernels.lanes import WIDTH, Mask, first, load, magnitude, store, tally
from whichway.core.parallel import spread_range

_BLOCK = 64
_PART = 8192


class Strips:
    """For each row, the strip of rows whose `values` are strictly within its radius.

    `bounds[row]` is where the strip starts and stops in `order`, which sorts the values.
    """

    def __init__(self, values: Array, radii: Array, order: Array) -> None:
        self.order, self.radii = order, radii
        size = len(order)
        self.bounds, self.counts = np.empty((size, 2), np.int32), np.empty(size, np.intp)
        # NumPy asks for huge pages, and Numba does not; it tells on long series.
        levels = np.empty(size + size // 8 + 20 * WIDTH)
        _find_bounds(values, order, radii, levels, self.bounds, self.counts)

    def count(self, points: Array, shared: range) -> Array:
        """Scan the strips, counting within each row's radius on three sets of axes.

        They are `shared`, whose first is the sorted one; those with all the axes before them;
        and those with all the axes after them.
        """
        arranged, out = _arrange(points, self.order), np.empty((3, len(self.order)), np.intp)
        given = arranged, shared.start, shared.stop, self.order, self.radii, self.bounds
        spread_range(lambda start, stop: _scan(*given, start, stop, out), len(self.order), _PART)
        return out


@kernel
def suborder(order: Array, samples: Array, rows: Array, offset: int) -> Array:
    """From the order that sorts a series, the order that sorts it at `samples[rows] + offset`."""
    places = np.empty(len(order), np.int32)
    for time in range(len(order)):
        places[time] = -1
    for place in range(len(rows)):
        places[np.uintp(samples[np.uintp(rows[place])] + offset)] = place
    out, count = np.empty(len(samples) + 1, np.intp), 0
    for i in range(len(order)):
        place = places[np.uintp(order[i])]
        out[np.uintp(count)] = place
        count += place >= 0
    return out[:count]


@kernel
def _find_bounds(
    values: Array, order: Array, radii: Array, levels: Array, bounds: Array, counts: Array
) -> None:
    """A sixteen-way search: each level holds the last of every sixteen values in the one below."""
    size = len(order)
    starts, top, count = np.empty(17, np.intp), 0, size
    for i in range(size):
        levels[i] = values[np.uintp(order[i])]
    starts[0] = 0
    while True:
        store(levels, starts[top] + count, np.inf)
        if count < WIDTH:
            break
        starts[top + 1] = starts[top] + count + WIDTH
        count //= WIDTH
        for i in range(count):
            levels[starts[top + 1] + i] = levels[starts[top] + i * WIDTH + WIDTH - 1]
        top += 1
    low, high, reach = np.empty(_BLOCK, np.intp), np.empty(_BLOCK, np.intp), np.empty(_BLOCK)
    for start in range(0, size, _BLOCK):
        rows, centres = order[start : start + _BLOCK], levels[start:]
        for i in range(len(rows)):
            low[i], high[i], reach[i] = 0, 0, radii[np.uintp(rows[i])]
        # The block's searches descend together, so that none waits for its own last step.
        for level in range(top, -1, -1):
            base = starts[level]
            for i in range(len(rows)):
                below, above = low[i] * WIDTH, high[i] * WIDTH
                low[i] = below + tally(centres[i] - load(levels, base + below) >= reach[i])
                high[i] = above + tally(load(levels, base + above) - centres[i] < reach[i])
        for i in range(len(rows)):
            row, stop = np.uintp(rows[i]), max(high[i], low[i])
            bounds[row, 0], bounds[row, 1] = low[i], stop
    for i in range(size):
        counts[i] = bounds[i, 1] - bounds[i, 0]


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
        row = np.uintp(order[i])
        radius, low, high = radii[row], int(bounds[row, 0]), int(bounds[row, 1])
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
        out[0, row], out[1, row], out[2, row] = shared, before, after
