"""Cutting delimited text into cells."""

import csv
import re
from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from whichway.core.arrays import Array
from whichway.reading import limits
from whichway.reading.cells import WHITESPACE, Cells, commonest, evenly, mask
from whichway.reading.columns import is_value
from whichway.reading.numbers import is_number

_SEPARATORS = ("\t", ";", "|", ",", WHITESPACE)
_HEADER_LINES = 20
_COMMENT = r"^\s*(#|%|//)"
_MOST_COMMENTS = 2000
# A spreadsheet's error starts like a comment, as do the hashes of a column that is too narrow.
_ERROR_VALUE = r"^\s*#(N/A|NV|[A-Z/0]+[!?]|##+ *[,;|\t]|##+ +[-+.\d][-+.,:\deE# ]*$|##+( +###+)+$)"
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
# Blank lines, Excel's hint at the separator, code fences and ruled lines.
_FURNITURE = r'^(\s*|"?sep=.*|```.*|[-=+|: ]*(---|===)[-=+|: ]*)$'


def cells(data: bytes, separator: str | None) -> Cells:
    """Decode a file, find its separator, cut its lines and set its comments aside."""
    lines = _lines(data)
    marked = _matches(lines, _COMMENT)
    comment = marked.copy()
    comment[marked] = ~_matches(lines.filter(marked), _ERROR_VALUE)
    # A row of tabs is a row of missing values.
    aside = comment | _matches(lines, _FURNITURE)
    aside[aside] = ~_matches(lines.filter(aside), "^\t+$")
    kept = np.flatnonzero(~aside)
    if not len(kept):
        raise ValueError("it holds no data")
    separator = separator or _separator(lines.take(kept[evenly(len(kept))]).to_pylist())
    if separator == WHITESPACE:
        lines = _with_names_quoted(lines, kept)
    else:
        cuts = pc.count_substring(lines, separator).to_numpy()
        limits.check_shape(len(kept), commonest(cuts[kept]) + 1)
    rows, starts = _rows(lines, aside, separator)
    skipped = np.flatnonzero(comment & aside)
    comments = {
        int(i) + 1: _split(re.sub(r"^\s*[#%/]+\s*", "", lines[i].as_py()), separator)
        for i in skipped[:_MOST_COMMENTS]
    }
    return Cells(rows, starts, separator, comments, skipped + 1)


def _decoded(data: bytes) -> str | None:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        from bs4.dammit import UnicodeDammit  # Slow to import.

        return UnicodeDammit(data, user_encodings=["utf-8", "cp1252", "latin-1"]).unicode_markup


def _lines(data: bytes) -> pa.Array:
    if not data.strip(b"\xef\xbb\xbf\xfe\xff"):
        raise ValueError("it is empty")
    decoded = _decoded(data)
    head = (decoded or "\0")[:4000].rstrip("\0\x1a")
    if decoded is None or len(_CONTROL.findall(head)) > 0.02 * len(head) or head[:5] == "%PDF-":
        raise ValueError(
            "it is a binary file, not text, a workbook, Parquet, NetCDF, .npy, .mat, gzip or zip; "
            "save it as CSV in UTF-8"
        )
    text = decoded.replace("\0", "").replace("\r\n", "\n").replace("\r", "\n")
    return pc.split_pattern(pa.array([text]), "\n").flatten()


def _matches(lines: pa.Array, pattern: str) -> Array:
    return mask(pc.match_substring_regex(lines, pattern))


def _reader(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator == WHITESPACE:
        lines = (line.replace("\t", " ").strip() for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _split(line: str, separator: str) -> list[str]:
    return [cell.strip() for cell in next(_reader([line[:100_000]], separator), [])]


def _separator(sample: list[str]) -> str:
    """The first separator that cuts most lines alike, unless another does it better."""
    cut, alike = {}, {}
    # A long preamble has no vote.
    numeric = [one for one in sample if len(re.findall(r"\d", one)) > sum(map(str.isalpha, one))]
    sample = numeric if 5 * len(numeric) > len(sample) > 10 else sample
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


def _with_names_quoted(lines: pa.Array, kept: Array) -> pa.Array:
    """In a header such as "Gas rate   CO2", only the wider spaces separate."""
    sample = lines.take(kept[evenly(len(kept))]).to_pylist()
    width = commonest([len(line.split()) for line in sample])
    top = kept[:_HEADER_LINES]
    head = lines[: top[-1] + 1].to_pylist()
    for place in top:
        line = head[place]
        names = re.split(r"\s{2,}|\t", line.strip())
        if len(names) == width < len(line.split()) and not re.search(r'"|(^|\s)[-+.]?\d', line):
            head[place] = " ".join(f'"{name}"' for name in names)
    return pa.concat_arrays([pa.array(head, pa.string()), lines[len(head) :]])


def _rows(lines: pa.Array, aside: Array, separator: str) -> tuple[pa.ListArray, Array]:
    """The rows, and the line on which each starts. Lines inside quotes are taken off `aside`."""
    quoted = np.flatnonzero(mask(pc.match_substring(lines, '"')))
    # Python's parser is slower, so it gets only the stretch that has quotes: often the header.
    stop = quoted[-1] + 1 if len(quoted) else 0
    rows, starts = _quoted_rows(lines[:stop].to_pylist(), aside, separator)
    kept = stop + np.flatnonzero(~aside[stop:])
    if separator == WHITESPACE:
        rest = pc.ascii_split_whitespace(pc.ascii_trim_whitespace(lines.take(kept)))
    else:
        rest = pc.split_pattern(lines.take(kept), separator)
    return pa.concat_arrays([rows, rest]) if stop else rest, np.append(starts, kept) + 1


def _quoted_rows(lines: list[str], aside: Array, separator: str) -> tuple[pa.ListArray, Array]:
    flat: list[str] = []
    starts: list[int] = []
    offsets = [0]

    def fed() -> Iterator[str]:
        for place, (line, skip) in enumerate(zip(lines, aside.tolist(), strict=False)):
            if len(starts) == len(offsets):
                aside[place] = False
                if _is_row(line, lines[starts[-1]], separator):
                    raise csv.Error
            elif skip:
                continue
            else:
                starts.append(place)
            yield f"{line}\n"
        if len(starts) == len(offsets):
            raise csv.Error

    try:
        for row in _reader(fed(), separator):
            flat += row
            offsets.append(len(flat))
    except csv.Error:
        raise ValueError(
            f"line {starts[-1] + 1} opens a quotation that is not closed in its row "
            f"({lines[starts[-1]][:40]}); close it or remove the mark"
        ) from None
    rows = pa.ListArray.from_arrays(pa.array(offsets, pa.int32()), pa.array(flat, pa.string()))
    return rows, np.array(starts, int)


def _is_row(line: str, opening: str, separator: str) -> bool:
    """Whether a line inside quotes is rather the next row, which a stray mark would swallow."""
    inner, outer = (_split(one.replace('"', ""), separator) for one in (line, opening))
    return len(inner) == len(outer) > 1 and 2 * sum(map(is_value, inner)) >= len(inner)
