"""Counting in the max norm by scanning the strip of rows that are near on one sorted axis."""

from functools import partial

import numpy as np

from whichway.core.arrays import Array
from whichway.core.compiled import inline, kernel
from whichway.core.kernels.lanes import WIDTH, Mask, first, load, magnitude, tally
from whichway.core.parallel import spread_range

_PART = 8192


def count_in_strips(
    points: Array, radii: tuple[Array, Array, Array], ranks: Array, strips: Array, shared: range
) -> Array:
    """Count within each point's radii on three sets of axes.

    They are `shared`, on whose first the points have `ranks` and `strips`; those with all the axes
    before them; and those with all the axes after them.
    """
    size = len(ranks)
    arranged, places = np.empty((len(points), size + WIDTH)), np.empty(size, np.intp)
    _arrange(points, ranks, arranged, places)
    out = np.empty((3, size), np.int32)
    given = arranged, shared.start, shared.stop, places, *radii, strips, out
    spread_range(partial(_scan, *given), size, _PART)
    return out


@kernel
def _arrange(points: Array, ranks: Array, out: Array, places: Array) -> None:
    for i in range(len(ranks)):
        places[np.uintp(ranks[i])] = i
    for axis in range(len(points)):
        for i in range(len(ranks)):
            out[axis, i] = points[axis, np.uintp(places[i])]


@inline
def _near(points: Array, axis: int, start: int, centre: float, radius: float) -> Mask:
    return magnitude(load(points, (axis, start)) - centre) < radius


@kernel
def _scan(
    points: Array,
    shared_start: int,
    shared_stop: int,
    places: Array,
    early_radii: Array,
    radii: Array,
    late_radii: Array,
    strips: Array,
    out: Array,
    begin: int,
    end: int,
) -> None:
    last = len(points) - 1
    for i in range(begin, end):
        place = np.uintp(places[i])
        early, radius, late = early_radii[place], radii[place], late_radii[place]
        low, high = np.intp(strips[0, place]), np.intp(strips[1, place])
        head, tail = points[0, i], points[last, i]
        shared = before = after = 0
        for j in range(low, high, WIDTH):
            inside = first(high - j)
            for axis in range(shared_start + 1, shared_stop):
                inside = inside & _near(points, axis, j, points[axis, i], radius)
            left = inside & _near(points, 0, j, head, early)
            for axis in range(1, shared_start):
                left = left & _near(points, axis, j, points[axis, i], early)
            right = inside & _near(points, last, j, tail, late)
            for axis in range(shared_stop, last):
                right = right & _near(points, axis, j, points[axis, i], late)
            shared += tally(inside)
            before += tally(left)
            after += tally(right)
        out[0, place], out[1, place], out[2, place] = shared, before, after
