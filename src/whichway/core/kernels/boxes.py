"""Counting the rows in a box about each row, whose half-widths may differ from axis to axis."""

import numpy as np

from whichway.core.arrays import Array
from whichway.core.compiled import inline, kernel
from whichway.core.kernels.axis import Axis
from whichway.core.kernels.lanes import (
    WIDTH,
    Mask,
    bits,
    first,
    from_bits,
    load,
    magnitude,
    most,
    padded,
    splat,
    store,
    where,
)
from whichway.core.kernels.rectangles import count_overlaps
from whichway.core.kernels.tree import RIGHT, STACK_SIZE, START, STOP, Tree


class Boxes:
    """The rows `points[axis, row]`, each with a box that reaches `reach[axis, row]` to each side.

    A box holds its faces. Rows up to `theiler` steps away are not counted, but the row itself is.
    """

    def __init__(self, points: Array, reach: Array, times: Array, theiler: int) -> None:
        self._points, self._times, self._theiler = points, times, theiler
        # The kernels count what is strictly nearer, and the next float has the next bit pattern.
        self._radii = (np.ascontiguousarray(reach).view(np.int64) + 1).view(float)
        self._strips: dict[int, tuple[Axis, Array]] = {}

    def count(self, space: range) -> Array:
        """For each row, the rows in its box on the axes of `space`."""
        points, radii = (each[space.start : space.stop] for each in (self._points, self._radii))
        if len(space) == 1:
            counts = self._strip(space[0])[1][2]
        elif len(space) == 2:
            (one, strips), (other, other_strips) = map(self._strip, space)
            counts = count_overlaps(one, other, strips, other_strips)
        else:
            tree = Tree(points)
            out = np.empty(tree.size + WIDTH)
            given = tree.points, tree.boxes, tree.nodes, tree.arrange(radii, 0.0)
            tree.in_parts(lambda start, stop: _count(*given, start, stop, out), 512)
            counts = tree.restore(out[: tree.size]).astype(np.intp)
        # Products of counts outgrow 32 bits.
        counts = counts.astype(np.intp, copy=False)
        if not self._theiler:
            return counts
        near = np.empty(len(counts) + WIDTH)
        times = padded(self._times)
        _count_in_window(padded(points), padded(radii), times, len(counts), self._theiler, near)
        return counts - near[: len(counts)].astype(np.intp)

    def _strip(self, axis: int) -> tuple[Axis, Array]:
        if axis not in self._strips:
            sorted_ = Axis.of(self._points[axis])
            self._strips[axis] = sorted_, sorted_.strips(self._points[axis], self._radii[axis])
        return self._strips[axis]


@inline
def _holds(points: Array, radii: Array, start: int, row: int, inside: Mask) -> Mask:
    """Which of the boxes at `start` hold a row, among those that are `inside`."""
    for axis in range(len(radii)):
        apart = magnitude(load(points, (axis, start)) - points[axis, np.uintp(row)])
        inside = inside & (apart < load(radii, (axis, start)))
    return inside


@kernel
def _count(
    points: Array, boxes: Array, nodes: Array, radii: Array, begin: int, end: int, out: Array
) -> None:
    stack = np.empty((STACK_SIZE, 2), np.int64)
    for start in range(begin, end, WIDTH):
        counts = splat(0.0)
        stack[0, 0], stack[0, 1], depth = 0, bits(first(end - start)), 1
        while depth:
            depth -= 1
            node = np.uintp(stack[depth, 0])
            meets = whole = from_bits(stack[depth, 1])
            for axis in range(len(radii)):
                centre, radius = load(points, (axis, start)), load(radii, (axis, start))
                below, above = centre - boxes[node, axis, 0], boxes[node, axis, 1] - centre
                meets = meets & (most(0.0 - below, 0.0 - above) < radius)
                whole = whole & (most(below, above) < radius)
            low, high = nodes[node, START], nodes[node, STOP]
            counts, asking = where(whole, counts + (high - low), counts), meets ^ whole
            if not bits(asking):
                continue
            if nodes[node, RIGHT]:
                stack[depth, 0], stack[depth + 1, 0] = nodes[node, RIGHT], np.intp(node) + 1
                stack[depth, 1] = stack[depth + 1, 1] = bits(asking)
                depth += 2
                continue
            # Four rows at once share their loads. The rows that fill up a leaf are in no box.
            for j in range(low, high, 4):
                a = b = c = d = asking
                for axis in range(len(radii)):
                    centre, radius = load(points, (axis, start)), load(radii, (axis, start))
                    a = a & (magnitude(centre - points[axis, np.uintp(j)]) < radius)
                    b = b & (magnitude(centre - points[axis, np.uintp(j + 1)]) < radius)
                    c = c & (magnitude(centre - points[axis, np.uintp(j + 2)]) < radius)
                    d = d & (magnitude(centre - points[axis, np.uintp(j + 3)]) < radius)
                counts = counts + (
                    (where(a, 1.0, 0.0) + where(b, 1.0, 0.0))
                    + (where(c, 1.0, 0.0) + where(d, 1.0, 0.0))
                )
        store(out, start, counts)


@kernel
def _count_in_window(
    points: Array, radii: Array, times: Array, size: int, theiler: int, out: Array
) -> None:
    for start in range(0, size, WIDTH):
        time, counts = load(times, start), splat(0.0)
        for j in range(max(start - theiler, 0), min(start + WIDTH + theiler, size)):
            steps = magnitude(time - times[j])
            inside = _holds(points, radii, start, j, (steps > 0.0) & (steps <= theiler))
            counts = where(inside, counts + 1.0, counts)
        store(out, start, counts)
