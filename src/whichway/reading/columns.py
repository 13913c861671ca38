"""What a column of text holds: numbers, dates, truth values or labels."""

import unicodedata

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from whichway.reading import dates, numbers
from whichway.reading.cells import evenly, mask
from whichway.reading.context import Context

_NO_LABEL = ("", "na", "n/a", "#n/a", "nan", "null", "<na>")
# Among labels these could be meant as labels, so only among numbers and dates are they missing.
_NO_VALUE = frozenset(
    (
        *_NO_LABEL,
        *("-", "--", "---", "–", "—", ".", "..", "...", "…", "?", "*", ":", "\\n", "-nan", "nat"),
        *("none", "nil", "missing", "no data", "n.a.", "n.a", "n.d.", "nd", "n/d", "m", "#nv"),
        *("#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!", "#zahl!", "#wert!"),
    )
)


def is_missing(cell: str) -> bool:
    # One letter is as likely a column's name.
    return cell.lower() in _NO_VALUE and cell.lower() != "m"


def is_value(cell: str) -> bool:
    """Whether a cell looks like a number, a date or a time of day."""
    cell = unicodedata.normalize("NFKC", cell[:100])
    return numbers.is_number(cell) or dates.is_date(cell)


def typed(text: pa.Array, context: Context, decimal: str = ".") -> pd.Series:
    """Read trimmed cells as what most of them are.

    Stray text among numbers stays text, in a column of objects. `decimal` is the decimal mark to
    assume where a column leaves it open; see `numbers.decimal_mark`.
    """
    lower = pc.utf8_lower(text)
    present = pc.if_else(pc.is_in(lower, pa.array(_NO_VALUE)), None, text)
    if (quick := numbers.plain(present, decimal)) is not None:
        return pd.Series(quick)
    known = present.drop_null()
    sample = known.take(evenly(len(known))).to_pylist()
    if 2 * sum(map(is_value, sample)) >= len(sample):
        present = pc.utf8_normalize(present, "NFKC")
        if 2 * sum(map(dates.is_date, sample)) >= len(sample):
            if (moments := dates.parse(present, context)) is not None:
                return moments
        else:
            values = numbers.parse(present, context, decimal)
            stray = np.isnan(values) & mask(present.is_valid())
            if not stray.any():
                return pd.Series(values)
            if 2 * stray.sum() <= len(known):
                found = context.first(text, stray)
                context.notes.append(f"{found} is not a number; correct it or leave it empty.")
                return pd.Series(np.where(stray, text.to_numpy(zero_copy_only=False), values))
    labels = pc.if_else(pc.is_in(lower, pa.array(_NO_LABEL)), None, text)
    if set(pc.utf8_lower(labels).drop_null().unique()[:3].to_pylist()) <= {"true", "false"}:
        truths = pc.equal(pc.utf8_lower(labels), "true")
        return (truths.cast(pa.float64()) if truths.null_count else truths).to_pandas()
    # One accent can be stored in two ways.
    coded = labels.dictionary_encode()
    spelled = [unicodedata.normalize("NFC", label) for label in coded.dictionary.to_pylist()]
    return pa.array(spelled, pa.string()).take(coded.indices).to_pandas()
