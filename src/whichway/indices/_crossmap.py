"""Cross mapping: estimating one series from the neighbours of the other's states."""

import numpy as np

from whichway.compiled import inline, kernel
from whichway.embedding import embed, history, step
from whichway.indices._pair import Pair
from whichway.indices._result import need_rows
from whichway.kernels.exponential import exp
from whichway.kernels.lanes import (
    WIDTH,
    Array,
    Lanes,
    aligned,
    least,
    load,
    root,
    splat,
    store,
    where,
)
from whichway.kernels.nearest import Search, find_nearest, search_in_parts
from whichway.kernels.tree import Tree, scatter


class Shape:
    """The checked options that say which samples make a row."""

    def __init__(self, m: int, tau: int, delay: int, theiler: int) -> None:
        self.target = history("m", m, tau)
        self.source = history("m", m, tau, -step("delay", delay, 0))
        self.theiler = theiler
        self.neighbours = len(self.target) + 1
        self.least_rows = self.neighbours + 1 + 2 * max(theiler, 0)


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
        given = self.tree.rows, self.truth[held.rows], k, guesses
        search_in_parts(self.tree, held, k, self.times, self.shape.theiler, _guess, *given)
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


@inline
def _weigh(squares: Array, values: Array, k: int) -> Lanes:
    """Average k neighbours' values with weights exp(-d / d₁), or those at d₁ = 0 equally."""
    nearest, weights, summed = splat(np.inf), splat(0.0), splat(0.0)
    for j in range(k):
        nearest = least(load(squares, (j, 0)), nearest)
    for j in range(k):
        square = load(squares, (j, 0))
        ratio = where(square > nearest, root(square / nearest), 1.0)
        weight = where(ratio < 700.0, exp(0.0 - ratio), 0.0)
        weights, summed = weights + weight, summed + weight * load(values, (j, 0))
    return summed / weights


@kernel
def _guess(
    search: Search,
    members: Array,
    squares: Array,
    begin: int,
    end: int,
    rows: Array,
    truth: Array,
    k: int,
    out: Array,
) -> None:
    near, values = aligned((k, WIDTH)), aligned((k, WIDTH))
    for start in range(begin, end, WIDTH):
        # Each query's neighbours are strewn over the pool; line them up, the latest found first.
        for c in range(find_nearest(search, members, squares, start)):
            square, value = load(squares, (c, 0)), splat(truth[np.uintp(members[c])])
            taken = square < np.inf
            for j in range(k):
                old_square, old_value = load(near, (j, 0)), load(values, (j, 0))
                store(near, (j, 0), where(taken, square, old_square))
                store(values, (j, 0), where(taken, value, old_value))
                square, value = old_square, old_value
        scatter(out, rows, start, end, _weigh(near, values, k))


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
    squares, values, guesses = np.zeros((k, WIDTH)), np.zeros((k, WIDTH)), np.empty(k + WIDTH)
    summed, defined = 0.0, 0
    for start in starts:
        for begin in range(0, k + 1, WIDTH):
            for i in range(begin, min(begin + WIDTH, k + 1)):
                for j in range(k):
                    other, square = start + j + (j >= i), 0.0
                    for axis in range(len(states)):
                        square += (states[axis, start + i] - states[axis, other]) ** 2
                    squares[j, i - begin], values[j, i - begin] = square, truth[other]
            store(guesses, begin, _weigh(squares, values, k))
        skill = _correlation(guesses[: k + 1], truth[start : start + k + 1])
        if skill == skill:
            summed, defined = summed + skill, defined + 1
    return summed / defined if defined else 0.0
