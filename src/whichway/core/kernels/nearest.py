"""The k nearest neighbours of a leaf's sixteen points, in the Euclidean metric, for any k.

The leaf gathers a pool of candidates: `members[c]` is a candidate's place in the tree,
and `squares[c]` its squared distance from each query, or infinity where it is of no use.
All sixteen queries then look for their k-th distance at once, by counting against trial values.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from whichway.core.arrays import Array
from whichway.core.compiled import inline
from whichway.core.kernels.lanes import (
    WIDTH,
    Lanes,
    aligned,
    bits,
    least,
    load,
    magnitude,
    most,
    splat,
    store,
    total,
    where,
)
from whichway.core.kernels.metrics import SquaredEuclidean, distances
from whichway.core.kernels.tree import STACK_SIZE, Tree, next_leaf

Search = tuple[Any, ...]

FIRST_HIT = -1
"""In place of a Theiler window: search all rows, and drop the first found at distance 0."""

# Ties at the k-th distance defeat plain counting; later trials also look for the values around.
_PLAIN_TRIALS = 9
_LARGEST = float(np.finfo(float).max)


def search_in_parts(
    tree: Tree,
    k: int,
    times: Array,
    theiler: int,
    work: Callable[..., None],
    *given: Any,
) -> None:
    """Call `work(search, members, squares, start, stop, *given)` on stretches of the tree.

    `work` is a kernel that calls `find_nearest` for each leaf. Every query must have k rows
    that are over `theiler` steps away, or see `FIRST_HIT`.
    """
    k += theiler == FIRST_HIT
    arrays = tree.library(times if theiler > 0 else None)
    room = min(2 * WIDTH * (k + _slack(k)), tree.size) + 2 * WIDTH

    def part(start: int, stop: int) -> None:
        search = SquaredEuclidean(), *arrays, theiler, k, _slack(k), np.empty(STACK_SIZE, np.int64)
        work(search, np.empty(room, np.intp), aligned((2 * room, WIDTH)), start, stop, *given)

    tree.in_parts(part)


def _slack(k: int) -> int:
    """How many candidates too many a query may keep while the search goes on."""
    return 1 + k // 4


@inline
def _count_up_to(squares: Array, begin: int, end: int, trial: Lanes) -> Lanes:
    even = odd = splat(0.0)
    for c in range(begin, end, 2):
        even = where(load(squares, (c, 0)) <= trial, even + 1.0, even)
        odd = where(load(squares, (c + 1, 0)) <= trial, odd + 1.0, odd)
    return even + odd


@inline
def _look_around(squares: Array, begin: int, end: int, trial: Lanes) -> tuple[Lanes, Lanes, Lanes]:
    """The count up to `trial`, the largest value up to it, and the smallest beyond."""
    count, before, after = splat(0.0), splat(0.0), splat(np.inf)
    for c in range(begin, end):
        square = load(squares, (c, 0))
        count = where(square <= trial, count + 1.0, count)
        before = most(where(square <= trial, square, 0.0), before)
        after = least(where(square <= trial, np.inf, square), after)
    return count, before, after


@inline
def _set_aside(squares: Array, begin: int, end: int, low: Lanes, high: Lanes, to: int) -> int:
    """Copy the squares above `low` and up to `high` to the rows from `to` on; return their end."""
    for c in range(begin, end):
        square = load(squares, (c, 0))
        doubtful = (square > low) & (square <= high)
        store(squares, (to, 0), where(doubtful, square, np.inf))
        to += bits(doubtful) != 0
    store(squares, (to, 0), np.inf)
    return to


@inline
def keep_nearest(
    members: Array, squares: Array, size: int, k: int, slack: int
) -> tuple[int, Lanes]:
    """Leave each query its k nearest, or up to `slack` more. Of ties, the first found stay.

    Returns the pool's new size, and each query's bound on the squares that it kept: infinity if it
    has fewer than k.
    """
    store(squares, (size, 0), np.inf)
    # Up to `low` there are `few`, under k; up to `high` there are `many`, at least k.
    many, high, _ = _look_around(squares, 0, size, splat(_LARGEST))
    few, low, floor, trials = splat(0.0), splat(-1.0), splat(0.0), 0
    begin, end, settled = 0, size, splat(0.0)
    while True:
        open_ = (many > k + slack) & (floor < high)
        if not bits(open_):
            break
        if end - begin > 4 * WIDTH and total(where(open_, many - few, 0.0)) < 0.5 * (end - begin):
            end = _set_aside(squares, begin, end, low, where(open_, high, low), size + 1)
            begin, settled = size + 1, few
        share = least(most((k + 0.5 * slack + 0.5 - few) / (many - few + 1.0), 0.1), 0.9)
        trial = floor + share * (high - floor)
        trial = where(trial < high, trial, floor)
        if trials < _PLAIN_TRIALS:
            count, before, after = _count_up_to(squares, begin, end, trial), trial, trial
        else:
            count, before, after = _look_around(squares, begin, end, trial)
        count = count + settled
        over, under = open_ & (count >= k), open_ & (count < k)
        many, high = where(over, count, many), where(over, before, high)
        few, low = where(under, count, few), where(under, trial, low)
        floor = where(under, after, floor)
        trials += 1
    spare, kept = k + slack - few, 0
    for c in range(size):
        square = load(squares, (c, 0))
        edge = (square > low) & (square <= high) & (spare > 0.0)
        spare, keep = where(edge, spare - 1.0, spare), edge | (square <= low)
        store(squares, (kept, 0), where(keep, square, np.inf))
        members[np.uintp(kept)] = members[c]
        kept += bits(keep) != 0
    return kept, where(many >= k, high, np.inf)


@inline
def _drop_first_hit(squares: Array, size: int) -> None:
    wanted = splat(0.0)
    for c in range(size):
        hit = load(squares, (c, 0)) <= wanted
        store(squares, (c, 0), where(hit, np.inf, load(squares, (c, 0))))
        wanted = where(hit, -1.0, wanted)


@inline
def find_nearest(search: Search, members: Array, squares: Array, start: int) -> int:
    """Fill the pool with exactly k neighbours for each query of a leaf; return its size."""
    metric, points, times, boxes, nodes, theiler, k, slack, stack = search
    axes, time, limits = boxes.shape[1], load(times, start), splat(np.inf)
    stack[0], depth, size, full = 0, 1, 0, k + k // 2
    while True:
        leaf, reach, depth = next_leaf(metric, points, start, limits, boxes, nodes, stack, depth)
        if not reach:
            kept = keep_nearest(members, squares, size, k, 0)[0]
            if theiler == FIRST_HIT:
                _drop_first_hit(squares, kept)
            return kept
        for j in range(leaf, leaf + WIDTH):
            square = distances(metric, points, start, points, j, axes)
            keep = (square < limits) & (magnitude(time - times[np.uintp(j)]) > theiler)
            store(squares, (size, 0), where(keep, square, np.inf))
            members[np.uintp(size)] = j
            size += bits(keep) != 0
        if size > full:
            size, limits = keep_nearest(members, squares, size, k, slack)
            full = 2 * size
