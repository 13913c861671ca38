"""Where the table is among a file's rows: the long run of like rows, under one header."""

import re
from typing import NamedTuple

import numpy as np

from whichway.core.arrays import Array
from whichway.reading import headers
from whichway.reading.cells import WHITESPACE, Cells, evenly
from whichway.reading.headers import Header
from whichway.reading.names import spans
from whichway.reading.rows import Rows

_FOOT_ROWS = 50
# Only in a column of labels does it take a word to tell a summary from data.
_SUMMARY = re.compile(r"(?i)(grand )?(totals?|sum|mean|average):?")
_NO_HEADER = Header([], [], 0)


class Layout(NamedTuple):
    """The header's cells, if any; the rows of data; and the places where text interrupts them."""

    header: list[str]
    rows: Array
    joins: list[int]
    notes: list[str]


class _Stretch(NamedTuple):
    header: Header
    start: int
    stop: int


def find(cells: Cells, line: int | None) -> Layout:
    """Tell the data from all that surrounds them. `line` is the header's, or 0 for none."""
    rows = Rows(cells)
    given = None if line is None else _given(rows, line)
    stretches = _among_values(rows, given) if rows.solid.any() else [_among_labels(rows, given)]
    stretches = [one for one in stretches if one.start < one.stop]
    if not stretches:
        raise ValueError("it has a header but no rows of data")
    stretches = _longest_table(cells, stretches, given is not None)
    header = stretches[0].header
    kept = np.concatenate([np.arange(one.start, one.stop) for one in stretches])
    joins = np.cumsum([one.stop - one.start for one in stretches[:-1]], dtype=int).tolist()

    unread = cells.reach > 0
    unread[kept] = False
    lines = np.setdiff1d(cells.lines[unread], header.lines)
    first, last = cells.lines[kept[[0, -1]]]
    places = {
        "above the data": lines < first,
        "among the data, as text or a repeated header": (lines > first) & (lines < last),
        "below the data, as a summary or footnote": lines > last,
    }
    notes = [f"{spans(lines[at])} skipped {place}." for place, at in places.items() if at.any()]
    if len(comments := np.setdiff1d(cells.commented, header.lines).astype(int)):
        notes.append(
            f"{spans(comments)} skipped as {'comments' if len(comments) > 1 else 'a comment'}."
        )
    if header.lines and (
        header.lines[0] > 1 or header.lines[0] in cells.comments or len(header.lines) > 1
    ):
        notes.insert(0, f"{spans(np.array(header.lines))} read as the header.")
    return Layout(header.names, kept, joins, notes)


def _given(rows: Rows, line: int) -> Header:
    cells = rows.cells
    if not line:
        return _NO_HEADER
    at = np.flatnonzero(cells.lines == line)
    if not len(at) and line not in cells.comments:
        raise ValueError(f"line {line} holds no names; give the header option another line")
    names = cells.row(at[0]) if len(at) else cells.comments[line]
    return Header(headers.tidy(rows, names), [line], line)


def _among_values(rows: Rows, given: Header | None) -> list[_Stretch]:
    """The runs of data between lines of text, each with the header that it falls under."""
    cells = rows.cells
    floor = 0 if given is None else int(np.searchsorted(cells.lines, given.last, "right"))
    solid = floor + np.flatnonzero(rows.solid[floor:])
    if not len(solid):
        return []
    text = _interruptions(rows, int(solid[0]))
    runs = np.split(solid, np.flatnonzero(np.diff(np.cumsum(text)[solid])) + 1)
    ends = np.append(np.flatnonzero(text), len(cells))
    found: list[_Stretch] = []
    header, known = given, {}
    for run in runs:
        gap, start = range(floor, run[0]), int(run[0])
        if header is None:
            header = headers.above(rows, floor, start) or _NO_HEADER
        elif found and any(_is_heading(rows, i) for i in gap if text[i]):
            # Pages repeat the same lines, and there may be thousands.
            key = tuple(tuple(cells.row(i)) for i in gap)
            if key not in known:
                known[key] = headers.above(rows, floor, start) or _NO_HEADER
            header = known[key]
        start += int(cells.lines[start] == header.last)
        while start > floor and cells.lines[start - 1] > header.last and not text[start - 1]:
            if not header.names and (not rows.fits[start - 1] or rows.has_new_word(start - 1)):
                break
            if rows.wordy[start - 1] or not (cells.reach[start - 1] or found or header.names):
                break
            start -= 1
        # A second line of the header may be blank, or only dashes.
        while not found and start < run[0] and not rows.values[start] + rows.words[start]:
            if header.names and not set(cells.row(start)) <= {"-", "–", "—", ""}:
                break
            start += 1
        stop = floor = int(ends[np.searchsorted(ends, run[-1])])
        while stop > max(start, min(floor, run[-1]) - _FOOT_ROWS) and _is_footer(rows, stop - 1):
            stop -= 1
        found.append(_Stretch(header, start, stop))
        floor = max(stop, int(run[-1]) + 1)
    return found


def _interruptions(rows: Rows, first: int) -> Array:
    """The lines of text, and copies of a header whose names are mostly numbers."""
    cells, text = rows.cells, rows.wordy.copy()
    above = {tuple(cells.row(i)) for i in range(max(first - 20, 0), first)}
    for i in (first + np.flatnonzero((text & (cells.counts == rows.width))[first:])).tolist():
        # One word in place of every value is a missing sample.
        words = rows.words_of(i)
        if len(words) == len(rows.valued) and len(set(words)) == 1:
            text[i] = len(words) == 1 and tuple(cells.row(i)) in above
    for top in {max(first - 1, 0), first}:
        if rows.words[top] and rows.values[top] and rows.has_new_word(top):
            alike = (rows.words == rows.words[top]) & (rows.values == rows.values[top])
            for i in (first + 1 + np.flatnonzero(alike[first + 1 :])).tolist():
                text[i] |= cells.row(i) == cells.row(top)
    rows.solid &= ~text
    return text


def _is_heading(rows: Rows, number: int) -> bool:
    """Whether a line of text could open a table, as a remark or a page's number could not."""
    named = len(set(rows.words_of(number))) > 1 and not rows.values[number]
    return named and rows.width - 1 <= rows.cells.counts[number] <= rows.width


def _is_footer(rows: Rows, number: int) -> bool:
    cells = rows.cells
    row = cells.row(number)
    if not any(row):
        return True
    if not rows.fits[number]:
        # A row with too many values is an error to report.
        short = cells.separator == WHITESPACE or not rows.opens_with_word[number]
        # One short row was cut off; several are data that lack a column.
        if rows.values[number] > 1 and cells.counts[number - 1] == cells.counts[number]:
            short = False
        return bool(rows.words[number] or (short and cells.counts[number] < rows.width))
    first = next(cell for cell in row if cell)
    if _SUMMARY.fullmatch(first):
        return sum(first in cells.row(i) for i in rows.sample if i != number) == 0
    return bool(rows.opens_with_word[number]) and rows.has_new_word(number)


def _longest_table(cells: Cells, stretches: list[_Stretch], first: bool) -> list[_Stretch]:
    """The stretches under the names that have the most rows, or else under the first names."""
    tables: dict[tuple[object, ...], list[_Stretch]] = {}
    usual = _stamp_length(cells, stretches[0])
    for one in stretches:
        # Yearly rows under the header of monthly ones are another table.
        own = _stamp_length(cells, one)
        other = bool(usual and own and abs(own - usual) > 1)
        tables.setdefault((other, *one.header.names), []).append(one)
    if first or len(tables) == 1:
        return next(iter(tables.values()))
    sizes = {names: sum(one.stop - one.start for one in own) for names, own in tables.items()}
    longest, second = sorted(tables, key=lambda names: -sizes[names])[:2]
    if sizes[second] >= max(sizes[longest] / 4, 10):
        upper, lower = sorted(
            (tables[names][0].header.lines or [cells.lines[tables[names][0].start]])[0]
            for names in (longest, second)
        )
        raise ValueError(
            f"it holds a table from line {upper} and another from line {lower}; "
            "give one's line with the header option"
        )
    return tables[longest]


def _stamp_length(cells: Cells, one: _Stretch) -> int:
    """The number of digits with which all of a stretch's rows start, if those could be a year's."""
    firsts = [cells.row(one.start + i)[0] for i in evenly(one.stop - one.start, 5)]
    alike = all(cell.isdigit() and len(cell) == len(firsts[0]) >= 4 for cell in firsts)
    return len(firsts[0]) if alike and len(firsts) == 5 else 0


def _among_labels(rows: Rows, given: Header | None) -> _Stretch:
    """The same in a table of labels, where a header is a row whose cells do not recur."""
    cells = rows.cells
    stop = int(np.flatnonzero(cells.reach)[-1]) + 1
    if given is not None:
        return _Stretch(given, int(np.searchsorted(cells.lines, given.last, "right")), stop)
    at = int(np.argmax(cells.reach >= max(rows.width - 1, min(rows.width, 2))))
    below, row = np.arange(at + 1, len(cells))[:10_000], cells.row(at)
    if all(cell in cells.column(j, below).to_pylist() for j, cell in enumerate(row)):
        return _Stretch(headers.above(rows, at, at) or _NO_HEADER, at, stop)
    return _Stretch(_given(rows, int(cells.lines[at])), at + 1, stop)
