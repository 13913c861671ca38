"""The k nearest neighbours of a leaf's sixteen points, in the Euclidean metric, for any k.

The leaf gathers a pool of candidates: `members[c]` is a candidate's place in the tree, and
`squares[c]` its squared distance from each query. Nothing is sorted. All sixteen queries find their
k-th distance at once by radix selection, and their neighbours are the candidates up to that bound.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from whichway.core.arrays import Array
from whichway.core.compiled import inline
from whichway.core.kernels.digits import (
    BASE,
    BEYOND,
    DIGIT_BITS,
    ROWS_AT_ONCE,
    kth_digit,
    store_digits,
)
from whichway.core.kernels.lanes import (
    WIDTH,
    Lanes,
    aligned,
    binade,
    bits,
    copies,
    least,
    load,
    magnitude,
    most,
    splat,
    store,
    where,
)
from whichway.core.kernels.metrics import (
    SquaredEuclidean,
    farthest_corner,
    four_distances,
    within_reach,
)
from whichway.core.kernels.tree import STACK_SIZE, STOP, Tree, next_leaf

Search = tuple[Any, ...]
Pool = tuple[Array, Array, Array]
"""Members, squares, and room for one digit of each square."""

FIRST_HIT = -1
"""In place of a Theiler window: search all rows, and drop the first found at distance 0."""

# While the walk goes on, the leading bits of a bound prune as well as all of them.
_ROUGH_BITS = 6
# The numbers of leaves for which their boxes give a first bound that repays the finding.
_FEWEST_BOXES, _MOST_BOXES = 5, 128
_TINY, _LARGEST = 2.0**-1000, float(np.finfo(float).max)
_JUST_UNDER = 1 - 2.0**-53


def search_in_parts(
    tree: Tree,
    k: int,
    times: Array,
    theiler: int,
    work: Callable[..., None],
    *given: Any,
) -> None:
    """Call `work(search, pool, start, stop, *given)` on stretches of the tree.

    `work` is a kernel that calls `find_nearest` for each leaf. Every query must have k rows
    that are over `theiler` steps away, or see `FIRST_HIT`.
    """
    k += theiler == FIRST_HIT
    arrays = tree.library(times if theiler > 0 else None)
    # A narrowed pool has at most 2k candidates for each query.
    room = min(3 * WIDTH * k, tree.size) + 4 * WIDTH

    def part(start: int, stop: int) -> None:
        search = SquaredEuclidean(), *arrays, theiler, k, np.empty(STACK_SIZE, np.int64)
        digits = aligned((room, WIDTH // 4)).view(np.int16).reshape(-1)
        work(search, (np.empty(room, np.intp), aligned((room, WIDTH)), digits), start, stop, *given)

    tree.in_parts(part)


@inline
def _add(pool: Pool, size: int, member: int, square: Lanes, bound: Lanes) -> int:
    store(pool[1], (size, 0), square)
    pool[0][np.uintp(size)] = member
    return size + (bits(square < bound) != 0)


@inline
def _largest(squares: Array, size: int, bound: Lanes) -> Lanes:
    largest = splat(0.0)
    for c in range(size):
        square = load(squares, (c, 0))
        largest = most(where(square <= bound, square, 0.0), largest)
    return largest


@inline
def _digitise(pool: Pool, size: int, low: Lanes, unit: Lanes, bound: Lanes) -> int:
    """Drop the candidates beyond every bound, and count the others' units from `low`."""
    members, squares, digits = pool
    kept, scale = 0, 1.0 / unit
    for c in range(size):
        square = load(squares, (c, 0))
        store(squares, (kept, 0), square)
        digit = where(square <= bound, most((square - low) * scale, 0.0), BEYOND)
        store_digits(digits, kept * WIDTH, digit)
        members[np.uintp(kept)] = members[np.uintp(c)]
        kept += bits(square <= bound) != 0
    for c in range(kept, kept + ROWS_AT_ONCE):
        store_digits(digits, c * WIDTH, splat(BEYOND))
    return kept


@inline
def narrow(pool: Pool, size: int, k: int, bound: Lanes, exact: bool) -> tuple[int, Lanes]:
    """Lower each query's `bound` until it takes in k squares if `exact`, and up to 2k if not.

    Of ties, the first found stay and the others become infinite. Returns the pool's new size and
    the bounds. A query with fewer than k finite squares keeps its own.
    """
    _, squares, digits = pool
    top = bound
    if bits(top > _LARGEST):
        top = _largest(squares, size, least(bound, _LARGEST))
    # Units are powers of two, so that a digit stands for an exact stretch of values.
    low, unit = splat(0.0), binade(most(top, _TINY)) * (2.0 / BASE)
    if bits(top >= unit * BEYOND):
        unit = unit * 2.0
    places, allowed = (DIGIT_BITS, k) if exact else (_ROUGH_BITS, 2 * k)
    while True:
        size = _digitise(pool, size, low, unit, top)
        (digit, count), span = kth_digit(digits, size, k, places), 1 << DIGIT_BITS - places
        low = low + digit * unit
        top = least(top, most((low + span * unit) * _JUST_UNDER, low))
        if bits(count > allowed):
            top = _largest(squares, size, top)
            for c in range(size - 1, -1, -1):
                square = load(squares, (c, 0))
                last = (count > k) & (square >= top) & (square <= top)
                store(squares, (c, 0), where(last, np.inf, square))
                count = where(last, count - 1.0, count)
        if not bits(count > allowed):
            return size, where(count >= k, top, bound)
        unit, places = most(unit * (2.0 * span / BASE), _TINY), DIGIT_BITS


@inline
def _drop_first_hit(squares: Array, size: int, wanted: Lanes) -> None:
    for c in range(size):
        hit = load(squares, (c, 0)) <= wanted
        store(squares, (c, 0), where(hit, np.inf, load(squares, (c, 0))))
        wanted = where(hit, -1.0, wanted)
        if not bits(wanted >= 0.0):
            return


@inline
def _bound_by_boxes(search: Search, start: int, chain: Array) -> Lanes:
    """A first bound, from the far corners of enough leaves to hold k neighbours."""
    metric, points, _, boxes, nodes, theiler, k, stack = search
    enough = (k + (2 * theiler + 1) * (theiler != FIRST_HIT) + WIDTH - 1) // WIDTH
    bound = splat(np.inf)
    if not _FEWEST_BOXES <= enough <= min(len(chain), _MOST_BOXES):
        return bound
    for level in range(enough):
        store(chain, (level, 0), np.inf)
    stack[0], depth = 0, 1
    for _ in range(8 * enough):
        node, leaf, reach, depth = next_leaf(
            metric, points, start, bound, boxes, nodes, stack, depth
        )
        if not reach:
            break
        if nodes[node, STOP] - leaf == WIDTH:
            corner = farthest_corner(metric, points, start, boxes, node)
            for level in range(enough):
                kept = load(chain, (level, 0))
                bound, corner = least(corner, kept), most(corner, kept)
                store(chain, (level, 0), bound)
    return bound / _JUST_UNDER**2 + _TINY


@inline
def find_nearest(search: Search, pool: Pool, start: int) -> tuple[int, Lanes]:
    """Fill the pool for a leaf. Returns its size, and bounds that take in exactly k squares."""
    metric, points, times, boxes, nodes, theiler, k, stack = search
    members, squares, _ = pool
    axes, time, bound = boxes.shape[1], load(times, start), _bound_by_boxes(search, start, squares)
    stack[0], depth, size, reach = 0, 1, 0, 1
    full = min(2 * k + 2 * WIDTH if bits(bound < np.inf) else k + k // 2, len(members) - 2 * WIDTH)
    while reach:
        _, leaf, reach, depth = next_leaf(metric, points, start, bound, boxes, nodes, stack, depth)
        useful = within_reach(metric, points, start, bound, reach, points, leaf, axes)
        for j in range(leaf, leaf + WIDTH if reach else 0, 4):
            if not useful >> j - leaf & 15:
                continue
            four = four_distances(metric, points, start, points, (j, j + 1, j + 2, j + 3), axes)
            if theiler > 0 or (theiler == 0 and leaf == start):
                four = (
                    where(magnitude(time - copies(times, j)) > theiler, four[0], np.inf),
                    where(magnitude(time - copies(times, j + 1)) > theiler, four[1], np.inf),
                    where(magnitude(time - copies(times, j + 2)) > theiler, four[2], np.inf),
                    where(magnitude(time - copies(times, j + 3)) > theiler, four[3], np.inf),
                )
            size = _add(pool, size, j, four[0], bound)
            size = _add(pool, size, j + 1, four[1], bound)
            size = _add(pool, size, j + 2, four[2], bound)
            size = _add(pool, size, j + 3, four[3], bound)
        while size > full or not reach:
            size, bound = narrow(pool, size, k, bound, not reach)
            full = min(2 * size, len(members) - 2 * WIDTH)
            if not reach:
                break
    if theiler == FIRST_HIT:
        _drop_first_hit(squares, size, where(time < np.inf, 0.0, -1.0))
    return size, bound
