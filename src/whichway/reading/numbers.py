"""Numbers as they are written: either decimal mark, grouped digits, signs and units."""

import contextlib
import re
from collections.abc import Iterable

import pyarrow as pa
import pyarrow.compute as pc

from whichway.core.arrays import Array
from whichway.reading.cells import mask
from whichway.reading.context import Context

UNKNOWN = "?"


def _written_with(decimal: str, group: str) -> str:
    # Groups of two are Indian.
    grouped = rf"[1-9]\d{{0,2}}(([{group}]\d\d)*[{group}]\d{{3}}|([{group} '’]\d{{3}})+)"
    return rf"^[-+]?(({grouped}|\d+)([{decimal}]\d*)?|[{decimal}]\d+)([eE][-+]?\d+)?$"


_POINT, _COMMA = _written_with(".", ","), _written_with(",", ".")
_INFINITY = r"(?i)^[-+]?(inf|infinity|∞)$"
_RESPELLINGS = (
    (r"[−–]", "-"),
    (r"^\((.*)\)$", r"-\1"),
    (r"^(.*\d)-$", r"-\1"),
    (r"^(-?)[$€£¥₹] ?", r"\1"),
    (r"(\d)[dD]([-+]\d)", r"\1e\2"),
)
# A unit of letters needs a space before it, or labels such as 1a and 2a would be numbers.
_UNIT = r"(?P<unit> ?[%‰€$£]| ?°[CF]?| [A-Za-zμ][A-Za-z/]{0,5}[23]?)$"
# A looser test than `is_number`, for Arrow to run on every cell of a file.
LOOKS = (
    r"[-+−–(]?[$€£¥₹]? ?[-−]?[.,]?\d[\d.,'’ \x{a0}\x{202f}]*([ed][-+]?\d+)?[-)]?"
    r"( ?[%‰€$£]| ?°[cf]?|[ \x{a0}][a-zμµ][a-z/]{0,5}[23²³]?)?|[-+]?(inf|infinity|∞)"
)
_ANY = re.compile(f"{_POINT}|{_COMMA}")


def is_number(cell: str) -> bool:
    if _ANY.match(cell) or re.match(_INFINITY, cell):
        return True
    for old, new in (*_RESPELLINGS, (_UNIT, "")):
        cell = re.sub(old, new, cell)
    return bool(_ANY.match(cell))


def decimal_mark(sample: Iterable[str], separator: str) -> str:
    """The file's decimal mark, from cells such as 0.5 or 12,25 that can be read only one way."""
    shown, commas = set(), False
    for cell in sample:
        point, comma = bool(re.match(_POINT, cell)), bool(re.match(_COMMA, cell))
        commas |= point and "," in cell
        if point != comma:
            shown.add("." if point else ",")
    if len(shown) == 1:
        return shown.pop()
    return UNKNOWN if separator == ";" or (commas and separator != ",") else "."


def plain(text: pa.Array, decimal: str) -> Array | None:
    """The quick way, if every cell is null or a number as programs write them."""
    for kind in [pa.int64(), pa.float64()] if decimal == "." else [pa.int64()]:
        with contextlib.suppress(pa.ArrowInvalid):
            # A cast that fails takes longer than one that works, so try a few cells first.
            text[:100].cast(kind)
            return text.cast(kind).to_numpy(zero_copy_only=False)
    return None


def parse(text: pa.Array, context: Context, decimal: str, insist: bool = False) -> Array:
    """The numbers, with NaN for null and anything else. `insist` allows only the given mark."""
    bare = text
    point, comma = _matches(bare, _POINT), _matches(bare, _COMMA)
    if (point | comma).sum() < len(text) - text.null_count:
        bare = _undecorated(text)
        point, comma = _matches(bare, _POINT), _matches(bare, _COMMA)
    commas, points = (comma & ~point).sum(), (point & ~comma).sum()
    if insist:
        point, comma = point & (decimal == "."), comma & (decimal == ",")
    elif commas or points:
        decimal = "," if commas > points else "."
    elif decimal == UNKNOWN:
        decimal = _only_mark(bare, point, context)
    comma = comma & (~point | (decimal == ","))
    digits = pc.if_else(
        pa.array(comma),
        pc.replace_substring(pc.replace_substring(bare, ".", ""), ",", "."),
        pc.replace_substring(bare, ",", ""),
    )
    for group in " '’":
        digits = pc.replace_substring(digits, group, "")
    readable = pa.array(point | comma | _matches(bare, _INFINITY))
    digits = pc.if_else(readable, pc.replace_substring(digits, "∞", "inf"), None)
    return digits.cast(pa.float64()).to_numpy(zero_copy_only=False)


def _matches(text: pa.Array, pattern: str) -> Array:
    return mask(pc.match_substring_regex(text, pattern))


def _undecorated(text: pa.Array) -> pa.Array:
    for old, new in _RESPELLINGS:
        text = pc.replace_substring_regex(text, old, new)
    # With two units, such as g and kg, the bare numbers would mean nothing.
    units = pc.struct_field(pc.extract_regex(text, _UNIT), "unit").drop_null().unique()
    return pc.replace_substring_regex(text, _UNIT, "") if len(units) == 1 else text


def _only_mark(text: pa.Array, numeric: Array, context: Context) -> str:
    """The decimal mark of a column in which every mark has three digits after it."""
    marked = numeric & _matches(text, "[.,]")
    if not marked.any():
        return "."
    found = context.first(text, marked)
    if (numeric & ~marked & _matches(text, "[1-9]")).any():
        raise ValueError(
            f"{found} could have decimals or thousands; give the mark with the decimal option"
        )
    # The other reading is the same series 1,000 times larger, which changes no verdict.
    mark = "," if _matches(text, ",").any() else "."
    context.notes.append(f"{found} was read as having decimals, not thousands, like its column.")
    return mark
