"""Lists of nearest neighbours, in the Euclidean metric."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from whichway.compiled import inline, kernel
from whichway.kernels.lanes import (
    WIDTH,
    Array,
    bits,
    first,
    from_bits,
    load,
    lowest_bit,
    magnitude,
    pack,
    store,
    tally,
)
from whichway.kernels.metrics import SquaredEuclidean, distances
from whichway.kernels.selection import order_statistic, scratch_size, with_ties
from whichway.kernels.tree import STACK_SIZE, Tree, next_leaf

Value = TypeVar("Value")

_ENTRIES_PER_PART = 100_000


def with_neighbours(
    queries: Tree,
    library: Tree,
    k: int,
    times: Array,
    theiler: int,
    use: Callable[[Array, Array, Array], Value],
) -> list[Value]:
    """Call `use(rows, neighbours, squares)` on one part of the queries after another.

    `neighbours[i, :k]` are the k library rows nearest to `rows[i]` among those over `theiler`
    steps away, as floats and in no order; `squares[i, :k]` are their squared distances. Of equally
    distant rows, any may be taken. The caller makes sure that every query has k to choose from.
    """
    asked = queries.arrange(times) if theiler else queries.points[-1]
    held = library.arrange(times) if theiler else library.points[-1]
    rows = queries.rows

    def part(start: int, stop: int) -> Value:
        neighbours, squares = np.empty((2, stop - start, k + WIDTH))
        _search(
            SquaredEuclidean(), queries.points, asked, start,
            library.points, held, library.boxes, library.nodes,
            theiler, k, neighbours, squares,
        )  # fmt: skip
        return use(rows[start:stop], neighbours, squares)

    return queries.in_parts(part, _ENTRIES_PER_PART // (k + WIDTH))


@inline
def keep_nearest(
    rows: Array, squares: Array, start: int, count: int, k: int, scratch: Array
) -> float:
    """Move the k nearest of `count` entries to `start`, and return the largest square kept."""
    edge = order_statistic(squares, start, count, k - 1, scratch)
    spare = k
    for j in range(0, count, WIDTH):
        spare -= tally((load(squares, start + j) < edge) & first(count - j))
    end = start
    for j in range(0, count, WIDTH):
        values, real = load(squares, start + j), first(count - j)
        below = bits((values < edge) & real)
        keep, spare = with_ties(below, bits((values <= edge) & real) ^ below, spare)
        pack(rows, end, load(rows, start + j), from_bits(keep))
        end += pack(squares, end, values, from_bits(keep))
    return edge


@kernel
def _search(
    metric: SquaredEuclidean,
    queries: Array,
    asked: Array,
    begin: int,
    points: Array,
    held: Array,
    boxes: Array,
    nodes: Array,
    theiler: int,
    k: int,
    neighbours: Array,
    squares: Array,
) -> None:
    """Each query collects what lies within its limit, and tightens it when its pool is full."""
    axes, full = boxes.shape[1], 3 * k
    room = full + 2 * WIDTH
    pool_rows, pool_squares = np.empty(WIDTH * room), np.empty(WIDTH * room)
    scratch, limits = np.empty(scratch_size(room)), np.empty(WIDTH)
    stack, counts = np.empty(STACK_SIZE, np.int64), np.empty(WIDTH, np.int64)
    # The leaf before is near by, so its distances are a good first limit. A query for which
    # that proves too tight starts again with a wider one, and then with none.
    guess = np.inf
    for done in range(0, len(squares), WIDTH):
        start, lanes = begin + done, min(WIDTH, len(squares) - done)
        waiting, limit, edges = (1 << lanes) - 1, guess, 0.0
        while waiting:
            for i in range(WIDTH):
                counts[i], limits[i] = 0, limit if waiting >> i & 1 else 0.0
            stack[0], depth = 0, 1
            while True:
                leaf, reach, depth = next_leaf(
                    metric, queries, start, load(limits, 0), boxes, nodes, stack, depth
                )
                if not reach:
                    break
                while reach:
                    i = lowest_bit(reach)
                    reach &= reach - 1
                    found = distances(metric, points, leaf, queries, start + i, axes)
                    apart = magnitude(load(held, leaf) - asked[start + i]) > theiler
                    keep, end = (found < limits[i]) & apart, i * room + counts[i]
                    pack(pool_rows, end, load(points, (axes, leaf)), keep)
                    counts[i] += pack(pool_squares, end, found, keep)
                    if counts[i] > full:
                        limits[i] = keep_nearest(
                            pool_rows, pool_squares, i * room, counts[i], k, scratch
                        )
                        counts[i] = k
            for i in range(lanes):
                if counts[i] >= k:
                    edges += keep_nearest(pool_rows, pool_squares, i * room, counts[i], k, scratch)
                    waiting &= ~(1 << i)
                    for j in range(0, k, WIDTH):
                        store(neighbours, (done + i, j), load(pool_rows, i * room + j))
                        store(squares, (done + i, j), load(pool_squares, i * room + j))
            if waiting and limit == np.inf:
                raise ValueError("a query has too few neighbours")
            limit = 4 * guess if 0 < limit == guess else np.inf
        guess = edges / lanes * (1.5 + 16 / k)
