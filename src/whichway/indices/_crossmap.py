"""Cross mapping: estimating one series from the neighbours of the other's states."""

import numpy as np

from whichway.compiled import inline, kernel
from whichway.embedding import history, step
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
from whichway.kernels.metrics import SquaredEuclidean
from whichway.kernels.nearest import FIRST_HIT
from whichway.kernels.radii import find_few
from whichway.kernels.tree import STACK_SIZE, Tree, grow, plant
from whichway.parallel import spread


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

    def __init__(self, pair: Pair, shape: Shape, source: range, target: range) -> None:
        rows = pair.embed((target, shape.target), (source, shape.source))
        need_rows(rows.n, shape.least_rows)
        self.shape, self.n = shape, rows.n
        self.states, self.truth = rows.block(0), rows.block(1)[-1]
        self.tree = Tree(self.states)
        self._arranged = self.tree.arrange(rows.times), self.tree.arrange(self.truth)

    def skill(self) -> float:
        """ρ with all rows as the library."""
        tree, shape, (times, truth) = self.tree, self.shape, self._arranged
        library, out = (tree.points, times, tree.boxes, tree.nodes), np.empty(len(truth))
        given = (
            SquaredEuclidean(),
            tree.points,
            times,
            library,
            truth,
            shape.theiler,
            shape.neighbours,
        )
        tree.in_parts(lambda start, stop: _guess(*given, start, stop, out))
        return _correlation(out[: self.n], truth[: self.n])

    def curve(self, sizes: Array, draws: int, seed: int) -> Array:
        """ρ for each library size and each of `draws` libraries, drawn without replacement."""
        given = SquaredEuclidean(), self.tree.points, *self._arranged, self.n, self.shape.theiler

        def at(size: int) -> Array:
            if size >= self.n:
                return np.full(draws, self.skill())
            random = np.random.default_rng([seed, size])
            return _with_libraries(*given, self.shape.neighbours, size, draws, random)

        return np.array(spread(at, sizes.tolist(), rows=self.n * draws)).reshape(-1, draws)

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
    metric: SquaredEuclidean,
    queries: Array,
    asked: Array,
    library: tuple[Array, Array, Array, Array],
    truth: Array,
    theiler: int,
    k: int,
    begin: int,
    end: int,
    out: Array,
) -> None:
    stack, skip = np.empty(STACK_SIZE, np.int64), int(theiler == FIRST_HIT)
    squares, values = aligned((k + skip, WIDTH)), aligned((k + skip, WIDTH))
    near, their = squares[skip:], values[skip:]
    for start in range(begin, end, WIDTH):
        find_few(
            metric, queries, asked, start, library, theiler, False, stack, squares, truth, values
        )
        store(out, start, _weigh(near, their, k))


@kernel
def _with_libraries(
    metric: SquaredEuclidean,
    queries: Array,
    times: Array,
    truth: Array,
    n: int,
    theiler: int,
    k: int,
    size: int,
    draws: int,
    random: np.random.Generator,
) -> Array:
    """ρ for each of `draws` random libraries of `size` rows."""
    axes, deck, skills = len(queries) - 1, np.arange(n), np.empty(draws)
    points = aligned((axes + 1, (size // WIDTH + 2) * WIDTH))
    held, values, guesses = np.zeros(size + WIDTH), np.zeros(size + WIDTH), np.empty(len(truth))
    for draw in range(draws):
        for i in range(size):
            pick = i + int(random.random() * (n - i))
            deck[i], deck[pick] = deck[pick], deck[i]
            points[axes, i] = deck[i]
            for axis in range(axes):
                points[axis, i] = queries[axis, deck[i]]
        boxes, nodes = plant(points, size)
        grow(points, boxes, nodes, 0, len(nodes))
        for i in range(size):
            held[i], values[i] = times[int(points[axes, i])], truth[int(points[axes, i])]
        library = points, held, boxes, nodes
        _guess(metric, queries, times, library, values, theiler, k, 0, n, guesses)
        skills[draw] = _correlation(guesses[:n], truth[:n])
    return skills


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
