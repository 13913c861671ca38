"""Where the table is among a file's rows: its header, its first row and its last."""

import re
import unicodedata
from typing import NamedTuple

import numpy as np

from whichway.reading.cells import WHITESPACE, Cells, commonest, evenly
from whichway.reading.columns import is_missing, is_value
from whichway.reading.names import is_time

_HEAD_ROWS = 1000
_FOOT_ROWS = 50
_SUMMARY = re.compile(
    r"(grand )?(totals?|sum|summe|gesamt|mean|average|avg|median|min|max|std?|sd|stdev|count):?",
    re.IGNORECASE,
)
_UNIT = re.compile(
    r"[-–—]*|[(\[].*[)\]]|\w{0,4}[%‰°$€£/^²³]\S{0,8}|(yyyy|dd|mm|hh)\W.*"
    r"|[kcmµμunhMG]?(m|s|g|l|L|V|A|W|Wh|J|N|Pa|Hz|K|bar|mol)[23]?"
    r"|(?i:ppm|ppb|bpm|rpm|psi|psu|db|deg ?[cf]?|c|f|h|hr|sec|min|days?|years?|a\.?u\.?|units?"
    r"|usd|eur|gbp|mmhg|percent|counts?|utc|(second|hour|volt|metre|meter|degree|thousand)s?)"
)


class Layout(NamedTuple):
    """The header's cells, if there is one, and the rows of data from `start` up to `stop`."""

    header: list[str]
    start: int
    stop: int
    notes: list[str]


class _Table:
    """What the rows of data are like, from a sample of them."""

    def __init__(self, cells: Cells) -> None:
        self.cells = cells
        filled = np.flatnonzero(cells.reach)
        if not len(filled):
            raise ValueError("it holds no data")
        self.width = commonest(cells.reach[filled])
        # A header is a large share of a short file, so the first third has no vote.
        later = filled[min(len(filled) // 3, _HEAD_ROWS) :]
        self.sample = [cells.row(later[i]) for i in evenly(len(later), 60)]
        self.valued = []
        for j in range(max(map(len, self.sample))):
            column = [row[j] for row in self.sample if j < len(row) and not is_missing(row[j])]
            if 2 * sum(map(is_value, column)) > len(column):
                self.valued.append(j)

    def tally(self, row: list[str]) -> tuple[int, int]:
        """How many values and how many words a row has in the columns that hold values."""
        present = [row[j] for j in self.valued if j < len(row) and not is_missing(row[j])]
        values = sum(map(is_value, present))
        return values, len(present) - values

    def is_data(self, number: int) -> bool:
        values, words = self.tally(self.cells.row(number))
        return values > 0 and not words and 2 * self.cells.counts[number] > self.width

    def could_name(self, row: list[str]) -> bool:
        """Whether a row has about enough cells for a header."""
        if self.cells.separator == WHITESPACE:
            return self.width - 1 <= len(row) <= self.width
        used = sum(any(j < len(one) and one[j] for one in self.sample) for j in range(self.width))
        filled = sum(map(bool, row))
        return filled >= min(used, 2) or (filled == 1 and len(row) == 2 and not row[0])

    def names(self, number: int) -> list[str]:
        return self.tidy(self.cells.row(number))

    def tidy(self, row: list[str]) -> list[str]:
        names = [" ".join(unicodedata.normalize("NFC", cell).split()) for cell in row]
        if self.cells.separator == WHITESPACE and len(names) > self.width:
            # In "time (s) x (m)" each unit belongs to the name before it.
            return re.sub(r"\n(?=[(\[])", " ", "\n".join(names)).split("\n")
        return names


def find(cells: Cells) -> Layout:
    """Tell the header from titles above it, units below it, and the data."""
    table = _Table(cells)
    at, start = _among_values(table) if table.valued else _among_labels(table)
    header, notes = [] if at is None else table.names(at), []
    top = start if at is None else at
    if at is None:
        header = _commented_header(table)
    elif start < len(cells) and _is_units(cells.row(start)) and table.valued:
        notes.append(f"Line {cells.lines[start]} was skipped as a row of units.")
        start += 1
    if titles := [cells.lines[i] for i in range(top) if cells.reach[i]]:
        notes.insert(0, f"{_span(titles)} skipped as a title.")
    stop = int(np.flatnonzero(cells.reach)[-1]) + 1
    last = stop
    while stop > max(start, last - _FOOT_ROWS) and _is_footer(table, cells.row(stop - 1)):
        stop -= 1
    if footers := [cells.lines[i] for i in range(stop, last) if cells.reach[i]]:
        notes.append(f"{_span(footers)} skipped as a summary or footnote.")
    if start >= stop:
        raise ValueError("it has a header but no rows of data")
    return Layout(header, start, stop, notes)


def _among_values(table: _Table) -> tuple[int | None, int]:
    """The header's row and the first row after it, in a table with numbers or dates."""
    cells = table.cells
    head = range(min(len(cells), _HEAD_ROWS))
    # One row of numbers could be a setting in a preamble, but hardly three.
    runs = (i for i in head if all(map(table.is_data, head[i : i + 3])))
    anchor = next(runs, None)
    if anchor is None:
        anchor = next((i for i in head if table.tally(cells.row(i))[0]), 0)
    above = [i for i in range(anchor) if table.could_name(table.names(i))]
    tallies = {i: table.tally(cells.row(i)) for i in above}
    # Names may be numbers, as in "time,1,2", but a row of words is the likelier header.
    found = [i for i in above if tallies[i][1] > tallies[i][0]]
    found = found or [i for i in above if tallies[i][1]]
    if found:
        at = found[-1]
        while at - 1 in found and _is_second_line(table.names(at - 1), table.names(at)):
            at -= 1
        # Any further lines of the header are skipped, but for the last, which `find` reports.
        return at, found[-1] if at < found[-1] and _is_units(cells.row(found[-1])) else found[
            -1
        ] + 1
    if _numbers_its_columns(table, cells.row(anchor)):
        return anchor, anchor + 1
    while anchor - 1 in above or (anchor and table.is_data(anchor - 1)):
        anchor -= 1
    return None, anchor


def _among_labels(table: _Table) -> tuple[int | None, int]:
    """The same in a table of labels, where a header is a row whose cells do not recur."""
    cells = table.cells
    at = int(np.argmax(cells.reach >= max(table.width - 1, min(table.width, 2))))
    below = np.arange(at + 1, len(cells))
    row = cells.row(at)
    recur = [cell in cells.column(j, below[:10_000]).to_pylist() for j, cell in enumerate(row)]
    return (None, at) if all(recur) else (at, at + 1)


def _commented_header(table: _Table) -> list[str]:
    """The names in a comment just above the data, as NumPy writes them."""
    header: list[str] = []
    for row in map(table.tidy, table.cells.comments):
        prose = any(name.endswith((":", "=")) or ": " in name for name in row)
        if len(row) != table.width or prose or any(map(is_value, row)):
            continue
        if not (header and (_is_units(row) or len(set(row)) < len(row))):
            header = row
    return header


def _is_units(row: list[str]) -> bool:
    filled = [cell for cell in row if cell and (cell in "-–—" or not is_missing(cell))]
    units = sum(bool(_UNIT.fullmatch(cell)) for cell in filled)
    return not any(map(is_value, filled)) and units > 0 and 2 * units >= len(filled)


def _is_second_line(upper: list[str], lower: list[str]) -> bool:
    """Whether `lower` gives the units or types of the names in `upper`."""
    names, under = [cell for cell in upper if cell], [cell for cell in lower if cell]
    if len(names) < len(under) or any(map(is_time, under)):
        return False
    # Two cells are as likely a setting and its value.
    return _is_units(lower) or len(set(names)) == len(names) > min(2, len(set(under)))


def _numbers_its_columns(table: _Table, row: list[str]) -> bool:
    """Whether a row is 0, 1, 2 … over columns of fractions, as pandas writes unnamed columns."""
    names = row if row[0] else row[1:]
    counted = any(names == [str(i + first) for i in range(len(names))] for first in (0, 1))
    fractions = sum("." in one[-1] for one in table.sample)
    return counted and len(names) > 1 and (not row[0] or 2 * fractions > len(table.sample))


def _is_footer(table: _Table, row: list[str]) -> bool:
    filled = [cell for cell in row if cell]
    if not filled or not table.valued:
        return not filled
    if _SUMMARY.fullmatch(filled[0]):
        column = row.index(filled[0])
        return sum(one[column : column + 1] == filled[:1] for one in table.sample) <= 1
    values, words = table.tally(row)
    if table.cells.separator == WHITESPACE and len(row) != table.width:
        return not is_value(row[0])
    return not values and (words > 0 or (len(filled) == 1 and not is_missing(filled[0])))


def _span(lines: list[int]) -> str:
    return f"Line {lines[0]} was" if len(lines) == 1 else f"Lines {lines[0]} to {lines[-1]} were"
