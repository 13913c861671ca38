"""Local (conditional) mutual information by the first algorithm of Kraskov et al. (2004)."""

import functools
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from whichway.core.arrays import Array
from whichway.core.compiled import kernel
from whichway.core.kernels.metrics import Chebyshev
from whichway.core.kernels.radii import kth_distances
from whichway.core.kernels.rectangles import count_overlaps
from whichway.core.kernels.strips import Strips
from whichway.core.kernels.tree import Tree
from whichway.core.kernels.within import count_within, inclusive, sum_in_window
from whichway.core.parallel import spread

# How long strips may be, on average, before scanning them costs more than the alternative:
# rectangles of ranks for three axes, and trees, with a limit for each given axis, for more.
_LONGEST_FOR_RECTANGLES = 300
_LONGEST_FOR_TREES = 2000


Sorter = Callable[[int, Array], Array]
"""Given an axis and a list of all the rows, the order that sorts that list on that axis."""


@dataclass(frozen=True)
class Ksg:
    """The estimator's settings."""

    k: int
    margin: float
    theiler: int

    def local(
        self, points: Array, given: range, times: Array, sorter: Sorter
    ) -> tuple[Array, Array]:
        """Local I(axes before `given`; axes after it | the axes `given`) in nats, and their rows.

        Everything runs in the order of the joint tree, in which what is near in space is near in
        memory. With nothing given there must be just two axes.
        """
        tree = Tree(points)
        radii = kth_distances(tree, Chebyshev(), self.k, times, self.theiler)
        radii = inclusive(radii, self.margin) if self.margin else radii

        def strips(axis: int) -> Strips:
            return Strips(tree.points[axis, : tree.size], radii, sorter(axis, tree.rows))

        spaces = [given, range(given.stop), range(given.start, tree.axes)]
        if given:
            counts = _count(tree, spaces, radii, strips)
        else:
            counts = [np.full(tree.size, tree.size), strips(0).counts, strips(1).counts]
        if self.theiler:
            by_row = tree.restore(radii)
            for count, space in zip(counts, spaces, strict=True):
                axes = points[space.start : space.stop]
                near, _ = sum_in_window(Chebyshev(), axes, by_row, by_row, times, self.theiler)
                count -= near.take(tree.rows).astype(np.intp)
        table = _harmonic(1 << max(tree.size, self.k).bit_length())
        return _combine(table, self.k, counts[0], counts[1], counts[2]), tree.rows


def _count(
    tree: Tree, spaces: list[range], radii: Array, strips: Callable[[int], Strips]
) -> list[Array]:
    """The counts in each of three spaces, of which the first is part of the others."""
    given = spaces[0]
    shared = strips(given.start)
    longest = _LONGEST_FOR_RECTANGLES if tree.axes == 3 else _LONGEST_FOR_TREES * len(given)
    if shared.counts.sum() <= longest * tree.size:
        return list(shared.count(tree.points[:-1], given))

    def count(space: range) -> Array:
        if len(space) == 1:
            return shared.counts
        if len(space) == 2 and len(given) == 1:
            return count_overlaps(shared, strips(sum(space) - given.start))
        own = Tree(tree.points[space.start : space.stop, : tree.size])
        return own.restore(count_within(own, Chebyshev(), radii.take(own.rows)))

    return spread(count, spaces, rows=tree.size)


@functools.lru_cache(maxsize=4)
def _harmonic(size: int) -> Array:
    """ψ(n) + γ for n below `size`, with a count of 0 taken as 1. The γ cancels in every use."""
    return np.concatenate([[0.0, 0.0], np.cumsum(1 / np.arange(1, size - 1))])


@kernel
def _combine(digamma: Array, k: int, given: Array, left: Array, right: Array) -> Array:
    out = np.empty(len(given))
    for i in range(len(given)):
        margins = digamma[np.uintp(left[i])] + digamma[np.uintp(right[i])]
        out[i] = digamma[k] + digamma[np.uintp(given[i])] - margins
    return out
