"""What the user says about a file, in place of what would be inferred."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeAlias

from whichway.core import checks

Missing: TypeAlias = Iterable[str | float] | str | float | None

NONE = "none"
_SPELLED = {"tab": "\t", "\\t": "\t", "space": " "}


@dataclass(frozen=True)
class Options:
    """See `read_table`. None leaves a choice to the reader."""

    separator: str | None = None
    decimal: str | None = None
    header: int | None = None
    missing: tuple[str, ...] | None = None


def checked(
    separator: str | None, decimal: str | None, header: int | None, missing: Missing
) -> Options:
    if separator is not None:
        separator = _SPELLED.get(separator, separator)
        if len(separator) != 1 or separator in '"\r\n':
            raise ValueError(f"separator takes one character, tab or space, not {separator!r}")
    if decimal is not None:
        checks.choice("decimal", decimal, (".", ","))
    header = None if header is None else checks.whole("header", header, 0)
    return Options(separator, decimal, header, missing_codes(missing))


def missing_codes(missing: Missing) -> tuple[str, ...] | None:
    """The codes as text. "none" stands for no codes, and None for those that stand out."""
    if missing is None:
        return None
    several = isinstance(missing, Iterable) and not isinstance(missing, str)
    codes = tuple(str(code).strip() for code in (missing if several else [missing]))  # type: ignore[union-attr]
    return () if codes == (NONE,) else codes
