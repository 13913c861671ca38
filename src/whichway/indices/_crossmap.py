"""Cross mapping: estimating one series from the neighbours of the other's states."""

import numpy as np

from whichway.core.arrays import Array
from whichway.core.embedding import history, step
from whichway.core.kernels.crossmap import (
    LISTED,
    correlation,
    guess,
    guess_again,
    list_neighbours,
    with_libraries,
    within_stretches,
)
from whichway.core.kernels.lanes import WIDTH
from whichway.core.kernels.metrics import SquaredEuclidean
from whichway.core.kernels.nearest import FIRST_HIT
from whichway.core.kernels.tree import Library, Tree
from whichway.core.parallel import spread
from whichway.core.results import need_rows
from whichway.indices._bivariate import Bivariate

_MOST_LISTED_ROWS = 200_000
_FARTHEST_AHEAD = 10**9


def signed_step(name: str, value: int) -> int:
    """Check a distance in time that may be negative."""
    return step(name, value, -_FARTHEST_AHEAD)


class Shape:
    """The checked options that say which samples make a row.

    With `whole_source` the source needs a whole state too, though only its latest sample is
    estimated. Both directions then have the same rows.
    """

    def __init__(
        self, m: int, tau: int, delay: int, theiler: int, whole_source: bool = True
    ) -> None:
        self.target = history("m", m, tau)
        self.source = history("m", m if whole_source else 1, tau, -signed_step("delay", delay))
        self.theiler = theiler
        self.neighbours = len(self.target) + 1
        self.least_rows = self.neighbours + 1 + 2 * max(theiler, 0)


class CrossMap:
    """The skill with which the target's states give the source's value."""

    def __init__(self, pair: Bivariate, shape: Shape, source: range, target: range) -> None:
        rows = pair.embed((target, shape.target), (source, shape.source))
        need_rows(rows.n, shape.least_rows)
        self.shape, self.n = shape, rows.n
        self.states, self.truth = rows.block(0), rows.block(1)[-1]
        self._listed = None

        def searched() -> tuple[Tree, Library, Array]:
            tree, k = Tree(self.states), shape.neighbours + (shape.theiler == FIRST_HIT)
            library = tree.library(rows.times)
            return (
                tree,
                library,
                list_neighbours(SquaredEuclidean(), library, rows.n, shape.theiler, k),
            )

        if pair.repeats(target.start) and rows.n <= _MOST_LISTED_ROWS:
            self.tree, self._library, self._listed = pair.once(target.start, "states", searched)
        else:
            self.tree = Tree(self.states)
            self._library = self.tree.library(rows.times)
        self._arranged = self._library[1], self.tree.arrange(self.truth)

    def skill(self) -> float:
        """ρ with all rows as the library."""
        tree, shape, (times, truth) = self.tree, self.shape, self._arranged
        given = SquaredEuclidean(), tree.points, times, self._library, truth, shape.theiler
        out = np.empty(len(truth))
        if self._listed is None:
            tree.in_parts(lambda start, stop: guess(*given, shape.neighbours, start, stop, out))
        else:
            guess_again(self._listed, truth, shape.neighbours, out)
        return correlation(out[: self.n], truth[: self.n])

    def curve(self, sizes: Array, draws: int, seed: int) -> Array:
        """ρ for each library size and each of `draws` libraries, drawn without replacement."""
        tree, shape, metric = self.tree, self.shape, SquaredEuclidean()
        given = metric, tree.points, *self._arranged, self.n, shape.theiler, shape.neighbours
        listed = np.empty((0, 2, LISTED, WIDTH))
        # A library this large nearly always has enough of each row's listed neighbours.
        large = self.n * (LISTED / 5.5 + shape.neighbours * 1.5) / LISTED
        if self.n <= _MOST_LISTED_ROWS and draws * ((sizes >= large) & (sizes < self.n)).sum() > 50:
            listed = list_neighbours(metric, self._library, self.n, shape.theiler, LISTED)

        def at(size: int) -> Array:
            if size >= self.n:
                return np.full(draws, self.skill())
            random = np.random.default_rng([seed, size])
            return with_libraries(*given, size, draws, random, listed[: self.n * (size >= large)])

        return np.array(spread(at, sizes.tolist(), rows=self.n * draws)).reshape(-1, draws)

    def shortest_skill(self, segments: int, seed: int) -> float:
        """The mean ρ within stretches so short that each row has all the others as neighbours."""
        k = self.shape.neighbours
        starts = np.random.default_rng(seed).integers(self.n - k, size=segments)
        return within_stretches(self.states, self.truth, starts, k)
