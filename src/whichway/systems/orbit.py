"""What the systems share: checks on their arguments and on the orbit that they produce."""

import math
from numbers import Real

import numpy as np

from whichway.core.arrays import Pair
from whichway.core.checks import whole

INITIAL_SD = 0.1


class DivergenceError(ValueError):
    """The orbit left the attractor's basin and ran off to infinity."""


def finite(name: str, value: float) -> float:
    """Return `value` as a Python float, or refuse it by name."""
    if isinstance(value, bool) or not isinstance(value, Real) or not math.isfinite(value):
        raise ValueError(f"{name} must be a finite number, not {value!r}")
    return float(value)


def random_stream(seed: int) -> "np.random.RandomState":
    """Return NumPy's legacy generator, whose stream is frozen across NumPy versions."""
    return np.random.RandomState(whole("seed", seed, 0, 2**32 - 1))


def bounded(orbit: Pair, system: str, **parameters: float) -> Pair:
    """Return `orbit`, unless it overflowed."""
    # In all of the systems a value that has overflowed stays infinite or NaN.
    if not all(math.isfinite(series[-1]) for series in orbit):
        settings = ", ".join(f"{name}={value}" for name, value in parameters.items())
        raise DivergenceError(f"the orbit of {system} diverges with {settings}")
    return orbit
