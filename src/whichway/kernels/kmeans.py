"""k-means: the best of ten greedy k-means++ starts, each refined by Lloyd's algorithm."""

import numpy as np

from whichway.compiled import inline, kernel
from whichway.kernels.lanes import (
    WIDTH,
    Array,
    Lanes,
    bits,
    first,
    lane,
    least,
    load,
    magnitude,
    padded,
    splat,
    store,
    total,
    where,
)
from whichway.kernels.metrics import SquaredEuclidean, distances
from whichway.kernels.tree import Tree

_STARTS = 10
_MOST_STEPS = 300
# Lloyd's algorithm stops when the centres' squared movement is this share of an axis' variance.
_TOLERANCE = 1e-4
_LEAVES_PER_CENTRE = 24


def kmeans(points: Array, clusters: int, seed: int) -> Array:
    """Return the centres, as axes by clusters."""
    size = points.shape[1]
    tolerance = _TOLERANCE * points.var(axis=1).mean()
    trials = 2 + int(np.log(clusters))
    chances = np.random.default_rng(seed).random((_STARTS, clusters, trials))
    metric = SquaredEuclidean()
    if size < _LEAVES_PER_CENTRE * WIDTH * clusters:
        return _best_start(metric, padded(points, 0.0), size, chances, tolerance)
    # The starts compete on the means of a tree's leaves; only the winner meets all the points.
    tree, leaves = Tree(points), size // WIDTH
    means = tree.points[:-1, : leaves * WIDTH].reshape(-1, leaves, WIDTH).mean(axis=2)
    centres = _best_start(metric, padded(means, 0.0), leaves, chances, tolerance)
    _lloyd(metric, tree.points, size, centres, tolerance)
    return centres


@kernel
def _best_start(
    metric: SquaredEuclidean, points: Array, size: int, chances: Array, tolerance: float
) -> Array:
    best, lowest_inertia = np.empty((len(points), chances.shape[1])), np.inf
    for start in range(len(chances)):
        centres = _scatter(metric, points, size, chances[start])
        inertia = _lloyd(metric, points, size, centres, tolerance)
        if inertia < lowest_inertia:
            best, lowest_inertia = centres, inertia
    return best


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
def _scatter(metric: SquaredEuclidean, points: Array, size: int, chances: Array) -> Array:
    """Add centres one by one, each the best of a few points drawn by their squared distance."""
    axes = len(points)
    centres, squares = np.empty((axes, len(chances))), np.empty(points.shape[1])
    for j in range(0, size, WIDTH):
        store(squares, j, where(first(size - j), np.inf, 0.0))
    chosen, by_lane = int(chances[0, 0] * size), splat(0.0)
    for centre in range(len(chances)):
        lowest_inertia = np.inf
        for trial in range(chances.shape[1] if centre else 0):
            row, inertia = _pick(squares, size, by_lane, chances[centre, trial]), splat(0.0)
            for j in range(0, size, WIDTH):
                square = distances(metric, points, j, points, row, axes)
                inertia = inertia + least(square, load(squares, j))
            if total(inertia) < lowest_inertia:
                chosen, lowest_inertia = row, total(inertia)
        for axis in range(axes):
            centres[axis, centre] = points[axis, chosen]
        by_lane = splat(0.0)
        for j in range(0, size, WIDTH):
            square = least(distances(metric, points, j, points, chosen, axes), load(squares, j))
            store(squares, j, square)
            by_lane = by_lane + square
    return centres


@kernel
def _lloyd(
    metric: SquaredEuclidean, points: Array, size: int, centres: Array, tolerance: float
) -> float:
    """Move `centres` until they settle, and return the inertia. An empty cluster stays put."""
    axes, clusters = centres.shape
    labels, inertia = np.empty(WIDTH), 0.0
    for _ in range(_MOST_STEPS):
        sums, counts, squares = np.zeros((axes, clusters)), np.zeros(clusters), splat(0.0)
        for start in range(0, size, WIDTH):
            nearest, label = splat(np.inf), splat(0.0)
            for centre in range(clusters):
                square = distances(metric, points, start, centres, centre, axes)
                label = where(square < nearest, centre, label)
                nearest = least(square, nearest)
            real = first(size - start)
            squares = squares + where(real, nearest, 0.0)
            store(labels, 0, label)
            lanes = min(WIDTH, size - start)
            if not bits(real & (magnitude(label - labels[0]) > 0.0)):
                counts[int(labels[0])] += lanes
                for axis in range(axes):
                    sums[axis, int(labels[0])] += total(
                        where(real, load(points, (axis, start)), 0.0)
                    )
                continue
            for i in range(lanes):
                counts[np.uintp(labels[i])] += 1
                for axis in range(axes):
                    sums[axis, np.uintp(labels[i])] += points[axis, start + i]
        inertia, moved = total(squares), 0.0
        for centre in range(clusters):
            for axis in range(axes if counts[centre] else 0):
                mean = sums[axis, centre] / counts[centre]
                moved += (mean - centres[axis, centre]) ** 2
                centres[axis, centre] = mean
        if moved <= tolerance:
            break
    return inertia
