"""Cross mapping: estimating one series from the neighbours of the other's states."""

import numpy as np

from whichway.compiled import kernel
from whichway.embedding import embed, history, step
from whichway.indices._pair import Pair
from whichway.indices._result import need_rows
from whichway.kernels.lanes import Array
from whichway.kernels.nearest import with_neighbours
from whichway.kernels.tree import Tree


class Shape:
    """The checked options that say which samples make a row."""

    def __init__(self, m: int, tau: int, delay: int, theiler: int) -> None:
        self.target = history("m", m, tau)
        self.source = history("m", m, tau, -step("delay", delay, 0))
        self.theiler = step("theiler", theiler, 0)
        self.neighbours = len(self.target) + 1
        self.least_rows = self.neighbours + 1 + 2 * self.theiler


class CrossMap:
    """The skill with which the target's states give the source's value."""

    def __init__(self, pair: Pair, shape: Shape, source: Array, target: Array) -> None:
        rows = embed([(target, shape.target), (source, shape.source)], pair.ends)
        need_rows(rows.n, shape.least_rows)
        self.shape, self.n, self.times = shape, rows.n, rows.times
        self.states, self.truth = rows.block(0), rows.block(1)[-1]
        self.tree = Tree(self.states)

    def skill(self, library: Array | None = None) -> float:
        """ρ over all rows, with neighbours from the rows `library` or from all."""
        held = self.tree if library is None else Tree(self.states.take(library, axis=1), library)
        k, guesses = self.shape.neighbours, np.empty(self.n)
        with_neighbours(
            self.tree, held, k, self.times, self.shape.theiler,
            lambda *found: _weigh(*found, k, self.truth, guesses),
        )  # fmt: skip
        return _correlation(guesses, self.truth)

    def curve(self, sizes: Array, draws: int, seed: int) -> Array:
        """ρ for each library size and each of `draws` libraries, drawn without replacement."""
        random, out = np.random.default_rng(seed), np.empty((len(sizes), draws))
        for place, size in enumerate(sizes):
            if size == self.n:
                out[place] = self.skill()
            else:
                out[place] = [self.skill(random.choice(self.n, size, False)) for _ in range(draws)]
        return out

    def shortest_skill(self, segments: int, seed: int) -> float:
        """The mean ρ within stretches so short that each row has all the others as neighbours."""
        k = self.shape.neighbours
        starts = np.random.default_rng(seed).integers(self.n - k, size=segments)
        return _within_stretches(self.states, self.truth, starts, k)


@kernel
def _weigh(
    rows: Array, neighbours: Array, squares: Array, k: int, truth: Array, out: Array
) -> None:
    """Average the neighbours' values with weights exp(-d / d₁), or those at d₁ = 0 equally."""
    for i in range(len(rows)):
        nearest, weights, summed = np.inf, 0.0, 0.0
        for j in range(k):
            nearest = min(nearest, squares[i, j])
        for j in range(k):
            weight = np.exp(-np.sqrt(squares[i, j] / nearest)) if nearest else squares[i, j] == 0
            weights += weight
            summed += weight * truth[np.uintp(neighbours[i, j])]
        out[rows[i]] = summed / weights


@kernel
def _correlation(a: Array, b: Array) -> float:
    """Pearson's correlation; NaN if either side is constant up to rounding."""
    mean_a = mean_b = 0.0
    for i in range(len(a)):
        mean_a, mean_b = mean_a + (a[i] - a[0]), mean_b + (b[i] - b[0])
    mean_a, mean_b = a[0] + mean_a / len(a), b[0] + mean_b / len(b)
    aa = bb = ab = 0.0
    for i in range(len(a)):
        u, v = a[i] - mean_a, b[i] - mean_b
        aa, bb, ab = aa + u * u, bb + v * v, ab + u * v
    noise = 1e-30 * len(a)
    if aa <= noise * mean_a**2 or bb <= noise * mean_b**2:
        return np.nan
    return min(max(ab / (np.sqrt(aa) * np.sqrt(bb)), -1.0), 1.0)


@kernel
def _within_stretches(states: Array, truth: Array, starts: Array, k: int) -> float:
    neighbours, squares = np.empty((k + 1, k)), np.empty((k + 1, k))
    rows, guesses, summed, defined = np.arange(k + 1), np.empty(k + 1), 0.0, 0
    for start in starts:
        for i in range(k + 1):
            for j in range(k):
                other = j + (j >= i)
                neighbours[i, j], squares[i, j] = other, 0.0
                for axis in range(len(states)):
                    squares[i, j] += (states[axis, start + i] - states[axis, start + other]) ** 2
        stretch = truth[start : start + k + 1]
        _weigh(rows, neighbours, squares, k, stretch, guesses)
        skill = _correlation(guesses, stretch)
        if skill == skill:
            summed, defined = summed + skill, defined + 1
    return summed / defined if defined else 0.0
