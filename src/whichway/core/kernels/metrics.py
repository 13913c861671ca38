"""Distances between points and to boxes, sixteen at a time.

A metric is an empty tuple of its own type, so that each kernel is compiled for the one in use.
"""

from typing import Any, NamedTuple, TypeVar

import numpy as np
from numba.extending import overload

from whichway.core.arrays import Array
from whichway.core.compiled import inline
from whichway.core.kernels.lanes import (
    WIDTH,
    Lanes,
    bits,
    copies,
    from_bits,
    lane,
    load,
    lowest_bit,
    magnitude,
    most,
    root,
    splat,
    tally,
)


class Chebyshev(NamedTuple):
    """The largest absolute difference."""


class Manhattan(NamedTuple):
    """The sum of absolute differences."""


class SquaredEuclidean(NamedTuple):
    """The sum of squared differences."""


Item = TypeVar("Item")
Four = tuple[Item, Item, Item, Item]
Metric = Chebyshev | Manhattan | SquaredEuclidean

_FEW_AXES, FEW_QUERIES = 3, 10
_STEPS = {
    Chebyshev: lambda metric, so_far, difference: most(magnitude(difference), so_far),
    Manhattan: lambda metric, so_far, difference: so_far + magnitude(difference),
    SquaredEuclidean: lambda metric, so_far, difference: so_far + difference * difference,
}


def on_one_axis(metric: Metric, difference: Lanes) -> Lanes:
    """The distance that one difference makes."""
    raise TypeError("on_one_axis exists only inside compiled functions")


@overload(on_one_axis, strict=False, jit_options={"forceinline": True})
def _on_one_axis(metric: Any, difference: Any) -> Any:
    if metric.instance_class is SquaredEuclidean:
        return lambda metric, difference: difference * difference
    return lambda metric, difference: magnitude(difference)


def extend(metric: Metric, so_far: Lanes, difference: Lanes) -> Lanes:
    """The distance after one more axis."""
    raise TypeError("extend exists only inside compiled functions")


@overload(extend, strict=False, jit_options={"forceinline": True})
def _extend(metric: Any, so_far: Any, difference: Any) -> Any:
    return _STEPS[metric.instance_class]


def half_width(metric: Metric, distance: Lanes) -> Lanes:
    """A difference on one axis at or beyond which no point is nearer than `distance`."""
    raise TypeError("half_width exists only inside compiled functions")


@overload(half_width, strict=False, jit_options={"forceinline": True})
def _half_width(metric: Any, distance: Any) -> Any:
    if metric.instance_class is SquaredEuclidean:
        return lambda metric, distance: root(distance) * (1 + 1e-15) + 1e-150
    return lambda metric, distance: distance


@inline
def distances(metric: Metric, many: Array, start: int, one: Array, column: int, axes: int) -> Lanes:
    """From the sixteen points at `many[:, start]` to the point `one[:, column]`."""
    distance = splat(0.0)
    for axis in range(axes):
        distance = extend(metric, distance, load(many, (axis, start)) - one[axis, np.uintp(column)])
    return distance


@inline
def four_distances(
    metric: Metric, many: Array, start: int, others: Array, columns: Four[int], axes: int
) -> Four[Lanes]:
    """As `distances`, to four points at once, which hides the latency of each."""
    query = load(many, (0, start))
    a = on_one_axis(metric, query - copies(others, (0, columns[0])))
    b = on_one_axis(metric, query - copies(others, (0, columns[1])))
    c = on_one_axis(metric, query - copies(others, (0, columns[2])))
    d = on_one_axis(metric, query - copies(others, (0, columns[3])))
    for axis in range(1, axes):
        query = load(many, (axis, start))
        a = extend(metric, a, query - copies(others, (axis, columns[0])))
        b = extend(metric, b, query - copies(others, (axis, columns[1])))
        c = extend(metric, c, query - copies(others, (axis, columns[2])))
        d = extend(metric, d, query - copies(others, (axis, columns[3])))
    return a, b, c, d


@inline
def within_reach(
    metric: Metric,
    queries: Array,
    start: int,
    limits: Lanes,
    asking: int,
    points: Array,
    leaf: int,
    axes: int,
) -> int:
    """Bits for the points of a leaf that may be under the limit of a query with a bit in `asking`.

    In many dimensions few queries reach any one leaf, and they seldom find anything in it. Then it
    pays to take each against all sixteen points.
    """
    if axes <= _FEW_AXES or tally(from_bits(asking)) > FEW_QUERIES:
        return (1 << WIDTH) - 1
    useful = 0
    while asking:
        query, asking = lowest_bit(asking), asking & asking - 1
        useful |= bits(
            distances(metric, points, leaf, queries, start + query, axes) < lane(limits, query)
        )
    return useful


@inline
def nearest_corner(metric: Metric, points: Array, start: int, boxes: Array, node: int) -> Lanes:
    """A lower bound, exact in floating point, on the distances to whatever is in a box."""
    distance = splat(0.0)
    for axis in range(boxes.shape[1]):
        value = load(points, (axis, start))
        gap = most(
            most(boxes[np.uintp(node), axis, 0] - value, value - boxes[np.uintp(node), axis, 1]),
            0.0,
        )
        distance = extend(metric, distance, gap)
    return distance


@inline
def farthest_corner(metric: Metric, points: Array, start: int, boxes: Array, node: int) -> Lanes:
    """The matching upper bound."""
    distance = splat(0.0)
    for axis in range(boxes.shape[1]):
        value = load(points, (axis, start))
        gap = most(value - boxes[np.uintp(node), axis, 0], boxes[np.uintp(node), axis, 1] - value)
        distance = extend(metric, distance, gap)
    return distance
