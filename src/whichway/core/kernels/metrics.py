"""Distances between points and to boxes, sixteen at a time.

A metric is an empty tuple of its own type, so that each kernel is compiled for the one in use.
"""

from typing import Any, NamedTuple

import numpy as np
from numba.extending import overload

from whichway.core.arrays import Array
from whichway.core.compiled import inline
from whichway.core.kernels.lanes import Lanes, load, magnitude, most, splat


class Chebyshev(NamedTuple):
    """The largest absolute difference."""


class Manhattan(NamedTuple):
    """The sum of absolute differences."""


class SquaredEuclidean(NamedTuple):
    """The sum of squared differences."""


Metric = Chebyshev | Manhattan | SquaredEuclidean

_STEPS = {
    Chebyshev: lambda metric, so_far, difference: most(magnitude(difference), so_far),
    Manhattan: lambda metric, so_far, difference: so_far + magnitude(difference),
    SquaredEuclidean: lambda metric, so_far, difference: so_far + difference * difference,
}


def extend(metric: Metric, so_far: Lanes, difference: Lanes) -> Lanes:
    """The distance after one more axis."""
    raise TypeError("extend exists only inside compiled functions")


@overload(extend, strict=False, jit_options={"forceinline": True})
def _extend(metric: Any, so_far: Any, difference: Any) -> Any:
    return _STEPS[metric.instance_class]


@inline
def distances(metric: Metric, many: Array, start: int, one: Array, column: int, axes: int) -> Lanes:
    """From the sixteen points at `many[:, start]` to the point `one[:, column]`."""
    distance = splat(0.0)
    for axis in range(axes):
        distance = extend(metric, distance, load(many, (axis, start)) - one[axis, np.uintp(column)])
    return distance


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
