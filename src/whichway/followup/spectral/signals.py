"""Arrays of plain signals as a recording, without the search for columns that tell the time.

That search takes longer than all the rest of a spectrum, and in such arrays it can find nothing.
"""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np

from whichway.core.arrays import Array
from whichway.reading import names
from whichway.recording import Recording, as_recording, codes

# A time, a counter or a label does not both rise and fall in this share of its steps.
_EITHER_WAY = 0.25


def recording(data: Any, **arranging: Any) -> Recording:
    """The series, trials and gaps that `as_recording` gives."""
    found = None if any(one is not None for one in arranging.values()) else _trials(data)
    if found is None or not all(map(_is_signal, found[0].values())):
        return as_recording(data, **{key: one for key, one in arranging.items() if one is not None})
    series, lengths, notes = found
    if any(map(_may_end_in_a_code, series.values())):
        notes += codes.blank(series, None)
    return Recording(series, {}, np.cumsum(lengths), None, "", {}, notes)


def _trials(data: Any) -> tuple[dict[Hashable, Array], list[int], list[str]] | None:
    """Copies of the series with their trials end to end, the trials' lengths, and notes."""
    if _is_floats(data, 3) and data.shape[1] <= data.shape[2]:
        count, channels, length = data.shape
        series: dict = {i: data[:, i].astype(float, order="C").ravel() for i in range(channels)}
        note = (
            f"The array of {count} × {channels} × {length} was taken as trials × channels × time."
        )
        return series, [length] * count, [note]
    if _is_floats(data, 2) and data.shape[1] <= len(data):
        return dict(enumerate(np.array(data.T, float, order="C"))), [len(data)], []
    if not isinstance(data, Mapping) or not data:
        return None
    for name, parts in data.items():
        listed = isinstance(parts, list) and parts and all(_is_floats(one, 1) for one in parts)
        if not listed or not isinstance(name, str | int):
            return None
        if names.is_time(name) or names.is_trial(name):
            return None
    first, *others = ([len(one) for one in parts] for parts in data.values())
    if any(other != first for other in others):
        return None
    return {name: np.concatenate(parts, dtype=float) for name, parts in data.items()}, first, []


def _is_floats(data: Any, dimensions: int) -> bool:
    plain = type(data) is np.ndarray and data.dtype in (np.float32, np.float64)
    return plain and data.ndim == dimensions and data.size > 0


def _may_end_in_a_code(values: Array) -> bool:
    """A code for a missing value is at an end of the range, and recurs or is all nines."""
    ends = float(values.min()), float(values.max())
    return any(
        np.count_nonzero(values == end) > 1 or set(f"{end:.7g}") <= set("-9.") for end in ends
    )


def _is_signal(values: Array) -> bool:
    if not np.isfinite(values).all() or not (values[:100] % 1).any():
        return False
    later, earlier = values[1:], values[:-1]
    moves = min(np.count_nonzero(later > earlier), np.count_nonzero(later < earlier))
    return bool(moves > max(_EITHER_WAY * len(values), 100))
