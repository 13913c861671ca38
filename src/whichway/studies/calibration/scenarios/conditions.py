"""Series with no link but a common driver, which is given as the condition."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from whichway.core.arrays import Array
from whichway.studies.calibration.scenarios.parts import (
    BURN,
    Drawn,
    Scenario,
    T,
    filtered,
    noise,
)


def _common_driver(random: Generator, effect: Callable[[Array], Array]) -> Drawn:
    driver = filtered(random.normal(size=T + 2 * BURN), 0.6)
    pushes = effect(np.array([np.roll(driver, 1), np.roll(driver, 3)]))
    return (*filtered(pushes + random.normal(size=pushes.shape), 0.3), driver[BURN:])


def _early_view(random: Generator, response: Callable[[Array, Array], Array]) -> Drawn:
    """x is the driver one step late, and y a `response` to it three steps late and to noise."""
    driver, (own, other) = noise(random, 0.6, length=T + BURN)[0], noise(random, length=T + BURN)
    columns = np.roll(driver, 1) + 0.3 * own, response(np.roll(driver, 3), other), driver
    return np.array(columns)[:, BURN:]


def _given(description: str, make: Callable[..., Drawn], how: Callable[..., Array]) -> Scenario:
    return Scenario(description, lambda random: make(random, how), extra=("condition",))


SCENARIOS = {
    "conditioned": _given("A common driver, given as the condition", _common_driver, np.positive),
    "conditioned_nonlinear": _given(
        "The same, acting through its magnitude", _common_driver, lambda z: 1.5 * abs(z)
    ),
    "conditioned_spread": _given(
        "A condition that sets the target's spread", _early_view, lambda z, e: np.exp(0.6 * z) * e
    ),
    "conditioned_product": _given(
        "A condition that acts as a product of three delays",
        _early_view,
        lambda z, e: z * np.roll(z, 1) * np.roll(z, 2) + 0.5 * e,
    ),
}
