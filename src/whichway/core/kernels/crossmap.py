"""Estimating values from the neighbours of states, with all rows or some as the library."""

import numpy as np

from whichway.core.arrays import Array
from whichway.core.compiled import inline, kernel, signed
from whichway.core.kernels.exponential import exp
from whichway.core.kernels.lanes import (
    WIDTH,
    Lanes,
    aligned,
    bits,
    from_bits,
    lane,
    least,
    load,
    root,
    splat,
    store,
    where,
)
from whichway.core.kernels.metrics import SquaredEuclidean
from whichway.core.kernels.nearest import FIRST_HIT
from whichway.core.kernels.radii import find_few
from whichway.core.kernels.tree import STACK_SIZE, Library, grow, plant

LISTED = 64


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
def guess(
    metric: SquaredEuclidean,
    queries: Array,
    asked: Array,
    library: Library,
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
def with_libraries(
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
    listed: Array,
) -> Array:
    """ρ for each of `draws` random libraries of `size` rows, sixteen libraries at a time."""
    axes, deck, skills = len(queries) - 1, np.arange(n), np.empty(draws)
    points, guesses = (
        aligned((axes + 1, (size // WIDTH + 2) * WIDTH)),
        np.empty((WIDTH, len(truth))),
    )
    held, values = np.zeros(size + WIDTH), np.zeros(size + WIDTH)
    for done in range(0, draws, WIDTH):
        lanes, members = min(WIDTH, draws - done), np.zeros(n, np.int64)
        for draw in range(lanes):
            # Drawing the rows to leave out is quicker where they are the fewer.
            for i in range(min(size, n - size)):
                pick = i + int(random.random() * (n - i))
                deck[i], deck[pick] = deck[pick], deck[i]
                members[deck[i]] |= 1 << draw
        if 2 * size > n:
            members = ~members
        waiting = _from_lists(listed, members, truth, k, lanes, guesses) if len(listed) else -1
        for draw in range(lanes):
            if waiting >> draw & 1:
                count = 0
                for row in range(n):
                    points[axes, count] = row
                    count += members[row] >> draw & 1
                for axis in range(axes):
                    for i in range(size):
                        points[axis, i] = queries[axis, int(points[axes, i])]
                boxes, nodes = plant(points, size)
                grow(points, boxes, nodes, signed(WIDTH), signed(0), len(nodes))
                for i in range(size):
                    held[i], values[i] = times[int(points[axes, i])], truth[int(points[axes, i])]
                library = points, held, boxes, nodes
                guess(metric, queries, times, library, values, theiler, k, 0, n, guesses[draw])
            skills[done + draw] = correlation(guesses[draw, :n], truth[:n])
    return skills


@kernel
def list_neighbours(
    metric: SquaredEuclidean, library: Library, n: int, theiler: int, k: int
) -> Array:
    """For each leaf, the squares and the places of its points' k nearest neighbours, in order."""
    listed, stack = np.zeros((n // WIDTH + 1, 2, k, WIDTH)), np.empty(STACK_SIZE, np.int64)
    (points, times, _, _), places = library, np.arange(float(len(library[1])))
    for start in range(0, n, WIDTH):
        squares, found = listed[start // WIDTH, 0], listed[start // WIDTH, 1]
        find_few(
            metric, points, times, start, library, theiler, True, stack, squares, places, found
        )
    return listed


@kernel
def guess_again(listed: Array, truth: Array, k: int, out: Array) -> None:
    """As `guess`, from the last k of the neighbours that are `listed`."""
    values, skip = np.empty((k, WIDTH)), listed.shape[2] - k
    for leaf in range(len(listed)):
        for j in range(k):
            for i in range(WIDTH):
                values[j, i] = truth[np.uintp(listed[leaf, 1, skip + j, i])]
        store(out, leaf * WIDTH, _weigh(listed[leaf, 0, skip:], values, k))


@kernel
def _from_lists(listed: Array, members: Array, truth: Array, k: int, lanes: int, out: Array) -> int:
    """Guess from the libraries with bits in `members`. Returns those for which a list ran out."""
    squares, values, failed = np.zeros((k, WIDTH)), np.zeros((k, WIDTH)), 0
    for row in range(len(members)):
        leaf, place, counts, short = row // WIDTH, row % WIDTH, splat(0.0), (1 << lanes) - 1
        for rank in range(LISTED):
            square, other = listed[leaf, 0, rank, place], np.uintp(listed[leaf, 1, rank, place])
            if not short or square == np.inf:
                break
            taken = from_bits(members[other])
            for j in range(k):
                here = taken & (counts <= j)
                store(squares, (j, 0), where(here, square, load(squares, (j, 0))))
                store(values, (j, 0), where(here, truth[other], load(values, (j, 0))))
            counts = where(taken, counts + 1.0, counts)
            short &= bits(counts < k)
        failed |= short
        guesses = _weigh(squares, values, k)
        for draw in range(WIDTH):
            out[draw, row] = lane(guesses, draw)
    return failed


@kernel
def correlation(a: Array, b: Array) -> float:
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
def within_stretches(states: Array, truth: Array, starts: Array, k: int) -> float:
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
        skill = correlation(guesses[: k + 1], truth[start : start + k + 1])
        if skill == skill:
            summed, defined = summed + skill, defined + 1
    return summed / defined if defined else 0.0
