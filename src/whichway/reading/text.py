"""Cutting delimited text into cells."""

import csv
import re
from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from bs4.dammit import UnicodeDammit

from whichway.core.arrays import Array
from whichway.reading import limits
from whichway.reading.cells import WHITESPACE, Cells, commonest, evenly, mask
from whichway.reading.columns import is_value
from whichway.reading.numbers import is_number

_SEPARATORS = ("\t", ";", "|", ",", WHITESPACE)
_HEADER_LINES = 20
_COMMENT = r"^\s*(#|%|//)"
# A spreadsheet's error value starts like a comment.
_ERROR_VALUE = r"^\s*#(N/A|NV|[A-Z/0]+[!?])"
# Blank lines, Excel's hint at the separator, code fences and ruled lines.
_FURNITURE = r'^(\s*|"?sep=.*|```.*|[-=+|: ]*(---|===)[-=+|: ]*)$'


def cells(data: bytes) -> Cells:
    """Decode a file, set its comments aside, find its separator and cut its lines."""
    if not data.strip(b"\xef\xbb\xbf\xfe\xff"):
        raise ValueError("it is empty")
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "cp1252", "latin-1"]).unicode_markup
    if decoded is None or decoded.count("\0", 0, 1000) > 20:
        raise ValueError("it is not text, a workbook, Parquet or NetCDF; save it as CSV in UTF-8")
    text = decoded.replace("\0", "").replace("\r\n", "\n").replace("\r", "\n")
    lines = pc.split_pattern(pa.array([text]), "\n").flatten()
    comment = mask(pc.match_substring_regex(lines, _COMMENT))
    comment = comment & ~mask(pc.match_substring_regex(lines, _ERROR_VALUE))
    furniture = mask(pc.match_substring_regex(lines, _FURNITURE))
    # A row of tabs is a row of missing values.
    furniture = furniture & ~mask(pc.match_substring_regex(lines, "^\t+$"))
    kept = np.flatnonzero(~comment & ~furniture)
    if not len(kept):
        raise ValueError("it holds no data")
    body = lines.take(kept)
    separator = _separator(body.take(evenly(len(body))).to_pylist())
    above = lines.take(np.flatnonzero(comment[: kept[0]])[-3:]).to_pylist()
    comments = [_split(re.sub(r"^\s*[#%/]+\s*", "", line), separator) for line in above]
    if separator == WHITESPACE:
        body = _with_names_quoted(body)
    rows, starts = _rows(body, separator, kept + 1)
    return Cells(rows, starts, separator, comments)


def _reader(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator == WHITESPACE:
        lines = (line.replace("\t", " ").strip() for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _split(line: str, separator: str) -> list[str]:
    return [cell.strip() for cell in next(_reader([line[:100_000]], separator), [])]


def _separator(sample: list[str]) -> str:
    """The first separator that cuts most lines alike, unless another does it better."""
    cut, alike = {}, {}
    for separator in _SEPARATORS:
        rows = [_split(line, separator) for line in sample]
        widths = np.array([len(row) for row in rows])
        if np.mean(widths > 1) >= 0.5:
            cut[separator] = [cell for row in rows for cell in row[:50]]
            alike[separator] = np.mean(widths == commonest(widths))
    first = next(iter(cut), ",")
    if first == "," and WHITESPACE in cut:
        decimal = all(is_number(cell) for cell in cut[WHITESPACE][-100:] if "," in cell)
        return WHITESPACE if decimal else first
    if first not in (",", WHITESPACE) and "," in cut:
        # A semicolon in a remark, or a tab after each comma, is not the separator.
        share = {one: np.mean([is_value(cell) for cell in cut[one]]) for one in (first, ",")}
        if share[","] > share[first] and alike[","] >= alike[first]:
            return ","
    # Tabs that only line the columns up vary in number.
    if first == "\t" and alike.get(WHITESPACE, 0) == 1 > alike[first]:
        return WHITESPACE
    return first


def _with_names_quoted(body: pa.Array) -> pa.Array:
    """In a header such as "Gas rate   CO2", only the wider spaces separate."""
    width = commonest([len(line.split()) for line in body.take(evenly(len(body))).to_pylist()])
    head = body[:_HEADER_LINES].to_pylist()
    for place, line in enumerate(head):
        names = re.split(r"\s{2,}|\t", line.strip())
        if len(names) == width < len(line.split()) and not re.search(r'"|(^|\s)[-+.]?\d', line):
            head[place] = " ".join(f'"{name}"' for name in names)
    return pa.concat_arrays([pa.array(head, pa.string()), body[_HEADER_LINES:]])


def _rows(body: pa.Array, separator: str, lines: Array) -> tuple[pa.ListArray, Array]:
    """The rows, and the line on which each starts."""
    if separator != WHITESPACE:
        limits.check_shape(len(body), commonest(pc.count_substring(body, separator).to_numpy()) + 1)
    quoted = np.flatnonzero(mask(pc.match_substring(body, '"')))
    if not len(quoted):
        if separator == WHITESPACE:
            return pc.ascii_split_whitespace(pc.ascii_trim_whitespace(body)), lines
        return pc.split_pattern(body, separator), lines
    # Python's parser is slower, so it gets only the stretch that has quotes: often the header.
    stop = quoted[-1] + 1
    rows, starts = _quoted_rows(body[:stop].to_pylist(), separator, lines)
    if stop == len(body):
        return rows, starts
    rest, rest_starts = _rows(body[stop:], separator, lines[stop:])
    return pa.concat_arrays([rows, rest]), np.append(starts, rest_starts)


def _quoted_rows(body: list[str], separator: str, lines: Array) -> tuple[pa.ListArray, Array]:
    # The blank line at the end comes back as a row of its own only if every quote was closed.
    reader = _reader((f"{line}\n" for line in [*body, ""]), separator)
    flat: list[str] = []
    offsets, starts, row = [0], [0], [""]
    try:
        for row in reader:
            flat += row
            offsets.append(len(flat))
            starts.append(reader.line_num)  # type: ignore[attr-defined]
    except csv.Error:
        starts.append(-1)
    if row or starts[-1] < 0:
        raise ValueError(
            f"line {lines[starts[-2]]} opens a quotation that is never closed "
            f"({body[starts[-2]][:40]}); close it or remove the mark"
        )
    rows = pa.ListArray.from_arrays(pa.array(offsets[:-1], pa.int32()), pa.array(flat, pa.string()))
    return rows, lines[starts[:-2]]
