"""Local conditional mutual information by the second algorithm of Kraskov et al. (2004).

The conditional form is that of Wibral, Vicente and Lindner (2014).
"""

import numpy as np

from whichway.core.arrays import Array
from whichway.core.compiled import kernel
from whichway.core.kernels.boxes import Boxes
from whichway.core.kernels.lanes import WIDTH, bits, load, magnitude, most, store, where
from whichway.core.kernels.metrics import Chebyshev, distances
from whichway.core.kernels.radii import kth_distances
from whichway.core.kernels.tree import STACK_SIZE, Library, Tree, next_leaf


def local_information(points: Array, given: range, times: Array, k: int, theiler: int) -> Array:
    """For each row, its term of I(axes before `given`; axes after it | the axes `given`)."""
    tree = Tree(points)
    radii = kth_distances(tree, Chebyshev(), k, times, theiler)
    # Neighbours at distance 0 have no extent, so a crowd of equal rows need not be searched.
    limits = np.zeros(tree.size + WIDTH)
    limits[: tree.size] = np.where(radii > 0, np.nextafter(radii, np.inf), 0.0)
    extents = np.zeros((tree.axes, tree.size + WIDTH))
    search = Chebyshev(), tree.library(times if theiler else None), limits, theiler
    tree.in_parts(lambda start, stop: _extents(*search, start, stop, extents))

    reach = np.empty_like(points)
    for part in (slice(given.start), slice(given.start, given.stop), slice(given.stop, None)):
        reach[part] = tree.restore(extents[part, : tree.size].max(axis=0))
    boxes = Boxes(points, reach, times, theiler)
    spaces = given, range(given.stop), range(given.start, tree.axes)
    shared, left, right = (boxes.count(space) - 1 for space in spaces)
    # ψ(n) + γ, where the γ cancels. Each side's term is ψ(n) − 1 / n.
    inverse = 1 / np.maximum(np.arange(tree.size), 1)
    digamma = np.cumsum(inverse) - inverse - 1
    side = digamma - inverse
    return np.asarray(digamma[k] - 2 / k + digamma[shared] - side[left] - side[right])


@kernel
def _extents(
    metric: Chebyshev,
    library: Library,
    limits: Array,
    theiler: int,
    begin: int,
    end: int,
    out: Array,
) -> None:
    """On each axis, the distance to the farthest of the neighbours that are within the limit."""
    (points, times, boxes, nodes), stack = library, np.empty(STACK_SIZE, np.int64)
    for start in range(begin, end, WIDTH):
        limit, time, stack[0], depth = load(limits, start), load(times, start), 0, 1
        while True:
            leaf, reach, depth = next_leaf(metric, points, start, limit, boxes, nodes, stack, depth)
            if not reach:
                break
            for j in range(leaf, leaf + WIDTH):
                inside = distances(metric, points, start, points, j, len(out)) < limit
                inside = inside & (magnitude(time - times[j]) > theiler)
                if bits(inside):
                    for axis in range(len(out)):
                        apart = magnitude(load(points, (axis, start)) - points[axis, j])
                        so_far = load(out, (axis, start))
                        store(out, (axis, start), where(inside, most(apart, so_far), so_far))
