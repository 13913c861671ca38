"""KSG's terms for sixteen surrogates abreast, one to a lane.

Only the source differs between them. A row's distances on the other axes are found once, and they
pick the few rows that can matter in any lane. That is quadratic, so it is for short series.
"""

import numpy as np

from whichway.core.arrays import Array
from whichway.core.compiled import bare_kernel, inline, signed
from whichway.core.kernels.chain import push_four
from whichway.core.kernels.integers import list_bits
from whichway.core.kernels.ksg import Ksg, harmonic
from whichway.core.kernels.lanes import (
    WIDTH,
    Lanes,
    aligned,
    bits,
    copies,
    highest,
    load,
    magnitude,
    most,
    next_up,
    padded,
    store,
    where,
)

MOST_ROWS = 8192
# A tree for each surrogate costs as much as meeting so many rows: for each row, in three axes and
# twice that for each further one; and for the calls, whatever their size.
_TREE_ROW, _TREE_CALL = 600, 800_000
_TRIED_ROWS = 32


def mean_terms(ksg: Ksg, fixed: Array, given: int, sources: Array, times: Array) -> Array | None:
    """I(`fixed[:given]`; source | `fixed[given:]`) for each of `sources[surrogate, axis, row]`.

    Returns None if a trial on a few rows shows that this way is the slower.
    """
    count, axes, size = sources.shape
    groups = -(-count // WIDTH)
    # Sorted on a given axis, a row's neighbours lie in one strip, and have like radii.
    order = fixed[-1].argsort()
    # One more row, infinitely far away, fills up the lists.
    abreast = aligned((groups * (size + 1) * axes, WIDTH)).reshape(groups, size + 1, axes, WIDTH)
    lanes = sources[np.minimum(np.arange(groups * WIDTH), count - 1)].take(order, axis=2)
    abreast[:, :size] = lanes.reshape(groups, WIDTH, axes, size).transpose(0, 3, 2, 1)
    abreast[:, size] = np.inf
    points, out = padded(np.vstack([fixed, times]).take(order, axis=1)), np.zeros(groups * WIDTH)
    work = aligned((2, points.shape[1])), np.empty(size + 2 * WIDTH, np.int32)
    options = given, ksg.theiler, ksg.margin, harmonic(size), aligned((ksg.k + 3, WIDTH))
    step = max(size // _TRIED_ROWS, 1)
    # None is known when compiling, so the default of one axis needs no loop over the axes.
    several, flat = axes if axes > 1 else None, abreast.reshape(groups, -1)
    met = _terms(several, points, flat[:1], step, *options, *work, out.copy()) * step / size
    if met + size / 8 > _TREE_ROW * (2 * (len(fixed) + axes) - 5) + _TREE_CALL / size:
        return None
    _terms(several, points, flat, 1, *options, *work, out)
    return out[:count] / size


@inline
def _between(
    keys: Array, row: int, apart: Array, line: int, low: float, high: float, listed: Array
) -> int:
    """List the rows at least `low` and under `high` away, and then four of the row beyond all.

    `keys` is one of the axes of the distance, and is sorted.
    """
    size, count = len(keys), 0
    start = stop = row & -WIDTH
    while start and keys[row] - keys[np.uintp(start - 1)] < high:
        start -= WIDTH
    while stop < size and keys[np.uintp(stop)] - keys[row] < high:
        stop += WIDTH
    for j in range(start, stop, WIDTH):
        distance = load(apart, (line, j))
        count += list_bits(listed, count, bits((distance >= low) & (distance < high)), j)
    for i in range(4):
        listed[np.uintp(count + i)] = size
    return count


@inline
def _apart(lanes: Array, axes: int, row: int, other: int, so_far: Lanes) -> Lanes:
    for axis in range(axes):
        own, others = (row * axes + axis) * WIDTH, (other * axes + axis) * WIDTH
        difference = load(lanes, own) - load(lanes, others)
        so_far = most(magnitude(difference), so_far)
    return so_far


@bare_kernel
def _terms(
    several: int | None,
    points: Array,
    sources: Array,
    step: int,
    given: int,
    theiler: int,
    margin: float,
    digamma: Array,
    best: Array,
    apart: Array,
    listed: Array,
    out: Array,
) -> int:
    """Add the terms of every `step`-th row to `out`. Returns how many rows they met.

    The lines of `apart` are the distances on the given axes and on all the fixed ones.
    """
    axes = 1 if several is None else several
    k, last, met, guess = len(best) - 3, len(points) - 1, 0, np.inf
    size = sources.shape[1] // (axes * WIDTH) - 1
    keys = points[last - 1, :size]
    for row in range(0, size, step):
        for j in range(0, size + 1, WIDTH):
            # The row itself, and those in its window, are neither neighbours nor counted.
            distance = where(
                magnitude(load(points, (last, j)) - points[last, row]) > theiler, 0.0, np.inf
            )
            for axis in range(last - 1, -1, -1):
                distance = most(magnitude(load(points, (axis, j)) - points[axis, row]), distance)
                store(apart, (signed(axis < given), j), distance)
        for group in range(len(sources)):
            for level in range(k):
                store(best, (level, 0), np.inf)
            lanes, low, high = sources[group], 0.0, guess
            while True:
                count = _between(keys, row, apart, 1, low, high, listed)
                for i in range(0, count, 4):
                    a, b = signed(listed[np.uintp(i)]), signed(listed[np.uintp(i + 1)])
                    c, d = signed(listed[np.uintp(i + 2)]), signed(listed[np.uintp(i + 3)])
                    push_four(
                        best, 0, k,
                        _apart(lanes, axes, row, a, copies(apart, (1, a))),
                        _apart(lanes, axes, row, b, copies(apart, (1, b))),
                        _apart(lanes, axes, row, c, copies(apart, (1, c))),
                        _apart(lanes, axes, row, d, copies(apart, (1, d))),
                    )  # fmt: skip
                radii, met = load(best, (k - 1, 0)), met + count
                widest = highest(radii)
                if widest <= high:
                    break
                low, high = high, widest if widest < np.inf or high == 0.0 else 4 * high
            guess = widest
            radii = next_up(radii - margin) if margin else radii
            shared = left = right = where(radii > 0.0, 1.0, 0.0)
            count = _between(keys, row, apart, 0, 0.0, highest(radii), listed)
            for i in range(count):
                j = signed(listed[np.uintp(i)])
                near = copies(apart, (0, j))
                shared = where(near < radii, shared + 1.0, shared)
                left = where(copies(apart, (1, j)) < radii, left + 1.0, left)
                right = where(_apart(lanes, axes, row, j, near) < radii, right + 1.0, right)
            met += count
            store(best, (k, 0), shared)
            store(best, (k + 1, 0), left)
            store(best, (k + 2, 0), right)
            for i in range(WIDTH):
                margins = digamma[np.uintp(best[k + 1, i])] + digamma[np.uintp(best[k + 2, i])]
                out[group * WIDTH + i] += digamma[k] + digamma[np.uintp(best[k, i])] - margins
    return met
