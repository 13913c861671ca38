"""From a table to series on a regular grid of time. See docs/files.md."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

from whichway.core.arrays import Array
from whichway.reading.names import listed
from whichway.recording import sources, values
from whichway.recording.arranging import arrange
from whichway.recording.grid import Grid

__all__ = ["Grid", "Recording", "arrange", "as_recording"]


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
) -> Recording:
    """Sort a table's columns into time, trials, labels and series, and put its rows in order.

    Parameters
    ----------
    data
        A DataFrame, an xarray Dataset, or a mapping from names to arrays or to lists of trials.
    columns
        The series. By default, every column of numbers that is not a time, a trial or a counter.
    time, trial
        The columns that give the order and label the trials. By default they are recognised.
        `time="none"` takes the rows as they come.
    condition
        Columns to put in `conditions`.
    where
        True or False for each row, or the name of such a column.
    """
    table = sources.table(data, time, trial)
    asked = None if columns is None else table.find_all("columns", columns)
    given = table.find_all("condition", condition)
    named = [] if where is None or not isinstance(where, Hashable) else [table.find("where", where)]
    grid = arrange(table, time=time, trial=trial, keep=[*(asked or []), *given, *named])
    if where is not None:
        where = grid.place(
            values.as_marks(table.columns[named[0]] if named else where, table.length), False
        )

    notes, labels = [*table.notes, *grid.notes], []
    found: dict[Hashable, Array] = {}
    unusable: dict[Hashable, str] = {}
    unclaimed = [name for name in table.columns if name not in [*grid.used, *table.index, *named]]
    for name in dict.fromkeys([*(unclaimed if asked is None else asked), *given]):
        numbers, fault = values.as_series(name, table.columns[name], grid, notes)
        if not fault:
            found[name] = numbers
        elif name in given:
            raise ValueError(f"cannot condition on {name}: {fault}")
        elif fault == values.LABELS and asked is None:
            labels.append(name)
        else:
            unusable[name] = fault
    if labels:
        notes.append(f"Left out as labels: {listed(labels)}.")
    conditions = {name: found.pop(name) for name in given}
    return Recording(found, conditions, grid.ends, grid.time, grid.step, unusable, notes, where)
