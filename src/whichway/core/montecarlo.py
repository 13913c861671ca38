"""An estimate against the values of its surrogates."""

from whichway.core.arrays import Array


def exceedances(value: float, null: Array) -> int:
    """How many of `null` reach `value`. Equality up to rounding counts."""
    rounding = 1e-12 * float(abs(null).max(initial=abs(value)))
    return int((null >= value - rounding).sum())


def plus_one(value: float, null: Array) -> float:
    """The Monte Carlo p-value, which counts the estimate among its surrogates and is never 0."""
    return (1 + exceedances(value, null)) / (len(null) + 1)
