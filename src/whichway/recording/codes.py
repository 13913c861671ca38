"""Numbers that stand for a missing value, known by how they stand among the others."""

import contextlib
import itertools
import re
from collections.abc import Collection, Hashable, Mapping

import numpy as np

from whichway.core.arrays import Array
from whichway.reading.names import listed

_MOST_AT_AN_END = 3
_NEAREST = 10


def blank(series: Mapping[Hashable, Array], given: tuple[str, ...] | None) -> list[str]:
    """Put NaN for the codes, which are `given` or else found, and return notes."""
    notes = []
    if given is None:
        tallies = {
            name: np.unique(values[np.isfinite(values)], return_counts=True)
            for name, values in series.items()
        }
        found = {name: _codes(*tally, ()) for name, tally in tallies.items()}
        # A machine that is off reads 0, so only the user can say that 0 is a code.
        if zeros := [name for name, own in found.items() if 0 in own]:
            notes.append(
                f"0 is far from all other values of {listed(zeros)}, and was kept; "
                "if it stands for no value, name it with the missing option."
            )
        if known := {code for own in found.values() for code in own} - {0}:
            found = {name: _codes(*tally, known) for name, tally in tallies.items()}
        found = {name: [code for code in own if code] for name, own in found.items()}
    else:
        found = dict.fromkeys(series, numbers_among(given))
    hit: dict[Hashable, Array] = {}
    for name, own in found.items():
        if own and (coded := _matching(series[name], own)).any():
            hit[name] = series[name][coded]
            series[name][coded] = np.nan
    if hit:
        taken = np.concatenate(list(hit.values()))
        spelled = listed(f"{code:.7g}" for code in np.unique(taken))
        why = ", being far from all other values; the missing option overrides this"
        notes.append(
            f"In {listed(hit)}, {spelled} counted as missing "
            f"({len(taken):,} in all){why * (given is None)}."
        )
    return notes


def numbers_among(given: tuple[str, ...]) -> list[float]:
    found = []
    for code in given:
        with contextlib.suppress(ValueError):
            found.append(float(code.replace("−", "-").replace(",", ".")))
    return found


def _matching(values: Array, codes: list[float]) -> Array:
    # A file may have stored -99.9 in single precision.
    with np.errstate(over="ignore"):
        return np.isin(values, [*codes, *np.array(codes, np.float32)])


def _codes(distinct: Array, counts: Array, known: Collection[float]) -> list[float]:
    """The most values at the two ends that all stand apart from the rest."""

    def suspects(places: range) -> int:
        def could(i: int) -> bool:
            return counts[i] > 1 or distinct[i] in known or _is_nines(distinct[i], 1)

        return len(list(itertools.takewhile(could, places[:_MOST_AT_AN_END])))

    size = len(distinct)
    lows, highs = suspects(range(size)), suspects(range(size)[::-1])
    for low, high in sorted(np.ndindex(lows + 1, highs + 1), key=sum, reverse=True):
        rest, outer = distinct[low : size - high], [*range(low), *range(size - high, size)]
        # Several large values close together are a second regime.
        upper = distinct[size - high :]
        if high > 1 and upper[0] > upper[-1] * 0.95 and not _is_nines(upper[-1], 2):
            continue
        if len(rest) > 1 and all(_apart(distinct[i], counts[i], rest, known) for i in outer):
            return distinct[outer].tolist()
    # A sensor that never worked has nothing but the code.
    return [code for code in distinct if code in known]


def _is_nines(value: float, count: int) -> bool:
    """All nines, as a full field is written. Alone, 99 is as likely a measurement."""
    large = value <= -99 or value >= 999 or (count > 1 and abs(value) > 9)
    return large and bool(re.fullmatch(r"-?9+(\.9+)?", f"{value:.7g}"))


def _apart(code: float, count: int, rest: Array, known: Collection[float]) -> bool:
    below = code < rest[0]
    # In Python's floats, the largest numbers overflow without a warning.
    low, high = float(rest[0]), float(rest[-1])
    gap, span = low - float(code) if below else float(code) - high, high - low
    nearest = rest[:_NEAREST] if below else rest[-_NEAREST:]
    beyond_tail = gap > float(nearest[-1]) - float(nearest[0])
    marked = code in known or _is_nines(code, count)
    if below and code > 0:
        # This is the level at which something idles.
        return False
    if code < 0 <= low and (marked or len(rest) > 2):
        # A quantity that is never negative is not −200 either, however wide its range.
        return beyond_tail
    if marked:
        return gap > span or (count > 1 and len(rest) > _NEAREST and beyond_tail and 4 * gap > span)
    # Among few distinct values, or on few occasions, a real extreme recurs by chance.
    return len(rest) > 4 and gap > span * (1 if count > 2 and len(rest) > 2 * _NEAREST else 4)
