"""Rows of text cells: what a text file and a sheet have in common."""

from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from whichway.core.arrays import Array

WHITESPACE = " "
# Punctuation alone, a spreadsheet's error, or "not available". Among labels, these may be labels.
NO_VALUE = (
    r"(?i)^([^\pL\pN∞]*|#[\pL/0]+[!?]|[-+#<\\]?n[./]?[adv][nt]?[.>]?|\\n|null|nil|none|missing)$"
)


def evenly(count: int, most: int = 200) -> list[int]:
    """Up to `most` positions, spread over `count`."""
    return np.linspace(0, count - 1, min(count, most)).astype(int).tolist()


def commonest(values: Sequence[int] | Array) -> int:
    """The most frequent of some counts; of several, the largest."""
    tally = np.bincount(values)
    return int(len(tally) - 1 - tally[::-1].argmax())


def mask(flags: pa.Array) -> Array:
    """Arrow's Booleans as NumPy's, with null as False."""
    return flags.fill_null(False).to_numpy(zero_copy_only=False)


class Cells:
    """Rows of any lengths, held in one Arrow array so that a column costs no Python objects.

    Attributes
    ----------
    lines
        Each row's line in the file, from 1.
    separator
        Empty for a sheet.
    comments
        By line, the comments near the top, split like rows. One may be the header.
    commented
        The lines of all the comments.
    flat, offsets
        All the cells, and where each row starts among them.
    counts, reach
        Each row's number of cells, and the same without the blank ones at its end.
    """

    def __init__(
        self,
        rows: pa.ListArray,
        lines: Array,
        separator: str = "",
        comments: Mapping[int, list[str]] | None = None,
        commented: Array | Sequence[int] = (),
        notes: Sequence[str] = (),
    ) -> None:
        self.lines, self.separator, self.notes = lines, separator, notes
        self.comments, self.commented = comments or {}, commented
        self.flat = pc.utf8_trim_whitespace(rows.flatten())
        self.offsets = rows.offsets.to_numpy()
        self.counts = np.diff(self.offsets)
        filled = np.append(-1, np.flatnonzero(mask(pc.not_equal(self.flat, ""))))
        last = filled[np.searchsorted(filled, self.offsets[1:]) - 1]
        self.reach = np.maximum(last + 1 - self.offsets[:-1], 0)

    def __len__(self) -> int:
        return len(self.lines)

    def row(self, number: int) -> list[str]:
        return self.flat[self.offsets[number] : self.offsets[number + 1]].to_pylist()

    def column(self, number: int, rows: Array) -> pa.Array:
        """The cells of one column in some rows; blank where a row is too short."""
        places = pa.array(self.offsets[rows] + number, mask=self.counts[rows] <= number)
        return self.flat.take(places).fill_null("")
