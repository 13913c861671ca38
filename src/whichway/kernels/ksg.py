"""Local (conditional) mutual information by the first algorithm of Kraskov et al. (2004)."""

import functools
from dataclasses import dataclass

import numpy as np

from whichway.compiled import kernel
from whichway.kernels.lanes import Array
from whichway.kernels.metrics import Chebyshev
from whichway.kernels.radii import kth_distances
from whichway.kernels.strips import Strips
from whichway.kernels.tree import Tree
from whichway.kernels.within import count_within, inclusive
from whichway.parallel import spread

# Scanning strips beats building trees until they are about this long, for each shared axis.
_LONGEST_STRIP = 2500


@dataclass(frozen=True)
class Ksg:
    """The estimator's settings. `order` arguments sort an axis, for callers that know one."""

    k: int
    margin: float
    theiler: int

    def conditional(
        self, points: Array, given: range, times: Array, order: Array | None = None
    ) -> Array:
        """Local I(axes before `given`; axes after it | the axes `given`), in nats."""
        radii = self._radii(points, times)
        line = points[given.start]
        strips = Strips(line, np.argsort(line) if order is None else order, radii)
        spaces = [points[given.start : given.stop], points[: given.stop], points[given.start :]]

        def in_tree(space: Array) -> Array:
            return (
                strips.counts if len(space) == 1 else count_within(Tree(space), Chebyshev(), radii)
            )

        if strips.counts.sum() <= _LONGEST_STRIP * len(given) * len(line):
            counts = list(strips.count(points, given))
        else:
            counts = spread(in_tree, spaces, rows=len(line))
        return self._local(counts, spaces, radii, times)

    def mutual(self, points: Array, times: Array, orders: list[Array]) -> Array:
        """Local mutual information between two axes, in nats."""
        radii = self._radii(points, times)
        counts = [Strips(points[axis], orders[axis], radii).counts for axis in range(2)]
        # With nothing given, every row is within every radius on the given axes.
        spaces = [points[:0], points[:1], points[1:]]
        return self._local([np.full(len(times), len(times)), *counts], spaces, radii, times)

    def _radii(self, points: Array, times: Array) -> Array:
        radii = kth_distances(Tree(points), Chebyshev(), self.k, times, self.theiler)
        return inclusive(radii, self.margin) if self.margin else radii

    def _local(self, counts: list[Array], spaces: list[Array], radii: Array, times: Array) -> Array:
        if self.theiler:
            for count, space in zip(counts, spaces, strict=True):
                _discount_window(count, space, radii, times, self.theiler)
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
