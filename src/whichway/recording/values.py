"""Whether a column can serve as a series."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from whichway.core.arrays import Array
from whichway.core.series import is_trials
from whichway.reading.names import listed
from whichway.recording.grid import Grid

LABELS = "it holds labels or dates, not numbers"
FIXED = "it is constant within each trial"


def numeric(column: pd.Series) -> Array | None:
    """A column of numbers as floats, with NaN for stray text; None for any other column."""
    if column.dtype == object:
        # Labels may be objects too, so most of the cells have to be numbers.
        numbers = pd.to_numeric(column, errors="coerce")
        return numbers.to_numpy(float) if 2 * numbers.count() >= column.count() else None
    return column.to_numpy(float, na_value=np.nan) if column.dtype.kind in "fiub" else None


def as_series(column: pd.Series, grid: Grid) -> tuple[Array, str]:
    """The column on the grid, and the reason why it is of no use, if that is plain already."""
    numbers = numeric(column)
    if numbers is None:
        return np.empty(0), "it holds complex numbers" if column.dtype.kind == "c" else LABELS
    if (stray := np.isnan(numbers) & column.notna().to_numpy()).any():
        row = stray.argmax()
        return numbers, f"it holds text ({str(column[row])[:40]!r} in data row {row + 1})"
    if np.isinf(numbers).any():
        return numbers, f"it is infinite in data row {np.isinf(numbers).argmax() + 1}"
    return grid.place(numbers, np.nan), ""


def flatness(values: Array, ends: Array) -> str:
    """Why a series is of no use if it never changes, or else nothing."""
    if np.isnan(values).all():
        return "all its values are missing"
    starts = np.append(0, ends[:-1])
    if (np.fmax.reduceat(values, starts) > np.fmin.reduceat(values, starts)).any():
        return ""
    return "it is constant" if np.nanmin(values) == np.nanmax(values) else FIXED


def lacking(series: Mapping[Hashable, Array], grid: Grid) -> list[str]:
    """One note on the missing values of all the series, apart from skipped times."""
    placed = grid.rows >= 0
    counts = {name: int(np.isnan(values[placed]).sum()) for name, values in series.items()}
    worst = sorted(filter(counts.__getitem__, counts), key=lambda name: -counts[name])
    if len(worst) == 1:
        return [f"{worst[0]} lacks {counts[worst[0]]:,} of {placed.sum():,} values."]
    each = listed((f"{counts[name]:,} in {name}" for name in worst), 6)
    return [f"Of {placed.sum():,} values each, some are missing: {each}."] if worst else []


def as_marks(given: Any, length: int) -> Array:
    """True or False for each of a table's rows, from such values or from 1 and 0."""
    marks = np.concatenate(given) if is_trials(given) else given
    marks = numeric(pd.Series(marks).infer_objects()) if np.ndim(marks) == 1 else None
    if marks is None or len(marks) != length or not np.isin(np.nan_to_num(marks), (0, 1)).all():
        raise ValueError(f"where must be True or False, or 1 or 0, for each of the {length:,} rows")
    if not (marks == 1).any():
        raise ValueError("where marks no row")
    return marks == 1
