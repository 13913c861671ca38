"""What a column's name says about it."""

import re
import unicodedata
from collections.abc import Hashable, Iterable

import numpy as np

from whichway.core.arrays import Array

ROW_NAMES = "row"

_TIME = re.compile(
    r"((elapsed|sample|utc|local|unix|epoch|rel|relative|obs|observation|decimal) ?)?"
    r"(time|times|date|dates|date ?time|time ?stamp|time ?step|time ?point|year|years|yr"
    r"|datum|zeit|jahr|fecha|tiempo|temps|année|año)"
    r"( ?(in )?(s|ms|us|ns|secs?|seconds|mins?|minutes|h|hours|d|days|years|utc|gmt|local))?"
    r"|t (s|ms|sec|min|h)"
)
_TRIAL = re.compile(r"trials?( ?(id|no|nr|num|number|index|idx|label|name))?")
_GROUP = re.compile(
    r"(run|session|subject|subj|participant|patient|replicate|rep|block|segment|epoch|sweep)"
    r"( ?(id|no|nr|num|number))?|id"
)


def plain(name: Hashable) -> str:
    """In lower case, without punctuation or a unit in brackets: "Time_Step (s)" is "time step"."""
    text = re.sub(r"[(\[].*[)\]]", "", unicodedata.normalize("NFKC", str(name)))
    return re.sub(r"[\W_]+", " ", text).strip().lower()


def is_time(name: Hashable) -> bool:
    # A capital T is more often a temperature.
    return bool(_TIME.fullmatch(plain(name))) or (plain(name) == "t" and "t" in str(name)[:1])


def is_trial(name: Hashable) -> bool:
    return bool(_TRIAL.fullmatch(plain(name)))


def is_group(name: Hashable) -> bool:
    """Whether the name is one that often, but not always, labels separate recordings."""
    return bool(_GROUP.fullmatch(plain(name)))


def distinct(names: Iterable[Hashable]) -> list[Hashable]:
    """The names, with a number after each repeat: x, x (2)."""
    seen: dict[Hashable, None] = {}
    for name in names:
        new, count = name, 1
        while new in seen:
            count += 1
            new = f"{name} ({count})"
        seen[new] = None
    return list(seen)


def of_part(name: Hashable, part: object) -> str:
    """The name of one station's or one file's share of a variable: rain[Oslo]."""
    return f"{name}[{part}]" if name != "" else str(part)


def listed(names: Iterable[object], most: int = 12) -> str:
    """Names for a sentence."""
    texts = [str(name) for name in names]
    return ", ".join(texts[:most]) + (f" and {len(texts) - most} more" if len(texts) > most else "")


def spans(lines: Array) -> str:
    """The start of a sentence about some lines: "Lines 1 to 3, 9 were"."""
    runs = np.split(lines, np.flatnonzero(np.diff(lines) > 1)[:6] + 1)
    shown = [f"{run[0]}" if len(run) == 1 else f"{run[0]} to {run[-1]}" for run in runs[:6]]
    more = f" and {len(runs[6]):,} more" if len(runs) > 6 else ""
    return f"Line {lines[0]} was" if len(lines) == 1 else f"Lines {', '.join(shown)}{more} were"
