"""The test of nonlinearity: do local fits gain more on the data than on linear surrogates?"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from whichway.core.arrays import Array
from whichway.core.kernels.localfit import local_forecasts
from whichway.core.montecarlo import plus_one
from whichway.core.parallel import ALWAYS, spread
from whichway.core.series import standardised
from whichway.followup.smap.states import Layout
from whichway.followup.smap.surrogates import Gaussian

THETAS = np.array([0, 0.5, 1, 2, 4, 8])
_ROUNDING = 1e-12


class Tested(NamedTuple):
    """For each target. `p_adjusted` holds over all of them."""

    statistic: Array
    p: Array
    p_adjusted: Array


def against_surrogates(
    channels: Array,
    scales: Array,
    layout: Layout,
    makers: Sequence[Gaussian],
    targets: list[int],
    surrogates: int,
    seed: int,
    advance: Callable[[], None],
) -> Tested:
    """Test each target against both kinds of surrogate, and keep the larger p-value.

    That is valid if either null holds. `advance` is called after each surrogate of each kind.
    """

    def gains(values: Array) -> Array:
        out = np.zeros(len(channels))
        for library in layout.libraries(values, targets, layout.most_tested_rows):
            given = library.states, scales, library.futures, library.times, THETAS
            out[library.targets] = _gain(local_forecasts(*given, layout.theiler), library.futures)
        return out[targets]

    def one(job: tuple[Gaussian, int]) -> Array:
        found = gains(job[0].draw(np.random.default_rng([seed, job[1]])))
        advance()
        return found

    observed, p = gains(channels), np.zeros((2, len(targets)))
    for maker in makers:
        null = np.array(spread(one, [(maker, i) for i in range(surrogates)], rows=ALWAYS))
        # The largest over the targets corrects for testing them all (Westfall and Young 1993).
        # They are put on one scale, or a seasonal target, whose null is high, would hide the rest.
        pooled = np.vstack([observed, null])
        pooled = standardised(pooled, np.arange(len(pooled)))
        for i, value in enumerate(pooled[0]):
            both = plus_one(value, pooled[1:, i]), plus_one(value, pooled[1:].max(axis=1))
            p[:, i] = np.maximum(p[:, i], both)
    return Tested(observed, *p)


def _gain(forecasts: Array, futures: Array) -> Array:
    """The fall in squared error from θ = 0 to the best θ above it, in units of its own scatter.

    Scaled so, it changes little with heavy tails or bursts of noise, which the surrogates lack.
    """
    errors = (forecasts - futures) ** 2
    falls = errors[0] - errors[1:]
    # The floor is for series that a line predicts exactly, whose errors are rounding.
    scatter = np.sqrt((falls**2 + _ROUNDING**2).sum(axis=2))
    return np.asarray((falls.sum(axis=2) / scatter).max(axis=0))
