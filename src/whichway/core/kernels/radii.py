"""The few nearest neighbours of a leaf's sixteen points, kept sorted in a chain of minima."""

import numpy as np

from whichway.core.arrays import Array
from whichway.core.compiled import inline, kernel
from whichway.core.kernels import sieve
from whichway.core.kernels.bundles import SIZE, listed, near_leaves, room_for
from whichway.core.kernels.chain import push_four
from whichway.core.kernels.lanes import (
    WIDTH,
    Lanes,
    aligned,
    bits,
    least,
    load,
    magnitude,
    most,
    pack,
    splat,
    store,
    where,
)
from whichway.core.kernels.metrics import Metric, distances, four_distances, within_reach
from whichway.core.kernels.sifted import MOST_NEIGHBOURS, kth_sifted
from whichway.core.kernels.tree import STACK_SIZE, STOP, Bundles, Library, Tree, next_leaf


def kth_distances(tree: Tree, metric: Metric, k: int, times: Array | None, theiler: int) -> Array:
    """In tree order, the distance to each point's k-th nearest of those over `theiler` away."""
    out = np.empty(tree.size + WIDTH)
    given = metric, tree.library(times if theiler else None), theiler, k
    if bundles := tree.bundles:
        tree.in_parts(lambda start, stop: _search_bundles(*given, bundles, start, stop, out))
    elif theiler or k > MOST_NEIGHBOURS or not sieve.suits(tree):
        tree.in_parts(lambda start, stop: _search(*given, start, stop, out))
    else:
        for start in sieve.sift(tree, kth_sifted, k, metric, k, out):
            _search(*given, start, start + 1, out)
    return out[: tree.size]


@kernel
def _search(
    metric: Metric, library: Library, theiler: int, k: int, begin: int, end: int, out: Array
) -> None:
    stack, best = np.empty(STACK_SIZE, np.int64), aligned((k, WIDTH))
    points, times, _, _ = library
    for start in range(begin, end, WIDTH):
        find_few(metric, points, times, start, library, theiler, True, stack, best, None, best)
        store(out, start, load(best, (k - 1, 0)))


@kernel
def _search_bundles(
    metric: Metric,
    library: Library,
    theiler: int,
    k: int,
    bundles: Bundles,
    begin: int,
    end: int,
    out: Array,
) -> None:
    """A leaf's points meet each other first. After that, each query's finds in a bundle queue up
    in its own lane, and go into the chain together.
    """
    points, times, boxes, nodes = library
    axes, room = boxes.shape[1], room_for(boxes.shape[1])
    stack, best, queue = np.empty(STACK_SIZE, np.int64), aligned((k, WIDTH)), aligned((SIZE, WIDTH))
    queued, found = np.zeros(WIDTH, np.intp), np.empty(2 * WIDTH)
    for slot in range(SIZE):
        store(queue, (slot, 0), np.inf)
    for start in range(begin, end, WIDTH):
        for level in range(k):
            store(best, (level, 0), np.inf)
        for j in range(WIDTH):
            apart = magnitude(load(times, start) - times[start + j]) > theiler
            own = distances(metric, points, start, points, start + j, axes)
            store(queue, (j, 0), where(apart, own, np.inf))
        stack[0], depth, longest = 0, 1, WIDTH
        while True:
            for slot in range(0, longest, 4):
                a, b = load(queue, (slot, 0)), load(queue, (slot + 1, 0))
                push_four(best, 0, k, a, b, load(queue, (slot + 2, 0)), load(queue, (slot + 3, 0)))
                for used in range(slot, slot + 4):
                    store(queue, (used, 0), np.inf)
            limits, longest = load(best, (k - 1, 0)), 0
            node, low, reach, depth = next_leaf(
                metric, points, start, limits, boxes, nodes, stack, depth
            )
            if not reach:
                break
            high = nodes[node, STOP]
            for query in range(WIDTH):
                queued[query] = 0
            for i in range(
                near_leaves(metric, bundles, low, high, points, start, limits, reach, room)
            ):
                query, leaf = listed(room, i, low)
                if leaf == start:
                    continue
                near = distances(metric, points, leaf, points, start + query, axes)
                wanted = near < best[k - 1, query]
                if theiler:
                    wanted = wanted & (
                        magnitude(load(times, leaf) - times[start + query]) > theiler
                    )
                slot = queued[query]
                for j in range(pack(found, 0, near, wanted)):
                    queue[np.uintp(slot), query] = found[j]
                    slot += 1
                queued[query], longest = slot, max(longest, slot)
        store(out, start, load(best, (k - 1, 0)))


@inline
def _insert(best: Array, carried: Array, distance: Lanes, value: float) -> None:
    """Put a candidate into the chain behind any equals, and its value at the same place."""
    moving, placed = splat(value), distance < 0.0
    for level in range(len(best)):
        kept, other = load(best, (level, 0)), load(carried, (level, 0))
        placed = placed | (distance < kept)
        store(best, (level, 0), least(distance, kept))
        store(carried, (level, 0), where(placed, moving, other))
        distance, moving = most(distance, kept), where(placed, other, moving)


@inline
def find_few(
    metric: Metric,
    queries: Array,
    asked: Array,
    start: int,
    library: Library,
    theiler: int,
    same_tree: bool,
    stack: Array,
    best: Array,
    values: Array | None,
    carried: Array,
) -> None:
    """Fill `best` with the least distances from the queries at `start`, whose times are `asked`.

    `library` is a tree's points, times, boxes and nodes. If its points have `values`, those of the
    neighbours go to `carried`.
    """
    points, held, boxes, nodes = library
    for level in range(len(best)):
        store(best, (level, 0), np.inf)
    stack[0], depth = 0, 1
    while True:
        limits = load(best, (len(best) - 1, 0))
        _, leaf, reach, depth = next_leaf(
            metric, queries, start, limits, boxes, nodes, stack, depth
        )
        if not reach:
            return
        useful = within_reach(metric, queries, start, limits, reach, points, leaf, boxes.shape[1])
        for j in range(leaf, leaf + WIDTH, 4):
            if not useful >> j - leaf & 15:
                continue
            columns = j, j + 1, j + 2, j + 3
            a, b, c, d = four_distances(metric, queries, start, points, columns, boxes.shape[1])
            if theiler > 0 or leaf == start or not same_tree:
                time = load(asked, start)
                a = where(magnitude(time - held[j]) > theiler, a, np.inf)
                b = where(magnitude(time - held[j + 1]) > theiler, b, np.inf)
                c = where(magnitude(time - held[j + 2]) > theiler, c, np.inf)
                d = where(magnitude(time - held[j + 3]) > theiler, d, np.inf)
            if values is None:
                push_four(best, 0, len(best), a, b, c, d)
            elif bits(least(least(a, b), least(c, d)) < load(best, (len(best) - 1, 0))):
                _insert(best, carried, a, values[j])
                _insert(best, carried, b, values[j + 1])
                _insert(best, carried, c, values[j + 2])
                _insert(best, carried, d, values[j + 3])
