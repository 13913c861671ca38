"""Local conditional mutual information by the second algorithm of Kraskov et al. (2004).

The conditional form is that of Wibral, Vicente and Lindner (2014).
"""

import numpy as np

from whichway.core.arrays import Array
from whichway.core.compiled import kernel
from whichway.core.kernels.boxes import Axes, count_in_boxes
from whichway.core.kernels.bundles import listed, near_leaves, room_for
from whichway.core.kernels.integers import bit_count
from whichway.core.kernels.ksg import Ksg, harmonic
from whichway.core.kernels.lanes import WIDTH, highest, load, lowest_bit, magnitude, where
from whichway.core.kernels.metrics import Chebyshev, distances
from whichway.core.kernels.radii import kth_distances
from whichway.core.kernels.tree import STACK_SIZE, STOP, Bundles, Library, Tree, next_leaf
from whichway.core.kernels.within import inclusive


class Ksg2(Ksg):
    """Counts within the smallest box that holds all k neighbours, faces included."""

    def local(self, tree: Tree, given: range, times: Array | None, axes: Axes) -> Array:
        radii = kth_distances(tree, Chebyshev(), self.k, times, self.theiler)
        # Neighbours at distance 0 have no extent, so a crowd of equal rows need not be searched.
        limits = np.zeros(tree.size + WIDTH)
        limits[: tree.size] = inclusive(radii, 0.0) * (radii > 0)
        extents = np.zeros((tree.axes, tree.size + WIDTH))
        search = Chebyshev(), tree.library(times), tree.bundles, limits, self.theiler
        tree.in_parts(lambda start, stop: _extents(*search, start, stop, extents))
        before, shared, after = (
            inclusive(part[:, : tree.size].max(axis=0), 0.0)
            for part in np.split(extents, [given.start, given.stop])
        )
        counts = count_in_boxes(tree, axes, given, (before, shared, after), times, self.theiler)
        out = np.empty(tree.size)
        _combine(harmonic(tree.size), self.k, counts[0], counts[1], counts[2], out)
        return out


@kernel
def _combine(digamma: Array, k: int, given: Array, left: Array, right: Array, out: Array) -> None:
    """Each side's term is ψ(n) − 1 / n, where n leaves out the row itself."""
    for i in range(len(given)):
        term = digamma[k] - 2 / k + digamma[np.uintp(given[i] - 1)]
        for others in (left[i] - 1, right[i] - 1):
            term -= digamma[np.uintp(others)] - 1 / others
        out[i] = term


@kernel
def _extents(
    metric: Chebyshev,
    library: Library,
    bundles: Bundles | None,
    limits: Array,
    theiler: int,
    begin: int,
    end: int,
    out: Array,
) -> None:
    """On each axis, the distance to the farthest of the neighbours that are within the limit."""
    (points, times, boxes, nodes), stack = library, np.empty(STACK_SIZE, np.int64)
    axes, room = len(out), room_for(len(out))
    for start in range(begin, end, WIDTH):
        limit, stack[0], depth = load(limits, start), 0, 1
        while True:
            node, low, reach, depth = next_leaf(
                metric, points, start, limit, boxes, nodes, stack, depth
            )
            if not reach:
                break
            pairs = bit_count(reach)
            if bundles is not None:
                high = nodes[node, STOP]
                pairs = near_leaves(metric, bundles, low, high, points, start, limit, reach, room)
            for i in range(pairs):
                query, leaf, reach = lowest_bit(reach | 1 << WIDTH), low, reach & reach - 1
                if bundles is not None:
                    query, leaf = listed(room, i, low)
                row = np.uintp(start + query)
                inside = distances(metric, points, leaf, points, start + query, axes) < limits[row]
                inside = inside & (magnitude(load(times, leaf) - times[row]) > theiler)
                for axis in range(axes):
                    apart = magnitude(load(points, (axis, leaf)) - points[axis, row])
                    out[axis, row] = max(highest(where(inside, apart, 0.0)), out[axis, row])
