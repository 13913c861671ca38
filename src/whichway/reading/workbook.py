"""The cells of a spreadsheet."""

import datetime
import io
import zipfile
from typing import Any

import numpy as np
import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from whichway.reading import limits
from whichway.reading.archives import ZIP
from whichway.reading.cells import Cells

SIGNATURES = (ZIP, b"\xd0\xcf\x11\xe0")


def cells(data: bytes, sheet: str | None) -> Cells:
    """The named sheet, or else the visible one with the most numbers."""
    try:
        if data.startswith(ZIP):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                limits.check_bytes(sum(part.file_size for part in archive.infolist()))
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        if sheet is not None and sheet not in book.sheet_names:
            raise ValueError(f"it has no sheet {sheet!r}, only {', '.join(book.sheet_names)}")
        shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        sheets: dict[str, list[list[Any]]] = {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(
                skip_empty_area=False, preserve_errors=True
            )
            for name in (shown if sheet is None else [sheet])
        }
    except (CalamineError, zipfile.BadZipFile) as error:
        raise ValueError(f"it is not a readable workbook ({error}); save it again") from error
    sizes = {name: _size(rows) for name, rows in sheets.items() if rows}
    if not sizes:
        raise ValueError("it holds no data")
    chosen, notes = max(sizes, key=lambda name: sizes[name]), []
    if others := [name for name, size in sizes.items() if name != chosen and size[0]]:
        notes.append(f"Sheet {chosen} was read; the sheet option picks one of {', '.join(others)}.")
    limits.check_shape(len(sheets[chosen]), len(sheets[chosen][0]))
    lines = [i for i, row in enumerate(sheets[chosen]) if row.count("") < len(row)]
    if lines and (blank := lines[-1] - lines[0] + 1 - len(lines)):
        notes.append(f"Empty rows were skipped, not counted as missing samples ({blank}).")
    rows = [[_text(cell) for cell in sheets[chosen][i]] for i in lines]
    return Cells(pa.array(rows, pa.list_(pa.string())), np.array(lines) + 1, notes=notes)


def _size(rows: list[list[Any]]) -> tuple[int, int]:
    return sum(isinstance(cell, int | float) for row in rows for cell in row), len(rows)


def _text(cell: Any) -> str:
    """A cell as text that reads back as the same value, so that sheets and text share a parser."""
    if isinstance(cell, float):
        text = repr(cell).removesuffix(".0")
        # Exactly three decimals could pass for thousands.
        return text + "0" if text[-4:-3] == "." and "e" not in text else text
    if isinstance(cell, datetime.timedelta):
        return _text(cell.total_seconds())
    return str(cell)
