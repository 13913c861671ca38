"""The exponential function on lanes, which LLVM would otherwise take one lane at a time."""

import math

from whichway.core.compiled import inline
from whichway.core.kernels.lanes import Lanes, power_of_two, splat

_TAYLOR = tuple(1 / math.factorial(power) for power in range(13, -1, -1))


@inline
def exp(value: Lanes) -> Lanes:
    """exp(value) to within two units in the last place, for values from -700 to 0."""
    # Adding and taking away 1.5 * 2**52 rounds to a whole number. ln 2 comes in two parts, the
    # first with so few bits that its multiples are exact.
    power = value * 1.4426950408889634 + 6755399441055744.0 - 6755399441055744.0
    rest = value - power * 6.93147180369123816490e-01 - power * 1.90821492927058770002e-10
    series = splat(0.0)
    for coefficient in _TAYLOR:
        series = series * rest + coefficient
    return series * power_of_two(power)
