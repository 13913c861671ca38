"""The form in which every kind of comparison hands over its findings."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import pandas as pd

# The columns that may locate a value, besides `experiment` and `method`.
PLACE = ["T", "perturbation", "column", "coupling", "coupling_xy", "coupling_yx", "run", "quantity"]
# The `run` of a value that is a mean over runs.
MEAN = "mean"


@dataclass
class Comparison:
    """Our values beside one kind of reference, and notes on what could not be compared.

    Each frame has a row for each value, with `experiment`, `method`, some of PLACE, `ours`,
    `reference` and `tolerance`. A `cause` explains a disagreement, and `excepted` marks the
    rows in which agreement is not expected. A `pooled` comparison has too few values for each
    index to speak of a share, so its share is taken over all of them. References that were
    rounded for print are exact within `printed_to`.
    """

    name: str
    title: str
    pooled: bool = False
    printed_to: float = 0.0
    frames: list[pd.DataFrame] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def skip(self, what: str, why: Sequence[str]) -> None:
        self.notes.append(f"Not compared: {what}: {'; '.join(why)}.")


def difference(rows: pd.DataFrame) -> pd.Series:
    """Return |ours − reference|: 0 where both are NaN, and NaN where only one is."""
    both_missing = rows.ours.isna() & rows.reference.isna()
    return (rows.ours - rows.reference).abs().mask(both_missing, 0.0)


def agrees(rows: pd.DataFrame) -> pd.Series:
    return difference(rows) <= rows.tolerance
