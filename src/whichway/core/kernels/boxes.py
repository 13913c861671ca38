"""Counting the rows in a box about each row, in the spaces that transfer entropy compares.

The axes are of three kinds: those `given`, those before them and those after. A box holds what is
strictly nearer than its radius for each kind. Rows up to `theiler` steps away are not counted, but
the row itself is. This module picks the cheapest way to count; all give the same.
"""

from collections.abc import Callable

import numpy as np

from whichway.core.arrays import Array
from whichway.core.compiled import kernel
from whichway.core.kernels.axis import Axis
from whichway.core.kernels.lanes import WIDTH, load, magnitude, padded, splat, store, where
from whichway.core.kernels.rectangles import count_overlaps
from whichway.core.kernels.strips import count_in_strips
from whichway.core.kernels.tree import Tree
from whichway.core.parallel import spread

# How long strips may be on average, for scanning them to cost less than making tables.
_LONGEST_STRIPS = 400
# From this many rows on three axes, a grid costs less than bit sets.
_ROWS_FOR_A_GRID = 10_000

Axes = Callable[[int], Axis]
"""Gives any coordinate of the rows, sorted."""
Radii = tuple[Array, Array, Array]
"""For the axes before, given and after."""


def count_in_boxes(
    tree: Tree, axes: Axes, given: range, radii: Radii, times: Array | None, theiler: int
) -> list[Array]:
    """The counts on the axes `given`, on those and the ones before, and on those and the ones
    after. Everything is in tree order. With nothing given there must be just two axes.
    """
    counts = _count(tree, axes, given, radii)
    if times is None or not theiler:
        return counts
    points, by_row = tree.restore(tree.points[:-1, : tree.size]), tree.restore(np.array(radii))
    near = _in_window(points, given, by_row, times, theiler).take(tree.rows, axis=1)
    return [count - less for count, less in zip(counts, near, strict=False)]


def _count(tree: Tree, axes: Axes, given: range, radii: Radii) -> list[Array]:
    def strips(axis: int) -> Array:
        own = radii[(axis >= given.start) + (axis >= given.stop)]
        return axes(axis).strips(tree.points[axis], own)

    shared, middle = axes(given.start), strips(given.start)
    if tree.axes == 2:
        return [np.full(tree.size, tree.size, np.int32), strips(0)[2], middle[2]]
    few = tree.size <= _LONGEST_STRIPS
    if tree.axes == 3 and not few:
        sides = spread(
            lambda side: count_overlaps(shared, axes(side), middle, strips(side)),
            (0, 2),
            rows=tree.size // 8,
        )
        return [middle[2], *sides]
    if few or middle[2].sum() <= _LONGEST_STRIPS * tree.size:
        ranks = shared.ranks.take(tree.rows)
        return list(count_in_strips(tree.points[:-1], radii, ranks, middle, given))
    from whichway.core.kernels.bitsets import count_in_bitsets

    every = [middle if axis == given.start else strips(axis) for axis in range(tree.axes)]
    places = tree.restore(np.arange(tree.size))
    return list(count_in_bitsets([*map(axes, range(tree.axes))], every, given, places)[:3])


def count_in_cubes(
    points: Array, axes: Axes, given: range, radius: float, times: Array, theiler: int
) -> Array:
    """As `count_in_boxes` for one radius, in the rows' order, and with a count on all the axes."""
    from whichway.core.kernels.bitsets import count_in_bitsets
    from whichway.core.kernels.cuboids import count_in_cuboids

    size = points.shape[1]
    every, radii = [*map(axes, range(len(points)))], np.full(size, radius)
    strips = [axis.strips(line, radii) for axis, line in zip(every, points, strict=True)]
    if len(points) == 3 and size >= _ROWS_FOR_A_GRID:
        counts = np.vstack([strips[1][2], count_in_cuboids(every, strips)])
    else:
        counts = count_in_bitsets(every, strips, given, np.arange(size))
    if theiler:
        counts -= _in_window(points, given, np.array([radii] * 3), times, theiler)
    return counts


def _in_window(points: Array, given: range, radii: Array, times: Array, theiler: int) -> Array:
    out = np.empty((4, len(times) + WIDTH))
    arrays = padded(points), padded(radii), padded(times)
    _window(*arrays, given.start, given.stop, len(times), theiler, out)
    return out[:, : len(times)].astype(np.int32)


@kernel
def _window(
    points: Array,
    radii: Array,
    times: Array,
    given_start: int,
    given_stop: int,
    size: int,
    theiler: int,
    out: Array,
) -> None:
    for start in range(0, size, WIDTH):
        time = load(times, start)
        shared = left = right = joint = splat(0.0)
        for j in range(max(start - theiler, 0), min(start + WIDTH + theiler, size)):
            steps = magnitude(time - times[j])
            before = given = after = (steps > 0.0) & (steps <= theiler)
            for axis in range(len(points)):
                apart = magnitude(load(points, (axis, start)) - points[axis, j])
                if axis < given_start:
                    before = before & (apart < load(radii, (0, start)))
                elif axis < given_stop:
                    given = given & (apart < load(radii, (1, start)))
                else:
                    after = after & (apart < load(radii, (2, start)))
            shared = where(given, shared + 1.0, shared)
            left = where(given & before, left + 1.0, left)
            right = where(given & after, right + 1.0, right)
            joint = where(given & before & after, joint + 1.0, joint)
        store(out, (0, start), shared)
        store(out, (1, start), left)
        store(out, (2, start), right)
        store(out, (3, start), joint)
