"""Finding the leaves that matter in many dimensions, where sixteen queries share few of them.

The queries walk together only as far as a bundle of sixteen leaves. There each meets all the
leaves' boxes at once, and then the points of those that it reaches. That is done in single
precision with room for its rounding, so it loses nothing: what passes is measured again in double.
"""

import numpy as np

from whichway.core.arrays import Array
from whichway.core.compiled import inline, kernel, signed
from whichway.core.kernels.integers import list_bits, low_bits
from whichway.core.kernels.lanes import (
    WIDTH,
    Lanes,
    aligned,
    bits,
    copies,
    least,
    load,
    lowest_bit,
    most,
    splat,
    store,
)
from whichway.core.kernels.metrics import Chebyshev, Metric, extend, half_width, on_one_axis
from whichway.core.kernels.tree import (
    AXIS,
    RIGHT,
    STACK_SIZE,
    START,
    STOP,
    Bundles,
    Tree,
    next_leaf,
)

SIZE = WIDTH * WIDTH
# Bundles pay only if the points really fill many dimensions, so that a walk meets many leaves.
_FEWEST_AXES, _FEWEST_POINTS, _MANY_LEAVES = 5, 1500, 80
_SAMPLES, _MOST_WATCHED = 8, 320
# For each axis, a few times the rounding of single precision.
_SLACK = 1e-6

Room = tuple[Array, Array]


def search_tree(points: Array) -> Tree:
    """A tree in which its own points will look for neighbours, with bundles where they pay."""
    axes, size = points.shape
    if axes < _FEWEST_AXES or size < _FEWEST_POINTS:
        return Tree(points)
    tree, count = Tree(points, SIZE), -(-size // SIZE)
    if _leaves_met(Chebyshev(), tree.points, tree.boxes, tree.nodes) < _MANY_LEAVES:
        return tree
    leaves, boxes = (aligned((count * axes * n, WIDTH // 2)).view(np.float32) for n in (WIDTH, 2))
    tree.bundles = leaves, boxes, np.empty((count, axes + 1))
    _copy(tree.points, tree.boxes, tree.nodes, tree.bundles)
    return tree


@kernel
def _leaves_met(metric: Chebyshev, points: Array, boxes: Array, nodes: Array) -> float:
    """How many leaves a walk meets, on average, within half the width of a leaf of queries."""
    stack, met = np.empty(STACK_SIZE, np.int64), 0
    for sample in range(_SAMPLES):
        node = len(nodes) * (2 * sample + 1) // (2 * _SAMPLES)
        while nodes[node, RIGHT]:
            node += 1
        start, axis = nodes[node, START], nodes[node, AXIS]
        limits, stack[0], depth = splat((boxes[node, axis, 1] - boxes[node, axis, 0]) / 2), 0, 1
        for _ in range(_MOST_WATCHED):
            _, _, reach, depth = next_leaf(
                metric, points, start, limits, boxes, nodes, stack, depth
            )
            if not reach:
                break
            met += 1
    return met / _SAMPLES


@kernel
def _copy(points: Array, boxes: Array, nodes: Array, bundles: Bundles) -> None:
    """Measure each bundle from its own corner, in its own width, and make it a leaf of the walk."""
    (leaves, hulls, frames), axes, node = bundles, boxes.shape[1], 0
    while node < len(nodes):
        start, stop = nodes[node, START], nodes[node, STOP]
        if stop - start > SIZE:
            node += 1
            continue
        bundle, count, width = start // SIZE, (stop - start + WIDTH - 1) // WIDTH, 1e-140
        for axis in range(axes):
            frames[bundle, axis] = boxes[node, axis, 0]
            width = max(width, boxes[node, axis, 1] - boxes[node, axis, 0])
        frames[bundle, axes] = scale = 1 / width
        for own in range(node, node + 2 * count - 1):
            leaf = nodes[own, START] // WIDTH
            for axis in range(0 if nodes[own, RIGHT] else axes):
                origin, line = frames[bundle, axis], 2 * (bundle * axes + axis)
                values = (load(points, (axis, leaf * WIDTH)) - origin) * scale
                store(leaves, (leaf * axes + axis, 0), values)
                for end in range(2):
                    hulls[line + end, leaf % WIDTH] = (boxes[own, axis, end] - origin) * scale
        nodes[node, RIGHT] = 0
        node += 2 * count - 1


@kernel
def room_for(axes: int) -> Room:
    """What `near_leaves` works in."""
    return np.empty((axes + 1, WIDTH), np.float32), np.zeros(SIZE + WIDTH, np.int32)


@inline
def near_leaves(
    metric: Metric,
    bundles: Bundles,
    low: int,
    high: int,
    points: Array,
    start: int,
    limits: Lanes,
    asking: int,
    room: Room,
) -> int:
    """List, for the queries at `start` that have a bit in `asking`, the leaves of the bundle from
    `low` to `high` that may hold a point under their limits. Returns how many, for `listed`.
    """
    (leaves, hulls, frames), (queries, pairs) = bundles, room
    axes, bundle = len(queries) - 1, np.uintp(low // SIZE)
    scale, slack = frames[bundle, axes], axes * _SLACK
    for axis in range(axes):
        store(queries, (axis, 0), (load(points, (axis, start)) - frames[bundle, axis]) * scale)
    reach = (half_width(metric, limits) * scale + slack) * (1 + slack)
    store(queries, (axes, 0), on_one_axis(metric, reach))
    count, real = 0, low_bits((high - low + WIDTH - 1) // WIDTH)
    while asking:
        query, asking = lowest_bit(asking), asking & asking - 1
        line = 2 * signed(bundle) * axes
        apart = on_one_axis(metric, _gap(hulls, line, copies(queries, (0, query))))
        for axis in range(1, axes):
            gap = _gap(hulls, line + 2 * axis, copies(queries, (axis, query)))
            apart = extend(metric, apart, gap)
        near = bits(apart <= copies(queries, (axes, query))) & real
        count += list_bits(pairs, count, near, query * WIDTH)
    kept, base, last = 0, low // WIDTH, count - 1
    # Four at once hide each other's latency.
    for i in range(0, count, 4):
        p, q = signed(pairs[np.uintp(i)]), signed(pairs[np.uintp(min(i + 1, last))])
        r, s = signed(pairs[np.uintp(min(i + 2, last))]), signed(pairs[np.uintp(min(i + 3, last))])
        a = on_one_axis(metric, _step(leaves, base, queries, p, signed(0)))
        b = on_one_axis(metric, _step(leaves, base, queries, q, signed(0)))
        c = on_one_axis(metric, _step(leaves, base, queries, r, signed(0)))
        d = on_one_axis(metric, _step(leaves, base, queries, s, signed(0)))
        for axis in range(1, axes):
            a = extend(metric, a, _step(leaves, base, queries, p, axis))
            b = extend(metric, b, _step(leaves, base, queries, q, axis))
            c = extend(metric, c, _step(leaves, base, queries, r, axis))
            d = extend(metric, d, _step(leaves, base, queries, s, axis))
        kept = _keep(room, kept, p, a, True)
        kept = _keep(room, kept, q, b, i + 1 < count)
        kept = _keep(room, kept, r, c, i + 2 < count)
        kept = _keep(room, kept, s, d, i + 3 < count)
    return kept


@inline
def listed(room: Room, i: int, low: int) -> tuple[int, int]:
    """One of the pairs that `near_leaves` found: its query's lane, and where its leaf starts."""
    pair = signed(room[1][np.uintp(i)])
    return pair >> 4, low + (pair & 15) * WIDTH


@inline
def _gap(hulls: Array, line: int, value: Lanes) -> Lanes:
    return value - most(least(value, load(hulls, (line + 1, 0))), load(hulls, (line, 0)))


@inline
def _step(leaves: Array, base: int, queries: Array, pair: int, axis: int) -> Lanes:
    line = (base + (pair & 15)) * (len(queries) - 1) + axis
    return load(leaves, (line, 0)) - copies(queries, (axis, pair >> 4))


@inline
def _keep(room: Room, kept: int, pair: int, apart: Lanes, real: bool) -> int:
    queries, pairs = room
    pairs[np.uintp(kept)] = pair
    return kept + ((bits(apart <= copies(queries, (len(queries) - 1, pair >> 4))) != 0) & real)
