"""The distance from every point to its k-th neighbour."""

import numpy as np

from whichway.compiled import kernel
from whichway.kernels.lanes import (
    WIDTH,
    Array,
    aligned,
    least,
    load,
    magnitude,
    most,
    splat,
    store,
    where,
)
from whichway.kernels.metrics import Metric, extend
from whichway.kernels.tree import STACK_SIZE, Tree, next_leaf


def kth_distances(tree: Tree, metric: Metric, k: int, times: Array, theiler: int) -> Array:
    """For each row, the distance to its k-th nearest among those over `theiler` steps away."""
    out = np.empty(tree.size)
    stamps = tree.arrange(times) if theiler else tree.points[-1]
    tree.in_parts(
        lambda start, stop: _search(
            metric, tree.points, tree.boxes, tree.nodes, stamps, theiler, k, start, stop, out
        )
    )
    return out


@kernel
def _search(
    metric: Metric,
    points: Array,
    boxes: Array,
    nodes: Array,
    times: Array,
    theiler: int,
    k: int,
    begin: int,
    end: int,
    out: Array,
) -> None:
    axes = boxes.shape[1]
    stack = np.empty(STACK_SIZE, np.int64)
    best = aligned((k, WIDTH))
    for start in range(begin, end, WIDTH):
        for level in range(k):
            store(best, (level, 0), np.inf)
        stack[0], depth = 0, 1
        while True:
            limits = load(best, (k - 1, 0))
            leaf, reach, depth = next_leaf(
                metric, points, start, limits, boxes, nodes, stack, depth
            )
            if not reach:
                break
            # Four candidates at once hide the latency of the chain of minima.
            for j in range(leaf, leaf + WIDTH, 4):
                a = b = c = d = splat(0.0)
                for axis in range(axes):
                    query = load(points, (axis, start))
                    a = extend(metric, a, query - points[axis, j])
                    b = extend(metric, b, query - points[axis, j + 1])
                    c = extend(metric, c, query - points[axis, j + 2])
                    d = extend(metric, d, query - points[axis, j + 3])
                if theiler or leaf == start:
                    time = load(times, start)
                    a = where(magnitude(time - times[j]) > theiler, a, np.inf)
                    b = where(magnitude(time - times[j + 1]) > theiler, b, np.inf)
                    c = where(magnitude(time - times[j + 2]) > theiler, c, np.inf)
                    d = where(magnitude(time - times[j + 3]) > theiler, d, np.inf)
                for level in range(k):
                    kept = load(best, (level, 0))
                    kept, a = least(a, kept), most(a, kept)
                    kept, b = least(b, kept), most(b, kept)
                    kept, c = least(c, kept), most(c, kept)
                    kept, d = least(d, kept), most(d, kept)
                    store(best, (level, 0), kept)
        for j in range(start, min(start + WIDTH, end)):
            out[int(points[axes, j])] = best[k - 1, j - start]
