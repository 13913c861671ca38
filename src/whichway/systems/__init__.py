"""The simulated systems. Each is a function `(T, *couplings, seed, **options) -> (x, y)`."""

from collections.abc import Callable

from whichway.core.arrays import Pair
from whichway.systems import gaussian, networks
from whichway.systems.channels import redundant, rotated, stacked
from whichway.systems.henon_bi import henon_bi
from whichway.systems.henon_uni import henon_uni
from whichway.systems.linear import linear
from whichway.systems.orbit import DivergenceError
from whichway.systems.threshold import threshold
from whichway.systems.truth import true_transfer_entropy
from whichway.systems.ulam import ulam

SYSTEMS: dict[str, Callable[..., Pair]] = {
    system.__name__: system for system in (linear, ulam, henon_uni, henon_bi, threshold)
}

__all__ = ["SYSTEMS", "DivergenceError", "gaussian", "true_transfer_entropy", *SYSTEMS]
__all__ += ["networks", "redundant", "rotated", "stacked"]
