"""From cells to a DataFrame with named, typed columns."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from whichway.core.arrays import Array
from whichway.reading import layout, limits, names, numbers
from whichway.reading.cells import WHITESPACE, Cells, commonest, evenly
from whichway.reading.columns import typed
from whichway.reading.context import Context
from whichway.reading.dates import is_date
from whichway.reading.options import Options


def to_frame(cells: Cells, options: Options) -> pd.DataFrame:
    """Find the table in `cells`, check that its rows fit its header, and read each column.

    `attrs["joins"]` lists the rows that follow a repeated header or another line of text.
    """
    limits.check_shape(len(cells), commonest(cells.counts) if len(cells) else 0)
    header, rows, joins, skipped = layout.find(cells, options.header)
    notes, lines = [*cells.notes, *skipped], cells.lines[rows]
    clocks = _clocks(header, cells, rows)
    for place in clocks:
        header = [*header[:place], "", *header[place:]]
    header = _aligned(header, cells, rows)
    _check_lengths(cells, rows, len(header))
    sample = [cell for i in evenly(len(rows)) for cell in cells.row(rows[i])[:100]]
    decimal = numbers.decimal_mark(sample, cells.separator)

    labels: list[str] = []
    texts: list[pa.Array] = []
    for place, name in enumerate(header):
        text = cells.column(place, rows)
        if place in clocks:
            texts[-1] = pc.binary_join_element_wise(texts[-1], text, " ")
            continue
        if not name and not pc.any(pc.not_equal(text, "")).as_py():
            continue
        if not name:
            name = names.ROW_NAMES if any(header) and not texts else str(len(texts) + 1)
            if any(header) and texts:
                notes.append(f"Column {name} has no name in the header.")
        labels.append(name)
        texts.append(text)
    contexts = [Context(name, "line", lines, notes) for name in labels]
    columns = typed(zip(texts, contexts, strict=True), options, decimal)
    frame = pd.DataFrame(dict(zip(names.distinct(labels), columns, strict=True)))
    frame.attrs = {"notes": notes} | ({"joins": joins} if joins else {})
    return frame


def _clocks(header: list[str], cells: Cells, rows: Array) -> list[int]:
    """Where spaces have cut a time of day, or its AM or PM, off the date whose name it shares."""
    if cells.separator != WHITESPACE or not header:
        return []
    row = cells.row(rows[len(rows) // 2])
    places = [j for j in range(1, len(row)) if is_date(" ".join(row[j - 1 : j + 1]))]
    places = [j for j in places if is_date(row[j - 1])]
    spare = len(row) - len(header)
    # AM and PM never have a name of their own, and a zone often does.
    places.sort(key=lambda j: (row[j].lower() not in ("am", "pm"), ":" not in row[j]))
    return sorted(places[:spare]) if 0 < spare <= len(places) else []


def _aligned(header: list[str], cells: Cells, rows: Array) -> list[str]:
    """One name, perhaps blank, for each column."""
    count, reach = commonest(cells.counts[rows]), commonest(cells.reach[rows])
    if not header or reach <= len(np.trim_zeros(header, "b")) or count <= len(header):
        return header + [""] * (count - len(header))
    first = cells.column(0, rows)
    fractions = pc.any(pc.match_substring_regex(first, r"^[-+]?\d*\.\d*[1-9]\d*(e.*)?$")).as_py()
    if count == len(header) + 1 and not fractions and len(first.unique()) == len(first):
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
            f"where {width} are expected; {fix}, or set the separator or header option"
        )
