"""What a column of text holds: numbers, dates, truth values or labels."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from whichway.reading import dates, numbers
from whichway.reading.cells import NO_VALUE, evenly, mask
from whichway.reading.context import Context
from whichway.reading.names import listed
from whichway.reading.options import Options

NOT_A_NUMBER = "is not a number; correct it, or name it with the missing option"
_NO_LABEL = ("", "na", "n/a", "#n/a", "nan", "null", "<na>")


def is_value(cell: str) -> bool:
    """Whether a cell looks like a number, a date or a time of day."""
    cell = unicodedata.normalize("NFKC", cell[:100])
    return numbers.is_number(cell) or dates.is_date(cell)


def typed(
    columns: Iterable[tuple[pa.Array, Context]], options: Options, decimal: str = "."
) -> list[pd.Series]:
    """Read columns of trimmed cells, each as what most of its cells are.

    A word that repeats among the numbers is a code for missing. Other text among numbers stays
    text, in a column of objects. `decimal` is the mark to assume where nothing else settles it.
    """
    found, mixed = [], {}
    for place, (text, context) in enumerate(columns):
        if options.missing:
            text = pc.if_else(pc.is_in(text, pa.array(options.missing)), "", text)
        found.append(_typed(text, context, options.decimal or decimal, bool(options.decimal)))
        if found[-1].dtype.kind == "f":
            stray = found[-1].isna().to_numpy()
            if stray.any() and (stray := stray & mask(_present(text).is_valid())).any():
                mixed[place] = text, context, stray
    words = Counter(w for text, _, stray in mixed.values() for w in text.filter(stray).to_pylist())
    codes = [word for word, count in words.items() if count > 1 and _is_word(word)]
    if codes := codes * (options.missing is None):
        next(iter(mixed.values()))[1].notes.append(
            f"Taken as missing, being repeated among numbers: {listed(map(repr, codes))}."
        )
    for place, (text, context, stray) in mixed.items():
        if (stray := stray & ~mask(pc.is_in(text, pa.array(codes, pa.string())))).any():
            context.notes.append(f"{context.first(text, stray)} {NOT_A_NUMBER}.")
            cells = text.to_numpy(zero_copy_only=False)
            found[place] = pd.Series(np.where(stray, cells, found[place]), dtype=object)
    return found


def _is_word(cell: str) -> bool:
    return not re.search(r"\d", cell)


def _present(text: pa.Array) -> pa.Array:
    return pc.if_else(pc.match_substring_regex(text, NO_VALUE), None, text)


def _typed(text: pa.Array, context: Context, decimal: str, insist: bool) -> pd.Series:
    """One column, with NaN for any text among numbers."""
    if (quick := numbers.plain(pc.if_else(pc.equal(text, ""), None, text), decimal)) is not None:
        return pd.Series(quick)
    present = _present(text)
    known = present.drop_null()
    if not len(known) and len(pc.unique(text).filter(pc.not_equal(pc.unique(text), ""))) > 2:
        # Signs such as +, - and ? are states.
        return _labels(text)
    if (quick := numbers.plain(present, decimal)) is not None:
        return pd.Series(quick)
    sample = known.take(evenly(len(known))).to_pylist()
    if (moments := dates.compact(present, sample, context)) is not None:
        return moments
    values = [cell for cell in sample if is_value(cell)]
    words = set(sample) - set(values)
    # A sensor may be out for most of the record, but then says so in one way.
    coded = len(words) == 1 and len(set(values)) > 4 and _is_word(min(words))
    if coded or 2 * len(values) >= len(sample):
        if not pc.all(pc.string_is_ascii(present)).as_py():
            present = pc.utf8_normalize(present, "NFKC")
        if 2 * sum(map(dates.is_date, values)) >= len(values):
            if (moments := dates.parse(present, context)) is not None:
                return moments
        else:
            parsed = numbers.parse(present, context, decimal, insist)
            if coded or insist or 2 * np.isfinite(parsed).sum() >= len(known):
                return pd.Series(parsed)
    return _labels(text)


def _labels(text: pa.Array) -> pd.Series:
    labels = pc.if_else(pc.is_in(pc.utf8_lower(text), pa.array(_NO_LABEL)), None, text)
    if set(pc.utf8_lower(labels).drop_null().unique()[:3].to_pylist()) <= {"true", "false"}:
        truths = pc.equal(pc.utf8_lower(labels), "true")
        return (truths.cast(pa.float64()) if truths.null_count else truths).to_pandas()
    # One accent can be stored in two ways.
    coded = labels.dictionary_encode()
    spelled = [unicodedata.normalize("NFC", label) for label in coded.dictionary.to_pylist()]
    return pa.array(spelled, pa.string()).take(coded.indices).to_pandas()
