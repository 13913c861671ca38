"""Sifting a tree's points through one box for each leaf of queries, in a few dimensions.

Sixteen nodes or points are tested at a time, with no branch for each. A batch of leaves goes
through each level together, so that none waits for its own last step.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from whichway.core.arrays import Array
from whichway.core.compiled import inline, kernel, signed
from whichway.core.kernels.integers import list_bits
from whichway.core.kernels.lanes import (
    WIDTH,
    Lanes,
    Mask,
    aligned,
    bits,
    copies,
    first,
    highest,
    least,
    load,
    lowest,
    store,
    where,
)
from whichway.core.kernels.metrics import Four
from whichway.core.kernels.tree import RIGHT, START, Tree
from whichway.core.parallel import spread_range

BATCH = 32
# A box that catches more than this fits its balls badly, and its leaf is left to a walk.
MOST_CAUGHT = 1024
LOST = 1 << 20
"""Added to the number caught by a leaf that was given up before the last level."""

_MOST_AXES, _FEWEST_POINTS = 4, 300
# An entry of the list is a leaf's number in the batch, and then a block or a point.
_SHIFT = 26
_ENTRY = (1 << _SHIFT) - 1
_ROOM = BATCH * (MOST_CAUGHT + 2 * WIDTH)
_SEEDS = _ROOM - BATCH


def suits(tree: Tree) -> bool:
    """Whether sifting is quicker than walking, which takes a crowd of equal points whole."""
    fits = tree.axes <= _MOST_AXES and _FEWEST_POINTS <= tree.size < _ENTRY - WIDTH
    return fits and not tree.crowded


def sift(tree: Tree, work: Callable[..., int], lines: int, *given: Any) -> list[int]:
    """Run a kernel on stretches of the tree. Returns the starts of the leaves that it gave up.

    It is called with `(shape, points, size, wide, starts, levels, lists, boxes, caught, failed,
    begin, end, *given)`, and returns how many it put in `failed`. Line i of `boxes` is for a
    batch's leaf i, and `lines` more for each leaf follow.
    """
    depth = max((len(tree.nodes) // 2).bit_length(), 1)
    levels = (depth + 3) // 4
    blocks = (WIDTH ** (levels - 1) - 1) // (WIDTH - 1) + ((1 << depth) + WIDTH - 1) // WIDTH
    wide, starts = aligned((blocks * tree.axes * 2, WIDTH)), np.empty(blocks * WIDTH + 1, np.intp)
    paths = np.empty((len(tree.nodes), 2), np.intp)
    _widen(tree.boxes, tree.nodes, levels, 4 * levels - depth, paths, wide, starts)
    # The length of a tuple is known when compiling, so loops over the axes unroll.
    sieve = (0,) * tree.axes, tree.points, tree.size, wide, starts, levels

    def part(start: int, stop: int) -> list[int]:
        lists, boxes = np.empty(3 * _ROOM, np.int32), aligned((BATCH * (1 + lines), WIDTH))
        caught, failed = np.empty((2, BATCH + (stop - start) // WIDTH), np.intp)
        count = work(*sieve, lists, boxes, caught, failed, start, stop, *given)
        return list(failed[:count].tolist())

    return [start for failed in spread_range(part, tree.size, 16384) for start in failed]


@kernel
def _widen(
    boxes: Array, nodes: Array, levels: int, unused: int, paths: Array, wide: Array, starts: Array
) -> None:
    """Take every fourth level of the tree, with each block's sixteen boxes side by side.

    Box i of block b is itself block 16b + i + 1 or, on the last level, the leaf with that `starts`.
    """
    axes = boxes.shape[1]
    for line in range(len(wide)):
        store(wide, (line, 0), -np.inf if line % 2 else np.inf)
    paths[0, 0], paths[0, 1] = 1 << unused, unused
    for node in range(len(nodes)):
        path, depth, right = paths[node, 0], paths[node, 1], nodes[node, RIGHT]
        if right:
            paths[node + 1, 0], paths[right, 0] = 2 * path, 2 * path + 1
            paths[node + 1, 1] = paths[right, 1] = depth + 1
        else:
            path, depth = path << 4 * levels - depth, 4 * levels
        if depth and depth % 4 == 0:
            number = path - (1 << depth) + ((1 << depth) - 1) // (WIDTH - 1)
            block, slot = (number - 1) >> 4, (number - 1) & WIDTH - 1
            starts[number] = nodes[node, START]
            for axis in range(axes):
                wide[2 * (block * axes + axis), slot] = boxes[node, axis, 0]
                wide[2 * (block * axes + axis) + 1, slot] = boxes[node, axis, 1]


@inline
def enclose(
    axes: int, points: Array, start: int, reach: Lanes, asking: Mask, boxes: Array, leaf: int
) -> bool:
    """Fit a leaf's box around the `reach` of the points at `start`. Returns whether it grew.

    The box's ends on each axis fill the first half of its line, and its last ends move to the
    second. Ends that are NaN hold nothing.
    """
    grown, reach = False, least(reach, 1e300)
    for end in range(0, 2 * axes, 2):
        centres, was_low, was_high = (
            load(points, (end // 2, start)),
            boxes[leaf, end],
            boxes[leaf, end + 1],
        )
        low = lowest(where(asking, centres - reach, np.inf))
        high = highest(where(asking, centres + reach, -np.inf))
        grown |= not ((low >= was_low) & (high <= was_high))
        boxes[leaf, WIDTH // 2 + end], boxes[leaf, WIDTH // 2 + end + 1] = was_low, was_high
        boxes[leaf, end], boxes[leaf, end + 1] = low, high
    return grown


@inline
def _within(axes: int, points: Array, start: int, boxes: Array, leaf: int, at: int) -> int:
    inside = first(WIDTH)
    for axis in range(axes):
        values = load(points, (axis, start))
        inside = inside & (values >= copies(boxes, (leaf, at + 2 * axis)))
        inside = inside & (values <= copies(boxes, (leaf, at + 2 * axis + 1)))
    return bits(inside)


@inline
def catch(
    axes: int,
    points: Array,
    wide: Array,
    starts: Array,
    levels: int,
    lists: Array,
    boxes: Array,
    caught: Array,
    wanted: int,
    batch: int,
    again: bool,
) -> int:
    """List the other leaves' points in the box of each leaf that has a bit in `wanted`.

    With `again`, those in its last box are left out. Returns where the list begins; each leaf has
    `caught[leaf] % LOST` of it in turn. One that has caught over `MOST_CAUGHT` is incomplete.
    """
    at, count = signed(_SEEDS), 0
    for leaf in range(BATCH):
        lists[np.uintp(at + count)], caught[leaf] = leaf << _SHIFT, 0
        count += wanted >> leaf & 1
    for level in range(levels + 1):
        # The tests come first, apart from the stores whose places depend on them.
        for i in range(count):
            leaf, block = lists[np.uintp(at + i)] >> _SHIFT, lists[np.uintp(at + i)] & _ENTRY
            if level < levels:
                meets = first(WIDTH)
                for end in range(0, 2 * axes, 2):
                    line = 2 * block * axes + end
                    meets = meets & (load(wide, (line, 0)) <= copies(boxes, (leaf, end + 1)))
                    meets = meets & (load(wide, (line + 1, 0)) >= copies(boxes, (leaf, end)))
                word, base = bits(meets), block * WIDTH + 1
            else:
                base = starts[np.uintp(block)]
                word = _within(axes, points, base, boxes, leaf, signed(0))
                word &= -(base != batch + leaf * WIDTH)
                if again:
                    word &= ~_within(axes, points, base, boxes, leaf, signed(WIDTH // 2))
            lists[np.uintp(at + i)], lists[np.uintp(2 * _ROOM + i)] = base + (leaf << _SHIFT), word
        to = found = _ROOM if at < _ROOM else 0
        for leaf in range(BATCH):
            caught[leaf] = 0 if caught[leaf] <= MOST_CAUGHT else LOST
        for i in range(count):
            base, word = signed(lists[np.uintp(at + i)]), signed(lists[np.uintp(2 * _ROOM + i)])
            so_far = caught[np.uintp(base >> _SHIFT)]
            if so_far <= MOST_CAUGHT:
                listed = list_bits(lists, found, word, base)
                caught[np.uintp(base >> _SHIFT)] = so_far + listed
                found += listed
        at, count = to, found - to
    return at


@inline
def four_caught(lists: Array, i: int, stop: int, size: int) -> Four[int]:
    """The points listed from `i` on. Beyond `stop` comes the point at infinity, after the last."""
    return (
        lists[np.uintp(i)] & _ENTRY,
        lists[np.uintp(i + 1)] & _ENTRY if i + 1 < stop else size,
        lists[np.uintp(i + 2)] & _ENTRY if i + 2 < stop else size,
        lists[np.uintp(i + 3)] & _ENTRY if i + 3 < stop else size,
    )
