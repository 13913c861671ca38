"""An estimate against the values of its surrogates."""

from dataclasses import dataclass, field

import numpy as np

from whichway.core.arrays import Array


@dataclass(frozen=True)
class Test:
    """One direction's estimate against its surrogates.

    `p` is (1 + surrogates that reach `value`) / (1 + surrogates). `null` holds their values, less
    any on which the index was undefined. `note` explains a NaN, a doubtful value or a short null.
    """

    value: float
    p: float
    null: Array = field(repr=False, compare=False)
    note: str = ""

    @property
    def null_mean(self) -> float:
        return float(self.null.mean()) if len(self.null) else np.nan

    @property
    def null_sd(self) -> float:
        return float(self.null.std()) if len(self.null) else np.nan


def exceedances(value: float, null: Array) -> int:
    """How many of `null` reach `value`. Equality up to rounding counts."""
    rounding = 1e-12 * float(abs(null).max(initial=abs(value)))
    return int((null >= value - rounding).sum())


def plus_one(value: float, null: Array) -> float:
    """The Monte Carlo p-value, which counts the estimate among its surrogates and is never 0."""
    return (1 + exceedances(value, null)) / (len(null) + 1)
