"""From a table to series on a regular grid of time. See docs/guides/files.md."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

from whichway.core.arrays import Array
from whichway.reading.names import listed
from whichway.reading.options import Missing, missing_codes
from whichway.recording import codes, rates, shapes, sources, values
from whichway.recording.arranging import arrange
from whichway.recording.grid import Grid
from whichway.recording.joining import join

__all__ = ["Grid", "Recording", "arrange", "as_recording", "join"]


@dataclass(frozen=True)
class Recording:
    """Series in time order on one regular grid, with their trials end to end.

    Attributes
    ----------
    series, conditions
        Arrays of float64, all of one length, with NaN for missing samples and skipped times.
    ends
        Where each trial ends.
    time, step
        The grid's time labels and its step, such as "1 month"; None and "" if unknown.
    unusable
        Columns that were meant as series but cannot serve, each with the reason.
    notes
        Sentences on what was found, assumed and left out.
    where
        The samples that the user marked, if any were.
    """

    series: dict[Hashable, Array]
    conditions: dict[Hashable, Array]
    ends: Array
    time: Array | None
    step: str
    unusable: dict[Hashable, str]
    notes: list[str]
    where: Array | None = None


def as_recording(
    data: Any,
    *,
    columns: Sequence[Hashable] | None = None,
    time: Hashable = None,
    trial: Hashable = None,
    condition: Sequence[Hashable] = (),
    where: Any = None,
    shape: str | None = None,
    missing: Missing = None,
) -> Recording:
    """Sort a table's columns into time, trials, labels and series, and put its rows in order.

    Parameters
    ----------
    data
        A DataFrame, an xarray Dataset or DataArray, a mapping from names to arrays or to lists of
        trials, or an array of time by channels or of trials by channels by time.
    columns
        The series. By default, every column of numbers that is not a time, a trial or a counter.
    time, trial
        The columns that give the order and label the trials. By default they are recognised.
        `time="none"` takes the rows as they come.
    condition
        Columns to put in `conditions`.
    where
        True or False for each row, or the name of such a column.
    shape
        "columns", "long", "across" or "months". By default it is recognised.
    missing
        The codes for a missing value, or "none". By default, those that stand out.

    Returns
    -------
    Recording
        The series as `analyse` sees them.

    Examples
    --------
    >>> from whichway.recording import as_recording
    >>> as_recording({"time": [1, 2, 3, 5], "flow": [2.5, 3.1, 2.8, 2.9]}).series["flow"]
    array([2.5, 3.1, 2.8, nan, 2.9])
    """
    missing = missing_codes(missing)
    table = sources.table(data, time, trial, missing)
    marking = [where] if where is not None and isinstance(where, Hashable) else []
    columns, condition = (
        None if columns is None else sources.several(columns),
        sources.several(condition),
    )
    wanted = [*(columns or []), *condition, *marking]
    table, grid = shapes.arranged(table, shape, time, trial, wanted)
    asked = None if columns is None else table.find_all("columns", columns)
    given, named = table.find_all("condition", condition), table.find_all("where", marking)
    if where is not None:
        where = grid.place(
            values.as_marks(table.columns[named[0]] if named else where, table.length), False
        )

    unclaimed = [name for name in table.columns if name not in [*grid.used, *table.index, *named]]
    chosen = dict.fromkeys([*(unclaimed if asked is None else asked), *given])
    read = {name: values.as_series(table.columns[name], grid) for name in chosen}
    found = {name: numbers for name, (numbers, fault) in read.items() if not fault}
    notes = [*table.notes, *grid.notes, *codes.blank(found, missing)]
    labels, unusable = [], {}
    for name, (numbers, fault) in read.items():
        fault = fault or values.flatness(numbers, grid.ends)
        if not fault or (fault == values.FIXED and (asked is not None or name in given)):
            continue
        found.pop(name, None)
        if name in given:
            raise ValueError(f"cannot condition on {name}: {fault}")
        if fault == values.LABELS and asked is None:
            labels.append(name)
        else:
            unusable[name] = fault
    if met := rates.meet(found, grid, where):
        found, grid, where = met
        notes += grid.notes
    notes += values.lacking(found, grid)
    if labels:
        notes.append(f"Left out as labels: {listed(labels)}.")
    conditions = {name: found.pop(name) for name in given}
    return Recording(found, conditions, grid.ends, grid.time, grid.step, unusable, notes, where)
