"""Local (conditional) mutual information by the first algorithm of Kraskov et al. (2004)."""

import functools
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from whichway.compiled import kernel
from whichway.kernels.lanes import Array
from whichway.kernels.metrics import Chebyshev
from whichway.kernels.radii import kth_distances
from whichway.kernels.rectangles import count_overlaps
from whichway.kernels.strips import Strips
from whichway.kernels.tree import Tree
from whichway.kernels.within import count_within, inclusive
from whichway.parallel import spread

# How long strips may be, on average, before scanning them costs more than the alternative:
# rectangles of ranks for three axes, and trees, with a limit for each given axis, for more.
_LONGEST_FOR_RECTANGLES = 300
_LONGEST_FOR_TREES = 2000


Order = Callable[[int], Array | None]


def _unknown(axis: int) -> None:
    return None


@dataclass(frozen=True)
class Ksg:
    """The estimator's settings. `order(axis)` sorts an axis, for callers that know how already."""

    k: int
    margin: float
    theiler: int

    def conditional(
        self, points: Array, given: range, times: Array, order: Order = _unknown
    ) -> Array:
        """Local I(axes before `given`; axes after it | the axes `given`), in nats."""
        radii, size = self._radii(points, times), len(times)
        strips = Strips(points[given.start], radii, order(given.start))
        spaces = [given, range(given.stop), range(given.start, len(points))]

        def count(space: range) -> Array:
            if len(space) == 1:
                return strips.counts
            if len(space) == 2 and len(given) == 1:
                other = sum(space) - given.start
                return count_overlaps(strips, Strips(points[other], radii, order(other)))
            return count_within(Tree(points[space.start : space.stop]), Chebyshev(), radii)

        longest = _LONGEST_FOR_RECTANGLES if len(points) == 3 else _LONGEST_FOR_TREES * len(given)
        if strips.counts.sum() <= longest * size:
            counts = list(strips.count(points, given))
        else:
            counts = spread(count, spaces, rows=size)
        return self._local(points, spaces, counts, radii, times)

    def mutual(self, points: Array, times: Array, order: Order) -> Array:
        """Local mutual information between two axes, in nats."""
        radii = self._radii(points, times)
        counts = [Strips(points[axis], radii, order(axis)).counts for axis in range(2)]
        # With nothing given, every row is within every radius on the given axes.
        everything = np.full(len(times), len(times))
        spaces = [range(0), range(1), range(1, 2)]
        return self._local(points, spaces, [everything, *counts], radii, times)

    def _radii(self, points: Array, times: Array) -> Array:
        radii = kth_distances(Tree(points), Chebyshev(), self.k, times, self.theiler)
        return inclusive(radii, self.margin) if self.margin else radii

    def _local(
        self, points: Array, spaces: list[range], counts: list[Array], radii: Array, times: Array
    ) -> Array:
        if self.theiler:
            for count, space in zip(counts, spaces, strict=True):
                _discount_window(
                    count, points[space.start : space.stop], radii, times, self.theiler
                )
        table = _harmonic(1 << max(len(times), self.k).bit_length())
        return _combine(table, self.k, counts[0], counts[1], counts[2])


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


@kernel
def _discount_window(
    counts: Array, points: Array, radii: Array, times: Array, theiler: int
) -> None:
    """Take out of `counts` the other rows that lie within `theiler` steps."""
    for i in range(len(times)):
        j = i + 1
        while j < len(times) and times[j] - times[i] <= theiler:
            distance = 0.0
            for axis in range(len(points)):
                distance = max(distance, abs(points[axis, i] - points[axis, j]))
            counts[i] -= distance < radii[i]
            counts[j] -= distance < radii[j]
            j += 1
