"""The S-map: a weighted linear fit about each row, from all the others (Sugihara 1994).

One vector of rows is fitted at a time, from weighted sums of products, so memory is linear in the
number of rows. All targets and all θ share the distances.
"""

import numpy as np

from whichway.core.arrays import Array
from whichway.core.compiled import inline, kernel
from whichway.core.kernels.exponential import exp
from whichway.core.kernels.lanes import (
    WIDTH,
    Lanes,
    aligned,
    least,
    load,
    magnitude,
    most,
    padded,
    root,
    splat,
    store,
    where,
)
from whichway.core.kernels.metrics import SquaredEuclidean, distances
from whichway.core.parallel import spread

# This many rows' weights stay in the fastest cache while each product is summed.
_TILE = 128
_QUERIES_TO_A_TASK = 256
# Just above rounding, so that coordinates that depend on each other share their coefficient.
_RIDGE = 1e-12


def local_fits(
    states: Array, scales: Array, futures: Array, times: Array, thetas: Array, theiler: int
) -> Array:
    """Each row's fit to `futures[target, row]`, as `out[θ, target, :, row]`.

    That holds the slopes on `states[axis, row]` and, last, the fit's value at the row. States and
    futures should be standardised; distances are those of `states * scales`. A θ that is twice
    the one before it costs least.
    """
    return _fit_all(states, scales, futures, times, thetas, theiler, len(states) + 1)


def local_forecasts(
    states: Array, scales: Array, futures: Array, times: Array, thetas: Array, theiler: int
) -> Array:
    """The values alone of `local_fits`, as `out[θ, target, row]`."""
    return _fit_all(states, scales, futures, times, thetas, theiler, 1)[:, :, 0]


def _fit_all(
    states: Array,
    scales: Array,
    futures: Array,
    times: Array,
    thetas: Array,
    theiler: int,
    kept: int,
) -> Array:
    size = len(times)
    points = padded(states * scales[:, None], 0.0)
    given = points, padded(times, 0.0), padded(states, 0.0), _products(states, futures)
    out = np.empty((len(thetas), len(futures), kept, points.shape[1]))

    def part(begin: int) -> None:
        end = min(begin + _QUERIES_TO_A_TASK, size)
        _fit(SquaredEuclidean(), *given, thetas, theiler, begin, end, out)

    spread(part, range(0, size, _QUERIES_TO_A_TASK), rows=size * size // 64)
    return out[..., :size]


@kernel
def _products(states: Array, futures: Array) -> Array:
    """For each row, the lower triangle of u uᵀ and then u times each future; u is (1, state).

    They are stored in fours, as `out[product // 4, row, product % 4]`.
    """
    terms, size = len(states) + 1, states.shape[1]
    count = terms * (terms + 1) // 2 + terms * len(futures)
    out, product = np.zeros(((count + 3) // 4, size, 4)), 0
    for a in range(terms + len(futures)):
        for b in range(min(a + 1, terms)):
            for row in range(size):
                left = futures[a - terms, row] if a >= terms else states[a - 1, row] if a else 1.0
                out[product // 4, row, product % 4] = left * states[b - 1, row] if b else left
            product += 1
    return out


@inline
def _add_weighted(weights: Array, products: Array, begin: int, count: int, sums: Array) -> None:
    for four in range(len(products)):
        a = b = c = d = splat(0.0)
        for j in range(count):
            weight, row = load(weights, (j, 0)), np.uintp(begin + j)
            a, b = a + weight * products[four, row, 0], b + weight * products[four, row, 1]
            c, d = c + weight * products[four, row, 2], d + weight * products[four, row, 3]
        at = 4 * four
        store(sums, (at, 0), load(sums, (at, 0)) + a)
        store(sums, (at + 1, 0), load(sums, (at + 1, 0)) + b)
        store(sums, (at + 2, 0), load(sums, (at + 2, 0)) + c)
        store(sums, (at + 3, 0), load(sums, (at + 3, 0)) + d)


@inline
def _line(sums: Array, top: int, length: int) -> Lanes:
    """Turn the first `length` sums of the line at `top` into those of a Cholesky factor.

    The lines above it are done. Returns the sum of the squares that were written.
    """
    squares = splat(0.0)
    for b in range(length):
        above, value = b * (b + 1) // 2, load(sums, (top + b, 0))
        for c in range(b):
            value = value - load(sums, (top + c, 0)) * load(sums, (above + c, 0))
        value = value / load(sums, (above + b, 0))
        store(sums, (top + b, 0), value)
        squares = squares + value * value
    return squares


@inline
def _solve(sums: Array, states: Array, start: int, out: Array) -> None:
    """Solve the normal equations in place, and fill `out[target, :, start]`."""
    terms, ridge = len(states) + 1, splat(0.0)
    for a in range(terms):
        ridge = ridge + _RIDGE * load(sums, (a * (a + 3) // 2, 0))
    store(sums, (0, 0), root(load(sums, (0, 0))))
    for a in range(1, terms):
        top = a * (a + 1) // 2
        left = load(sums, (top + a, 0)) - _line(sums, top, a)
        store(sums, (top + a, 0), root(most(left, 0.0) + ridge))
    for target in range(len(out)):
        top, fitted = terms * (terms + 1) // 2 + target * terms, splat(0.0)
        _line(sums, top, terms)
        for a in range(terms - 1, -1, -1):
            value = load(sums, (top + a, 0))
            for b in range(a + 1, terms):
                value = value - load(sums, (b * (b + 1) // 2 + a, 0)) * load(sums, (top + b, 0))
            value = value / load(sums, (a * (a + 3) // 2, 0))
            store(sums, (top + a, 0), value)
            fitted = fitted + (value * load(states, (a - 1, start)) if a else value)
            if a and out.shape[1] > 1:
                store(out, (target, a - 1, start), value)
        store(out, (target, out.shape[1] - 1, start), fitted)


@kernel
def _fit(
    metric: SquaredEuclidean,
    points: Array,
    times: Array,
    states: Array,
    products: Array,
    thetas: Array,
    theiler: int,
    begin: int,
    end: int,
    out: Array,
) -> None:
    size, width = products.shape[1], 4 * len(products)
    apart, weights = aligned((size, WIDTH)), aligned((_TILE, WIDTH))
    sums = aligned((len(thetas) * width, WIDTH))
    for start in range(begin, end, WIDTH):
        time, summed, count, nearest = load(times, start), splat(0.0), splat(0.0), splat(np.inf)
        for j in range(size):
            used = magnitude(time - times[j]) > theiler
            distance = root(distances(metric, points, start, points, j, len(points)))
            summed, count = where(used, summed + distance, summed), where(used, count + 1.0, count)
            distance = where(used, distance, np.inf)
            nearest = least(distance, nearest)
            store(apart, (j, 0), distance)
        # Both sides of a row's equation have the weight exp(-θ d / mean), so the sums have its
        # square. Measuring d from the nearest row changes no fit, and keeps an outlier's above 0.
        rate = where(summed > 0.0, 2.0 * count / summed, 0.0)
        for line in range(len(sums)):
            store(sums, (line, 0), 0.0)
        for tile in range(0, size, _TILE):
            rows = min(_TILE, size - tile)
            for i in range(len(thetas)):
                if i and thetas[i] == 2 * thetas[i - 1]:
                    for j in range(rows):
                        store(weights, (j, 0), load(weights, (j, 0)) * load(weights, (j, 0)))
                elif thetas[i] == 0:
                    for j in range(rows):
                        store(weights, (j, 0), where(load(apart, (tile + j, 0)) < np.inf, 1.0, 0.0))
                else:
                    for j in range(rows):
                        power = (nearest - load(apart, (tile + j, 0))) * (rate * thetas[i])
                        weight = exp(most(power, -600.0))
                        store(weights, (j, 0), where(power > -600.0, weight, 0.0))
                _add_weighted(weights, products, tile, rows, sums[i * width : (i + 1) * width])
        for i in range(len(thetas)):
            _solve(sums[i * width : (i + 1) * width], states, start, out[i])
