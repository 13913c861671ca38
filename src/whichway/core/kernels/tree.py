"""A k-d tree in flat arrays, whose leaves are one vector of points each.

Searches take the sixteen points of a leaf as their queries, one to a lane, and walk the tree once
for all of them. Every leaf but the last is full; the last is filled up with infinities.
"""

from collections.abc import Callable
from typing import TypeVar

import numpy as np
from numba.extending import register_jitable

from whichway.core.arrays import Array
from whichway.core.compiled import inline, kernel
from whichway.core.kernels.lanes import (
    WIDTH,
    Lanes,
    aligned,
    bits,
    first,
    from_bits,
    highest,
    least,
    load,
    lowest,
    most,
    pack,
    padded,
    splat,
    store,
    tally,
    where,
)
from whichway.core.kernels.metrics import Metric, nearest_corner
from whichway.core.kernels.selection import cut, scratch_size, with_ties
from whichway.core.lazy import lazy
from whichway.core.parallel import spread, spread_range

Value = TypeVar("Value")
Library = tuple[Array, Array, Array, Array]
Bundles = tuple[Array, Array, Array]

# The columns of `Tree.nodes`. A node's left child is the next node; a leaf has RIGHT = 0.
START, STOP, RIGHT, AXIS = range(4)
# The smaller side of a split gets at least one in so many points, which bounds the depth.
_MOST_UNEVEN, STACK_SIZE = 8, 192
_NODES_FOR_A_CALL = 4096


class Tree:
    """Points sorted into leaves.

    `points[:-1]` holds the coordinates in tree order, and `points[-1]` the row that each point
    came from. `boxes[node, axis]` is the least and greatest coordinate under a node. Nodes
    are split at their median or, above a `grain` of several leaves, at a multiple of that.
    """

    bundles: Bundles | None = None
    """If set, walks end at groups of sixteen leaves, and `bundles.near_leaves` goes on."""

    def __init__(self, points: Array, grain: int = WIDTH) -> None:
        self._allocate(*points.shape)
        self._grain = grain
        self.points[:-1, : self.size] = points
        self.points[-1, : self.size] = np.arange(self.size, dtype=float)
        self._grow(0, len(self.nodes))

    def _allocate(self, axes: int, size: int) -> None:
        self.axes, self.size = axes, size
        self.points = aligned((axes + 1, (size // WIDTH + 2) * WIDTH))
        self.boxes, self.nodes = plant(self.points, size)

    def _grow(self, top: int, end: int) -> None:
        whole = end - top <= _NODES_FOR_A_CALL
        grow(self.points, self.boxes, self.nodes, self._grain, top, end if whole else top + 1)
        if not whole:
            right = int(self.nodes[top, RIGHT])
            spread(lambda span: self._grow(*span), [(top + 1, right), (right, end)], rows=self.size)

    @lazy
    def rows(self) -> Array:
        """The row of each point, in tree order."""
        return self.points[-1, : self.size].astype(np.intp)

    @lazy
    def crowded(self) -> bool:
        """Whether many leaves begin with two points that tie."""
        line = self.points[0, : self.size]
        ties = np.count_nonzero(line[:-1:WIDTH] == line[1::WIDTH])
        return bool(ties > self.size // WIDTH // 16)

    def arrange(self, values: Array, fill: float = np.inf) -> Array:
        """Put per-row `values` into tree order, padded for vector loads."""
        return padded(values.take(self.rows, axis=-1), fill)

    def library(self, times: Array | None) -> Library:
        """What a search walks. Without `times`, each point's row stands for its time."""
        stamps = self.points[-1] if times is None else self.arrange(times)
        return self.points, stamps, self.boxes, self.nodes

    def restore(self, values: Array) -> Array:
        """Put `values`, one for each point in tree order, into the order of the rows."""
        out = np.empty(values.shape, values.dtype)
        out.T[self.rows] = values.T
        return out

    def branches(self, size: int, top: int = 0) -> list[int]:
        """The highest nodes under `top` that hold `size` points at most, or are leaves."""
        start, stop, right, _ = self.nodes[top].tolist()
        if stop - start <= size or not right:
            return [top]
        return self.branches(size, top + 1) + self.branches(size, right)

    def in_parts(self, work: Callable[[int, int], Value], size: int = 0) -> list[Value]:
        """Run `work(start, stop)` on successive stretches of whole leaves, about `size` long."""
        # In many dimensions a query is so slow that a long stretch would keep Ctrl-C waiting.
        size = size or (8192 if self.axes <= 4 else 512)
        return spread_range(work, self.size, max(size // WIDTH, 1) * WIDTH)


@inline
def fit_box(points: Array, start: int, stop: int, boxes: Array, node: int) -> int:
    """Record the node's box and return its longest axis."""
    longest, length = 0, -1.0
    for axis in range(boxes.shape[1]):
        low, high = splat(np.inf), splat(-np.inf)
        for j in range(start, stop, WIDTH):
            values = load(points, (axis, j))
            low, high = least(values, low), most(where(first(stop - j), values, high), high)
        boxes[node, axis, 0], boxes[node, axis, 1] = lowest(low), highest(high)
        if boxes[node, axis, 1] - boxes[node, axis, 0] > length:
            longest, length = axis, boxes[node, axis, 1] - boxes[node, axis, 0]
    return longest


@inline
def _split(
    points: Array,
    axis: int,
    start: int,
    stop: int,
    pivot: float,
    spare: int,
    scratch: Array,
    sides: Array,
) -> None:
    """Move to the front the points below `pivot` and `spare` that equal it, keeping their order."""
    keys = points[axis]
    for j in range(start, stop, WIDTH):
        below = bits(load(keys, j) < pivot)
        sides[(j - start) // WIDTH], spare = with_ties(
            below, bits(load(keys, j) <= pivot) ^ below, spare
        )
    for row in range(points.shape[0]):
        left, right = start, 0
        for j in range(start, stop, WIDTH):
            values, side = load(points, (row, j)), sides[(j - start) // WIDTH]
            left += pack(points, (row, left), values, from_bits(side))
            right += pack(scratch, right, values, from_bits(~side))
        for j in range(0, right, WIDTH):
            store(points, (row, left + j), load(scratch, j))


@inline
def _grains_below_middle(values: Array, start: int, stop: int, span: Array, grain: int) -> int:
    """A split in the middle of a box cuts off heavy tails, where a median leaves them in both."""
    grains, below = (stop - start + grain - 1) // grain, 0
    for j in range(start, stop, WIDTH):
        below += tally(load(values, j) < (span[0] + span[1]) / 2)
    fewest = max(grains // _MOST_UNEVEN, 1)
    return min(max((below + grain // 2) // grain, fewest), grains - fewest)


@register_jitable
def plant(points: Array, size: int) -> tuple[Array, Array]:
    """Pad `points[:, :size]`, and return the boxes and nodes of a tree that has yet to grow."""
    points[:, size:] = np.inf
    count = 2 * ((size + WIDTH - 1) // WIDTH) - 1
    boxes, nodes = np.empty((count, len(points) - 1, 2)), np.empty((count, 4), np.int64)
    nodes[0, START], nodes[0, STOP] = 0, size
    return boxes, nodes


@kernel
def grow(points: Array, boxes: Array, nodes: Array, grain: int, top: int, end: int) -> None:
    """Split the nodes from `top` to `end`, on all the lines of `points` but the last."""
    size = nodes[top, STOP] - nodes[top, START]
    scratch, sides = np.empty(scratch_size(size)), np.empty(size // WIDTH + 1, np.int64)
    ties = 0
    for node in range(top, end):
        start, stop = nodes[node, START], nodes[node, STOP]
        axis = fit_box(points, start, stop, boxes, node)
        half = (stop - start + WIDTH - 1) // WIDTH // 2
        if WIDTH < grain < stop - start:
            half = _grains_below_middle(points[axis], start, stop, boxes[node, axis], grain)
            half *= grain // WIDTH
        right = node + 2 * half if half else 0
        nodes[node, RIGHT], nodes[node, AXIS] = right, axis
        if half:
            middle = start + half * WIDTH
            span = boxes[node, axis]
            pivot, spare = cut(
                points[axis], start, stop - start, half * WIDTH, span, ties > 0, scratch
            )
            ties = 4 if spare > 1 else ties - 1
            _split(points, axis, start, stop, pivot, spare, scratch, sides)
            nodes[node + 1, START], nodes[node + 1, STOP] = start, middle
            nodes[right, START], nodes[right, STOP] = middle, stop


@inline
def children(queries: Array, start: int, boxes: Array, nodes: Array, node: int) -> tuple[int, int]:
    """A node's children, the one on the first query's side first."""
    right, axis = nodes[np.uintp(node), RIGHT], np.uintp(nodes[np.uintp(node), AXIS])
    near = node + 1 if queries[axis, np.uintp(start)] < boxes[np.uintp(right), axis, 0] else right
    return near, node + 1 + right - near


@inline
def next_leaf(
    metric: Metric,
    queries: Array,
    start: int,
    limits: Lanes,
    boxes: Array,
    nodes: Array,
    stack: Array,
    depth: int,
) -> tuple[int, int, int, int]:
    """Walk on to a leaf that some query may find a point in, nearer than its limit.

    A walk begins with `stack[0] = 0` and `depth = 1`. Returns the leaf's node, where its points
    start, the bits of those queries (none when the walk is over), and the new depth.
    """
    while depth:
        depth -= 1
        node = stack[depth]
        while True:
            reach = bits(nearest_corner(metric, queries, start, boxes, node) < limits)
            if not reach:
                break
            if nodes[node, RIGHT] == 0:
                return node, nodes[node, START], reach, depth
            node, stack[depth] = children(queries, start, boxes, nodes, node)
            depth += 1
    return 0, 0, 0, 0
