"""Growing a `Tree` from axes that are sorted already (Bentley 1975), with no search for medians.

A point is one word that holds all its ranks. Each node has its points listed in the order of each
axis, so its box and its medians can be read off, and a split keeps the order of the other lists.
"""

from collections.abc import Sequence

import numpy as np

from whichway.core.arrays import Array
from whichway.core.compiled import kernel, signed
from whichway.core.kernels.axis import Axis
from whichway.core.kernels.integers import field_below
from whichway.core.kernels.lanes import WIDTH, first, load, pack
from whichway.core.kernels.tree import AXIS, RIGHT, START, STOP, Tree
from whichway.core.lazy import lazy

_BITS = 21
_FIELD = (1 << _BITS) - 1


def fits(axes: int, size: int) -> bool:
    """Whether a word can hold a point's ranks."""
    return axes * _BITS < 64 and size <= _FIELD


class PresortedTree(Tree):
    """The tree of the rows that have these coordinates. See `fits`.

    `points[-1]` holds ranks on the first axis: they tell the points apart as well as rows do.
    """

    def __init__(self, axes: Sequence[Axis]) -> None:
        self._allocate(len(axes), axes[0].size)
        lists = np.empty(2 * self.axes * (self.size + 3 * _BITS * WIDTH))
        ranks, values = tuple([one.ranks for one in axes]), tuple([one.values for one in axes])
        given = ranks, values, lists, lists.view(np.int64)
        _grow(*given, np.empty((len(self.nodes), 4), np.intp), self.points, self.boxes, self.nodes)
        # Its leaves are sorted, and only KSG, which breaks ties by default, uses it.
        self._order, self.crowded = axes[0].order, False

    @lazy
    def rows(self) -> Array:
        return self._order.take(self.points[-1, : self.size].astype(np.intp))


@kernel
def _grow(
    ranks: tuple[Array, ...],
    values: tuple[Array, ...],
    lists: Array,
    words: Array,
    heads: Array,
    points: Array,
    boxes: Array,
    nodes: Array,
) -> None:
    """`words` is `lists` as integers. `heads[node]` is where its lists and free room begin."""
    axes, size = len(ranks), len(ranks[0])
    room = size + 2 * WIDTH
    for row in range(size):
        word = 0
        for axis in range(axes):
            word |= signed(ranks[axis][row]) << axis * _BITS
        for axis in range(axes):
            words[np.uintp(axis * room + (word >> axis * _BITS & _FIELD))] = word
    for axis in range(axes + 1):
        heads[0, axis] = axis * room
    for node in range(len(nodes)):
        start, count = nodes[node, START], nodes[node, STOP] - nodes[node, START]
        longest, length = 0, -1.0
        for axis in range(axes):
            head, shift = heads[node, axis], axis * _BITS
            low = values[axis][np.uintp(words[np.uintp(head)] >> shift & _FIELD)]
            high = values[axis][np.uintp(words[np.uintp(head + count - 1)] >> shift & _FIELD)]
            boxes[node, axis, 0], boxes[node, axis, 1] = low, high
            longest = axis if high - low > length else longest
            length = high - low if high - low > length else length
        half = (count + WIDTH - 1) // WIDTH // 2
        right = node + 2 * half if half else 0
        nodes[node, RIGHT], nodes[node, AXIS] = right, longest
        if not half:
            for i in range(count):
                word, place = words[np.uintp(heads[node, 0] + i)], np.uintp(start + i)
                points[axes, place] = word & _FIELD
                for axis in range(axes):
                    points[axis, place] = values[axis][np.uintp(word >> axis * _BITS & _FIELD)]
            continue
        middle, field, free = half * WIDTH, _FIELD << longest * _BITS, heads[node, axes]
        pivot = words[heads[node, longest] + middle] & field
        heads[node + 1, longest] = heads[node, longest]
        heads[right, longest] = heads[node, longest] + middle
        for other in range(1, axes):
            axis = (longest + other) % axes
            head = left = heads[node + 1, axis] = heads[node, axis]
            heads[right, axis] = free
            for j in range(0, count, WIDTH):
                chunk, real = load(lists, head + j), first(count - j)
                below = field_below(chunk, field, pivot) & real
                left += pack(lists, left, chunk, below)
                free += pack(lists, free, chunk, below ^ real)
            free += WIDTH
        heads[node + 1, axes] = heads[right, axes] = free
        nodes[node + 1, START], nodes[node + 1, STOP] = start, start + middle
        nodes[right, START], nodes[right, STOP] = start + middle, start + count
