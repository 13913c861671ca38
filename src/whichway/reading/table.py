"""From cells to a DataFrame with named, typed columns."""

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from whichway.core.arrays import Array
from whichway.reading import layout, limits, names, numbers
from whichway.reading.cells import WHITESPACE, Cells, commonest, evenly, mask
from whichway.reading.columns import typed
from whichway.reading.context import Context


def to_frame(cells: Cells) -> pd.DataFrame:
    """Find the table in `cells`, check that its rows fit its header, and read each column."""
    limits.check_shape(len(cells), commonest(cells.counts) if len(cells) else 0)
    header, start, stop, skipped = layout.find(cells)
    notes, rows = [*cells.notes, *skipped], np.arange(start, stop)
    if cells.separator == WHITESPACE:
        rows = rows[cells.reach[rows] > 0]
    header = _aligned(header, cells, rows)
    _check_lengths(cells, rows, len(header))
    _check_one_table(cells, rows, header)
    sample = [cell for i in evenly(len(rows)) for cell in cells.row(rows[i])[:100]]
    decimal = numbers.decimal_mark(sample, cells.separator)

    labels: list[str] = []
    columns: list[pd.Series] = []
    for place, name in enumerate(header):
        text = cells.column(place, rows)
        if not name and not pc.any(pc.not_equal(text, "")).as_py():
            continue
        if not name:
            name = names.ROW_NAMES if any(header) and not columns else str(len(columns) + 1)
            if any(header) and columns:
                notes.append(f"Column {name} has no name in the header.")
        labels.append(name)
        columns.append(typed(text, Context(name, "line", cells.lines[rows], notes), decimal))
    frame = pd.DataFrame(dict(zip(names.distinct(labels), columns, strict=True)))
    frame.attrs["notes"] = notes
    return frame


def _aligned(header: list[str], cells: Cells, rows: Array) -> list[str]:
    """One name, perhaps blank, for each column."""
    count, reach = commonest(cells.counts[rows]), commonest(cells.reach[rows])
    if not header or reach <= len(np.trim_zeros(header, "b")) or count <= len(header):
        return header + [""] * (count - len(header))
    first = cells.column(0, rows)
    fractions = pc.any(pc.match_substring_regex(first, r"^[-+]?\d*\.\d*[1-9]\d*(e.*)?$")).as_py()
    # A date and a time of day under one name are two cells if spaces separate.
    dated = cells.separator == WHITESPACE and ":" in "".join(cells.row(rows[0])[1:2])
    if count == len(header) + 1 and not fractions and (dated or len(first.unique()) == len(first)):
        return ["", *header]
    return header


def _check_lengths(cells: Cells, rows: Array, width: int) -> None:
    wrong, fix = cells.reach[rows] > width, "give each column a name"
    if cells.separator == WHITESPACE:
        # There is no telling which value a short row lacks.
        wrong, fix = cells.reach[rows] != width, "write NA for a missing value"
    elif cells.separator:
        fix += f", and put quotes around a value that contains {cells.separator!r}"
    if wrong.any():
        row = rows[wrong.argmax()]
        shown = (cells.separator or ", ").join(cells.row(row))[:60]
        raise ValueError(
            f"line {cells.lines[row]} ({shown}) has {cells.reach[row]} values "
            f"where {width} are expected; {fix}"
        )


def _check_one_table(cells: Cells, rows: Array, header: list[str]) -> None:
    """Refuse files joined end to end, whose joins would pass for links."""
    again = rows
    for place, name in enumerate(header):
        again = again[mask(pc.equal(cells.column(place, again), name))]
    if len(again) and any(header) and not any(map(numbers.is_number, header)):
        raise ValueError(
            f"line {cells.lines[again[0]]} repeats the header; remove it, and if separate "
            "recordings are joined there, number them in a column named trial"
        )
