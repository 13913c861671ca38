"""k-means: the best of ten greedy k-means++ starts, each refined by Lloyd's algorithm."""

import numpy as np

from whichway.core.arrays import Array
from whichway.core.compiled import inline, kernel, signed
from whichway.core.kernels.lanes import (
    WIDTH,
    Lanes,
    aligned,
    bits,
    first,
    lane,
    least,
    load,
    lowest,
    lowest_bit,
    magnitude,
    pack,
    padded,
    splat,
    store,
    total,
    where,
)
from whichway.core.kernels.metrics import (
    SquaredEuclidean,
    distances,
    farthest_corner,
    nearest_corner,
)
from whichway.core.kernels.tree import Tree, fit_box
from whichway.core.parallel import ALWAYS, spread

_METRIC = SquaredEuclidean()
_STARTS = 10
_MOST_STEPS = 300
# Lloyd's algorithm stops when the centres' squared movement is this share of an axis' variance.
_TOLERANCE = 1e-4
_LEAVES_PER_CENTRE = 24
_WORK_FOR_A_CALL = 10**9


def kmeans(points: Array, clusters: int, seed: int) -> Array:
    """Return the centres, as axes by clusters."""
    size = points.shape[1]
    tolerance = _TOLERANCE * points.var(axis=1).mean()
    trials = 2 + int(np.log(clusters))
    chances = np.random.default_rng(seed).random((_STARTS, clusters, trials))
    tree, leaves = Tree(points), size // WIDTH
    if size < _LEAVES_PER_CENTRE * WIDTH * clusters:
        return _best_start(padded(points, 0.0), tree.points, size, chances, tolerance)
    # The starts compete on the means of the tree's leaves; only the winner meets all the points.
    means = padded(tree.points[:-1, : leaves * WIDTH].reshape(-1, leaves, WIDTH).mean(axis=2), 0.0)
    centres = _best_start(means, means, leaves, chances, tolerance)
    _settle(tree.points, size, centres, tolerance)
    return centres


def _best_start(
    points: Array, grouped: Array, size: int, chances: Array, tolerance: float
) -> Array:
    """`grouped` holds the same points as `points`, in an order that keeps near ones together."""
    work = size * chances.shape[1] // _STARTS
    groups = np.split(chances, _STARTS) if work >= ALWAYS else [chances]
    found = spread(lambda group: _try(points, grouped, size, group, tolerance), groups, rows=work)
    return min(found, key=lambda one: one[0])[1]


@kernel
def _try(
    points: Array, grouped: Array, size: int, chances: Array, tolerance: float
) -> tuple[float, Array]:
    best, lowest_inertia = np.empty((len(points), chances.shape[1])), np.inf
    for start in range(len(chances)):
        centres = _scatter(points, size, chances[start])
        inertia, _ = _lloyd(grouped, size, centres, tolerance, signed(_MOST_STEPS))
        if inertia < lowest_inertia:
            best, lowest_inertia = centres, inertia
    return lowest_inertia, best


def _settle(points: Array, size: int, centres: Array, tolerance: float) -> None:
    """Move `centres` until they settle, in calls short enough to be interrupted."""
    steps = _WORK_FOR_A_CALL // (size * centres.size) + 1
    for done in range(0, _MOST_STEPS, steps):
        if _lloyd(points, size, centres, tolerance, min(steps, _MOST_STEPS - done))[1] <= tolerance:
            return


@inline
def _contenders(
    metric: SquaredEuclidean, centres: Array, clusters: int, boxes: Array, box: int, out: Array
) -> int:
    """List the centres that may be nearest to some point in a box, and return their number."""
    bound, count = splat(np.inf), 0
    for j in range(0, clusters, WIDTH):
        bound = least(farthest_corner(metric, centres, j, boxes, box), bound)
    for j in range(0, clusters, WIDTH):
        near = nearest_corner(metric, centres, j, boxes, box) <= lowest(bound)
        count += pack(out, count, load(centres, (len(centres) - 1, j)), near)
    return count


@inline
def _pick(weights: Array, size: int, by_lane: Lanes, chance: float) -> int:
    """Draw a point in proportion to `weights`: first its lane, then its place in the lane."""
    left, row = chance * total(by_lane), 0
    while row < min(WIDTH, size) - 1 and left >= lane(by_lane, row):
        left -= lane(by_lane, row)
        row += 1
    while row + WIDTH < size and left >= weights[row]:
        left -= weights[row]
        row += WIDTH
    return row


@kernel
def _scatter(points: Array, size: int, chances: Array) -> Array:
    """Add centres one by one, each the best of a few points drawn by their squared distance."""
    axes = len(points)
    centres, squares = np.empty((axes, len(chances))), aligned((1, points.shape[1]))[0]
    for j in range(0, size, WIDTH):
        store(squares, j, where(first(size - j), np.inf, 0.0))
    chosen, by_lane = int(chances[0, 0] * size), splat(0.0)
    for centre in range(len(chances)):
        lowest_inertia = np.inf
        for trial in range(chances.shape[1] if centre else 0):
            row, inertia = _pick(squares, size, by_lane, chances[centre, trial]), splat(0.0)
            for j in range(0, size, WIDTH):
                square = distances(_METRIC, points, j, points, row, axes)
                inertia = inertia + least(square, load(squares, j))
            if total(inertia) < lowest_inertia:
                chosen, lowest_inertia = row, total(inertia)
        for axis in range(axes):
            centres[axis, centre] = points[axis, chosen]
        by_lane = splat(0.0)
        for j in range(0, size, WIDTH):
            square = least(distances(_METRIC, points, j, points, chosen, axes), load(squares, j))
            store(squares, j, square)
            by_lane = by_lane + square
    return centres


@kernel
def _lloyd(
    points: Array, size: int, centres: Array, tolerance: float, steps: int
) -> tuple[float, float]:
    """Move `centres`, and return the inertia and their last move. An empty cluster stays put."""
    axes, clusters = centres.shape
    inertia, moved, boxes = 0.0, 0.0, np.empty((size // WIDTH + 1, axes, 2))
    for start in range(0, size, WIDTH):
        fit_box(points, start, min(start + WIDTH, size), boxes, start // WIDTH)
    numbered, listed = np.full((axes + 1, clusters + WIDTH), np.inf), np.empty(clusters + WIDTH)
    # For each cluster, the sums of its points' coordinates and then their number, lane by lane.
    sums = aligned((clusters * (axes + 1), WIDTH))
    for _ in range(steps):
        for centre in range(clusters):
            numbered[axes, centre] = centre
            for axis in range(axes):
                numbered[axis, centre] = centres[axis, centre]
        for line in range(len(sums)):
            store(sums, (line, 0), 0.0)
        squares = splat(0.0)
        for start in range(0, size, WIDTH):
            nearest, label = splat(np.inf), splat(0.0)
            count = _contenders(_METRIC, numbered, clusters, boxes, start // WIDTH, listed)
            for i in range(count):
                square = distances(_METRIC, points, start, centres, int(listed[i]), axes)
                label = where(square < nearest, listed[i], label)
                nearest = least(square, nearest)
            real = first(size - start)
            squares = squares + where(real, nearest, 0.0)
            left = bits(real)
            while left:
                centre = int(lane(label, lowest_bit(left)))
                own, line = real & (magnitude(label - centre) < 0.5), centre * (axes + 1)
                for axis in range(axes):
                    added = where(own, load(points, (axis, start)), 0.0)
                    store(sums, (line + axis, 0), load(sums, (line + axis, 0)) + added)
                store(sums, (line + axes, 0), load(sums, (line + axes, 0)) + where(own, 1.0, 0.0))
                left &= ~bits(own)
        inertia, moved = total(squares), 0.0
        for centre in range(clusters):
            members = total(load(sums, (centre * (axes + 1) + axes, 0)))
            for axis in range(axes if members else 0):
                mean = total(load(sums, (centre * (axes + 1) + axis, 0))) / members
                moved += (mean - centres[axis, centre]) ** 2
                centres[axis, centre] = mean
        if moved <= tolerance:
            break
    return inertia, moved
