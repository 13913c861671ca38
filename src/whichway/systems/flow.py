"""Differential equations, sampled at even times."""

from collections.abc import Callable

import numpy as np

from whichway.core.arrays import Array


def sampled_flow(
    rates: Callable[[Array], Array], state: Array, count: int, interval: float, steps: int
) -> Array:
    """`count` states `interval` apart, each after `steps` of fourth-order Runge–Kutta."""
    out, h = np.empty((count, len(state))), interval / steps
    for sample in out:
        for _ in range(steps):
            first = rates(state)
            second = rates(state + first * (h / 2))
            third = rates(state + second * (h / 2))
            state = state + (first + 2 * (second + third) + rates(state + third * h)) * (h / 6)
        sample[:] = state
    return out
