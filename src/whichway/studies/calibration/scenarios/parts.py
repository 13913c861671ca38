"""What a scenario is, and the pieces from which several are built."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
from numpy.random import Generator

from whichway.core.arrays import Array

T = 500
BURN = 200
Drawn = Array | tuple[Array, ...]


class Scenario(NamedTuple):
    """`make` returns x, y and then a column for each role in `extra`.

    `every` is a pandas frequency, which gives the rows dates; uneven dates are an extra "time".
    In an `open_problem`, a direction that is not causal really does predict.
    """

    description: str
    make: Callable[[Generator], Drawn]
    xy: bool = False
    yx: bool = False
    extra: tuple[Literal["time", "trial", "condition"], ...] = ()
    every: str = ""
    open_problem: bool = False

    def arguments(self, random: Generator) -> dict[str, Any]:
        """One run's data, with the keywords that tell `analyse` what each column is."""
        names = [role + str(place) for place, role in enumerate(self.extra)]
        data = dict(zip(["x", "y", *names], self.make(random), strict=True))
        roles = dict[str, Any](zip(self.extra, names, strict=True))
        roles["condition"] = [name for name in names if name.startswith("condition")]
        if self.every:
            data["date"] = pd.date_range("2001-01-01", periods=len(data["x"]), freq=self.every)
            roles["time"] = "date"
        return {"data": data, **roles}


def filtered(inputs: Array, *weights: float) -> Array:
    """The autoregression with these weights that `inputs` drive, less its first steps."""
    # The workflow lists the scenarios, and this is slow to import.
    from scipy.signal import lfilter

    return lfilter([1], [1, *(-weight for weight in weights)], inputs)[..., BURN:]


def noise(random: Generator, *weights: float, length: int = T) -> Array:
    """Two independent autoregressions."""
    return filtered(random.normal(size=(2, length + BURN)), *weights or (0.0,))


def driven(
    random: Generator, coupling: float, memory: float, delay: int = 1, length: int = T
) -> Array:
    """An autoregression with this `memory`, and another that it drives."""
    x = filtered(random.normal(size=length + 2 * BURN), memory)
    y = filtered(coupling * np.roll(x, delay) + random.normal(size=len(x)), 0.45)
    return np.array([x[BURN:], y])


def cycle(length: int, period: float) -> Array:
    return np.cos(2 * np.pi * np.arange(length) / period)


def rain(random: Generator, length: int, period: float, series: int = 2) -> Array:
    """Independent gauges, mostly dry, whose wet season has both more and heavier falls."""
    season, size = cycle(length, period), (series, length)
    wet = random.random(size) < 0.4 + 0.3 * season
    return wet * random.gamma(0.7, 6 * np.exp(0.6 * season), size)


def with_gaps(random: Generator, pair: Array) -> Array:
    return np.where(random.random(pair.shape) < 0.2, np.nan, pair)


def seed(random: Generator) -> int:
    return int(random.integers(2**31))


def system(simulate: Callable[..., Any], *couplings: float) -> Callable[[Generator], Any]:
    return lambda random: simulate(T, *couplings, seed=seed(random))
