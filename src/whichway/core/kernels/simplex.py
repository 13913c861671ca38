"""Simplex projection in every embedding dimension at once.

A distance in m + 1 dimensions is that in m and one more term, so one pass over all pairs of rows
serves every m. It keeps only the least distance to each block of rows. The k-th least of those
bounds the k-th neighbour's, and the few blocks within the bound are then searched again.
"""

import numpy as np

from whichway.core.arrays import Array
from whichway.core.compiled import inline, kernel
from whichway.core.kernels.exponential import exp
from whichway.core.kernels.lanes import (
    WIDTH,
    Lanes,
    aligned,
    highest,
    least,
    load,
    magnitude,
    most,
    pack,
    root,
    splat,
    store,
    where,
)
from whichway.core.parallel import spread

# Squared distances this close are equal but for rounding.
_TIE = 1e-9
_LARGEST = 1e300
_QUERIES_TO_A_TASK = 32 * WIDTH


def forecasts(states: Array, times: Array, truth: Array, theiler: int) -> Array:
    """`out[m - 1, row]` estimates `truth[row]` from its m + 1 nearest rows in `states[:m]`.

    An infinite coordinate takes a row out of that dimension and all higher ones, where its
    estimate is NaN. Rows that tie for the last places share those places' weight.
    """
    size, blocks = len(truth), -(-len(truth) // WIDTH)
    # Successive rows are alike, and the bound is tight only if neighbours lie in different blocks.
    dealt = aligned((len(states) + 2, blocks * WIDTH))
    _deal(states, times, truth, dealt)
    out = np.empty((len(states), blocks, WIDTH))

    def part(begin: int) -> None:
        end = min(begin + _QUERIES_TO_A_TASK, blocks * WIDTH)
        _forecast(dealt[:-2], dealt[-2], dealt[-1], theiler, begin, end, out)

    spread(part, range(0, blocks * WIDTH, _QUERIES_TO_A_TASK), rows=size * len(states))
    return out.transpose(0, 2, 1).reshape(len(states), -1)[:, :size]


@kernel
def _deal(states: Array, times: Array, truth: Array, out: Array) -> None:
    blocks = out.shape[1] // WIDTH
    for place in range(out.shape[1]):
        row = place % WIDTH * blocks + place // WIDTH
        real = row < len(truth)
        for axis in range(len(states)):
            out[axis, place] = states[axis, row] if real else np.inf
        out[-2, place], out[-1, place] = (times[row], truth[row]) if real else (0, 0.0)


@inline
def _block_minima(states: Array, times: Array, theiler: int, start: int, lows: Array) -> None:
    """`lows[axis * stride + block]` is the least square in the first `axis + 1` dimensions."""
    time, stride = load(times, start), len(lows) // len(states)
    for j in range(0, len(times), 4):
        a = where(magnitude(time - times[np.uintp(j)]) > theiler, 0.0, np.inf)
        b = where(magnitude(time - times[np.uintp(j + 1)]) > theiler, 0.0, np.inf)
        c = where(magnitude(time - times[np.uintp(j + 2)]) > theiler, 0.0, np.inf)
        d = where(magnitude(time - times[np.uintp(j + 3)]) > theiler, 0.0, np.inf)
        for axis in range(len(states)):
            query = load(states, (axis, start))
            e, f = query - states[axis, np.uintp(j)], query - states[axis, np.uintp(j + 1)]
            g, h = query - states[axis, np.uintp(j + 2)], query - states[axis, np.uintp(j + 3)]
            a, b, c, d = a + e * e, b + f * f, c + g * g, d + h * h
            low, at = least(least(a, b), least(c, d)), axis * stride + j // WIDTH
            store(lows, (at, 0), least(low, load(lows, (at, 0))) if j % WIDTH else low)


@inline
def _sort_least(squares: Array, begin: int, end: int, k: int, best: Array) -> None:
    """Put the k least of `squares[begin:end]` into `best`. Up to three more must be infinite."""
    for level in range(k):
        store(best, (level, 0), np.inf)
    for j in range(begin, end, 4):
        a, b = load(squares, (j, 0)), load(squares, (j + 1, 0))
        c, d = load(squares, (j + 2, 0)), load(squares, (j + 3, 0))
        for level in range(k):
            kept = load(best, (level, 0))
            kept, a = least(a, kept), most(a, kept)
            kept, b = least(b, kept), most(b, kept)
            kept, c = least(c, kept), most(c, kept)
            kept, d = least(d, kept), most(d, kept)
            store(best, (level, 0), kept)


@inline
def _average(squares: Array, values: Array, counts: Lanes, k: int, best: Array) -> Lanes:
    """Each query's estimate from its `counts` candidates, with weights exp(-d / d₁)."""
    size = int(highest(counts))
    for j in range(size + 3):
        store(squares, (j, 0), where(counts > j, load(squares, (j, 0)), np.inf))
    _sort_least(squares, 0, size, k, best)
    nearest, last = load(best, (0, 0)), load(best, (k - 1, 0))
    nearer = tied = weights = summed = splat(0.0)
    for j in range(size):
        square = load(squares, (j, 0))
        nearer = where(square < last * (1 - _TIE), nearer + 1.0, nearer)
        tied = where(square <= last * (1 + _TIE), tied + 1.0, tied)
    share = (k - nearer) / (tied - nearer)
    for j in range(size):
        square = load(squares, (j, 0))
        ratio = where(square > nearest, root(square / nearest), 1.0)
        used = (ratio < 700.0) & (square <= last * (1 + _TIE))
        weight = exp(0.0 - least(ratio, 700.0)) * where(square < last * (1 - _TIE), 1.0, share)
        weights = where(used, weights + weight, weights)
        summed = where(used, summed + weight * load(values, (j, 0)), summed)
    return where(last < np.inf, summed / weights, np.nan)


@kernel
def _forecast(
    states: Array, times: Array, truth: Array, theiler: int, begin: int, end: int, out: Array
) -> None:
    size, blocks = len(times), len(times) // WIDTH
    lows, best = aligned((len(states) * (blocks + 3), WIDTH)), aligned((len(states) + 1, WIDTH))
    squares, values = aligned((size + 3, WIDTH)), aligned((size + 3, WIDTH))
    pairs, hits = np.empty(size + WIDTH), np.empty((2, (size + 1) * WIDTH))
    small = np.empty((3, WIDTH))
    places, bounds, counts = small[0], small[1], small[2]
    for i in range(WIDTH):
        places[i] = i
    for line in range(len(lows)):
        store(lows, (line, 0), np.inf)
    for start in range(begin, end, WIDTH):
        _block_minima(states, times, theiler, start, lows)
        for m in range(1, len(states) + 1):
            top, near, found = (m - 1) * (blocks + 3), 0, 0
            _sort_least(lows, top, top + blocks, m + 1, best)
            bound = least(load(best, (m, 0)) * (1 + _TIE), _LARGEST)
            store(bounds, 0, bound)
            # Each pair is a block's first row plus the lane of a query that reaches into it.
            for block in range(blocks):
                inside = load(lows, (top + block, 0)) <= bound
                near += pack(pairs, near, load(places, 0) + block * WIDTH, inside)
            for pair in range(near):
                query = int(pairs[pair]) & (WIDTH - 1)
                j, row = int(pairs[pair]) - query, np.uintp(start + query)
                square = where(magnitude(load(times, j) - times[row]) > theiler, 0.0, np.inf)
                for axis in range(m):
                    difference = load(states, (axis, j)) - states[axis, row]
                    square = square + difference * difference
                inside = square <= bounds[np.uintp(query)]
                pack(hits, (0, found), square, inside)
                found += pack(hits, (1, found), (load(places, 0) + j) * WIDTH + query, inside)
            store(counts, 0, 0.0)
            for hit in range(found):
                code = int(hits[1, hit])
                asker, other = np.uintp(code & (WIDTH - 1)), np.uintp(code // WIDTH)
                slot = np.uintp(int(counts[asker]))
                squares[slot, asker], values[slot, asker] = hits[0, hit], truth[other]
                counts[asker] += 1
            guess = _average(squares, values, load(counts, 0), m + 1, best)
            store(out, (m - 1, start // WIDTH, 0), guess)
