"""What lies within a radius of each point: counts, sums, or the points themselves.

"Within" always means strictly nearer, with the point itself included. A box that lies wholly
inside a radius is taken whole, so crowds of equal points cost no more than sparse ones.
Every array with an entry for each point is in tree order.
"""

from functools import partial

import numpy as np

from whichway.core.arrays import Array
from whichway.core.compiled import inline, kernel
from whichway.core.kernels import sieve
from whichway.core.kernels.bundles import SIZE, listed, near_leaves, room_for
from whichway.core.kernels.lanes import (
    WIDTH,
    bits,
    from_bits,
    load,
    lowest_bit,
    magnitude,
    pack,
    padded,
    splat,
    store,
    tally,
    total,
    where,
)
from whichway.core.kernels.metrics import (
    FEW_QUERIES,
    Metric,
    distances,
    farthest_corner,
    nearest_corner,
)
from whichway.core.kernels.sifted import sums_sifted
from whichway.core.kernels.tree import (
    RIGHT,
    STACK_SIZE,
    START,
    STOP,
    Bundles,
    Tree,
    children,
    next_leaf,
)

_HANDY = 2 * WIDTH


@kernel
def inclusive(radii: Array, margin: float) -> Array:
    """The radii for which `distance < radius` means `distance <= radii - margin`."""
    out = np.empty(len(radii))
    words = out.view(np.int64)
    for i in range(len(radii)):
        out[i] = radii[i] - margin
    for i in range(len(radii)):
        # The next float up from a positive one has the next bit pattern.
        words[i] = max(words[i] + 1, 0)
    return out


def count_within(tree: Tree, metric: Metric, radii: Array, enough: float = np.inf) -> Array:
    """For each point, how many are within its radius. Counting may stop at `enough`."""
    out = np.empty((1, tree.size + WIDTH))
    given = metric, tree.points, tree.boxes, tree.nodes, tree.bundles, radii, float(enough), None
    tree.in_parts(lambda start, stop: _count(*given, start, stop, out))
    return out[0, : tree.size].astype(np.intp)


def sum_within(tree: Tree, metric: Metric, radii: Array, values: Array) -> Array:
    """For each point, how many are within its radius, and the sum of their `values`."""
    out, sifts = np.empty((2, tree.size + WIDTH)), sieve.suits(tree)
    if sifts:
        left = sieve.sift(tree, sums_sifted, 0, metric, padded(radii), padded(values), out)
        if not left:
            return out[:, : tree.size]
    running = np.zeros((2, tree.size + WIDTH))
    running[0, : tree.size] = values
    np.cumsum(values, out=running[1, 1 : tree.size + 1])
    arrays = tree.points, tree.boxes, tree.nodes, tree.bundles
    walk = partial(_count, metric, *arrays, radii, np.inf, running)
    if sifts:
        for start in left:
            walk(start, min(start + WIDTH, tree.size), out)
    else:
        tree.in_parts(lambda start, stop: walk(start, stop, out))
    return out[:, : tree.size]


@kernel
def _count(
    metric: Metric,
    points: Array,
    boxes: Array,
    nodes: Array,
    bundles: Bundles | None,
    radii: Array,
    enough: float,
    values: Array | None,
    begin: int,
    end: int,
    out: Array,
) -> None:
    axes = boxes.shape[1]
    stack, buffer = np.empty((STACK_SIZE, 2), np.int64), np.empty(WIDTH)
    if bundles is not None:
        room = room_for(axes)
    for start in range(begin, end, WIDTH):
        for i in range(WIDTH):
            buffer[i] = radii[start + i] if start + i < end else 0.0
        radius, counts, sums = load(buffer, 0), splat(0.0), splat(0.0)
        if bundles is not None and enough < np.inf:
            # The points that are next in the tree are often enough by themselves.
            for j in range(start & -_HANDY, min((start & -_HANDY) + _HANDY, nodes[0, STOP])):
                inside = distances(metric, points, start, points, j, axes) < radius
                counts = where(inside, counts + 1.0, counts)
            counts = where(counts < enough, 0.0, counts)
        stack[0, 0], stack[0, 1], depth = 0, -1, 1
        while depth:
            depth -= 1
            node, asking = stack[depth, 0], from_bits(stack[depth, 1]) & (counts < enough)
            while True:
                asking = asking & (nearest_corner(metric, points, start, boxes, node) < radius)
                if not bits(asking):
                    break
                low, high = nodes[node, START], nodes[node, STOP]
                whole = asking & (farthest_corner(metric, points, start, boxes, node) < radius)
                counts = where(whole, counts + (high - low), counts)
                if values is not None:
                    sums = where(whole, sums + (values[1, high] - values[1, low]), sums)
                asking = asking ^ whole
                if not bits(asking):
                    break
                if nodes[node, RIGHT]:
                    node, stack[depth, 0] = children(points, start, boxes, nodes, node)
                    stack[depth, 1] = bits(asking)
                    depth += 1
                    continue
                reach = where(asking, radius, 0.0)
                # If few queries have come this far, each meets all the leaf's points at once.
                few, pairs = bits(asking), tally(asking)
                if bundles is not None:
                    pairs = near_leaves(metric, bundles, low, high, points, start, reach, few, room)
                elif pairs > FEW_QUERIES:
                    for j in range(low, high):
                        inside = distances(metric, points, start, points, j, axes) < reach
                        counts = where(inside, counts + 1.0, counts)
                        if values is not None:
                            sums = where(inside, sums + values[0, j], sums)
                    break
                for i in range(pairs):
                    query, leaf, few = lowest_bit(few | 1 << WIDTH), low, few & few - 1
                    if bundles is not None:
                        query, leaf = listed(room, i, low)
                    own = from_bits(1 << query)
                    apart = distances(metric, points, leaf, points, start + query, axes)
                    inside = apart < buffer[query]
                    counts = where(own, counts + tally(inside), counts)
                    if values is not None:
                        found = total(where(inside, load(values, (0, leaf)), 0.0))
                        sums = where(own, sums + found, sums)
                break
        store(out, (0, start), counts)
        if values is not None:
            store(out, (1, start), sums)


def sum_in_window(
    metric: Metric, points: Array, radii: Array, values: Array, times: Array, theiler: int
) -> Array:
    """As `sum_within`, for the other rows within `theiler` steps alone, and in the rows' order."""
    out = np.empty((2, len(times) + WIDTH))
    _window(metric, padded(points), padded(radii), values, padded(times), theiler, out)
    return out[:, : len(times)]


@kernel
def _window(
    metric: Metric,
    points: Array,
    radii: Array,
    values: Array,
    times: Array,
    theiler: int,
    out: Array,
) -> None:
    for start in range(0, len(values), WIDTH):
        time, radius, counts, sums = load(times, start), load(radii, start), splat(0.0), splat(0.0)
        for j in range(max(start - theiler, 0), min(start + WIDTH + theiler, len(values))):
            steps = magnitude(time - times[j])
            inside = distances(metric, points, start, points, j, len(points)) < radius
            inside = inside & (steps > 0.0) & (steps <= theiler)
            counts, sums = (
                where(inside, counts + 1.0, counts),
                where(inside, sums + values[j], sums),
            )
        store(out, (0, start), counts)
        store(out, (1, start), sums)


@inline
def collect_within(
    metric: Metric,
    centre: Array,
    radius: float,
    tree: tuple[Array, Array, Array],
    stack: Array,
    depth: int,
    values: Array,
    out: Array,
) -> tuple[int, int]:
    """Walk on, copying to `out` the points near `centre`, and their `values` below them.

    `centre` holds one point sixteen times over. Returns when `out` is full or the walk is over,
    with the number copied and the depth as in `next_leaf`.
    """
    points, boxes, nodes = tree
    axes, count = boxes.shape[1], 0
    while count + SIZE + 2 * WIDTH <= out.shape[1]:
        node, low, reach, depth = next_leaf(
            metric, centre, 0, splat(radius), boxes, nodes, stack, depth
        )
        if not reach:
            break
        for leaf in range(low, nodes[node, STOP], WIDTH):
            inside = distances(metric, points, leaf, centre, 0, axes) < radius
            for axis in range(axes):
                pack(out, (axis, count), load(points, (axis, leaf)), inside)
            count += pack(out, (axes, count), load(values, leaf), inside)
    return count, depth
