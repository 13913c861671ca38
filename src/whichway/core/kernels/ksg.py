"""Local (conditional) mutual information by the first algorithm of Kraskov et al. (2004)."""

import functools
from dataclasses import dataclass

import numpy as np

from whichway.core.arrays import Array
from whichway.core.compiled import kernel
from whichway.core.kernels.boxes import Axes, count_in_boxes
from whichway.core.kernels.metrics import Chebyshev
from whichway.core.kernels.radii import kth_distances
from whichway.core.kernels.tree import Tree
from whichway.core.kernels.within import inclusive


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
        counts = count_in_boxes(tree, axes, given, (radii,) * 3, times, self.theiler)
        out = np.empty(tree.size)
        _combine(harmonic(tree.size), self.k, counts[0], counts[1], counts[2], out)
        return out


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
