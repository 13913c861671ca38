"""Whether a column can serve as a series."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from whichway.core.arrays import Array
from whichway.core.series import is_trials
from whichway.recording.grid import Grid

LABELS = "it holds labels or dates, not numbers"
# Numbers that loggers and archives write for a missing value.
_CODES = (-99, -99.9, -99.99, -999, -999.9, -999.99, -9999, -9999.9, -99999, 999.9, 9999, 99999)


def numeric(column: pd.Series) -> Array | None:
    """A column of numbers as floats, with NaN for stray text; None for any other column."""
    if column.dtype == object:
        # Labels may be objects too, so most of the cells have to be numbers.
        numbers = pd.to_numeric(column, errors="coerce")
        return numbers.to_numpy(float) if 2 * numbers.count() >= column.count() else None
    return column.to_numpy(float, na_value=np.nan) if column.dtype.kind in "fiub" else None


def as_series(name: Hashable, column: pd.Series, grid: Grid, notes: list[str]) -> tuple[Array, str]:
    """The column on the grid, and the reason why it is of no use, if there is one."""
    numbers = numeric(column)
    if numbers is None:
        return np.empty(0), "it holds complex numbers" if column.dtype.kind == "c" else LABELS
    if (stray := np.isnan(numbers) & column.notna().to_numpy()).any():
        row = stray.argmax()
        return numbers, f"it holds text ({str(column[row])[:40]!r} in data row {row + 1})"
    if np.isinf(numbers).any():
        return numbers, f"it is infinite in data row {np.isinf(numbers).argmax() + 1}"
    placed = grid.place(numbers, np.nan)
    for code in _missing_codes(placed):
        notes.append(f"In {name}, {code:g} is far from all other values and was taken as missing.")
        placed[placed == code] = np.nan
    if np.isnan(placed).all():
        return placed, "all its values are missing"
    if np.nanmin(placed) == np.nanmax(placed):
        return placed, "it is constant"
    if missing := np.isnan(placed[grid.rows >= 0]).sum():
        notes.append(f"{name} lacks {missing:,} of {(grid.rows >= 0).sum():,} values.")
    return placed, ""


def as_marks(given: Any, length: int) -> Array:
    """True or False for each of a table's rows, from such values or from 1 and 0."""
    marks = np.concatenate(given) if is_trials(given) else given
    marks = numeric(pd.Series(marks).infer_objects()) if np.ndim(marks) == 1 else None
    if marks is None or len(marks) != length or not np.isin(np.nan_to_num(marks), (0, 1)).all():
        raise ValueError(f"where must be True or False, or 1 or 0, for each of the {length:,} rows")
    if not (marks == 1).any():
        raise ValueError("where marks no row")
    return marks == 1


def _missing_codes(values: Array) -> list[float]:
    """The usual codes that occur, further from the other values than those are from each other."""
    coded = np.isin(values.clip(-1e9, 1e9).astype(np.float32), np.array(_CODES, np.float32))
    rest = values[~coded & ~np.isnan(values)]
    if not coded.any() or not len(rest) or rest.min() == rest.max():
        return []
    low, high = 2 * rest.min() - rest.max(), 2 * rest.max() - rest.min()
    # A quantity that is never negative is not −999 either, however wide its range.
    low = 0 if rest.min() >= 0 and len(rest) >= 20 else low
    return [code for code in np.unique(values[coded]) if not low <= code <= high]
