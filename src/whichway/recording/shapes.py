"""Tables in which a series is not a column: long, with times across, or year by month."""

import re
from collections.abc import Collection, Hashable, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from whichway.core import checks
from whichway.core.arrays import Array
from whichway.reading import dates, limits, names
from whichway.reading.context import Context
from whichway.recording import stamps, trials
from whichway.recording.arranging import NO_TIME, arrange
from whichway.recording.calendars import Calendar, are_months
from whichway.recording.grid import Grid
from whichway.recording.sources import RawTable
from whichway.recording.values import numeric

SHAPES = ("columns", "long", "across", "months")
_UNDO = "the shape option overrides this"


def arranged(
    table: RawTable, shape: str | None, time: Hashable, trial: Hashable, keep: Collection[Hashable]
) -> tuple[RawTable, Grid]:
    """The table with a column for each series, and its grid. See `arrange` for the rest."""
    if shape is not None:
        checks.choice("shape", shape, SHAPES)
    if shape is None and time == NO_TIME:
        shape = "columns"
    trial = None if trial is None else table.find("trial", trial)
    new = _across(table, trial, shape) if shape in (None, "across") else None
    if new is None and shape in (None, "months"):
        new = _months(table, trial, shape)
    if new is None:
        kept = table.present(keep)
        grid = arrange(table, time=time, trial=trial, keep=kept)
        if shape not in (None, "long") or (new := _long(table, grid, trial, shape, kept)) is None:
            return table, grid
    return new, arrange(
        new, trial=trial, keep=[n for n in new.columns if n not in (new.time, trial)]
    )


def _numbers(table: RawTable) -> dict[Hashable, Array]:
    found = {name: numeric(one) for name, one in table.columns.items() if name not in table.index}
    return {name: values for name, values in found.items() if values is not None}


def _long(
    table: RawTable, grid: Grid, trial: Hashable, shape: str | None, keep: list[Hashable]
) -> RawTable | None:
    """A series for each label, where there is one column of values and labels repeat its times."""
    labels = [name for name in grid.labels if name != trial]
    if grid.time is None or not labels:
        if shape:
            raise ValueError("shape long needs a time that repeats for each label of a column")
        return None
    placed = grid.rows >= 0
    rows, groups = grid.rows[placed], trials.codes(*(table.columns[name] for name in grid.labels))
    free = [name for name in table.columns if name not in (*grid.used, *table.index)]
    varying = [name for name in free if not trials.is_fixed(table.columns[name], groups)]
    values = [name for name in varying if numeric(table.columns[name]) is not None] or varying
    if not values or (not shape and (len(values) > 1 or keep or all(map(names.is_trial, labels)))):
        return None
    # A file often gives a code and a name for one label, and the name reads better.
    keys = [_as_text(table, name, free).iloc[rows] for name in labels]
    cells = {name if len(values) > 1 else "": table.columns[name].iloc[rows] for name in values}
    note = (
        f"The table is long: {names.listed(values)} gave a series for each {names.listed(labels)}"
    )
    return _spread(table, (grid.title, grid.time[placed]), trial, rows, keys, cells, note)


def _as_text(table: RawTable, label: Hashable, others: list[Hashable]) -> pd.Series:
    own = trials.codes(table.columns[label])
    for name in [label, *others]:
        column = table.columns[name]
        if numeric(column) is None and np.array_equal(trials.codes(column), own):
            return column
    return table.columns[label]


def _across(table: RawTable, trial: Hashable, shape: str | None) -> RawTable | None:
    """A series for each row, where the names of columns are times and labels name the rows."""
    numbers = _numbers(table)
    keys = [name for name in table.columns if name not in numbers]
    if not shape and (len(numbers) < 3 or not keys):
        return None
    found = _times(list(numbers), table.length)
    if found is None and not shape:
        return None
    columns, times = found or (list(numbers), np.arange(len(numbers)))
    keys = [name for name in keys if table.columns[name].nunique() > 1 and name != trial]
    if not shape and any(table.columns[name].dtype.kind in "Mm" for name in keys):
        return None
    keys = [name for name in keys if shape or numeric(table.columns[name]) is None]
    groups = trials.codes(np.zeros(table.length), *([table.columns[trial]] if trial else []))
    naming = []
    for name in keys:
        if (finer := trials.codes(groups, table.columns[name])).max() > groups.max():
            groups = finer
            naming.append(table.columns[name])
    if groups.max() + 1 < table.length:
        if not shape:
            return None
        naming = [pd.Series(np.arange(1, table.length + 1))]
    rows = np.repeat(np.arange(table.length), len(columns))
    cells = pd.concat([table.columns[name] for name in columns], axis=1).to_numpy().ravel()
    note = f"Times run across the table, from {columns[0]} to {columns[-1]}, so rows are series"
    axis = "the header", np.tile(times, table.length)
    labels = [one.iloc[rows] for one in naming]
    return _spread(table, axis, trial, rows, labels, {"": pd.Series(cells)}, note)


def _times(titles: list[Hashable], length: int) -> tuple[list[Hashable], Array] | None:
    """The titles that are times in order, if most are, and those times."""
    text = [str(title).strip() for title in titles]
    chosen = [dates.is_date(one.lower()) for one in text]
    times: Array | None
    if 2 * sum(chosen) > len(text):
        context = Context("the header", "column", np.flatnonzero(chosen) + 1, [])
        parsed = dates.parse(pa.array(text).filter(chosen), context)
        times = None if parsed is None else parsed.to_numpy()
    else:
        # As in X2001 or 2001 [YR2001].
        found = [re.fullmatch(r"[A-Z]{0,2}(-?\d+(\.\d+)?)( ?[(\[].*)?", one) for one in text]
        chosen = [bool(one) for one in found]
        if 2 * sum(chosen) <= len(text):
            return None
        times = stamps.decoded("", np.array([float(one[1]) for one in found if one]))
        if times.dtype.kind == "f":
            years = times.min() >= stamps.FIRST_YEAR and times.max() <= stamps.LAST_YEAR
            times = times if years or len(times) > 2 * length else None
    if times is None or len(times) < 3 or times.dtype.kind == "O":
        return None
    ordered = (times[1:] > times[:-1]).all() or (times[1:] < times[:-1]).all()
    return ([t for t, keep in zip(titles, chosen, strict=True) if keep], times) if ordered else None


def _months(table: RawTable, trial: Hashable, shape: str | None) -> RawTable | None:
    """One series, where each row is a year and its months or quarters are columns."""
    years = []
    if len(table.columns) > 4 and (shape or table.length < 10**5):
        years = Calendar(table.columns, np.zeros(table.length, int)).years()
    numbers = _numbers(table) if years else {}
    after = (
        list(numbers)[list(numbers).index(years[0]) + 1 :]
        if years and years[0] in numbers
        else list(numbers)
    )
    columns = _named_months(after)
    keys = [one for name, one in table.columns.items() if name not in after and name not in years]
    keys = [one for one in keys if one.dtype.kind not in "Mm" and 1 < one.nunique() < table.length]
    if not columns and len(after) >= 12:
        yearly = table.columns[years[0]].dropna().is_unique
        block = np.column_stack([numbers[name] for name in after[:12]])
        unnamed = len(after) <= 13 and all(str(name).isdigit() for name in after)
        if shape or (yearly and _runs_on(block[np.argsort(table.columns[years[0]])])):
            columns = after[:12]
        elif yearly and unnamed and _are_alike(block):
            raise ValueError(
                "the twelve columns after the year could be its months or separate series; "
                "set the shape option to months or columns"
            )
    if not columns:
        if shape:
            raise ValueError("shape months needs a column of years, and twelve columns after it")
        return None
    year = table.columns[years[0]].to_numpy(float, na_value=np.nan)
    rows = np.repeat(np.flatnonzero(~np.isnan(year)), len(columns))
    month = np.resize(np.arange(0, 12, 12 // len(columns)), len(rows))
    cells = np.column_stack([table.columns[name] for name in columns])[~np.isnan(year)].ravel()
    note = f"The columns {columns[0]} to {columns[-1]} were read as the parts of each year"
    if others := [name for name in after if name not in columns]:
        note += f", without {names.listed(others)}"
    axis = f"{years[0]} + month", stamps.dates(12 * (year[rows] - 1970) + month)
    labels = [one.iloc[rows] for one in keys if one is not table.columns.get(trial)]
    labels = labels if table.columns[years[0]].dropna().duplicated().any() else []
    return _spread(table, axis, trial, rows, labels[:1], {"": pd.Series(cells)}, note)


def _named_months(titles: list[Hashable]) -> list[Hashable]:
    """The titles that name twelve months or four quarters."""
    for start in range(len(titles)):
        if "".join(map(str, titles[start : start + 4])).lower() == "q1q2q3q4":
            return titles[start : start + 4]
        if are_months(titles[start : start + 12]):
            return titles[start : start + 12]
    return []


def _runs_on(block: Array) -> bool:
    """Whether each row's last value leads to the next row's first, as its neighbours do."""
    ranks = pd.DataFrame(np.column_stack([block[:-1], block[1:, 0]])).corr("spearman").to_numpy()
    neighbours, seam, around = np.diagonal(ranks, 1)[:11], ranks[11, 12], ranks[0, 11]
    enough = len(block) >= 15 and neighbours.mean() > 0.5 and _are_alike(block)
    return bool(enough and seam > 0.5 and 1 - seam < (1 - around) / 2)


def _are_alike(block: Array) -> bool:
    """Whether columns are of about one size, as the months of one quantity are."""
    sizes = pd.DataFrame(abs(block)).median()
    return bool(sizes.max() <= 100 * sizes.min())


def _spread(
    table: RawTable,
    axis: tuple[str, Array],
    trial: Hashable,
    rows: Array,
    keys: Sequence[pd.Series],
    cells: dict[Hashable, pd.Series],
    note: str,
) -> RawTable:
    """A table with a row for each time of each trial, and a column for each key of each cell."""
    title, times = axis
    marks = (
        None if trial is None else table.columns[trial].ffill().iloc[rows].reset_index(drop=True)
    )
    places = trials.codes(times, *([] if marks is None else [marks]))
    series = trials.codes(np.zeros(len(rows)), *keys)
    length, width = places.max() + 1, series.max() + 1
    limits.check_shape(length, width * len(cells))
    source = np.full((width, length), -1)
    source[series, places] = np.arange(len(rows))
    if (source >= 0).sum() < len(rows):
        raise ValueError(f"{note}, but a time then repeats; set the shape option to columns")
    first = np.unique(places, return_index=True)[1]
    columns: dict[Hashable, pd.Series] = {title: pd.Series(times[first])}
    if marks is not None:
        columns[trial] = marks.iloc[first].reset_index(drop=True)
    keys = [key.ffill() for key in keys]
    for own, at in zip(source, np.unique(series, return_index=True)[1], strict=True):
        label = " ".join(str(key.iloc[at]) for key in keys)
        for name, column in cells.items():
            new = names.distinct([*columns, names.of_part(name, label) or "value"])[-1]
            columns[new] = pd.Series(column.array.take(own, allow_fill=True)).infer_objects()
    return RawTable(columns, length, [], None, [*table.notes, f"{note}; {_UNDO}."], time=title)
