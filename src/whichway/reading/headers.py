"""Which of the lines above a table names its columns."""

import re
import unicodedata
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from whichway.reading.cells import WHITESPACE
from whichway.reading.dates import is_date
from whichway.reading.names import is_time
from whichway.reading.rows import VALUE, WORD, Rows, kinds

_MOST_LINES = 100
# In brackets, with a sign that only units have, or an SI symbol.
_UNIT = re.compile(
    r"[-–—]*|[(\[].*[)\]]|\w{0,4}[%‰°$€£/^²³]\S{0,8}|(yyyy|dd|mm|hh)\W.*"
    r"|[kcmµμunhMG]?(m|s|g|l|L|V|A|W|Wh|J|N|Pa|Hz|K|bar|mol)[23]?"
    r"|(?i:pp[mb]|[br]pm|psi|psu|db|deg ?[cf]?|c|f|h|hr|sec|min|days?|years?|a\.?u\.?|units?"
    r"|usd|eur|gbp|mmhg|percent|counts?|utc|(second|hour|volt|metre|meter|degree|thousand)s?)"
)


class Header(NamedTuple):
    """The names, the lines that gave them, and the last line that is not data."""

    names: list[str]
    lines: list[int]
    last: int


def tidy(rows: Rows, row: list[str]) -> list[str]:
    names = [" ".join(unicodedata.normalize("NFC", cell).split()) for cell in row]
    if rows.cells.separator == WHITESPACE and len(names) > rows.width:
        # In "time (s) x (m)" each unit belongs to the name before it.
        return re.sub(r"\n(?=[(\[])", " ", "\n".join(names)).split("\n")
    return names


def above(rows: Rows, floor: int, anchor: int) -> Header | None:
    """The header of the table whose first sure row is `anchor`, among the rows from `floor`."""
    cells = rows.cells
    near = range(max(floor, anchor - _MOST_LINES), anchor)
    plain = {int(cells.lines[i]): i for i in near if rows.wordy[i] or rows.has_new_word(i)}
    top = cells.lines[floor - 1] if floor else 0
    texts = {line: row for line, row in cells.comments.items() if top < line < cells.lines[anchor]}
    texts |= {line: cells.row(i) for line, i in plain.items()}
    texts = {line: tidy(rows, texts[line]) for line in sorted(texts)[-_MOST_LINES:]}
    could = [line for line, row in texts.items() if _could_name(rows, row, line not in plain)]
    whole = [line for line in could if _is_whole(rows, texts[line])]
    # A comment gives way to a header that is not one, unless a blank line parts them.
    uncommented = [line for line in whole if plain.get(line, -np.inf) >= anchor - 3]
    if uncommented and all(line in texts for line in range(uncommented[-1], whole[-1])):
        whole = uncommented
    under_names = bool(whole) and plain.get(whole[-1], anchor) >= anchor - 3
    if not (under_names and whole[-1] in plain) and _counts_columns(rows, anchor):
        return _single(rows, anchor)
    if not under_names and rows.has_new_word(anchor):
        return _single(rows, anchor)
    if not whole:
        # Names that do not fit are still names, so that the misfit is reported.
        loose = [line for line in could if line in plain]
        return Header(texts[loose[-1]], loose[-1:], loose[-1]) if loose else None
    block = [whole[-1]]
    while block[0] - 1 in could and len(texts[block[0] - 1]) >= len(texts[block[0]]) - 1:
        if (block[0] - 1 in plain) != (block[0] in plain):
            break
        block.insert(0, block[0] - 1)
    names, used = _names(rows, {line: texts[line] for line in block}, whole)
    below = [line for line in texts if line > whole[-1] and line in plain]
    for line in below:
        # pandas names the index on a line of its own.
        if line == whole[-1] + 1 and len(block) > 1 and not any(texts[line][1:]):
            names, used = [texts[line][0], *names[1:]], [*used, line]
    return Header(names, used, max([whole[-1], *(n for n in below if rows.wordy[plain[n]])]))


def _single(rows: Rows, number: int) -> Header:
    line = int(rows.cells.lines[number])
    return Header(tidy(rows, rows.cells.row(number)), [line], line)


def _could_name(rows: Rows, row: list[str], commented: bool) -> bool:
    """Whether a line has about enough cells for a header, and is not a setting."""
    if commented:
        if len(np.trim_zeros(row, "b")) > rows.width or not _is_whole(rows, row):
            return False
        exact = len(row) >= rows.width or _has_date_and_clock(rows)
        return exact and not any(name.endswith((":", "=")) or ": " in name for name in row)
    if rows.cells.separator == WHITESPACE:
        return rows.width - 1 - _has_date_and_clock(rows) <= len(row) <= rows.width
    filled = sum(map(bool, row))
    if filled < rows.used and any(name.endswith((":", "=")) for name in row):
        return False
    return filled >= min(rows.used, 2) or (filled == 1 and len(row) == 2 and not row[0])


def _has_date_and_clock(rows: Rows) -> bool:
    typical = rows.cells.row(rows.sample[0])
    return rows.cells.separator == WHITESPACE and sum(map(is_date, typical)) > 1


def _is_whole(rows: Rows, row: list[str]) -> bool:
    """Whether a line has a word for nearly every column."""
    kind = kinds(pa.array(row, pa.string()))
    enough = sum(map(bool, row)) >= max(rows.used - 1 - _has_date_and_clock(rows), 1)
    lone = rows.used > 1 and row[:1] != [""] and not any(row[1:])
    return enough and not lone and (kind == WORD).sum() > (kind == VALUE).sum()


def _names(
    rows: Rows, block: dict[int, list[str]], whole: list[int]
) -> tuple[list[str], list[int]]:
    """The first line that tells all the columns apart. Those below it are units and the like."""
    lines = [line for line in block if line in whole]
    named = [line for line in lines if _units(block[line]) < 0.5] or lines[:1]
    fullest = max(sum(map(bool, block[line][1 : rows.width])) for line in named)
    named = [line for line in named if sum(map(bool, block[line][1 : rows.width])) == fullest]
    apart = [line for line in named if _are_distinct(block[line])]
    # A line with numbers or colons in it describes the station or the logger.
    apart = [line for line in apart if not _is_setting(block[line])] or apart
    if apart:
        # A line that names a time is the header, unless that is the unit "yr" among others.
        timed = [line for line in apart if any(map(is_time, block[line]))]
        timed = [line for line in timed if _units(block[line]) <= _units(block[apart[0]])]
        # Two cells are as likely a setting and its value.
        line = timed[0] if timed else apart[0 if rows.used > 2 else -1]
        return block[line], [line]
    line = named[-1]
    if line - 1 not in block or len(block[line - 1]) != len(block[line]):
        return block[line], [line]
    # Groups above names, where a merged cell leaves blanks to its right.
    group, names = "", []
    for upper, lower in zip(block[line - 1], block[line], strict=True):
        group = upper or group
        names.append(f"{group} {lower}".strip() if lower else upper)
    return names, [line - 1, line]


def _are_distinct(row: list[str]) -> bool:
    filled = [cell for cell in row if cell]
    return len(set(filled)) == len(filled)


def _is_setting(row: list[str]) -> bool:
    valued = VALUE in kinds(pa.array(row, pa.string()))
    return valued or any(cell.endswith((":", "=")) for cell in row)


def _units(row: list[str]) -> float:
    """The share of a line's cells that are written like units."""
    return float(np.mean([bool(_UNIT.fullmatch(cell)) for cell in row if cell]))


def _counts_columns(rows: Rows, number: int) -> bool:
    """Whether a row's values are times or 0, 1, 2 …, unlike those of the rows below."""

    def values(i: int) -> list[str]:
        return np.array(rows.cells.row(i), object)[rows.kinds(i) == VALUE].tolist()

    def counts(cells: list[str]) -> bool:
        if len(cells) > 2 and all(map(is_date, cells)):
            return True
        if len(cells) < 2 or not all(re.fullmatch(r"\d{1,14}", cell) for cell in cells):
            return False
        whole = np.array(cells, np.int64)
        steps = np.diff(whole)
        years = whole.min() > 1000 and len(steps) > 1 and ((steps > 0).all() or (steps < 0).all())
        return bool((whole[0] in (0, 1) and (steps == 1).all()) or (years and _even(steps)))

    own = values(number)
    if not counts(own):
        return False
    below = [values(i) for i in rows.sample[-20:] if i != number]
    if 2 * sum(map(counts, below)) >= len(below):
        return False
    fractions = sum(bool(re.search("[.,]", "".join(one[-1:]))) for one in below)
    return len(own) > 4 or rows.kinds(number)[0] != VALUE or 2 * fractions > len(below)


def _even(steps: np.ndarray) -> bool:
    """Whether steps are small or mostly alike, as those between years or calendar stamps are."""
    return bool(abs(steps).max() <= 10 or np.mean(steps == np.median(steps)) > 0.7)
