"""Tests in which each recording is one observation.

A claim must pass two. One is Student's or Welch's test with Holm's correction, which holds for
estimates that are Gaussian and of any variances, as those from recordings of unequal length nearly
are (Ibragimov and Müller 2010, 2016). The other is the permutation test of the largest statistic
(Westfall and Young 1993), which holds for estimates of any shape that are exchangeable.

Both judge a mean by the scatter of the estimates, and skewed ones often lack their rare large
values: events that never happen to coincide give the same slight negative effect every time. So a
mean must also stand out from the sampling error within the recordings, which it has at the least.
That is the fixed-effect test of a meta-analysis, and it holds on the side of the short tail.
"""

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from whichway.core.arrays import Array

_CHUNK_CELLS = 2**21
# The variance of the smaller group may be as large as this quantile of its error allows.
_UNDERESTIMATE = 0.05


class Sample(NamedTuple):
    """Measures by recording, link and measure, with NaN for any that is lacking.

    The variance of their mean is `inflation` times what it would be if they were independent.
    `noise` is each value's sampling variance.
    """

    values: Array
    inflation: float = 1.0
    noise: Array | float = 0.0

    def less(self, other: "Sample") -> "Sample":
        """The differences of pairs."""
        inflation = max(self.inflation, other.inflation)
        return Sample(self.values - other.values, inflation, self.noise + other.noise)


class Tested(NamedTuple):
    """For each link and measure, a mean or a difference of means, its error and their df.

    `floor` is the error that sampling within the recordings would give it alone.
    """

    estimate: Array
    error: Array
    df: Array
    floor: Array

    def p(self, upper: Array | bool = False) -> Array:
        """On both sides or, for the measures marked `upper`, on that side alone."""
        from scipy.special import ndtr, stdtr  # Slow to import.

        size = np.where(upper, self.estimate, abs(self.estimate))
        tail = np.maximum(stdtr(self.df, -size / self.error), ndtr(-size / self.floor))
        return np.where(upper, tail, 2 * tail)


def mean(sample: Sample) -> Tested:
    """Student's test of a mean of 0."""
    known = ~np.isnan(sample.values)
    counts = np.where(known.any(axis=0), known.sum(axis=0), np.nan)
    centre = np.nansum(sample.values, axis=0) / counts
    free = np.where(counts > 1, counts - 1, np.nan)
    variance = np.nansum((sample.values - centre) ** 2, axis=0) / free / counts
    floor = np.sqrt(np.where(known, sample.noise, 0).sum(axis=0)) / counts
    return Tested(centre, np.sqrt(variance * sample.inflation) + 1e-12, free, floor + 1e-12)


def difference(first: Sample, second: Sample) -> Tested:
    """Welch's test of equal means.

    Satterthwaite's degrees of freedom are too many just when a small group's variance came out too
    low. So they are also worked out with that variance at its upper limit, and the fewer are taken.
    """
    from scipy.special import chdtri  # Slow to import.

    a, b = mean(first), mean(second)
    u, v = a.error**2, b.error**2

    def satterthwaite(u: Array, v: Array) -> Array:
        return (u + v) ** 2 / (u**2 / a.df + v**2 / b.df)

    fewer = np.minimum(a.df, b.df)
    sizes, places = np.unique(fewer, return_inverse=True)
    limit = fewer / chdtri(sizes, 1 - _UNDERESTIMATE)[places].reshape(fewer.shape)
    df = np.minimum(
        satterthwaite(u, v),
        satterthwaite(u * np.where(a.df < b.df, limit, 1), v * np.where(b.df < a.df, limit, 1)),
    )
    return Tested(a.estimate - b.estimate, np.sqrt(u + v), df, np.hypot(a.floor, b.floor))


def least_p(*sizes: int) -> float:
    """The least p that flipping signs in one group, or permuting two, can give on both sides."""
    if len(sizes) == 1:
        return 2.0 ** (1 - sizes[0])
    return (1 + (sizes[0] == sizes[1])) / math.comb(sum(sizes), sizes[0])


def permuted(
    samples: list[Array], scales: Array, upper: Array, count: int, random: np.random.Generator
) -> Array:
    """For each link, how often any link's statistic reaches its own in `count` arrangements.

    One sample has its signs flipped, and two their labels permuted. A link's statistic is the
    largest of its measures' t over `scales`. All arrangements are taken if there are no more.
    """
    values, sizes = np.concatenate(samples), [len(one) for one in samples]
    orders = np.array(list(_arrangements(sizes, count, random)), float)
    step = max(_CHUNK_CELLS // (len(orders) * values.shape[2]), 1)
    own, largest = np.empty(values.shape[1]), np.zeros(len(orders))
    for start in range(0, len(own), step):
        some = values[:, start : start + step]
        t = _statistics(some.reshape(len(some), -1), orders, len(sizes)).reshape(
            -1, *some.shape[1:]
        )
        t = (np.where(upper, t, abs(t)) / scales).max(axis=2)
        own[start : start + step], largest = t[0], np.maximum(largest, t.max(axis=1))
    largest.sort()
    return 1 - np.searchsorted(largest, own * (1 - 1e-9)) / len(orders)


def _arrangements(sizes: list[int], count: int, random: np.random.Generator) -> Iterator[Array]:
    """Signs, or marks of the first group. The arrangement that was observed comes first."""
    total = sum(sizes)
    if len(sizes) == 1 and 2**total <= count:
        yield from map(np.array, itertools.product((1, -1), repeat=total))
    elif len(sizes) == 1:
        yield np.ones(total)
        yield from random.choice((1, -1), (count - 1, total))
    elif math.comb(total, sizes[0]) <= count:
        for chosen in itertools.combinations(range(total), sizes[0]):
            yield np.bincount(chosen, minlength=total)
    else:
        yield (observed := np.arange(total) < sizes[0])
        yield from random.permuted(np.tile(observed, (count - 1, 1)), axis=1)


def _statistics(values: Array, orders: Array, groups: int) -> Array:
    """Student's or Welch's t of each column in each arrangement, and 0 where there is none."""
    known, values = ~np.isnan(values), np.nan_to_num(values)
    totals = known.sum(axis=0), values.sum(axis=0), np.square(values).sum(axis=0)

    def moments(counts: Array, sums: Array, squares: Array) -> tuple[Array, Array]:
        centre = sums / np.maximum(counts, 1)
        variance = np.maximum(squares - sums * centre, 0) / np.maximum(counts * (counts - 1), 1)
        return centre, np.where(counts > 1, variance + 1e-24, np.inf)

    if groups == 1:
        centre, variance = moments(totals[0], orders @ values, totals[2])
        return centre / np.sqrt(variance)
    first = orders @ known, orders @ values, orders @ values**2
    (a, u), (b, v) = moments(*first), moments(*(t - f for t, f in zip(totals, first, strict=True)))
    return (a - b) / np.sqrt(u + v)
