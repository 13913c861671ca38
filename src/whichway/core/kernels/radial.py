"""Inner products of Gaussian radial basis features, without ever holding all the features."""

import numpy as np

from whichway.core.arrays import Array
from whichway.core.compiled import kernel
from whichway.core.kernels.exponential import exp
from whichway.core.kernels.lanes import WIDTH, aligned, store, where
from whichway.core.kernels.metrics import SquaredEuclidean, distances
from whichway.core.kernels.regression import add_products
from whichway.core.kernels.tree import RIGHT, START, STOP, Tree

# Features below exp(-40), or 4e-18 of their peak, vanish beside it in double precision.
_CUTOFF = 40.0
_BATCH = 8 * WIDTH


def feature_products(tree: Tree, centres: list[Array], width: float, others: Array) -> Array:
    """The lower triangle of inner products of: 1, each of two pasts' features, and `others`.

    The tree holds both pasts, one after the other, and `others` are in the order of its rows.
    """
    given = tree.points, len(centres[0]), tree.boxes, tree.nodes, centres[0], centres[1], others
    rate = 0.5 / width**2
    parts = tree.in_parts(lambda *span: _products(SquaredEuclidean(), *given, rate, *span))
    return sum(parts[1:], parts[0])


@kernel
def _products(
    metric: SquaredEuclidean,
    points: Array,
    split: int,
    boxes: Array,
    nodes: Array,
    first_centres: Array,
    second_centres: Array,
    others: Array,
    rate: float,
    begin: int,
    end: int,
) -> Array:
    """Take a small subtree at a time, with only the features that reach into its box."""
    size = 1 + first_centres.shape[1] + second_centres.shape[1] + len(others)
    gram, places = np.zeros((size, size)), np.zeros(size, np.intp)
    columns = aligned((size, _BATCH + WIDTH))
    node = 0
    while node < len(nodes):
        start, stop = nodes[node, START], nodes[node, STOP]
        if stop <= begin or start >= end:
            node += 2 * ((stop - start + WIDTH - 1) // WIDTH) - 1
            continue
        if nodes[node, RIGHT] and (stop - start > _BATCH or start < begin or stop > end):
            node += 1
            continue
        for j in range(0, stop - start, WIDTH):
            store(columns, (0, j), 1.0)
        used, place = 1, 1
        for centres, base in ((first_centres, 0), (second_centres, split)):
            past, axes = points[base:], len(centres)
            for centre in range(centres.shape[1]):
                gap = 0.0
                for axis in range(axes):
                    low, high = boxes[node, base + axis, 0], boxes[node, base + axis, 1]
                    gap += max(low - centres[axis, centre], centres[axis, centre] - high, 0.0) ** 2
                if gap * rate < _CUTOFF:
                    for j in range(start, stop, WIDTH):
                        power = distances(metric, past, j, centres, centre, axes) * -rate
                        store(columns, (used, j - start), where(power > -_CUTOFF, exp(power), 0.0))
                    places[used] = place
                    used += 1
                place += 1
        for other in range(len(others)):
            line, rows = columns[used + other], points[-1][start:stop]
            for j in range(stop - start):
                line[j] = others[other, np.uintp(rows[j])]
            places[used + other] = place + other
        add_products(columns, stop - start, places[: used + len(others)], gram)
        node += 2 * ((stop - start + WIDTH - 1) // WIDTH) - 1
    return gram
