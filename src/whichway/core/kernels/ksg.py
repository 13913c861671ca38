"""Local (conditional) mutual information by the first algorithm of Kraskov et al. (2004)."""

import functools
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from whichway.core.arrays import Array
from whichway.core.compiled import kernel
from whichway.core.kernels.axis import Axis
from whichway.core.kernels.metrics import Chebyshev
from whichway.core.kernels.radii import kth_distances
from whichway.core.kernels.rectangles import count_overlaps
from whichway.core.kernels.strips import count_in_strips
from whichway.core.kernels.tree import Tree
from whichway.core.kernels.within import count_within, inclusive, sum_in_window
from whichway.core.parallel import spread

# How long strips may be, on average and for each given axis, before trees cost less than scans.
_LONGEST_STRIPS = 2000

Axes = Callable[[int], Axis]
"""Gives any coordinate of the rows, sorted."""


@dataclass(frozen=True)
class Ksg:
    """The estimator's settings."""

    k: int
    margin: float
    theiler: int

    def local(self, tree: Tree, given: range, times: Array | None, axes: Axes) -> Array:
        """Local I(axes before `given`; axes after it | the axes `given`) in nats.

        Everything is in the order of the joint `tree`, in which what is near in space is near in
        memory. With nothing given there must be just two axes.
        """
        radii = kth_distances(tree, Chebyshev(), self.k, times, self.theiler)
        radii = inclusive(radii, self.margin) if self.margin else radii
        spaces = [given, range(given.stop), range(given.start, tree.axes)]
        counts = _count(tree, spaces, radii, axes)
        if times is not None and self.theiler:
            by_row, points = tree.restore(radii), tree.restore(tree.points[:-1, : tree.size])
            for count, space in zip(counts, spaces, strict=True):
                own = points[space.start : space.stop]
                near, _ = sum_in_window(Chebyshev(), own, by_row, by_row, times, self.theiler)
                count -= near.take(tree.rows).astype(np.int32)
        out = np.empty(tree.size)
        _combine(harmonic(tree.size), self.k, counts[0], counts[1], counts[2], out)
        return out


def _count(tree: Tree, spaces: list[range], radii: Array, axes: Axes) -> list[Array]:
    """The counts in each of three spaces, of which the first is part of the others."""
    given, points = spaces[0], tree.points
    shared = axes(given.start)
    strips = shared.strips(points[given.start], radii)
    if tree.axes == 2:
        before = axes(0).strips(points[0], radii)
        return [np.full(tree.size, tree.size, np.int32), before[2], strips[2]]
    if tree.axes > 3 and strips[2].sum() <= _LONGEST_STRIPS * len(given) * tree.size:
        ranks = shared.ranks.take(tree.rows)
        return list(count_in_strips(points[:-1], radii, ranks, strips, given))

    def count(space: range) -> Array:
        if len(space) == 1:
            return strips[2]
        if len(space) == 2 and len(given) == 1:
            line = sum(space) - given.start
            other = axes(line)
            return count_overlaps(shared, other, strips, other.strips(points[line], radii))
        own = Tree(points[space.start : space.stop, : tree.size])
        return own.restore(count_within(own, Chebyshev(), radii.take(own.rows))).astype(np.int32)

    return spread(count, spaces, rows=tree.size // 8)


def harmonic(most: int) -> Array:
    """ψ(n) + γ for n up to `most`, with a count of 0 taken as 1. The γ cancels in every use."""
    return _harmonic(1 << most.bit_length())


@functools.lru_cache(maxsize=4)
def _harmonic(size: int) -> Array:
    return np.concatenate([[0.0, 0.0], np.cumsum(1 / np.arange(1, size - 1))])


@kernel
def _combine(digamma: Array, k: int, given: Array, left: Array, right: Array, out: Array) -> None:
    for i in range(len(given)):
        margins = digamma[np.uintp(left[i])] + digamma[np.uintp(right[i])]
        out[i] = digamma[k] + digamma[np.uintp(given[i])] - margins
