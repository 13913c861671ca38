"""The places of a table's rows in time."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from whichway.core.arrays import Array


@dataclass(frozen=True)
class Grid:
    """Evenly spaced places, with the trials end to end.

    Attributes
    ----------
    rows
        For each place, the table's row, or −1 where a time was skipped.
    ends, time, step, notes
        As in `Recording`.
    used
        The columns that tell time or trials, or number the rows.
    title, labels
        What the time was taken from, and the columns that tell the trials apart.
    """

    rows: Array
    ends: Array
    time: Array | None = None
    step: str = ""
    used: list[Hashable] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    title: str = ""
    labels: list[Hashable] = field(default_factory=list)

    def place(self, column: Array, missing: Any) -> Array:
        """A copy of a column of numbers or labels on the grid, with `missing` in the gaps."""
        return np.where(self.rows >= 0, column[self.rows], missing)
