"""The simulated systems. Each is a function `(T, *couplings, seed, **options) -> (x, y)`.

`SYSTEMS` maps the names to the functions. Random draws come from `numpy.random.RandomState(seed)`.
For the series of one of the paper's cells, pass `j * 0.01` as the coupling (`35 * 0.01` is not
`0.35`) and `101 * run` as the seed.

The maps are chaotic, so a change in the last bit gives another orbit. They are compiled without
fast-math or fused multiply-add, and equal plain Python bit for bit. In a study, a cell whose orbit
diverges is NaN, with a note.
"""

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
